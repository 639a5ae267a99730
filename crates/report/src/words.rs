//! Phrases that several views share.

use battle_analysis::OddsOptions;
use battle_core::{Battle, Encounter, Refill, Rules, Side};

pub(crate) fn rules(rules: Rules, options: &OddsOptions) -> String {
    let refill = if rules.refill == Refill::Always { "always" } else { "only when forced" };
    let ceiling = rules.max_pp.map_or("no PP ceiling".into(), |most| format!("at most {most} PP"));
    format!("Rules: refill {refill}; {ceiling}{}.", level_limit(options))
}

pub(crate) fn level_limit(options: &OddsOptions) -> String {
    options.within.map(|level| format!("; stop at level {level}")).unwrap_or_default()
}

/// What goes before each fighter's stats on a line: its initial, or if two share one, its name.
pub(crate) fn prefixes(names: &[&str]) -> Vec<String> {
    let initials: Vec<String> = names
        .iter()
        .map(|name| name.chars().take(1).flat_map(char::to_uppercase).collect())
        .collect();
    let is_shared = (1..names.len()).any(|at| initials[..at].contains(&initials[at]));
    if is_shared { names.iter().map(|&name| name.to_owned()).collect() } else { initials }
}

/// `wins`, or `win` after the name of a team that reads as a plural, such as Heroes.
pub(crate) fn to_win(fight: &Encounter, side: Side) -> &'static str {
    let name = fight.side_names()[side];
    let is_team = fight.members(side).all(|fighter| fight.name(fighter) != name);
    let ends_in = |ending| name.to_lowercase().ends_with(ending);
    let is_plural = ends_in("s") && !["ss", "us", "is"].into_iter().any(ends_in);
    if is_team && (is_plural || name.contains(" + ")) { "win" } else { "wins" }
}

/// Whether any attack costs PP or gains it.
pub(crate) fn has_pp(battle: &Battle) -> bool {
    let mut attacks = Side::BOTH.into_iter().flat_map(|side| battle.fighter(side).attacks());
    attacks.any(|attack| attack.spec().pp != 0)
}

/// `1 level` or `2 levels`.
pub(crate) fn counted(count: usize, one: &str, many: &str) -> String {
    format!("{count} {}", if count == 1 { one } else { many })
}

/// `Hero.Slash`, from the name of one of its cells.
pub(crate) fn move_of(cell: &battle_core::Address) -> String {
    let name = cell.to_string();
    name.rsplit_once('.').map_or(name.as_str(), |(owner, _)| owner).to_owned()
}

/// What follows the name of one fighter's cell where it changes for `others` too.
pub(crate) fn shared_with(others: &[String]) -> String {
    match others {
        [] => String::new(),
        [one] => format!(", shared with {one}"),
        [one, two] => format!(", shared with {one} and {two}"),
        [one, rest @ ..] => format!(", shared with {one} and {} more", rest.len()),
    }
}

/// A long roll by its bonus, which is where it moves: `… + 5`.
pub(crate) fn cut_short(part: &str) -> String {
    const SHOWN: usize = 16;
    if part.chars().count() <= SHOWN {
        return part.to_owned();
    }
    let bonus = part.rfind(['+', '-']).map(|sign| &part[sign..]);
    let is_number = |bonus: &&str| bonus[1..].trim().parse::<f64>().is_ok();
    bonus.filter(is_number).map_or("…".into(), |bonus| format!("… {bonus}"))
}
