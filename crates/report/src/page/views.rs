//! The views that the report page and the studio share: their stylesheet and script, and the data
//! that the script shows. `views/types.js` describes that data.
//!
//! A *path* lists the outcomes taken from the start of a fight. Each number counts straight
//! through the outcomes of all a position's moves, or else names a move and a seed for its dice.

use battle_analysis::{Guide, Odds, OddsOptions, Play};
use battle_core::{Deed, Encounter, Error, Limits, Pair, Position};
use serde_json::{Value, json};

use super::atlas::Atlas;
use super::figure::Figures;
use super::mixes;
use super::odds_view::odds_view;
use super::stage::Stage;
use super::stalemate::stalemate;
use crate::{Format, Style};

/// The styles of a whole page, in light and in dark.
pub const STYLESHEET: &str = include_str!("views/views.css");

/// Each comes after those that it imports.
const MODULES: [&str; 11] = [
    include_str!("views/elements.js"),
    include_str!("views/figures.js"),
    include_str!("views/columns.js"),
    include_str!("views/odds.js"),
    include_str!("views/tallies.js"),
    include_str!("views/mixes.js"),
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

/// Stands in for best play, whose picks are not at hand, so that a fight is stuck only where every
/// pick would be.
struct AnyPick<'a>(&'a Encounter, Pair<Play>);

impl Guide for AnyPick<'_> {
    fn share(&self, _: &Position, deeds: &[Deed]) -> Option<f64> {
        (self.1[self.0.side_of(deeds.first()?.fighter)] != Play::Random).then_some(0.5)
    }
}

/// An `OddsView` of the odds that `options` gave.
pub fn odds(encounter: &Encounter, options: &OddsOptions, odds: &Odds) -> Value {
    let guide = AnyPick(encounter, options.play);
    let stage = &Stage::new(encounter, Some(&guide), &options.limits);
    let may_stick = odds.chances.draws().endless > 0.0;
    let found = may_stick.then(|| stalemate(&mut Atlas::new(stage)).ok().flatten());
    odds_view(encounter, odds, found.flatten().as_ref(), figures())
}

/// The `FightNode` at the end of a path. Nothing is solved for it.
pub fn node(encounter: &Encounter, path: &[usize], limits: &Limits) -> Result<Value, Error> {
    let stage = Stage::new(encounter, None, limits);
    let (spot, arrival) = stage.arrive(path)?;
    let mut node = json!(stage.cast());
    node["moves"] = stage.menu(&spot)?.moves.iter().map(|one| json!(**one)).collect();
    node["values"] = stage.values(&spot).into();
    node["arrival"] =
        json!(arrival.map(|(index, outcome)| json!({"move": index, "outcome": outcome})));
    for (key, value) in json!(stage.status(&spot)).as_object().into_iter().flatten() {
        node[key] = value.clone();
    }
    Ok(node)
}

/// The `MixesView` at the end of a path, or with none, at the fight's first pick. It is null unless
/// both sides pick there.
pub fn mixes(
    encounter: &Encounter,
    path: Option<&[usize]>,
    options: &OddsOptions,
) -> Result<Value, Error> {
    let stage = &Stage::new(encounter, None, &options.limits);
    let node = path.map_or_else(|| Ok(mixes::first(stage)), |path| stage.follow(path).map(Some))?;
    let Some(node) = node.filter(|node| mixes::are_at(stage, node)) else { return Ok(Value::Null) };
    let found = mixes::solve(stage, Some(&node), std::slice::from_ref(&node), *options);
    let is_one_of_several = path.is_none() && node != stage.start();
    mixes::view(
        found.map(|mut all| all.remove(0)),
        is_one_of_several,
        "They may fit later in the fight.",
    )
}

/// The `Outlook` at the end of a path: the odds if the sides play as `options` say, and the best
/// move against such a foe.
pub fn outlook(
    encounter: &Encounter,
    path: &[usize],
    options: &OddsOptions,
) -> Result<Value, Error> {
    super::outlook::after(&Stage::new(encounter, None, &options.limits), path, options, figures())
}
