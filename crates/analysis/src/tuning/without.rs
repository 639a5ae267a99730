//! How much each move matters.

use battle_core::{Battle, Book, Error, Limit, Side};

use super::batch::{solve_each, unless_cramped};
use crate::odds::{Detail, Summary};
use crate::options::OddsOptions;
use crate::{duel, plan};

/// For each move of each of a book's [rows](Book::rows) in turn, the odds if that fighter alone
/// lacked it, unless they cannot be found.
pub fn without_each_move(
    book: &Book,
    options: &OddsOptions,
) -> Result<Vec<Option<Summary>>, Error> {
    let (fight, rows) = (book.encounter()?, book.rows());
    let moves = (0..rows.len()).flat_map(|row| (0..rows[row].moves.len()).map(move |at| (row, at)));
    let moves: Vec<_> = moves.collect();
    let solve = |(row, at): (usize, usize), shared: &OddsOptions| match fight.as_duel() {
        // A duel may have two thousand attacks, and is not compiled afresh for each.
        Some(battle) => {
            let odds = duel::odds(&without(battle, Side::BOTH[row], at)?, shared, Detail::Summary)?;
            unless_cramped(odds.summary(), shared, &options.limits)
        }
        None => {
            let book = book.clone().without_move(&rows[row].name, &rows[row].moves[at].0)?;
            Ok(plan::summary(&book.encounter()?, shared, &options.limits)?.0)
        }
    };
    solve_each(moves.len(), options, |index, shared| match solve(moves[index], shared) {
        // It is tried again with all the memory.
        Err(error @ Error::TooLarge { limit: Limit::Memory(_), .. })
            if shared.limits != options.limits =>
        {
            Err(error)
        }
        odds => Ok(odds.ok()),
    })
}

fn without(battle: &Battle, side: Side, attack: usize) -> Result<Battle, Error> {
    let mut attacks = battle.fighter(side).attacks().to_vec();
    attacks.remove(attack);
    battle.clone().with_fighter(side, battle.fighter(side).clone().with_attacks(attacks)?)
}
