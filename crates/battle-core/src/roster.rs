//! A list of fighters, from which battles are drawn.

use std::cell::RefCell;
use std::path::{Path, PathBuf};

use battle_table::{Decoder, Diagnostic, read_bytes};
use rustc_hash::FxHashMap;

use crate::fighter::find_name;
use crate::{Attack, AttackFile, Battle, Error, Fighter, Rules, Side};

/// The default fighters: name, HP, attack file, and the copy of that file that is built in.
const DEFAULTS: [(&str, u32, &str, &[u8]); 2] = [
    ("Pikachu", 273, "pikachu.txt", include_bytes!("../data/pikachu.txt")),
    ("Blastoise", 361, "blastoise.txt", include_bytes!("../data/blastoise.txt")),
];

/// Gives the attacks of the fighter with a name and a file, and notes the file in the roster.
pub(crate) type ReadAttacks<'a> =
    &'a mut dyn FnMut(&mut Roster, &str, &Path, Decoder) -> Result<Vec<Attack>, Error>;

/// What a file holds, if there is one, so that a battle's encoding is guessed from all its files.
pub(crate) type Peek<'a> = &'a dyn Fn(&Path) -> Option<Vec<u8>>;

/// A [`Peek`] that goes straight to the disk. Why a file cannot be read is said when its attacks are
/// wanted.
pub(crate) fn on_disk(file: &Path) -> Option<Vec<u8>> {
    file.is_file().then(|| read_bytes(file).unwrap_or_default())
}

/// Fighters and rules as loaded. Change what you like, then ask for a [`Battle`].
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Roster {
    /// The fighters, in listed order.
    pub fighters: Vec<Fighter>,
    /// The rules for every battle between them.
    pub rules: Rules,
    /// The index of the fighter who moves first in any battle that it is in.
    pub first: Option<usize>,
    /// What was read but may not be what the author meant.
    pub warnings: Vec<Diagnostic>,
    /// What was assumed in reading: the encoding of any file that is not Unicode.
    pub notes: Vec<Diagnostic>,
    /// The files that it was read from.
    pub files: Vec<PathBuf>,
}

impl Roster {
    /// The files that [`Roster::from_dir`] reads.
    pub const DEFAULT_FILES: [&str; 2] = [DEFAULTS[0].2, DEFAULTS[1].2];

    /// Pikachu and Blastoise with their built-in attacks.
    pub fn builtin() -> Self {
        Self::defaults(|roster, _, file, bytes| Ok(roster.take(AttackFile::parse(file, bytes)?)))
            .expect("the built-in attack files are valid")
    }

    /// Pikachu and Blastoise with the attacks in `pikachu.txt` and `blastoise.txt` in `dir`.
    pub fn from_dir(dir: impl AsRef<Path>) -> Result<Self, Error> {
        Self::from_disk(|peek, read| Self::from_dir_with(dir.as_ref(), peek, read))
    }

    /// Loads a roster with each file read once, though it is looked at for its encoding first.
    pub(crate) fn from_disk(
        load: impl FnOnce(Peek<'_>, ReadAttacks<'_>) -> Result<Self, Error>,
    ) -> Result<Self, Error> {
        let known = RefCell::new(FxHashMap::default());
        let bytes = |file: &Path| {
            known.borrow_mut().entry(file.to_owned()).or_insert_with(|| read_bytes(file)).clone()
        };
        let peek = |file: &Path| file.is_file().then(|| bytes(file).unwrap_or_default());
        load(&peek, &mut |roster, _, file, decoder| roster.add_file(file, &bytes(file)?, decoder))
    }

    pub(crate) fn from_dir_with(
        dir: &Path,
        peek: Peek<'_>,
        read: ReadAttacks<'_>,
    ) -> Result<Self, Error> {
        let decoder =
            Decoder::of(Self::DEFAULT_FILES.iter().filter_map(|file| peek(&dir.join(file))));
        Self::defaults(|roster, name, file, _| read(roster, name, &dir.join(file), decoder))
    }

    /// A [`ReadAttacks`] that goes straight to the disk.
    pub(crate) fn read_attacks(
        &mut self,
        _: &str,
        file: &Path,
        decoder: Decoder,
    ) -> Result<Vec<Attack>, Error> {
        self.add_file(file, &read_bytes(file)?, decoder)
    }

    fn add_file(
        &mut self,
        file: &Path,
        bytes: &[u8],
        decoder: Decoder,
    ) -> Result<Vec<Attack>, Error> {
        self.files.push(file.to_owned());
        Ok(self.take(AttackFile::parse_with(decoder, &file.display().to_string(), bytes)?))
    }

    /// Keeps what there is to say about a file, once however many fighters share it.
    pub(crate) fn take(
        &mut self,
        AttackFile { attacks, warnings, notes }: AttackFile,
    ) -> Vec<Attack> {
        for (said, mut more) in [(&mut self.warnings, warnings), (&mut self.notes, notes)] {
            more.retain(|diagnostic| !said.contains(diagnostic));
            said.extend(more);
        }
        attacks
    }

    fn defaults(
        mut read: impl FnMut(&mut Self, &str, &str, &[u8]) -> Result<Vec<Attack>, Error>,
    ) -> Result<Self, Error> {
        let mut roster = Self::default();
        for (name, hp, file, builtin) in DEFAULTS {
            let attacks = read(&mut roster, name, file, builtin)?;
            roster.fighters.push(Fighter::new(name, hp, attacks)?);
        }
        Ok(roster)
    }

    /// The index of the fighter with this name, in any letter case.
    pub fn find_fighter(&self, name: &str) -> Result<usize, Error> {
        find_name("fighter", name, self.fighters.iter().map(Fighter::name))
    }

    /// The battle between the only two fighters.
    pub fn battle(&self) -> Result<Battle, Error> {
        match &self.fighters[..] {
            [a, b] => self.battle_between(a.name(), b.name()),
            all => {
                Err(Error::invalid(format!("the roster has {} fighters", all.len()), "pick two"))
            }
        }
    }

    /// The battle between two fighters, listed in this order.
    pub fn battle_between(&self, a: &str, b: &str) -> Result<Battle, Error> {
        let picked = [self.find_fighter(a)?, self.find_fighter(b)?];
        let first = if self.first == Some(picked[1]) { Side::B } else { Side::A };
        Ok(Battle::new(picked.map(|at| self.fighters[at].clone()), self.rules)?.with_first(first))
    }
}
