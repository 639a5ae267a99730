//! Who is in one fight, and which of their stats can change.

use battle_formula::{Action, name_key, text_key};
use rustc_hash::FxHashSet;

use crate::book::parsed::Parsed;
use crate::book::parsed::fighters::FighterRow;
use crate::book::parsed::moves::{MoveRow, Role};
use crate::book::parsed::names::{IN_RESERVE, WAIT};
use crate::book::parsed::worked::Whole;
use crate::encounter::group::Group;
use crate::encounter::moves::{Among, Cue, Moment, Ways, Whose};
use crate::encounter::program::Leg;
use crate::fighter::find_name;
use crate::{Error, Pair, Side};

/// One fighter, which may be one of a row's copies.
pub struct Member<'p> {
    pub row: &'p FighterRow,
    /// In results, and in formulas, which do not see that it is in a mirror match.
    pub name: String,
    pub own_name: String,
    pub side: Side,
    /// Its moves and triggers.
    pub rows: Vec<&'p MoveRow>,
}

pub struct Cast<'p> {
    pub parsed: &'p Parsed,
    pub members: Vec<Member<'p>>,
    pub sides: Pair<(String, Group)>,
    /// The members of each Fighters row.
    pub copies: Vec<std::ops::Range<usize>>,
    /// It stands for a part of any fight, so whoever is named may just be elsewhere.
    pub is_partial: bool,
    /// The encounters, if it is a run.
    pub legs: Vec<Leg>,
}

/// What a name for some of the fighters means.
#[derive(Clone, Copy)]
pub struct Named {
    pub members: Group,
    /// Only those who stand count.
    pub must_stand: bool,
    /// It is the name of a row of Fighters, or of one copy.
    pub is_fighter: bool,
}

impl<'p> Member<'p> {
    /// Its moves, as the compiled fight numbers them.
    pub fn moves(&self) -> impl Iterator<Item = &'p MoveRow> {
        self.rows.iter().copied().filter(|row| !matches!(row.role, Role::Trigger(_)))
    }

    pub fn find_move(&self, name: &str) -> Option<usize> {
        let by = |key: fn(&str) -> String| {
            let wanted = key(name);
            self.moves().position(|row| key(&row.name) == wanted)
        };
        by(text_key).or_else(|| by(name_key))
    }

    pub fn uses(&self, row: &MoveRow) -> Option<i64> {
        match row.uses.as_ref()? {
            Whole::Fixed(uses) => Some(*uses),
            Whole::Worked(_) => Some(self.row.uses.get(&row.row).copied().unwrap_or(0)),
        }
    }

    /// How each of its moves can come to be made.
    pub fn ways(&self) -> Vec<Ways> {
        let by_choice =
            |row: &MoveRow| Ways { by_choice: row.role == Role::Choice, ..Ways::default() };
        let (mut ways, mut has_grown): (Vec<_>, _) = (self.moves().map(by_choice).collect(), true);
        while std::mem::take(&mut has_grown) {
            let mut moves = 0..;
            for row in &self.rows {
                let [in_turn, as_reaction] = match row.role {
                    Role::Trigger(cue) => {
                        [cue == Cue::own(Moment::Start), cue != Cue::own(Moment::Start)]
                    }
                    _ => moves.next().map_or([false; 2], |at: usize| {
                        [ways[at].by_choice || ways[at].as_sequel, ways[at].as_reaction]
                    }),
                };
                for action in row.actions() {
                    let Action::Then(name, _) = action else { continue };
                    let Some(next) = self.find_move(name).map(|at| &mut ways[at]) else { continue };
                    let wider = Ways {
                        as_sequel: next.as_sequel | in_turn,
                        as_reaction: next.as_reaction | as_reaction,
                        ..*next
                    };
                    has_grown |= std::mem::replace(next, wider) != wider;
                }
            }
        }
        ways
    }
}

impl<'p> Cast<'p> {
    /// `rows` are Fighters rows in table order, each with its side and its number of copies.
    pub fn new(parsed: &'p Parsed, names: Pair<String>, rows: &[(usize, Side, usize)]) -> Self {
        let (mut members, mut copies) = (Vec::new(), Vec::new());
        for &(row, side, count) in rows.iter().filter(|(.., count)| *count > 0) {
            let row = &parsed.fighters[row];
            let mut rows = parsed.moves_of(&row.billing);
            rows.extend(
                parsed.moves.iter().rev().take_while(|it| side == Side::A && it.is_before()),
            );
            copies.push(members.len()..members.len() + count);
            members.extend((1..=count).map(|copy| {
                let numbered = |name: &String| {
                    if row.count > 1 { format!("{name} {copy}") } else { name.clone() }
                };
                let (name, own_name) =
                    (numbered(&row.billing.name), numbered(&row.billing.own_name));
                Member { row, name, own_name, side, rows: rows.clone() }
            }));
        }
        let on = |side| (0..members.len()).filter(|&at| members[at].side == side).collect();
        let [a, b] = names;
        Self {
            parsed,
            sides: [(a, on(Side::A)), (b, on(Side::B))],
            members,
            copies,
            is_partial: false,
            legs: Vec::new(),
        }
    }

    pub fn enemies(&self, user: usize) -> Group {
        self.sides[self.members[user].side.foe()].1
    }

    pub fn team(&self, user: usize) -> Group {
        self.sides[self.members[user].side].1
    }

    /// Who can be `target` in one of a fighter's rows.
    pub fn targets(&self, user: usize, row: &MoveRow) -> Group {
        match (row.role, row.aim.among) {
            (Role::Trigger(Cue { whose: Whose::Ally, .. }), _) => {
                self.team(user) - Group::one(user)
            }
            (Role::Trigger(Cue { whose: Whose::Foe, .. }), _) => self.enemies(user),
            (Role::Trigger(Cue { moment: Moment::Hit, .. }), _) => self.attackers(user),
            (Role::Trigger(_), _) | (_, Among::User) => Group::one(user),
            (_, Among::Foes) => self.enemies(user),
            _ => self.team(user),
        }
    }

    /// Who can strike a blow on a fighter's side.
    pub fn attackers(&self, user: usize) -> Group {
        let hurts_own_side = |ally: &usize| {
            self.members[*ally]
                .moves()
                .any(|row| row.damage.is_some() && row.aim.among != Among::Foes)
        };
        self.enemies(user) | self.team(user).iter().filter(hurts_own_side).collect()
    }

    /// Who can be `foe` in one of a fighter's rows.
    pub fn foes(&self, user: usize, row: &MoveRow) -> Group {
        match row.role {
            Role::Trigger(cue) if cue.faces_attacker() => self.attackers(user),
            _ => self.enemies(user),
        }
    }

    /// Whether `foe` is `target` in this row.
    pub fn is_foe_the_target(row: &MoveRow) -> bool {
        match row.role {
            Role::Trigger(cue) => cue == Cue::own(Moment::Hit) || cue.whose == Whose::Foe,
            _ => row.aim.among == Among::Foes,
        }
    }

    /// The group or the fighter that a formula of `user`'s means by a key.
    pub fn named(&self, user: usize, key: &str) -> Option<Named> {
        let (team, enemies) = (self.team(user), self.enemies(user));
        let group = |members, must_stand| Some(Named { members, must_stand, is_fighter: false });
        let those = |test: &dyn Fn(&Member<'_>) -> bool| -> Group {
            (0..self.members.len()).filter(|&at| test(&self.members[at])).collect()
        };
        let party = self.parsed.names.parties.get(key);
        let members = match (key, party) {
            ("allies", _) => return group(team, true),
            ("foes", _) => return group(enemies, true),
            (_, Some(party)) => {
                those(&|member| party.rows.contains(&text_key(&member.row.billing.own_name)))
            }
            ("team", _) => return group(team, false),
            ("foeteam", _) => return group(enemies, false),
            _ => {
                let row = self
                    .parsed
                    .names
                    .parties
                    .get(key.trim_end_matches(|c: char| c.is_ascii_digit()));
                let copy = those(&|member| name_key(&member.own_name) == key);
                Some(copy).filter(|copy| row.is_some() && (self.is_partial || !copy.is_empty()))?
            }
        };
        // In a mirror match, each side means its own.
        let is_mirrored =
            members.iter().any(|at| self.members[at].name != self.members[at].own_name);
        let members =
            Some(members & team).filter(|own| is_mirrored && !own.is_empty()).unwrap_or(members);
        Some(Named {
            members,
            must_stand: false,
            is_fighter: party.is_none_or(|party| !party.is_side),
        })
    }

    /// For each member, the keys of the stats that something in this fight may change.
    pub fn changing(&self) -> Vec<FxHashSet<&'p str>> {
        let mut changing = vec![FxHashSet::default(); self.members.len()];
        for (user, member) in self.members.iter().enumerate() {
            let is_benched = member.row.stats.contains_key(IN_RESERVE);
            changing[user].extend(is_benched.then_some(IN_RESERVE));
            changing[user].extend(self.parsed.rules.is_timed.then_some(WAIT));
            for row in &member.rows {
                changing[user].extend((row.pp != 0).then_some("pp"));
                for action in row.actions() {
                    let (key, owners) = match action {
                        Action::Swap => (IN_RESERVE, self.team(user)),
                        Action::Assign(name, ..) => (
                            name.key.as_str(),
                            match name.owner.as_deref() {
                                None => Group::one(user),
                                Some("foe") => self.foes(user, row),
                                Some("target") => self.targets(user, row),
                                Some(group) => {
                                    self.named(user, group).map(|it| it.members).unwrap_or_default()
                                }
                            },
                        ),
                        _ => continue,
                    };
                    owners.iter().for_each(|owner| _ = changing[owner].insert(key));
                }
            }
        }
        changing
    }

    /// The fighter or the row of copies with this name, or if `or_side`, the side.
    pub fn find(&self, name: &str, or_side: bool) -> Result<Group, Error> {
        let singles =
            self.members.iter().enumerate().map(|(at, member)| (&member.name, Group::one(at)));
        let rows = self.copies.iter().filter(|row| row.len() > 1);
        let rows =
            rows.map(|row| (&self.members[row.start].row.billing.name, row.clone().collect()));
        let mut all: Vec<_> = singles.chain(rows).collect();
        for (side, members) in self.sides.iter().filter(|_| or_side) {
            all.retain(|(name, _)| text_key(name) != text_key(side));
            all.push((side, *members));
        }
        let kind = if or_side { "fighter or side" } else { "fighter" };
        Ok(all[find_name(kind, name, all.iter().map(|(name, _)| name.as_str()))?].1)
    }
}
