//! The easiest win of a book's fight.

use battle_core::{Encounter, Error};
use battle_search::book::Win;

use crate::results::win::{Story, Told};
use crate::{Format, Style, scene};

/// A win step by step. JSON always has the figures of all the shortest wins; the other formats have
/// them if `details`.
pub fn win(
    encounter: &Encounter,
    win: &Win,
    details: bool,
    style: &Style,
) -> Result<String, Error> {
    let (mut before, mut so_far) = (&win.root.position, win.root.chance.clone());
    let steps = win.steps.iter().map(|step| {
        let before = std::mem::replace(&mut before, &step.position);
        so_far = &so_far * &step.chance;
        Told {
            text: encounter.describe(before, step),
            json: scene::step_json(encounter, before, step),
            so_far: so_far.clone(),
        }
    });
    let story = Story {
        opening: encounter.describe_opening(&win.root),
        steps: steps.collect(),
        probability: &win.probability,
        all: Some(&win.all).filter(|_| details || style.format == Format::Json),
    };
    story.render(style)
}
