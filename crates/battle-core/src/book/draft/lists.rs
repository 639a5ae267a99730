//! Reads a list of fighters, such as `3 Ogre + 2 Wolf`.

use battle_formula::text_key;

use super::Draft;
use crate::Error;
use crate::fighter::find_name;

/// A side of a fight, as it was asked for.
#[derive(Clone, Debug)]
pub struct List {
    /// Its items' names, without their numbers.
    pub name: String,
    /// Its rows of Fighters, each with any number that replaces its Count.
    pub rows: Vec<(usize, Option<u32>)>,
    /// It is one name and no more.
    pub is_plain: bool,
}

/// One item's name and rows.
type Item = (String, Vec<(usize, Option<u32>)>);

/// Names go by their letters and digits, so `Dire + Wolf` would pass for `Dire Wolf`.
fn with_same_signs(typed: &str, item: Item) -> Result<Item, Error> {
    match item.0.matches('+').count() >= typed.matches('+').count() {
        true => Ok(item),
        false => {
            Err(Error::invalid(format!("\"{typed}\" is not one name"), "write the + between names"))
        }
    }
}

impl Draft {
    /// A name that exists as typed is read as that name first.
    pub fn list(&self, text: &str) -> Result<List, Error> {
        let as_typed = |text: &str| {
            let (name, rows) = self.find_side(text)?;
            with_same_signs(text, (name, rows.into_iter().map(|row| (row, None)).collect()))
        };
        if let Ok((name, rows)) = as_typed(text) {
            return Ok(List { name, rows, is_plain: true });
        }
        let (pieces, mut names, mut rows) =
            (text.split('+').collect::<Vec<_>>(), Vec::new(), Vec::new());
        let mut first = 0;
        while first < pieces.len() {
            // A name may hold a plus sign of its own, so the longest item comes first.
            let item = |end: usize| {
                let text = pieces[first..end].join("+");
                as_typed(&text)
                    .or_else(|unknown| self.numbered(&text).unwrap_or(Err(unknown)))
                    .map(|it| (end, it))
            };
            let longer =
                (first + 2..=pieces.len().min(first + 4)).rev().find_map(|end| item(end).ok());
            let (end, (name, own)) = longer.map_or_else(|| item(first + 1), Ok)?;
            if let Some((row, _)) =
                own.iter().find(|(row, _)| rows.iter().any(|(other, _)| other == row))
            {
                let name = &self.billings[*row].name;
                return Err(Error::invalid(
                    format!("the list has {name} twice"),
                    format!("name it once, with a number like 2 {name}"),
                ));
            }
            names.push(name);
            rows.extend(own);
            first = end;
        }
        Ok(List { name: names.join(" + "), rows, is_plain: false })
    }

    /// An item such as `3 Ogre` or `3 x Ogre`, if it starts with a number.
    fn numbered(&self, item: &str) -> Option<Result<Item, Error>> {
        let item = item.trim();
        let digits = item.find(|c: char| !c.is_ascii_digit() && !"-.,/".contains(c))?;
        let (number, name) = Some(item.split_at(digits)).filter(|_| digits > 0)?;
        let Ok(count) = number.parse() else {
            return Some(Err(Error::invalid(
                format!("{number} is no number of fighters"),
                "write a whole number, like 3 Ogre",
            )));
        };
        let (rows, names): (Vec<_>, Vec<_>) =
            self.playing().map(|(row, it)| (row, &*it.name)).unzip();
        let find = |name: &str| {
            let at = find_name("fighter", name.trim(), names.iter().copied())?;
            with_same_signs(name, (names[at].to_owned(), vec![(rows[at], Some(count))]))
        };
        let after_sign =
            name.trim_start().strip_prefix(['x', 'X', '*']).filter(|rest| rest.starts_with(' '));
        let found = find(name).or_else(|unknown| after_sign.map_or(Err(unknown), find));
        Some(match self.listed_sides.members(&text_key(name)) {
            Some(_) if found.is_err() => {
                let problem =
                    format!("{} is a side, and only a fighter takes a number", name.trim());
                Err(Error::invalid(problem, "list its fighters, each with its own number"))
            }
            _ => found,
        })
    }
}
