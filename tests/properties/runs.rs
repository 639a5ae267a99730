//! The engine against the naive interpreter, on lists, runs, measures, goals and the breakdown.

use std::collections::{BTreeMap, BTreeSet};

use battle_analysis::{Effort, Figures, Method, Odds, OddsOptions, Stop, odds};
use battle_core::Book;

use super::best_play::options;
use super::books::{assert_same_odds, shown};
use super::parties::first_levels;
use super::survey::{assert_share, survey};
use crate::naive::book::{self as naive, Lineup, Request, Sheets, random::run_books};

const MAX_NODES: usize = 400;

type Case = (Sheets, Request);
/// Figures by what they are of. One that is left out is 0.
type Named = BTreeMap<String, f64>;

fn for_each_book<T>(first_seed: u64, count: usize, compare: impl Fn(u64, &Case) -> T) -> Vec<T> {
    let show = |(sheets, request): &Case| format!("{request:?}\n{}", shown(sheets));
    survey(run_books(first_seed, count), show, compare)
}

pub fn book((sheets, request): &Case) -> Book {
    let book = Book::from_csv("random", sheets.clone());
    let book = match &request.lineup {
        Lineup::WholeTable => book,
        Lineup::Lists([first, second]) => book.between(first, second).unwrap(),
        Lineup::Run { party, encounters } => book.through(party.as_deref(), encounters).unwrap(),
    };
    request.goal.iter().fold(book, |book, goal| book.with_goal(goal))
}

fn ask(book: &Book, options: &OddsOptions) -> Odds {
    let found = book.encounter().and_then(|fight| odds(&fight, options));
    found.unwrap_or_else(|error| panic!("{error}"))
}

fn is_run((_, request): &Case) -> bool {
    matches!(request.lineup, Lineup::Run { .. })
}

fn is_near(found: f64, expected: f64) -> bool {
    (found - expected).abs() <= 1e-8 * expected.abs().max(1.0)
}

/// Which figures a question has.
#[derive(Clone, Copy)]
struct Wanted {
    legs: bool,
    measures: bool,
    goal: bool,
    breakdown: bool,
}

impl Wanted {
    fn of(case: &Case, expected: &naive::Odds, is_whole: bool) -> Self {
        Self {
            legs: is_run(case),
            measures: is_whole && expected.ended() > 1e-3,
            goal: is_whole && case.1.goal.is_some(),
            breakdown: expected.endless == 0.0,
        }
    }

    fn by_engine(self, figures: &Figures) -> Named {
        let mut named = Named::new();
        for (fight, leg) in figures.legs.iter().enumerate() {
            name_leg(&mut named, fight, leg.reached, leg.won);
        }
        for (measure, found) in figures.measures.iter().enumerate().filter(|_| self.measures) {
            let mean = found.mean.value.expect("a measure has no mean");
            name_measure(&mut named, measure, mean, found.values.iter().copied());
        }
        if self.goal {
            let mean = figures.goal.and_then(|goal| goal.value);
            named.insert("goal".to_owned(), mean.expect("the goal has no mean"));
        }
        if self.breakdown {
            let breakdown = figures.breakdown.as_ref().expect("there is no breakdown");
            for it in &breakdown.moves {
                let names = [&it.fighter, &it.name].map(|name| name.to_lowercase());
                name_account(&mut named, &names, [it.uses, it.damage, it.healing]);
            }
            name_losses(&mut named, &breakdown.hp_lost);
        }
        named
    }

    fn by_naive(self, odds: &naive::Odds) -> Named {
        let mut named = Named::new();
        for (fight, &reached) in odds.reached.iter().enumerate().filter(|_| self.legs) {
            name_leg(&mut named, fight, reached, odds.won(fight));
        }
        for (measure, values) in odds.measures.iter().enumerate().filter(|_| self.measures) {
            let values = values.iter().map(|(value, &chance)| (value.to_f64().value(), chance));
            name_measure(&mut named, measure, odds.mean_of_measure(measure), values);
        }
        if self.goal {
            named.insert("goal".to_owned(), odds.goal);
        }
        if self.breakdown {
            for (names, &sums) in &odds.breakdown.moves {
                name_account(&mut named, names, sums);
            }
            name_losses(&mut named, if self.legs { &odds.breakdown.hp_lost } else { &[] });
        }
        named
    }
}

fn name_leg(named: &mut Named, fight: usize, reached: f64, won: f64) {
    named
        .extend([(format!("fight {fight} reached"), reached), (format!("fight {fight} won"), won)]);
}

fn name_measure(
    named: &mut Named,
    measure: usize,
    mean: f64,
    values: impl Iterator<Item = (f64, f64)>,
) {
    named.insert(format!("mean of measure {measure}"), mean);
    for (value, chance) in values {
        let name = format!("measure {measure} at {value:.6}");
        assert!(named.insert(name, chance).is_none(), "{value} is listed twice");
    }
}

fn name_account(named: &mut Named, [fighter, name]: &[String; 2], sums: [f64; 3]) {
    for (column, sum) in ["uses", "damage", "healing"].into_iter().zip(sums) {
        let earlier = named.insert(format!("{column} of {fighter}'s {name}"), sum);
        assert!(earlier.is_none(), "{fighter}'s {name} is listed twice");
    }
}

fn name_losses(named: &mut Named, hp_lost: &[f64]) {
    named.extend(
        hp_lost.iter().zip(0..).map(|(&hp, fight)| (format!("HP lost in fight {fight}"), hp)),
    );
}

fn figure(named: &Named, name: &str) -> f64 {
    named.get(name).copied().unwrap_or(0.0)
}

#[track_caller]
fn assert_same_figures(found: &Named, expected: &Named) {
    for name in found.keys().chain(expected.keys()) {
        let [found, expected] = [found, expected].map(|named| figure(named, name));
        assert!(is_near(found, expected), "{name}: {found} for {expected}");
    }
}

/// The whole fight, or else as many of its levels as the naive interpreter can afford.
fn naive_odds((sheets, request): &Case, options: &mut OddsOptions) -> naive::Odds {
    let plain = naive::Book::asked(sheets, request);
    plain.odds(MAX_NODES).unwrap_or_else(|| {
        let (levels, odds) = first_levels(&plain);
        options.within = Some(levels);
        odds
    })
}

#[test]
fn scripted_play_matches_the_naive_interpreter() {
    let results = for_each_book(500_000, 100, |_, case| {
        let mut options = OddsOptions::default();
        (options.method, options.breakdown) = (Method::Exact, Some(Effort::Full));
        let (expected, book) = (naive_odds(case, &mut options), book(case));
        let wanted = Wanted::of(case, &expected, options.within.is_none());
        let found = ask(&book, &options);
        assert_same_odds(&found, &expected, &Sheets::new());
        assert_same_figures(&wanted.by_engine(&found.figures), &wanted.by_naive(&expected));

        // The less that is asked for, the more a solver may forget.
        options.breakdown = None;
        let book = self::book(&(case.0.clone(), Request { goal: None, ..case.1.clone() }));
        let bare = Wanted { measures: false, goal: false, breakdown: false, ..wanted };
        let found = ask(&book.clone().going_by(None).unwrap(), &options);
        assert_same_odds(&found, &expected, &Sheets::new());
        assert_same_figures(&bare.by_engine(&found.figures), &bare.by_naive(&expected));
        for (measure, name) in book.measures().iter().enumerate().filter(|_| wanted.measures) {
            let found = ask(&book.clone().going_by(Some(name)).unwrap(), &options).figures.by;
            let (found, mean) = (found.unwrap().value.unwrap(), expected.mean_of_measure(measure));
            assert!(is_near(found, mean), "by {name}: {found} for {mean}");
        }
        (options.within.is_none(), shown(&case.0), expected)
    });
    assert_share(&results, 0.65, "followed to the end", |(is_whole, ..)| *is_whole);
    assert_share(&results, 0.02, "endless", |(.., odds)| odds.endless > 0.0);
    assert_share(&results, 0.15, "spread over three values of a measure", |(.., odds)| {
        odds.measures.iter().any(|values| values.len() > 2)
    });
    assert_share(&results, 0.15, "healing", |(.., odds)| {
        odds.breakdown.moves.values().any(|[_, _, healing]| *healing > 0.0)
    });
    for (least, words) in [
        (0.3, "Before"),
        (0.05, "restore"),
        (0.02, "Cards"),
        (0.02, "In Reserve"),
        (0.02, "then Riposte"),
        (0.02, "timed"),
        (0.02, "simultaneous"),
        (0.02, "Initiative"),
        (0.02, "end of round"),
        (0.02, "times_fallen"),
        (0.02, "FirstUsage"),
        (0.05, "Rounds"),
    ] {
        assert_share(
            &results,
            least,
            &format!("in a second fight, with {words}"),
            |(_, text, odds)| {
                text.contains(words) && odds.reached.get(1).is_some_and(|&chance| chance > 0.0)
            },
        );
    }
}

/// What came of comparing best play on one book.
#[derive(Default)]
struct Compared {
    is_solved: bool,
    may_stall: bool,
    /// A goal over several fights, for which the script would not do.
    is_planned: bool,
    is_accounted_for: bool,
}

/// Equally good plays differ in their breakdowns, but each must explain the HP that is left.
/// Returns whether there was one.
fn assert_hp_is_accounted_for(book: &Book, mut options: OddsOptions) -> bool {
    let book = book.clone().with_measure("All HP", "sum(team, it.hp) + sum(foe_team, it.hp)");
    options.breakdown = Some(Effort::Full);
    let (found, fight) = (ask(&book, &options), book.encounter().unwrap());
    let Some(breakdown) = &found.figures.breakdown else {
        assert!(found.chances.draws().endless > 0.0, "there is no breakdown");
        return false;
    };
    let start: u32 = (0..fight.fighters().len()).map(|one| fight.hp(fight.opening(), one)).sum();
    let change: f64 = breakdown.moves.iter().map(|it| it.healing - it.damage).sum();
    let left = found.figures.measures.last().unwrap().mean.value.unwrap();
    assert!((f64::from(start) + change - left).abs() <= 1e-6, "{start} + {change} is not {left}");
    true
}

fn compare_best_play(seed: u64, case: &Case, optimal: [bool; 2]) -> Compared {
    let plain = naive::Book::asked(&case.0, &Request { wants_breakdown: false, ..case.1.clone() });
    let contest = plain.contest(optimal, MAX_NODES / 2);
    if !contest.is_whole() {
        return Compared::default();
    }
    let (book, mut options) = (book(case), options(optimal));
    options.has_no_shortcuts = seed.is_multiple_of(2);
    let found = ask(&book, &options);
    let value = match case.1.goal {
        Some(_) => found.figures.goal.and_then(|goal| goal.value).expect("the goal has no mean"),
        None => found.chances.wins[0] - found.chances.wins[1],
    };
    let [low, high] = contest.bounds(300);
    let text = format!("{value} for {low} to {high}, {optimal:?} {:?}", found.summary());
    let may_stall = high - low >= 1e-9;

    // Where a guessing game can go on for ever, a best mix may not exist.
    if may_stall && optimal == [true; 2] && book.encounter().unwrap().is_simultaneous() {
        assert!((low - 1e-6..=high + 1e-6).contains(&value), "{text}");
        return Compared { may_stall, ..Compared::default() };
    }
    assert!(found.chances.undecided <= 1e-9 && found.stop == Stop::Settled, "{text}");
    if may_stall {
        let limit = contest.value_as_fatigue_vanishes();
        assert!((value - limit).abs() <= 1e-5, "{limit} as fatigue vanishes; {text}");
    } else {
        assert!((value - low).abs() <= 1e-7, "{text}");
    }
    let is_planned = case.1.goal.is_some()
        && found.figures.legs.get(1).is_some_and(|leg| leg.reached > 0.0)
        && plain.odds(MAX_NODES).is_some_and(|scripted| (scripted.goal - value).abs() > 1e-3);
    // Before changes HP too, and has no account.
    let is_accounted_for = !is_run(case) && assert_hp_is_accounted_for(&book, options);
    Compared { is_solved: true, may_stall, is_planned, is_accounted_for }
}

#[test]
fn best_play_for_a_goal_matches_the_naive_interpreter() {
    let plays = [(600_000, [true, false]), (700_100, [false, true]), (800_000, [true, true])];
    let mut all = Vec::new();
    for (first_seed, optimal) in plays {
        let results =
            for_each_book(first_seed, 60, |seed, case| compare_best_play(seed, case, optimal));
        assert_share(&results, 0.55, "small enough to be solved", |it| it.is_solved);
        assert_share(&results, 0.015, "changed by planning", |it| it.is_planned);
        all.extend(results);
    }
    assert_share(&all, 0.005, "open to stalling", |it| it.may_stall);
    assert_share(&all, 0.1, "accounted for", |it| it.is_accounted_for);
}

#[test]
fn a_goal_comes_to_nothing_where_best_play_never_ends() {
    let moves = "Fighter,Move,When,Effect\nA,Stumble,not stuck,stuck = chance(1/2)\nB,Idle,,";
    let book = Book::from_csv("bog", [("Fighters", "Fighter,HP\nA,2\nB,2"), ("Moves", moves)]);
    let goal = ask(&book.with_goal("B.hp"), &options([true, false])).figures.goal;
    assert_eq!(goal.unwrap().value, Some(0.0));
}

#[test]
fn a_fight_is_won_though_the_next_can_never_end() {
    let sheets = [
        ("Fighters", "Fighter,HP\nAda,1\nRat,1\nGhost,1"),
        (
            "Moves",
            "Fighter,Move,When,Accuracy,Damage\nAda,Jab,foe.name = \"Rat\",10,1\nEveryone,Idle,,,",
        ),
        ("Encounters", "Encounter,Foes\nCellar,Rat\nAttic,Ghost"),
    ];
    let book = Book::from_csv("inn", sheets).through(Some("Ada"), "all").unwrap();
    for optimal in [[false, false], [false, true]] {
        let found = ask(&book, &options(optimal));
        let [cellar, attic] = &found.figures.legs[..] else { panic!("{found:?}") };
        let certain = [cellar.won, attic.reached, found.chances.draws().endless];
        assert!(certain.into_iter().all(|chance| is_near(chance, 1.0)), "{certain:?}");
    }
}

/// The noise of a figure is told from how it differs between batches.
#[test]
fn simulation_comes_within_its_noise_of_the_naive_interpreter() {
    const BATCHES: u64 = 20;
    const RUNS: u64 = 100;
    let results = for_each_book(900_000, 50, |seed, case| {
        let mut options = OddsOptions::default();
        (options.method, options.runs) = (Method::Simulate, Some(RUNS));
        options.breakdown = Some(Effort::Full);
        let mut expected = naive_odds(case, &mut options);
        if expected.endless > 0.0 {
            // The limit on levels keeps endless fights short.
            let (levels, odds) = first_levels(&naive::Book::asked(&case.0, &case.1));
            (options.within, expected) = (Some(levels), odds);
        }
        if expected.endless > 0.0 {
            // A loop between two levels is played for as long as the limit on work allows.
            return None;
        }
        let wanted = Wanted::of(case, &expected, options.within.is_none());
        let fight = book(case).encounter().unwrap_or_else(|error| panic!("{error}"));
        let (mut batches, mut covered) = (Vec::new(), Vec::new());
        for batch in 0..BATCHES {
            options.seed = seed * BATCHES + batch;
            let figures = odds(&fight, &options).unwrap().figures;
            batches.push(wanted.by_engine(&figures));
            for (measure, found) in figures.measures.iter().enumerate().filter(|_| wanted.measures)
            {
                let [low, high] = found.mean.interval.expect("a mean has no interval");
                covered
                    .push((low - 1e-9..=high + 1e-9).contains(&expected.mean_of_measure(measure)));
            }
        }
        let truths = wanted.by_naive(&expected);
        let names: BTreeSet<_> = batches.iter().chain([&truths]).flat_map(Named::keys).collect();
        for name in names {
            let each: Vec<_> = batches.iter().map(|batch| figure(batch, name)).collect();
            let (count, truth) = (BATCHES as f64, figure(&truths, name));
            let mean = each.iter().sum::<f64>() / count;
            let squares: f64 = each.iter().map(|it| (it - mean).powi(2)).sum();
            let deviation = (squares / (count - 1.0) / count).sqrt();
            // What is rare may not have been seen at all, and what cannot happen never is.
            let noise = 7.0 * deviation + 25.0 / (BATCHES * RUNS) as f64;
            let allowed = if truths.contains_key(name) { noise } else { 0.0 };
            assert!((mean - truth).abs() <= allowed + 1e-9, "{name}: {mean} for {truth}");
        }
        Some((wanted, expected.reached.len(), covered))
    });
    assert_share(&results, 0.9, "simulated", Option::is_some);
    let results: Vec<_> = results.into_iter().flatten().collect();
    assert_share(&results, 0.6, "measured", |(wanted, ..)| wanted.measures);
    assert_share(&results, 0.4, "of several fights", |(_, fights, _)| *fights > 1);
    let covered: Vec<_> = results.into_iter().flat_map(|(.., covered)| covered).collect();
    assert_share(&covered, 0.985, "within a measure's interval", |&is_covered| is_covered);
}
