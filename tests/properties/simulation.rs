//! Simulation against the exact solver.

use battle_analysis::{self as analysis, Ending, Method, Odds, OddsOptions, Play, Sample, Stop};
use battle_core::{Battle, Book, Encounter, Limit, Side};
use battle_solve::sampling::{CutOff, Finish, Luck, Piece, Run, Runner};

use crate::naive::book::random::{books, party_books, run_books};

fn by(method: Method) -> OddsOptions {
    let mut options = OddsOptions::default();
    options.method = method;
    options
}

fn simulated(runs: u64, seed: u64) -> OddsOptions {
    let mut options = by(Method::Simulate);
    (options.runs, options.seed) = (Some(runs), seed);
    options
}

fn sample_book(name: &str) -> Book {
    Book::open(format!("{}/data/books/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

fn written(fighters: &str, moves: &str) -> Book {
    Book::from_csv("test", [("Fighters", fighters), ("Moves", moves)])
}

/// Ann wins if her one d100 and her bonus come to more than 100, and else she loses.
fn gamble() -> Book {
    let moves = "Fighter,Move,Accuracy,Damage\nAnn,Shot,d100 + bonus / 10 > 100,1\nBob,Stab,,1";
    written("Fighter,HP,Bonus\nAnn,1,480\nBob,1,0", moves)
}

fn on_threads<T: Send>(threads: usize, job: impl FnOnce() -> T + Send) -> T {
    rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(job)
}

/// How many of the three intervals miss the exact chance.
fn misses(sample: Option<Sample>, exact: &Odds) -> usize {
    let Sample { wins: [a, b], draw, .. } = sample.unwrap();
    let each = [a, b, draw].into_iter().zip(Ending::ALL.map(|one| exact.chances.of(one).value));
    each.filter(|&([low, high], truth)| truth < low - 1e-9 || truth > high + 1e-9).count()
}

#[test]
fn intervals_cover_as_often_as_they_claim_over_many_seeds() {
    let fight = sample_book("skirmish").encounter().unwrap();
    let exact = analysis::odds(&fight, &by(Method::Exact)).unwrap();
    let each = (0..1000).map(|seed| analysis::odds(&fight, &simulated(200, seed)).unwrap().sample);
    // At most 30 of the 3,000 are expected, and far fewer would mean needlessly wide intervals.
    let missed: usize = each.map(|sample| misses(sample, &exact)).sum();
    assert!((5..=40).contains(&missed), "{missed} missed");
}

/// Holds the fights that are played side by side to those that are played alone, and every eighth of
/// those to the steps. Returns how many of these it could compare.
fn compare_with_the_steps(book: &Book, runs: u64, cut_off: CutOff) -> usize {
    let fight = book.encounter().unwrap();
    let keeps_sums = fight.fighters().len().is_multiple_of(2);
    let [mut abreast, mut alone, steps] =
        [(); 3].map(|()| fight.playthrough().with_sums(keeps_sums));
    let seen = |ran: Run, hps: Vec<u32>, scores: &[f64]| {
        let scores = scores.iter().filter(|_| matches!(ran.finish, Finish::End(_)));
        (ran.finish, ran.levels, ran.laps, hps, Vec::from_iter(scores.copied()))
    };
    let note = |all: &mut Vec<_>, index, ran: Run, hps: &[u32], scores: &[f64]| {
        all.push((index, seen(ran, hps.to_vec(), scores), ran.work));
    };
    let (mut all, mut sums) = abreast
        .play_all(
            &Piece { seed: 1, runs: 0..runs, cut_off, within: None, cancel: Default::default() },
            note,
        )
        .unwrap();
    all.sort_by_key(|&(index, ..)| index);
    assert!(all.iter().map(|&(index, ..)| index).eq(0..runs));
    let (mut steps, mut compared) = (steps.interpreted(), 0);
    for (index, together, work) in all {
        let ran = alone.run(Luck::new(1, index), cut_off).unwrap();
        assert_eq!(
            (&seen(ran, alone.counters().collect(), alone.scores()), ran.work),
            (&together, work),
            "{book:?}"
        );
        sums.iter_mut().zip(alone.sums()).for_each(|(sum, &own)| *sum -= i128::from(own));
        let plain = (index % 8 == 0).then(|| steps.run(Luck::new(1, index), cut_off).unwrap());
        // The two count their work differently, so they leave a long fight at other places.
        if let Some(plain) =
            plain.filter(|plain| ![ran.finish, plain.finish].contains(&Finish::OutOfWork))
        {
            assert_eq!(
                seen(plain, steps.counters().collect(), steps.scores()),
                together,
                "{book:?}"
            );
            assert!(!keeps_sums || steps.sums() == alone.sums(), "{book:?}");
            compared += 1;
        }
    }
    assert!(sums.iter().all(|&left| left == 0), "{book:?}");
    compared
}

#[test]
fn lanes_of_every_width_are_filled_again_and_again() {
    let (day, cut_off) = (
        sample_book("dungeon").through(None, "all").unwrap(),
        CutOff { levels: 300, work: 1_000_000 },
    );
    // Its numbers start small, and then outgrow one width after another.
    let growing = |factor: &str| {
        let hoard = format!("gold = 1 + gold * {factor} if round < 5");
        let moves = format!(
            "Fighter,Move,Weight,Accuracy,Damage,Effect\nEveryone,Hit,1 / hp,50,d3 + (gold > 2),\n,Hoard,0.2,,,{hoard}"
        );
        written("Fighter,HP,Side\nAnn,9,Us\nBob,9,Them", &moves)
    };
    for book in [day, sample_book("bench"), growing("2"), growing("50"), growing("9000")] {
        assert!(compare_with_the_steps(&book, 7000, cut_off) > 800);
    }
}

#[test]
fn crowds_and_fights_that_are_taken_up_are_played_as_the_steps_play_them() {
    let with = |name: &str, changes: &[(&str, &str)]| {
        changes
            .iter()
            .fold(sample_book(name), |book, (cell, value)| book.with(cell, value).unwrap())
    };
    // Their sets take more than one slot.
    let crowds = [
        with(
            "doubles",
            &[("fox.count", "7"), ("bear.count", "7"), ("boar.count", "9"), ("wasp.count", "10")],
        ),
        with("bench", &[("squirtle.count", "13"), ("charmander b.count", "16")]),
        with(
            "necromancer",
            &[("tank.count", "9"), ("priest.count", "9"), ("skeleton.count", "21")],
        ),
        with("melee", &[("knight.count", "17"), ("orc.count", "41")]),
    ];
    // Each row rolls for its own place, so few fights are at one turn, and the fallen leave long gaps.
    let rows = (0..40).map(|at| format!("\nF{at},{},{},d20", ["A", "B"][at % 2], 4 + at % 7));
    let throng = written(
        &format!("Fighter,Side,HP,Initiative{}", String::from_iter(rows)),
        "Fighter,Move,Target,Accuracy,Damage,Heal\nEveryone,Hit,foe,70,d6,\n,Snipe,weakest foe,50,d4,\n\
         ,Dare,strongest foe,,1,\n,Rush,first foe,,2,\n,Tend,ally,,,1",
    );
    let taken_up = [
        sample_book("melee").starting_at("ogre.hp", "20"),
        sample_book("necromancer").starting_at("necromancer.hp", "3000"),
        sample_book("doubles").starting_at("hawk.hp", "1"),
        sample_book("bench").starting_at("pikachu.hp", "5"),
    ];
    for book in crowds.into_iter().chain([throng]).chain(taken_up) {
        assert!(
            compare_with_the_steps(&book, 400, CutOff { levels: 300, work: 5_000_000 }) > 40,
            "{book:?}"
        );
    }
}

#[test]
fn a_few_endless_fights_among_many_are_played_to_the_cut_off() {
    let moves = "Fighter,Move,Uses,Accuracy,Damage\nAnn,Shot,1,99.7,1\nBob,Wait,,,0";
    let book = written("Fighter,HP,Side\nAnn,1,Home\nBob,1,Away", moves);
    assert!(compare_with_the_steps(&book, 1000, CutOff { levels: 40_000, work: 50_000_000 }) > 100);
}

#[test]
fn compiled_code_plays_each_fight_as_the_steps_do() {
    let brawl = written(
        "Fighter,Side,Count,HP,Min HP,AC,Initiative\nAnn,Us,2,30,0,14,d6\nBob,Us,1,25,0,11,d6\n\
         Imp,Them,4,9,0,10,d6\nOgre,Them,1,40,0,8,d4",
        "Fighter,Move,Target,Weight,Prefer,Hits,Accuracy,Damage,CritChance,Trigger,Effect\n\
         Ann,Cut,weakest foe,2,,2,d20 >= foe.ac,1d6+1,10,,\n,Lunge,strongest foe,0.5,,,70,3d12,,,\n\
         ,Wait,first foe,1,-1,,,1,,,\nBob,Shot,first foe,,,,,4,,,\n,Mend,,,,,,,,end,hp += d4\n\
         Imp,Claw,foe,,,,60,d4-2,,,\nOgre,Club,foe,,,3,d20+2 >= foe.ac,d8,,,\n\
         ,Doze,,,,,,,,start,skip if chance(0.3)",
    );
    let random = books(10, 200).chain(party_books(500_000, 300).map(|(_, sheets)| sheets));
    let samples =
        ["melee", "goblins", "armies", "volley", "deck", "bench", "necromancer", "doubles"];
    let horde = sample_book("armies")
        .with("infantry.count", "70")
        .unwrap()
        .with("militia.count", "70")
        .unwrap();
    let runs = run_books(600_000, 100).map(|(_, case)| super::runs::book(&case));
    let random = random.map(|sheets| Book::from_csv("random", sheets)).chain(runs);
    let day = sample_book("dungeon").through(None, "all").unwrap();
    let all = [brawl, horde, day].into_iter().chain(samples.map(sample_book)).chain(random);
    let cut_off = CutOff { levels: 300, work: 1_000_000 };
    let compared: usize = all.map(|book| compare_with_the_steps(&book, 320, cut_off)).sum();
    assert!(compared > 22_000, "only {compared} fights were compared");
}

#[test]
fn random_books_are_sampled_as_they_are_enumerated() {
    const RUNS: u64 = 1000;
    let (mut compared, mut missed) = (0, 0);
    for (sheets, seed) in books(9, 200).zip(0..) {
        let fight = Book::from_csv("random", sheets.clone()).encounter().unwrap();
        let (mut solving, mut sampling) = (by(Method::Exact), simulated(RUNS, seed));
        // The limit keeps endless fights short.
        let within = Some(if seed % 4 == 0 { 3 } else { 30 });
        (solving.within, sampling.within, solving.limits.max_work) = (within, within, 30_000_000);
        let exact = analysis::odds(&fight, &solving).unwrap();
        if exact.stop != Stop::Settled {
            continue;
        }
        let found = analysis::odds(&fight, &sampling).unwrap();
        (compared, missed) = (compared + 1, missed + misses(found.sample, &exact));

        let assert_near = |share: f64, truth: f64, what: &str| {
            let deviation = (truth * (1.0 - truth).abs() / RUNS as f64).sqrt();
            let allowed = if truth == 0.0 { 0.0 } else { 5.0 * deviation + 5.0 / RUNS as f64 };
            assert!((share - truth).abs() <= allowed, "{what}: {share} for {truth}\n{sheets:?}");
        };
        let [draws, true_draws] = [&found, &exact].map(|odds| odds.chances.draws());
        assert_near(draws.both_fall, true_draws.both_fall, "both fall");
        assert_near(draws.time_up, true_draws.time_up, "time up");
        assert_near(found.chances.past_limit().value, exact.chances.past_limit().value, "past");
        for level in 0..=30 {
            let at = |odds: &Odds| odds.knockouts.get(level).copied().unwrap_or_default();
            (0..2).for_each(|side| assert_near(at(&found)[side], at(&exact)[side], "by level"));
        }
        for (own, spread) in found.final_hp.iter().zip(&exact.final_hp) {
            let at = |all: &[(u32, f64)], hp| all.iter().find(|x| x.0 == hp).map_or(0.0, |x| x.1);
            for &(hp, _) in own.iter().chain(spread) {
                assert_near(at(own, hp), at(spread, hp), "final HP");
            }
        }
        if exact.chances.undecided < 0.1 {
            let [rounds, truth] = [&found, &exact].map(|odds| odds.mean_rounds.unwrap());
            assert!((rounds - truth).abs() < 0.15 * truth, "{rounds} for {truth}\n{sheets:?}");
        }
    }
    assert!(compared > 150 && missed * 100 <= 3 * compared, "{missed} missed in {compared}");
}

#[test]
fn the_default_is_right_to_two_in_a_thousand() {
    for (bonus, truth) in [("0", 0.0), ("30", 0.03), ("1000", 1.0)] {
        let fight = gamble().with("ann.bonus", bonus).unwrap().encounter().unwrap();
        let odds = analysis::odds(&fight, &by(Method::Simulate)).unwrap();
        let ([low, high], win) = (odds.sample.unwrap().wins[0], odds.chances.wins[0]);
        assert!(low <= truth && truth <= high && low < high, "{odds:?}");
        assert!(win - low <= 0.002 && high - win <= 0.002, "{odds:?}");
    }
}

#[test]
fn a_seed_gives_the_same_digits_on_any_number_of_threads() {
    let melee = sample_book("melee");
    let run = |threads, seed| {
        let fight = melee.encounter().unwrap();
        on_threads(threads, || analysis::odds(&fight, &simulated(3000, seed)).unwrap())
    };
    let odds = run(1, 7);
    assert!(odds == run(2, 7) && odds == run(5, 7) && odds.knockouts != run(2, 8).knockouts);
    let [low, high] = odds.sample.unwrap().wins[0];
    assert!(low < 0.8932 && 0.8932 < high, "{low} to {high}");
}

#[test]
fn a_fault_is_the_exact_solvers_on_any_number_of_threads() {
    let moves = "Fighter,Move,Damage\nAnn,Hex,d4 + 1 / (foe.hp - 3)\nBob,Poke,d2";
    let fight = written("Fighter,HP\nAnn,20\nBob,12", moves).encounter().unwrap();
    let expected = analysis::odds(&fight, &by(Method::Exact)).unwrap_err();
    assert!(expected.to_string().contains("divides by zero"));
    for threads in [1, 2, 5] {
        let found = on_threads(threads, || analysis::odds(&fight, &simulated(5000, 0)));
        assert_eq!(found.unwrap_err(), expected);
    }
}

#[test]
fn fights_that_are_cut_off_are_undecided_and_widen_the_intervals() {
    let fight = |accuracy: &str| {
        let moves = format!("Fighter,Move,Uses,Accuracy,Damage\nAnn,Shot,1,{accuracy},1");
        let moves = moves + "\nBob,Wait,,,0";
        written("Fighter,HP,Side\nAnn,1,Home\nBob,1,Away", &moves).encounter().unwrap()
    };
    let mut options = by(Method::Simulate);
    options.limits.max_work = 2_000_000_000;
    let odds = analysis::odds(&fight("0"), &options).unwrap();
    assert_eq!((odds.chances.undecided, odds.chances.draw, odds.mean_rounds), (1.0, 0.0, None));
    assert_eq!(odds.sample.unwrap().wins, [[0.0, 1.0]; 2]);

    let odds = analysis::odds(&fight("75"), &simulated(400, 0)).unwrap();
    let Sample { wins: [[low, high], _], draw, .. } = odds.sample.unwrap();
    assert!(matches!(odds.stop, Stop::Limit(Limit::Levels(_))));
    assert!((0.65..0.75).contains(&low) && high == 1.0 && draw[0] == 0.0 && draw[1] > 0.25);
    assert!((odds.chances.wins[0] + odds.chances.undecided - 1.0).abs() < 1e-12);

    let solved = analysis::odds(&fight("75"), &OddsOptions::default()).unwrap();
    assert_eq!((solved.sample, solved.chances.draw), (None, 0.25));
}

#[test]
fn of_the_samples_only_melee_is_too_large() {
    let all = "ambush boss course cultist goblins melee ogre party rivals skirmish strikes troll";
    for name in all.split(' ') {
        let fight = sample_book(name).encounter().unwrap();
        let mut options = OddsOptions::default();
        options.runs = Some(100);
        let odds = analysis::odds(&fight, &options).unwrap();
        assert_eq!(
            (odds.sample.is_some(), odds.may_be_solvable),
            (name == "melee", false),
            "{name}"
        );
    }
}

#[test]
fn auto_falls_back_where_a_fight_is_large_but_not_where_it_is_long() {
    let auto = |fight: &Encounter, max_work, max_memory| {
        let mut options = OddsOptions::default();
        (options.limits.max_work, options.limits.max_memory) = (max_work, max_memory);
        options.runs = Some(1000);
        analysis::odds(fight, &options).unwrap()
    };
    let boss = sample_book("boss").encounter().unwrap();
    assert!(auto(&boss, 20_000_000, 1 << 30).sample.is_some());
    assert!(auto(&boss, 1 << 40, 200_000).sample.is_some());

    let hasty = auto(&boss, 1_000_000_000, 1 << 30);
    assert!(hasty.sample.is_some() && hasty.may_be_solvable);

    let moves = "Fighter,Move,Accuracy,Damage\nEveryone,Swing,1/100000,1";
    let slow = written("Fighter,HP,Side\nAnn,1,Home\nBob,1,Away", moves).encounter().unwrap();
    let odds = auto(&slow, 20_000_000, 1 << 30);
    assert!(odds.sample.is_none() && odds.chances.undecided < 1e-12, "{:?}", odds.summary());
}

#[test]
fn a_duel_is_simulated_only_when_asked_and_only_under_scripted_play() {
    let (fight, mut options) = (Battle::builtin().encounter().unwrap(), simulated(2000, 0));
    let exact = analysis::odds(&fight, &OddsOptions::default()).unwrap();
    assert_eq!(exact.sample, None);
    assert_eq!(misses(analysis::odds(&fight, &options).unwrap().sample, &exact), 0);
    assert!(analysis::exact_odds(&fight, &options).is_err());
    options.play[0] = Play::Optimal;
    let error = analysis::odds(&fight, &options).unwrap_err();
    assert!(error.to_string().starts_with("optimal play cannot be simulated"));
}

#[test]
fn the_cells_of_a_sweep_share_their_random_numbers() {
    let book = gamble();
    let axis = analysis::Axis::parse(&book, "ann.bonus=400..600:10").unwrap();
    let cells = analysis::sweep(&book, &[axis], &simulated(300, 0), || ()).unwrap().cells;
    // Each step is far smaller than the noise in a cell.
    assert!(cells.is_sorted_by_key(|(_, odds)| odds.chances.wins[0]));
}

#[test]
fn balance_gives_one_crossing_and_the_range_that_noise_hides() {
    let book = gamble();
    let (address, options) = (book.address("ann.bonus").unwrap(), simulated(1500, 0));
    let axis = analysis::Axis::parse(&book, "ann.bonus=300..700:10").unwrap();
    for range in [Some(&axis), None] {
        let found =
            analysis::balance(&book, &address, range, Side::A, 0.505, &options, || ()).unwrap();
        let (from, to) = found.uncertain.unwrap().into_inner();
        assert_eq!(found.crossings.len(), 1);
        let (from, to) = (from.to_f64(), to.to_f64());
        assert!(from < 500.0 && 510.0 < to && to - from < 120.0, "{from} to {to}");
    }
}
