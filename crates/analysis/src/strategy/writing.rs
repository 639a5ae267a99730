//! Puts a list of rules into words, and into a book.

use battle_core::{Book, Error};

use super::practice::Practice;
use super::{Rule, rules};

/// The parts of a [`Strategy`](super::Strategy) that a list settles.
pub(super) struct Written {
    pub rules: Vec<Rule>,
    pub keeps_script: bool,
    pub book: Book,
}

pub(super) fn written(
    book: &Book,
    practice: &Practice<'_>,
    found: &[rules::Rule],
) -> Result<Written, Error> {
    let Practice { squads, keeps_script, .. } = *practice;
    let (mut all, mut ruled) = (Vec::new(), book.clone());
    for (at, squad) in squads.iter().enumerate() {
        let own: Vec<_> = found.iter().filter(|rule| rule.squad == at).collect();
        let named = |rule: &rules::Rule| {
            rule.mix
                .iter()
                .map(|&(index, weight)| (&*squad.moves[index], weight))
                .collect::<Vec<_>>()
        };
        let cells: Vec<_> = own.iter().map(|rule| (named(rule), rule.condition(squad))).collect();
        let moves: Vec<_> = squad
            .moves
            .iter()
            .map(String::as_str)
            .zip(squad.free_targets.iter().copied())
            .collect();
        if !own.is_empty() {
            let picks_targets = squad.free_targets.iter().any(Option::is_some);
            ruled = if picks_targets { ruled.with_own_moves(&squad.name) } else { ruled };
            ruled = ruled.with_rules(&squad.name, &moves, &cells, keeps_script)?;
        }
        all.extend(own.into_iter().zip(cells).map(|(rule, (mix, when))| {
            Rule {
                fighter: squad.name.clone(),
                name: mix.iter().rev().max_by_key(|it| it.1).map_or("", |it| it.0).into(),
                mix: mix
                    .iter()
                    .filter(|_| mix.len() > 1)
                    .map(|&(name, weight)| (name.into(), weight))
                    .collect(),
                picks_target: rule
                    .mix
                    .iter()
                    .any(|&(index, _)| squad.free_targets[index].is_some()),
                when: Some(when).filter(|when| !when.is_empty()),
            }
        }));
    }
    Ok(Written { rules: all, keeps_script, book: ruled })
}
