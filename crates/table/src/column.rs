//! The columns that a caller expects, and the headings that stand for them.

/// A column to look for. Headings match whatever their case, spacing and punctuation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Column {
    pub(crate) name: &'static str,
    aliases: &'static [&'static str],
    pub(crate) required: bool,
    pub(crate) positional: bool,
}

impl Column {
    /// A column that every table must have.
    pub const fn required(name: &'static str) -> Self {
        Self { name, aliases: &[], required: true, positional: true }
    }

    /// A column that a table with a header may leave out.
    pub const fn optional(name: &'static str) -> Self {
        Self { required: false, ..Self::required(name) }
    }

    /// An optional column that is found by its heading alone: a table with no header lacks it.
    pub const fn extra(name: &'static str) -> Self {
        Self { positional: false, ..Self::optional(name) }
    }

    /// Other headings that mean the same.
    #[must_use]
    pub const fn aliases(self, aliases: &'static [&'static str]) -> Self {
        Self { aliases, ..self }
    }

    /// The heading that messages use.
    pub const fn name(&self) -> &'static str {
        self.name
    }

    /// Whether a heading names this column, whatever its case, punctuation or bracketed unit.
    pub fn matches(&self, heading: &str) -> bool {
        self.answers_to(&heading_key(heading))
    }

    /// Whether a heading, already passed through [`heading_key`], names this column.
    pub(crate) fn answers_to(&self, key: &str) -> bool {
        let is_key = |name: &str| letters(name).eq(key.chars());
        is_key(self.name) || self.aliases.iter().any(|alias| is_key(alias))
    }

    /// Whether a heading, already passed through [`heading_key`], is a likely misspelling.
    pub(crate) fn resembles(&self, key: &str) -> bool {
        strsim::normalized_damerau_levenshtein(&heading_key(self.name), key) >= 0.7
    }
}

/// A heading without its case, punctuation or bracketed unit: `Accuracy (%)` gives `accuracy`.
pub(crate) fn heading_key(heading: &str) -> String {
    letters(heading.split(['(', '[']).next().unwrap_or_default()).collect()
}

fn letters(text: &str) -> impl Iterator<Item = char> {
    // Turkish casing turns I and i into ı and İ.
    let dotted = |c| if matches!(c, 'İ' | 'ı') { 'i' } else { c };
    text.chars().filter(|c| c.is_alphanumeric()).map(dotted).flat_map(char::to_lowercase)
}
