//! What statements do.

use super::chances::Chances;
use super::evaluate::{Scope, Value};
use super::formula::{Action, Formula, Owner, Statement};
use super::numbers::{arithmetic, round_down};
use super::position::{Pending, Position, Reaction};
use super::sheets::{Event, Kind, Whose};

impl Scope<'_> {
    /// Runs a cell of statements to its end, whoever falls on the way.
    pub fn run(self, cell: &[Statement], position: Position) -> Chances<Position> {
        self.run_on(&[self.target], cell, position)
    }

    /// The same, where a statement that changes the target is run for each of `targets`.
    pub fn run_on(self, targets: &[usize], cell: &[Statement], at: Position) -> Chances<Position> {
        let outcomes = Chances::certain(at).then_each(cell, |position, statement| {
            let scopes = self.one_for_each_run(&statement.action, targets, &position);
            Chances::certain(position).then_each(scopes, |now, scope| scope.run_one(statement, now))
        });
        outcomes.map(|position| Position { named: Default::default(), ..position })
    }

    fn one_for_each_run(self, action: &Action, targets: &[usize], at: &Position) -> Vec<Self> {
        let Action::Assign { owner, .. } = action else { return vec![self] };
        if let Owner::Named(group) = owner {
            let members = self.group(group, at).expect("no such group").into_iter();
            members.map(|member| Self { member: Some(member), ..self }).collect()
        } else if *owner == Owner::Target || (*owner == Owner::Foe && self.foe == self.target) {
            targets.iter().map(|&target| self.aimed_at(target)).collect()
        } else {
            vec![self]
        }
    }

    fn run_one(self, statement: &Statement, position: Position) -> Chances<Position> {
        let Some(test) = &statement.condition else { return self.act(&statement.action, position) };
        self.holds(test, &position).then(|holds| match holds {
            true => self.act(&statement.action, position.clone()),
            false => Chances::certain(position.clone()),
        })
    }

    fn act(self, action: &Action, mut position: Position) -> Chances<Position> {
        let user = self.user;
        match action {
            Action::Again => position.fighters[user].pending = Some(Pending::Again),
            Action::Skip => position.fighters[user].pending = Some(Pending::Skip),
            Action::Then(name) => self.go_on_with(name, &mut position),
            Action::Swap => self.book.swap(&mut position, user, self.target),
            Action::Discard => position.fighters[user].cards.discard_hand(),
            Action::Exhaust => position.fighters[user].cards.exhaust(),
            Action::Restore(name) => position.fighters[user].times_used.retain(|&row, _| {
                name.as_ref().is_some_and(|name| self.book.moves[row].name != *name)
            }),
            Action::Draw(count) => {
                let cards = &position.fighters[user].cards;
                return self.whole(count, &position).then(|count| cards.draw(count)).map(|cards| {
                    let mut after = position.clone();
                    after.fighters[user].cards = cards;
                    after
                });
            }
            Action::Let(name, formula) => {
                return self.value(formula, &position).map(|value| {
                    let mut after = position.clone();
                    after.named.insert(name.clone(), value);
                    after
                });
            }
            Action::Assign { owner, stat, operator, value } => {
                let owner = if let Owner::Named(_) = owner { &Owner::It } else { owner };
                return self.assign(owner, stat, operator, value, &position);
            }
        }
        Chances::certain(position)
    }

    fn kind_of_row(self) -> Kind {
        self.book.moves[self.row.unwrap()].kind
    }

    fn is_for_the_fallen(self) -> bool {
        matches!(self.kind_of_row(), Kind::Trigger(Whose::Own, Event::Fall | Event::Down))
    }

    /// `then`: the next move of the turn, or a reaction.
    fn go_on_with(self, name: &str, position: &mut Position) {
        let (book, owner) = (self.book, self.user);
        let mut rows = book.fighters[owner].moves.iter().copied();
        let row = rows.find(|&row| book.moves[row].name == name).expect("no such move");
        let is_waiting = position.reactions.iter().any(|it| (it.owner, it.row) == (owner, row));
        match (self.reaction, self.kind_of_row()) {
            (None, Kind::Choice | Kind::FollowUp | Kind::Trigger(Whose::Own, Event::Start)) => {
                position.fighters[owner].pending = Some(Pending::Then(row));
            }
            _ if is_waiting => {}
            (Some(under_way), _) => position.reactions.push_front(Reaction { row, ..under_way }),
            (None, Kind::Trigger(whose, event)) => position.reactions.push_back(Reaction {
                owner,
                row,
                attacker: (event == Event::Hit && whose != Whose::Foe).then_some(self.foe),
                even_if_fallen: self.is_for_the_fallen(),
            }),
        }
    }

    fn assign(
        self,
        owner: &Owner,
        stat: &str,
        operator: &str,
        value: &Formula,
        before: &Position,
    ) -> Chances<Position> {
        let (place, fighter) = (Formula::Name(owner.clone(), stat.to_owned()), self.fighter(owner));
        // Only Before is in no row.
        let may_raise = self.row.is_none_or(|row| {
            (self.is_for_the_fallen() && fighter == self.user)
                || (self.book.moves[row].target.group.raises_the_fallen()
                    && *owner == Owner::Target)
        });
        let values = match operator {
            "*=" => self.value(value, before),
            _ => self.value_beside(value, &place, before),
        };
        values.map(|value| {
            let mut after = before.clone();
            let texts = &mut after.fighters[fighter].texts;
            texts.remove(stat);
            let new = round_down(match (value, operator.trim_end_matches('=')) {
                (Value::Text(text), "") => {
                    texts.extend((!text.is_empty()).then(|| (stat.to_owned(), text)));
                    return after;
                }
                (value, "") => value.number(),
                (value, sign) => {
                    arithmetic(&self.number(&place, before).only(), sign, &value.number())
                }
            });
            match self.stored_index(stat) {
                Some(stat) if may_raise => self.book.store_or_raise(&mut after, fighter, stat, new),
                Some(stat) => self.book.store(&mut after, fighter, stat, new),
                None => after.incoming = Some(new.max(0)),
            }
            self.record_hp(&mut after, fighter, before.hp_of(fighter));
            after
        })
    }
}
