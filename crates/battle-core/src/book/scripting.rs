//! Writes a list of rules into a fighter's Weight and Prefer cells.

use battle_formula::text_key;

use super::Book;
use crate::Error;

impl Book {
    /// The same book, in which `fighter` makes the first usable move of these whose condition holds.
    /// An empty condition always does. If none is left, it picks among its usable moves at random.
    ///
    /// `moves` are all that it can choose from, and `fighter` is the name of a row of Fighters.
    #[doc(hidden)]
    pub fn with_rules(
        mut self,
        fighter: &str,
        moves: &[String],
        rules: &[(&str, String)],
    ) -> Result<Self, Error> {
        for name in moves {
            let ranked = rules.iter().rev().zip(1..);
            let own = ranked.filter(|((used, _), _)| used == name);
            let prefer = own.fold("0".to_owned(), |later, ((_, when), rank)| match when.as_str() {
                "" => rank.to_string(),
                when => format!("if({when}, {rank}, {later})"),
            });
            for (column, value) in [("weight", "1".to_owned()), ("prefer", prefer)] {
                let address = self.address(&format!("{fighter}.{name}.{column}"))?;
                let old = self.number_at(&address).or(self.cell(&address)).unwrap_or_default();
                let value = match self.sharers(&address).is_empty() {
                    _ if old == value => continue,
                    true => value,
                    false => {
                        let old = old.trim_start_matches('=');
                        format!("if({}, {value}, {old})", self.test_for(fighter)?)
                    }
                };
                self = self.with_cell(&address, &value)?;
            }
        }
        Ok(self)
    }

    /// A condition that holds only for the copies of one row, for a move that others share.
    fn test_for(&self, fighter: &str) -> Result<String, Error> {
        let playing = || self.draft.playing().map(|(_, billing)| billing);
        let own = playing().find(|one| one.name == fighter).map_or(fighter, |one| &one.own_name);
        let namesakes = playing().filter(|one| text_key(&one.own_name) == text_key(own));
        if namesakes.count() > 1 || own.contains('"') {
            let problem = format!("{fighter} shares its moves, and no formula can tell it apart");
            return Err(Error::invalid(problem, "copy its rows under another name, and pick that"));
        }
        let copies = self.rows().iter().find(|row| row.name == fighter).map_or(1, |row| row.copies);
        let names = (1..=copies).map(|copy| match copies {
            1 => format!("name = \"{own}\""),
            _ => format!("name = \"{own} {copy}\""),
        });
        Ok(names.collect::<Vec<_>>().join(" or "))
    }
}
