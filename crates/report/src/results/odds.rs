//! Who wins, and how soon.

use battle_analysis::{Effort, Ending, ExactOdds, Odds, OddsOptions, Summary};
use battle_core::{Encounter, Error, Probability, Side};
use serde_json::{Value, json};

use super::{figures, summary};
use crate::Style;
use crate::columns::columns;
use crate::fates;
use crate::histogram::{Bar, bars};
use crate::number::error_bound;
use crate::sampled::{Columns, mean_datum, mean_decimals};
use crate::sheet::{Cell, Sheet};
use crate::subject::{Subject, Terms};

const PERCENTILES: [(&str, f64); 3] =
    [("median_levels", 0.5), ("p90_levels", 0.9), ("p99_levels", 0.99)];

/// The odds of a whole fight; where `exact` is given, its fractions take the place of the floats.
pub fn odds(
    fight: &Encounter,
    options: &OddsOptions,
    odds: &Odds,
    exact: Option<&ExactOdds>,
    style: &Style,
) -> Result<String, Error> {
    let subject = &Subject::new(fight, options);
    let mut headline = odds.summary();
    if let Some(exact) = exact {
        headline.chances.wins = exact.wins.each_ref().map(Probability::to_f64);
        headline.chances.draw = exact.draw.to_f64();
        headline.chances.undecided = exact.undecided.to_f64();
    }
    let has_details = options.breakdown == Some(Effort::Full);
    style.render(
        || {
            let parts = [
                subject.setting.clone(),
                endings(subject, options, odds, exact, style),
                figures::encounters(fight, odds, has_details, style),
                figures::measures(fight, odds, style),
                length(odds, subject.terms.is_book()),
                if subject.terms.is_book() {
                    fates::table(subject, odds, style)
                } else {
                    String::new()
                },
                if has_details { figures::moves(odds) } else { String::new() },
                chart(subject, odds, style),
            ];
            let parts: Vec<_> = parts.into_iter().filter(|part| !part.is_empty()).collect();
            parts.join("\n") + &summary::closing_note([&headline].into_iter())
        },
        || json(subject, options, odds, exact, &headline),
        || sheet(subject, odds, exact, &headline),
    )
}

fn json(
    subject: &Subject<'_>,
    options: &OddsOptions,
    odds: &Odds,
    exact: Option<&ExactOdds>,
    headline: &Summary,
) -> Value {
    let mut json = summary::json(json!({"fighters": subject.sides}), headline);
    if let Some(exact @ ExactOdds { wins, draw, undecided, .. }) = exact {
        let wins = wins.each_ref().map(ToString::to_string);
        let (draw, undecided) = (draw.to_string(), undecided.to_string());
        json["exact"] = json!({"wins": wins, "draw": draw, "undecided": undecided});
        let [endless, both_fall, time_up] = exact_draws(exact).map(|chance| chance.to_string());
        json["exact"]["draws"] =
            json!({"endless": endless, "both_fall": both_fall, "time_up": time_up});
    }
    for (key, share) in PERCENTILES {
        json[key] = json!(odds.percentile(share));
    }
    json["remaining_hp"] = json!(odds.remaining_hp.map(|hp| mean_datum(headline, hp)));
    json["play"] = json!(options.play.map(|play| Terms::Duel.play(play)));
    let levels = odds.knockouts.iter().enumerate().filter(|(_, wins)| **wins != [0.0; 2]);
    json["knockouts"] =
        levels.map(|(level, wins)| json!({"level": level, "wins": wins})).collect::<Value>();
    json["fates"] = fates::json(subject, odds);
    figures::add_keys(&mut json, odds, options.breakdown.is_some());
    json
}

/// The chances that the fight never ends, that both sides fall, and that time is up.
fn exact_draws(ExactOdds { draw, both_fall, time_up, .. }: &ExactOdds) -> [Probability; 3] {
    let endless =
        Probability::from_ratio(draw.as_ratio() - both_fall.as_ratio() - time_up.as_ratio());
    [endless.unwrap_or_default(), both_fall.clone(), time_up.clone()]
}

fn sheet(
    subject: &Subject<'_>,
    odds: &Odds,
    exact: Option<&ExactOdds>,
    headline: &Summary,
) -> Sheet {
    let mut headings: Vec<_> =
        summary::csv_headings(subject.sides, subject.terms.is_book()).collect();
    let mut row: Vec<_> = summary::csv_cells(headline, subject.terms.is_book()).collect();
    for (key, share) in PERCENTILES {
        headings.push(key.into());
        let level = odds.percentile(share).map(|level| level.to_string());
        row.push(Cell::number(level.unwrap_or_default()));
    }
    headings.extend(subject.sides.map(|name| format!("{name}_remaining_hp")));
    row.extend(odds.remaining_hp.map(|hp| Cell::float(mean_datum(headline, hp))));
    if let Some(ExactOdds { wins: [a, b], draw, undecided, .. }) = exact {
        headings.extend(
            summary::csv_headings(subject.sides, subject.terms.is_book())
                .take(4)
                .map(|key| key + "_exact"),
        );
        row.extend([a, b, draw, undecided].map(Cell::number));
    }
    if subject.terms.is_book() {
        headings.extend(subject.fighters.iter().map(|name| format!("{name}_falls")));
        let falls = odds.final_hp.iter().map(|spread| fates::Fate(spread).falls_datum(odds));
        row.extend(falls.map(Cell::float));
    }
    for (heading, cell) in figures::cells(odds) {
        headings.push(heading);
        row.push(cell);
    }
    let columns = Columns::of([headline]);
    headings.extend(columns.headings(subject.sides));
    row.extend(columns.cells(headline));
    Sheet::new(headings).with_rows([row])
}

fn endings(
    subject: &Subject<'_>,
    options: &OddsOptions,
    odds: &Odds,
    exact: Option<&ExactOdds>,
    style: &Style,
) -> String {
    let (chances, summary) = (&odds.chances, &odds.summary());
    let show = |float: String, fraction: Option<&Probability>| match fraction {
        Some(fraction) => format!("{} = {fraction}", style.rounded(fraction)),
        None => float,
    };
    let mut rows = Vec::from(Side::BOTH.map(|side| {
        let chance =
            show(style.ending(summary, Ending::Win(side)), exact.map(|exact| &exact.wins[side]));
        let hp = odds.remaining_hp[side].map(|hp| format!("with {hp:.1} HP left on average"));
        vec![subject.wins[side].clone(), chance, hp.unwrap_or_default()]
    }));
    let (draws, fractions) = (chances.draws(), exact.map(exact_draws));
    if options.within.is_none() || chances.draw > 0.0 {
        let chance = show(style.ending(summary, Ending::Draw), exact.map(|exact| &exact.draw));
        rows.push(vec![subject.terms.draw().into(), chance]);
    }
    let kinds = [
        ("  never ends", draws.endless),
        ("  both fall", draws.both_fall),
        ("  time is up", draws.time_up),
    ];
    for (at, (name, value)) in
        kinds.into_iter().enumerate().filter(|(_, kind)| subject.terms.is_book() && kind.1 > 0.0)
    {
        let mut estimate = chances.of(Ending::Draw);
        (estimate.value, estimate.rest) = (value, estimate.rest + (estimate.value - value));
        let float =
            odds.sample.map_or_else(|| style.estimate(estimate), |s| style.share_of(s, value));
        rows.push(vec![name.into(), show(float, fractions.as_ref().map(|all| &all[at]))]);
    }
    if options.within.is_some() {
        rows.push(vec![
            "Undecided".into(),
            show(summary::past_limit_text(summary, style), exact.map(|exact| &exact.undecided)),
        ]);
    } else if let Some(sample) = odds.sample.filter(|_| chances.undecided > 0.0) {
        rows.push(vec!["Undecided".into(), style.share_of(sample, chances.undecided)]);
    }
    let error = Ending::ALL.iter().map(|&ending| chances.of(ending).error).fold(0.0, f64::max);
    // Below this the bound says less than rounding does.
    if exact.is_none() && odds.sample.is_none() && error > 1e-16 {
        rows.push(vec!["Error at most".into(), error_bound(error)]);
    }
    columns(rows, 3)
}

fn length(odds: &Odds, has_rounds: bool) -> String {
    if odds.final_hp.iter().all(Vec::is_empty) && odds.mean_levels().is_none() {
        return String::new();
    }
    let known = |figure: Option<String>| figure.unwrap_or_else(|| "not known".into());
    let [median, p90, p99] =
        PERCENTILES.map(|(_, share)| known(odds.percentile(share).map(|level| level.to_string())));
    let decimals = mean_decimals(odds.sample);
    let mean = known(odds.mean_levels().map(|mean| format!("{mean:.decimals$}")));
    let rounds = odds
        .mean_rounds
        .filter(|_| has_rounds)
        .map(|mean| format!("Mean rounds {mean:.decimals$}\n"));
    format!(
        "Length in levels, of the fights that end\n\
         Mean {mean}, median {median}, 90th percentile {p90}, 99th percentile {p99}\n{}",
        rounds.unwrap_or_default()
    )
}

fn chart(subject: &Subject<'_>, odds: &Odds, style: &Style) -> String {
    const WIDTH: f64 = 44.0;
    let bars = bars(odds, 24);
    let Some(tallest) = bars.iter().map(Bar::total).reduce(f64::max) else { return String::new() };
    let rows = bars.iter().filter(|bar| bar.total() > 0.0).map(|bar| {
        let [a, b] = bar.wins.map(|chance| (chance / tallest * WIDTH).round() as usize);
        vec![bar.label.clone(), bar.chance_text(style), "█".repeat(a) + &"░".repeat(b)]
    });
    let [a, b] = &subject.wins;
    format!("Knock-outs by level (█ {a}, ░ {b})\n{}", columns(rows, 3))
}
