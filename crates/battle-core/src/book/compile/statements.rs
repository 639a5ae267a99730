//! Compiles a cell of statements.

use battle_formula::{
    Action as Written, Binary, Expr, Kind, Meaning, Name, Node, Number, Scope, Statement,
    did_you_mean, lower, lower_amount, lower_number, lower_test, text_key,
};

use super::cast::Cast;
use super::scope::{Compiler, whole};
use crate::book::parsed::moves::{Role, Script as Cell};
use crate::encounter::program::{
    Action, Follow, Formula, Instruction, Moment, ROLL, Script, Select, register,
};

impl Compiler<'_, '_> {
    pub fn script(&mut self, cell: &Option<Cell>) -> Script {
        let Some(Cell { statements, entry }) = cell else { return Script::new() };
        let script = self
            .in_cell(entry, |this| statements.iter().flat_map(|one| this.statement(one)).collect());
        self.context.locals.clear();
        script
    }

    fn statement(&mut self, Statement { action, condition, span }: &Statement) -> Vec<Instruction> {
        let test = condition
            .as_ref()
            .map(|test| Formula::new(lower_test(test, self), self.site(&test.span)));
        let is_dead = test.as_ref().is_some_and(|test| test.node == Node::whole(0));
        let (site, is_for_each) = (self.site(span), self.is_for_each_target(action));
        let (node, action) = match action {
            Written::Let(name, value) => {
                let Meaning { node, kind } = lower(value, self);
                self.context.locals.push((name.key.clone(), kind.held()));
                (node, Action::Let(ROLL + self.context.locals.len()))
            }
            Written::Assign(name, operator, value) => {
                let slot = self.slot(name);
                let node = self.branch(is_dead, |this| this.assigned(name, *operator, value));
                (node, Action::Assign(slot, *operator))
            }
            _ => {
                let formula = test.unwrap_or_else(|| Formula::new(Node::whole(1), site));
                return vec![Instruction {
                    formula,
                    action: Action::Follow(self.follow(action, span)),
                }];
            }
        };
        let guard = test.map(|formula| Instruction { formula, action: Action::Guard });
        let mut instructions = Vec::from_iter(guard);
        instructions.push(Instruction { formula: Formula::new(node, site), action });
        if is_for_each {
            let action = Action::NextTarget(instructions.len() as u32);
            instructions.push(Instruction { formula: Formula::new(Node::whole(0), site), action });
        }
        instructions
    }

    /// Whether this assigns to the target in the Effect of a move that may have several.
    fn is_for_each_target(&self, action: &Written) -> bool {
        let (Written::Assign(name, ..), Some(row)) = (action, self.context.row) else {
            return false;
        };
        let is_target = match name.owner.as_deref() {
            Some("foe") => Cast::is_foe_the_target(row),
            owner => owner == Some("target"),
        };
        is_target
            && row.aim.select == Select::All
            && self.context.target.group.len() > 1
            && self.context.knows.dealt == Some(register::ALL_DEALT)
    }

    /// What comes to the index of the register that a name stands for.
    fn slot(&mut self, name: &Name) -> Node {
        let names = &self.cast.parsed.names;
        let cure = if name.key == "incoming" && self.local(name).is_none() {
            let is_known = self.name(name).node != Node::Broken;
            return if is_known { Node::whole(register::INCOMING as i64) } else { Node::Broken };
        } else if self.is_stat(name) {
            let Some(who) = self.owner(name) else { return Node::Broken };
            let slot =
                |this: &mut Self, fighter: usize| match this.slots[fighter].stats.get(&name.key) {
                    Some(&index) => whole(Node::whole(index as i64)),
                    None => Meaning::BROKEN,
                };
            return self.for_whoever(who, slot).node;
        } else if self.local(name).is_some() {
            "write let before it again"
        } else if names.bound(&name.key).is_some() {
            "bounds are fixed, so change the stat itself"
        } else {
            "only a stat or incoming can"
        };
        self.refuse(&name.span, format!("{} cannot be assigned", name.typed), cure).node
    }

    fn assigned(&mut self, name: &Name, operator: Option<Binary>, value: &Expr) -> Node {
        let is_lost =
            matches!(value.kind, Kind::Number(part) if Number::ZERO < part && part < Number::ONE);
        if is_lost && matches!(operator, None | Some(Binary::Add)) {
            let problem = format!("{} holds whole numbers, so this would count as 0", name.typed);
            let cure = "count in tenths or hundredths, and divide where it is read";
            return self.refuse(&value.span, problem, cure).node;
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

    fn follow(&mut self, action: &Written, span: &battle_formula::Span) -> Follow {
        let role = self.context.row.map_or(Role::Choice, |row| row.role);
        let (is_move, is_start) =
            (!matches!(role, Role::Trigger(_)), role == Role::Trigger(Moment::Start));
        let (problem, cure) = match action {
            Written::Skip if is_start => return Follow::Skip,
            Written::Skip => {
                ("skip works only in a start trigger", "set a status here, and skip on it there")
            }
            _ if is_move && self.cast.parsed.rules.is_simultaneous => (
                "in simultaneous turns a move cannot use again or then",
                "use Hits, or a start trigger",
            ),
            Written::Again if is_move => return Follow::Again,
            Written::Then(name, span) if is_move || is_start => return self.sequel(name, span),
            Written::Again => ("again works only in a move", "put it in a move's Effect"),
            _ => (
                "then works only in a move or a start trigger",
                "set a status here, and act on it there",
            ),
        };
        self.refuse(span, problem, cure);
        Follow::Nothing
    }

    fn sequel(&mut self, name: &str, span: &battle_formula::Span) -> Follow {
        let member = &self.cast.members[self.context.user];
        if let Some(index) = member.find_move(name) {
            return Follow::Then(index as u32);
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
        Follow::Nothing
    }
}
