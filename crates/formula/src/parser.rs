//! Reads a formula by recursive descent.

use crate::ambiguity::{check_commas, check_numbers};
use crate::syntax::{Expr, Kind, Name};
use crate::token::{Token, tokens};
use crate::{Binary, Mistake, Span, Unary};

/// The most characters in a formula.
pub const MAX_CHARS: usize = 4_000;

/// The most brackets, calls and signs that may stand round one value.
pub const MAX_NESTING: usize = 64;

const COMPARISONS: &[(&str, Binary)] = &[
    ("=", Binary::Equal),
    ("!=", Binary::Unequal),
    ("<", Binary::Less),
    ("<=", Binary::AtMost),
    (">", Binary::Greater),
    (">=", Binary::AtLeast),
];
const SUMS: &[(&str, Binary)] = &[("+", Binary::Add), ("-", Binary::Subtract)];
const PRODUCTS: &[(&str, Binary)] = &[("*", Binary::Multiply), ("/", Binary::Divide)];

type Parsed = Result<Expr, Mistake>;

/// Reads one formula.
pub fn parse(text: &str) -> Parsed {
    check_length(text)?;
    let mut parser = Parser::new(text, 0..text.len())?;
    if parser.peek() == &Token::Sign("=") {
        return Err(parser.mistake("a formula here does not start with =", "remove it"));
    }
    let expr = parser.formula()?;
    parser.finish()?;
    Ok(expr)
}

pub(crate) fn check_length(text: &str) -> Result<(), Mistake> {
    let Some((start, _)) = text.char_indices().nth(MAX_CHARS) else { return Ok(()) };
    let cure = "move parts of it into stats";
    Err(Mistake::new(&(start..text.len()), "the cell is past the limit of 4,000 characters", cure))
}

pub(crate) struct Parser<'t> {
    text: &'t str,
    /// The tokens still to be read, the next one last.
    tokens: Vec<(Token, Span)>,
    /// Where the last token read ends.
    end: usize,
    nesting: usize,
}

impl<'t> Parser<'t> {
    pub fn new(text: &'t str, within: Span) -> Result<Self, Mistake> {
        let (end, mut tokens) = (within.start, tokens(text, within)?);
        check_numbers(text, &tokens)?;
        tokens.reverse();
        Ok(Self { text, tokens, end, nesting: 0 })
    }

    fn peek(&self) -> &Token {
        &self.tokens[self.tokens.len() - 1].0
    }

    fn span(&self) -> &Span {
        &self.tokens[self.tokens.len() - 1].1
    }

    /// Reads a token. The end is never used up.
    fn next(&mut self) -> Token {
        self.end = self.span().end;
        self.tokens.pop_if(|(token, _)| *token != Token::End).map_or(Token::End, |(token, _)| token)
    }

    /// Reads `sign` if it is next.
    pub fn eat(&mut self, sign: &'static str) -> bool {
        let is_next = self.peek() == &Token::Sign(sign);
        if is_next {
            self.next();
        }
        is_next
    }

    fn operator(&mut self, operators: &[(&'static str, Binary)]) -> Option<Binary> {
        operators.iter().find(|(sign, _)| self.eat(sign)).map(|&(_, operator)| operator)
    }

    /// Reads a name if one is next.
    pub fn name(&mut self) -> Option<Name> {
        let Token::Value(Kind::Name(name)) = self.peek().clone() else { return None };
        self.next();
        Some(name)
    }

    /// A mistake at the next token.
    pub fn mistake(&self, problem: &str, cure: &str) -> Mistake {
        Mistake::new(self.span(), problem, cure)
    }

    /// Refuses anything that is left over.
    pub fn finish(&self) -> Result<(), Mistake> {
        let (problem, cure) = match self.peek() {
            Token::End => return Ok(()),
            Token::Sign(")") => ("this bracket was never opened", "remove it"),
            Token::Sign(",") => (
                "a comma belongs between a function's arguments",
                "write decimals with a point, and part statements with ;",
            ),
            Token::Sign("if") => ("only a statement can end in if", "write if(test, a, b)"),
            Token::Sign("+=" | "-=" | "*=") => (
                "a formula cannot change a stat",
                "put each statement in On Hit, On Miss or Effect, parted by ;",
            ),
            _ => (
                "an operator is missing before this",
                "add one, such as + or and; a space in a name is written _",
            ),
        };
        Err(self.mistake(problem, cure))
    }

    fn made(&self, start: usize, kind: Kind) -> Parsed {
        Ok(Expr { kind, span: start..self.end })
    }

    fn nested(&mut self, read: fn(&mut Self) -> Parsed) -> Parsed {
        if self.nesting == MAX_NESTING {
            let problem = "this is past the limit of 64 levels of nesting";
            return Err(self.mistake(problem, "move parts of it into stats"));
        }
        self.nesting += 1;
        let result = read(self);
        self.nesting -= 1;
        result
    }

    pub fn formula(&mut self) -> Parsed {
        self.list("or", Kind::Any, |parser| parser.list("and", Kind::All, Self::negation))
    }

    fn list(
        &mut self,
        word: &'static str,
        kind: fn(Vec<Expr>) -> Kind,
        part: fn(&mut Self) -> Parsed,
    ) -> Parsed {
        let (start, mut parts) = (self.span().start, vec![part(self)?]);
        while self.eat(word) {
            parts.push(part(self)?);
        }
        if parts.len() == 1 { Ok(parts.remove(0)) } else { self.made(start, kind(parts)) }
    }

    fn negation(&mut self) -> Parsed {
        let start = self.span().start;
        if self.eat("not") {
            let inner = self.nested(Self::negation)?;
            return self.made(start, Kind::Unary(Unary::Not, inner.into()));
        }
        let left = self.range()?;
        let Some(operator) = self.operator(COMPARISONS) else { return Ok(left) };
        let right = self.range()?;
        if COMPARISONS.iter().any(|(sign, _)| self.peek() == &Token::Sign(sign)) {
            return Err(self.mistake("comparisons cannot be chained", "write a < b and b < c"));
        }
        self.made(start, Kind::Chain(left.into(), vec![(operator, right)]))
    }

    fn range(&mut self) -> Parsed {
        let sum = |parser: &mut Self| parser.chain(SUMS, |p| p.chain(PRODUCTS, Self::signed));
        let (start, low) = (self.span().start, sum(self)?);
        if !self.eat("..") {
            return Ok(low);
        }
        let high = sum(self)?;
        self.made(start, Kind::Range([low, high].into()))
    }

    fn chain(
        &mut self,
        operators: &[(&'static str, Binary)],
        part: fn(&mut Self) -> Parsed,
    ) -> Parsed {
        let (start, first, mut rest) = (self.span().start, part(self)?, Vec::new());
        while let Some(operator) = self.operator(operators) {
            rest.push((operator, part(self)?));
        }
        if rest.is_empty() { Ok(first) } else { self.made(start, Kind::Chain(first.into(), rest)) }
    }

    fn signed(&mut self) -> Parsed {
        let start = self.span().start;
        if self.eat("+") {
            return self.nested(Self::signed);
        } else if self.eat("-") {
            let inner = self.nested(Self::signed)?;
            return self.made(start, Kind::Unary(Unary::Negate, inner.into()));
        }
        let mut value = self.value()?;
        if self.eat("%") {
            value = self.made(start, Kind::Unary(Unary::Percent, value.into()))?;
            if matches!(self.peek(), Token::Sign("%") | Token::Value(_)) {
                return Err(self.mistake("% means per cent", "write mod(a, b) for a remainder"));
            }
        }
        if !self.eat("^") {
            return Ok(value);
        }
        let exponent = self.nested(Self::signed)?;
        self.made(start, Kind::Chain(value.into(), vec![(Binary::Power, exponent)]))
    }

    fn value(&mut self) -> Parsed {
        let span = self.span().clone();
        let kind = match self.next() {
            Token::Sign("(") => {
                let inner = self.nested(Self::formula)?;
                self.close(&span)?;
                inner.kind
            }
            Token::Sign("if") if self.peek() == &Token::Sign("(") => {
                let (key, typed) = ("if".into(), "if".into());
                self.call(Name { owner: None, key, typed, span: span.clone() })?
            }
            Token::Value(Kind::Name(name)) if self.peek() == &Token::Sign("(") => {
                self.call(name)?
            }
            Token::Value(kind) => kind,
            Token::Sign("if") => {
                return Err(Mistake::new(&span, "if needs brackets here", "write if(test, a, b)"));
            }
            Token::Sign(_) | Token::End => {
                let cure = "add a number, dice or a name";
                return Err(Mistake::new(&span, "a value is missing here", cure));
            }
        };
        self.made(span.start, kind)
    }

    fn call(&mut self, name: Name) -> Result<Kind, Mistake> {
        let (open, mut arguments) = (self.span().clone(), Vec::new());
        self.next();
        while self.peek() != &Token::Sign(")") && (arguments.is_empty() || self.eat(",")) {
            arguments.push(self.nested(Self::formula)?);
        }
        self.close(&open)?;
        if ["min", "max", "pick"].contains(&name.key.as_str()) {
            check_commas(self.text, &name.key, &arguments)?;
        }
        Ok(Kind::Call(name, arguments))
    }

    fn close(&mut self, open: &Span) -> Result<(), Mistake> {
        if self.eat(")") {
            return Ok(());
        }
        self.finish()?;
        Err(Mistake::new(open, "this bracket is never closed", "add a )"))
    }
}
