//! A plain duel's moves in the explorer, which has an outcome for each damage.

use std::cell::RefCell;
use std::rc::Rc;

use battle_core::budget::Budget;
use battle_core::stamina::Harmlessness;
use battle_core::{
    Attack, Battle, Choice, Job, Limits, MAX_OUTCOMES, Node, Probability, SAMPLED_OUTCOMES, Side,
    State,
};
use battle_solve::sampling::Luck;
use rustc_hash::FxHashMap;

use super::shown::{Menu, Move, Odds, Outcome, Pick, marks};

/// All that a move's words and chances depend on.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Variant {
    side: Side,
    attack: Option<usize>,
    /// It is picked once in this many times, or never if 0.
    out_of: u32,
    is_best: bool,
    /// Outcomes that deal this much are knock-outs.
    fatal: u32,
}

/// The index of one of an attack's outcomes, whether it is dealt by a crit, and the chance of both.
type Row = (usize, bool, Probability);

/// A move, and which of the attack's outcomes each of its own is.
type Listed = Rc<(Rc<Move>, Vec<usize>)>;

pub(super) struct Attacks<'a> {
    battle: &'a Battle,
    moves: RefCell<FxHashMap<Variant, Listed>>,
    /// Whether neither fighter can ever deal damage again, from a level and a state.
    pub are_harmless: Box<dyn Fn(u32, State) -> bool + 'a>,
}

impl<'a> Attacks<'a> {
    pub fn new(battle: &'a Battle, limits: &Limits) -> Self {
        let judges = Side::BOTH.map(|side| Harmlessness::new(battle, side));
        let judges = RefCell::new((judges, Budget::new(Job::Explorer, limits)));
        let are_harmless = move |level, state: State| {
            let (judges, budget) = &mut *judges.borrow_mut();
            let mut is_harmless =
                |side: Side| judges[side].is_harmless(level, state.pp[side], budget);
            Side::BOTH.into_iter().all(|side| is_harmless(side) == Ok(true))
        };
        Self { battle, moves: RefCell::default(), are_harmless: Box::new(are_harmless) }
    }

    /// The moves where both stand. With no `pick`, they are picked at random.
    pub fn menu(&self, level: u32, state: State, pick: Option<usize>) -> Menu<Node> {
        let mut menu = Menu { moves: Vec::new(), targets: Vec::new() };
        let (side, mut known) = (self.battle.actor(level), self.moves.borrow_mut());
        for choice in self.battle.choices(level, state.pp[side]) {
            let is_best = pick.is_some() && pick == choice.attack;
            let out_of = if pick.is_some() { is_best.into() } else { choice.out_of };
            let damages = choice.outcomes.iter().map(|outcome| outcome.damage);
            let fatal = damages.filter(|&damage| damage >= state.hp[side.foe()]).min();
            let (attack, fatal) = (choice.attack, fatal.unwrap_or(u32::MAX));
            let variant = Variant { side, attack, out_of, is_best, fatal };
            let (listed, rows) =
                &**known.entry(variant).or_insert_with(|| self.list(choice, variant));
            menu.moves.push(listed.clone());
            let branches = rows.iter().filter_map(|&row| choice.branches().nth(row));
            menu.targets.extend(branches.map(|branch| Node::Duel(level + 1, branch.apply(state))));
        }
        menu
    }

    /// One play of the move with this index, with the dice that a seed gives.
    pub fn roll(
        &self,
        level: u32,
        state: State,
        (index, seed): (usize, u64),
    ) -> Option<(Outcome, Node)> {
        let side = self.battle.actor(level);
        let choice = self.battle.choices(level, state.pp[side]).nth(index)?;
        let rows = self.rows(choice);
        let row = &rows[Luck::new(0, seed).weighted(rows.iter().map(|row| row.2.to_f64()))?];
        let after = Node::Duel(level + 1, choice.branches().nth(row.0)?.apply(state));
        Some((self.outcome(choice, row, state.hp[side.foe()]), after))
    }

    fn attack(&self, choice: Choice<'_>) -> Option<&Attack> {
        choice.attack.map(|index| &self.battle.fighter(choice.side).attacks()[index])
    }

    /// A damage that a high roll and a crit can both deal is listed once for each.
    fn rows(&self, choice: Choice<'_>) -> Vec<Row> {
        let crits = self.attack(choice).map(|attack| attack.crits()).unwrap_or_default();
        let mut rows = Vec::new();
        for (index, outcome) in choice.outcomes.iter().enumerate() {
            let crit = crits.get(&outcome.damage).filter(|_| outcome.effective);
            let crit = crit.cloned().unwrap_or_default();
            let plain = Probability::from_ratio(outcome.chance.as_ratio() - crit.as_ratio());
            rows.extend([(index, false, plain.unwrap_or_default()), (index, true, crit)]);
        }
        rows.retain(|(.., chance)| !chance.is_zero());
        rows.sort_by_key(|&(index, is_crit, _)| (!choice.outcomes[index].effective, is_crit));
        rows
    }

    /// One that deals `fatal` or more is a knock-out.
    fn outcome(&self, choice: Choice<'_>, (index, is_crit, chance): &Row, fatal: u32) -> Outcome {
        let (attack, outcome) = (self.attack(choice), &choice.outcomes[*index]);
        let is_miss = !outcome.effective && attack.is_some_and(|attack| attack.can_harm());
        let text = match outcome.damage {
            _ if is_miss => "miss".into(),
            0 if attack.is_none() => "nothing happens".into(),
            0 => "no damage".into(),
            damage => format!("{damage} damage"),
        };
        let marks = marks(*is_crit, is_miss, outcome.damage >= fatal);
        Outcome { text, lines: Vec::new(), chance: chance.into(), marks }
    }

    fn list(&self, choice: Choice<'_>, variant: Variant) -> Listed {
        let (fighter, attack) = (self.battle.fighter(choice.side), self.attack(choice));
        let mut rows = self.rows(choice);
        let is_sampled = rows.len() > MAX_OUTCOMES;
        if is_sampled {
            rows = evenly_spread(&rows);
        }
        let outcomes = rows.iter().map(|row| self.outcome(choice, row, variant.fatal));
        let (told, label) = match attack.map(|attack| (attack.name(), attack.spec().pp)) {
            None => ("passed".into(), "Pass: no attack is usable".into()),
            Some((name, 0)) => (format!("used {name}"), name.into()),
            Some((name, pp)) => (format!("used {name}"), format!("{name} ({pp:+} PP)")),
        };
        let share = Odds::from(&Probability::new(1, variant.out_of.into()).unwrap_or_default());
        let picks = Side::BOTH.map(|side| {
            let name = attack.map(|attack| attack.name().to_owned());
            let targets = Vec::from_iter(attack.map(|_| side.foe() as usize));
            (side == choice.side).then_some(Pick {
                name,
                targets,
                along_with: Vec::new(),
                share: share.0,
            })
        });
        let listed = Move {
            told: format!("{} {told}", fighter.name()),
            label,
            side: Some(choice.side as usize),
            share,
            is_best: variant.is_best,
            is_sampled,
            outcomes: outcomes.collect(),
            picks,
        };
        Rc::new((Rc::new(listed), rows.iter().map(|row| row.0).collect()))
    }
}

/// The rows that lie at even steps through the chance of them all, each with an equal share.
fn evenly_spread(rows: &[Row]) -> Vec<Row> {
    let (mut passed, count) = (0.0, SAMPLED_OUTCOMES as f64);
    let spread = rows.iter().filter_map(|(index, is_crit, chance)| {
        let before = (passed * count).round();
        passed += chance.to_f64();
        let steps = ((passed * count).round() - before) as u64;
        Some((*index, *is_crit, Probability::new(steps, SAMPLED_OUTCOMES).filter(|_| steps > 0)?))
    });
    spread.collect()
}
