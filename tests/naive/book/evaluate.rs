//! What formulas come to, and what statements do.

use battle_core::RBig;

use super::chances::Chances;
use super::formula::{Action, COMPARISONS, Formula, Keep, Owner, Statement};
use super::position::{Pending, Position};
use super::sheets::Book;

#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Value {
    Number(RBig),
    Text(String),
}

impl Value {
    fn whole(number: impl Into<i64>) -> Self {
        Self::Number(number.into().into())
    }

    pub fn number(self) -> RBig {
        match self {
            Self::Number(number) => number,
            Self::Text(text) => panic!("arithmetic on the text {text:?}"),
        }
    }
}

pub fn round_down(number: RBig) -> i64 {
    number.floor().try_into().expect("overflow")
}

/// What the names in a cell refer to.
#[derive(Clone, Copy)]
pub struct Scope<'a> {
    pub book: &'a Book,
    pub user: usize,
    pub target: usize,
    pub foe: usize,
    /// The row of Moves that the cell is in.
    pub row: Option<usize>,
    pub roll: Option<&'a Value>,
    pub dealt: Option<i64>,
}

impl<'a> Scope<'a> {
    /// The user as its own target, against the first enemy who stands in `position`.
    pub fn new(book: &'a Book, position: &Position, user: usize) -> Self {
        let foe = book.foes(position, user)[0];
        Self { book, user, target: user, foe, row: None, roll: None, dealt: None }
    }

    pub fn in_row(self, row: usize) -> Self {
        Self { row: Some(row), ..self }
    }

    pub fn aimed_at(self, target: usize) -> Self {
        let foe = if self.book.are_enemies(self.user, target) { target } else { self.foe };
        Self { target, foe, ..self }
    }

    pub fn number(self, formula: &Formula, position: &Position) -> Chances<RBig> {
        self.value(formula, position).map(Value::number)
    }

    pub fn whole(self, formula: &Formula, position: &Position) -> Chances<i64> {
        self.value(formula, position).map(|value| round_down(value.number()))
    }

    pub fn holds(self, formula: &Formula, position: &Position) -> Chances<bool> {
        match formula.bare_percent() {
            Some(share) => Chances::coin(share),
            None => self.value(formula, position).map(|value| value.number() != RBig::ZERO),
        }
    }

    pub fn value(self, formula: &Formula, position: &Position) -> Chances<Value> {
        let number = |formula| self.number(formula, position);
        match formula {
            Formula::Number(number) => Chances::certain(Value::Number(number.clone())),
            Formula::Text(text) => Chances::certain(Value::Text(text.clone())),
            Formula::Name(owner, name) => self.name(*owner, name, position),
            Formula::Dice { count, sides, keep } => roll(*count, *sides, *keep),
            Formula::Percent(inner) => number(inner).map(|n| Value::Number(n / RBig::from(100))),
            Formula::Negative(inner) => number(inner).map(|n| Value::Number(-n)),
            Formula::Not(inner) => self.holds(inner, position).map(|holds| Value::whole(!holds)),
            Formula::Binary(left, operator, right) => self.binary(left, operator, right, position),
            Formula::Call(function, arguments) => self.call(function, arguments, position),
        }
    }

    fn fighter(self, owner: Owner) -> usize {
        match owner {
            Owner::User => self.user,
            Owner::Foe => self.foe,
            Owner::Target => self.target,
            Owner::Move => panic!("a move is no fighter"),
        }
    }

    fn stored_index(self, name: &str) -> Option<usize> {
        self.book.stored.iter().position(|stat| stat == name)
    }

    fn name(self, owner: Owner, name: &str, position: &Position) -> Chances<Value> {
        let book = self.book;
        if owner == Owner::Move {
            return self.value(&book.moves[self.row.unwrap()].values[name], position);
        }
        if let (Owner::User, Some(value)) = (owner, position.named.get(name)) {
            return Chances::certain(value.clone());
        }
        let fighter = self.fighter(owner);
        if let Some(formula) = book.fighters[fighter].fixed.get(name) {
            let owners_view = match book.are_enemies(self.user, fighter) {
                true => Self { user: fighter, target: self.user, foe: self.user, ..self },
                false => Self { user: fighter, ..self },
            };
            return owners_view.value(formula, position);
        }
        let state = &position.fighters[fighter];
        let move_name = |row: Option<usize>| {
            Value::Text(row.map_or(String::new(), |row| book.moves[row].name.clone()))
        };
        Chances::certain(match name {
            "name" => Value::Text(book.fighters[fighter].name.clone()),
            "last_move" => move_name(state.last_move),
            "choice" => move_name(state.choice),
            "allies" => Value::whole(book.allies(position, fighter).len() as i64),
            "foes" => Value::whole(book.foes(position, fighter).len() as i64),
            "round" => Value::whole(position.round),
            "roll" => self.roll.expect("no roll here").clone(),
            "dealt" => Value::whole(self.dealt.expect("nothing dealt here")),
            "incoming" => Value::whole(position.incoming.expect("nothing incoming here")),
            _ => match self.stored_index(name) {
                Some(stat) => Value::whole(state.stats[stat]),
                None => panic!("{name} names nothing"),
            },
        })
    }

    /// The value of `formula`, but a bare `N%` is a share of the Max of `beside` if that is a stat.
    fn value_beside(self, formula: &Formula, beside: &Formula, at: &Position) -> Chances<Value> {
        if let (Some(share), Formula::Name(owner, name)) = (formula.bare_percent(), beside)
            && *owner != Owner::Move
            && let Some(stat) = self.stored_index(name)
        {
            let max = self.book.fighters[self.fighter(*owner)].stored[stat].max;
            return Chances::certain(Value::Number(share * RBig::from(max.expect("no Max"))));
        }
        self.value(formula, at)
    }

    fn binary(
        self,
        left: &Formula,
        operator: &str,
        right: &Formula,
        at: &Position,
    ) -> Chances<Value> {
        if operator == "and" || operator == "or" {
            let decisive = operator == "or";
            let holds = self.holds(left, at).then(|left| match left == decisive {
                true => Chances::certain(decisive),
                false => self.holds(right, at),
            });
            holds.map(Value::whole)
        } else if let (Formula::Name(owner, name), Formula::Text(text)) = (left, right)
            && name == "name"
        {
            let own = &self.book.fighters[self.fighter(*owner)].name;
            let row = own.trim_end_matches(|c: char| c.is_ascii_digit() || c == ' ');
            Chances::certain(Value::whole((own == text || row == text) == (operator == "=")))
        } else if COMPARISONS.contains(&operator) {
            let rights = self.value_beside(right, left, at);
            self.value_beside(left, right, at).then(|left| {
                rights.clone().map(|right| Value::whole(compare(left.clone(), operator, right)))
            })
        } else if operator == ".." {
            let highs = self.whole(right, at);
            self.whole(left, at).then(|low| {
                highs.clone().then(|high| Chances::uniform((low..=high).map(Value::whole)))
            })
        } else {
            let rights = self.number(right, at);
            self.number(left, at).then(|left| {
                rights.clone().map(|right| Value::Number(arithmetic(&left, operator, &right)))
            })
        }
    }

    fn call(self, function: &str, arguments: &[Formula], at: &Position) -> Chances<Value> {
        match (function, arguments) {
            ("if", [test, yes, no]) => {
                self.holds(test, at).then(|holds| self.value(if holds { yes } else { no }, at))
            }
            ("count", [times, test]) => self.whole(times, at).then(|times| {
                let passes = (0..times).fold(Chances::certain(0_i64), |so_far, _| {
                    so_far.then(|count| self.holds(test, at).map(|holds| count + i64::from(holds)))
                });
                passes.map(Value::whole)
            }),
            ("pick", _) => {
                Chances::uniform(0..arguments.len()).then(|index| self.value(&arguments[index], at))
            }
            _ => {
                let mut lists = Chances::certain(Vec::new());
                for argument in arguments {
                    let values = self.value(argument, at);
                    lists = lists.then(|list| values.clone().map(|v| [&list[..], &[v]].concat()));
                }
                lists.then(|list| match (self.book.grids.get(function), &list[..]) {
                    (Some(grid), [row, column]) => {
                        self.value(&grid[&(row.clone(), column.clone())], at)
                    }
                    _ => apply(function, list.into_iter().map(Value::number).collect()),
                })
            }
        }
    }

    /// Runs a cell of statements to its end, whoever falls on the way.
    pub fn run(self, cell: &[Statement], position: Position) -> Chances<Position> {
        self.run_on(&[self.target], cell, position)
    }

    /// The same, where a statement that changes the target is run for each of `targets`.
    pub fn run_on(self, targets: &[usize], cell: &[Statement], at: Position) -> Chances<Position> {
        let mut outcomes = Chances::certain(at);
        for Statement { action, condition } in cell {
            let is_for_each = match action {
                Action::Assign { owner: Owner::Target, .. } => true,
                Action::Assign { owner: Owner::Foe, .. } => self.foe == self.target,
                _ => false,
            };
            for &target in if is_for_each { targets } else { &targets[..1] } {
                let scope = if target == self.target { self } else { self.aimed_at(target) };
                outcomes = outcomes.then(|position| match condition {
                    None => scope.act(action, &position),
                    Some(test) => scope.holds(test, &position).then(|holds| match holds {
                        true => scope.act(action, &position),
                        false => Chances::certain(position.clone()),
                    }),
                });
            }
        }
        outcomes.map(|position| Position { named: Default::default(), ..position })
    }

    fn act(self, action: &Action, before: &Position) -> Chances<Position> {
        let leave = |pending| {
            let mut after = before.clone();
            after.fighters[self.user].pending = Some(pending);
            Chances::certain(after)
        };
        match action {
            Action::Again => leave(Pending::Again),
            Action::Skip => leave(Pending::Skip),
            Action::Then(name) => {
                let mut rows = self.book.fighters[self.user].moves.iter();
                leave(Pending::Then(*rows.find(|&&r| self.book.moves[r].name == *name).unwrap()))
            }
            Action::Let(name, formula) => self.value(formula, before).map(|value| {
                let mut after = before.clone();
                after.named.insert(name.clone(), value);
                after
            }),
            Action::Assign { owner, stat, operator, value } => {
                let place = Formula::Name(*owner, stat.clone());
                let old = self.number(&place, before).only();
                let values = match *operator {
                    "*=" => self.value(value, before),
                    _ => self.value_beside(value, &place, before),
                };
                values.map(|value| {
                    let new = round_down(match operator.trim_end_matches('=') {
                        "" => value.number(),
                        sign => arithmetic(&old, sign, &value.number()),
                    });
                    let mut after = before.clone();
                    match self.stored_index(stat) {
                        Some(stat) => self.book.store(&mut after, self.fighter(*owner), stat, new),
                        None => after.incoming = Some(new.max(0)),
                    }
                    after
                })
            }
        }
    }
}

fn compare(left: Value, operator: &str, right: Value) -> bool {
    match operator {
        "=" | "==" => left == right,
        "!=" | "<>" => left != right,
        "<" => left.number() < right.number(),
        "<=" => left.number() <= right.number(),
        ">" => left.number() > right.number(),
        ">=" => left.number() >= right.number(),
        _ => unreachable!(),
    }
}

fn arithmetic(left: &RBig, operator: &str, right: &RBig) -> RBig {
    match operator {
        "+" => left + right,
        "-" => left - right,
        "*" => left * right,
        "/" => left / right,
        _ => unreachable!(),
    }
}

fn apply(function: &str, numbers: Vec<RBig>) -> Chances<Value> {
    let floor = |number: RBig| RBig::from(number.floor());
    let half = || RBig::ONE / RBig::from(2);
    Chances::certain(Value::Number(match (function, &numbers[..]) {
        ("chance", [share]) => return Chances::coin(share.clone()).map(Value::whole),
        ("dice", [count, sides]) => {
            return roll(round_down(count.clone()), round_down(sides.clone()), Keep::All);
        }
        ("min", _) => numbers.into_iter().min().unwrap(),
        ("max", _) => numbers.into_iter().max().unwrap(),
        ("floor", [x]) => floor(x.clone()),
        ("ceil", [x]) => -floor(-x),
        ("round", [x]) if *x < RBig::ZERO => -floor(half() - x),
        ("round", [x]) => floor(half() + x),
        ("abs", [x]) => x.clone().max(-x),
        ("mod", [x, divisor]) => x - divisor * floor(x / divisor),
        _ => panic!("no function {function} of {} values", numbers.len()),
    }))
}

fn roll(count: i64, sides: i64, keep: Keep) -> Chances<Value> {
    assert!(count >= 0, "{count} dice");
    let die = Chances::uniform(1..=sides);
    // A hand is the dice kept so far. Where all are kept, only their sum matters.
    let mut hands = Chances::certain(Vec::new());
    for _ in 0..count {
        hands = hands.then(|hand| {
            die.clone().map(|face| {
                let mut hand = [&hand[..], &[face]].concat();
                hand.sort_unstable();
                match keep {
                    Keep::All => vec![hand.iter().sum()],
                    Keep::Lowest(kept) => hand[..kept.min(hand.len())].to_vec(),
                    Keep::Highest(kept) => hand[hand.len().saturating_sub(kept)..].to_vec(),
                }
            })
        });
    }
    hands.map(|hand| Value::whole(hand.iter().sum::<i64>()))
}
