//! From a setup to fighters with attack files.

use battle_core::{Encounter, Error, Fighter, Roster};

use super::pair;
use crate::{Session, Setup};

/// The fight between a roster's only two fighters.
pub fn fight(roster: &Roster) -> Result<Encounter, Error> {
    if let [a, b, _, ..] = &roster.fighters[..] {
        let problem = format!("the battle file lists {}", names(roster));
        return Err(Error::invalid(
            problem,
            format!("pick two, like --fighters \"{},{}\"", a.name(), b.name()),
        ));
    }
    roster.encounter()
}

/// The fighters that a setup describes, of whom there may be more than two.
pub fn roster(mut roster: Roster, setup: &Setup, session: &Session<'_>) -> Result<Roster, Error> {
    roster.notes.iter().for_each(|note| session.note(note));
    session.warn(&roster.warnings)?;
    if let Some(picks) = &setup.fighters {
        let picked = pick_two(&roster, picks)?;
        roster.first = picked.iter().position(|&index| Some(index) == roster.first);
        roster.fighters = picked.iter().map(|&index| roster.fighters[index].clone()).collect();
    }
    if let Some(hp) = &setup.hp {
        set_each(&mut roster, "--hp", hp, Fighter::with_hp)?;
    }
    if let Some(pp) = &setup.pp {
        set_each(&mut roster, "--pp", pp, Fighter::with_pp)?;
    }
    if let Some(first) = setup.first.as_ref().filter(|_| !is_tossed(setup, &roster)) {
        roster.first = Some(roster.find_fighter(first)?);
    }
    roster.rules.refill = setup.refill.unwrap_or(roster.rules.refill);
    roster.rules.max_pp = setup.max_pp.or(roster.rules.max_pp);
    Ok(roster)
}

/// Whether a coin is to pick who goes first, which only a book can say.
pub fn is_tossed(setup: &Setup, roster: &Roster) -> bool {
    let is_random = |name: &String| name.trim().eq_ignore_ascii_case("random");
    setup.first.as_ref().is_some_and(|name| is_random(name) && roster.find_fighter(name).is_err())
}

fn pick_two(roster: &Roster, text: &str) -> Result<[usize; 2], Error> {
    let cure = format!("write A,B with two of {}", names(roster));
    match pair::pick(text, &cure, |a, b| Ok([roster.find_fighter(a)?, roster.find_fighter(b)?]))? {
        [a, b] if a == b => {
            let cure = "for a mirror match, list it twice in the battle file under two names";
            Err(Error::invalid("--fighters names one fighter twice", cure))
        }
        picked => Ok(picked),
    }
}

fn set_each(
    roster: &mut Roster,
    flag: &str,
    values: &[u32],
    set: fn(Fighter, u32) -> Result<Fighter, Error>,
) -> Result<(), Error> {
    check_one_each(flag, values, roster.fighters.iter().map(Fighter::name).collect())?;
    let fighters =
        roster.fighters.drain(..).zip(values).map(|(fighter, &value)| set(fighter, value));
    roster.fighters = fighters.collect::<Result<_, _>>()?;
    Ok(())
}

fn names(roster: &Roster) -> String {
    roster.fighters.iter().map(Fighter::name).collect::<Vec<_>>().join(", ")
}

pub fn check_one_each(flag: &str, values: &[u32], names: Vec<&str>) -> Result<(), Error> {
    if values.len() == names.len() {
        return Ok(());
    }
    let problem = format!("{flag} needs {} values, not {}", names.len(), values.len());
    Err(Error::invalid(
        problem,
        format!("give one each for {}, with commas between", names.join(", ")),
    ))
}
