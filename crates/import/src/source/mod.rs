//! From JSON to monsters whose fields are all of the right type and in range.

mod action;
mod field;
mod monster;
mod routine;
mod syntax;

use std::collections::HashMap;

pub use self::action::{Action, Limit};
use self::field::Field;
pub use self::monster::{Feature, Monster};
pub use self::routine::Routine;
use crate::{Error, name};

pub fn read(json: &str) -> Result<Vec<Monster>, Error> {
    let mut numbers = HashMap::new();
    let mut monsters = Vec::new();
    for (value, number) in syntax::parse(json)?.iter().zip(1..) {
        let title = syntax::title(value.get("name"), number);
        let root = Field::root(&title, value);
        let monster = Monster::read(&root)?;
        if let Some(first) = numbers.insert(name::key(&monster.name), number) {
            let problem = format!("monsters {first} and {number} both have this name");
            return Err(root.get("name").error(problem, "rename or remove one".into()));
        }
        monsters.push(monster);
    }
    Ok(monsters)
}
