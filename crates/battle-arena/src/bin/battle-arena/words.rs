//! The wording that both front ends share.

use battle_arena::{Action, Battle, Dex, Event, Side, Species, Strategy};

use crate::session::Game;

pub fn strategy(strategy: Strategy) -> &'static str {
    match strategy {
        Strategy::Random => "fights, heals and swaps by chance",
        Strategy::Aggressive => "always fights",
        _ => "learns your habits and thinks ahead",
    }
}

/// The names in a typed list, split at commas or else at spaces, unless the whole is one name.
pub fn species_names<'a>(dex: &Dex, text: &'a str) -> Vec<&'a str> {
    let words: Vec<_> = text.split_whitespace().collect();
    let is_known = |name: &&str| dex.find(name).is_ok();
    if is_known(&text) && !words.iter().all(is_known) {
        vec![text]
    } else if text.contains(',') {
        text.split(',').filter(|name| !name.trim().is_empty()).collect()
    } else {
        words
    }
}

/// What tells a member from others of its species in the team: " A", " B", " C", or nothing.
pub fn tag(battle: &Battle, side: Side, slot: usize) -> &'static str {
    let team = battle.team(side);
    let twins = |members: &[Species]| members.iter().filter(|&other| *other == team[slot]).count();
    if twins(team) > 1 { [" A", " B", " C"][twins(&team[..slot])] } else { "" }
}

pub fn member(battle: &Battle, side: Side, slot: usize) -> String {
    format!("{}{}", battle.team(side)[slot].name(), tag(battle, side, slot))
}

pub fn hp(battle: &Battle, side: Side, slot: usize) -> String {
    format!("{}/{}", battle.hp(side)[slot], battle.team(side)[slot].hp())
}

/// An effectiveness, without the endless digits of a third.
pub fn factor(effectiveness: f64) -> String {
    format!("{}x", (effectiveness * 1000.0).round() / 1000.0)
}

pub fn effect(effectiveness: f64) -> Option<&'static str> {
    match effectiveness {
        ..1.0 => Some("not very effective"),
        1.0 => None,
        _ => Some("super effective"),
    }
}

pub fn opening(game: &Game, side: Side) -> String {
    format!("{} sends out {}.", game.trainer(side), member(&game.battle, side, 0))
}

/// One line for the move, and another if it made the defender faint.
pub fn narrate(game: &Game, event: &Event) -> (String, Option<String>) {
    let (battle, side, amount) = (&game.battle, event.side, event.amount);
    let (trainer, own) = (game.trainer(side), |slot| member(battle, side, slot));
    let defender = member(battle, side.other(), event.front(side.other()));
    let front = own(event.front(side));
    let line = match event.action {
        Action::Heal(slot) => format!("{trainer} heals {} by {amount} HP.", own(slot)),
        Action::Swap(slot) => format!("{trainer} swaps {front} for {}.", own(slot)),
        Action::Replace(slot) => format!("{trainer} sends out {}.", own(slot)),
        _ => {
            let remark = effect(event.effectiveness).map(|effect| format!(" It's {effect}!"));
            let remark = remark.unwrap_or_default();
            format!("{trainer}'s {front} hits {defender} for {amount}.{remark}")
        }
    };
    (line, event.fainted.then(|| format!("{}'s {defender} faints!", game.trainer(side.other()))))
}

pub fn hint(battle: &Battle, action: Action) -> String {
    let own = |slot| member(battle, Side::Player, slot);
    match action {
        Action::Heal(slot) => format!("Hint: heal {}.", own(slot)),
        Action::Swap(slot) => format!("Hint: swap to {}.", own(slot)),
        Action::Replace(slot) => format!("Hint: send out {}.", own(slot)),
        _ => "Hint: fight.".into(),
    }
}

pub fn verdict(game: &Game) -> String {
    let (name, round) = (game.trainer(Side::Player), game.battle.round());
    match game.battle.winner() {
        Some(Side::Player) => format!("You win in round {round}, {name}!"),
        _ => format!("You lose in round {round}, {name}."),
    }
}

pub fn replay(game: &Game) -> String {
    format!("To replay this game: --seed {} --opponent {}", game.seed, game.opponent.name())
}
