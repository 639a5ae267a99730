//! `part1`, `part2`, `part3` and `count`, with their reference values.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use super::{Desk, SKIP, assert_near};

#[test]
fn level_two() {
    let text = Desk::new().text("part1 2");
    assert!(text.starts_with(
        "P_HP:243 P_PP:90 B_HP:321 B_PP:90 PROB:0.1111\nP_HP:233 P_PP:90 B_HP:321 B_PP:80 PROB:0.1111\n\
         P_HP:213 P_PP:90 B_HP:321 B_PP:75 PROB:0.1111\nP_HP:243 P_PP:85 B_HP:311 B_PP:90 PROB:0.0778\n"
    ));
    let chances: Vec<_> = text.lines().map(|line| line.split_once("PROB:").unwrap().1).collect();
    assert_eq!(
        chances,
        ["0.1111", "0.0778", "0.0333", "0.0889", "0.0222"].map(|chance| [chance; 3]).concat()
    );
}

#[test]
fn a_layer_in_each_format() {
    let desk = Desk::new();
    desk.prints("part1 0", "P_HP:273 P_PP:100 B_HP:361 B_PP:100 PROB:1.0000\n");
    desk.prints("part1 1 --exact", "B_HP:311 B_PP:100 PROB:7/30\n");
    desk.prints("part1 1 --precision 7", "PROB:0.2333333\n");
    desk.prints(
        "part1 1 --format csv --exact",
        "level,P_HP,P_PP,B_HP,B_PP,probability,exact\n1,273,90,321,100,0.3333333333333333,1/3\n",
    );
    let node = &desk.json("part1 2 --exact")["nodes"][4];
    assert_eq!(
        node.to_string(),
        r#"{"level":2,"hp":[233,311],"pp":[85,80],"probability":0.07777777777777778,"exact":"7/90"}"#
    );
    Desk::with(&[("Ann", 5, SKIP), ("abe", 6, SKIP)])
        .prints("part1 0", "Ann_HP:5 Ann_PP:100 abe_HP:6");
}

#[test]
fn text_lines_match_the_library_however_many_values_they_hold() {
    let desk = Desk::with(&[("A", 9, "Roll,0,100,1-9000,0"), ("B", 20_000, "Poke,-1,50,1,0")]);
    let fight = battle_core::Roster::from_file(desk.path("own.toml")).unwrap().encounter().unwrap();
    let nodes =
        battle_search::layer(&fight, 2, battle_search::Leaves::LastLevel, &Default::default())
            .unwrap();
    let lines = nodes.map(Result::unwrap).map(|node| {
        let [(a_hp, a_pp), (b_hp, b_pp)] =
            [0, 1].map(|at| (node.node.hp(&fight, at), node.node.pp(&fight, at)));
        format!("A_HP:{a_hp} A_PP:{a_pp} B_HP:{b_hp} B_PP:{b_pp} PROB:{:.4}\n", *node.probability)
    });
    assert!(desk.text("part1 2") == lines.collect::<String>());
}

#[test]
fn a_deep_layer_streams_and_a_closed_pipe_is_success() {
    let desk = Desk::new();
    let mut child = desk.command("part1 30").stdout(Stdio::piped()).spawn().unwrap();
    let first = BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    assert!(first.starts_with("P_HP:"), "{first}");
    assert_eq!(child.wait().unwrap().code(), Some(0));
}

#[test]
fn an_empty_layer_of_a_vast_tree_is_found_out() {
    Desk::new().fails(
        "part1 400 --refill when-forced --hp 2730,3610",
        0,
        "every fight is over before level 400",
    );
}

#[test]
fn node_counts() {
    let desk = Desk::new();
    let totals =
        [1, 6, 21, 96, 396, 2196, 9396, 52596, 225396, 1262196, 5106996, 25441716, 97270116];
    let levels = &desk.json("count 30")["levels"];
    for (level, total) in totals.into_iter().enumerate() {
        assert_eq!(levels[level]["total"], total.to_string());
        for order in ["bfs", "dfs"] {
            assert_eq!(desk.json(&format!("part2 {level} {order}"))["nodes"], total);
        }
    }
    assert_eq!(levels[0].to_string(), r#"{"level":0,"nodes":"1","total":"1"}"#);
    assert_eq!([&levels[15]["total"], &levels[30]["total"]], ["7423476148", "873290477408201162"]);
    desk.prints("part2 8 bfs", "Node count: 225396\nRunning time: ");
    desk.prints("part2 3 bfs", "Peak queue size: 15\n");
    desk.prints("part2 12 dfs --refill when-forced", "Node count: 6866038\n");
    desk.prints("part2 8 dfs --hp 200,200", "Node count: 215796\n");
}

#[test]
fn sizes_are_refused_with_what_to_do_instead() {
    let desk = Desk::new();
    desk.fails(
        "part2 18 dfs",
        2,
        "`project1 count 18` counts them without a traversal, and --force",
    );
    desk.fails("part2 1000000 dfs", 2, "100,000,000,000 nodes");
    desk.fails(
        "part2 16 bfs",
        2,
        "the BFS queue needs more than the limit of 4 GiB of memory; use dfs",
    );
    desk.fails("part2 18 bfs --force", 2, "the BFS queue");
    desk.fails(
        "part2 12 dfs --max-memory 1MiB",
        2,
        "the state graph needs more than the limit of 1 MiB",
    );
    desk.fails("part1 200 --merged", 2, "lower the level; --max-memory raises the limit");
    desk.fails("count 1000001", 2, "the level cannot be 1000001");
    desk.fails(
        "part3 pikachu --hp 1000000,1000000 --max-work 1e7",
        2,
        "--max-work raises the limit",
    );
}

#[test]
fn easiest_wins() {
    let desk = Desk::new();
    for (line, level, exact) in [
        ("pikachu", 15, "1/16200000"),
        ("pikachu --tie first", 15, "7/2764800000"),
        ("BLASTOISE", 12, "1/1350000"),
        ("blastoise --tie first", 12, "1/1769472"),
        ("pikachu --hp 200,200", 7, "1/10800"),
        ("blastoise --hp 200,200", 8, "1/27648"),
    ] {
        let win = desk.json(&format!("part3 {line}"));
        assert_eq!((&win["level"], &win["exact"]), (&level.into(), &exact.into()), "{line}");
        assert_eq!(win["steps"].as_array().unwrap().len(), level);
    }
    for (fighter, sequences, total) in
        [("pikachu", "20798244", 0.019235159826), ("blastoise", "685440", 7.0 / 512.0)]
    {
        let win = desk.json(&format!("part3 {fighter} --details"));
        assert_eq!(win["sequences"], sequences);
        assert_near(&win["total_probability"], total, 1e-12);
    }
    let text = desk.text("part3 pikachu");
    assert!(text.starts_with(
        "Pikachu used Thundershock. It's effective.\nBlastoise used Tackle. It's effective.\n"
    ));
    assert!(text.ends_with("\n\nLevel count: 15\nProbability: 6.173e-08\n"));
    desk.prints(
        "part3 blastoise --details --exact",
        "Shortest wins: 685440\nTheir total probability: 7/512\n",
    );
}

#[test]
fn passes_misses_and_rolls_are_spelled_out() {
    let desk = Desk::with(&[("A", 5, "Late,0,100,1-2,4"), ("B", 2, "Swing,0,50,5,0")]);
    desk.prints("part3 a", "B used Swing. It's noneffective.\nA has no usable attack.\nB used Swing. It's noneffective.\nA used Late. It's effective (2 damage).\n");
}

#[test]
fn a_path_too_unlikely_for_a_float_keeps_its_digits() {
    let desk = Desk::with(&[("A", 1, "Poke,0,1%,1,0"), ("B", 200, SKIP)]);
    desk.prints("part3 a", "Level count: 399\nProbability: 1.000e-400\n");
    desk.prints("part3 a --format json", r#""probability":1.0000000000000000e-400,"#);
}

#[test]
fn a_fighter_who_can_never_win_exits_1() {
    for (own, foe, why) in [
        (SKIP, SKIP, "none of its attacks can deal damage"),
        ("Wild,0,0,50,0", SKIP, "none of its attacks can deal damage"),
        ("Shot,-40,100,10,0", SKIP, "its PP runs dry"),
        ("Tap,0,100,1,0\nSkip,100,100,0,0", "Slay,0,100,20,0", "it is always knocked out first"),
    ] {
        Desk::with(&[("A", 30, own), ("B", 30, foe)]).fails(
            "part3 a",
            1,
            &format!("A can never win: {why}"),
        );
    }
    let desk = Desk::with(&[
        ("A", 30, "Splash,0,100,0,0\nBlast,-101,100,50,0\nSkip,100,100,0,0"),
        ("B", 30, SKIP),
    ]);
    desk.fails("part3 a --refill when-forced", 1, "its PP runs dry");
}
