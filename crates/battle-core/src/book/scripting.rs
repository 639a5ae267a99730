//! Changes one fighter's moves, and leaves alone the others who share their rows.

use battle_formula::text_key;

use super::Book;
use crate::Error;
use crate::entry::Entry;

/// A stat that tells a fighter from the rest where its name cannot.
const MARK: &str = "playsbyrules";

impl Book {
    /// The same book, in which one row of Fighters can never use its move or trigger with this name.
    pub fn without_move(mut self, fighter: &str, name: &str) -> Result<Self, Error> {
        let address = self.address(&format!("{fighter}.{name}.when"))?;
        let when = match (self.sharers(&address).is_empty(), self.cell(&address)) {
            (true, _) => "0".to_owned(),
            (false, None) => format!("not ({})", self.test_for(fighter)),
            (false, Some(old)) => format!("not ({}) and ({})", self.test_for(fighter), bare(&old)),
        };
        self.with_cell(&address, &when)
    }

    /// The same book, in which `fighter` makes the first usable move of these whose condition holds.
    /// An empty condition always does. If none is left, it picks among its usable moves at random.
    ///
    /// `moves` are all that it can choose from, and `fighter` is the name of a row of Fighters.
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
                    false => format!("if({}, {value}, {})", self.test_for(fighter), bare(&old)),
                };
                self = self.with_cell(&address, &value)?;
            }
        }
        Ok(self)
    }

    /// A condition that holds only for the copies of one row, for a move that others share.
    fn test_for(&mut self, fighter: &str) -> String {
        let playing = || self.draft.playing();
        let found = playing().find(|(_, billing)| billing.name == fighter);
        let (row, own) = found.map_or((0, fighter), |(row, billing)| (row, &billing.own_name));
        let namesakes = playing().filter(|(_, other)| text_key(&other.own_name) == text_key(own));
        // The two in a mirror match have one name, and a formula's text can hold no quote.
        if namesakes.count() > 1 || !own.chars().all(|c| c.is_alphanumeric() || " .-".contains(c)) {
            return format!("{MARK} = {}", self.mark(row));
        }
        let copies = self.rows().iter().find(|row| row.name == fighter).map_or(1, |row| row.copies);
        let names = (1..=copies).map(|copy| match copies {
            1 => format!("name = \"{own}\""),
            _ => format!("name = \"{own} {copy}\""),
        });
        names.collect::<Vec<_>>().join(" or ")
    }

    /// A number that only this row has in its [`MARK`].
    fn mark(&mut self, row: usize) -> u64 {
        let rows = self.draft.fighters.rows.iter();
        let marks: Vec<u64> = rows
            .map(|row| row.get(MARK).and_then(|it| it.text.parse().ok()).unwrap_or(0))
            .collect();
        let mark = match marks.iter().filter(|&&mark| mark == marks[row]).count() {
            1 if marks[row] > 0 => marks[row],
            _ => marks.iter().max().map_or(1, |last| last.saturating_add(1)),
        };
        self.draft.fighters.set(row, MARK, Entry::given("the strategy", MARK, &mark.to_string()));
        mark
    }
}

/// A cell's formula without the sign that a spreadsheet may want before it.
fn bare(cell: &str) -> &str {
    cell.trim_start_matches(['\'', '='])
}
