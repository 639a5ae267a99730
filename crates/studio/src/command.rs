//! A fight as the command spells it.

use battle_core::{Limits, Refill};
use battle_query::Setup;

/// Each option with its value, but for where the fighters come from.
pub fn options(setup: &Setup, limits: &Limits) -> Vec<[String; 2]> {
    // All fields are named, so that a new one cannot be overlooked. `Version` turns --hp and --pp
    // into cells, and the studio takes no --by.
    let Setup {
        fighters,
        encounters,
        measure,
        goal,
        first,
        refill,
        max_pp,
        set,
        at,
        origin: _,
        by: _,
        hp: _,
        pp: _,
    } = setup;
    let refill =
        refill.map(|it| if it == Refill::Always { "always" } else { "when-forced" }.into());
    let usual = Limits::default();
    let unless_usual = |limit: u64, usual| (limit != usual).then(|| limit.to_string());
    let singles = [
        ("--fighters", fighters.clone()),
        ("--encounters", encounters.clone()),
        ("--goal", goal.clone()),
        ("--first", first.clone()),
        ("--refill", refill),
        ("--max-pp", max_pp.map(|most| most.to_string())),
        ("--max-work", unless_usual(limits.max_work, usual.max_work)),
        ("--max-memory", unless_usual(limits.max_memory, usual.max_memory)),
    ];
    let singles = singles.into_iter().filter_map(|(flag, value)| Some([flag.into(), value?]));
    let lists = [("--measure", measure), ("--at", at), ("--set", set)].into_iter().flat_map(
        |(flag, all)| all.iter().map(move |(name, value)| [flag.into(), format!("{name}={value}")]),
    );
    singles.chain(lists).collect()
}
