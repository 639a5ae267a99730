//! Which of a book's numbers and moves matter most.

use battle_core::{Address, Book, Error, Lever, Limit, Notch, Pair, Side};

use crate::odds::Summary;
use crate::options::OddsOptions;
use crate::plan::summary;
use crate::tuning::axis::sharers;
use crate::tuning::batch::solve_jobs;

/// The result of [`sensitivity`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Sensitivity {
    /// The odds of the book as it stands.
    pub odds: Summary,
    /// The largest [swing](Influence::swing) first.
    pub parameters: Vec<Influence>,
    /// Each `NAME=VALUE` whose fight could not be solved, and why. It was left as it stands.
    pub unsolved: Vec<(String, Error)>,
}

/// What one number, roll or move does to the odds.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Influence {
    /// Its cell. A formula with several numbers has an influence for each.
    pub address: Address,
    /// The other fighters who have its row of Moves, and so change too.
    pub sharers: Vec<String>,
    /// It is a whole move, which a When of 0 takes away.
    pub is_move: bool,
    /// The book as it stands.
    pub present: Setting,
    /// The book with it lower and with it higher. An end that cannot move is `present`.
    pub ends: Pair<Setting>,
}

/// One value of an [`Influence`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Setting {
    /// The whole cell, as [`Book::with_cell`] takes it.
    pub value: String,
    /// The part of it that moves, for a person to read: `… < 30%` for `hp < 30%`.
    pub part: String,
    /// The odds with that value.
    pub odds: Summary,
}

impl Influence {
    /// How much the first side's chance, or the measure that the book goes by, rises from the lower
    /// end to the higher.
    pub fn swing(&self) -> f64 {
        let [low, high] = self.ends.each_ref().map(|end| end.odds.figure(Side::A));
        high - low
    }
}

/// A fight with one lever pulled, unless it will not move that way.
type Pulled = Option<(Notch, Result<Summary, Error>)>;

/// The levers that any of some names stands for, or with no names, all.
fn levers_named(book: &Book, names: &[String]) -> Result<Vec<Lever>, Error> {
    let key = |name: &str| name.to_lowercase().replace([' ', '_'], "");
    let (mut levers, sides, fighters) = (book.levers(), book.sides(), book.fighters());
    let is_named = |Lever { address, .. }: &Lever, name: &str| {
        let (cell, name) = (format!(".{}.", key(&address.to_string())), key(name));
        let side = book.side_of(address).and_then(|side| sides.get(side as usize));
        let mut owners = book.sharers(address);
        owners.extend(side.map(String::as_str));
        if cell.starts_with(".everyone.") {
            owners.extend(fighters.iter().copied().chain(sides.iter().map(String::as_str)));
        }
        cell.contains(&format!(".{name}.")) || owners.into_iter().any(|owner| key(owner) == name)
    };
    if let Some(name) = names.iter().find(|name| !levers.iter().any(|one| is_named(one, name))) {
        let cure =
            format!("name a fighter ({}), a move, or a column such as hp", fighters.join(", "));
        return Err(Error::invalid(
            format!("nothing that can be nudged belongs to {name:?}"),
            cure,
        ));
    }
    levers.retain(|lever| names.is_empty() || names.iter().any(|name| is_named(lever, name)));
    Ok(levers)
}

/// Nudges each number and roll down and up, and takes each move away, one at a time and on all
/// cores. With any names in `only`, it keeps to the cells of those fighters, sides, moves, grids and
/// columns. `progress` gets how many fights are done, and how many there are.
///
/// A number moves by a tenth, to the nearest unit of its last decimal place and by at least one of
/// those. It stops at what its cell allows. A roll moves by 1.
///
/// ```
/// use battle_analysis::{OddsOptions, sensitivity};
/// use battle_core::{Battle, Book};
///
/// let book = Book::from(&Battle::builtin());
/// let found = sensitivity(&book, &[], &OddsOptions::default(), |_, _| ())?;
/// let hp = found.parameters.iter().find(|one| one.address.to_string() == "Pikachu.hp").unwrap();
/// assert_eq!(hp.ends.each_ref().map(|end| end.value.as_str()), ["246", "300"]);
/// assert!(hp.swing() > 0.1);
/// # Ok::<(), battle_core::Error>(())
/// ```
pub fn sensitivity(
    book: &Book,
    only: &[String],
    options: &OddsOptions,
    progress: impl Fn(usize, usize) + Sync,
) -> Result<Sensitivity, Error> {
    let (plain, levers) = (book.encounter()?, levers_named(book, only)?);
    let pulls = levers.iter().flat_map(|lever| [false, true].map(|is_up| Some((lever, is_up))));
    // The book as it stands goes first, so that its own refusal soon stops the rest.
    let jobs: Vec<Option<(&Lever, bool)>> = [None].into_iter().chain(pulls).collect();
    let solved = solve_jobs(&jobs, options, progress, |job, shared| -> Result<Pulled, Error> {
        let solve = |fight| summary(fight, shared, &options.limits).map(|(odds, _)| odds);
        let Some((lever, is_up)) = *job else {
            return Ok(Some((Notch::default(), Ok(solve(&plain)?))));
        };
        let Some((notch, fight)) = lever.pull(book, &plain, is_up)? else { return Ok(None) };
        match solve(&fight) {
            // It is tried again with all the memory.
            Err(error @ Error::TooLarge { limit: Limit::Memory(_), .. })
                if shared.limits != options.limits =>
            {
                Err(error)
            }
            odds => Ok(Some((notch, odds))),
        }
    })?;

    let mut solved = solved.into_iter();
    let odds = solved.next().flatten().expect("the first job is the book as it stands").1?;
    let (mut parameters, mut unsolved) = (Vec::new(), Vec::new());
    let setting = |Notch { text, part }, odds| Setting { value: text, part, odds };
    for lever in levers {
        let present = setting(lever.present.clone(), odds);
        let ends = [solved.next(), solved.next()].map(|pulled| match pulled.flatten() {
            Some((notch, Ok(odds))) => setting(notch, odds),
            Some((notch, Err(error))) => {
                unsolved.push((format!("{}={}", lever.address, notch.text), error));
                present.clone()
            }
            None => present.clone(),
        });
        if ends.iter().any(|end| end.value != present.value) {
            let (is_move, address) = (lever.is_move(), lever.address);
            let sharers = sharers(book, &address);
            parameters.push(Influence { address, sharers, is_move, present, ends });
        }
    }
    parameters.sort_by(|a, b| b.swing().abs().total_cmp(&a.swing().abs()));
    Ok(Sensitivity { odds, parameters, unsolved })
}
