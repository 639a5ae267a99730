//! Who wins, and how soon.

use battle_analysis::{Ending, ExactOdds, Odds, OddsOptions, Summary};
use battle_core::{Battle, Error, Probability, Side};
use serde_json::{Value, json};

use super::summary;
use crate::Style;
use crate::columns::columns;
use crate::histogram::{Bar, bars};
use crate::number::error_bound;
use crate::sheet::{Cell, Sheet};
use crate::words::{names, play_name, setting};

const PERCENTILES: [(&str, f64); 3] =
    [("median_levels", 0.5), ("p90_levels", 0.9), ("p99_levels", 0.99)];

/// The odds of a whole fight; where `exact` is given, its fractions take the place of the floats.
pub fn odds(
    battle: &Battle,
    options: &OddsOptions,
    odds: &Odds,
    exact: Option<&ExactOdds>,
    style: &Style,
) -> Result<String, Error> {
    let mut headline = odds.summary();
    if let Some(exact) = exact {
        headline.chances.wins = exact.wins.each_ref().map(Probability::to_f64);
        headline.chances.draw = exact.draw.to_f64();
        headline.chances.undecided = exact.undecided.to_f64();
    }
    style.render(
        || {
            let parts = [
                setting(battle, options, options.level),
                endings(battle, options, odds, exact, style),
                length(odds),
                chart(battle, odds, style),
            ];
            let parts: Vec<_> = parts.into_iter().filter(|part| !part.is_empty()).collect();
            parts.join("\n") + &summary::unsettled_note([&headline].into_iter())
        },
        || json(battle, options, odds, exact, &headline),
        || sheet(battle, odds, exact, &headline),
    )
}

fn json(
    battle: &Battle,
    options: &OddsOptions,
    odds: &Odds,
    exact: Option<&ExactOdds>,
    headline: &Summary,
) -> Value {
    let mut json = summary::json(json!({"fighters": names(battle)}), headline);
    if let Some(ExactOdds { wins, draw, undecided, .. }) = exact {
        let wins = wins.each_ref().map(ToString::to_string);
        let (draw, undecided) = (draw.to_string(), undecided.to_string());
        json["exact"] = json!({"wins": wins, "draw": draw, "undecided": undecided});
    }
    for (key, share) in PERCENTILES {
        json[key] = json!(odds.percentile(share));
    }
    json["remaining_hp"] = json!(odds.remaining_hp);
    json["play"] = json!(options.play.map(play_name));
    let levels = odds.knockouts.iter().enumerate().filter(|(_, wins)| **wins != [0.0; 2]);
    json["knockouts"] =
        levels.map(|(level, wins)| json!({"level": level, "wins": wins})).collect::<Value>();
    json
}

fn sheet(battle: &Battle, odds: &Odds, exact: Option<&ExactOdds>, headline: &Summary) -> Sheet {
    let mut headings: Vec<_> = summary::csv_headings(names(battle)).collect();
    let mut row: Vec<_> = summary::csv_cells(headline).collect();
    for (key, share) in PERCENTILES {
        headings.push(key.into());
        let level = odds.percentile(share).map(|level| level.to_string());
        row.push(Cell::number(level.unwrap_or_default()));
    }
    headings.extend(names(battle).map(|name| format!("{name}_remaining_hp")));
    row.extend(odds.remaining_hp.map(Cell::float));
    if let Some(ExactOdds { wins: [a, b], draw, undecided, .. }) = exact {
        headings.extend(summary::csv_headings(names(battle)).take(4).map(|key| key + "_exact"));
        row.extend([a, b, draw, undecided].map(Cell::number));
    }
    Sheet::new(headings).with_rows([row])
}

fn endings(
    battle: &Battle,
    options: &OddsOptions,
    odds: &Odds,
    exact: Option<&ExactOdds>,
    style: &Style,
) -> String {
    let chances = &odds.chances;
    let show = |estimate, fraction: Option<&Probability>| match fraction {
        Some(fraction) => format!("{} = {fraction}", style.rounded(fraction)),
        None => style.estimate(estimate),
    };
    let mut rows = Vec::from(Side::BOTH.map(|side| {
        let chance = show(chances.of(Ending::Win(side)), exact.map(|exact| &exact.wins[side]));
        let hp = odds.remaining_hp[side].map(|hp| format!("with {hp:.1} HP left on average"));
        vec![format!("{} wins", battle.fighter(side).name()), chance, hp.unwrap_or_default()]
    }));
    rows.push(match options.within {
        Some(_) => vec![
            "Undecided".into(),
            show(chances.past_limit(), exact.map(|exact| &exact.undecided)),
        ],
        None => vec![
            "Never ends".into(),
            show(chances.of(Ending::Draw), exact.map(|exact| &exact.draw)),
        ],
    });
    let error = Ending::ALL.iter().map(|&ending| chances.of(ending).error).fold(0.0, f64::max);
    // Below this the bound says less than rounding does.
    if exact.is_none() && error > 1e-16 {
        rows.push(vec!["Error at most".into(), error_bound(error)]);
    }
    columns(rows, 3)
}

fn length(odds: &Odds) -> String {
    let (Some(mean), [Some(median), Some(p90), Some(p99)]) =
        (odds.mean_levels(), PERCENTILES.map(|(_, share)| odds.percentile(share)))
    else {
        return String::new();
    };
    format!(
        "Length in levels, of the fights that end\n\
         Mean {mean:.2}, median {median}, 90th percentile {p90}, 99th percentile {p99}\n"
    )
}

fn chart(battle: &Battle, odds: &Odds, style: &Style) -> String {
    const WIDTH: f64 = 44.0;
    let bars = bars(odds, 24);
    let Some(tallest) = bars.iter().map(Bar::total).reduce(f64::max) else { return String::new() };
    let rows = bars.iter().filter(|bar| bar.total() > 0.0).map(|bar| {
        let [a, b] = bar.wins.map(|chance| (chance / tallest * WIDTH).round() as usize);
        vec![bar.label.clone(), bar.chance_text(style), "█".repeat(a) + &"░".repeat(b)]
    });
    let [a, b] = names(battle);
    format!("Knock-outs by level (█ {a} wins, ░ {b} wins)\n{}", columns(rows, 3))
}
