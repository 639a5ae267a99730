//! The parser of formulas and statements. All that it returns is in lower case.

use std::collections::BTreeSet;

use battle_core::RBig;

#[derive(Clone, Debug)]
pub enum Formula {
    Number(RBig),
    Text(String),
    Name(Owner, String),
    Dice { count: i64, sides: i64, keep: Keep },
    ExplodingDice { count: i64, sides: i64 },
    Percent(Box<Formula>),
    Negative(Box<Formula>),
    Not(Box<Formula>),
    Binary(Box<Formula>, &'static str, Box<Formula>),
    Call(String, Vec<Formula>),
}

/// What stands before the dot of a name.
#[derive(Clone, Debug, PartialEq)]
pub enum Owner {
    User,
    Foe,
    Target,
    Move,
    It,
    /// A fighter or a group.
    Named(String),
}

#[derive(Clone, Copy, Debug)]
pub enum Keep {
    All,
    Highest(usize),
    Lowest(usize),
}

#[derive(Clone, Debug)]
pub struct Statement {
    pub action: Action,
    pub condition: Option<Formula>,
}

#[derive(Clone, Debug)]
pub enum Action {
    Assign {
        owner: Owner,
        stat: String,
        operator: &'static str,
        value: Formula,
    },
    Let(String, Formula),
    Again,
    Then(String),
    Skip,
    Swap,
    Draw(Formula),
    Discard,
    Exhaust,
    /// The Uses of one move, or of all.
    Restore(Option<String>),
}

pub const COMPARISONS: [&str; 8] = ["=", "==", "!=", "<>", "<", "<=", ">", ">="];
const ASSIGNMENTS: [&str; 4] = ["=", "+=", "-=", "*="];

impl Formula {
    pub fn whole(number: i64) -> Self {
        Self::Number(number.into())
    }

    /// N/100, if the formula is a bare `N%`.
    pub fn bare_percent(&self) -> Option<RBig> {
        let Self::Percent(inner) = self else { return None };
        let Self::Number(number) = &**inner else { return None };
        Some(number / RBig::from(100))
    }
}

/// An unsigned number such as `12` or `1.5`.
pub fn decimal(text: &str) -> Option<RBig> {
    let (whole, places) = text.split_once('.').unwrap_or((text, ""));
    let digits: u64 = format!("{whole}{places}").parse().ok()?;
    Some(RBig::from(digits) / RBig::from(10u64.pow(places.len() as u32)))
}

/// A roll such as `d20`, `2d6`, `4d6kl3` or `d6!`.
pub fn dice(word: &str) -> Option<Formula> {
    let (count, rest) = word.split_once('d')?;
    let count = if count.is_empty() { 1 } else { count.parse().ok()? };
    if let Some(sides) = rest.strip_suffix('!') {
        return Some(Formula::ExplodingDice { count, sides: sides.parse().ok()? });
    }
    let (sides, keep) = match (rest.split_once("kh"), rest.split_once("kl")) {
        (Some((sides, kept)), _) => (sides, Keep::Highest(kept.parse().ok()?)),
        (_, Some((sides, kept))) => (sides, Keep::Lowest(kept.parse().ok()?)),
        _ => (rest, Keep::All),
    };
    Some(Formula::Dice { count, sides: sides.parse().ok()?, keep })
}

pub fn is_word_letter(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
}

fn tokens(cell: &str) -> Vec<String> {
    let cell = cell.to_lowercase();
    let word_length = |text: &str| text.find(|c| !is_word_letter(c)).unwrap_or(text.len());
    let starts_with_digit = |text: &str| text.starts_with(|c: char| c.is_ascii_digit());
    let mut tokens = Vec::new();
    let mut rest = cell.trim();
    while !rest.is_empty() {
        let word = word_length(rest);
        let pairs = ["..", "==", "!=", "<>", "<=", ">=", "+=", "-=", "*="];
        let explodes = rest[word..].starts_with('!') && !rest[word..].starts_with("!=");
        let length = if let Some(text) = rest.strip_prefix('"') {
            text.find('"').expect("an open quote") + 2
        } else if explodes && dice(&rest[..word]).is_some() {
            word + 1
        } else if word > 0 {
            match rest[word..].strip_prefix('.') {
                Some(places) if starts_with_digit(places) => word + 1 + word_length(places),
                _ => word,
            }
        } else if pairs.iter().any(|pair| rest.starts_with(pair)) {
            2
        } else {
            1
        };
        tokens.push(rest[..length].to_owned());
        rest = rest[length..].trim_start_matches([' ', '\r']);
    }
    tokens
}

/// Parses the cells of one book, and remembers the names that they read and assign.
#[derive(Default)]
pub struct Parser {
    pub read: BTreeSet<String>,
    pub assigned: BTreeSet<String>,
    /// The tokens left in the cell, the next one last.
    left: Vec<String>,
}

impl Parser {
    pub fn formula(&mut self, cell: &str) -> Formula {
        self.left = tokens(cell).into_iter().filter(|token| token != "\n").rev().collect();
        let formula = self.or();
        assert!(self.left.is_empty(), "cannot read {cell:?}");
        formula
    }

    pub fn statements(&mut self, cell: &str) -> Vec<Statement> {
        let tokens = tokens(cell);
        let parts = tokens.split(|token| token == ";" || token == "\n");
        parts
            .filter(|part| !part.is_empty())
            .map(|part| {
                self.left = part.iter().rev().cloned().collect();
                let action = self.action();
                let condition = self.take("if").then(|| self.or());
                assert!(self.left.is_empty(), "cannot read {cell:?}");
                Statement { action, condition }
            })
            .collect()
    }

    fn next(&mut self) -> String {
        self.left.pop().expect("the cell ends too soon")
    }

    fn take(&mut self, token: &str) -> bool {
        self.left.pop_if(|next| next == token).is_some()
    }

    fn take_any(&mut self, tokens: &[&'static str]) -> Option<&'static str> {
        tokens.iter().copied().find(|token| self.take(token))
    }

    fn expect(&mut self, token: &str) {
        assert!(self.take(token), "expected {token} before {:?}", self.left.last());
    }

    fn action(&mut self) -> Action {
        let word = self.next();
        match word.as_str() {
            "again" => Action::Again,
            "skip" => Action::Skip,
            "swap" => Action::Swap,
            "draw" => Action::Draw(self.or()),
            "discard" => Action::Discard,
            "exhaust" => Action::Exhaust,
            "then" => Action::Then(self.move_name()),
            "restore" => Action::Restore(Some(self.move_name()).filter(|name| !name.is_empty())),
            "let" => {
                let name = self.next();
                self.expect("=");
                Action::Let(name, self.or())
            }
            _ => {
                let (owner, stat) = self.name(word);
                self.assigned.insert(stat.clone());
                let operator = self.take_any(&ASSIGNMENTS).expect("not a statement");
                Action::Assign { owner, stat, operator, value: self.or() }
            }
        }
    }

    fn move_name(&mut self) -> String {
        let words = std::iter::from_fn(|| self.left.pop_if(|next| next != "if"));
        words.collect::<Vec<_>>().join(" ")
    }

    fn name(&mut self, word: String) -> (Owner, String) {
        if !self.take(".") {
            return (Owner::User, word);
        }
        let owner = match word.as_str() {
            "foe" => Owner::Foe,
            "target" => Owner::Target,
            "move" => Owner::Move,
            "it" => Owner::It,
            _ => Owner::Named(word),
        };
        (owner, self.next())
    }

    fn chain(&mut self, operators: &[&'static str], operand: fn(&mut Self) -> Formula) -> Formula {
        let mut left = operand(self);
        while let Some(operator) = self.take_any(operators) {
            left = Formula::Binary(left.into(), operator, operand(self).into());
        }
        left
    }

    fn or(&mut self) -> Formula {
        self.chain(&["or"], Self::and)
    }

    fn and(&mut self) -> Formula {
        self.chain(&["and"], Self::not)
    }

    fn not(&mut self) -> Formula {
        if self.take("not") { Formula::Not(self.not().into()) } else { self.comparison() }
    }

    fn comparison(&mut self) -> Formula {
        self.chain(&COMPARISONS, Self::range)
    }

    fn range(&mut self) -> Formula {
        self.chain(&[".."], Self::sum)
    }

    fn sum(&mut self) -> Formula {
        self.chain(&["+", "-"], Self::product)
    }

    fn product(&mut self) -> Formula {
        self.chain(&["*", "/"], Self::signed)
    }

    fn signed(&mut self) -> Formula {
        match self.take_any(&["-", "+"]) {
            Some("-") => Formula::Negative(self.signed().into()),
            Some(_) => self.signed(),
            None => self.power(),
        }
    }

    fn power(&mut self) -> Formula {
        let base = self.percent();
        if self.take("^") { Formula::Binary(base.into(), "^", self.signed().into()) } else { base }
    }

    fn percent(&mut self) -> Formula {
        let value = self.value();
        if self.take("%") { Formula::Percent(value.into()) } else { value }
    }

    fn value(&mut self) -> Formula {
        let token = self.next();
        if token == "(" {
            let inner = self.or();
            self.expect(")");
            inner
        } else if token.starts_with('"') {
            Formula::Text(token.trim_matches('"').to_owned())
        } else if let Some(number) = decimal(&token) {
            Formula::Number(number)
        } else if let Some(dice) = dice(&token) {
            dice
        } else if token == "true" || token == "false" {
            Formula::whole((token == "true").into())
        } else if self.take("(") {
            let mut arguments = vec![self.or()];
            while self.take(",") {
                arguments.push(self.or());
            }
            self.expect(")");
            Formula::Call(token, arguments)
        } else {
            let (owner, name) = self.name(token);
            self.read.insert(name.clone());
            Formula::Name(owner, name)
        }
    }
}
