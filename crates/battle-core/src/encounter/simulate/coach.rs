//! Simulated fights in which a coach sees a side's picks, and may overrule its script.

use battle_formula::Number;
use battle_solve::Meter;
use battle_solve::sampling::{CutOff, Finish, Luck, Run};

use super::Playthrough;
use super::sprint::{Menu, Pause, Usable};
use crate::encounter::group::Group;
use crate::encounter::moves::Among;
use crate::encounter::op::{Op, Seat};
use crate::encounter::path::{Interrupt, Path};
use crate::encounter::position::{Pick, Position};
use crate::encounter::program::Program;
use crate::encounter::script::Favourites;
use crate::encounter::targets::narrowed;
use crate::encounter::{Deed, Encounter};
use crate::{Error, Pair};

/// Sees the picks of some sides.
pub trait Coach {
    /// A fight begins. It may be the last one again, of which all is then to be forgotten.
    fn begin(&mut self) {}

    /// Sees one pick, and says whether it has overruled the script by changing the offers.
    fn pick(&mut self, turn: &Turn<'_>, offers: &mut Vec<Offer>) -> bool;
}

/// A usable move.
#[derive(Clone, Copy, Debug)]
pub struct Offer {
    /// Its index among its fighter's moves.
    pub index: usize,
    /// Its part in the script's pick. A coach who overrules that gives each a whole number.
    pub weight: f64,
    /// With the targets among which it picks evenly: at first, those that its script may aim at.
    pub(super) pick: Pick,
    /// All the targets that its When allows.
    pub(super) allowed: Group,
    /// The user, the foe and the target, as a formula in its row means them.
    pub(super) parties: [usize; 3],
    /// Its place in a sprint's menu.
    pub(super) option: u32,
}

/// A moment at which a fighter is to pick.
pub struct Turn<'a> {
    pub(super) program: &'a Program,
    pub(super) path: &'a Path,
    pub(super) seat: Seat,
    /// The fight and its menu, unless it is being interpreted.
    sprinter: Option<(&'a Playthrough<'a>, &'a Menu)>,
}

/// What follows a pick.
pub enum Sequel<'a> {
    /// The next pick that is coached.
    Pick(Turn<'a>),
    /// The fight ends, with this [worth](Encounter::worth_of).
    End(f64),
}

impl Offer {
    /// Whether this is one way in which the move may be made.
    pub fn covers(&self, deed: &Deed) -> bool {
        deed.fighter == self.parties[0]
            && deed.index == Some(self.pick.index)
            && (deed.targets - self.pick.targets).is_empty()
    }

    /// Whether another offer is this move, on some of the targets that this may be aimed at.
    pub fn includes(&self, other: &Self) -> bool {
        self.index == other.index && (other.pick.targets - self.pick.targets).is_empty()
    }

    /// Whether it takes one target.
    pub fn takes_one(&self, turn: &Turn<'_>) -> bool {
        turn.program.fighters[self.parties[0]].moves[self.index].aim.count == 1
    }

    /// The same move on each of the targets that its When allows, one at a time.
    pub fn on_each_target<'t>(&self, turn: &'t Turn<'_>) -> impl Iterator<Item = Self> + use<'t> {
        let (offer, is_at_foes) = (
            *self,
            turn.program.fighters[self.parties[0]].moves[self.index].aim.among == Among::Foes,
        );
        self.allowed.iter().map(move |target| {
            let [user, foe, _] = offer.parties;
            let weight = if offer.pick.targets.has(target) {
                offer.weight / offer.pick.targets.len() as f64
            } else {
                0.0
            };
            let pick = Pick { targets: Group::one(target), ..offer.pick };
            Self {
                weight,
                pick,
                parties: [user, if is_at_foes { target } else { foe }, target],
                ..offer
            }
        })
    }

    /// The same move on the targets of a deed, if it is that move.
    pub fn as_deed(&self, deed: &Deed) -> Option<Self> {
        let is_it = deed.fighter == self.parties[0]
            && deed.index == Some(self.pick.index)
            && (deed.targets - self.allowed).is_empty();
        is_it.then_some(Self {
            pick: Pick { targets: deed.targets, ..self.pick },
            weight: 1.0,
            ..*self
        })
    }

    fn usable(&self) -> Usable {
        Usable { choice: self.option, pick: self.pick, weight: self.weight }
    }

    fn new(turn: &Turn<'_>, pick: Pick, weight: f64, option: u32) -> Option<Self> {
        let (user, program, position) = (turn.seat.fighter, turn.program, &turn.path.position);
        let fighter = &program.fighters[user];
        let aim = fighter.moves[pick.index as usize].aim;
        let targets = narrowed(turn.path, aim, pick.targets).ok()?;
        let first_foe = || position.standing(program.sides[fighter.side.foe()].members).first();
        let target = targets.first().unwrap_or(user);
        let foe = if aim.among == Among::Foes { target } else { first_foe().unwrap_or(target) };
        let (index, allowed) = (pick.index as usize, pick.targets);
        Some(Self {
            index,
            weight,
            pick: Pick { targets, ..pick },
            allowed,
            parties: [user, foe, target],
            option,
        })
    }
}

impl Turn<'_> {
    /// Who is to pick.
    pub fn fighter(&self) -> usize {
        self.seat.fighter
    }

    /// Whether these deeds of its side hold all that its teammates have already picked in secret.
    pub fn agrees_with(&self, deeds: &[Deed]) -> bool {
        let picked = self.path.position.agenda.iter().filter(|_| self.seat.is_secret);
        picked.into_iter().all(|&(fighter, pick)| {
            let own = deeds.iter().find(|deed| deed.fighter == usize::from(fighter));
            own.is_none_or(|deed| (deed.index, deed.targets) == (Some(pick.index), pick.targets))
        })
    }

    /// Whether the other side picks at the same time.
    pub fn is_secret(&self) -> bool {
        self.seat.is_secret
    }

    pub(super) fn registers(&self) -> &[i64] {
        &self.path.position.registers
    }

    /// The position, as the tree and the solvers have it.
    pub fn position(&self) -> Position {
        let (program, own) = (self.program, &self.path.position);
        let ops = &program.code.ops;
        let menu = program.code.at(self.seat.menu) as usize;
        let step = ops[..menu].iter().rposition(|op| matches!(op, Op::Pick(_))).unwrap_or(0) as u32;
        let mut path = Path::at(Position { step, cuts: Vec::new(), ..own.clone() });
        path.position.agenda.retain(|_| !self.seat.is_secret);
        program.rest(&mut path);
        path.position
    }
}

impl<'e> Playthrough<'e> {
    /// Plays one fight, in which `coach` sees each pick of the sides that are `coached`.
    pub fn coached(
        &mut self,
        (luck, cut_off): (Luck, CutOff),
        coached: Pair<bool>,
        coach: &mut impl Coach,
    ) -> Result<Run, Error> {
        self.form.coached = coached;
        coach.begin();
        let sprinted = self.line_up(luck, cut_off).and_then(|()| self.sprint_with(coach));
        sprinted.map_or_else(
            || self.coached_step_by_step((luck, cut_off), coach).and_then(|run| self.scored(run)),
            Ok,
        )
    }

    /// `None` if the code has to give up.
    fn sprint_with(&mut self, coach: &mut impl Coach) -> Option<Run> {
        let mut offers = Vec::new();
        loop {
            let menu = match self.solo.as_mut()?.run()? {
                Pause::Ask(menu) => menu,
                other => return self.sprinted(other),
            };
            let turn = self.turn(menu)?;
            let usable = turn.sprinter?.0.solo.as_ref()?.usable(menu);
            offers.clear();
            offers.extend(usable.filter_map(|it| Offer::new(&turn, it.pick, it.weight, it.choice)));
            if coach.pick(&turn, &mut offers) {
                self.solo.as_mut()?.overrule(menu, offers.iter().map(Offer::usable));
            }
        }
    }

    fn turn(&mut self, menu: &'e Menu) -> Option<Turn<'_>> {
        self.solo.as_ref()?.show(menu, &mut self.path.position);
        let sprinter = Some((&*self, menu));
        Some(Turn { program: self.program, path: &self.path, seat: menu.seat, sprinter })
    }

    /// Plays on from another's turn, with this offer and other dice, up to the next pick that is
    /// coached. That fight is not changed. `None` if this cannot be done.
    pub fn foresee(&mut self, turn: &Turn<'_>, offer: Offer, luck: Luck) -> Option<Sequel<'_>> {
        let (other, menu) = turn.sprinter?;
        self.form = other.form;
        let solo = self.solo()?;
        solo.follow(other.solo.as_ref()?, menu, luck);
        solo.overrule(menu, [Offer { weight: 1.0, ..offer }].iter().map(Offer::usable));
        let run = match solo.run()? {
            Pause::Ask(menu) => return self.turn(menu).map(Sequel::Pick),
            other => self.sprinted(other)?,
        };
        matches!(run.finish, Finish::End(_)).then(|| Sequel::End(self.worth(run)))
    }

    fn coached_step_by_step(
        &mut self,
        (luck, cut_off): (Luck, CutOff),
        coach: &mut impl Coach,
    ) -> Result<Run, Error> {
        let (program, coached) = (self.program, self.form.coached);
        coach.begin();
        let mut amend = |path: &mut Path,
                         &seat: &Seat,
                         meter: &Meter,
                         best: &mut Favourites|
         -> Result<(), Interrupt> {
            if !coached[program.fighters[seat.fighter].side] {
                return Ok(());
            }
            let mut offers = program.offers(path, seat, meter, best)?;
            let turn = Turn { program, path, seat, sprinter: None };
            if coach.pick(&turn, &mut offers) {
                let liked = offers.iter().filter(|offer| offer.weight > 0.0);
                *best =
                    liked.map(|offer| (offer.pick, Number::whole(offer.weight as i64))).collect();
            }
            Ok(())
        };
        self.fight(luck, cut_off, |this| this.pick_by_script(&mut amend))
    }
}

impl Program {
    fn offers(
        &self,
        path: &mut Path,
        seat: Seat,
        meter: &Meter,
        liked: &Favourites,
    ) -> Result<Vec<Offer>, Interrupt> {
        let usable = self.usable(path, &seat, meter)?;
        let turn = Turn { program: self, path, seat, sprinter: None };
        let offers = usable.into_iter().filter_map(|pick| {
            let liked = liked.iter().find(|(own, _)| {
                own.index == pick.index && (own.targets - pick.targets).is_empty()
            });
            Offer::new(&turn, pick, liked.map_or(0.0, |(_, weight)| weight.approximate()), 0)
        });
        Ok(offers.collect())
    }
}

impl Encounter {
    /// Shows `visit` each of a side's fighters at a position in turn, with its offers and its deed, as
    /// if those before it had done theirs. `None` if a formula meets a fault.
    pub fn rehearse(
        &self,
        position: &Position,
        deeds: &[Deed],
        mut visit: impl FnMut(&Turn<'_>, &[Offer], &Deed),
    ) -> Option<()> {
        let (program, mut path, meter) =
            (self.program(), Path::at(position.clone()), &Meter::endless());
        for deed in deeds {
            let (seat, mut liked) = (
                *program.seats(position).find(|seat| seat.fighter == deed.fighter)?,
                Favourites::new(),
            );
            program.favourites(&mut path, &seat, meter, &mut liked).ok()?;
            let offers = program.offers(&mut path, seat, meter, &liked).ok()?;
            visit(&Turn { program, path: &path, seat, sprinter: None }, &offers, deed);
            let picked = offers.iter().find_map(|offer| offer.as_deed(deed));
            path.position.agenda.extend(picked.map(|offer| (deed.fighter as u8, offer.pick)));
        }
        Some(())
    }
}
