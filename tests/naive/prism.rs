//! As much of the PRISM language as an exported duel uses, run exactly. It knows nothing of fights,
//! and panics at whatever a model checker would refuse.

use std::collections::{BTreeMap, HashMap};

use battle_core::RBig;

/// The value of each variable.
pub type State = BTreeMap<String, i64>;

type Tokens = Vec<String>;

pub struct Model {
    pub kind: String,
    pub start: State,
    /// The actions that each player controls, in a game.
    pub players: HashMap<String, Tokens>,
    ranges: HashMap<String, [i64; 2]>,
    /// Formulas, and labels under their quoted names.
    formulas: HashMap<String, Tokens>,
    commands: Vec<Command>,
}

struct Command {
    action: String,
    /// `GUARD -> CHANCE : (x' = VALUE) & … + …`
    tokens: Tokens,
}

fn tokens(model: &str) -> Tokens {
    let code: Vec<_> = model.lines().filter_map(|line| line.split("//").next()).collect();
    let code = code.join("\n").replace("..", " to ");
    let (mut rest, mut tokens) = (code.as_str(), Vec::new());
    let is_word = |c: char| c.is_ascii_alphanumeric() || "_.\"".contains(c);
    while !rest.trim_start().is_empty() {
        rest = rest.trim_start();
        let word = rest.find(|c| !is_word(c)).unwrap_or(rest.len());
        let sign = if rest.starts_with("->") || rest.starts_with(">=") { 2 } else { 1 };
        let (token, after) = rest.split_at(if word > 0 { word } else { sign });
        tokens.push(token.to_owned());
        rest = after;
    }
    tokens
}

impl Model {
    pub fn parse(text: &str) -> Self {
        let tokens = tokens(text);
        let mut model = Self {
            kind: tokens[0].clone(),
            start: State::new(),
            players: HashMap::new(),
            ranges: HashMap::new(),
            formulas: HashMap::new(),
            commands: Vec::new(),
        };
        for statement in tokens[1..].split(|token| token == ";" || token == "endplayer") {
            let words: Vec<_> = statement.iter().map(String::as_str).collect();
            model.declare(&words);
        }
        model
    }

    fn declare(&mut self, words: &[&str]) {
        let owned = |words: &[&str]| words.iter().map(|&word| word.to_owned()).collect();
        match *words {
            ["module", _, ref rest @ ..] | ["endmodule", ref rest @ ..] => self.declare(rest),
            ["rewards", "\"levels\"", ref guard @ .., ":", "1"] => {
                self.formulas.insert("\"levels\"".into(), owned(guard));
            }
            ["endrewards"] => {}
            ["player", name, ref actions @ ..] => {
                _ = self.players.insert(name.into(), owned(actions))
            }
            ["formula" | "label", name, "=", ref rest @ ..] => {
                assert!(self.formulas.insert(name.into(), owned(rest)).is_none());
            }
            [name, ":", "[", low, "to", high, "]", "init", start] => {
                self.ranges.insert(name.into(), [low, high].map(|end| end.parse().unwrap()));
                self.start.insert(name.into(), start.parse().unwrap());
            }
            ["[", action, "]", ref rest @ ..] => {
                self.commands.push(Command { action: action.into(), tokens: owned(rest) });
            }
            _ => panic!("this is no statement: {words:?}"),
        }
    }

    /// Whether a formula, a label or the guard of a reward holds.
    pub fn holds(&self, name: &str, state: &State) -> bool {
        !Reader { model: self, state, rest: &self.formulas[name] }.whole().is_zero()
    }

    /// The action and the outcomes of each command that is enabled.
    pub fn choices(&self, state: &State) -> Vec<(&str, BTreeMap<State, RBig>)> {
        let enabled = self.commands.iter().filter_map(|Command { action, tokens }| {
            let mut reader = Reader { model: self, state, rest: tokens };
            (!reader.formula().is_zero()).then(|| (action.as_str(), reader.updates()))
        });
        enabled.collect()
    }
}

/// Works out tokens as it reads them. True is 1.
struct Reader<'a> {
    model: &'a Model,
    state: &'a State,
    rest: &'a [String],
}

/// From the loosest to the tightest. `!` binds more loosely than a comparison.
const OPERATORS: &[&[&str]] = &[&["|"], &["&"], &["=", ">=", ">"], &["+", "-"], &["*", "/"]];
const COMPARISONS: usize = 2;

impl Reader<'_> {
    fn next(&mut self) -> String {
        self.rest.split_off_first().unwrap().clone()
    }

    fn eat(&mut self, token: &str) -> bool {
        self.rest.first().is_some_and(|first| first == token) && !self.next().is_empty()
    }

    fn expect(&mut self, tokens: &[&str]) {
        tokens.iter().for_each(|token| assert_eq!(self.next(), *token));
    }

    fn whole(&mut self) -> RBig {
        let value = self.formula();
        assert!(self.rest.is_empty(), "{:?} is left over", self.rest);
        value
    }

    fn updates(&mut self) -> BTreeMap<State, RBig> {
        self.expect(&["->"]);
        let mut outcomes = BTreeMap::<State, RBig>::new();
        loop {
            let is_sure = self.rest.len() == 1 || self.rest[2] == "'";
            let chance = if is_sure { RBig::ONE } else { self.formula() };
            assert!(is_sure || self.eat(":"));
            let next = self.assignments();
            if !chance.is_zero() {
                let is_within = |(name, value): (&String, &i64)| {
                    (self.model.ranges[name][0]..=self.model.ranges[name][1]).contains(value)
                };
                assert!(next.iter().all(is_within), "{next:?} is out of range");
                *outcomes.entry(next).or_default() += chance;
            }
            if !self.eat("+") {
                assert!(self.rest.is_empty(), "{:?} is left over", self.rest);
                return outcomes;
            }
        }
    }

    fn assignments(&mut self) -> State {
        let mut next = self.state.clone();
        let mut has_more = !self.eat("true");
        while has_more {
            self.expect(&["("]);
            let name = self.next();
            self.expect(&["'", "="]);
            *next.get_mut(&name).unwrap() = self.formula().floor().try_into().unwrap();
            self.expect(&[")"]);
            has_more = self.eat("&");
        }
        next
    }

    fn formula(&mut self) -> RBig {
        let test = self.chain(0);
        if !self.eat("?") {
            return test;
        }
        let (yes, (), no) = (self.formula(), self.expect(&[":"]), self.formula());
        if test.is_zero() { no } else { yes }
    }

    fn chain(&mut self, level: usize) -> RBig {
        let truth = |holds: bool| RBig::from(u8::from(holds));
        let Some(operators) = OPERATORS.get(level) else { return self.value() };
        if level == COMPARISONS && self.eat("!") {
            return truth(self.chain(level).is_zero());
        }
        let mut left = self.chain(level + 1);
        while let Some(operator) = operators.iter().find(|operator| self.eat(operator)) {
            let right = self.chain(level + 1);
            left = match *operator {
                "|" => truth(!left.is_zero() || !right.is_zero()),
                "&" => truth(!left.is_zero() && !right.is_zero()),
                "=" => truth(left == right),
                ">=" => truth(left >= right),
                ">" => truth(left > right),
                "+" => left + right,
                "-" => left - right,
                "*" => left * right,
                _ => left / right,
            };
        }
        left
    }

    fn value(&mut self) -> RBig {
        let token = self.next();
        if token == "(" {
            return (self.formula(), self.expect(&[")"])).0;
        } else if self.eat("(") {
            let (a, (), b) = (self.formula(), self.expect(&[","]), self.formula());
            self.expect(&[")"]);
            return match token.as_str() {
                "min" => a.min(b),
                "max" => a.max(b),
                "mod" => &a - RBig::from((&a / &b).floor()) * b,
                _ => panic!("there is no function {token}"),
            };
        }
        match (self.state.get(&token), self.model.formulas.get(&token)) {
            (Some(&value), _) => value.into(),
            (_, Some(formula)) => Reader { rest: formula, ..*self }.whole(),
            _ => token.strip_suffix(".0").unwrap_or(&token).parse().unwrap(),
        }
    }
}
