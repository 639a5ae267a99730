//! Who takes part in a fight, on which side, and in what order.

use super::sheets::Row;

/// A row of Fighters in a fight.
#[derive(Clone, Copy)]
pub struct Entrant {
    pub row: usize,
    pub side: usize,
    /// It replaces the row's Count.
    pub count: Option<i64>,
}

/// The side that a row has in the book, whichever it fights on.
pub fn side_of(row: &Row) -> &str {
    row.get("side").or(row.get("fighter")).unwrap()
}

/// All the rows of a book that has two sides.
pub fn whole_table(rows: &[Row]) -> Vec<Entrant> {
    let sides: Vec<_> = rows.iter().map(side_of).collect();
    let second = sides.iter().find(|&&side| side != sides[0]).expect("a fight has two sides");
    assert!(sides.iter().all(|side| [sides[0], second].contains(side)), "a third side");
    let entrant = |row| Entrant { row, side: usize::from(sides[row] != sides[0]), count: None };
    (0..rows.len()).map(entrant).collect()
}

/// Two lists such as `3 ogre + wolves`.
pub fn listed(rows: &[Row], lists: [&str; 2]) -> Vec<Entrant> {
    let named = |name| rows.iter().position(|row| row.get("fighter") == Some(name));
    let mut entrants = Vec::new();
    for (side, list) in lists.into_iter().enumerate() {
        for item in list.split('+').map(str::trim) {
            let entrant = |row| Entrant { row, side, count: None };
            if let Some(row) = named(item) {
                entrants.push(entrant(row));
            } else if rows.iter().any(|row| side_of(row) == item) {
                let members = (0..rows.len()).filter(|&row| side_of(&rows[row]) == item);
                entrants.extend(members.map(entrant));
            } else {
                let (count, name) = item.split_once(' ').expect("no such fighter");
                let count = Some(count.parse().unwrap());
                entrants.push(Entrant { count, ..entrant(named(name).unwrap()) });
            }
        }
    }
    entrants
}
