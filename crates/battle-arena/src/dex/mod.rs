//! The species and the type chart, built in or read from files.

mod chart;
mod field;
mod grid;
mod names;
mod species;
mod species_file;
mod stray_types;

use std::path::Path;

use battle_table::{Diagnostic, encoding_note, printable, read_bytes};

use crate::Dice;
use chart::{Chart, ChartFile};
use names::{closest, key};
pub use species::Species;
use species_file::{SpeciesFile, Speeds};

const BUILTIN_SPECIES: &[u8] = include_bytes!("../../data/species.csv");
const BUILTIN_TYPES: &[u8] = include_bytes!("../../data/types.csv");

/// The number of Pokémon in a team.
pub const TEAM_SIZE: usize = 3;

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
        Self::read(species, types, Speeds::Required)
    }

    /// Like [`Dex::load`], for battles in which speed decides nothing: species may leave it out.
    pub fn load_with_optional_speed(
        species: Option<&Path>,
        types: Option<&Path>,
    ) -> Result<Self, Diagnostic> {
        Self::read(species, types, Speeds::Optional)
    }

    fn read(
        species: Option<&Path>,
        types: Option<&Path>,
        speeds: Speeds,
    ) -> Result<Self, Diagnostic> {
        let contents = |path: Option<&Path>, name: &str, builtin: &[u8]| match path {
            Some(path) => read_bytes(path).map(|bytes| (path.display().to_string(), bytes)),
            None => Ok((name.to_owned(), builtin.to_vec())),
        };
        let (file, bytes) = contents(species, "built-in species", BUILTIN_SPECIES)?;
        let roster = SpeciesFile::read(&file, &bytes, speeds)?;
        let mut encodings = Vec::from_iter(encoding_note(&file, &bytes));
        let (file, bytes) = contents(types, "built-in types", BUILTIN_TYPES)?;
        encodings.extend(encoding_note(&file, &bytes));
        let chart = ChartFile::read(&file, &bytes)?;

        let strays = stray_types::warnings(&roster.types, &chart.types, types.map(|_| &*file));
        let warnings = [roster.warnings, chart.warnings, strays, encodings].concat();
        Ok(Self { species: roster.species, chart: chart.chart, warnings })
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
