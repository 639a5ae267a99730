//! The odds and the best move from one position, solved afresh.

use battle_analysis::{Chances, Ending, OddsOptions, Play, Summary, advise, book, odds};
use battle_core::{Battle, Encounter, End, Error, Gambit, Side};
use serde_json::{Value, json};

use super::figure::Figures;
use super::stage::{DuelStage, Moment, Stage};

/// For each move, how often best play picks it and its side's chances after it.
type Best = Vec<(f64, Option<(Side, Chances)>)>;

pub(super) fn of_duel(
    (battle, stage): (&Battle, &DuelStage<'_>),
    moment: &Moment,
    options: &OddsOptions,
    figures: Figures,
) -> Result<Value, Error> {
    if let Some(end) = stage.end(moment) {
        return Ok(ended(end));
    }
    let (side, later) = (battle.actor(moment.level), stage.taken_up_at(moment)?);
    let choices: Vec<_> = battle.choices(moment.level, moment.state.pp[side]).collect();
    let best = (choices.len() > 1).then(|| {
        let ranked = advise(&later, moment.level, options)?;
        let each = choices.iter().map(|choice| {
            let place = ranked.iter().position(|advice| advice.attack == choice.attack);
            (f64::from(place == Some(0)), place.map(|place| (side, ranked[place].chances)))
        });
        Ok(each.collect())
    });
    let mut options = *options;
    options.level = moment.level;
    outlook(odds(&later, &options).map(|odds| odds.summary()), best, figures)
}

/// `encounter` starts at the position in question.
pub(super) fn of_book(
    encounter: &Encounter,
    options: &OddsOptions,
    figures: Figures,
) -> Result<Value, Error> {
    if let Some(end) = encounter.opening().end() {
        return Ok(ended(end));
    }
    let odds = book::odds(encounter, options).map(|odds| odds.summary());
    let gambits = encounter.gambits(encounter.opening(), &options.limits)?;
    // Best play is never smaller than scripted play, so that need not be found out the slow way.
    let is_simulated = odds.as_ref().is_ok_and(|odds| odds.sample.is_some());
    let best = (gambits.len() > 1 && !is_simulated).then(|| best_of(encounter, &gambits, options));
    let mut outlook = outlook(odds, best, figures)?;
    if is_simulated && gambits.len() > 1 {
        outlook["note"] = "A simulated fight has no best move.".into();
    }
    Ok(outlook)
}

/// In simultaneous turns the advice is for the optimal sides, or else for the first.
fn best_of(
    encounter: &Encounter,
    gambits: &[Gambit],
    options: &OddsOptions,
) -> Result<Best, Error> {
    let picks = |side: &Side| gambits[0].deeds[*side].is_some();
    let mut sides: Vec<_> = Side::BOTH.into_iter().filter(picks).collect();
    if sides.iter().any(|&side| options.play[side] == Play::Optimal) {
        sides.retain(|&side| options.play[side] == Play::Optimal);
    } else {
        sides.truncate(1);
    }
    let mut shares: Vec<_> =
        gambits.iter().map(|gambit| gambit.shares.each_ref().map(|it| it.to_f64())).collect();
    let mut chances = vec![None; gambits.len()];
    for side in sides {
        let counsel = book::advise(encounter, Some(side), options)?;
        for (at, gambit) in gambits.iter().enumerate() {
            let advice = gambit.deeds[side].and_then(|deed| {
                counsel.moves.iter().find(|advice| {
                    advice.name.as_deref() == encounter.move_name(&deed)
                        && deed.targets().eq(advice.targets.iter().copied())
                })
            });
            shares[at][side] = advice.map_or(0.0, |advice| advice.share);
            // Where both pick, these chances are of one side's move and not of the pair.
            chances[at] =
                advice.filter(|_| !encounter.is_simultaneous()).map(|it| (side, it.chances));
        }
    }
    Ok(shares.into_iter().map(|[a, b]| a * b).zip(chances).collect())
}

fn ended(end: End) -> Value {
    let chances = certain(end).map(|value| {
        json!({"value": value, "text": format!("{}%", 100.0 * value), "full": value.to_string()})
    });
    json!({"chances": chances, "runs": null, "best": null, "note": ""})
}

/// The chances of each side's win and of a draw, in a fight that is over.
pub(super) fn certain(end: End) -> [f64; 3] {
    let [a, b] = Side::BOTH.map(|side| f64::from(end == End::Win(side.into())));
    [a, b, 1.0 - a - b]
}

/// `views/types.js` describes it, as an `Outlook`. What is too large becomes its note.
fn outlook(
    odds: Result<Summary, Error>,
    best: Option<Result<Best, Error>>,
    figures: Figures,
) -> Result<Value, Error> {
    let mut note = String::new();
    let mut excuse = |what: &str, error| match error {
        Error::TooLarge { .. } => {
            note = format!("{what} too large to solve from here.");
            Ok(())
        }
        error => Err(error),
    };
    let best = match best.transpose() {
        Ok(best) => best,
        Err(error) => excuse("The best move is", error).map(|()| None)?,
    };
    let odds = match odds {
        Ok(odds) => Some(odds),
        Err(error) => excuse("The odds are", error).map(|()| None)?,
    };
    let best = best.map(|moves| {
        let each = moves.into_iter().map(|(share, after)| {
            let win = after.map(|(side, chances)| figures.estimate(chances.of(Ending::Win(side))));
            json!({"share": share, "win": win})
        });
        each.collect::<Value>()
    });
    Ok(json!({
        "chances": odds.map(|odds| Ending::ALL.map(|ending| figures.ending(&odds, ending))),
        "runs": odds.and_then(|odds| odds.sample).map(|sample| sample.runs),
        "best": best,
        "note": note,
    }))
}
