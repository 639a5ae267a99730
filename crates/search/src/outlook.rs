//! The least and the most damage that a fighter can still deal before a given level.

use battle_core::budget::Budget;
use battle_core::stamina::Stamina;
use battle_core::{Attack, Battle, Error, Side};
use battle_solve::cost;
use rustc_hash::FxHashMap;

/// Bounds on damage, both attainable, and cut to the foe's starting HP.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Span {
    pub least: u32,
    pub most: u32,
    /// The logarithm of the chance of the likeliest way to play on, whatever it deals.
    pub likeliest: f64,
}

/// A [`Span`] for each amount of PP that a fighter can have before each of its turns.
pub(crate) struct Outlook {
    stamina: Stamina,
    end: u32,
    turns: Vec<FxHashMap<u64, Span>>,
    pub bytes: u64,
}

impl Outlook {
    /// Looks at the turns of `side` on the levels below `end`.
    pub fn new(battle: &Battle, side: Side, end: u32, budget: &mut Budget) -> Result<Self, Error> {
        let stamina = Stamina::new(battle, side);
        let mut outlook = Self { stamina, end, turns: Vec::new(), bytes: 0 };
        let levels = (stamina.next_turn(0)..end).step_by(2);

        let start = outlook.cut_to_ample(0, battle.start().pp[side]);
        let mut rows = FxHashMap::from_iter([(start, Span::default())]);
        for level in levels.clone() {
            let mut next = FxHashMap::default();
            for choice in rows.keys().flat_map(|&pp| battle.choices(level, pp)) {
                budget.spend(cost::SETUP + cost::INSERT)?;
                next.insert(outlook.cut_to_ample(level + 1, choice.pp_after), Span::default());
            }
            // The capacity includes the table's slack, so a slot is less than a whole entry.
            outlook.bytes += 2 * cost::HEAP_BYTES + 4 * cost::WORD_BYTES * next.capacity() as u64;
            // Twice over: the other fighter has an outlook too.
            budget.fit(2 * outlook.bytes)?;
            outlook.turns.push(std::mem::replace(&mut rows, next));
        }
        outlook.turns.push(rows);

        let foe_hp = battle.start().hp[side.foe()];
        let likeliest_of = |attack: &Attack| {
            attack.outcomes().iter().map(|outcome| outcome.chance_f64).fold(0.0, f64::max).ln()
        };
        let likeliest: Vec<_> = battle.fighter(side).attacks().iter().map(likeliest_of).collect();
        let picks: Vec<_> = (1..=likeliest.len()).map(|count| -(count as f64).ln()).collect();
        for (turn, level) in levels.enumerate().rev() {
            let mut rows = std::mem::take(&mut outlook.turns[turn]);
            for (&pp, span) in &mut rows {
                (span.least, span.likeliest) = (foe_hp, f64::NEG_INFINITY);
                for choice in battle.choices(level, pp) {
                    let later = outlook.span(level + 1, choice.pp_after);
                    let now = Span::of(choice.outcomes);
                    span.least = span.least.min(now.least + later.least);
                    span.most = span.most.max(now.most + later.most).min(foe_hp);
                    let roll = choice.attack.map_or(0.0, |attack| likeliest[attack]);
                    let chance = picks[choice.out_of as usize - 1] + roll + later.likeliest;
                    span.likeliest = span.likeliest.max(chance);
                }
            }
            outlook.turns[turn] = rows;
        }
        Ok(outlook)
    }

    /// `pp` without the part that cannot be spent from `level` on.
    pub fn cut_to_ample(&self, level: u32, pp: u64) -> u64 {
        pp.min(self.stamina.ample_pp(level, self.end))
    }

    /// What the fighter can deal from `level` on. It must be able to have `pp` there.
    pub fn span(&self, level: u32, pp: u64) -> Span {
        let turn = self.stamina.turns(0, level.min(self.end)) as usize;
        self.turns[turn][&self.cut_to_ample(level, pp)]
    }
}

impl Span {
    /// The damage of one turn. Outcomes are the hits in ascending order, then the miss.
    pub fn of(outcomes: &[battle_core::Outcome]) -> Self {
        let ends = outcomes.iter().take(1).chain(outcomes.iter().rev().take(2)).map(|o| o.damage);
        Self {
            least: ends.clone().min().unwrap_or(0),
            most: ends.max().unwrap_or(0),
            likeliest: 0.0,
        }
    }
}
