//! The errors of all the battle crates.

use std::fmt;

use battle_table::{Diagnostic, printable};

use crate::digits::with_commas;
use crate::job::Job;

/// Why a battle could not be set up, or a question about it was refused.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A file could not be read, or holds a mistake.
    #[error(transparent)]
    File(#[from] Diagnostic),

    /// A value is not allowed.
    #[error("{}; {}", printable(problem), printable(cure))]
    #[non_exhaustive]
    Invalid {
        /// What is wrong.
        problem: String,
        /// What to do instead.
        cure: String,
    },

    /// No fighter or attack has this name.
    #[error("there is no {kind} called \"{}\"; choose from {}", printable(name), some_of(known))]
    #[non_exhaustive]
    UnknownName {
        /// `"fighter"` or `"attack"`.
        kind: &'static str,
        /// The name asked for.
        name: String,
        /// The names that exist.
        known: Vec<String>,
    },

    /// The job would pass a limit.
    #[error("{job} needs more than {limit}{}", blame(multipliers))]
    #[non_exhaustive]
    TooLarge {
        /// What was being computed, in words.
        job: &'static str,
        /// The limit in the way.
        limit: Limit,
        /// What was being computed, to match on.
        kind: Job,
        /// For best play on a book, the stats that multiply its positions, the worst first.
        multipliers: Vec<Multiplier>,
    },

    /// A book holds these mistakes. They display one after another.
    #[error("{}", .0.iter().map(Diagnostic::to_string).collect::<Vec<_>>().join("\n"))]
    Book(Vec<Diagnostic>),
}

impl Error {
    /// An [`Error::Invalid`].
    pub fn invalid(problem: impl fmt::Display, cure: impl fmt::Display) -> Self {
        Self::Invalid { problem: problem.to_string(), cure: cure.to_string() }
    }

    /// An [`Error::TooLarge`] for one kind of job.
    pub fn refused(kind: Job, limit: Limit) -> Self {
        Self::TooLarge { job: kind.words(), limit, kind, multipliers: Vec::new() }
    }
}

/// Something that takes many values in a fight that is too large.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Multiplier {
    /// Whose it is, unless it is the whole fight's.
    pub fighter: Option<String>,
    /// A [stat's name](crate::Stat::name), or else `round` or `turn order`.
    pub name: String,
    /// How many values it was seen to take. It may take more.
    pub values: u64,
}

fn blame(multipliers: &[Multiplier]) -> String {
    const SHOWN: usize = 6;
    let each = multipliers.iter().take(SHOWN).map(|Multiplier { fighter, name, values }| {
        let owner = fighter.as_ref().map_or_else(String::new, |fighter| format!("{fighter}'s "));
        format!("{owner}{name} ({} values)", with_commas(*values))
    });
    let named = each.collect::<Vec<_>>().join(", ");
    let named = printable(&named);
    match multipliers.len() {
        0 => String::new(),
        1..=SHOWN => format!(": its positions are multiplied by {named}"),
        all => format!(": its positions are multiplied by {named} and {} more", all - SHOWN),
    }
}

/// A roster may have thousands of names, and a book's have not been checked yet.
fn some_of(names: &[String]) -> String {
    const SHOWN: usize = 100;
    let shown = names[..names.len().min(SHOWN)].join(", ");
    format!("{}{}", printable(&shown), if names.len() > SHOWN { ", …" } else { "" })
}

/// A limit that a job can meet, with its value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Limit {
    /// Bytes of memory: [`Limits::max_memory`](crate::Limits::max_memory).
    Memory(u64),
    /// Steps of work: [`Limits::max_work`](crate::Limits::max_work).
    Work(u64),
    /// Levels: [`MAX_LEVEL`](crate::MAX_LEVEL).
    Levels(u32),
    /// Tree nodes.
    Nodes(u64),
    /// Distinct states.
    States(u64),
}

impl fmt::Display for Limit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (amount, unit) = match *self {
            Limit::Memory(bytes) if bytes % (1 << 30) == 0 => (bytes >> 30, "GiB of memory"),
            Limit::Memory(bytes) if bytes % (1 << 20) == 0 => (bytes >> 20, "MiB of memory"),
            Limit::Memory(bytes) => (bytes, "bytes of memory"),
            Limit::Work(steps) => (steps, "steps of work"),
            Limit::Levels(levels) => (levels.into(), "levels"),
            Limit::Nodes(nodes) => (nodes, "nodes"),
            Limit::States(states) => (states, "states"),
        };
        write!(f, "the limit of {} {unit}", with_commas(amount))
    }
}
