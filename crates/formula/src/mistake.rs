//! What is wrong in a formula, and where.

use std::fmt::Display;
use std::ops::Range;

/// A place in a formula's text, in bytes.
pub type Span = Range<usize>;

/// A fault in what was typed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mistake {
    /// Where it is.
    pub span: Span,
    /// What is wrong.
    pub problem: String,
    /// What to type instead.
    pub cure: String,
}

impl Mistake {
    /// A mistake at `span`.
    pub fn new(span: &Span, problem: impl Display, cure: impl Display) -> Self {
        Self { span: span.clone(), problem: problem.to_string(), cure: cure.to_string() }
    }
}

/// A cure that offers the known name nearest to `name`, if there are any.
pub fn did_you_mean<S: AsRef<str>>(
    name: &str,
    known: impl IntoIterator<Item = S>,
) -> Option<String> {
    // Likeness takes time in proportion to both lengths, and a runaway name is like nothing.
    let start = |text: &str| text.to_lowercase().chars().take(40).collect::<String>();
    let name = start(name);
    let likeness =
        |known: &S| strsim::normalized_damerau_levenshtein(&name, &start(known.as_ref()));
    let scored = known.into_iter().map(|known| (likeness(&known), known));
    let (_, nearest) = scored.reduce(|best, next| if next.0 > best.0 { next } else { best })?;
    Some(format!("did you mean {}?", nearest.as_ref()))
}
