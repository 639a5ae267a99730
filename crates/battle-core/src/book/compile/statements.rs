//! Compiles a cell of statements.

use battle_formula::{
    Action as Written, Binary, Expr, Meaning, Name, Node, Percent, Scope, Statement, did_you_mean,
    lower, lower_amount, lower_number, text_key,
};

use super::scope::Compiler;
use crate::book::parsed::moves::{Role, Script as Cell};
use crate::encounter::program::{
    Action, Follow, Formula, Instruction, Moment, ROLL, Script, register,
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
            .map(|test| Formula::new(lower_number(test, self).node, self.site(&test.span)));
        let is_dead = test.as_ref().is_some_and(|test| test.node == Node::whole(0));
        let site = self.site(span);
        let (node, action) = match action {
            Written::Let(name, value) => {
                let node = lower(value, self).node;
                self.context.locals.push(name.key.clone());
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
        guard
            .into_iter()
            .chain([Instruction { formula: Formula::new(node, site), action }])
            .collect()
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
                    Some(&index) => Node::whole(index as i64).into(),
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
        if self.is_stat(name) && operator != Some(Binary::Multiply) {
            return lower_amount(value, name, self);
        }
        let meaning = lower_number(value, self);
        if meaning.percent != Percent::None && operator != Some(Binary::Multiply) {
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
