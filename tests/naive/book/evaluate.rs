//! What formulas come to.

use battle_core::RBig;

use super::chances::Chances;
use super::formula::{COMPARISONS, Formula, Owner};
use super::numbers::{apply, arithmetic, roll, roll_exploding, round_down};
use super::position::{Position, Reaction};
use super::sheets::Book;

#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Value {
    Number(RBig),
    Text(String),
}

impl Value {
    pub fn whole(number: impl Into<i64>) -> Self {
        Self::Number(number.into().into())
    }

    pub fn number(self) -> RBig {
        match self {
            Self::Number(number) => number,
            Self::Text(text) => panic!("arithmetic on the text {text:?}"),
        }
    }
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
    /// Who `it` is in a group, and what `it` is in `reroll`.
    pub member: Option<usize>,
    pub first_try: Option<&'a Value>,
    /// Set if the cell's move is being made as a reaction.
    pub reaction: Option<Reaction>,
}

impl<'a> Scope<'a> {
    /// The user as its own target, against the first enemy who stands in `position`.
    pub fn new(book: &'a Book, position: &Position, user: usize) -> Self {
        let enemies = || book.team(1 - book.fighters[user].side);
        let foe = enemies().find(|&enemy| position.stands(enemy)).or(enemies().next());
        Self { foe: foe.unwrap(), ..Self::alone(book, user) }
    }

    /// For formulas that read only the user.
    pub fn alone(book: &'a Book, user: usize) -> Self {
        Self {
            book,
            user,
            target: user,
            foe: user,
            row: None,
            roll: None,
            dealt: None,
            member: None,
            first_try: None,
            reaction: None,
        }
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
            Formula::Name(owner, name) => self.name(owner, name, position),
            Formula::Dice { count, sides, keep } => roll(*count, *sides, *keep),
            Formula::ExplodingDice { count, sides } => roll_exploding(*count, *sides),
            Formula::Percent(inner) => number(inner).map(|n| Value::Number(n / RBig::from(100))),
            Formula::Negative(inner) => number(inner).map(|n| Value::Number(-n)),
            Formula::Not(inner) => self.holds(inner, position).map(|holds| Value::whole(!holds)),
            Formula::Binary(left, operator, right) => self.binary(left, operator, right, position),
            Formula::Call(function, arguments) => self.call(function, arguments, position),
        }
    }

    pub fn fighter(self, owner: &Owner) -> usize {
        match owner {
            Owner::User => self.user,
            Owner::Foe => self.foe,
            Owner::Target => self.target,
            Owner::It => self.member.expect("no group here"),
            Owner::Named(name) => match self.book.groups[name][..] {
                [one] => one,
                _ => panic!("{name} is not one fighter"),
            },
            Owner::Move => panic!("a move is no fighter"),
        }
    }

    /// The members in table order, if `name` is that of a group.
    pub fn group(self, name: &str, position: &Position) -> Option<Vec<usize>> {
        let (book, side) = (self.book, self.book.fighters[self.user].side);
        match name {
            "allies" => Some(book.allies(position, self.user)),
            "foes" => Some(book.foes(position, self.user)),
            "team" => Some(book.team(side).collect()),
            "foe_team" => Some(book.team(1 - side).collect()),
            _ => book.groups.get(name).cloned(),
        }
    }

    pub fn stored_index(self, name: &str) -> Option<usize> {
        self.book.stored.iter().position(|stat| stat == name)
    }

    fn name(self, owner: &Owner, name: &str, position: &Position) -> Chances<Value> {
        let book = self.book;
        if *owner == Owner::Move {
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
        if let Some(text) = state.texts.get(name) {
            return Chances::certain(Value::Text(text.clone()));
        } else if let Some(stat) = self.stored_index(name) {
            return Chances::certain(Value::whole(state.stats[stat]));
        }
        let move_name = |row: Option<usize>| {
            Value::Text(row.map_or(String::new(), |row| book.moves[row].name.clone()))
        };
        Chances::certain(match name {
            "name" => Value::Text(book.fighters[fighter].name.clone()),
            "last_move" => move_name(state.last_move),
            "choice" => move_name(state.choice),
            "times_fallen" => Value::whole(state.times_fallen),
            "hand" => Value::whole(state.cards.hand.len() as i64),
            "allies" => Value::whole(book.allies(position, fighter).len() as i64),
            "foes" => Value::whole(book.foes(position, fighter).len() as i64),
            "round" => Value::whole(position.round),
            "roll" => self.roll.expect("no roll here").clone(),
            "it" => self.first_try.expect("no reroll here").clone(),
            "dealt" => Value::whole(self.dealt.expect("nothing dealt here")),
            "incoming" => Value::whole(position.incoming.expect("nothing incoming here")),
            _ => panic!("{name} names nothing"),
        })
    }

    /// The value of `formula`, but a bare `N%` is a share of the Max of `beside` if that is a stat.
    pub fn value_beside(
        self,
        formula: &Formula,
        beside: &Formula,
        at: &Position,
    ) -> Chances<Value> {
        if let (Some(share), Formula::Name(owner, name)) = (formula.bare_percent(), beside)
            && *owner != Owner::Move
            && let Some(stat) = self.stored_index(name)
        {
            let max = self.book.fighters[self.fighter(owner)].stored[stat].max;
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
            let fighter = &self.book.fighters[self.fighter(owner)];
            let is_called_so = fighter.name == *text || fighter.row_name == *text;
            Chances::certain(Value::whole(is_called_so == (operator == "=")))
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
            ("count" | "any" | "all" | "sum" | "highest" | "lowest", [over, each]) => {
                self.members(over, at).then(|members| self.gather(function, &members, each, at))
            }
            ("reroll", [result, test]) => self.value(result, at).then(|first| {
                Scope { first_try: Some(&first), ..self }.holds(test, at).then(
                    |holds| match holds {
                        true => self.value(result, at),
                        false => Chances::certain(first.clone()),
                    },
                )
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

    /// Who `it` is at each go: a member of the group, or in a pool of dice, whoever it was already.
    fn members(self, over: &Formula, at: &Position) -> Chances<Vec<Option<usize>>> {
        if let Formula::Name(Owner::User, name) = over
            && let Some(members) = self.group(name, at)
        {
            return Chances::certain(members.into_iter().map(Some).collect());
        }
        self.whole(over, at).map(|size| (0..size).map(|_| self.member).collect())
    }

    fn gather(
        self,
        function: &str,
        members: &[Option<usize>],
        each: &Formula,
        at: &Position,
    ) -> Chances<Value> {
        let totals = members.iter().fold(Chances::certain(None), |totals, &member| {
            let scope = Self { member, ..self };
            let values = match function {
                "count" | "any" | "all" => scope.holds(each, at).map(|it| u8::from(it).into()),
                _ => scope.number(each, at),
            };
            totals.then(|total: Option<RBig>| {
                values.clone().map(|value| match (total.clone(), function) {
                    (None, _) => Some(value),
                    (Some(total), "count" | "sum") => Some(total + value),
                    (Some(total), "any" | "highest") => Some(total.max(value)),
                    (Some(total), _) => Some(total.min(value)),
                })
            })
        });
        totals.map(|total| total.map_or(Value::whole(function == "all"), Value::Number))
    }
}

fn compare(left: Value, operator: &str, right: Value) -> bool {
    // A stat with no text in it reads as 0, which a blank text equals.
    let is_blank = |value: &Value| match value {
        Value::Number(number) => *number == RBig::ZERO,
        Value::Text(text) => text.is_empty(),
    };
    let are_equal = left == right || (is_blank(&left) && is_blank(&right));
    match operator {
        "=" | "==" => are_equal,
        "!=" | "<>" => !are_equal,
        "<" => left.number() < right.number(),
        "<=" => left.number() <= right.number(),
        ">" => left.number() > right.number(),
        ">=" => left.number() >= right.number(),
        _ => unreachable!(),
    }
}
