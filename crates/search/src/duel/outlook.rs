//! The least and the most damage that a fighter can still deal before a given level, and how likely
//! its part in a win can be.

use battle_core::budget::Budget;
use battle_core::stamina::Stamina;
use battle_core::{Attack, Battle, Error, Outcome, Side};
use battle_solve::cost;

/// A search of no more turns than this is over before a price could be found.
const FEW_TURNS: usize = 3;

/// Any price gives a true bound, so prices are compared on only the lowest amounts of PP.
const TRIAL_ROWS: usize = 32;
const PRICE_HALVINGS: u32 = 10;

/// Bounds on damage, both attainable, and cut to the foe's starting HP.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Span {
    pub least: u32,
    pub most: u32,
    /// The logarithm of the chance of the likeliest way to play on, whatever it deals.
    likeliest: f64,
    /// The same, where each point of damage adds the outlook's price.
    priced: f64,
}

/// The amounts of PP that a fighter can have before one turn, in ascending order, and their spans.
#[derive(Default)]
struct Turn {
    pps: Vec<u64>,
    spans: Vec<Span>,
}

/// A [`Span`] for each amount of PP that a fighter can have before each of its turns.
pub(crate) struct Outlook {
    stamina: Stamina,
    end: u32,
    turns: Vec<Turn>,
    /// The total that a winner must reach, or that a loser must not pass.
    quota: u32,
    /// Above 0 for a winner, below for a loser. It is a Lagrange multiplier for the quota.
    price: f64,
    pub bytes: u64,
}

impl Outlook {
    /// Looks at the turns of `side` on the levels below `end`.
    pub fn new(battle: &Battle, side: Side, end: u32, budget: &mut Budget) -> Result<Self, Error> {
        let mut outlook = Self::unfilled(battle, side, end, budget)?;
        outlook.fill(battle, side, usize::MAX);
        Ok(outlook)
    }

    /// The same, with a keener [promise](Self::promise) for a side that `wins` or loses at `end`.
    pub fn priced(
        battle: &Battle,
        (side, wins): (Side, bool),
        end: u32,
        budget: &mut Budget,
    ) -> Result<Self, Error> {
        let mut outlook = Self::unfilled(battle, side, end, budget)?;
        outlook.quota = battle.start().hp[side.foe()] - u32::from(!wins);
        if outlook.turns.len() > FEW_TURNS {
            outlook.find_price(battle, side, if wins { 1.0 } else { -1.0 });
        }
        outlook.fill(battle, side, usize::MAX);
        Ok(outlook)
    }

    fn unfilled(battle: &Battle, side: Side, end: u32, budget: &mut Budget) -> Result<Self, Error> {
        let stamina = Stamina::new(battle, side);
        let mut outlook = Self { stamina, end, turns: Vec::new(), quota: 0, price: 0.0, bytes: 0 };
        let mut pps = vec![outlook.cut_to_ample(0, battle.start().pp[side])];
        let mut by_attack = vec![Vec::new(); battle.fighter(side).attacks().len() + 1];
        for level in (stamina.next_turn(0)..end).step_by(2) {
            for choice in pps.iter().flat_map(|&pp| battle.choices(level, pp)) {
                budget.spend(2 * cost::SETUP)?;
                by_attack[slot(choice.attack)]
                    .push(outlook.cut_to_ample(level + 1, choice.pp_after));
            }
            // Each attack's amounts are in order already, so this only merges them.
            let mut next: Vec<_> = by_attack.iter_mut().flat_map(|own| own.drain(..)).collect();
            next.sort();
            next.dedup();
            next.shrink_to_fit();
            let row_bytes = cost::WORD_BYTES + size_of::<Span>() as u64;
            outlook.bytes += 2 * cost::HEAP_BYTES + row_bytes * next.len() as u64;
            // Twice over: the other fighter has an outlook too.
            budget.fit(2 * outlook.bytes)?;
            outlook.turns.push(Turn { pps: std::mem::replace(&mut pps, next), spans: Vec::new() });
        }
        outlook.turns.push(Turn { spans: vec![Span::default(); pps.len()], pps });
        Ok(outlook)
    }

    /// Closes in on the price with the tightest bound at the start, which is convex in the price.
    fn find_price(&mut self, battle: &Battle, side: Side, sign: f64) {
        let mut bound_at = |exponent: f64| {
            self.price = sign * exponent.exp2();
            self.fill(battle, side, TRIAL_ROWS);
            self.turns[0].spans[0].priced - self.price * f64::from(self.quota)
        };
        let (mut low, mut high) = (-24.0, 8.0);
        for _ in 0..PRICE_HALVINGS {
            let (middle, nudge) = ((low + high) / 2.0, (high - low) / 64.0);
            match bound_at(middle - nudge) <= bound_at(middle + nudge) {
                true => high = middle + nudge,
                false => low = middle - nudge,
            }
        }
    }

    /// Works out the spans of the first `rows` of each turn. Any higher PP counts as the last.
    fn fill(&mut self, battle: &Battle, side: Side, rows: usize) {
        let (foe_hp, attacks) = (battle.start().hp[side.foe()], battle.fighter(side).attacks());
        let best = |attack: &Attack, price: f64| {
            let worth = |one: &Outcome| one.chance_f64.ln() + price * f64::from(one.damage);
            attack.outcomes().iter().map(worth).fold(f64::NEG_INFINITY, f64::max)
        };
        let span_of = |attack: &Attack| Span {
            likeliest: best(attack, 0.0),
            priced: best(attack, self.price),
            ..Span::of(attack.outcomes())
        };
        let own: Vec<_> =
            [Span::default()].into_iter().chain(attacks.iter().map(span_of)).collect();
        let picks: Vec<_> = (1..=own.len()).map(|count| -(count as f64).ln()).collect();
        let worst = f64::NEG_INFINITY;
        for (turn, level) in (self.stamina.next_turn(0)..self.end).step_by(2).enumerate().rev() {
            let (later, mut places) = (&self.turns[turn + 1], vec![0; own.len()]);
            let spans = self.turns[turn].pps.iter().take(rows).map(|&pp| {
                let mut span = Span { least: foe_hp, most: 0, likeliest: worst, priced: worst };
                for choice in battle.choices(level, pp) {
                    let place = &mut places[slot(choice.attack)];
                    let pp = self.cut_to_ample(level + 1, choice.pp_after);
                    while later.pps[*place] < pp && *place + 1 < later.spans.len() {
                        *place += 1;
                    }
                    let (now, then) = (own[slot(choice.attack)], later.spans[*place]);
                    let pick = picks[choice.out_of as usize - 1];
                    span.least = span.least.min(now.least + then.least);
                    span.most = span.most.max(now.most + then.most).min(foe_hp);
                    span.likeliest = span.likeliest.max(pick + now.likeliest + then.likeliest);
                    span.priced = span.priced.max(pick + now.priced + then.priced);
                }
                span
            });
            self.turns[turn].spans = spans.collect();
        }
    }

    /// `pp` without the part that cannot be spent from `level` on.
    pub fn cut_to_ample(&self, level: u32, pp: u64) -> u64 {
        pp.min(self.stamina.ample_pp(level, self.end))
    }

    /// What the fighter can deal from `level` on. It must be able to have `pp` there.
    pub fn span(&self, level: u32, pp: u64) -> Span {
        let turn = &self.turns[self.stamina.turns(0, level.min(self.end)) as usize];
        let pp = self.cut_to_ample(level, pp);
        turn.spans[turn.pps.partition_point(|&other| other < pp)]
    }

    /// The most that the logarithm of a chance can gain from here on, if the quota is to be met.
    #[inline]
    pub fn promise(&self, span: &Span, dealt: u32) -> f64 {
        let owed = self.price * (f64::from(self.quota) - f64::from(dealt));
        // The two terms can be large and all but cancel, so leave room for their rounding.
        span.likeliest.min(span.priced - owed + 1e-10 * owed.abs())
    }
}

/// The index of an attack among a pass and all the attacks.
fn slot(attack: Option<usize>) -> usize {
    attack.map_or(0, |index| index + 1)
}

impl Span {
    /// The damage of one turn. Outcomes are the hits in ascending order, then the miss.
    pub fn of(outcomes: &[Outcome]) -> Self {
        let ends = outcomes.iter().take(1).chain(outcomes.iter().rev().take(2)).map(|o| o.damage);
        Self {
            least: ends.clone().min().unwrap_or(0),
            most: ends.max().unwrap_or(0),
            ..Self::default()
        }
    }
}
