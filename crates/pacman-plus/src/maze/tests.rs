use super::error::Fault;
use super::*;
use crate::game::{Dice, Game};

const SMALL: &str = "#####\n1P.o1\n# #G#\n#####\n";

fn problems(text: &str) -> Vec<(usize, usize, Fault)> {
    let error = Maze::parse("test", text).unwrap_err();
    error.problems.into_iter().map(|p| (p.line, p.column, p.fault)).collect()
}

#[test]
fn each_fault_is_named_with_its_line_and_column() {
    let cases = [
        ("\n; note\nP.G#.", (3, 5, Fault::UnreachableCookie)),
        ("P.G\n###\n o", (3, 2, Fault::UnreachableCookie)),
        ("; note\n#.G", (2, 1, Fault::NoStart)),
        ("P.G\n  P", (2, 3, Fault::SecondStart { line: 1, column: 1 })),
        ("P..", (1, 1, Fault::NoGhostStart)),
        ("P.GGGGG", (1, 7, Fault::ExtraGhostStart)),
        ("P.#G", (1, 4, Fault::UnreachableGhostStart)),
        ("P G", (1, 1, Fault::NoCookie)),
        ("P.G\n 7", (2, 2, Fault::UnpairedTunnel('7'))),
        ("1P.1G1", (1, 6, Fault::UnpairedTunnel('1'))),
        ("1P.G#1", (1, 6, Fault::BlockedTunnel('1'))),
        ("P.G\n.é", (2, 2, Fault::UnknownCharacter('é'))),
        ("P\t.G", (1, 2, Fault::UnknownCharacter('\t'))),
        ("P.G\n\n...", (2, 1, Fault::BlankLine)),
        ("Here it is:\n\n```\nP.G\n```", (3, 1, Fault::OutsideFence)),
        ("```\nP.G\n```\n```\n...\n```", (4, 1, Fault::OutsideFence)),
        ("```text\nP.G#.\n```", (2, 5, Fault::UnreachableCookie)),
        (" \n; only a comment\n", (1, 1, Fault::Empty)),
    ];
    for (text, problem) in cases {
        assert_eq!(problems(text), [problem], "{text:?}");
    }
}

#[test]
fn the_size_limit_is_exact() {
    let maze = |width: usize, height: usize| {
        format!("PG{}{}", ".".repeat(width - 2), "\n.".repeat(height - 1))
    };
    let largest = Maze::parse("test", &maze(60, 40)).unwrap();
    assert_eq!((largest.width(), largest.height()), (60, 40));
    assert_eq!(problems(&maze(61, 40)), [(1, 61, Fault::TooWide)]);
    assert_eq!(problems(&maze(60, 41)), [(41, 1, Fault::TooTall)]);
}

#[test]
fn the_ways_that_editors_save_a_file_change_nothing() {
    let variants = [
        SMALL.replace('\n', "\r\n"),
        SMALL.replace('\n', "\r"),
        SMALL.replace('\n', " \t\n"),
        SMALL.replace(' ', "\u{a0}"),
        SMALL.trim_end().to_owned(),
        SMALL.to_uppercase(),
        SMALL.to_lowercase(),
        format!("```text\n{SMALL}```\n"),
        format!("; a comment\n ~~~~\n\n{SMALL}\n ~~~~"),
        format!("\u{feff}{SMALL}"),
        format!("\n; a comment\n{SMALL}\n  \r\n\n"),
    ];
    for text in variants {
        assert_eq!(Maze::parse("test", &text), Maze::parse("test", SMALL), "{text:?}");
    }
}

/// Distances by repeated relaxation over the characters, sharing nothing with [`Maze::distance`].
fn naive_distances(rows: &[String], from: (usize, usize)) -> Vec<Vec<u16>> {
    let symbol =
        |(x, y): (usize, usize)| rows.get(y).and_then(|row| row.as_bytes().get(x)).copied();
    let cells = || (0..rows.len()).flat_map(|y| (0..rows[0].len()).map(move |x| (x, y)));
    let mut distances = vec![vec![u16::MAX; rows[0].len()]; rows.len()];
    distances[from.1][from.0] = 0;
    loop {
        let before = distances.clone();
        for (x, y) in cells().filter(|&(x, y)| before[y][x] != u16::MAX) {
            for mut to in [(x + 1, y), (x.wrapping_sub(1), y), (x, y + 1), (x, y.wrapping_sub(1))] {
                match symbol(to) {
                    None | Some(b'#') => continue,
                    Some(b'0'..=b'9') => {
                        to =
                            cells().find(|&twin| twin != to && symbol(twin) == symbol(to)).unwrap();
                    }
                    Some(_) => {}
                }
                distances[to.1][to.0] = distances[to.1][to.0].min(before[y][x] + 1);
            }
        }
        if distances == before {
            return distances;
        }
    }
}

fn assert_distances_from(maze: &Maze, from: Position) {
    let expected = naive_distances(&maze.rows(), (from.x.into(), from.y.into()));
    for to in maze.positions() {
        let expected = expected[usize::from(to.y)][usize::from(to.x)];
        assert_eq!(maze.distance(from, to), expected, "{from:?} to {to:?} in {maze:?}");
    }
}

#[test]
fn distances_in_the_built_in_mazes_match_a_naive_search() {
    for maze in builtin::all(Game::RULES) {
        maze.reachable().step_by(23).for_each(|from| assert_distances_from(maze, from));
    }
}

#[test]
fn a_damaged_maze_is_refused_or_playable_and_has_no_traps() {
    let symbols: Vec<char> = "####...   oPG1122\n\r;\0é🟡".chars().collect();
    let mut dice = Dice::at(0, 0);
    let mut playable = 0;
    for seed in 0..3000 {
        let mut text: Vec<char> = "##2####\n1P. .o1\n# ### #\n#  . G#\n####2##".chars().collect();
        for _ in 0..=dice.below(3) {
            let (a, b) = (dice.below(text.len()), dice.below(text.len()));
            match dice.below(3) {
                0 => text[a] = dice.pick(&symbols).unwrap(),
                1 => text.swap(a, b),
                _ => drop(text.remove(a)),
            }
        }
        let Ok(maze) = Maze::parse("test", &String::from_iter(text)) else { continue };
        playable += 1;
        assert_distances_from(&maze, maze.start());
        assert!(
            maze.reachable().all(|at| maze.distance(at, maze.start()) != UNREACHABLE),
            "{maze:?}"
        );
        let mut game = Game::on_maze(maze, seed);
        for _ in 0..30 {
            game.step(dice.pick(&Direction::ALL));
        }
    }
    assert!((500..2500).contains(&playable), "{playable}");
}

#[test]
fn built_in_mazes_fit_beside_the_panel_and_start_fairly() {
    for maze in builtin::all(Game::RULES) {
        assert!(maze.width() <= 28 && maze.height() <= 21, "{maze:?}");
        assert!(maze.tunnels.len() >= 2, "{maze:?}");
        assert!(
            maze.ghost_starts.iter().all(|&at| maze.distance(at, maze.start()) >= 9),
            "{maze:?}"
        );
        let in_a_dead_end = |at| maze.cookie(at).is_some() && maze.moves(at).count() < 2;
        assert!(!maze.positions().any(in_a_dead_end), "{maze:?}");
    }
}

/// If this fails, old recordings no longer play: keep these mazes, and add a version of the rules.
#[test]
fn each_version_of_the_rules_keeps_its_mazes() {
    let checksum = |rules| {
        let text: String = builtin::all(rules).iter().flat_map(|maze| maze.rows()).collect();
        text.bytes().fold(0_u32, |sum, b| sum.wrapping_mul(31).wrapping_add(b.into()))
    };
    assert_eq!(Vec::from_iter((1..=Game::RULES).map(checksum)), [2_923_206_584, 3_985_550_360]);
}
