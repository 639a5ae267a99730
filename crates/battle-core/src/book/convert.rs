//! Makes a book of any battle, with whatever its attack files hold that only a book can play.

use std::path::Path;

use battle_formula::text_key;
use battle_table::{Column, Diagnostic, Row, Table, read_bytes};

use super::Book;
use super::draft::columns::{FIGHTER, MOVE};
use crate::attack_file::{self, beyond, cells, columns};
use crate::roster::{ReadAttacks, on_disk};
use crate::{Error, Roster, battle_file};

/// The result of [`Book::convert`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Conversion {
    /// It has not been checked.
    pub book: Book,
    /// What attack files hold that their author may not have meant.
    pub warnings: Vec<Diagnostic>,
    /// What was assumed in reading them.
    pub notes: Vec<Diagnostic>,
    /// The columns and formulas that attack files cannot play, and the book does. If there are
    /// none, its odds are theirs.
    pub gains: Vec<Diagnostic>,
}

/// The cells of one move, as they were typed.
type TypedMove = Vec<(Column, String)>;

impl Book {
    /// Opens a book, a TOML battle, or the folder of the [default](Roster::DEFAULT_FILES) attack
    /// files, for which either of them may stand.
    pub fn convert(path: impl AsRef<Path>) -> Result<Conversion, Error> {
        let path = path.as_ref();
        let is_default = |name: &std::ffi::OsStr| Roster::DEFAULT_FILES.iter().any(|f| name == *f);
        let dir = path.parent().filter(|_| path.file_name().is_some_and(is_default));
        if let Some(dir) = dir {
            return from_files(|read| Roster::from_dir_with(dir, &on_disk, read));
        } else if !Self::is_at(path) {
            return from_files(|read| battle_file::read(path, read));
        }
        let book = Self::open(path)?;
        let has_defaults = Roster::DEFAULT_FILES.iter().any(|file| path.join(file).is_file());
        if has_defaults && book.draft.fighters.headings.is_empty() {
            return from_files(|read| Roster::from_dir_with(path, &on_disk, read));
        }
        Ok(Conversion { notes: book.notes(), book, warnings: Vec::new(), gains: Vec::new() })
    }
}

fn from_files(
    load: impl FnOnce(ReadAttacks<'_>) -> Result<Roster, Error>,
) -> Result<Conversion, Error> {
    let (mut typed, mut gains) = (Vec::new(), Vec::new());
    let roster = load(&mut |roster, fighter, path, decoder| {
        let (file, bytes) = (path.display().to_string(), read_bytes(path)?);
        let mut table = attack_file::table(decoder, &file, &bytes)?;
        let more = gains_in(&mut table);
        if more.is_empty() {
            return roster.read_attacks(fighter, path, decoder);
        }
        typed.extend(moves_of(fighter, &table)?);
        if !roster.files.iter().any(|known| known == path) {
            roster.files.push(path.to_owned());
            roster.warnings.extend_from_slice(table.warnings());
            roster.notes.extend(decoder.note(&file, &bytes));
            gains.extend(more);
        }
        Ok(Vec::new())
    })?;
    let mut book = Book::from(&roster);
    book.draft.add_typed_moves(typed);
    // As a rule, it still holds if that fighter is not picked.
    if let Some(first) = book.first.take() {
        book.draft.set_rule("First", &first);
    }
    Ok(Conversion { book, warnings: roster.warnings, notes: roster.notes, gains })
}

fn gains_in(table: &mut Table) -> Vec<Diagnostic> {
    let mut adopted = beyond::adopt(table);
    adopted.retain(|(column, _)| beyond::says_more(table, column));
    let columns = adopted.into_iter().map(|(column, skipped)| {
        let problem = format!("the book plays this {} column, which was skipped", column.name());
        skipped.reworded(problem, "so its odds differ")
    });
    let formula = table.rows().find_map(cells::formula);
    columns.chain(formula.map(|cell| cell.error("is a formula", "the book plays it"))).collect()
}

fn moves_of(fighter: &str, table: &Table) -> Result<Vec<TypedMove>, Diagnostic> {
    let is_shared = beyond::says_more(table, &beyond::FIGHTER);
    let is_own = |names: &str| {
        let mut keys = names.split(',').chain([names]).map(text_key);
        keys.any(|key| key == text_key(fighter) || key == "everyone")
    };
    let mut owners = "";
    let rows = table.rows().filter(|row| {
        // As in a book, a blank cell holds that of the row above.
        owners = row.get(&beyond::FIGHTER).map_or(owners, |cell| cell.text());
        !is_shared || is_own(owners)
    });
    let moves: Vec<_> = rows.map(|row| typed_move(fighter, row)).collect();
    if moves.is_empty() {
        let problem = format!("no row has {fighter} in its Fighter column");
        return Err(Diagnostic::new(table.file(), problem, "spell the name as the battle does"));
    }
    Ok(moves)
}

fn typed_move(fighter: &str, row: Row<'_>) -> TypedMove {
    let cells = columns::ALL.iter().chain(&beyond::COLUMNS).filter_map(|&column| {
        let text = row.get(&column)?.text().to_owned();
        Some((if column == columns::NAME { MOVE } else { column }, text))
    });
    [(FIGHTER, fighter.to_owned())].into_iter().chain(cells).collect()
}
