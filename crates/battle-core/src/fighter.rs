//! A fighter: a name, starting HP and PP, and attacks.

use std::sync::Arc;

pub(crate) use battle_formula::text_key as name_key;

use crate::range::check_range;
use crate::{Attack, Error, MAX_ATTACKS, MAX_VALUE};

/// The most outcomes that a fighter's attacks may have between them.
pub(crate) const MAX_OUTCOMES: usize = 100_000;

/// A checked fighter. Cloning one is cheap.
#[derive(Clone, Debug, PartialEq)]
pub struct Fighter {
    name: String,
    hp: u32,
    pp: u32,
    attacks: Arc<[Attack]>,
}

impl Fighter {
    /// A fighter that starts with 100 PP. One with no attacks always passes.
    pub fn new(name: &str, hp: u32, attacks: Vec<Attack>) -> Result<Self, Error> {
        let name = checked_name(name)?.to_owned();
        Self { name, hp, pp: 100, attacks: Arc::default() }.with_hp(hp)?.with_attacks(attacks)
    }

    /// The same fighter with other starting HP.
    pub fn with_hp(self, hp: u32) -> Result<Self, Error> {
        Ok(Self { hp: check_range(format!("{}'s HP", self.name), hp, 1..=MAX_VALUE)?, ..self })
    }

    /// The same fighter with other starting PP.
    pub fn with_pp(self, pp: u32) -> Result<Self, Error> {
        Ok(Self { pp: check_range(format!("{}'s PP", self.name), pp, 0..=MAX_VALUE)?, ..self })
    }

    /// The same fighter with other attacks.
    pub fn with_attacks(self, attacks: Vec<Attack>) -> Result<Self, Error> {
        let name = &self.name;
        check_range(format!("the number of {name}'s attacks"), attacks.len(), 0..=MAX_ATTACKS)?;
        let outcomes = attacks.iter().map(|attack| attack.outcomes().len()).sum();
        check_range(format!("the number of {name}'s damage values"), outcomes, 0..=MAX_OUTCOMES)?;
        check_distinct(attacks.iter().map(Attack::name))?;
        Ok(Self { attacks: attacks.into(), ..self })
    }

    /// What the fighter is called. It holds no control characters.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Starting HP.
    pub fn hp(&self) -> u32 {
        self.hp
    }

    /// Starting PP.
    pub fn pp(&self) -> u32 {
        self.pp
    }

    /// The attacks, in file order.
    #[inline]
    pub fn attacks(&self) -> &[Attack] {
        &self.attacks
    }
}

pub(crate) fn checked_name(name: &str) -> Result<&str, Error> {
    battle_table::check_name(name)
        .map(|()| name)
        .map_err(|problem| Error::invalid(format!("the name \"{name}\" {problem}"), "retype it"))
}

pub(crate) fn check_distinct<'a>(mut names: impl Iterator<Item = &'a str>) -> Result<(), Error> {
    let mut seen = rustc_hash::FxHashSet::default();
    match names.find(|name| !seen.insert(name_key(name))) {
        Some(name) => {
            Err(Error::invalid(format!("\"{name}\" is named twice"), "names must differ"))
        }
        None => Ok(()),
    }
}

/// Finds a name in any letter case. Failing that, `skull-bash` finds the only `Skull Bash`.
pub(crate) fn find_name<'a>(
    kind: &'static str,
    name: &str,
    known: impl Iterator<Item = &'a str>,
) -> Result<usize, Error> {
    let known: Vec<_> = known.map(str::to_owned).collect();
    let only_match = |key: fn(&str) -> String| {
        let mut matches = (0..known.len()).filter(|&index| key(&known[index]) == key(name));
        matches.next().filter(|_| matches.next().is_none())
    };
    only_match(name_key)
        .or_else(|| only_match(|name| name_key(name).replace([' ', '-', '_'], "")))
        .ok_or_else(|| Error::UnknownName { kind, name: name.to_owned(), known })
}
