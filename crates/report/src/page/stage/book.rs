//! A book's fight on the explorer's stage.

use std::rc::Rc;

use battle_analysis::Play;
use battle_core::{Deed, Encounter, End, Error, Gambit, Limits, Pair, Position, Side, Transition};

use super::{Cast, Fighter, Menu, Move, Odds, Outcome, Plight, Stage, Status, marks};
use crate::scene;

/// Who picks the moves.
#[derive(Clone, Copy)]
pub(in crate::page) enum Picks<'a> {
    Scripts,
    /// How often best play picks a deed, for the sides that are optimal.
    Best(Pair<Play>, &'a dyn Fn(&Position, &Deed) -> Option<f64>),
}

pub(in crate::page) struct BookStage<'a> {
    pub encounter: &'a Encounter,
    pub picks: Picks<'a>,
    pub limits: Limits,
}

impl BookStage<'_> {
    /// How often a gambit is picked, and whether best play has a part in that.
    fn share(&self, position: &Position, gambit: &Gambit) -> (Odds, bool) {
        let best = Side::BOTH.map(|side| match self.picks {
            Picks::Best(play, share) if play[side] == Play::Optimal => {
                share(position, gambit.deeds[side].as_ref()?)
            }
            _ => None,
        });
        let [a, b] = Side::BOTH.map(|side| match best[side] {
            None => Some(gambit.shares[side].clone()),
            Some(share) => {
                battle_core::Probability::from_f64(share).filter(|_| share.fract() == 0.0)
            }
        });
        let share = match a.zip(b) {
            Some((a, b)) => Odds::from(&(&a * &b)),
            None => {
                let shares =
                    Side::BOTH.map(|side| best[side].unwrap_or(gambit.shares[side].to_f64()));
                Odds(shares[0] * shares[1], None)
            }
        };
        let is_best = share.0 > 0.0 && best.iter().any(Option::is_some);
        (share, is_best)
    }

    fn label(&self, deeds: &[&Deed]) -> String {
        let encounter = self.encounter;
        let own = |deed: &Deed| {
            let (told, user) = (encounter.tell(deed), encounter.name(deed.fighter));
            told.strip_prefix(&format!("{user} used ")).unwrap_or("Pass").to_owned()
        };
        match deeds {
            [] => "How the fight begins".into(),
            [deed] => own(deed),
            _ => {
                let each = deeds
                    .iter()
                    .map(|deed| format!("{}: {}", encounter.name(deed.fighter), own(deed)));
                each.collect::<Vec<_>>().join(" · ")
            }
        }
    }

    fn outcome(&self, before: &Position, step: &Transition, is_crit: bool) -> Outcome {
        let encounter = self.encounter;
        let results = encounter.tell_results(before, step);
        // Where only one fighter is touched, the mark of a knock-out says who is out.
        let results = match results.strip_suffix(", out").filter(|_| !results.contains("; ")) {
            Some(alone) => alone.to_owned(),
            None => results,
        };
        let is_miss = results.split("; ").next() == Some("miss");
        let text = match (step.deeds == [None; 2], results.is_empty()) {
            (true, true) => encounter.tell_order(&step.position),
            (true, false) => format!("{}: {results}", encounter.tell_order(&step.position)),
            (false, true) => "nothing happens".into(),
            (false, false) => results,
        };
        // Outcomes that differ only in who goes next must not read alike.
        let is_reordered = step.deeds != [None; 2]
            && step.position.end().is_none()
            && !encounter.order(&step.position).is_sorted_by_key(|fighter| {
                encounter.order(before).position(|other| other == fighter)
            });
        let text = match is_reordered {
            true => format!("{text}. {}", encounter.tell_order(&step.position)),
            false => text,
        };
        let falls = |at| encounter.hp(before, at) > 0 && encounter.hp(&step.position, at) == 0;
        let marks = marks(is_crit, is_miss, (0..encounter.fighters().len()).any(falls));
        Outcome { text, chance: (&step.chance).into(), marks }
    }
}

impl Stage for BookStage<'_> {
    type Spot = Position;

    const SEARCH_SIZE: usize = 1_000;

    fn cast(&self) -> Cast<'_> {
        let (encounter, opening) = (self.encounter, self.encounter.opening());
        let fighters = encounter.fighters().enumerate().map(|(at, (name, side))| {
            let stats = encounter.stats(opening).filter(|stat| stat.fighter == at);
            let stats = stats.map(|stat| stat.name).collect();
            Fighter { name, side: side as usize, max_hp: encounter.max_hp(at), stats }
        });
        let first_level = -i32::from(encounter.is_before_start(&self.start()));
        Cast { sides: encounter.side_names(), fighters: fighters.collect(), first_level }
    }

    /// An opening that can go only one way is passed over.
    fn start(&self) -> Position {
        let opening = self.encounter.opening();
        let is_early = self.encounter.is_before_start(opening);
        let gambits = is_early.then(|| self.encounter.gambits(opening, &self.limits).ok());
        match gambits.flatten().as_deref() {
            Some([Gambit { outcomes, is_sampled: false, .. }]) if outcomes.len() == 1 => {
                outcomes[0].0.position.clone()
            }
            _ => opening.clone(),
        }
    }

    fn end(&self, position: &Position) -> Option<End> {
        position.end()
    }

    fn status(&self, position: &Position) -> Status {
        let status = match self.encounter.is_before_start(position) {
            true => "Before the fight".into(),
            false => scene::status(self.encounter, position),
        };
        let mut letters = status.chars();
        let is_name = position.winner().is_some() || self.encounter.actor(position).is_some();
        let status = match letters.next().filter(|_| !is_name) {
            Some(first) => first.to_uppercase().chain(letters).collect(),
            None => status,
        };
        Status {
            status,
            is_over: position.end().is_some(),
            actor: self.encounter.actor(position),
            round: Some(self.encounter.round(position)),
        }
    }

    fn values(&self, position: &Position) -> Vec<i64> {
        self.encounter.stats(position).map(|stat| stat.value).collect()
    }

    fn health(&self, position: &Position) -> Pair<f64> {
        let mut sums = [[0.0; 2]; 2];
        for (at, (_, side)) in self.encounter.fighters().enumerate() {
            sums[side][0] += f64::from(self.encounter.hp(position, at));
            sums[side][1] += f64::from(self.encounter.max_hp(at));
        }
        sums.map(|[hp, most]| hp / most)
    }

    fn menu(&self, position: &Position) -> Result<Menu<Position>, Error> {
        let mut menu = Menu { moves: Vec::new(), targets: Vec::new() };
        for gambit in self.encounter.gambits(position, &self.limits)? {
            let deeds: Vec<_> = gambit.deeds.iter().flatten().collect();
            let told: Vec<_> = deeds.iter().map(|deed| self.encounter.tell(deed)).collect();
            let (share, is_best) = self.share(position, &gambit);
            let outcomes = gambit.outcomes.iter();
            menu.moves.push(Rc::new(Move {
                told: told.join(" and "),
                label: self.label(&deeds),
                side: gambit.deeds.iter().position(Option::is_some).filter(|_| deeds.len() == 1),
                share,
                is_best,
                is_sampled: gambit.is_sampled,
                outcomes: outcomes
                    .map(|(step, crit)| self.outcome(position, step, *crit))
                    .collect(),
            }));
            menu.targets.extend(gambit.outcomes.into_iter().map(|(step, _)| step.position));
        }
        Ok(menu)
    }

    fn cannot_end(&self, position: &Position) -> bool {
        self.encounter.cannot_end(position)
    }

    fn essence(&self, position: &Position) -> Option<Position> {
        Some(self.encounter.essence(position))
    }

    fn plights(&self, position: &Position) -> Vec<Plight> {
        let encounter = self.encounter;
        let stats: Vec<_> = encounter.stats(position).collect();
        let standing = stats.chunk_by(|a, b| a.fighter == b.fighter).filter(|own| own[0].value > 0);
        let plights = standing.map(|own| {
            let fighter = own[0].fighter;
            let amounts: Vec<_> =
                own.iter().map(|it| format!("{} {}", it.value, it.name)).collect();
            let unusable = encounter.unusable(position, fighter).unwrap_or_default();
            let usable = encounter.move_names(fighter);
            let usable = usable.filter(|&name| unusable.iter().all(|(other, _)| other != name));
            Plight {
                fighter: format!("{} has {}", encounter.name(fighter), amounts.join(", ")),
                usable: usable.map(str::to_owned).collect(),
                unusable,
            }
        });
        plights.collect()
    }
}
