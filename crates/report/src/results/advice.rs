//! The moves from a position, best first.

use battle_analysis::{Advice, Ending, OddsOptions, Play};
use battle_core::{Battle, Error};
use serde_json::{Value, json};

use super::summary::mean_text;
use crate::Style;
use crate::columns::{columns, headings};
use crate::number::error_bound;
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
    view(battle, level, None, options, moves, style)
}

/// The advice for whoever acts at `level` and wants to have won by level `deadline`.
pub fn advice_within(
    battle: &Battle,
    level: u32,
    deadline: u32,
    options: &OddsOptions,
    moves: &[Advice],
    style: &Style,
) -> Result<String, Error> {
    view(battle, level, Some(deadline), options, moves, style)
}

fn view(
    battle: &Battle,
    level: u32,
    deadline: Option<u32>,
    options: &OddsOptions,
    moves: &[Advice],
    style: &Style,
) -> Result<String, Error> {
    let side = battle.actor(level);
    let limit = moves.iter().find_map(|advice| advice.stop.limit());
    let name = |advice: &Advice| attack_name(battle, side, advice.attack);
    let endings = [Ending::Win(side), Ending::Win(side.foe()), Ending::Draw];
    let values = |advice: &Advice| endings.map(|ending| advice.chances.of(ending).value);
    style.render(
        || {
            let rows = moves.iter().map(|advice| {
                let mut chances = endings.map(|ending| style.estimate(advice.chances.of(ending)));
                if deadline.is_some() {
                    chances[2] = style.estimate(advice.chances.past_limit());
                }
                let name = name(advice).unwrap_or("(no usable attack)").to_owned();
                [name]
                    .into_iter()
                    .chain(chances)
                    .chain([mean_text(advice.mean_levels, None)])
                    .collect()
            });
            let rest = if deadline.is_some() { "Undecided" } else { "Never ends" };
            let head = headings(&["Attack", "Win", "Lose", rest, "Levels to go"]);
            let aim =
                deadline.map(|last| format!(" for a win by level {last}")).unwrap_or_default();
            let note = limit.map(|limit| {
                let errors = moves.iter().map(|advice| advice.chances.past_limit().error);
                let error = error_bound(errors.fold(0.0, f64::max));
                format!("\nToo slow to settle within {limit}.\nThe error is at most {error}.\n")
            });
            let mut options = *options;
            options.play[side] = Play::Optimal;
            let (setting, fighter) =
                (setting(battle, &options, level), battle.fighter(side).name());
            format!(
                "{setting}\n{fighter}'s moves at level {level}, best first{aim}\n{}{}",
                columns([head].into_iter().chain(rows), 1),
                note.unwrap_or_default()
            )
        },
        || {
            let moves = moves.iter().map(|advice| {
                let [win, lose, draw] = values(advice);
                json!({"attack": name(advice), "win": win, "lose": lose, "draw": draw,
                    "undecided": advice.chances.undecided, "mean_levels": advice.mean_levels})
            });
            json!({"fighter": battle.fighter(side).name(), "level": level,
                "opponent": play_name(options.play[side.foe()]), "moves": moves.collect::<Value>(),
                "within": deadline, "settled": limit.is_none()})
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
