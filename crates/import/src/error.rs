//! Why a file cannot be imported.

/// What is wrong with a file, where, and what to do. All of its text is safe to print.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}{problem}; {cure}", self.place())]
#[non_exhaustive]
pub struct Error {
    /// The monster's name, or `monster 3` if that is not known. `None` if it is the whole file.
    pub monster: Option<String>,
    /// The path to the value within the monster, such as `actions[0].desc`.
    pub field: Option<String>,
    /// What was found there.
    pub problem: String,
    /// What would mend it.
    pub cure: String,
}

impl Error {
    pub(crate) fn other_format(problem: impl Into<String>) -> Self {
        let cure = "import a list of monsters in [ ], in the JSON of the 5e-database project, \
                    such as its 5e-SRD-Monsters.json";
        Self { monster: None, field: None, problem: problem.into(), cure: cure.into() }
    }

    /// The monster and the field, as they go before the problem.
    pub fn place(&self) -> String {
        match (&self.monster, &self.field) {
            (Some(monster), Some(field)) => format!("{monster}, field {field}: "),
            (Some(monster), None) => format!("{monster}: "),
            (None, _) => String::new(),
        }
    }
}
