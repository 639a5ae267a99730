//! A fight's odds as data for the script: who wins, why nobody does, how soon, and who falls.

use battle_analysis::{Ending, Learnt, Odds, Stop};
use battle_core::digits::with_commas;
use battle_core::{Encounter, Side};
use serde_json::{Value, json};

use super::figure::Figures;
use super::stalemate::Stalemate;
use super::tallies;
use crate::fates::Fate;
use crate::number::error_bound;
use crate::sampled;

/// About the most bars in the chart of lengths.
const BARS: usize = 24;

/// Less than this that is undecided does not show in a percentage.
const NOTICEABLE: f64 = 0.0005;

/// `views/types.js` describes it, as an `OddsView`.
pub(super) fn odds_view(
    fight: &Encounter,
    odds: &Odds,
    stalemate: Option<&Stalemate>,
    figures: Figures,
) -> Value {
    let summary = odds.summary();
    let fates = fight.fighters().zip(&odds.final_hp).enumerate();
    // A run's foes are made whole again for each encounter, so their last HP tells nothing.
    let fates = fates.filter(|(_, ((_, side), spread))| {
        !spread.is_empty() && (fight.legs().len() < 2 || *side == Side::A)
    });
    let fates = fates.map(|(at, ((name, side), spread))| {
        let fate = Fate(spread);
        let left = fate.spread().map(|(mean, [low, median, high])| {
            json!({"mean": mean, "low": low, "median": median, "high": high})
        });
        let falls = figures.part(fate.falls(), &odds.chances, odds.sample);
        let (side, max_hp) = (side as usize, fight.max_hp(at));
        json!({"name": name, "side": side, "maxHp": max_hp, "falls": falls, "left": left})
    });
    json!({
        "sides": fight.side_names(),
        "verbs": Side::BOTH.map(|side| crate::words::to_win(fight, side)),
        "chances": Ending::ALL.map(|ending| figures.ending(&summary, ending)),
        "hpLeft": odds.remaining_hp,
        "runs": odds.sample.map(|sample| sample.runs),
        "note": note(odds),
        "draws": draws(odds, stalemate, figures),
        "length": {"summary": length(odds), "bars": bars(odds, figures)},
        "fates": fates.collect::<Value>(),
        "measures": tallies::measures(odds, figures),
        "goal": tallies::goal(fight, odds),
        "legs": tallies::legs(fight, odds, figures),
        "accounts": tallies::accounts(odds),
        "untranslated": fight.untranslated(),
        "learnt": odds.learnt.map(learning),
    })
}

fn draws(odds: &Odds, stalemate: Option<&Stalemate>, figures: Figures) -> Value {
    let (chances, draws) = (&odds.chances, odds.chances.draws());
    let endless = stalemate.map_or(
        "The fight comes to a position from which the moves that are played can bring nobody down.",
        |stalemate| stalemate.cause,
    );
    let undecided = if chances.undecided > NOTICEABLE { chances.undecided } else { 0.0 };
    let kinds = [
        (draws.endless, "Never ends", endless, stalemate),
        (draws.both_fall, "Both fall", "The last fighters of both sides fall to one move.", None),
        (draws.time_up, "Time is up", "Both sides still stand when the last round ends.", None),
        (undecided, "Undecided", "These fights were still going when the work ran out.", None),
    ];
    let kinds = kinds.into_iter().filter(|(chance, ..)| *chance > 0.0);
    let kinds = kinds.map(|(chance, label, why, stalemate)| {
        let mut known = *chances;
        known.undecided = if chance == undecided { 0.0 } else { known.undecided };
        let stuck = stalemate.map(|it| json!({"level": it.level, "fighters": it.fighters}));
        let chance = figures.part(chance, &known, odds.sample);
        json!({"label": label, "chance": chance, "why": why, "stuck": stuck})
    });
    kinds.collect()
}

fn learning(Learnt { fights, is_floor, keeps_script, .. }: Learnt) -> String {
    let meaning = match is_floor {
        true => "Its figure is a floor: best play does at least as well.",
        false => "With both sides smart, best play may do better or worse.",
    };
    let kept = if keeps_script {
        " Nothing better than the script was found; more effort may find it."
    } else {
        ""
    };
    format!("Smart play was learnt from {} other fights. {meaning}{kept}", with_commas(fights))
}

fn note(odds: &Odds) -> String {
    if let Some(sample) = odds.sample {
        let error = Ending::ALL.map(|ending| odds.chances.of(ending).error);
        let points = (1000.0 * error.into_iter().fold(0.0, f64::max)).ceil() / 10.0;
        return format!(
            "Simulated from {} fights with seed {}. 99 times in 100, each chance is within \
             {points} percentage points of the truth.",
            with_commas(sample.runs),
            sample.seed
        );
    }
    let note = match odds.chances.undecided > 0.0 {
        true => {
            format!("Computed, not sampled, and right to {}.", error_bound(odds.chances.undecided))
        }
        false => "Computed, not sampled.".into(),
    };
    match odds.stop {
        Stop::Limit(limit) => format!("{note} The fight is too slow to settle within {limit}."),
        _ => note,
    }
}

fn length(odds: &Odds) -> String {
    let Some(mean) = odds.mean_levels() else {
        let is_known = odds.chances.wins == [0.0; 2] && odds.chances.undecided == 0.0;
        let unknown = "Too many fights are undecided to say how long they last.";
        return if is_known { "No fight ends." } else { unknown }.into();
    };
    let spread = odds
        .percentile(0.5)
        .zip(odds.percentile(0.9))
        .map(|(median, p90)| format!(" Half are over by level {median}, and 90% by level {p90}."));
    let decimals = sampled::mean_decimals(odds.sample).min(1);
    let rounds = odds.mean_rounds.map(|mean| format!(" ({mean:.decimals$} rounds)"));
    format!(
        "{} {mean:.decimals$} levels{} on average.{}",
        if odds.chances.draws().endless > 0.0 { "Fights that end last" } else { "Fights last" },
        rounds.unwrap_or_default(),
        spread.unwrap_or_default(),
    )
}

/// Bars of equal width over the likely lengths. The first and the last take in the thin ends.
fn bars(odds: &Odds, figures: Figures) -> Value {
    let at = |level: usize| {
        let [a, b] = odds.knockouts[level];
        [a, b, odds.stalemates.get(level).copied().unwrap_or(0.0)]
    };
    let chances = (0..odds.knockouts.len()).map(|level| at(level).iter().sum());
    let Some([first, last]) = crate::histogram::likely_levels(chances) else { return json!([]) };
    let ends = |level: &usize| at(*level) != [0.0; 3];
    let all = 0..odds.knockouts.len();
    let earliest = all.clone().find(ends).unwrap_or(first);
    let latest = all.rev().find(ends).unwrap_or(last);
    // The sides win on alternate levels, so an odd width would make the bars zigzag.
    let width = match (last - first + 1).div_ceil(BARS) {
        1 => 1,
        width => width.next_multiple_of(2),
    };
    let bars = (first..=last).step_by(width).map(|start| {
        let low = if start == first { earliest } else { start };
        let high = if start + width > last { latest } else { start + width - 1 };
        let label = match (low < start, high >= start + width) {
            (false, true) => format!("{start}+"),
            (true, false) => format!("≤{high}"),
            _ if low == high => low.to_string(),
            _ => format!("{low}–{high}"),
        };
        let wins = [0, 1, 2].map(|end| (low..=high).map(|level| at(level)[end]).sum::<f64>());
        let chance = figures.part(wins.iter().sum(), &odds.chances, odds.sample);
        json!({"label": label, "wins": wins, "chance": chance})
    });
    let late = (odds.late.chance() > 0.0).then(|| {
        let wins = [odds.late.wins[0], odds.late.wins[1], odds.late.draws];
        let chance = figures.part(odds.late.chance(), &odds.chances, None);
        json!({"label": format!("{}+", odds.knockouts.len()), "wins": wins, "chance": chance})
    });
    bars.chain(late).collect()
}
