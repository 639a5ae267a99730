//! All that a designer could change a little: each number, each roll and each move.

mod nudge;

use battle_formula::text_key;
use battle_table::{Decimal, printable};
use indexmap::IndexMap;

use self::nudge::{Nudge, nudges};
use super::draft::columns::*;
use super::draft::page::{Cells, Page, bare, is_known};
use super::{Address, Book};
use crate::{Encounter, Error};

/// One thing in a cell that can be moved down and up.
#[derive(Clone, Debug)]
pub struct Lever {
    /// The cell.
    pub address: Address,
    /// The cell as it stands.
    pub present: Notch,
    /// `None` for a move, which is taken away by a When of 0.
    nudge: Option<Nudge>,
}

/// A position of a [`Lever`].
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Notch {
    /// What to type into the cell.
    pub text: String,
    /// The part of that which moves.
    pub part: String,
}

impl Notch {
    fn whole(text: &str) -> Self {
        Self { text: text.to_owned(), part: printable(text).into_owned() }
    }
}

impl Book {
    /// The levers of the fighters who take part, in table order. A shared row is listed once.
    pub fn levers(&self) -> Vec<Lever> {
        let (draft, mut levers, mut moves) = (&self.draft, Vec::new(), IndexMap::new());
        for (row, billing) in draft.playing() {
            levers.extend(self.numbers(&billing.name, &draft.fighters, &draft.fighters.rows[row]));
            for (at, name) in draft.moves_of(Some(row)) {
                let is_own = |key: &str| key == text_key(&billing.own_name);
                let is_everyones = draft.owners(&draft.moves.rows[at], is_own).is_none();
                let owner = if is_everyones { "Everyone" } else { &billing.name };
                moves.entry(at).or_insert_with(|| format!("{owner}.{name}"));
            }
        }
        for (at, name) in moves {
            levers.extend(self.numbers(&name, &draft.moves, &draft.moves.rows[at]));
            levers.extend(self.address(&format!("{name}.{}", WHEN.name())).map(|address| {
                let present = Notch::whole(&self.cell(&address).unwrap_or("1".into()));
                Lever { address, present, nudge: None }
            }));
        }
        let in_grids = self.looked_up().into_iter().flat_map(|row| row.cells).map(|(_, at)| at);
        let others = in_grids.chain(self.address("rules.rounds"));
        levers.extend(others.flat_map(|at| self.levers_in(at)));
        levers
    }

    fn numbers(&self, owner: &str, page: &Page, row: &Cells) -> Vec<Lever> {
        let chance = row.get(CRIT_CHANCE.name()).map(|entry| Decimal::parse(&entry.text));
        let crits = chance.is_some_and(|chance| chance.is_none_or(|n| n.numerator() != 0));
        let is_lever = |key: &str| {
            !is_one_of(key, &[FIGHTER, MOVE, SIDE, TARGET, TRIGGER])
                && (crits || !is_one_of(key, &[CRIT_CHANCE, CRIT_MULTIPLIER]))
        };
        let addresses = row.keys().filter(|key| is_lever(key)).filter_map(|key| {
            let column = if is_known(key) { key } else { bare(&page.headings[key].text) };
            self.address(&format!("{owner}.{}", column.replace('.', ""))).ok()
        });
        addresses.flat_map(|address| self.levers_in(address)).collect()
    }

    fn levers_in(&self, address: Address) -> Vec<Lever> {
        let text = self.cell(&address).unwrap_or_default();
        let each = nudges(&address, text.trim_start_matches('\'')).into_iter().map(|nudge| Lever {
            address: address.clone(),
            present: nudge.present(),
            nudge: Some(nudge),
        });
        each.collect()
    }
}

impl Lever {
    /// Whether it takes a whole move away.
    pub fn is_move(&self) -> bool {
        self.nudge.is_none()
    }

    /// The lever pulled up or down, with the fight that results, unless it will not move that way.
    /// It stops short of a value that `book`, whose fight is `plain`, would refuse or warn of.
    pub fn pull(
        &self,
        book: &Book,
        plain: &Encounter,
        is_up: bool,
    ) -> Result<Option<(Notch, Encounter)>, Error> {
        let Some(nudge) = &self.nudge else {
            return (!is_up)
                .then(|| {
                    Ok((
                        Notch::whole("0"),
                        book.clone().with_cell(&self.address, "0")?.encounter()?,
                    ))
                })
                .transpose();
        };
        let attempt = |steps: i64| {
            let notch = nudge.moved(if is_up { steps } else { -steps })?;
            let fight =
                book.clone().with_cell(&self.address, &notch.text).ok()?.encounter().ok()?;
            (fight.warnings().len() <= plain.warnings().len()).then_some((notch, fight))
        };
        // The whole way is tried first. Failing that, bisection finds how far it will go.
        let (mut taken, mut refused, mut best) = (0, nudge.steps() + 1, None);
        let mut steps = nudge.steps();
        while steps > taken {
            match attempt(steps) {
                None => refused = steps,
                found => (taken, best) = (steps, found),
            }
            steps = taken.midpoint(refused);
        }
        Ok(best)
    }
}
