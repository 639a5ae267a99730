//! A start in the middle of a fight, at the moment of a pick.

use battle_formula::{did_you_mean, name_key};

use super::cast::{Cast, Member};
use crate::Error;
use crate::book::parsed::fighters::LARGEST_BOUND;
use crate::book::parsed::names::{HAND, TIMES_FALLEN};
use crate::book::parsed::own_columns::Key;
use crate::book::parsed::spelling;
use crate::encounter::group::Group;
use crate::entry::Entry;
use crate::fighter::find_name;

/// What one fighter starts with, in place of what the book says.
#[derive(Clone, Debug, PartialEq)]
pub enum Given {
    Stat(String, i64),
    /// By the index of the row among the fighter's moves and triggers.
    Uses(usize, i64),
    Cooldown(usize, i64),
    LastMove(String),
    Text(String, String),
    /// The row of each card in the hand, or if not `true`, in the discard pile.
    Cards(bool, Vec<usize>),
}

#[derive(Default)]
pub struct MidFight {
    pub given: Vec<(usize, Given)>,
    pub round: Option<i64>,
    pub order: Option<Vec<usize>>,
    pub turn: Option<Group>,
}

impl MidFight {
    /// Reads settings such as `knight.hp=5` and `turn=ogre`. The last of two for one thing counts.
    pub fn read(cast: &Cast<'_>, settings: &[(String, String)]) -> Result<Self, Error> {
        let mut start = Self::default();
        for (name, value) in settings {
            let whole = |range| {
                let entry = Entry::given(&format!("the start of {name}"), "", value);
                spelling::whole(&entry, range)
                    .map_err(|mistake| Error::from(entry.diagnostic(mistake)))
            };
            let is_bare = !name.contains('.');
            match name_key(name).as_str() {
                "round" if is_bare => {
                    start.round = Some(whole(
                        1..=cast.parsed.rules.rounds.unwrap_or(crate::MAX_LEVEL.into()),
                    )?);
                }
                "order" if is_bare => start.order = Some(read_order(cast, value)?),
                "turn" if is_bare && cast.parsed.rules.is_simultaneous => {
                    return Err(Error::invalid(
                        "in simultaneous turns both pick at once",
                        "leave turn out",
                    ));
                }
                "turn" if is_bare => start.turn = Some(cast.find(value, true)?),
                _ => {
                    let (fighters, rest) = find_owner(cast, name)?;
                    for fighter in fighters.iter() {
                        start
                            .given
                            .push((fighter, read_given(cast, fighter, rest, value, &whole)?));
                    }
                }
            }
        }
        (0..cast.members.len()).try_for_each(|fighter| start.check_cards(cast, fighter))?;
        Ok(start)
    }

    /// The rows of the cards that a fighter is given in its hand, or else in its discard pile.
    pub fn cards(&self, fighter: usize, in_hand: bool) -> Option<&[usize]> {
        self.given.iter().rev().find_map(|(owner, given)| match given {
            Given::Cards(is_hand, rows) if (*owner, *is_hand) == (fighter, in_hand) => {
                Some(&rows[..])
            }
            _ => None,
        })
    }

    fn check_cards(&self, cast: &Cast<'_>, fighter: usize) -> Result<(), Error> {
        let given =
            || [true, false].into_iter().flat_map(|in_hand| self.cards(fighter, in_hand)).flatten();
        for &at in given() {
            let (row, count) =
                (cast.members[fighter].rows[at], given().filter(|&&other| other == at).count());
            if let Some(cards) = row.cards.filter(|&cards| cards < count as i64) {
                let problem = format!(
                    "{} has only {cards} of the card {}",
                    cast.members[fighter].name, row.name
                );
                return Err(Error::invalid(
                    problem,
                    "give no more than that in its hand and discard pile",
                ));
            }
        }
        Ok(())
    }
}

/// Names may hold dots of their own, so each is tried as the divide.
fn find_owner<'n>(cast: &Cast<'_>, name: &'n str) -> Result<(Group, &'n str), Error> {
    let cure = "write FIGHTER.STAT, FIGHTER.MOVE.uses, FIGHTER.MOVE.cooldown, \
                FIGHTER.last_move, FIGHTER.hand, FIGHTER.discard, round, order or turn";
    let mut result =
        Err(Error::invalid(format!("\"{name}\" is nothing that a fight can start with"), cure));
    for (dot, _) in name.rmatch_indices('.') {
        result = result.or_else(|_| Ok((cast.find(&name[..dot], false)?, &name[dot + 1..])));
    }
    result
}

fn read_given(
    cast: &Cast<'_>,
    fighter: usize,
    name: &str,
    value: &str,
    whole: &impl Fn(std::ops::RangeInclusive<i64>) -> Result<i64, Error>,
) -> Result<Given, Error> {
    let (member, key) = (&cast.members[fighter], name_key(name));
    if let Some((own, counter)) = name.rsplit_once('.') {
        let index = find_name("move", own, member.rows.iter().map(|row| row.name.as_str()))?;
        let row = member.rows[index];
        return match (name_key(counter).as_str(), member.uses(row)) {
            ("uses", Some(most)) => Ok(Given::Uses(index, whole(0..=most)?)),
            ("cooldown", _) if row.cooldown > 0 => {
                Ok(Given::Cooldown(index, whole(0..=row.cooldown + 1)?))
            }
            ("uses" | "cooldown", _) => Err(Error::invalid(
                format!("{} has no {counter}", row.name),
                "set that column first",
            )),
            _ => Err(Error::invalid(
                format!("a move has no {counter} to start with"),
                "write uses or cooldown",
            )),
        };
    } else if key == "lastmove" {
        let names: Vec<_> = member.moves().map(|row| row.name.as_str()).collect();
        let value = value.trim().trim_matches('"');
        let found = if value.is_empty() {
            ""
        } else {
            names[find_name("move", value, names.iter().copied())?]
        };
        return Ok(Given::LastMove(found.to_owned()));
    }
    let stats = &cast.parsed.names.stats;
    if [HAND, "discard"].contains(&key.as_str()) && !stats.contains_key(&key) {
        return Ok(Given::Cards(key == HAND, read_cards(member, value)?));
    } else if key == TIMES_FALLEN && cast.parsed.names.is_counted(&key) {
        return Ok(Given::Stat(key, whole(0..=LARGEST_BOUND)?));
    } else if stats.contains_key(&key) && cast.parsed.texts.keys.contains(&Key::Stat(key.clone())) {
        return Ok(Given::Text(key, value.trim().trim_matches('"').to_owned()));
    }
    let stat = stats.get(&key).ok_or_else(|| {
        let cure = match cast.parsed.names.bound(&key) {
            Some(_) => "bounds stay as the book has them, so set it there".to_owned(),
            None => did_you_mean(name, stats.values().take(200).map(|stat| &stat.label))
                .unwrap_or_default(),
        };
        Error::invalid(format!("there is no stat called \"{name}\""), cure)
    })?;
    let value = whole(-LARGEST_BOUND..=LARGEST_BOUND)?;
    match member.row.refuse(&key, &stat.label, value).filter(|_| stat.is_assigned) {
        Some((problem, cure)) => Err(Error::invalid(problem, cure)),
        None => Ok(Given::Stat(key, value)),
    }
}

/// Cards by name, like `Slash, Slash, Guard` or `2 Slash, Guard`.
fn read_cards(member: &Member<'_>, names: &str) -> Result<Vec<usize>, Error> {
    let cards = member.rows.iter().enumerate().filter(|(_, row)| row.cards.is_some());
    let (rows, known): (Vec<_>, Vec<_>) = cards.map(|(at, row)| (at, row.name.as_str())).unzip();
    if rows.is_empty() {
        return Err(Error::invalid(
            format!("{} has no cards", member.name),
            "fill in the column Cards first",
        ));
    }
    let find = |name: &str| find_name("card", name, known.iter().copied()).map(|at| rows[at]);
    let mut found = Vec::new();
    for name in names.split(',').map(str::trim).filter(|name| !name.is_empty()) {
        let counted =
            name.split_once(' ').and_then(|(count, name)| Some((count.parse::<u8>().ok()?, name)));
        let (count, name) = counted.filter(|_| find(name).is_err()).unwrap_or((1, name));
        found.extend(std::iter::repeat_n(find(name)?, count.into()));
    }
    Ok(found)
}

fn read_order(cast: &Cast<'_>, names: &str) -> Result<Vec<usize>, Error> {
    let mut order = Vec::new();
    for name in names.split(',') {
        for fighter in cast.find(name, true)?.iter() {
            if order.contains(&fighter) {
                let problem = format!("the order has {} twice", cast.members[fighter].name);
                return Err(Error::invalid(problem, "name each fighter once"));
            }
            order.push(fighter);
        }
    }
    Ok(order)
}
