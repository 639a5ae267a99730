//! The lists of actions that a Multiattack offers.

use super::Field;
use crate::{Error, name};

pub type Routine = Vec<Step>;

pub struct Step {
    pub action: String,
    /// A number, dice, or words such as `Number of Heads`.
    pub count: String,
}

/// Each has the fixed actions, and one of the options. Empty if the options are of another shape.
pub(super) fn read(action: &Field) -> Result<Vec<Routine>, Error> {
    let fixed = || action.get("actions").each(step);
    let Some(choice) = action.get("action_options").optional(Field::object)? else {
        return Ok(vec![fixed()?]);
    };
    if choice.get("choose").optional(|count| count.whole(0..=100))?.is_some_and(|it| it != 1) {
        return Ok(Vec::new());
    }
    choice.get("from").get("options").each(|option| {
        let items = option.get("items");
        let steps = if items.is_missing() { vec![step(option)?] } else { items.each(step)? };
        Ok(fixed()?.into_iter().chain(steps).collect())
    })
}

fn step(item: &Field) -> Result<Step, Error> {
    let count = match item.get("count") {
        count if count.is_missing() => "1".into(),
        count if count.value.is_number() => count.whole(0..=1000)?.to_string(),
        count => count.text()?.to_owned(),
    };
    Ok(Step { action: name::label(item.get("action_name").text_or_blank()?), count })
}
