//! A book: a designer's spreadsheet of fighters and moves.
//!
//! Its cells are held as a [`draft`], so that any can be changed. For each fight they are
//! [`parsed`], and then [`compile`]d into an [`Encounter`].

mod checks;
mod compile;
mod convert;
mod difference;
mod draft;
mod fight;
mod findings;
mod idle;
mod knobs;
mod levers;
mod looked_up;
mod measuring;
mod monotone;
mod of_duel;
mod parsed;
mod samples;
mod save;
mod scripting;
mod surveyed;

use std::fmt;
use std::path::{Path, PathBuf};

use battle_table::{Diagnostic, Workbook, read_bytes};

pub use self::checks::{Check, Checks, Measure};
pub use self::convert::Conversion;
pub use self::difference::{Comparison, Difference};
use self::draft::Draft;
pub use self::draft::listed::Listed;
pub use self::draft::setting::{Address, Field};

pub use self::knobs::Knob;
pub use self::levers::{Lever, Notch};
pub use self::looked_up::GridRow;
use self::parsed::Parsed;
use self::parsed::scores::Measured;
pub use self::samples::Sample;
pub use self::save::{Saved, SavedSheet};
use self::surveyed::Surveyed;
use crate::attack_file::refuse_as_battle;
use crate::{Battle, Encounter, Error, Refill, Roster, Side};

/// Fighters with stats and moves with formulas, as a spreadsheet has them.
///
/// Nothing is checked until [`Book::encounter`] or [`Book::check`], which report every mistake at
/// once.
///
/// ```
/// use battle_core::Book;
///
/// let fighters = "Fighter,HP,AC\nKnight,20,16\nWolf,11,13";
/// let moves = "Fighter,Move,Accuracy,Damage\nEveryone,Strike,d20 + 4 >= foe.ac,1d6+2";
/// let book = Book::from_csv("duel", [("Fighters", fighters), ("Moves", moves)]);
/// let fight = book.with("wolf.hp", "30")?.encounter()?;
/// assert_eq!((fight.side_names(), fight.max_hp(1)), (["Knight", "Wolf"], 30));
/// # Ok::<(), battle_core::Error>(())
/// ```
#[derive(Clone)]
pub struct Book {
    draft: Surveyed,
    start: Vec<(String, String)>,
    /// These two override Rules.
    first: Option<String>,
    refill: Option<Refill>,
    measured: Measured,
}

impl fmt::Debug for Book {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Book").field("name", &self.draft.name).finish_non_exhaustive()
    }
}

impl From<&Roster> for Book {
    fn from(roster: &Roster) -> Self {
        let first = roster.first.and_then(|first| roster.fighters.get(first));
        let draft = Draft::from_fighters(&roster.fighters, roster.rules);
        let book = Self::new(Draft { attack_files: roster.files.as_slice().into(), ..draft });
        Self {
            first: first.map(|fighter| fighter.name().to_owned()),
            refill: Some(roster.rules.refill).filter(|&refill| refill != Refill::default()),
            ..book
        }
    }
}

impl From<&Battle> for Book {
    fn from(battle: &Battle) -> Self {
        Self::from(&Roster {
            fighters: Side::BOTH.map(|side| battle.fighter(side).clone()).into(),
            rules: battle.rules(),
            first: Some(battle.actor(0) as usize),
            ..Roster::default()
        })
    }
}

impl Book {
    fn new(draft: Draft) -> Self {
        Self {
            draft: Surveyed::new(draft),
            first: None,
            start: Vec::new(),
            refill: None,
            measured: Measured::All,
        }
    }

    /// One book without those that it includes, with its columns under our names.
    fn read_alone(workbook: Workbook) -> Draft {
        let mut draft = Surveyed::new(Draft::read(workbook));
        let mut synonyms = draft.synonyms();
        synonyms.retain(|(key, _)| !draft.survey().0.uses(key));
        synonyms.into_iter().for_each(|(key, column)| draft.adopt(&key, column));
        Draft::clone(&draft)
    }

    /// Whether a path names a book rather than a battle file: a workbook, a folder, or a file in
    /// one such as `fighters.csv` or `My game - Moves.csv`.
    pub fn is_at(path: impl AsRef<Path>) -> bool {
        let path = path.as_ref();
        path.is_dir() || Workbook::is_workbook(path) || draft::sheets::stands_for_book(path)
    }

    /// Reads a workbook, or a folder with one CSV file a sheet.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Error> {
        let path = path.as_ref();
        let book = Self::from_workbook(Self::workbook_at(path)?, &mut Self::workbook_at);
        let draft = &book.draft;
        // An attack file may well be called moves.csv, or knight-moves.csv.
        let is_read = || draft.files().iter().any(|file| file.file_name() == path.file_name());
        if path.is_file()
            && (draft.fighters.headings.is_empty() && draft.moves.rows.is_empty() || !is_read())
            && let Some(refusal) = refuse_as_battle(&path.display().to_string(), &read_bytes(path)?)
        {
            return Err(refusal.into());
        }
        Ok(book)
    }

    /// The sheets of the book at a path.
    pub fn workbook_at(path: &Path) -> Result<Workbook, Diagnostic> {
        draft::sheets::open(path)
    }

    /// Reads sheets that are in memory, each a name and its CSV text. `name` stands in diagnostics.
    pub fn from_csv(
        name: &str,
        sheets: impl IntoIterator<Item = (impl Into<String>, impl Into<Vec<u8>>)>,
    ) -> Self {
        let sheets = sheets.into_iter().map(|(name, text)| (name.into(), text.into()));
        Self::from_workbook(Workbook::from_csv(name, sheets), &mut Self::workbook_at)
    }

    /// Reads a workbook that is open. `open` opens each book that it includes, as
    /// [`Book::workbook_at`] does from the disk.
    pub fn from_workbook(workbook: Workbook, open: draft::Opener<'_>) -> Self {
        Self::new(Draft::assemble(workbook, Self::read_alone, open))
    }

    /// The workbook or folder, as diagnostics call it.
    pub fn name(&self) -> &str {
        &self.draft.name
    }

    /// The files that its fights and checks are read from.
    pub fn files(&self) -> Vec<PathBuf> {
        self.draft.files()
    }

    /// What was assumed in reading those files: the encoding of any that is not Unicode, and that
    /// hidden rows count.
    pub fn notes(&self) -> Vec<Diagnostic> {
        self.draft.notes()
    }

    /// The sides that take part, in the order listed. With more than two, the book is a roster.
    pub fn sides(&self) -> Vec<String> {
        self.draft.sides().into_iter().map(|(name, _)| name).collect()
    }

    /// The rows of Fighters that take part, by name.
    pub fn fighters(&self) -> Vec<&str> {
        self.draft.playing().map(|(_, billing)| billing.name.as_str()).collect()
    }

    /// The rows of Fighters that take part, each with its moves, as they were typed.
    pub fn rows(&self) -> Vec<Listed> {
        self.draft.listed()
    }

    /// The fight between two of its sides or fighters, or two lists such as `3 Ogre + 2 Wolf`, in
    /// this order. In a mirror match, the second has `II` after its name.
    pub fn between(mut self, first: &str, second: &str) -> Result<Self, Error> {
        self.draft.pick([first, second]).map(|()| self)
    }

    /// The run of some rows of its Encounters sheet, by their names with commas between, or `all`.
    /// The first side is the [list](Self::between) given, or else the book's first.
    pub fn through(mut self, first: Option<&str>, encounters: &str) -> Result<Self, Error> {
        self.draft.pick_run(first, encounters).map(|()| self)
    }

    /// The names of the rows of its Encounters sheet.
    pub fn encounters(&self) -> Vec<String> {
        self.draft.encounters.names(&draft::columns::ENCOUNTER)
    }

    /// Whether it is a [run](Self::through).
    pub fn is_run(&self) -> bool {
        !self.draft.run.is_empty()
    }

    /// What each fighter who takes part has that the book does not play, by its column Untranslated.
    pub fn untranslated(&self) -> Vec<String> {
        self.draft.untranslated()
    }

    /// What `pick` makes of the book, with some cells set by `set`. A cell is set before the pick if
    /// it has its name by then. A Count is set after it too, so that it replaces the number in a list.
    pub fn picked_with<S: AsRef<str>>(
        self,
        settings: &[(S, String)],
        set: impl Fn(Self, &str, &str) -> Result<Self, Error>,
        pick: impl FnOnce(Self) -> Result<Self, Error>,
    ) -> Result<Self, Error> {
        let early: Vec<_> =
            settings.iter().map(|(name, _)| self.address(name.as_ref()).ok()).collect();
        let mut all = settings.iter().zip(&early);
        let book = pick(
            all.clone()
                .filter(|(_, early)| early.is_some())
                .try_fold(self, |book, ((name, value), _)| set(book, name.as_ref(), value))?,
        )?;
        let is_count = |cell: &Address| cell.key == draft::columns::COUNT.name();
        all.try_fold(book, |book, ((name, value), early)| match early {
            Some(cell) if !is_count(cell) || book.address(name.as_ref()).is_err() => Ok(book),
            _ => set(book, name.as_ref(), value),
        })
    }

    /// [`Book::between`] for one of a roster's many fights. If whoever is to act
    /// [first](Self::with_first) sits this one out, Initiative decides.
    pub fn match_up(&self, first: &str, second: &str) -> Result<Self, Error> {
        if self.is_run() && self.sides() == [first, second] {
            return Ok(self.clone());
        }
        let mut picked = self.clone().between(first, second)?;
        let is_in = |book: &Self, name: &str| book.draft.find_side(name).is_ok();
        let sits_out = |name: &mut String| is_in(self, name) && !is_in(&picked, name);
        let mut leader = self.first.clone();
        leader.take_if(sits_out);
        picked.first = leader;
        Ok(picked)
    }

    /// Finds the cell `FIGHTER.STAT`, `FIGHTER.MOVE.COLUMN`, `GRID.ROW.COLUMN` or `rules.RULE`,
    /// which may be blank. A side or `*` for the fighter, or `*` for the move, stands for several.
    pub fn address(&self, name: &str) -> Result<Address, Error> {
        self.draft.address(name, &|key| {
            key == parsed::names::IN_RESERVE || self.draft.survey().0.names.is_stat_or_bound(key)
        })
    }

    /// What a cell holds, unless it is blank.
    pub fn cell(&self, address: &Address) -> Option<String> {
        self.draft.text_at(address)
    }

    /// The plain number that a cell holds, however it is spelt, or that a blank one stands for.
    pub fn number_at(&self, address: &Address) -> Option<String> {
        let Some(text) = self.cell(address) else {
            return Some(address.default_number()?.to_string());
        };
        let number = battle_table::Decimal::parse(&text)?;
        Some(format!("{}{}", number.to_f64(), if number.is_percent() { "%" } else { "" }))
    }

    /// The other fighters who have the move that a cell belongs to.
    pub fn sharers(&self, address: &Address) -> Vec<&str> {
        self.draft.sharers(address)
    }

    /// The same book with `value` typed into a cell.
    pub fn with_cell(mut self, address: &Address, value: &str) -> Result<Self, Error> {
        // What a battle file said of these two would otherwise override the new rule.
        self.first.take_if(|_| address.is_rule("First"));
        self.refill.take_if(|_| address.is_rule("Refill"));
        // Whoever gives a value this way does not group its digits with points.
        self.draft.set(address, value, !value.contains(',')).map(|()| self)
    }

    /// The same book with `value` typed into the cell that has this [name](Self::address).
    pub fn with(self, name: &str, value: &str) -> Result<Self, Error> {
        let address = self.address(name)?;
        self.with_cell(&address, value)
    }

    /// The same book with this fighter or side acting first, whatever Initiative says. `random`
    /// tosses a coin between the sides.
    #[must_use]
    pub fn with_first(self, name: Option<&str>) -> Self {
        Self { first: name.map(str::to_owned), ..self }
    }

    /// The same book with no fighter or side put first by name, in Rules or otherwise, as a round
    /// robin needs. A toss stays.
    #[must_use]
    pub fn without_leader(mut self) -> Self {
        if parsed::rules::names_a_leader(&self.draft) {
            self.draft.set_rule("First", "");
        }
        self.first.take_if(|name| battle_formula::text_key(name) != "random");
        self
    }

    /// The same book under another rule for moves that gain PP and deal no damage.
    #[must_use]
    pub fn with_refill(self, refill: Refill) -> Self {
        Self { refill: Some(refill), ..self }
    }

    /// The same fight from its middle, at the moment of a pick, with one more thing given:
    /// `FIGHTER.STAT`, `FIGHTER.MOVE.uses`, `FIGHTER.MOVE.cooldown`, `FIGHTER.last_move`, `FIGHTER.hand`,
    /// `FIGHTER.discard`, `round`,
    /// `order` or `turn`.
    #[must_use]
    pub fn starting_at(mut self, name: &str, value: &str) -> Self {
        self.start.push((name.trim().to_owned(), value.trim().to_owned()));
        self
    }

    /// Checks every row, also of fighters who take no part, and returns the warnings.
    pub fn check(&self) -> Result<Vec<Diagnostic>, Error> {
        let mut findings = self.draft.findings.clone();
        let mut parsed = Parsed::new(&self.draft, &mut findings);
        compile::starts::work_out(&mut parsed, &mut findings);
        fight::check_rows(&parsed, &mut findings);
        self.draft.check_encounters(&mut findings);
        findings.finish()
    }

    /// The mistakes that no choice of fighters could get round.
    pub fn check_layout(&self) -> Result<(), Error> {
        let (draft, mut findings) = (&self.draft, self.draft.survey().1.clone());
        let pages = [&draft.fighters, &draft.moves, &draft.encounters, &draft.measures];
        findings.forget_rows(pages.into_iter().flat_map(|page| &page.rows), []);
        findings.finish().map(drop)
    }

    /// Compiles the fight between the book's two sides.
    pub fn encounter(&self) -> Result<Encounter, Error> {
        self.compiled(|cast, program, opening, warnings| {
            let duel = fight::as_duel(cast, &program, &opening);
            Encounter::new(program, opening, duel, warnings).with_notes(self.untranslated())
        })
    }

    /// The side of the fighter that a cell is named by, unless it is a rule or everyone's.
    pub fn side_of(&self, address: &Address) -> Option<Side> {
        let (sides, row) = (self.draft.sides(), address.fighter?);
        Side::BOTH
            .into_iter()
            .zip(&sides)
            .find(|(_, (_, rows))| rows.contains(&row))
            .map(|(side, _)| side)
    }

    /// Whether a higher number in a cell can only raise `side`'s chance under scripted play (true),
    /// or can only lower it (false). `None` if neither can be proven.
    pub fn only_helps(&self, address: &Address, side: Side) -> Option<bool> {
        let proof =
            self.compiled(|cast, program, _, _| monotone::favoured(cast, &program, address));
        let (favoured, hurts_other) = proof.ok()??;
        (favoured == side || hurts_other).then_some(favoured == side)
    }
}
