//! Changes one fighter's moves, and leaves alone the others who share their rows.

use battle_formula::text_key;

use super::Book;
use crate::Error;
use crate::entry::Entry;

/// A stat that tells a fighter from the rest where its name cannot.
const MARK: &str = "playsbyrules";

/// A Prefer that outranks any of a script's own.
const ABOVE_SCRIPT: u32 = 1_000_000;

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

    /// The same book, in which `fighter` follows the first of these rules that has a usable move and
    /// whose condition holds. An empty condition always does. A rule lists moves, each with its
    /// weight. If no rule is left, it goes by its script if it `keeps_script`, and else picks among
    /// its usable moves at random.
    ///
    /// `moves` are all that it can choose from, each with any new Target, and `fighter` is the name
    /// of a row of Fighters.
    pub fn with_rules(
        mut self,
        fighter: &str,
        moves: &[(&str, Option<&str>)],
        rules: &[(Vec<(&str, u32)>, String)],
        keeps_script: bool,
    ) -> Result<Self, Error> {
        for &(name, target) in moves {
            let ranked = rules.iter().rev().zip(if keeps_script { ABOVE_SCRIPT } else { 0 } + 1..);
            let own: Vec<_> = ranked
                .filter_map(|((mix, when), rank)| {
                    Some((when, [mix.iter().find(|it| it.0 == name)?.1, rank]))
                })
                .collect();
            let cell = |at: usize, otherwise: &str| {
                own.iter().fold(otherwise.to_owned(), |later, (when, values)| {
                    match values[at].to_string() {
                        value if when.is_empty() || value == later => value,
                        value => format!("if({when}, {value}, {later})"),
                    }
                })
            };
            for (at, (column, even)) in [("weight", "1"), ("prefer", "0")].into_iter().enumerate() {
                let address = self.address(&format!("{fighter}.{name}.{column}"))?;
                let old = self.number_at(&address).or(self.cell(&address)).unwrap_or_default();
                let value = cell(at, if keeps_script { bare(&old) } else { even });
                let value = match self.sharers(&address).is_empty() {
                    _ if bare(&old) == value => continue,
                    true => value,
                    false => format!("if({}, {value}, {})", self.test_for(fighter), bare(&old)),
                };
                self = self.with_cell(&address, &value)?;
            }
            if let Some(target) = target {
                self = self.with(&format!("{fighter}.{name}.target"), target)?;
            }
        }
        Ok(self)
    }

    /// The same book, in which a fighter shares none of its moves' rows, so that each can be changed
    /// for it alone.
    pub fn with_own_moves(mut self, fighter: &str) -> Self {
        self.draft.unshare_moves(fighter);
        self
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
