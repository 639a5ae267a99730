//! Compiles one fighter's move or trigger.

use battle_formula::{
    Binary, Expr, FaultKind, Kind, Meaning, Name, Node, Number, Scope, Site, Type, Unary, lower,
    lower_amount, lower_number, lower_test,
};

use super::natural::natural_crit;
use super::scope::{Compiler, Knows};
use crate::book::parsed::moves::{MoveRow, Odds};
use crate::book::parsed::spelling::Written;
use crate::encounter::formula::Formula;
use crate::encounter::moves::{Among, Crit, Cue, MAX_HITS, Moment, Move, Piles, Trigger, Ways};
use crate::encounter::register;

const BEFORE_DAMAGE: Knows = Knows { roll: true, dealt: None, incoming: false };
const AFTER_DAMAGE: Knows = Knows { dealt: Some(register::DEALT), ..BEFORE_DAMAGE };
const IN_EFFECT: Knows = Knows { roll: false, dealt: Some(register::ALL_DEALT), incoming: false };
const IN_HIT_TRIGGER: Knows = Knows { incoming: true, ..BEFORE_DAMAGE };

/// The registers that count a row's uses, its cooldown and its cards.
#[derive(Clone, Copy)]
pub struct Counters {
    pub uses: Option<usize>,
    pub cooldown: Option<usize>,
    pub cards: Option<Piles>,
}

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
            let span = expr.first_roll().map(|roll| &roll.span);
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
    fn damage(&mut self, row: &MoveRow, roll: &Node, parts: &mut Option<Crit>) -> Option<Formula> {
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
            .clone()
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
                *parts = Some(Crit { happens, damages });
            } else if let Some(test) = natural_crit(&plain, roll) {
                let damages = [(); 2].map(|()| Formula::new(plain.clone(), site));
                *parts = Some(Crit { happens: Formula::new(test.clone(), site), damages });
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
            let owner =
                (![Among::Foes, Among::User].contains(&row.aim.among)).then(|| "target".into());
            let hp = Name { owner, key: "hp".into(), typed: "hp".into(), span: expr.span.clone() };
            let amount = lower_amount(expr, &hp, this);
            match amount.bounds(&[], &[]).low >= 0.0 {
                true => amount,
                false => amount.binary(Binary::Max, Node::whole(0), this.site(&expr.span)),
            }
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

    fn account(&mut self, user: usize, row: &MoveRow) -> u32 {
        self.accounts
            .insert_full([self.cast.members[user].row.billing.name.clone(), row.name.clone()])
            .0 as u32
    }

    pub fn compile_move(
        &mut self,
        user: usize,
        row: &'p MoveRow,
        counters: Counters,
        ways: Ways,
    ) -> Move {
        self.enter(user, Some(row));
        self.context.ways = ways;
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
                account: this.account(user, row),
                ways,
                when,
                uses: counters.uses,
                cards: counters.cards,
                cooldown: counters.cooldown.map(|wait| (wait, row.cooldown)),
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
            }
        });
        self.check_values(row);
        compiled
    }

    pub fn compile_trigger(
        &mut self,
        user: usize,
        row: &'p MoveRow,
        cue: Cue,
        Counters { uses, .. }: Counters,
    ) -> Trigger {
        self.enter(user, Some(row));
        if cue.moment == Moment::Hit {
            self.context.knows = IN_HIT_TRIGGER;
        }
        let when = self.sure(&row.when, 1, lower_test);
        let script = self.branch(when.node == Node::whole(0), |this| this.script(&row.effect));
        self.check_values(row);
        Trigger {
            cue,
            when,
            uses,
            script,
            account: (!row.is_before()).then(|| self.account(user, row)),
        }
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
