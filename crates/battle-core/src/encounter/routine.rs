//! The whole move of a fighter that only hits and hurts, worked out once for simulation.
//!
//! Crowds of such fighters are what makes most fights too large to solve. A routine draws the very
//! numbers that the steps would, so a test holds the two equal fight by fight.

use battle_formula::{Number, Table};
use battle_solve::Meter;
use battle_solve::sampling::Luck;

use super::path::{Interrupt, Path};
use super::position::{Phase, Pick, Position};
use super::program::register::{self, TARGET};
use super::program::{Aim, Among, Formula, Group, MAX_FIGHTERS, MAX_HITS, Moment, Move};
use super::program::{Program, Select};
use super::script::Favourites;
use super::turn::saturated;

/// The moves that a script picks among, which are the same on every turn.
#[derive(Debug)]
pub struct Routine(Vec<Strike>);

#[derive(Debug)]
struct Strike {
    index: u32,
    weight: f64,
    select: Select,
    hits: i64,
    /// In table order.
    foes: Vec<Foe>,
}

#[derive(Debug)]
struct Foe {
    fighter: usize,
    lands: Draw<bool>,
    damage: Draw<i64>,
}

#[derive(Debug)]
enum Draw<T> {
    Sure(T),
    Rolled(Table<T>),
}

impl Routine {
    /// The routine of a fighter, if it has one.
    pub fn new(program: &Program, opening: &Position, user: usize) -> Option<Self> {
        let moves = &program.fighters[user].moves;
        if program.rules.is_simultaneous || !moves.iter().all(is_plain) {
            return None;
        }
        let (mut path, mut favourites) = (Path::at(opening.clone()), Favourites::new());
        let meter = Meter::endless();
        program.favourites(&mut path, user, &meter, &mut favourites).ok()?;
        let strikes = favourites.iter().map(|&(Pick { index, .. }, weight)| {
            let one = &moves[index as usize];
            let foe = |fighter: usize| {
                program.fighters[fighter].triggers[Moment::Hit as usize].is_empty().then_some(())?;
                let lands = Draw::new(program, &one.accuracy, fighter, |n| n != Number::ZERO)?;
                let amount = |number| saturated(number).max(0);
                let damage = Draw::new(program, one.damage.as_ref()?, fighter, amount)?;
                Some(Foe { fighter, lands, damage })
            };
            Some(Strike {
                index,
                weight: weight.approximate(),
                select: one.aim.select,
                hits: Some(saturated(one.hits.node.number()?)).filter(|&hits| hits <= MAX_HITS)?,
                foes: one.reach.iter().map(foe).collect::<Option<_>>()?,
            })
        });
        strikes.collect::<Option<Vec<_>>>().filter(|strikes| !strikes.is_empty()).map(Self)
    }

    /// Picks a move and makes it.
    #[inline(always)]
    pub fn play(
        &self,
        program: &Program,
        path: &mut Path,
        luck: &mut Luck,
    ) -> Result<(), Interrupt> {
        let strike = &self.0[match self.0.len() {
            1 => luck.below(1) as usize,
            _ => luck.weighted(self.0.iter().map(|strike| strike.weight)).unwrap_or(0),
        }];
        let Foe { fighter, lands, damage } = strike.aim(&path.position, luck);
        let mut picks = [None; 2];
        picks[program.fighters[path.position.actor()].side] =
            Some(Pick { index: strike.index, targets: Group::default() });
        program.begin(&mut path.position, picks);
        for _ in 0..strike.hits {
            if path.position.stands(*fighter) && lands.draw(luck) {
                path.shift_hp(program, *fighter, -damage.draw(luck), false)?;
            }
        }
        path.position.phase = Phase::AfterMove;
        Ok(())
    }
}

/// Whether a move is always usable on any foe, as readily as ever, and does nothing but damage.
/// Every field is named, so that a new column cannot be overlooked.
fn is_plain(one: &Move) -> bool {
    let Move {
        name: _,
        text: _,
        is_sequel: _,
        when,
        uses: None,
        cooldown: None,
        pp: 0,
        first_usage: 0,
        aim: Aim { among: Among::Foes, select },
        reach: _,
        weight,
        prefer,
        priority: _,
        hits,
        roll,
        accuracy: _,
        damage: _,
        crit: _,
        heal: None,
        on_hit,
        on_miss,
        effect,
        keeps: _,
    } = one
    else {
        return false;
    };
    *select != Select::All
        && [when, weight, prefer, hits, roll].iter().all(|cell| cell.node.number().is_some())
        && [on_hit, on_miss, effect].iter().all(|script| script.is_empty())
}

impl Strike {
    /// The target, found with no branch on who stands, which the processor could not foresee.
    #[inline(always)]
    fn aim(&self, position: &Position, luck: &mut Luck) -> &Foe {
        let hps = self.foes.iter().map(|foe| position.registers[register::hp(foe.fighter)] as u64);
        if self.select == Select::Any {
            let (mut standing, mut count) = ([0_u8; MAX_FIGHTERS], 0);
            for (hp, place) in hps.zip(0..) {
                standing[count % MAX_FIGHTERS] = place;
                count += usize::from(hp > 0);
            }
            return &self.foes[usize::from(standing[luck.below(count as u64) as usize])];
        }
        luck.below(1);
        // The lowest rank wins, and then the first place. The fallen rank last.
        let least = |rank: fn(u64) -> u64| {
            let ranks = hps.clone().zip(0..).map(|(hp, place)| rank(hp) << u8::BITS | place);
            &self.foes[usize::from(ranks.min().unwrap_or(0) as u8)]
        };
        match self.select {
            Select::Weakest => least(|hp| hp.wrapping_sub(1)),
            Select::Strongest => least(|hp| !hp),
            _ => least(|hp| u64::from(hp == 0)),
        }
    }
}

impl<T: Copy> Draw<T> {
    /// What `read` makes of a formula against one target, if nothing else changes its chances.
    fn new(
        program: &Program,
        formula: &Formula,
        target: usize,
        read: impl Fn(Number) -> T,
    ) -> Option<Self> {
        if let Some(number) = formula.node.number() {
            return Some(Self::Sure(read(number)));
        }
        let table = formula.tables.get(&formula.node, TARGET, target, program.fighters.len())?;
        table.read(|value| value.number().ok().map(&read)).map(Self::Rolled)
    }

    #[inline(always)]
    fn draw(&self, luck: &mut Luck) -> T {
        match self {
            Self::Sure(value) => *value,
            Self::Rolled(table) => table.draw(luck),
        }
    }
}
