//! The time that the report page takes, against that of the figures on it.
//!
//! Those are the odds with their breakdown, the odds without each move, both easiest wins, any best
//! mixes and the tree's growth, each with the share of the work that the page gives it. The page may
//! take five times as long.
//! The ratio is that which a user waits for, so each side of it has the command's start-up once.
//! `cargo bench --bench report -- WORD` measures only the cases with that in their names.

use std::hint::black_box;
use std::process::{Command, ExitCode};
use std::time::{Duration, Instant};

use battle_analysis::{Effort, Method, OddsOptions, Play, odds, without_each_move};
use battle_core::{
    Attack, AttackSpec, Battle, Book, Fighter, Pair, Probability, Rules, Sample, Side,
};
use battle_report::{Format, PageOptions, Style, page};
use battle_search::{Details, Tie, count, find_win};

const TARGET: f64 = 5.0;

/// What the page asks of the odds without a move.
const WITHOUT_TOLERANCE: f64 = 1e-7;

const SCRIPTED: Pair<Play> = [Play::Random; 2];
const BEST: Pair<Play> = [Play::Optimal, Play::Random];

/// A job is run again until it has taken this long in all.
const PATIENCE: Duration = Duration::from_millis(500);

fn open(path: &str) -> Book {
    Book::convert(format!("{}/data/{path}", env!("CARGO_MANIFEST_DIR"))).unwrap().book
}

/// A roster's run, or else its first two sides.
fn one_fight(sample: &Sample) -> Book {
    let book = Book::sample(sample.name()).unwrap();
    match &book.sides()[..] {
        _ if !book.encounters().is_empty() => book.through(None, "all").unwrap(),
        [first, second, _, ..] => book.between(first, second).unwrap(),
        _ => book,
    }
}

/// Twenty attacks a side, one of them a refill. With `spread` each deals a range of damage.
fn twenty_attacks(spread: u32) -> Book {
    let fighter = |name: &str, hp: u32| {
        let attacks = (0..20_u32).map(|at| {
            let least = 5 + 2 * at + hp % 3;
            let damage = match (at, spread) {
                (0, _) => "0".into(),
                (_, 0) => least.to_string(),
                _ => format!("{least}-{}", least + spread),
            };
            let mut spec = AttackSpec::new(format!("Attack {at}"), damage.parse().unwrap());
            spec.pp = if at == 0 { 40 } else { -(at as i32) };
            spec.accuracy = Probability::new((100 - 2 * at).into(), 100).unwrap();
            Attack::new(spec).unwrap()
        });
        Fighter::new(name, hp, attacks.collect()).unwrap()
    };
    Book::from(&Battle::new([fighter("A", 300), fighter("B", 320)], Rules::default()).unwrap())
}

fn figures(book: &Book, mut options: OddsOptions) {
    let fight = book.encounter().unwrap();
    let mut with_breakdown = options;
    with_breakdown.breakdown = Some(Effort::Brief);
    let is_simulated = odds(&fight, &with_breakdown).unwrap().sample.is_some();
    options.limits.max_work /= if is_simulated { 20 } else { 4 };
    for side in Side::BOTH {
        let win = find_win(&fight, side, Tie::MostProbable, Details::Without, &options.limits);
        black_box(win.is_ok());
    }
    if fight.is_simultaneous() {
        let mut both = options;
        both.play = [Play::Optimal; 2];
        black_box(odds(&fight, &both).is_ok());
    }
    let levels = if fight.as_duel().is_some() { 16 } else { 2 };
    black_box(count(&fight, levels, &options.limits).is_ok());
    let moves: usize = book.rows().iter().map(|row| row.moves.len()).sum();
    options.limits.max_work /= moves.div_ceil(16) as u64;
    options.tolerance = Some(WITHOUT_TOLERANCE);
    (options.method, options.runs) =
        if is_simulated { (Method::Simulate, Some(20_000)) } else { (Method::Exact, None) };
    black_box(without_each_move(book, &options).is_ok());
}

/// The fastest of some runs, which is the one least disturbed.
fn seconds(mut job: impl FnMut()) -> f64 {
    let (begun, mut fastest) = (Instant::now(), Duration::MAX);
    while begun.elapsed() < PATIENCE {
        let start = Instant::now();
        job();
        fastest = fastest.min(start.elapsed());
    }
    fastest.as_secs_f64()
}

/// Prints a row, and says whether it meets the target.
fn measure(name: &str, fight: &Book, play: Pair<Play>, start_up: f64) -> bool {
    let (mut options, mut asked) = (OddsOptions::default(), PageOptions::default());
    (options.play, asked.play) = (play, play);
    let (style, mut bytes) = (Style::new(Format::Text), 0);
    let figures = seconds(|| figures(fight, options));
    let page = seconds(|| bytes = page(fight, &asked, &style).unwrap().len());
    let (ratio, kilobytes) = ((page + start_up) / (figures + start_up), bytes / 1000);
    let verdict = if ratio <= TARGET { "met" } else { "MISSED" };
    println!("{name:<26}{figures:>10.4} s{page:>10.4} s{ratio:>7.1}{kilobytes:>8} kB  {verdict}");
    ratio <= TARGET
}

fn main() -> ExitCode {
    let words: Vec<_> = std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    let mut cases = vec![
        ("built-in", Book::from(&Battle::builtin()), SCRIPTED),
        (
            "built-in, with a toss",
            Book::from(&Battle::builtin()).with_first(Some("random")),
            SCRIPTED,
        ),
        ("built-in, best play", Book::from(&Battle::builtin()), BEST),
        ("twenty attacks", twenty_attacks(0), SCRIPTED),
        ("twenty attacks with dice", twenty_attacks(7), SCRIPTED),
        ("siege", open("siege/battle.toml"), SCRIPTED),
        ("dice50", open("dice50/battle.toml"), SCRIPTED),
        ("ogre, best play", open("books/ogre"), BEST),
    ];
    cases.extend(Sample::ALL.iter().map(|sample| (sample.name(), one_fight(sample), SCRIPTED)));
    cases.retain(|(name, ..)| words.is_empty() || words.iter().any(|word| name.contains(word)));

    let mut command = Command::new(env!("CARGO_BIN_EXE_project1"));
    command.arg("--version");
    let start_up = seconds(|| assert!(command.output().unwrap().status.success()));
    println!("Start-up: {start_up:.4} s");
    println!("{:<26}{:>12}{:>12}{:>7}{:>11}", "Fight", "Figures", "Page", "Ratio", "Size");
    let missed =
        cases.iter().filter(|(name, fight, play)| !measure(name, fight, *play, start_up)).count();
    ExitCode::from(u8::from(missed > 0))
}
