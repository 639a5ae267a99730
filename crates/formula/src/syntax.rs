//! A formula as it was written.

use unicode_normalization::UnicodeNormalization;

use crate::{Binary, Number, Span, Unary};

/// A formula, or a part of one.
#[derive(Clone, Debug, PartialEq)]
pub struct Expr {
    /// What it is.
    pub kind: Kind,
    /// Where it is written.
    pub span: Span,
}

/// The kinds of [`Expr`]. Runs of one operator are lists, so that only nesting makes a tree deep.
#[derive(Clone, Debug, PartialEq)]
pub enum Kind {
    /// `12` or `1.5`
    Number(Number),
    /// `true` or `false`
    Truth(bool),
    /// `"text"`
    Text(String),
    /// `2d6` or `2d20kh1`
    Dice {
        /// How many are rolled.
        count: i64,
        /// The sides of each.
        sides: i64,
        /// How many of the highest count, or if negative, of the lowest.
        keep: Option<i64>,
        /// `d6!`: a die that shows its highest face is rolled again and added.
        explodes: bool,
    },
    /// `hp` or `foe.hp`
    Name(Name),
    /// A function or a grid, with its arguments.
    Call(Name, Vec<Expr>),
    /// An operator before or after a value.
    Unary(Unary, Box<Expr>),
    /// Operators that are applied from left to right.
    Chain(Box<Expr>, Vec<(Binary, Expr)>),
    /// `a..b`
    Range(Box<[Expr; 2]>),
    /// `a and b and …`
    All(Vec<Expr>),
    /// `a or b or …`
    Any(Vec<Expr>),
}

/// A name, perhaps after its owner and a dot.
#[derive(Clone, Debug, PartialEq)]
pub struct Name {
    /// The [key](name_key) of what is before the dot.
    pub owner: Option<String>,
    /// The [key](name_key) of the name itself.
    pub key: String,
    /// The name itself, as typed.
    pub typed: String,
    /// Where all of it is written.
    pub span: Span,
}

impl Name {
    /// How a formula names the Max of this stat.
    pub(crate) fn maximum(&self) -> String {
        let owner = self.owner.as_ref().map(|owner| format!("{owner}."));
        format!("{}max_{}", owner.unwrap_or_default(), self.typed)
    }
}

impl Expr {
    /// Whether `test` holds for this or any part of it.
    pub fn has(&self, test: impl Fn(&Self) -> bool) -> bool {
        let mut is_found = false;
        self.visit(&mut |part| is_found |= test(part));
        is_found
    }

    /// The first part of it that is written as a roll.
    pub fn first_roll(&self) -> Option<&Self> {
        let mut found = None;
        self.visit(&mut |part| {
            let rolls = match &part.kind {
                Kind::Call(name, _) => ["dice", "pick", "chance"].contains(&name.key.as_str()),
                kind => matches!(kind, Kind::Dice { .. } | Kind::Range(_)),
            };
            found = found.or(rolls.then_some(part));
        });
        found
    }

    /// Calls `visitor` on this and on every part of it.
    pub fn visit<'a>(&'a self, visitor: &mut impl FnMut(&'a Expr)) {
        visitor(self);
        match &self.kind {
            Kind::Number(_) | Kind::Truth(_) | Kind::Text(_) => {}
            Kind::Dice { .. } | Kind::Name(_) => {}
            Kind::Unary(_, inner) => inner.visit(visitor),
            Kind::Chain(first, rest) => {
                first.visit(visitor);
                rest.iter().for_each(|(_, part)| part.visit(visitor));
            }
            Kind::Range(ends) => ends.iter().for_each(|end| end.visit(visitor)),
            Kind::Call(_, parts) | Kind::All(parts) | Kind::Any(parts) => {
                parts.iter().for_each(|part| part.visit(visitor));
            }
        }
    }

    /// The names that it reads.
    pub fn names(&self) -> Vec<&Name> {
        let mut names = Vec::new();
        self.visit(&mut |part| {
            if let Kind::Name(name) = &part.kind {
                names.push(name);
            }
        });
        names
    }
}

/// Two texts with the same key are equal: letter case does not count, nor whether an accent is
/// stored in its letter or after it.
pub fn text_key(text: &str) -> String {
    if text.is_ascii() {
        return text.trim().to_ascii_lowercase();
    }
    // The detour through upper case makes ı, ß and final sigma match their capitals, and
    // lower-casing İ leaves a combining dot behind.
    let lower = text.trim().nfd().collect::<String>().to_uppercase().to_lowercase();
    lower.nfc().filter(|&c| c != '\u{307}').collect()
}

/// Two names with the same key are one name: `Max HP`, `max_hp` and `MaxHP`.
pub fn name_key(name: &str) -> String {
    text_key(name).chars().filter(|c| c.is_alphanumeric()).collect()
}
