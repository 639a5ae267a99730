//! From the page's choices to the command's options, so that the two always mean the same fight.

use battle_core::{Book, Error, Limits};
use battle_query::{Origin, Session, Setup, Unwatched};

use crate::protocol::Fight;
use crate::version::Version;

/// The book that some options leave.
pub fn book_of(setup: &Setup) -> Result<Book, Error> {
    Ok(Session::new(setup, Limits::default(), false, &Unwatched).source()?.book())
}

/// The options of the fight on show: those given at the start, and then the page's own.
pub fn of_fight(version: &Version, fight: &Fight) -> Result<Setup, Error> {
    let mut setup = version.given.clone();
    setup.set.extend(fight.trials.iter().cloned());
    if fight.fighters.is_some() || fight.encounters.is_some() {
        setup.fighters = fight.fighters.as_ref().map(|sides| sides.join(","));
        setup.encounters.clone_from(&fight.encounters);
    } else if setup.fighters.is_none() && setup.encounters.is_none() {
        let roster = book_of(&of_roster(version, fight))?;
        match &roster.sides()[..] {
            [_, _, _, ..] if !roster.encounters().is_empty() => {
                setup.encounters = Some("all".into())
            }
            [first, second, _, ..] => setup.fighters = Some(format!("{first},{second}")),
            _ => return Ok(setup),
        }
    }
    without_absentees(&version.book, setup)
}

/// The options for the book's own checks, whatever fight is on show.
pub fn of_checks(version: &Version, fight: &Fight) -> Setup {
    let mut setup = version.given.clone();
    setup.set.extend(
        fight.trials.iter().filter(|(cell, _)| version.book.address(cell).is_ok()).cloned(),
    );
    setup
}

/// The options that leave every side in the book. Some cells have names only in one fight.
pub fn of_roster(version: &Version, fight: &Fight) -> Setup {
    let mut setup = of_checks(version, fight);
    if [setup.fighters.take(), setup.encounters.take()] != [None, None] {
        setup.set.retain(|(cell, _)| version.book.address(cell).is_ok());
        setup.at.clear();
    }
    setup
}

/// Drops what the command would refuse for being about someone who sits this fight out.
fn without_absentees(whole: &Book, mut setup: Setup) -> Result<Setup, Error> {
    // Attack files are picked before any cell is set, and a book afterwards.
    let is_files = matches!(setup.origin, Origin::Files(_));
    let set = if is_files { Vec::new() } else { setup.set.clone() };
    let picked = book_of(&Setup { set, first: None, ..setup.clone() })?;
    let names = |book: &Book| {
        let all = book.fighters().into_iter().map(str::to_owned).chain(book.sides());
        all.map(|name| name.to_lowercase() + ".").collect::<Vec<_>>()
    };
    let (mut absent, present) = (names(whole), names(&picked));
    absent.retain(|name| !present.contains(name));
    let is_absent = |text: &str| {
        let text = text.trim().to_lowercase() + ".";
        absent.iter().any(|name| text.starts_with(name))
    };
    setup.first.take_if(|name| is_absent(name));
    setup.at.retain(|(name, _)| !is_absent(name));
    setup.set.retain(|(cell, _)| !(is_files && is_absent(cell)));
    Ok(setup)
}
