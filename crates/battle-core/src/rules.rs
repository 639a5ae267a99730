//! What a fighter can do, and with what chance. The rules are here and nowhere else.

use dashu_int::UBig;

use crate::attack::PASS;
use crate::{Attack, Battle, Outcome, Probability, Refill, Side, State};

/// Something that the acting fighter may pick: a usable attack, or the pass that is left to it.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Choice<'a> {
    /// Who acts.
    pub side: Side,
    /// The index among the fighter's attacks, or `None` for a pass.
    pub attack: Option<usize>,
    /// The fighter's PP afterwards, hit or miss.
    pub pp_after: u64,
    /// How it can turn out.
    pub outcomes: &'a [Outcome],
    /// How many choices the fighter has, this one included.
    pub out_of: u32,
}

/// A choice with one of its outcomes: an edge of the tree.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Branch<'a> {
    /// What was picked.
    pub choice: Choice<'a>,
    /// How it turned out.
    pub outcome: &'a Outcome,
}

/// What happened on one level, in a form that borrows nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Action {
    /// Who acted.
    pub side: Side,
    /// The index among the fighter's attacks, or `None` for a pass.
    pub attack: Option<usize>,
    /// Whether it hit.
    pub effective: bool,
    /// The damage rolled, which may be more than the foe had left.
    pub damage: u32,
}

impl Battle {
    /// The choices of the fighter who acts at `level` and has `pp`, in file order. There is always
    /// at least one. They do not depend on either fighter's HP, nor on the foe's PP.
    #[inline]
    pub fn choices(&self, level: u32, pp: u64) -> impl Iterator<Item = Choice<'_>> + Clone {
        let side = self.actor(level);
        let attacks = self.fighter(side).attacks();
        let is_open =
            move |attack: &Attack| level >= attack.spec().first_usage && pp >= attack.cost();
        let refills_wait = self.rules().refill == Refill::WhenForced
            && attacks.iter().any(|attack| is_open(attack) && !attack.is_refill());
        let usable = (attacks.iter().enumerate())
            .filter(move |(_, attack)| is_open(attack) && !(refills_wait && attack.is_refill()));

        let out_of = usable.clone().count() as u32;
        let ceiling = self.pp_ceiling();
        let pass = Choice { side, attack: None, pp_after: pp, outcomes: &PASS, out_of: 1 };
        usable
            .map(move |(index, attack)| Choice {
                side,
                attack: Some(index),
                pp_after: pp.saturating_add_signed(attack.spec().pp.into()).min(ceiling),
                outcomes: attack.outcomes(),
                out_of,
            })
            .chain((out_of == 0).then_some(pass))
    }

    /// Every outcome of every [choice](Self::choices), in tree order. Their chances sum to 1.
    #[inline]
    pub fn branches(&self, level: u32, pp: u64) -> impl Iterator<Item = Branch<'_>> + Clone {
        self.choices(level, pp).flat_map(Choice::branches)
    }

    /// The children of a node in tree order; a knock-out has none.
    #[inline]
    pub fn children(&self, state: State, level: u32) -> impl Iterator<Item = (Branch<'_>, State)> {
        let is_over = state.winner().is_some();
        self.branches(level, state.pp[self.actor(level)])
            .take_while(move |_| !is_over)
            .map(move |branch| (branch, branch.apply(state)))
    }

    /// An action of this battle as a sentence: `Pikachu used Slam. It's effective.`
    pub fn describe(&self, action: Action) -> String {
        let fighter = self.fighter(action.side);
        let Some(attack) = action.attack.and_then(|index| fighter.attacks().get(index)) else {
            return format!("{} has no usable attack.", fighter.name());
        };
        let mut hits = attack.outcomes().iter().filter(|outcome| outcome.effective);
        let result = match action.effective {
            false => "noneffective".to_owned(),
            true if hits.nth(1).is_some() => format!("effective ({} damage)", action.damage),
            true => "effective".to_owned(),
        };
        format!("{} used {}. It's {result}.", fighter.name(), attack.name())
    }
}

impl<'a> Choice<'a> {
    /// This choice with each of its outcomes.
    #[inline]
    pub fn branches(self) -> impl Iterator<Item = Branch<'a>> + Clone {
        self.outcomes.iter().map(move |outcome| Branch { choice: self, outcome })
    }
}

impl Branch<'_> {
    /// The chance of this branch from its parent, when the fighter picks uniformly.
    pub fn chance(&self) -> Probability {
        &self.outcome.chance * &Probability::share(UBig::ONE, self.choice.out_of.into())
    }

    /// [`Branch::chance`] as a float.
    #[inline]
    pub fn chance_f64(&self) -> f64 {
        self.outcome.chance_f64 / f64::from(self.choice.out_of)
    }

    /// The state that this branch leads to.
    #[inline]
    pub fn apply(&self, State { hp, pp }: State) -> State {
        // Made afresh, the state stays in registers; changed through an index, it would not.
        let (Choice { side: actor, pp_after, .. }, damage) = (self.choice, self.outcome.damage);
        State {
            hp: Side::BOTH
                .map(|side| if side == actor { hp[side] } else { hp[side].saturating_sub(damage) }),
            pp: Side::BOTH.map(|side| if side == actor { pp_after } else { pp[side] }),
        }
    }

    /// What happens on this branch.
    pub fn action(&self) -> Action {
        let (Choice { side, attack, .. }, outcome) = (self.choice, self.outcome);
        Action { side, attack, effective: outcome.effective, damage: outcome.damage }
    }
}
