//! `verify`: marking what other programs print.

use std::io::Write;
use std::process::Stdio;

use serde_json::{Value, json};

use super::Desk;

impl Desk {
    /// The mark of one output, whose exit code must agree with it.
    #[track_caller]
    fn mark(&self, task: &str, output: &str) -> Value {
        self.write("out.txt", output);
        let ran = self.run(&format!("verify {task} out.txt --format json"));
        let mark =
            serde_json::from_str::<Value>(&ran.stdout).expect(&ran.stderr)["files"][0].take();
        assert_eq!(mark["verdict"], ["right", "wrong", "unmarked"][ran.code as usize]);
        assert_eq!(
            (mark["correct"] == true, mark["problem"].is_null()),
            (ran.code == 0, ran.code == 0)
        );
        mark
    }

    #[track_caller]
    fn accepts(&self, task: &str, output: &str) {
        assert_eq!(self.mark(task, output)["problem"], Value::Null, "{output}");
    }

    #[track_caller]
    fn rejects(&self, task: &str, output: &str, expected: &str) {
        let mark = self.mark(task, output);
        let problem = mark["problem"].as_str().unwrap_or_default();
        assert!(mark["verdict"] == "wrong" && problem.contains(expected), "{mark}");
    }
}

/// A node's four numbers and its probability, as some program prints them.
type Printer = fn([i64; 4], f64) -> String;

fn layer(desk: &Desk, line: &str, print: Printer) -> String {
    let nodes = desk.json(line)["nodes"].take();
    let each = nodes.as_array().unwrap().iter().rev().map(|node| {
        let numbers = [("hp", 0), ("pp", 0), ("hp", 1), ("pp", 1)];
        print(
            numbers.map(|(key, at)| node[key][at].as_i64().unwrap()),
            node["probability"].as_f64().unwrap(),
        )
    });
    each.collect()
}

#[test]
fn a_layer_is_right_however_it_is_printed() {
    let printers: [Printer; 11] = [
        |[a, b, c, d], p| format!("P_HP:{a} P_PP:{b} B_HP:{c} B_PP:{d} PROB:{p:.4}\r\n"),
        |[a, b, c, d], p| format!("p_hp = {a}\tp_pp = {b}\tb_hp = {c}\tb_pp = {d}\tprob = {p}\n"),
        |[a, b, c, d], p| format!("P_HP:{a}P_PP:{b}B_HP:{c}B_PP:{d}PROB:{:E}", p as f32),
        |[a, b, c, d], p| {
            format!("P_HP {a} P_PP {b} B_HP {c} B_PP {d} PROB {p:.4}\n").replace('.', ",")
        },
        |[a, b, c, d], p| {
            format!(
                "Node{{pHP={a}, bHP={c}, pPP={b}, bPP={d}, prob={}}}\n",
                (p * 1e3).floor() / 1e3
            )
        },
        |[a, b, c, d], p| {
            format!(
                "Pikachu HP: {a}/273 PP: {b} | Blastoise HP: {c}.0 PP: {d} ({:.2}%)\n",
                p * 100.0
            )
            .replace('(', "Probability (")
        },
        |[a, b, c, d], p| {
            format!("Node 7\nP_HP: {a}\nP_PP: {b}\nB_HP: {c}\nB_PP: {d}\nPROB: {p:.6}\n\n")
        },
        |[a, b, c, d], p| {
            format!("\x1b[32mP_HP:\x1b[0m{a} P_PP:{b} B_HP:{c} B_PP:{d} PROB:\x1b[1m{p:.5}\n")
        },
        |[a, b, c, d], p| {
            format!(
                "{{\"P_HP\": {a}, \"P_PP\": {b}, \"B_HP\": {c}, \"B_PP\": {d}, \"PROB\": {p}}},\n"
            )
        },
        |[a, b, c, d], p| format!("| {a} | {b} | {c} | {d} | {p:.4} |\n"),
        |[a, b, c, d], p| {
            format!("P_HP:{a} P_PP:{b} B_HP:{c} B_PP:{d} PROB:{}\n", f64::from(p as f32))
        },
    ];
    let desk = Desk::new();
    for print in printers {
        let before = "Total prob: 1.0\nP_HP  P_PP  B_HP  B_PP  PROB\n$ ./project1 part1 4\n";
        let output = format!("{before}{}\nRunning time: 0.02 s\n", layer(&desk, "part1 4", print));
        desk.accepts("part1 4", &output);
    }
    desk.accepts("part1 4", &format!("Enter a level: {}", desk.text("part1 4 --exact")));
    desk.accepts("part1 4", &desk.text("part1 4 --format csv"));
}

#[test]
fn the_first_missing_extra_or_wrong_node_is_named() {
    let desk = Desk::new();
    let (right, second) = (desk.text("part1 2"), "P_HP:233 P_PP:90 B_HP:321 B_PP:80 PROB:0.1111\n");
    for (replacement, expected) in [
        ("", "missing node P_HP:233 P_PP:90 B_HP:321 B_PP:80 PROB:0.1111 (14 nodes of 15)"),
        (&second.repeat(2), "line 3: extra node P_HP:233 P_PP:90"),
        (&second.replace("0.1111", "0.1112"), "line 2: wrong probability"),
        (&second.replace("0.1111", "0"), "has 0, and should have 0.1111"),
        (&second.replace("0.1111", "-0.1111"), "wrong probability"),
        (&second.replace("0.1111", "nan"), "line 2 has no number for PROB"),
        (
            &second.replace(":80", ":81"),
            "B_PP:81 PROB:0.1111, in place of P_HP:233 P_PP:90 B_HP:321 B_PP:80",
        ),
    ] {
        desk.rejects("part1 2", &right.replace(second, replacement), expected);
    }
    // Integer division makes every probability 0, which no rounding excuses.
    let zeros = layer(&desk, "part1 4", |[a, b, c, d], _| {
        format!("P_HP:{a} P_PP:{b} B_HP:{c} B_PP:{d} PROB:0.0\n")
    });
    desk.rejects("part1 4", &zeros, "wrong probability");
    desk.rejects("part1 2", &right.replace("PROB", "P"), "line 1 has no number for PROB");
}

#[test]
fn a_coarse_figure_does_not_take_the_node_that_a_fine_one_needs() {
    let desk = Desk::with(&[("Al", 9, "X,0,22,1,0\nY,0,28,1,0"), ("Bo", 9, "Z,0,100,0,0")]);
    let line = |hp, chance| format!("A_HP:9 A_PP:100 B_HP:{hp} B_PP:100 PROB:{chance}\n");
    let misses = line(9, "0.39") + &line(9, "0.36");
    desk.accepts("part1 1", &(line(8, "0.1") + &line(8, "0.110") + &misses));
    desk.rejects("part1 1", &(line(8, "0.11") + &line(8, "0.110") + &misses), "should have 0.1400");
}

#[test]
fn a_count_is_found_among_other_numbers() {
    let desk = Desk::new();
    for output in [
        &desk.text("part2 8 dfs")[..],
        "225396",
        "Time: 12 NODE COUNT = 225,396",
        "Level: 8\nnode_count\n225 396\nelapsed 31 ms",
        "Visited 225.396 nodes in 3 seconds",
        "Number of nodes up to level 8 is 225396\nLeaf node count: 172800\nMax queue: 43200 nodes",
        "Level 7: 43200 nodes\nLevel 8: 172800 nodes\nTotal nodes visited by BFS: 225396",
        "BFS node count: 225396 Running time: 1.5e-02\nDFS node count: 225396 Running time: 9",
    ] {
        desk.accepts("part2 8", output);
    }
    desk.accepts("part2 8 bfs", "Node count: 225396");
    desk.accepts("part2 30", "Node count: 873290477408201162");
    desk.rejects("part2 30", "Node count: 873290477408201163", "should be 873290477408201162");
    desk.rejects(
        "part2 8",
        "BFS node count: 7\nDFS node count: 225396",
        "line 1: the node count is 7",
    );
    desk.rejects("part2 8", "Node count: 5\nRunning time: 225396", "is 5");
    let crash = "Exception in thread \"main\"\n\tat Node.count(Node.java:42)\nRunning time: 3 s";
    assert_eq!(desk.mark("part2 8", crash)["verdict"], "unmarked");
}

#[test]
fn any_shortest_win_passes_and_the_likeliest_is_told_apart() {
    let desk = Desk::new();
    let best = desk.text("part3 pikachu --details");
    for output in [
        best.clone(),
        best.to_uppercase().replace(' ', "  "),
        best.replace(". It's", "\nIt’s").replace("6.173e-08", "6,172839E-8"),
        best.replace(".\n", ". ").replace("6.173e-08", "1/16200000"),
        best.replace(" used ", ": ").replace("Level count: 15\n", ""),
        format!("Who should win? Pikachu used 8 attacks:\n{best}Time: 3 ms")
            .replace("6.173e-08", "0.000000"),
    ] {
        assert_eq!(desk.mark("part3 Pikachu", &output)["likeliest"], true, "{output}");
    }
    let first = desk.text("part3 blastoise --tie first");
    assert_eq!(desk.mark("part3 blastoise", &first)["likeliest"], false);
}

#[test]
fn a_path_is_replayed() {
    let desk = Desk::with(&[
        ("Al", 9, "Slam,0,50,2,0\nSlam Dunk,-60,100,4,2"),
        ("Bo", 6, "Jab,0,100,5,0\nWait,0,100,0,0"),
    ]);
    let path = |steps: &str, end: &str| {
        let sentence = |step: &str| {
            step.replacen(' ', " used ", 1).replace('!', ". It's not effective") + ".\n"
        };
        steps.split(',').map(sentence).collect::<String>() + end
    };
    let win = "Al Slam,Bo Wait,Al Slam Dunk";
    desk.accepts("part3 al", &path(win, "Level count: 3\nProbability: 0.125"));
    for (steps, end, expected) in [
        (win, "Probability: 0.25", "line 4: the probability is 0.25, and this path's is 0.1250"),
        (win, "Level count: 2\nProbability: 0.125", "the level count is 2"),
        (win, "", "probability is missing"),
        (
            "Al Slam Dunk",
            "",
            "step 1 (\"Al used Slam Dunk.\") is not legal: Al cannot use Slam Dunk at level 0",
        ),
        ("Al Slam!,Bo Wait,Al Slam Dunk,Bo Wait,Al Slam Dunk", "", "needs 60 PP"),
        ("Al Slam,Al Slam", "", "it is Bo's turn"),
        ("Al Jab", "", "Al has no such move"),
        ("Al Slam,Bo Jab!", "", "it cannot miss"),
        ("Al Slam!,Bo Wait,Al Slam Dunk", "", "not a win"),
        ("Al Slam!,Bo Jab,Al Slam!,Bo Jab", "", "a win for Bo, not Al"),
        (
            "Al Slam,Bo Wait,Al Slam,Bo Wait,Al Slam",
            "",
            "takes 5 levels, and the shortest win takes 3",
        ),
    ] {
        desk.rejects("part3 al", &path(steps, end), expected);
    }
    let over = desk.text("part3 al") + "Bo used Jab. It's effective.";
    desk.rejects("part3 al", &over, "the fight is already over");
}

#[test]
fn rolled_damage_is_held_to_what_is_said_of_it() {
    let desk = Desk::with(&[("Al", 9, "Cut,0,100,1d2+1d3,0"), ("Bo", 4, "Big,-999,100,1,0")]);
    let said =
        |damage, chance| format!("Al used Cut. It's effective{damage}.\nProbability: {chance}");
    assert_eq!(desk.mark("part3 al", &said("", "1/3"))["likeliest"], true);
    assert_eq!(desk.mark("part3 al", &said(" (5 damage)", "1/6"))["likeliest"], false);
    desk.rejects("part3 al", &said(" (5 damage)", "1/3"), "this path's is 1/6");
    desk.rejects("part3 al", &said(" (9 damage)", "1/3"), "cannot turn out that way");
}

#[test]
fn a_wrong_answer_that_fits_another_reading_says_which() {
    let desk = Desk::new();
    let early = "--set pikachu.skip.firstusage=2 --set blastoise.skip.firstusage=2";
    for (options, reading) in [
        ("--refill when-forced", json!(["--refill when-forced"])),
        ("--hp 200,200", json!(["--hp 200,200"])),
        (early, json!(["FirstUsage one level early"])),
        ("--hp 200,200 --refill when-forced", json!(["--refill when-forced", "--hp 200,200"])),
    ] {
        for (task, command) in
            [("part1 4", "part1 4"), ("part2 8", "part2 8 bfs"), ("part3 pikachu", "part3 pikachu")]
        {
            let output = desk.text(&format!("{command} {options}"));
            assert_eq!(desk.mark(task, &output)["reading"], reading, "{command} {options}");
            desk.accepts(&format!("{task} {options}"), &output);
        }
    }
    desk.rejects("part2 8", "Node count: 225395", "It would be right with the root not counted");
    desk.rejects("part2 8 --hp 200,200", "Node count: 225396", "right with --hp 273,361");
    desk.rejects("part1 4", &desk.text("part1 4 --merged"), "right with equal states merged");
    desk.rejects("part1 3 --hp 50,50", &desk.text("part1 3 --hp 50,50 --leaves"), "(--leaves)");
    assert_eq!(desk.mark("part2 8", "Node count: 225000")["reading"], json!([]));
}

#[test]
fn a_books_fight_is_marked_by_its_own_stats_and_steps() {
    for (name, side) in [("skirmish", "ghost"), ("ambush", "stalker"), ("strikes", "bruno")] {
        let desk = Desk::sample(name);
        let (nodes, task) = (desk.text("part1 2"), format!("part3 {side}"));
        desk.accepts("part1 2", &nodes);
        desk.rejects("part1 2", nodes.split_once('\n').unwrap().1, "missing node");
        desk.accepts("part2 3", &desk.text("part2 3 dfs"));
        let win = desk.text(&task);
        desk.accepts(&task, &win);
        desk.rejects(&task, &win.replacen(" HP", "0 HP", 1), "cannot turn out that way");
    }
}

#[test]
fn a_folder_gives_a_row_a_file_and_the_worst_mark_is_the_exit_code() {
    let desk = Desk::new();
    std::fs::create_dir_all(desk.path("class/bo")).unwrap();
    desk.fails("verify part2 2 class", 2, "no files to mark");
    let utf16: Vec<_> =
        "\u{feff}Node count: 21\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    std::fs::write(desk.path("class/ada.txt"), utf16).unwrap();
    desk.write("class/.DS_Store", "\0");
    let marked = |files: &str| {
        let ran = desk.run(&format!("verify part2 2 {files} --format csv"));
        (ran.code, ran.stdout.lines().count() - 1)
    };
    assert_eq!(marked("class"), (0, 1));
    desk.write("class/bo/out.txt", "Node count: 20");
    assert_eq!(marked("class"), (1, 2));
    assert_eq!(marked("class gone.txt"), (2, 3));
    desk.write("class/cy.txt", "");
    assert_eq!(marked("class"), (2, 3));
    desk.write("=1+1", "21");
    desk.prints("verify part2 2 =1+1 --format csv", "\n'=1+1,true,");
    desk.fails("verify part1 12 class", 2, "past the limit of 2,000,000 nodes");
}

#[test]
fn a_dash_is_standard_input() {
    let desk = Desk::new();
    let mut command = desk.command("verify part2 2 -");
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    child.stdin.take().unwrap().write_all(b"Node count: 21").unwrap();
    assert_eq!(child.wait_with_output().unwrap().stdout, b"-  right  21 nodes\n");
}

#[test]
fn a_path_printed_from_its_leaf_is_named_as_that() {
    const BACKWARDS: &str = "the steps printed from last to first";
    let desk = Desk::new();
    let backwards = |line: &str| {
        let text = desk.text(line);
        let (steps, figures) = text.split_once("\n\n").unwrap();
        format!("{}\n\n{figures}", steps.lines().rev().collect::<Vec<_>>().join("\n"))
    };
    for side in ["pikachu", "blastoise"] {
        let (task, output) = (format!("part3 {side}"), backwards(&format!("part3 {side}")));
        assert_eq!(desk.mark(&task, &output)["reading"], json!([BACKWARDS]), "{side}");
    }
    let output = backwards("part3 blastoise --hp 200,200").replace("count: 8", "count: 9");
    let reading = json!(["--hp 200,200", "the root taken as level 1", BACKWARDS]);
    assert_eq!(desk.mark("part3 blastoise", &output)["reading"], reading);
    let also_wrong = backwards("part3 pikachu").replace("6.173e-08", "0.5");
    assert_eq!(desk.mark("part3 pikachu", &also_wrong)["reading"], json!([]));
}

#[test]
fn a_skip_that_is_counted_where_it_is_not_played_is_named() {
    let desk = Desk::new();
    // Each level that has three attacks and counts a fourth leaves three quarters of the chance.
    let miscounted = |line: &str, levels: i32| {
        let nodes = desk.json(line)["nodes"].take();
        let each = nodes.as_array().unwrap().iter().map(|node| {
            let (hp, pp) = (&node["hp"], &node["pp"]);
            let chance = node["probability"].as_f64().unwrap() * 0.75_f64.powi(levels);
            format!(
                "P_HP:{} P_PP:{} B_HP:{} B_PP:{} PROB:{chance:.6}\n",
                hp[0], pp[0], hp[1], pp[1]
            )
        });
        each.collect::<String>()
    };
    for (level, options, levels, words) in [
        (4, "--refill when-forced", 1, "but never played"),
        (5, "--refill when-forced", 2, "but never played"),
        (2, "", 2, "from level 0 but never played"),
        (4, "--refill when-forced", 4, "from level 0 but never played"),
        (4, "", 3, "before its FirstUsage"),
    ] {
        let (task, words) =
            (format!("part1 {level}"), format!("Skip counted among the choices {words}"));
        let output = miscounted(&format!("{task} {options}"), levels);
        assert_eq!(desk.mark(&task, &output)["reading"], json!([words]));
        let output = miscounted(&format!("{task} {options} --hp 200,200"), levels);
        assert_eq!(desk.mark(&task, &output)["reading"], json!(["--hp 200,200", words]));
    }
    assert_eq!(desk.mark("part1 4", &miscounted("part1 4", 2))["reading"], json!([]));
}
