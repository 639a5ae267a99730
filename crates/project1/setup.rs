//! From the battle options to a battle.

use std::path::Path;

use battle_core::{Battle, Error, Fighter, Roster};

use crate::args::BattleArgs;
use crate::output::note;

/// The battle that the options describe.
pub fn battle(args: &BattleArgs) -> Result<Battle, Error> {
    let roster = roster(args)?;
    if let [a, b, _, ..] = &roster.fighters[..] {
        let problem = format!("the battle file lists {}", names(&roster));
        return Err(Error::invalid(
            problem,
            format!("pick two, like --fighters \"{},{}\"", a.name(), b.name()),
        ));
    }
    roster.battle()
}

/// The fighters that the options describe, of whom there may be more than two.
pub fn roster(args: &BattleArgs) -> Result<Roster, Error> {
    let mut roster = load(args)?;
    for warning in &roster.warnings {
        note(format_args!("warning: {warning}"));
    }
    if let Some(picks) = &args.fighters {
        let picked = pick_two(&roster, picks)?;
        roster.first = picked.iter().position(|&index| Some(index) == roster.first);
        roster.fighters = picked.iter().map(|&index| roster.fighters[index].clone()).collect();
    }
    if let Some(hp) = &args.hp {
        set_each(&mut roster, "--hp", &hp.0, Fighter::with_hp)?;
    }
    if let Some(pp) = &args.pp {
        set_each(&mut roster, "--pp", &pp.0, Fighter::with_pp)?;
    }
    if let Some(first) = &args.first {
        roster.first = Some(roster.find_fighter(first)?);
    }
    roster.rules.refill = args.refill.unwrap_or(roster.rules.refill);
    roster.rules.max_pp = args.max_pp.or(roster.rules.max_pp);
    Ok(roster)
}

fn load(args: &BattleArgs) -> Result<Roster, Error> {
    let [a, b] = Roster::DEFAULT_FILES;
    match (&args.data, &args.battle) {
        (Some(_), Some(_)) => {
            Err(Error::invalid("--data and --battle both name the fighters", "give one of them"))
        }
        (Some(dir), None) => Roster::from_dir(dir),
        (None, Some(file)) => Roster::from_file(file),
        (None, None) => match [a, b].map(|file| Path::new(file).exists()) {
            [false, false] => Ok(Roster::builtin()),
            [true, true] => {
                note(format_args!("note: using {a} and {b} from the working directory"));
                Roster::from_dir("")
            }
            [has_a, _] => {
                let (found, missing) = if has_a { (a, b) } else { (b, a) };
                Err(Error::invalid(
                    format!("the working directory has {found} but not {missing}"),
                    format!("add {missing}, or move {found} away to use the built-in fighters"),
                ))
            }
        },
    }
}

/// Names may hold commas of their own, so each comma is tried as the divide.
fn pick_two(roster: &Roster, text: &str) -> Result<[usize; 2], Error> {
    let mut result = Err(Error::invalid(
        "--fighters needs two names",
        format!("write A,B with two of {}", names(roster)),
    ));
    for (comma, _) in text.match_indices(',') {
        result = roster
            .find_fighter(&text[..comma])
            .and_then(|a| Ok([a, roster.find_fighter(&text[comma + 1..])?]));
        match result {
            Ok([a, b]) if a == b => {
                let cure = "for a mirror match, list it twice in the battle file under two names";
                return Err(Error::invalid("--fighters names one fighter twice", cure));
            }
            Ok(_) => break,
            Err(_) => {}
        }
    }
    result
}

fn set_each(
    roster: &mut Roster,
    flag: &str,
    values: &[u32],
    set: fn(Fighter, u32) -> Result<Fighter, Error>,
) -> Result<(), Error> {
    if values.len() != roster.fighters.len() {
        let problem =
            format!("{flag} needs {} values, not {}", roster.fighters.len(), values.len());
        return Err(Error::invalid(
            problem,
            format!("give one each for {}, with commas between", names(roster)),
        ));
    }
    let fighters =
        roster.fighters.drain(..).zip(values).map(|(fighter, &value)| set(fighter, value));
    roster.fighters = fighters.collect::<Result<_, _>>()?;
    Ok(())
}

fn names(roster: &Roster) -> String {
    roster.fighters.iter().map(Fighter::name).collect::<Vec<_>>().join(", ")
}
