//! From the arguments to a request.

use std::io::Read;
use std::path::{Path, PathBuf};

use battle_core::{Error, Limits, Sample};
use battle_query::{Details, Language, Origin, Question, Request, Setup, Submission, Varied};
use battle_report::Format;
use battle_search::{Order, Tie};
use battle_verify::MAX_OUTPUT_BYTES;

use crate::args::{Cli, Command, InitArgs, LanguageArg, OrderArg, Part, TieArg};

pub fn of(cli: &Cli, limits: Limits) -> Result<Request, Error> {
    let by = match &cli.command {
        Command::Sweep { by, .. } | Command::Balance { by, .. } | Command::Matrix { by, .. } => {
            by.by.clone()
        }
        Command::Sensitivity(args) => args.by.by.clone(),
        _ => None,
    };
    let setup = Setup { by, ..setup(cli)? };
    let (max_memory, max_work) = (Some(limits.max_memory), Some(limits.max_work));
    Ok(Request { setup, question: question(cli)?, strict: cli.battle.strict, max_memory, max_work })
}

fn setup(Cli { command, battle, .. }: &Cli) -> Result<Setup, Error> {
    match command {
        Command::Check(args) => battle.setup_at(args.book.as_deref()),
        Command::Tune(args) => battle.setup_at(args.book.as_deref()),
        Command::Sensitivity(args) => battle.setup_at(args.book.as_deref()),
        Command::Diff(args) => {
            battle.setup_at(Some(&args.old)).and(battle.setup_at(Some(&args.new)))
        }
        Command::Init(InitArgs { template, from, .. }) => {
            let paths: Vec<_> =
                [from, &battle.battle, &battle.data].into_iter().flatten().collect();
            Ok(battle.setup_from(match (template.as_deref(), &paths[..]) {
                (name, []) => Origin::Sample(name.unwrap_or(Sample::ALL[0].name()).into()),
                (None, [path]) => Origin::battle(path),
                _ => {
                    return Err(Error::invalid(
                        "there is more than one thing to make the book from",
                        "give one of --template, --from, --battle and --data",
                    ));
                }
            }))
        }
        _ => battle.setup(),
    }
}

fn question(cli: &Cli) -> Result<Question, Error> {
    let style = cli.output.style();
    let details_if = |is_asked: bool| match (is_asked, style.format) {
        (true, _) => Details::With,
        (false, Format::Json) => Details::IfAffordable,
        (false, _) => Details::Without,
    };
    Ok(match &cli.command {
        &Command::Part1 { level, leaves, merged } => Question::Layer { level, leaves, merged },
        &Command::Part2 { level, order, force } => {
            let order = match order {
                OrderArg::Bfs => Order::BreadthFirst,
                OrderArg::Dfs => Order::DepthFirst,
            };
            Question::Walk { level, order, force }
        }
        Command::Part3 { fighter, tie, details } => Question::Win {
            side: fighter.clone(),
            tie: match tie {
                TieArg::Probable => Tie::MostProbable,
                TieArg::First => Tie::First,
            },
            details: details_if(*details),
        },
        Command::Verify(args) => verify(&args.part)?,
        &Command::Count { level } => Question::Count { level },
        Command::Odds { odds, level, details } => Question::Odds {
            solving: odds.solving(),
            level: *level,
            exact: style.exact,
            details: details_if(*details),
        },
        Command::Advise(args) => args.question(),
        Command::Strategy(args) => args.question(),
        Command::Sweep { vary, odds, .. } => Question::Sweep {
            vary: vary.iter().cloned().map(Varied::Range).collect(),
            solving: odds.solving(),
        },
        Command::Balance { vary, target, side, odds, .. } => Question::Balance {
            vary: vary.clone(),
            target: *target,
            side: side.clone(),
            solving: odds.solving(),
        },
        Command::Matrix { odds, .. } => {
            Question::Matrix { solving: odds.solving(), keeps_leader: false }
        }
        Command::Check(args) => Question::Check { solving: args.odds.solving() },
        Command::Tune(args) => Question::Tune {
            vary: args.vary.clone(),
            output: args.output.clone(),
            solving: args.odds.solving(),
        },
        Command::Diff(args) => Question::Diff {
            before: cli.battle.setup_at(Some(&args.old))?.into(),
            solving: args.odds.solving(),
        },
        Command::Sensitivity(args) => {
            Question::Sensitivity { only: args.only.clone(), solving: args.odds.solving() }
        }
        Command::Tree { level, merged, path, .. } => {
            Question::Tree { level: level.unwrap_or(0), merged: *merged, path: path.clone() }
        }
        Command::Report { depth, play, effort, .. } => {
            Question::Report { depth: *depth, play: play.0, effort: effort.effort }
        }
        Command::Export { language, play, .. } => {
            let language = match language {
                LanguageArg::Prism => Language::Prism,
                LanguageArg::Drn => Language::Drn,
            };
            Question::Export { language, play: play.0 }
        }
        Command::Init(args) => Question::Save { path: args.path.clone() },
        Command::Import { file, output } => {
            Question::Import { file: file.clone(), path: output.clone() }
        }
        _ => unreachable!("`run` deals with the commands that ask nothing"),
    })
}

fn verify(part: &Part) -> Result<Question, Error> {
    use battle_query::Part::{Layer, Walk, Win};
    let (part, files) = match part {
        Part::Part1 { level, outputs } => (Layer(*level), &outputs.files[..]),
        Part::Part2 { level, outputs } => (Walk(*level), without_order(&outputs.files)),
        Part::Part3 { fighter, outputs } => (Win(fighter.clone()), &outputs.files[..]),
    };
    let submissions = files.iter().map(|file| submission(file)).collect::<Result<_, _>>()?;
    Ok(Question::Verify { part, submissions })
}

/// `verify part2 8 bfs FILE` copies the program's own arguments, and the order changes no count.
fn without_order(files: &[PathBuf]) -> &[PathBuf] {
    let is_order = |word: &Path| {
        ["bfs", "dfs"].iter().any(|order| word.as_os_str().eq_ignore_ascii_case(order))
    };
    match files {
        [first, rest @ ..] if !rest.is_empty() && is_order(first) && !first.exists() => rest,
        all => all,
    }
}

fn submission(path: &Path) -> Result<Submission, Error> {
    if path != Path::new("-") {
        return Ok(Submission::Path(path.into()));
    }
    let mut bytes = Vec::new();
    let read = std::io::stdin().take(MAX_OUTPUT_BYTES as u64 + 1).read_to_end(&mut bytes);
    read.map_err(|why| {
        Error::invalid(format!("cannot read standard input: {why}"), "name a file")
    })?;
    Ok(Submission::Printed("-".into(), bytes))
}
