//! What is asked of a book beside its sheets.

#[derive(Clone, Debug, Default)]
pub struct Request {
    pub lineup: Lineup,
    /// A measure's name, or a formula.
    pub goal: Option<String>,
    /// Whether to keep a [ledger](super::ledger), which slows everything.
    pub wants_breakdown: bool,
}

#[derive(Clone, Debug, Default)]
pub enum Lineup {
    #[default]
    WholeTable,
    Lists([String; 2]),
    Run {
        /// A list, or else the book's first side.
        party: Option<String>,
        /// Names with commas between, or `all`.
        encounters: String,
    },
}
