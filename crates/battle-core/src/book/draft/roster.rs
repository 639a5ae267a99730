//! The book that says what attack files do.

use battle_table::Column;

use super::columns::*;
use super::page::{Cells, Page};
use super::{Billing, Draft};
use crate::entry::Entry;
use crate::{AttackSpec, Fighter, Probability, RBig, Rules};

/// What stands for a file in diagnostics.
pub const NAME: &str = "the attack files";

impl Draft {
    pub fn from_fighters(fighters: &[Fighter], rules: Rules) -> Self {
        let (mut fighter_page, mut moves) = (Page::default(), Page::default());
        for fighter in fighters {
            let name = fighter.name().to_owned();
            let numbers = [(HP, fighter.hp().to_string()), (PP, fighter.pp().to_string())];
            let row =
                add_row(&mut fighter_page, [(FIGHTER, name.clone())].into_iter().chain(numbers));
            if let Some(most) = rules.max_pp {
                fighter_page.set(row, "maxpp", Entry::given(NAME, "Max PP", &most.to_string()));
            }
            for attack in fighter.attacks() {
                // All fields are named, so that a new one cannot be overlooked.
                let AttackSpec {
                    name: attack,
                    pp,
                    accuracy,
                    damage,
                    first_usage,
                    crit_chance,
                    crit_multiplier,
                } = attack.spec();
                let cells = [
                    (FIGHTER, name.clone()),
                    (MOVE, attack.clone()),
                    (PP, pp.to_string()),
                    (ACCURACY, percentage(accuracy)),
                    (DAMAGE, damage.to_string()),
                    (FIRST_USAGE, first_usage.to_string()),
                    (CRIT_CHANCE, percentage(crit_chance)),
                    (CRIT_MULTIPLIER, exactly(crit_multiplier)),
                ];
                add_row(&mut moves, cells);
            }
        }
        Self {
            name: NAME.into(),
            billings: Billing::of_all(&fighter_page.rows),
            fighters: fighter_page,
            moves,
            ..Self::default()
        }
    }

    /// Adds moves whose cells are as a person typed them, and keeps each fighter's together.
    pub fn add_typed_moves(&mut self, moves: Vec<Vec<(Column, String)>>) {
        for cells in moves {
            let row = self.moves.rows.len();
            self.moves.rows.push(Cells::default());
            for (column, text) in cells {
                self.moves.set(row, column.name(), Entry::given(NAME, column.name(), &text));
            }
        }
        self.moves.rows.sort_by_cached_key(|row| {
            let owner = row.get(FIGHTER.name()).map(|entry| &entry.text);
            self.billings.iter().position(|billing| Some(&billing.own_name) == owner)
        });
    }
}

fn add_row(page: &mut Page, cells: impl IntoIterator<Item = (Column, String)>) -> usize {
    let row = page.rows.len();
    page.rows.push(Cells::default());
    for (column, text) in cells {
        page.set(
            row,
            column.name(),
            Entry { is_number: true, ..Entry::given(NAME, column.name(), &text) },
        );
    }
    row
}

/// A decimal where one is exact, and else a fraction.
fn exactly(ratio: &RBig) -> String {
    let parts = i128::try_from(ratio.numerator()).ok().zip(ratio.denominator().try_into().ok());
    let number = parts.and_then(|(above, below)| battle_formula::Number::fraction(above, below));
    number.map_or_else(|| ratio.to_string(), |number| number.to_string())
}

fn percentage(chance: &Probability) -> String {
    let percent = exactly(&(chance.as_ratio() * RBig::from(100)));
    if percent.contains('/') { chance.to_string() } else { percent + "%" }
}
