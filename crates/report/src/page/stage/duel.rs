//! A duel on the explorer's stage.

use std::cell::RefCell;
use std::rc::Rc;

use battle_analysis::Guide;
use battle_core::budget::Budget;
use battle_core::stamina::Harmlessness;
use battle_core::{
    Battle, Choice, End, Error, Job, Limits, MAX_OUTCOMES, Pair, Probability, SAMPLED_OUTCOMES,
    Side, State,
};
use rustc_hash::FxHashMap;

use super::{Cast, Fighter, Menu, Move, Odds, Outcome, Plight, Stage, Status, marks};
use crate::words::{attack_name, names};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(in crate::page) struct Moment {
    pub level: u32,
    pub state: State,
    /// Its number in the guide, if there is one and the play can get here.
    pub square: Option<u32>,
}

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

/// A move, and which of the attack's outcomes each of its own is.
type Listed = Rc<(Rc<Move>, Vec<usize>)>;

pub(in crate::page) struct DuelStage<'a> {
    battle: &'a Battle,
    /// With none, both fighters pick at random.
    guide: Option<&'a Guide<'a>>,
    moves: RefCell<FxHashMap<Variant, Listed>>,
    judges: RefCell<(Pair<Harmlessness<'a>>, Budget)>,
}

impl<'a> DuelStage<'a> {
    pub fn new(battle: &'a Battle, guide: Option<&'a Guide<'a>>, limits: &Limits) -> Self {
        let judges = Side::BOTH.map(|side| Harmlessness::new(battle, side));
        let judges = RefCell::new((judges, Budget::new(Job::Explorer, limits)));
        Self { battle, guide, moves: RefCell::default(), judges }
    }

    /// The battle that starts with a moment's HP and PP.
    pub fn taken_up_at(&self, Moment { state, .. }: &Moment) -> Result<Battle, Error> {
        Side::BOTH.into_iter().try_fold(self.battle.clone().with_hp(state.hp)?, |battle, side| {
            let pp = state.pp[side].try_into().unwrap_or(u32::MAX);
            let fighter = battle.fighter(side).clone().with_pp(pp)?;
            battle.with_fighter(side, fighter)
        })
    }

    fn list(&self, choice: Choice<'_>, variant: Variant) -> Listed {
        let fighter = self.battle.fighter(choice.side);
        let attack = choice.attack.map(|index| &fighter.attacks()[index]);
        let crits = attack.map(|attack| attack.crits()).unwrap_or_default();
        let is_harmful = attack.is_some_and(|attack| attack.can_harm());
        // A damage that a high roll and a crit can both deal is listed once for each.
        let mut rows = Vec::new();
        for (index, outcome) in choice.outcomes.iter().enumerate() {
            let crit = crits.get(&outcome.damage).filter(|_| outcome.effective);
            let crit = crit.cloned().unwrap_or_default();
            let plain = Probability::from_ratio(outcome.chance.as_ratio() - crit.as_ratio());
            rows.extend([(index, false, plain.unwrap_or_default()), (index, true, crit)]);
        }
        rows.retain(|(.., chance)| !chance.is_zero());
        rows.sort_by_key(|&(index, is_crit, _)| (!choice.outcomes[index].effective, is_crit));
        let is_sampled = rows.len() > MAX_OUTCOMES;
        if is_sampled {
            rows = evenly_spread(&rows);
        }

        let outcomes = rows.iter().map(|(index, is_crit, chance)| {
            let outcome = &choice.outcomes[*index];
            let is_miss = is_harmful && !outcome.effective;
            let text = match outcome.damage {
                _ if is_miss => "miss".into(),
                0 if attack.is_none() => "nothing happens".into(),
                0 => "no damage".into(),
                damage => format!("{damage} damage"),
            };
            let marks = marks(*is_crit, is_miss, outcome.damage >= variant.fatal);
            Outcome { text, chance: chance.into(), marks }
        });
        let (told, label) = match attack.map(|attack| (attack.name(), attack.spec().pp)) {
            None => ("passed".into(), "Pass: no attack is usable".into()),
            Some((name, 0)) => (format!("used {name}"), name.into()),
            Some((name, pp)) => (format!("used {name}"), format!("{name} ({pp:+} PP)")),
        };
        let listed = Move {
            told: format!("{} {told}", fighter.name()),
            label,
            side: Some(choice.side as usize),
            share: Odds::from(&Probability::new(1, variant.out_of.into()).unwrap_or_default()),
            is_best: variant.is_best,
            is_sampled,
            outcomes: outcomes.collect(),
        };
        Rc::new((Rc::new(listed), rows.iter().map(|row| row.0).collect()))
    }
}

/// The rows that lie at even steps through the chance of them all, each with an equal share.
fn evenly_spread(rows: &[(usize, bool, Probability)]) -> Vec<(usize, bool, Probability)> {
    let (mut passed, count) = (0.0, SAMPLED_OUTCOMES as f64);
    let spread = rows.iter().filter_map(|(index, is_crit, chance)| {
        let before = (passed * count).round();
        passed += chance.to_f64();
        let steps = ((passed * count).round() - before) as u64;
        Some((*index, *is_crit, Probability::new(steps, SAMPLED_OUTCOMES).filter(|_| steps > 0)?))
    });
    spread.collect()
}

impl Stage for DuelStage<'_> {
    type Spot = Moment;

    const SEARCH_SIZE: usize = 6_000;

    fn cast(&self) -> Cast<'_> {
        let fighters = Side::BOTH.map(|side| Fighter {
            name: self.battle.fighter(side).name(),
            side: side as usize,
            max_hp: self.battle.fighter(side).hp(),
            stats: vec!["HP", "PP"],
        });
        Cast { sides: names(self.battle), fighters: fighters.into(), first_level: 0 }
    }

    fn start(&self) -> Moment {
        Moment { level: 0, state: self.battle.start(), square: self.guide.map(|_| 0) }
    }

    fn end(&self, moment: &Moment) -> Option<End> {
        moment.state.winner().map(|side| End::Win(side.into()))
    }

    fn status(&self, &Moment { level, state, .. }: &Moment) -> Status {
        let (names, actor) = (names(self.battle), self.battle.actor(level));
        let status = match state.winner() {
            Some(side) => format!("{} wins", names[side]),
            None => format!("{}'s turn", names[actor]),
        };
        let is_over = state.winner().is_some();
        Status { status, is_over, actor: (!is_over).then_some(actor as usize), round: None }
    }

    fn values(&self, Moment { state, .. }: &Moment) -> Vec<i64> {
        Side::BOTH.map(|side| [state.hp[side].into(), state.pp[side] as i64]).concat()
    }

    fn health(&self, Moment { state, .. }: &Moment) -> Pair<f64> {
        Side::BOTH.map(|side| f64::from(state.hp[side]) / f64::from(self.battle.fighter(side).hp()))
    }

    fn menu(&self, &Moment { level, state, square }: &Moment) -> Result<Menu<Moment>, Error> {
        let mut menu = Menu { moves: Vec::new(), targets: Vec::new() };
        if state.winner().is_some() {
            return Ok(menu);
        }
        let side = self.battle.actor(level);
        let guided = self.guide.zip(square.map(|square| square as usize));
        let pick = guided.and_then(|(guide, square)| guide.pick(square));
        for choice in self.battle.choices(level, state.pp[side]) {
            let is_best = pick.is_some() && pick == choice.attack;
            let out_of = if pick.is_some() { is_best.into() } else { choice.out_of };
            let damages = choice.outcomes.iter().map(|outcome| outcome.damage);
            let fatal = damages.filter(|&damage| damage >= state.hp[side.foe()]).min();
            let (attack, fatal) = (choice.attack, fatal.unwrap_or(u32::MAX));
            let variant = Variant { side, attack, out_of, is_best, fatal };
            let mut known = self.moves.borrow_mut();
            let (listed, rows) =
                &**known.entry(variant).or_insert_with(|| self.list(choice, variant));
            menu.moves.push(listed.clone());
            menu.targets.extend(rows.iter().filter_map(|&row| {
                let played = guided.filter(|_| out_of > 0);
                let square = played.and_then(|(guide, square)| guide.after(square, attack, row));
                let state = choice.branches().nth(row)?.apply(state);
                Some(Moment { level: level + 1, state, square: square.map(|square| square as u32) })
            }));
        }
        Ok(menu)
    }

    fn cannot_end(&self, &Moment { level, state, square }: &Moment) -> bool {
        if let Some((guide, square)) = self.guide.zip(square) {
            return guide.is_draw(square as usize);
        }
        let (judges, budget) = &mut *self.judges.borrow_mut();
        let mut is_harmless = |side: Side| judges[side].is_harmless(level, state.pp[side], budget);
        Side::BOTH.into_iter().all(|side| is_harmless(side) == Ok(true))
    }

    fn essence(&self, _: &Moment) -> Option<Moment> {
        None
    }

    fn plights(&self, moment @ &Moment { level, state, .. }: &Moment) -> Vec<Plight> {
        let Ok(battle) = self.taken_up_at(moment) else { return Vec::new() };
        let plight = |side: Side| {
            let level = level + u32::from(battle.actor(level) != side);
            let usable = battle.choices(level, state.pp[side]);
            let usable = usable.filter_map(|choice| attack_name(&battle, side, choice.attack));
            let unusable = battle.unusable(level).into_iter();
            let (name, hp, pp) = (battle.fighter(side).name(), state.hp[side], state.pp[side]);
            Plight {
                fighter: format!("{name} has {hp} HP, {pp} PP"),
                usable: usable.map(str::to_owned).collect(),
                unusable: unusable.map(|(name, why)| (name.to_owned(), why)).collect(),
            }
        };
        Side::BOTH.map(plight).into()
    }
}
