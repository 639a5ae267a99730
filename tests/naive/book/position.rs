//! All that can change in a fight.

use std::collections::{BTreeMap, VecDeque};

use super::cards::Cards;
use super::evaluate::Value;
use super::ledger::Ledger;
use super::measures::Scores;
use super::picks::Pick;
use super::sheets::{Book, HP, IN_RESERVE};
use super::turns::Step;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Ending {
    /// The side that won, 0 or 1.
    Win(usize),
    BothFall,
    TimeUp,
    /// The rules go round for ever without coming to another level.
    Endless,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Position {
    pub fighters: Vec<FighterState>,
    /// Which fight of a run it is in, from 0. `level` and `round` are that fight's.
    pub fight: usize,
    pub level: i64,
    pub round: i64,
    /// The rounds of the fights that have been won since the last stop.
    pub earlier_rounds: i64,
    pub ledger: Ledger,
    /// What the rules have yet to do, the next step first.
    pub agenda: VecDeque<Step>,
    /// The order of every round, where initiative is rolled once.
    pub order: Vec<usize>,
    /// Those to whom a turn has yet to come in this round.
    pub waiting: Vec<usize>,
    /// How far the clock has run in this round, in timed turns.
    pub ticks: i64,
    /// The next to be made is first.
    pub reactions: VecDeque<Reaction>,
    /// Set while falls wait for the end of the round.
    pub holds_casualties: bool,
    pub ending: Option<Ending>,
    /// Worked out as it ends.
    pub scores: Scores,
    /// The HP that the move under way has taken off so far; 0 between moves.
    pub dealt_by_move: i64,
    /// Set while `hit` triggers run.
    pub incoming: Option<i64>,
    /// What `let` has named in the cell under way.
    pub named: BTreeMap<String, Value>,
}

/// Moves are indices into [`Book::moves`].
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct FighterState {
    /// One for each of [`Book::stored`].
    pub stats: Vec<i64>,
    /// Those of them that hold text, unless it is blank.
    pub texts: BTreeMap<String, String>,
    /// Counted only for moves with a limit.
    pub times_used: BTreeMap<usize, i64>,
    /// How many more of the fighter's turns must end before the move is back; never 0.
    pub cooldowns: BTreeMap<usize, i64>,
    pub cards: Cards,
    pub last_move: Option<usize>,
    pub choice: Option<usize>,
    /// Its pick in a simultaneous round, until that is made.
    pub plan: Option<Pick>,
    pub pending: Option<Pending>,
    pub is_in_turn: bool,
    pub times_fallen: i64,
    pub has_unsettled_fall: bool,
    /// It fell from standing while casualties were held.
    pub fights_on: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Pending {
    Again,
    Then(usize),
    Skip,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Reaction {
    pub owner: usize,
    pub row: usize,
    /// The only one at whom it may be aimed, if it is aimed at one foe.
    pub attacker: Option<usize>,
    pub even_if_fallen: bool,
}

impl Position {
    pub fn hp(&self) -> Vec<i64> {
        self.fighters.iter().map(|fighter| fighter.stats[HP]).collect()
    }

    pub fn hp_of(&self, fighter: usize) -> i64 {
        self.fighters[fighter].stats[HP]
    }

    pub fn is_fallen(&self, fighter: usize) -> bool {
        self.hp_of(fighter) == 0
    }

    pub fn is_in_reserve(&self, fighter: usize) -> bool {
        !self.is_fallen(fighter) && self.fighters[fighter].stats[IN_RESERVE] != 0
    }

    pub fn stands(&self, fighter: usize) -> bool {
        !self.is_fallen(fighter) && !self.is_in_reserve(fighter)
    }

    /// Whether it stands, or goes on as if it stood.
    pub fn acts(&self, fighter: usize) -> bool {
        let state = &self.fighters[fighter];
        self.stands(fighter) || (state.fights_on && state.stats[IN_RESERVE] == 0)
    }

    /// Whether it can make a move, which may be a reaction.
    pub fn can_move(&self, user: usize, reaction: Option<Reaction>) -> bool {
        self.acts(user) || (self.is_fallen(user) && reaction.is_some_and(|it| it.even_if_fallen))
    }

    /// Puts these steps, in this order, before all others.
    pub fn schedule(&mut self, steps: &[Step]) {
        steps.iter().rev().for_each(|&step| self.agenda.push_front(step));
    }

    /// Keeps only the stats and uses, and what it took to get here.
    pub fn ended(self, ending: Ending) -> Self {
        let fighters = (self.fighters.into_iter())
            .map(|fighter| FighterState {
                stats: fighter.stats,
                texts: fighter.texts,
                times_used: fighter.times_used,
                ..FighterState::default()
            })
            .collect();
        let Self { fight, level, round, earlier_rounds, ledger, .. } = self;
        let ending = Some(ending);
        Self { fighters, fight, level, round, earlier_rounds, ledger, ending, ..Self::default() }
    }
}

impl Book {
    pub(super) fn before_the_fight(&self) -> Position {
        let copies = |&row: &usize| (0..self.moves[row].cards.unwrap_or(0)).map(move |_| row);
        let fighters = self.fighters.iter().map(|fighter| FighterState {
            stats: fighter.stored.iter().map(|stat| stat.start).collect(),
            texts: fighter.texts.clone(),
            cards: Cards::new(fighter.moves.iter().flat_map(copies).collect()),
            ..FighterState::default()
        });
        let (fight, agenda) = (self.place_in_run, [Step::BeginFight].into());
        Position { fighters: fighters.collect(), fight, round: 1, agenda, ..Position::default() }
    }

    pub(super) fn everyone(&self) -> std::ops::Range<usize> {
        0..self.fighters.len()
    }

    pub(super) fn team(&self, side: usize) -> impl Iterator<Item = usize> {
        self.everyone().filter(move |&one| self.fighters[one].side == side)
    }

    fn standing(&self, position: &Position, side: usize) -> Vec<usize> {
        self.team(side).filter(|&one| position.stands(one)).collect()
    }

    pub(super) fn allies(&self, position: &Position, user: usize) -> Vec<usize> {
        self.standing(position, self.fighters[user].side)
    }

    pub(super) fn foes(&self, position: &Position, user: usize) -> Vec<usize> {
        self.standing(position, 1 - self.fighters[user].side)
    }

    pub(super) fn are_enemies(&self, one: usize, other: usize) -> bool {
        self.fighters[one].side != self.fighters[other].side
    }

    /// The ending, if a side has nobody standing.
    pub(super) fn verdict(&self, position: &Position) -> Option<Ending> {
        match [0, 1].map(|side| self.standing(position, side).is_empty()) {
            [false, false] => None,
            [false, true] => Some(Ending::Win(0)),
            [true, false] => Some(Ending::Win(1)),
            [true, true] => Some(Ending::BothFall),
        }
    }

    /// Sets a stat, within its bounds. This does not raise the fallen.
    pub(super) fn store(&self, position: &mut Position, fighter: usize, stat: usize, value: i64) {
        if stat != HP || !position.is_fallen(fighter) {
            self.store_or_raise(position, fighter, stat, value);
        }
    }

    pub(super) fn store_or_raise(
        &self,
        at: &mut Position,
        fighter: usize,
        stat: usize,
        value: i64,
    ) {
        let (was_fallen, stood) = (at.is_fallen(fighter), at.stands(fighter));
        let bounds = self.fighters[fighter].stored[stat];
        at.fighters[fighter].stats[stat] = value.clamp(bounds.min, bounds.max.unwrap_or(i64::MAX));
        if at.is_fallen(fighter) != was_fallen {
            at.fighters[fighter].has_unsettled_fall = !was_fallen;
            at.fighters[fighter].fights_on = stood && at.holds_casualties;
        }
    }

    pub(super) fn add(&self, position: &mut Position, fighter: usize, stat: usize, change: i64) {
        self.store(position, fighter, stat, position.fighters[fighter].stats[stat] + change);
    }

    pub(super) fn has_uses(&self, position: &Position, user: usize, row: usize) -> bool {
        let used = position.fighters[user].times_used.get(&row).copied().unwrap_or(0);
        self.fighters[user].uses.get(&row).is_none_or(|&limit| used < limit)
    }

    pub(super) fn spend_use(&self, position: &mut Position, user: usize, row: usize) {
        self.record_use(position, user, row);
        if self.moves[row].uses.is_some() {
            *position.fighters[user].times_used.entry(row).or_default() += 1;
        }
    }
}
