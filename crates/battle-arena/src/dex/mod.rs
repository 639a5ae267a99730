//! The species and the type chart, built in or read from files.

mod chart;
mod species;

use std::path::Path;

use battle_table::{Column, Diagnostic, Table, printable};
use unicode_normalization::UnicodeNormalization;

use crate::{Dice, TEAM_SIZE};
use chart::Chart;
pub use species::Species;

const BUILTIN_SPECIES: &[u8] = include_bytes!("../../data/species.csv");
const BUILTIN_TYPES: &[u8] = include_bytes!("../../data/types.csv");

/// Three species, repeats allowed. The first starts in the attack position.
pub type Team = [Species; TEAM_SIZE];

/// The species that can be picked, at least one, and how their types fare against each other.
#[derive(Clone, Debug)]
pub struct Dex {
    species: Vec<Species>,
    chart: Chart,
    warnings: Vec<Diagnostic>,
}

/// Why a list of names makes no team.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct TeamError(String);

impl Dex {
    /// The four built-in species and their chart.
    pub fn builtin() -> Self {
        Self::load(None, None).expect("the built-in tables are valid")
    }

    /// Reads a species file and a types file. Each replaces the built-in table, which stands in
    /// for one that is `None`.
    pub fn load(species: Option<&Path>, types: Option<&Path>) -> Result<Self, Diagnostic> {
        let table = |path: Option<&Path>, name, builtin, columns: &[Column]| match path {
            Some(path) => Table::read(path, columns),
            None => Table::parse(name, builtin, columns),
        };
        let species_table = table(species, "built-in species", BUILTIN_SPECIES, species::COLUMNS)?;
        let types_table = table(types, "built-in types", BUILTIN_TYPES, chart::COLUMNS)?;
        let (species, chart) = (species::read(&species_table)?, Chart::read(&types_table)?);

        let mut warnings = [species_table.warnings(), types_table.warnings()].concat();
        warnings.extend(chart::stray_types(&species_table, &types_table, types.is_some()));
        Ok(Self { species, chart, warnings })
    }

    /// What the files hold that is probably not what their author meant.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }

    /// Every species, in file order.
    pub fn species(&self) -> &[Species] {
        &self.species
    }

    /// The factor on the damage that `attacker` deals to `defender`.
    pub fn effectiveness(&self, attacker: &Species, defender: &Species) -> f64 {
        self.chart.effectiveness(attacker.type_name(), defender.type_name())
    }

    /// The species with this name, in any case, or with this number in the list, counted from 1.
    pub fn find(&self, name: &str) -> Result<&Species, TeamError> {
        let wanted = key(name);
        let by_name = self.species.iter().find(|species| key(species.name()) == wanted);
        let by_number = || self.species.get(wanted.parse::<usize>().ok()?.checked_sub(1)?);
        by_name.or_else(by_number).ok_or_else(|| {
            let cure = match closest(name, self.species.iter().map(Species::name)) {
                Some(known) => format!("did you mean {known}?"),
                None => format!("give a name or a number from 1 to {}", self.species.len()),
            };
            let shown: String = name.trim().chars().take(40).collect();
            TeamError(format!("there is no species \"{}\"; {cure}", printable(&shown)))
        })
    }

    /// The team of three species, each given as for [`Dex::find`].
    pub fn team(&self, names: &[impl AsRef<str>]) -> Result<Team, TeamError> {
        let members = names.iter().map(|name| self.find(name.as_ref()).cloned());
        members.collect::<Result<Vec<_>, _>>()?.try_into().map_err(|_| {
            let given = names.len();
            TeamError(format!("a team has {TEAM_SIZE} members, not {given}; repeats are allowed"))
        })
    }

    /// A team whose members are each drawn uniformly.
    pub fn random_team(&self, dice: &mut Dice) -> Team {
        std::array::from_fn(|_| dice.pick(&self.species).expect("a dex is never empty").clone())
    }
}

/// What names are compared by: case, spacing and the way a letter is encoded do not matter.
fn key(name: &str) -> String {
    // Turkish casing turns I and i into ı and İ.
    let dotted = |c| if matches!(c, 'İ' | 'ı') { 'i' } else { c };
    name.nfkc().filter(|c| !c.is_whitespace()).map(dotted).flat_map(char::to_lowercase).collect()
}

/// The one of `known` of which `name` is most likely a misspelling, if any is near enough.
fn closest<'a>(name: &str, known: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    let wanted: String = key(name).chars().take(battle_table::MAX_NAME_CHARS).collect();
    known
        .map(|known| (strsim::normalized_damerau_levenshtein(&wanted, &key(known)), known))
        .filter(|(likeness, _)| *likeness >= 0.7)
        .max_by(|a, b| a.0.total_cmp(&b.0))
        .map(|(_, known)| known)
}
