//! The views that the report page and the studio share: their stylesheet and script, and the data
//! that the script shows. `views/types.js` describes that data.
//!
//! A *path* lists the outcomes taken from the start of a fight. Each number counts straight
//! through the outcomes of all a position's moves.

use battle_analysis::{Odds, OddsOptions, Play};
use battle_core::{Deed, Encounter, Error, Limits, Position};
use serde_json::{Value, json};

use super::atlas::Atlas;
use super::figure::Figures;
use super::odds_view::odds_view;
use super::outlook::{of_book, of_duel};
use super::stage::{BookStage, DuelStage, Picks, Stage, follow};
use super::stalemate::stalemate;
use crate::{Format, Style};

/// The styles of a whole page, in light and in dark.
pub const STYLESHEET: &str = include_str!("views/views.css");

/// Each comes after those that it imports.
const MODULES: [&str; 8] = [
    include_str!("views/elements.js"),
    include_str!("views/figures.js"),
    include_str!("views/odds.js"),
    include_str!("views/position.js"),
    include_str!("views/moves.js"),
    include_str!("views/trail.js"),
    include_str!("views/journey.js"),
    include_str!("views/explorer.js"),
];

/// One ES module with all the views, which has the exports of `views/views.js` among its own.
pub fn script() -> String {
    MODULES.map(without_imports).concat()
}

/// A module whose imports, each on one line, are to be found above it in the same script.
pub(super) fn without_imports(module: &str) -> String {
    module.split_inclusive('\n').filter(|line| !line.starts_with("import ")).collect()
}

fn figures() -> Figures {
    Figures::new(&Style::new(Format::Text))
}

fn scripted<'a>(encounter: &'a Encounter, limits: &Limits) -> BookStage<'a> {
    BookStage { encounter, picks: Picks::Scripts, limits: *limits }
}

/// An `OddsView` of the odds that `options` gave.
pub fn odds(encounter: &Encounter, options: &OddsOptions, odds: &Odds) -> Value {
    fn view<S: Stage>(stage: &S, odds: &Odds) -> Value {
        let may_stick = odds.chances.draws().endless > 0.0;
        let found = may_stick.then(|| stalemate(&mut Atlas::new(stage)).ok().flatten());
        odds_view(&stage.cast(), odds, found.flatten().as_ref(), figures())
    }
    // Best play's picks are not at hand, so it is stuck only where every pick would be.
    let any_pick = |_: &Position, _: &Deed| Some(0.5);
    let picks = match options.play {
        [Play::Random, Play::Random] => Picks::Scripts,
        play => Picks::Best(play, &any_pick),
    };
    match encounter.as_duel() {
        Some(battle) => view(&DuelStage::new(battle, None, &options.limits), odds),
        None => view(&BookStage { encounter, picks, limits: options.limits }, odds),
    }
}

/// The `FightNode` at the end of a path. Nothing is solved for it.
pub fn node(encounter: &Encounter, path: &[usize], limits: &Limits) -> Result<Value, Error> {
    fn at<S: Stage>(stage: &S, path: &[usize]) -> Result<Value, Error> {
        let spot = follow(stage, path)?;
        let (menu, status, mut node) =
            (stage.menu(&spot)?, stage.status(&spot), json!(stage.cast()));
        node["moves"] = menu.moves.iter().map(|one| json!(**one)).collect();
        node["values"] = stage.values(&spot).into();
        node["isOver"] = status.is_over.into();
        node["actor"] = status.actor.into();
        node["round"] = status.round.into();
        node["status"] = status.status.into();
        Ok(node)
    }
    match encounter.as_duel() {
        Some(battle) => at(&DuelStage::new(battle, None, limits), path),
        None => at(&scripted(encounter, limits), path),
    }
}

/// The `Outlook` at the end of a path: the odds if the sides play as `options` say, and the best
/// move against such a foe.
pub fn outlook(
    encounter: &Encounter,
    path: &[usize],
    options: &OddsOptions,
) -> Result<Value, Error> {
    match encounter.as_duel() {
        Some(battle) => {
            let stage = &DuelStage::new(battle, None, &options.limits);
            of_duel((battle, stage), &follow(stage, path)?, options, figures())
        }
        // The whole fight may have a faster solver than any later part of it.
        None if path.is_empty() && encounter.duels().is_some() => {
            of_book(encounter, options, figures())
        }
        None => {
            let position = follow(&scripted(encounter, &options.limits), path)?;
            of_book(&encounter.taken_up_at(position), options, figures())
        }
    }
}
