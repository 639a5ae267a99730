//! Reads a roster from a TOML battle file.

use std::ops::Range;
use std::path::{Path, PathBuf};

use battle_table::{Cell, Decoder, Diagnostic, HeldFile, MAX_FILE_BYTES};
use serde::Deserialize;
use toml::{Spanned, Value};

use crate::attack_file::refuse_as_battle;
use crate::roster::{Peek, ReadAttacks, on_disk};
use crate::{AttackFile, Error, Fighter, MAX_VALUE, Roster};

const MAX_FIGHTERS: usize = 100;

const INLINE_ATTACKS_CURE: &str = "put them in a CSV file headed \
    Attack,PP,Accuracy,Damage,FirstUsage, and name it like attacks = \"knight.csv\"";

const BACKSLASH_CURE: &str = "in double quotes a backslash starts an escape, such as \\n for a \
    line break, so use / in paths, or put the path in single quotes";

/// Values stay untyped, so that a wrong one gets the same errors as a cell of an attack file.
type Field = Spanned<Value>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct RawBattle {
    refill: Option<Field>,
    max_pp: Option<Field>,
    first: Option<Field>,
    #[serde(default)]
    fighter: Vec<RawFighter>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a [[fighter]] table")]
struct RawFighter {
    name: Field,
    hp: Field,
    pp: Option<Field>,
    attacks: Field,
}

impl Roster {
    /// Reads a TOML battle file and the attack files that it names.
    pub fn from_file(path: impl AsRef<Path>) -> Result<Self, Error> {
        let (path, bytes) = (path.as_ref(), battle_table::read_bytes(path.as_ref())?);
        Self::from_disk(|peek, read| parse(path, &bytes, peek, read))
    }

    /// [`Roster::from_file`] if `path` is among the `files`, and else [`Roster::from_dir`], with
    /// nothing read from disk.
    pub fn from_held(path: &Path, files: &[HeldFile]) -> Result<Self, Error> {
        let find = |path: &Path| files.iter().find(|(held, _)| held == path)?.1.as_deref();
        let read = &mut |roster: &mut Self, _: &str, file: &Path, decoder| {
            let name = file.display().to_string();
            let missing = || Diagnostic::new(&name, "no such file", "check the path");
            Ok(roster.take(AttackFile::parse_with(
                decoder,
                &name,
                find(file).ok_or_else(missing)?,
            )?))
        };
        let peek = &|file: &Path| find(file).map(<[u8]>::to_vec);
        match find(path) {
            Some(bytes) => parse(path, bytes, peek, read),
            None => Self::from_dir_with(path, peek, read),
        }
    }
}

pub(crate) fn read(path: &Path, read_attacks: ReadAttacks<'_>) -> Result<Roster, Error> {
    parse(path, &battle_table::read_bytes(path)?, &on_disk, read_attacks)
}

/// [`read`] for files that need not be on disk.
fn parse(
    path: &Path,
    bytes: &[u8],
    peek: Peek<'_>,
    read_attacks: ReadAttacks<'_>,
) -> Result<Roster, Error> {
    let file = path.display().to_string();
    let dir = path.parent().unwrap_or(Path::new(""));
    let first_text = battle_table::decode(&file, bytes)?;
    let first_reading = toml::from_str::<RawBattle>(&first_text);
    let attack_files = first_reading.as_ref().map_or(Vec::new(), |raw| attack_files(raw, dir));
    let contents = attack_files.iter().filter_map(|paths| paths.iter().find_map(|path| peek(path)));
    let decoder = Decoder::of(contents.chain([bytes.to_vec()]));
    let text = decoder.decode(&file, bytes, MAX_FILE_BYTES)?;
    let source = Source { file: &file, text: &text, peek, decoder };
    // The attack files may show that it is in another encoding than it seemed to be.
    let reading = if text == first_text { first_reading } else { toml::from_str(&text) };
    let raw = reading.map_err(|error| {
        let is_toml = text.contains("[fighter");
        refuse_as_battle(&file, bytes)
            .filter(|_| !is_toml)
            .unwrap_or_else(|| source.syntax_error(&error))
    })?;
    if !(2..=MAX_FIGHTERS).contains(&raw.fighter.len()) {
        let problem = format!("the number of fighters is {}", raw.fighter.len());
        let cure = format!("list from 2 to {MAX_FIGHTERS}, each under a [[fighter]] line");
        return Err(Diagnostic::new(&file, problem, cure).into());
    }

    let notes = Vec::from_iter(decoder.note(&file, bytes));
    let mut roster = Roster { notes, files: vec![path.to_owned()], ..Roster::default() };
    for fighter in &raw.fighter {
        source.add_fighter(&mut roster, fighter, dir, read_attacks)?;
    }
    if let Some(refill) = &raw.refill {
        let cell = source.cell("refill", refill);
        let rule = cell.text().parse();
        roster.rules.refill =
            rule.map_err(|_| cell.error("is not a refill rule", "use always or when-forced"))?;
    }
    if let Some(max_pp) = &raw.max_pp {
        roster.rules.max_pp = Some(source.amount("max_pp", max_pp, 0)?);
    }
    if let Some(first) = &raw.first {
        let cell = source.cell("first", first);
        let names = roster.fighters.iter().map(Fighter::name).collect::<Vec<_>>().join(", ");
        let unknown = |_| cell.error("is not a fighter here", format!("choose from {names}"));
        roster.first = Some(roster.find_fighter(cell.text()).map_err(unknown)?);
    }
    Ok(roster)
}

/// A path written on Windows should open anywhere.
fn spellings(path: &str, dir: &Path) -> [PathBuf; 2] {
    [dir.join(path), dir.join(path.replace('\\', "/"))]
}

/// The files that a battle names.
fn attack_files(raw: &RawBattle, dir: &Path) -> Vec<[PathBuf; 2]> {
    let paths =
        raw.fighter.iter().take(MAX_FIGHTERS).filter_map(|one| one.attacks.get_ref().as_str());
    paths.map(|path| spellings(path.trim(), dir)).collect()
}

struct Source<'a> {
    file: &'a str,
    text: &'a str,
    peek: Peek<'a>,
    decoder: Decoder,
}

impl<'a> Source<'a> {
    fn add_fighter(
        &self,
        roster: &mut Roster,
        raw: &RawFighter,
        dir: &Path,
        read_attacks: ReadAttacks<'_>,
    ) -> Result<(), Error> {
        let cell = self.cell("name", &raw.name);
        let name = cell.name()?;
        let key = crate::fighter::name_key;
        if roster.fighters.iter().any(|other| key(other.name()) == key(&name)) {
            return Err(cell.error("is listed twice", "give each fighter its own name").into());
        }
        let hp = self.amount("hp", &raw.hp, 1)?;
        let pp = raw.pp.as_ref().map(|pp| self.amount("pp", pp, 0)).transpose()?;

        let attacks =
            read_attacks(roster, &name, &self.attack_file(&raw.attacks, dir)?, self.decoder)?;
        let fighter = Fighter::new(&name, hp, attacks)?;
        roster.fighters.push(match pp {
            Some(pp) => fighter.with_pp(pp)?,
            None => fighter,
        });
        Ok(())
    }

    fn attack_file(&self, field: &'a Field, dir: &Path) -> Result<PathBuf, Diagnostic> {
        let cell = self.cell("attacks", field);
        let paths = spellings(cell.text(), dir);
        if let Some(path) = paths.iter().find(|path| (self.peek)(path).is_some()) {
            return Ok(path.clone());
        }
        let (line, _) = self.position(&field.span());
        Err(match field.get_ref() {
            Value::Array(_) | Value::Table(_) => {
                let problem = "attacks cannot be listed inline in a battle file";
                Diagnostic::new(self.file, problem, INLINE_ATTACKS_CURE).at_line(line)
            }
            Value::String(path) if path.contains(char::is_control) => {
                let typed = self.text.get(field.span()).unwrap_or_default().trim_matches('"');
                Cell::new(self.file, line, "attacks", typed).error("is not a file", BACKSLASH_CURE)
            }
            _ => cell.error(
                "is not a file",
                format!("give the path from this file's folder (tried {})", paths[0].display()),
            ),
        })
    }

    /// A string's contents, or any other value as it was typed.
    fn cell(&self, key: &'static str, field: &'a Field) -> Cell<'a> {
        let typed = self.text.get(field.span()).unwrap_or_default();
        let text = field.get_ref().as_str().unwrap_or(typed);
        Cell::new(self.file, self.position(&field.span()).0, key, text.trim())
    }

    fn amount(&self, key: &'static str, field: &'a Field, least: i64) -> Result<u32, Diagnostic> {
        let allowed = least..=MAX_VALUE.into();
        match field.get_ref().as_integer().filter(|value| allowed.contains(value)) {
            Some(value) => Ok(value as u32),
            None => Ok(self.cell(key, field).whole(allowed)? as u32),
        }
    }

    /// The line and column, counted from 1, at which a span starts.
    fn position(&self, span: &Range<usize>) -> (usize, usize) {
        let before = self.text.get(..span.start).unwrap_or(self.text);
        let column = before.chars().rev().take_while(|&c| c != '\n').count();
        (before.matches('\n').count() + 1, column + 1)
    }

    fn syntax_error(&self, error: &toml::de::Error) -> Diagnostic {
        let (line, column) = self.position(&error.span().unwrap_or_default());
        let typed: String =
            self.text.lines().nth(line - 1).unwrap_or("").chars().take(60).collect();
        let message = error.message().replace(" field ", " key ").replace('\n', ", ");
        let cure = if typed.trim_start().starts_with('[') && typed.contains(".attack") {
            INLINE_ATTACKS_CURE
        } else if message.starts_with("unknown key") {
            "correct or remove it (refill, max_pp and first go above the first [[fighter]])"
        } else if message.starts_with("missing key") {
            "give every fighter a name, hp and attacks"
        } else if typed.contains(['“', '”', '‘', '’']) {
            "use straight quotes"
        } else if typed.contains('\\') {
            BACKSLASH_CURE
        } else {
            "start each fighter with [[fighter]], and write lines like hp = 80 or name = \"Troll\""
        };
        let problem = format!("{message}, at `{}`", typed.trim());
        Diagnostic::new(self.file, problem, cure).at_line(line).in_column(column)
    }
}
