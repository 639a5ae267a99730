//! Compiles one fighter's move or trigger.

use battle_formula::{
    Binary, Expr, FaultKind, Kind, Meaning, Name, Node, Number, Scope, Site, Type, Unary, lower,
    lower_amount, lower_number, lower_test,
};

use super::natural::natural_crit;
use super::scope::{Compiler, Knows};
use crate::book::parsed::moves::{MoveRow, Odds, Role};
use crate::book::parsed::spelling::Written;
use crate::encounter::program::{
    Action, Among, Crit, Formula, Keeps, MAX_HITS, Moment, Move, ROLL, Trigger, register,
};

const BEFORE_DAMAGE: Knows = Knows { roll: true, dealt: None, incoming: false };
const AFTER_DAMAGE: Knows = Knows { dealt: Some(register::DEALT), ..BEFORE_DAMAGE };
const IN_EFFECT: Knows = Knows { roll: false, dealt: Some(register::ALL_DEALT), incoming: false };
const IN_HIT_TRIGGER: Knows = Knows { incoming: true, ..BEFORE_DAMAGE };

/// The registers that count a row's uses and its cooldown.
pub type Counters = [Option<usize>; 2];

impl<'p> Compiler<'_, 'p> {
    /// A cell, compiled by `compile`, or else what a blank one stands for.
    pub fn formula(
        &mut self,
        cell: Option<&Written>,
        if_blank: i64,
        compile: impl FnOnce(&mut Self, &Expr) -> Node,
    ) -> Formula {
        let Some(Written { expr, entry }) = cell else {
            return Formula::new(Node::whole(if_blank), Site::default());
        };
        self.in_cell(entry, |this| Formula::new(compile(this, expr), this.site(&expr.span)))
    }

    /// When, Weight or Prefer.
    fn sure(
        &mut self,
        cell: &Option<Written>,
        if_blank: i64,
        compile: fn(&Expr, &mut Self) -> Node,
    ) -> Formula {
        self.formula(cell.as_ref(), if_blank, |this, expr| {
            let node = compile(expr, this);
            if !node.rolls() {
                return node;
            }
            let mut span = None;
            expr.visit(&mut |part| match &part.kind {
                Kind::Dice { .. } | Kind::Range(_) => span = span.or(Some(&part.span)),
                Kind::Call(name, _)
                    if ["dice", "pick", "chance", "count"].contains(&&*name.key) =>
                {
                    span = span.or(Some(&part.span));
                }
                _ => {}
            });
            let cure = "roll in a statement, like ready = 1 if d6 >= 5 in a start trigger, and \
                        read that here";
            this.refuse(
                span.unwrap_or(&expr.span),
                "When, Weight and Prefer may not roll dice",
                cure,
            )
            .node
        })
    }

    fn condition(&mut self, cell: &Option<Odds>, if_blank: i64) -> Formula {
        self.formula(cell.as_ref().map(|odds| &odds.condition), if_blank, |this, expr| {
            let Meaning { node, kind } = lower(expr, this);
            // A grid of words and numbers has no type, and is no condition.
            if kind.is_condition()
                && (kind != Type::Unknown || node.contains(&|part| *part == Node::Broken))
            {
                return node;
            }
            let typed = cell.as_ref().map_or("", |odds| &odds.condition.entry.text);
            let cure = match typed {
                _ if typed.starts_with('+') => {
                    format!("write d20 {typed} >= foe.ac, or a share like chance(85%)")
                }
                _ if typed.len() > 60 => "put a share from 0 to 1 in chance(…)".to_owned(),
                _ if !kind.is_share() => {
                    format!("write chance(({typed}) / 100), or compare it with something")
                }
                _ => format!("write chance({typed})"),
            };
            let problem = "this is neither a percentage, a fraction nor a condition";
            this.refuse(&expr.span, problem, &cure).node
        })
    }

    /// The whole damage. If there can be a crit, its parts are left in `parts`.
    fn damage(
        &mut self,
        row: &MoveRow,
        roll: &Node,
        parts: &mut Option<Box<Crit>>,
    ) -> Option<Formula> {
        let happens = self.condition(&row.crit_chance, 0);
        let crit = happens.node.clone();
        let factor = self.branch(crit == Node::whole(0), |this| {
            this.formula(row.crit_multiplier.as_ref(), 2, |this, expr| {
                let Meaning { node, kind } = lower_number(expr, this);
                let is_less = node.constants().iter().any(|&share| share < Number::ONE);
                if kind.is_share() && is_less && this.is_reached() {
                    let problem = "this share could be added to the damage, or multiply it";
                    let cure =
                        format!("write 100% + {0} to add it, or 1 * {0}", this.typed(&expr.span));
                    return this.refuse(&expr.span, problem, &cure).node;
                }
                node
            })
            .node
        });
        Some(self.formula(Some(row.damage.as_ref()?), 0, |this, expr| {
            let (meaning, site) = (lower_number(expr, this), this.site(&expr.span));
            if meaning.kind.is_share() {
                let cure = "multiply it out, like 25% * foe.max_hp";
                return this
                    .refuse(&expr.span, "in Damage a percentage is a share of nothing", cure)
                    .node;
            }
            let whole = |node: Node| {
                node.unary(Unary::Floor, site).binary(Binary::Max, Node::whole(0), site)
            };
            let plain = whole(meaning.node);
            let times = |factor: Node| match factor == Node::whole(1) {
                true => plain.clone(),
                false => whole(plain.clone().binary(Binary::Multiply, factor, site)),
            };
            if crit != Node::whole(0) {
                let damages = [plain.clone(), times(factor.clone())];
                let damages = damages.map(|node| Formula::new(node, site));
                *parts = Some(Box::new(Crit { happens, damages }));
            } else if let Some(test) = natural_crit(&plain, roll) {
                let damages = [(); 2].map(|()| Formula::new(plain.clone(), site));
                *parts =
                    Some(Box::new(Crit { happens: Formula::new(test.clone(), site), damages }));
            }
            times(Node::cases([(crit, factor)], Node::whole(1)))
        }))
    }

    fn heal(&mut self, row: &MoveRow) -> Option<Formula> {
        Some(self.formula(Some(row.heal.as_ref()?), 0, |this, expr| {
            if matches!(expr.kind, Kind::Number(part) if Number::ZERO < part && part < Number::ONE)
            {
                let cure = "write a share of Max HP like 25%, or a whole number";
                return this.refuse(&expr.span, "this would be rounded down to 0", cure).node;
            }
            let owner = (row.aim.among == Among::Allies).then(|| "target".into());
            lower_amount(
                expr,
                &Name { owner, key: "hp".into(), typed: "hp".into(), span: expr.span.clone() },
                this,
            )
        }))
    }

    fn hits(&mut self, row: &MoveRow) -> Formula {
        self.formula(row.hits.as_ref(), 1, |this, expr| {
            let Meaning { node, kind } = lower_number(expr, this);
            if kind.is_share() {
                let cure = "write a whole number, or one more by chance like 1 + chance(30%)";
                return this
                    .refuse(&expr.span, "in Hits a percentage is a share of nothing", cure)
                    .node;
            }
            // Bounds may be loose, except on these.
            let is_plain = node.constant().is_some()
                || matches!(expr.kind, Kind::Dice { .. })
                || matches!(&node, Node::Fixed(_) if matches!(expr.kind, Kind::Range(_)));
            if is_plain && node.bounds(&[], &[]).high >= (MAX_HITS + 1) as f64 {
                this.fault(&expr.span, FaultKind::PastLimit);
            }
            node
        })
    }

    /// Compiles the values of a row that nothing may ever read, for the mistakes in them.
    fn check_values(&mut self, row: &'p MoveRow) {
        self.context.knows = Knows { incoming: true, ..AFTER_DAMAGE };
        self.branch(true, |this| {
            row.values
                .values()
                .for_each(|held| _ = this.held(Some(held), this.context.user, &(0..0)));
        });
    }

    pub fn compile_move(&mut self, user: usize, row: &'p MoveRow, [uses, wait]: Counters) -> Move {
        self.enter(user, Some(row));
        let when = self.sure(&row.when, 1, lower_test);
        let compiled = self.branch(when.node == Node::whole(0), |this| {
            let number = |expr: &Expr, this: &mut Self| lower_number(expr, this).node;
            let (weight, prefer, hits) = (
                this.sure(&row.weight, 1, number),
                this.sure(&row.prefer, 0, number),
                this.hits(row),
            );
            let roll = this.formula(row.roll.as_ref(), 0, |this, expr| {
                let Meaning { node, kind } = lower_number(expr, this);
                this.context.roll = kind.held();
                node
            });
            this.context.knows = BEFORE_DAMAGE;
            let (accuracy, mut crit) = (this.condition(&row.accuracy, 1), None);
            let damage = this.damage(row, &roll.node, &mut crit);
            this.context.knows = AFTER_DAMAGE;
            let (heal, on_hit, on_miss) =
                (this.heal(row), this.script(&row.on_hit), this.script(&row.on_miss));
            this.context.knows = IN_EFFECT;
            Move {
                name: row.name.clone(),
                text: this.text(&row.name),
                is_sequel: row.role == Role::Sequel,
                when,
                uses,
                cooldown: wait.map(|wait| (wait, row.cooldown)),
                pp: row.pp,
                first_usage: row.first_usage,
                aim: row.aim,
                reach: this.context.target.group,
                weight,
                prefer,
                priority: row.priority,
                hits,
                roll,
                accuracy,
                damage,
                crit,
                heal,
                on_hit,
                on_miss,
                effect: this.script(&row.effect),
                keeps: Keeps::default(),
            }
        });
        self.check_values(row);
        compiled
    }

    pub fn compile_trigger(
        &mut self,
        user: usize,
        row: &'p MoveRow,
        [uses, _]: Counters,
    ) -> Trigger {
        self.enter(user, Some(row));
        if row.role == Role::Trigger(Moment::Hit) {
            self.context.knows = IN_HIT_TRIGGER;
        }
        let when = self.sure(&row.when, 1, lower_test);
        let script = self.branch(when.node == Node::whole(0), |this| this.script(&row.effect));
        self.check_values(row);
        Trigger { when, uses, script }
    }

    /// Compiles the stats of a fighter that nothing may ever read, for the mistakes in them.
    pub fn check_stats(&mut self, user: usize) {
        self.enter(user, None);
        self.context.knows = Knows { incoming: true, ..AFTER_DAMAGE };
        let (row, stats) = (self.cast.members[user].row, &self.cast.parsed.names.stats);
        let mut held: Vec<_> = row.stats.iter().collect();
        held.sort_by_key(|(key, _)| stats.get_index_of(*key));
        self.branch(true, |this| {
            held.into_iter().for_each(|(_, held)| _ = this.held(Some(held), user, &(0..0)))
        });
    }
}

/// What a move must remember. `triggers_read_roll` is whether some hit trigger reads `roll`.
pub fn keeps(one: &Move, triggers_read_roll: bool) -> Keeps {
    let statements = one.on_hit.iter().chain(&one.on_miss).map(|instruction| &instruction.formula);
    let later = || one.heal.iter().chain(statements.clone());
    let is_roll = |node: &Node| *node == Node::Local(ROLL);
    let is = |index: usize| move |node: &Node| *node == Node::Register(index);
    Keeps {
        roll_for_damage: one.damage.iter().any(|formula| formula.reads(is_roll)),
        roll_after_damage: triggers_read_roll || later().any(|formula| formula.reads(is_roll)),
        dealt: later().any(|formula| formula.reads(is(register::DEALT))),
        targets: one.effect.iter().any(|next| matches!(next.action, Action::NextTarget(_))),
        all_dealt: one
            .effect
            .iter()
            .any(|instruction| instruction.formula.reads(is(register::ALL_DEALT))),
    }
}
