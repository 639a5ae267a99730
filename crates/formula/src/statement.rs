//! Reads a cell of statements.

use crate::parser::{Parser, check_length};
use crate::token::{QUOTES, is_word_char};
use crate::{Binary, Expr, Mistake, Name, Span};

/// One statement, with the condition that it may end in.
#[derive(Clone, Debug, PartialEq)]
pub struct Statement {
    /// What it does.
    pub action: Action,
    /// What follows its `if`.
    pub condition: Option<Expr>,
    /// Where it is written.
    pub span: Span,
}

/// What a [`Statement`] does.
#[derive(Clone, Debug, PartialEq)]
pub enum Action {
    /// `x = …`, or with an operator, `x += …`, `x -= …` or `x *= …`
    Assign(Name, Option<Binary>, Expr),
    /// `let x = …`
    Let(Name, Expr),
    /// `again`
    Again,
    /// `then MOVE`, with the name and where it is written.
    Then(String, Span),
    /// `skip`
    Skip,
    /// `swap`
    Swap,
    /// `draw N`
    Draw(Expr),
    /// `discard`
    Discard,
    /// `exhaust`
    Exhaust,
    /// `restore`, with any move's name and where that is written.
    Restore(Option<(String, Span)>),
}

impl Statement {
    /// The formulas in it.
    pub fn formulas(&self) -> impl Iterator<Item = &Expr> {
        let value = match &self.action {
            Action::Assign(_, _, value) | Action::Let(_, value) | Action::Draw(value) => {
                Some(value)
            }
            _ => None,
        };
        value.into_iter().chain(&self.condition)
    }
}

const ASSIGNMENTS: [(&str, Option<Binary>); 4] = [
    ("=", None),
    ("+=", Some(Binary::Add)),
    ("-=", Some(Binary::Subtract)),
    ("*=", Some(Binary::Multiply)),
];

/// Reads statements parted by `;` or line breaks. A mistake in one does not hide the others.
pub fn parse_statements(text: &str) -> Vec<Result<Statement, Mistake>> {
    if let Err(mistake) = check_length(text) {
        return vec![Err(mistake)];
    }
    split(text).map(|span| statement(text, span)).collect()
}

/// A long formula may run on over lines inside its brackets.
fn split(text: &str) -> impl Iterator<Item = Span> {
    let (mut is_quoted, mut depth, mut start) = (false, 0, 0);
    text.char_indices().chain([(text.len(), ';')]).filter_map(move |(at, c)| {
        is_quoted = (is_quoted != QUOTES.contains(&c)) && at < text.len();
        match c {
            _ if is_quoted => return None,
            '(' => depth += 1,
            ')' => depth -= 1,
            _ => {}
        }
        let is_end = at == text.len() || (depth <= 0 && matches!(c, ';' | '\n'));
        let span = is_end.then(|| trimmed(text, std::mem::replace(&mut start, at + 1)..at))?;
        (!span.is_empty()).then_some(span)
    })
}

fn trimmed(text: &str, span: Span) -> Span {
    let start = span.end - text[span.clone()].trim_start().len();
    start..start + text[span].trim().len()
}

fn statement(text: &str, span: Span) -> Result<Statement, Mistake> {
    let first_word = text[span.clone()].split(|c| !is_word_char(c)).next().unwrap_or_default();
    let after = span.start + first_word.len()..span.end;
    // A stat may have the name of a statement.
    let is_verb = !text[after.clone()].starts_with('.')
        && Parser::new(text, after.clone())
            .map_or(true, |mut rest| !ASSIGNMENTS.iter().any(|(sign, _)| rest.eat(sign)));
    let (action, mut parser) = match first_word.to_lowercase().as_str() {
        "swap" if is_verb => (Action::Swap, Parser::new(text, after)?),
        "discard" if is_verb => (Action::Discard, Parser::new(text, after)?),
        "exhaust" if is_verb => (Action::Exhaust, Parser::new(text, after)?),
        "draw" if is_verb => {
            let mut parser = Parser::new(text, after)?;
            (Action::Draw(parser.formula()?), parser)
        }
        "restore" if is_verb => {
            let rest = trimmed(text, after.clone());
            let is_bare = text[rest]
                .split(|c| !is_word_char(c))
                .next()
                .is_some_and(|word| word.eq_ignore_ascii_case("if"));
            let name = if is_bare { after.start..after.start } else { move_name(text, after) };
            let typed = text[name.clone()].trim_matches(QUOTES).to_owned();
            let named = (!typed.is_empty()).then(|| (typed, name.clone()));
            (Action::Restore(named), Parser::new(text, name.end..span.end)?)
        }
        "again" => (Action::Again, Parser::new(text, after)?),
        "skip" => (Action::Skip, Parser::new(text, after)?),
        "then" => {
            let name = move_name(text, after);
            if name.is_empty() {
                return Err(Mistake::new(&span, "then needs a move", "write then and its name"));
            }
            let typed = text[name.clone()].trim_matches(QUOTES).to_owned();
            (Action::Then(typed, name.clone()), Parser::new(text, name.end..span.end)?)
        }
        "let" => {
            let mut parser = Parser::new(text, after)?;
            let name = parser.name().filter(|name| name.owner.is_none() && parser.eat("="));
            let name = name.ok_or_else(|| {
                Mistake::new(&span, "let needs a name and a value", "write it like let x = d6")
            })?;
            let value = parser.formula()?;
            if parser.eat("if") {
                let cure = "write let x = if(test, a, b)";
                return Err(Mistake::new(&span, "let cannot end in if", cure));
            }
            (Action::Let(name, value), parser)
        }
        _ => {
            let mut parser = Parser::new(text, span.clone())?;
            (assignment(&mut parser)?, parser)
        }
    };
    let condition = parser.eat("if").then(|| parser.formula()).transpose()?;
    parser.finish()?;
    Ok(Statement { action, condition, span })
}

fn assignment(parser: &mut Parser<'_>) -> Result<Action, Mistake> {
    let refuse = |parser: &Parser<'_>| {
        let cure = "write X = …, X += …, X -= …, X *= …, let, again, then, skip, swap, draw, \
             discard, exhaust or restore, with any if last";
        parser.mistake("this is not a statement", cure)
    };
    let name = parser.name().ok_or_else(|| refuse(parser))?;
    let found = ASSIGNMENTS.into_iter().find(|(sign, _)| parser.eat(sign));
    let (_, operator) = found.ok_or_else(|| refuse(parser))?;
    Ok(Action::Assign(name, operator, parser.formula()?))
}

/// A move's name may hold anything, so it runs to the word `if`, unless it is in quotes.
fn move_name(text: &str, within: Span) -> Span {
    let Span { start, end } = trimmed(text, within);
    let rest = &text[start..end];
    let length = if rest.starts_with(QUOTES) {
        rest.match_indices(QUOTES).nth(1).map(|(at, quote)| at + quote.len())
    } else {
        rest.match_indices(char::is_whitespace).map(|(at, _)| at).find(|&at| {
            let word = rest[at..].trim_start().split(|c| !is_word_char(c)).next();
            word.is_some_and(|word| word.eq_ignore_ascii_case("if"))
        })
    };
    start..length.map_or(end, |length| start + length)
}
