//! The moves from a position, best first.

use battle_analysis::{Advice, Ending, OddsOptions, Play};
use battle_core::{Battle, Error};
use serde_json::{Value, json};

use super::summary::mean_text;
use crate::Style;
use crate::columns::{columns, headings};
use crate::sheet::{Cell, Sheet};
use crate::words::{attack_name, play_name, setting};

/// The advice for whoever acts at `level`.
pub fn advice(
    battle: &Battle,
    level: u32,
    options: &OddsOptions,
    moves: &[Advice],
    style: &Style,
) -> Result<String, Error> {
    let side = battle.actor(level);
    let name = |advice: &Advice| attack_name(battle, side, advice.attack);
    let endings = [Ending::Win(side), Ending::Win(side.foe()), Ending::Draw];
    let values = |advice: &Advice| endings.map(|ending| advice.chances.of(ending).value);
    style.render(
        || {
            let rows = moves.iter().map(|advice| {
                let chances = endings.map(|ending| style.estimate(advice.chances.of(ending)));
                let name = name(advice).unwrap_or("(no usable attack)").to_owned();
                [name]
                    .into_iter()
                    .chain(chances)
                    .chain([mean_text(advice.mean_levels, None)])
                    .collect()
            });
            let head = headings(&["Attack", "Win", "Lose", "Never ends", "Levels to go"]);
            let mut options = *options;
            options.play[side] = Play::Optimal;
            let (setting, fighter) =
                (setting(battle, &options, level), battle.fighter(side).name());
            format!(
                "{setting}\n{fighter}'s moves at level {level}, best first\n{}",
                columns([head].into_iter().chain(rows), 1)
            )
        },
        || {
            let moves = moves.iter().map(|advice| {
                let [win, lose, draw] = values(advice);
                json!({"attack": name(advice), "win": win, "lose": lose, "draw": draw,
                    "undecided": advice.chances.undecided, "mean_levels": advice.mean_levels})
            });
            json!({"fighter": battle.fighter(side).name(), "level": level,
                "opponent": play_name(options.play[side.foe()]), "moves": moves.collect::<Value>()})
        },
        || {
            Sheet::new(["attack", "win", "lose", "draw", "undecided", "mean_levels"]).with_rows(
                moves.iter().map(|advice| {
                    let rest =
                        [Cell::float(advice.chances.undecided), Cell::float(advice.mean_levels)];
                    [Cell::text(name(advice).unwrap_or_default())]
                        .into_iter()
                        .chain(values(advice).map(Cell::float))
                        .chain(rest)
                }),
            )
        },
    )
}
