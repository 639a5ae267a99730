//! Formulas with dice: text to [`Expr`], [`Expr`] to [`Node`], and [`Node`] to exact chances.
//!
//! The crate knows nothing of fights: a [`Scope`] says what each name means.

mod ambiguity;
mod bounds;
pub mod code;
mod dice;
mod draw;
mod edges;
mod eval;
mod lower;
mod mistake;
mod node;
mod number;
mod parser;
mod power;
mod rewrite;
mod statement;
mod syntax;
mod table;
mod token;
mod types;
mod value;

pub use bounds::Bounds;
pub use dice::Dice;
pub use eval::{Registers, Spread};
pub use lower::{
    It, Meaning, Member, Scope, is_function, lower, lower_amount, lower_number, lower_test,
};
pub use mistake::{Mistake, Span, did_you_mean};
pub use node::{Grid, Node};
pub use number::Number;
pub use parser::{MAX_CHARS, MAX_NESTING, parse};
pub use statement::{Action, Statement, parse_statements};
pub use syntax::{Expr, Kind, Name, name_key, text_key};
pub use types::Type;
pub use value::{Binary, Fault, FaultKind, Site, Unary, Value};
