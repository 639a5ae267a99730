//! Compiles a cell of statements.

use battle_formula::{
    Action as Written, Binary, Expr, It, Kind, Meaning, Name, Node, Number, Scope, Site, Span,
    Type, did_you_mean, lower, lower_amount, lower_number, lower_test, name_key, text_key,
};

use super::cast::Cast;
use super::scope::{Compiler, Who};
use crate::book::parsed::moves::{Role, Script as Cell};
use crate::book::parsed::names::HAND;
use crate::encounter::formula::Formula;
use crate::encounter::moves::{Action, Among, Cue, Moment, ROLL, Script, Statement, Whose};
use crate::encounter::op::{Assignment, Cause, Change, Slot};
use crate::encounter::register;

/// The parts of an assignment as it was written.
#[derive(Clone, Copy)]
struct Equation<'a> {
    name: &'a Name,
    operator: Option<Binary>,
    value: &'a Expr,
    condition: Option<&'a Expr>,
    span: &'a Span,
}

impl Compiler<'_, '_> {
    pub fn script(&mut self, cell: &Option<Cell>) -> Script {
        let Some(Cell { statements, entry }) = cell else { return Script::new() };
        let script = self.in_cell(entry, |this| {
            statements.iter().filter_map(|one| this.statement(one)).collect()
        });
        self.context.locals.clear();
        script
    }

    /// `None` if it does nothing, or holds a mistake.
    fn statement(&mut self, statement: &battle_formula::Statement) -> Option<Statement> {
        let (condition, span) = (statement.condition.as_ref(), &statement.span);
        if let Written::Assign(name, operator, value) = &statement.action {
            return self.assignments(Equation {
                name,
                operator: *operator,
                value,
                condition,
                span,
            });
        }
        let (condition, site) = (self.test(condition), self.site(span));
        let action = match &statement.action {
            Written::Let(name, value) => {
                let Meaning { node, kind } = lower(value, self);
                self.context.locals.push((name.key.clone(), kind.held()));
                Action::Let(ROLL + self.context.locals.len(), Formula::new(node, site))
            }
            action => match self.misplaced(action) {
                Some((problem, cure)) => {
                    self.refuse(span, problem, cure);
                    return None;
                }
                None => match action {
                    Written::Then(name, span) => Action::Then(self.sequel(name, span)?),
                    Written::Draw(count) => {
                        Action::Draw(Formula::new(lower_number(count, self).node, site))
                    }
                    Written::Swap => Action::Swap(self.context.target.register),
                    Written::Discard => Action::Discard,
                    Written::Exhaust => Action::Exhaust,
                    Written::Again => Action::Again,
                    Written::Restore(name) => {
                        self.restoration(name.as_ref().map(|(name, _)| name.as_str()))
                    }
                    _ => Action::Skip,
                },
            },
        };
        Some(Statement { condition, action }).filter(|it| !is_never(&it.condition))
    }

    /// Gives back the Uses of the user's move with this name, if it has one, or else of all.
    fn restoration(&self, name: Option<&str>) -> Action {
        let user = self.context.user;
        let meant = self.slots[user]
            .uses
            .iter()
            .filter(|(key, ..)| name.is_none_or(|name| name_key(name) == *key));
        let each = meant.map(|&(_, index, most)| {
            let most = Formula::new(Node::whole(most), Site::default());
            let action = Action::Assign(Assignment::new(
                Slot::fixed(index),
                Change::Set,
                most,
                Cause::Effect,
            ));
            (user, Statement { condition: None, action })
        });
        Action::ForMembers(false, each.collect())
    }

    fn test(&mut self, condition: Option<&Expr>) -> Option<Formula> {
        condition.map(|test| Formula::new(lower_test(test, self), self.site(&test.span)))
    }

    /// An assignment to one fighter, to each target of an Effect, or to each of a group.
    fn assignments(&mut self, equation: Equation<'_>) -> Option<Statement> {
        let (name, context) = (equation.name, &self.context);
        let Some(group) =
            name.owner.as_deref().filter(|it| !["foe", "target", "move"].contains(it))
        else {
            let row = context.row?;
            let is_target = name
                .owner
                .as_deref()
                .is_some_and(|it| it == "target" || Cast::is_foe_the_target(row));
            let is_effect = context.knows.dealt == Some(register::ALL_DEALT);
            let is_for_each =
                is_target && is_effect && row.aim.count > 1 && context.target.group.len() > 1;
            let one = self.assignment(equation)?;
            return Some(if is_for_each {
                Statement { condition: None, action: Action::ForTargets(one.into()) }
            } else {
                one
            });
        };
        let Some(named) = self.cast.named(context.user, group) else {
            let typed = self.typed(&name.span);
            return self.refuse_owner(name, typed.split('.').next().unwrap_or_default());
        };
        let name = &Name { owner: Some("it".into()), ..name.clone() };
        // A member may fall to the statement itself, but is forgotten only at a pick.
        self.group_stands = named.must_stand;
        let each = named.members.iter().filter_map(|member| {
            let one = self
                .with_it(It::Member(member), |this| this.assignment(Equation { name, ..equation }));
            Some((member, one?))
        });
        Some(Statement {
            condition: None,
            action: Action::ForMembers(named.must_stand, each.collect()),
        })
    }

    fn assignment(&mut self, equation: Equation<'_>) -> Option<Statement> {
        let Equation { name, operator, span, .. } = equation;
        let (condition, site) = (self.test(equation.condition), self.site(span));
        let slot = self.slot(name);
        let mut node = self.branch(is_never(&condition), |this| this.assigned(equation));
        let ((slot, who), row) = (slot.filter(|_| !is_never(&condition))?, self.context.row?);
        let change = match operator {
            Some(Binary::Add) => Change::Add,
            Some(Binary::Subtract) => Change::Subtract,
            Some(operator) => {
                node = self.name(name).node.binary(operator, node, site);
                Change::Set
            }
            None => Change::Set,
        };
        let revives = name.key == "hp"
            && match row.role {
                _ if row.is_before() => true,
                Role::Trigger(cue) => {
                    cue.is_posthumous() && who.group == Who::one(self.context.user).group
                }
                _ => row.aim.among.revives() && name.owner.as_deref() == Some("target"),
            };
        let assignment = Assignment::new(slot, change, Formula::new(node, site), Cause::Effect);
        Some(Statement { condition, action: Action::Assign(Assignment { revives, ..assignment }) })
    }

    /// The register that a name stands for, and whose it is.
    fn slot(&mut self, name: &Name) -> Option<(Slot, Who)> {
        let names = &self.cast.parsed.names;
        let has_cards = || self.cast.parsed.moves.iter().any(|row| row.cards.is_some());
        let cure = if name.key == "incoming" && self.local(name).is_none() {
            let is_known = self.name(name).node != Node::Broken;
            return is_known
                .then(|| (Slot::fixed(register::INCOMING), Who::one(self.context.user)));
        } else if name.key == HAND && has_cards() {
            "it counts the cards in the hand, so write draw or discard"
        } else if self.is_stat(name) {
            let lingering = self.lingering;
            let who = self.owner(name).filter(|who| !who.group.is_empty())?;
            self.lingering = lingering;
            let register =
                |fighter: usize| self.slots[fighter].stats.get(&name.key).copied().unwrap_or(0);
            return Some((Slot::of_whoever(who.register, who.group, register), who));
        } else if self.local(name).is_some() {
            "write let before it again"
        } else if names.bound(&name.key).is_some() {
            "bounds are fixed, so change the stat itself"
        } else {
            "only a stat or incoming can"
        };
        self.refuse(&name.span, format!("{} cannot be assigned", name.typed), cure);
        None
    }

    fn assigned(&mut self, Equation { name, operator, value, .. }: Equation<'_>) -> Node {
        let is_lost =
            matches!(value.kind, Kind::Number(part) if Number::ZERO < part && part < Number::ONE);
        let (typed, holds_text) = (&name.typed, self.is_stat(name) && self.holds_text(&name.key));
        if is_lost && matches!(operator, None | Some(Binary::Add)) {
            let problem = format!("{typed} holds whole numbers, so this would count as 0");
            let cure = "count in tenths or hundredths, and divide where it is read";
            return self.refuse(&value.span, problem, cure).node;
        } else if holds_text {
            let Meaning { node, kind } = lower(value, self);
            if kind == Type::Text || node == Node::Broken {
                return node;
            }
            let problem = format!("{typed} holds text, and this may be a number");
            return self.refuse(&value.span, problem, "put it in quotes, or use another stat").node;
        } else if operator.is_none() && matches!(value.kind, Kind::Text(_)) {
            let problem = format!("{typed} holds numbers, and this is text");
            return self
                .refuse(
                    &value.span,
                    problem,
                    "a stat holds text or numbers, never both: use another for the text",
                )
                .node;
        } else if self.is_stat(name) && operator != Some(Binary::Multiply) {
            return lower_amount(value, name, self);
        }
        let meaning = lower_number(value, self);
        if meaning.kind.is_share() && operator != Some(Binary::Multiply) {
            return self
                .refuse(&value.span, "this is a share of nothing", "write it like incoming *= 50%")
                .node;
        }
        meaning.node
    }

    /// The problem and the cure, if a statement cannot work in this row.
    fn misplaced(&self, action: &Written) -> Option<(&'static str, &'static str)> {
        let (row, ways, parsed) = (self.context.row?, self.context.ways, self.cast.parsed);
        let is_move = !matches!(row.role, Role::Trigger(_));
        let is_picked_in_secret =
            parsed.rules.is_simultaneous && (ways.by_choice || ways.as_sequel);
        let may_reach_reserve = match row.role {
            Role::Trigger(cue) => cue.whose == Whose::Ally,
            _ => [Among::Reserves, Among::Team].contains(&row.aim.among),
        };
        Some(match action {
            Written::Restore(_) if !row.is_before() => (
                "restore works only between encounters",
                "put it in the column Before of Encounters",
            ),
            Written::Then(..) if row.is_before() => {
                ("nobody makes a move in Before", "use then in a fight start trigger")
            }
            Written::Skip if row.role != Role::Trigger(Cue::own(Moment::Start)) => {
                ("skip works only in a start trigger", "set a status here, and skip on it there")
            }
            Written::Again if !is_move => {
                ("again works only in a move", "put it in a move's Effect")
            }
            Written::Again | Written::Then(..) if is_picked_in_secret => (
                "in simultaneous turns a move cannot use again or then",
                "use Hits, or a start trigger",
            ),
            Written::Again if ways.as_reaction => (
                "a reaction can reach this move, and has no turn to go on with",
                "write then and a move in place of again",
            ),
            Written::Swap if parsed.rules.is_timed => (
                "timed turns have no order to swap places in",
                "write target.in_reserve = 0; in_reserve = 1",
            ),
            Written::Swap if !may_reach_reserve => (
                "swap does nothing, as its target is never in reserve here",
                "put it in a move whose Target is reserve",
            ),
            Written::Exhaust if row.cards.is_none() => {
                ("exhaust works only in a card's move", "give the move a number of Cards")
            }
            Written::Draw(_) | Written::Discard if !parsed.names.has_cards => {
                ("no move is a card", "add the column Cards to Moves, with the copies of each")
            }
            _ => return None,
        })
    }

    fn sequel(&mut self, name: &str, span: &Span) -> Option<u32> {
        let member = &self.cast.members[self.context.user];
        if let Some(index) = member.find_move(name) {
            return Some(index as u32);
        }
        let cure = match member.rows.iter().any(|row| text_key(&row.name) == text_key(name)) {
            true => {
                "that row is a trigger; write then in its Trigger cell to make it a move".into()
            }
            false => did_you_mean(name, member.moves().take(200).map(|row| &row.name))
                .unwrap_or("add it".into()),
        };
        self.refuse(
            span,
            format!("{} has no move called \"{name}\"", member.row.billing.own_name),
            &cure,
        );
        None
    }
}

fn is_never(condition: &Option<Formula>) -> bool {
    condition.as_ref().is_some_and(|test| test.node == Node::whole(0))
}
