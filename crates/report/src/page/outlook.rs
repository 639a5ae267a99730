//! The odds and the best move from one position, solved afresh.

use battle_analysis::{Chances, Ending, Method, OddsOptions, Play, Summary, advise, odds};
use battle_core::{Encounter, End, Error, Node, Side};
use serde_json::{Value, json};

use super::figure::Figures;
use super::stage::{Menu, Stage};

/// For each move, how often best play picks it and its side's chances after it.
type Best = Vec<(f64, Option<(Side, Chances)>)>;

/// The outlook at the end of a path.
pub(super) fn after(
    stage: &Stage<'_>,
    path: &[usize],
    options: &OddsOptions,
    figures: Figures,
) -> Result<Value, Error> {
    let (node, mut options) = (stage.follow(path)?, *options);
    if let Some(end) = node.end() {
        return Ok(ended(end));
    } else if stage.is_under_way(&node) {
        return Ok(json!({"chances": null, "runs": null, "best": null, "note": ""}));
    }
    if options.play.contains(&Play::Smart) {
        // Learning afresh at each step would take half a minute a click.
        options.method = Method::Exact;
    }
    // The whole fight may have a faster solver than any later part of it.
    let (fight, level) =
        if path.is_empty() { (stage.fight.clone(), 0) } else { node.taken_up(stage.fight)? };
    options.level = level;
    let (odds, menu) = (odds(&fight, &options).map(|odds| odds.summary()), stage.menu(&node)?);
    // Best play is never smaller than scripted play, so that need not be found out the slow way.
    let is_simulated = odds.as_ref().is_ok_and(|odds| odds.sample.is_some());
    let best = (menu.moves.len() > 1 && !is_simulated).then(|| best_of(&fight, &menu, &options));
    let mut outlook = outlook(odds, best, figures)?;
    if is_simulated && menu.moves.len() > 1 {
        outlook["note"] = "A simulated fight has no best move.".into();
    }
    Ok(outlook)
}

/// In simultaneous turns the advice is for the optimal sides, or else for the first.
fn best_of(fight: &Encounter, menu: &Menu<Node>, options: &OddsOptions) -> Result<Best, Error> {
    let picks = |side: &Side| menu.moves[0].picks[*side].is_some();
    let mut sides: Vec<_> = Side::BOTH.into_iter().filter(picks).collect();
    if sides.iter().any(|&side| options.play[side] != Play::Random) {
        sides.retain(|&side| options.play[side] != Play::Random);
    } else {
        sides.truncate(1);
    }
    let mut options = *options;
    options.method = Method::Exact;
    let counsels =
        Side::BOTH.map(|side| sides.contains(&side).then(|| advise(fight, Some(side), &options)));
    let [first, second] = counsels.map(Option::transpose);
    let counsels = [first?, second?];
    let best = menu.moves.iter().map(|one| {
        let (mut share, mut after) = (1.0, None);
        for side in Side::BOTH {
            let Some(pick) = &one.picks[side] else { continue };
            let Some(counsel) = &counsels[side] else {
                share *= pick.share;
                continue;
            };
            let mut moves = counsel.moves.iter();
            let advice = moves.find(|it| {
                (&it.name, &it.targets, &it.along_with)
                    == (&pick.name, &pick.targets, &pick.along_with)
            });
            share *= advice.map_or(0.0, |advice| advice.share);
            // Where both pick, these chances are of one side's move and not of the pair.
            after = advice.filter(|_| !fight.is_simultaneous()).map(|it| (side, it.chances));
        }
        (share, after)
    });
    Ok(best.collect())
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
