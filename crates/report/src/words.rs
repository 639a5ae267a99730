//! Phrases that several views share.

use battle_analysis::{OddsOptions, Play};
use battle_core::{Battle, Pair, Refill, Rules, Side};

pub(crate) fn names(battle: &Battle) -> Pair<&str> {
    Side::BOTH.map(|side| battle.fighter(side).name())
}

/// The name of an attack, where `None` is a pass.
pub(crate) fn attack_name(battle: &Battle, side: Side, attack: Option<usize>) -> Option<&str> {
    battle.fighter(side).attacks().get(attack?).map(|attack| attack.name())
}

pub(crate) fn play_name(play: Play) -> &'static str {
    if play == Play::Optimal { "optimal" } else { "random" }
}

/// Who fights, and under what rules, when `level` is the first to be played.
pub(crate) fn setting(battle: &Battle, options: &OddsOptions, level: u32) -> String {
    let [a, b] = Side::BOTH.map(|side| {
        let (fighter, play) = (battle.fighter(side), play_name(options.play[side]));
        format!("{} ({} HP, {} PP, {play})", fighter.name(), fighter.hp(), fighter.pp())
    });
    let first = battle.fighter(battle.actor(level)).name();
    format!("{a} vs {b}\n{first} moves first. {}\n", rules(battle.rules(), options))
}

pub(crate) fn rules(rules: Rules, options: &OddsOptions) -> String {
    let refill = if rules.refill == Refill::Always { "always" } else { "only when forced" };
    let ceiling = rules.max_pp.map_or("no PP ceiling".into(), |most| format!("at most {most} PP"));
    let within = options.within.map(|level| format!("; stop at level {level}")).unwrap_or_default();
    format!("Rules: refill {refill}; {ceiling}{within}.")
}

/// `1 level` or `2 levels`.
pub(crate) fn counted(count: usize, one: &str, many: &str) -> String {
    format!("{count} {}", if count == 1 { one } else { many })
}
