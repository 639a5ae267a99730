//! What to do about a job that is too large.

use std::cmp::Reverse;

use battle_analysis::{Method, Spread, spread};
use battle_core::digits::with_commas;
use battle_core::{Battle, Error, Job, Limit, Side};

use crate::{Failure, Question};

/// What a cure depends on.
pub(crate) struct Circumstances {
    pub question: Option<Question>,
    pub is_book: bool,
    pub duel: Option<Battle>,
}

impl Circumstances {
    pub fn with_cure(&self, failure: Failure) -> Failure {
        match failure {
            Failure::TooLarge { error, .. } => {
                Failure::TooLarge { cure: cure(&error, self), error }
            }
            other => other,
        }
    }
}

fn cure(error: &Error, circumstances: &Circumstances) -> String {
    let (is_book, battle) = (circumstances.is_book, circumstances.duel.as_ref());
    let Error::TooLarge { kind, limit, multipliers, .. } = error else { return String::new() };
    let is_exact = matches!(kind, Job::ExactOdds | Job::EndlessExactOdds);
    let can_cap =
        battle.is_none_or(|battle| Side::BOTH.iter().any(|&s| spread(battle, s).can_hoard));
    let instead = match (&circumstances.question, limit) {
        (Some(Question::Walk { level, .. }), Limit::Nodes(_)) => {
            format!(
                "`project1 count {level}` counts them without a traversal, \
                 and --force lifts the limit"
            )
        }
        (Some(Question::Walk { level, .. }), _) => {
            let dfs = if *kind == Job::BfsQueue { "use dfs, " } else { "" };
            format!("{dfs}lower the level, or count the nodes with `project1 count {level}`")
        }
        (Some(Question::Tree { path: None, merged: false, .. }), _) => {
            "lower the level, or use --merged or --path".into()
        }
        (
            Some(
                Question::Layer { .. } | Question::Count { .. } | Question::Tree { path: None, .. },
            ),
            _,
        ) => "lower the level".into(),
        (Some(Question::Odds { solving, .. }), _) if is_exact => match solving.within {
            Some(_) => "lower --within, or drop --exact".into(),
            None if is_book => {
                "stop at a level with --within, give growing stats a Max, or drop --exact".into()
            }
            None if !can_cap => "stop at a level with --within, or drop --exact".into(),
            None => {
                "stop at a level with --within, cap PP with --max-pp (or lower it), or drop --exact"
                    .into()
            }
        },
        (Some(Question::Report { .. }), _) if matches!(kind, Job::Explorer | Job::StateGraph) => {
            "lower --depth".into()
        }
        _ if *kind == Job::ManyBattles => "try fewer values or fighters".into(),
        (Some(Question::Advise { .. } | Question::Strategy { .. }), _)
            if !multipliers.is_empty() =>
        {
            "give the first of those fewer values".into()
        }
        _ if !multipliers.is_empty() => {
            "give the first of those fewer values, or let both sides play by script".into()
        }
        _ if is_book => "use fewer fighters or less HP, or give growing stats a Max".into(),
        _ if can_cap => "lower the HP, or cap PP with --max-pp".into(),
        _ if battle.is_some_and(|battle| Side::BOTH.iter().any(|&s| spread(battle, s).pp > 1)) => {
            "lower the HP or the starting PP".into()
        }
        _ => "lower the HP".into(),
    };
    let smart = match circumstances.question {
        _ if *kind != Job::OptimalPlay => "",
        Some(Question::Export { .. } | Question::Odds { exact: true, .. }) => "",
        Some(Question::Advise { solving, .. } | Question::Strategy { solving, .. })
            if solving.method == Some(Method::Exact) =>
        {
            "; without --method exact, strong play is learnt"
        }
        _ => "; smart, in place of optimal, learns strong play at any size",
    };
    let causes = battle.filter(|_| *kind == Job::OptimalPlay).and_then(causes).unwrap_or_default();
    let raise = match limit {
        Limit::Memory(_) => "; --max-memory raises the limit",
        Limit::Work(_) => "; --max-work raises the limit",
        _ => "",
    };
    format!("{causes}; {instead}{raise}{smart}")
}

/// The stats that multiply a battle's positions, largest first, unless a low limit is to blame.
fn causes(battle: &Battle) -> Option<String> {
    const MANY_POSITIONS: f64 = 1e7;
    let mut stats = Vec::new();
    for side in Side::BOTH {
        let (name, Spread { hp, pp, .. }) = (battle.fighter(side).name(), spread(battle, side));
        stats.extend([(hp, name, "HP"), (pp, name, "PP")].into_iter().filter(|stat| stat.0 > 1));
    }
    stats.sort_by_key(|&(values, ..)| Reverse(values));
    let positions: f64 = stats.iter().map(|&(values, ..)| values as f64).product();
    let words = stats
        .iter()
        .map(|&(count, name, stat)| format!("{} of {name}'s {stat}", with_commas(count)));
    let words: Vec<_> = words.collect();
    (positions > MANY_POSITIONS)
        .then(|| format!(", as it multiplies amounts: about {}", words.join(" × ")))
}
