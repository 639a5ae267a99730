//! Choosing the battle, and the command's manners.

use super::Desk;

#[test]
fn the_working_directory_and_data_supply_the_attack_files() {
    let desk = Desk::new();
    assert_eq!(desk.run("part1 0").stderr, "");
    desk.write("pikachu.txt", "Zap,-1,100,7,0");
    desk.fails("part1 1", 2, "has pikachu.txt but not blastoise.txt");
    desk.write("blastoise.txt", "Wave,-2,100,9,0");
    let ran = desk.run("part1 2");
    assert_eq!(ran.stdout, "P_HP:264 P_PP:99 B_HP:354 B_PP:98 PROB:1.0000\n");
    assert_eq!(
        ran.stderr,
        "note: using pikachu.txt and blastoise.txt from the working directory\n"
    );
    assert_eq!(
        Desk::new().command("part1 2 --data").arg(desk.path("")).output().unwrap().stdout,
        ran.stdout.as_bytes()
    );
    desk.fails("part1 1 --data nowhere", 2, "pikachu.txt: no such file");
}

#[test]
fn options_go_before_or_after_and_results_stay_in_listed_order() {
    let desk = Desk::new();
    let expected = "P_HP:20 P_PP:5 B_HP:60 B_PP:0 PROB:1.0000\n";
    assert_eq!(desk.text("--hp 50,60 --first BLASTOISE part1 1 --pp 5,10"), expected);
    assert_eq!(desk.text("part1 --hp 50,60 --pp 5,10 --first blastoise 1"), expected);
    desk.prints("part1 4 --max-pp 120", "B_PP:120 ");
}

#[test]
fn a_flag_overrides_the_battle_file() {
    let desk =
        Desk::with(&[("A", 9, "Hit,-1,100,1,0\nSkip,9,100,0,0"), ("B", 9, "Hit,-1,100,1,0")]);
    desk.write(
        "own.toml",
        &format!("refill = \"when-forced\"\nmax_pp = 50\nfirst = \"B\"\n{}", desk.read("own.toml")),
    );
    desk.fails("part1 1", 2, "A starts with 100 PP, over the ceiling of 50");
    assert_eq!(desk.text("part1 1 --pp 50,50"), "A_HP:8 A_PP:50 B_HP:9 B_PP:49 PROB:1.0000\n");
    desk.prints(
        "part1 1 --max-pp 105 --first a --refill always",
        "A_HP:9 A_PP:105 B_HP:9 B_PP:100 PROB:0.5000\n",
    );
}

#[test]
fn bad_options_exit_2_with_the_cure() {
    let desk = Desk::new();
    for (line, expected) in [
        ("part3 mew", "no fighter called \"mew\"; choose from Pikachu, Blastoise"),
        ("part1 1 --hp 5", "--hp needs 2 values, not 1"),
        ("part1 1 --hp 0,5", "Pikachu's HP cannot be 0"),
        ("part1 1 --hp -5,5", "give a whole number"),
        ("part1 1 --pp 5,1000001", "Blastoise's PP cannot be 1000001"),
        ("part1 1 --format svg", "choose from text, json, csv"),
        ("part1 1 --data . --battle x", "give one of them"),
        ("odds --play optimal", "like optimal,random"),
        ("odds --fighters pikachu,pikachu", "names one fighter twice"),
        ("matrix --exact", "drop --exact"),
        ("part2 3 sideways", "possible values: bfs, dfs"),
    ] {
        desk.fails(line, 2, expected);
    }
}

#[test]
fn mixed_up_parts_get_the_line_that_was_probably_meant() {
    let desk = Desk::new();
    for (line, meant) in [
        ("part2 pikachu", "part3 pikachu"),
        ("part2 Blastoise --hp 200,200", "part3 Blastoise --hp 200,200"),
        ("part2 bfs 3", "part2 3 bfs"),
        ("part2 DFS --force 12", "part2 12 --force DFS"),
        ("part1 3 bfs", "part2 3 bfs"),
        ("part3 3 dfs", "part2 3 dfs"),
    ] {
        desk.fails(line, 2, &format!("did you mean `project1 {meant}`?"));
    }
    for line in ["part2 bfs", "part2 2.5 bfs", "count many"] {
        desk.fails(line, 2, "a level is a whole number");
        assert!(!desk.run(line).stderr.contains("did you mean"), "{line}");
    }
}

#[test]
fn a_command_that_writes_no_file_says_how_to_save_it() {
    for line in ["odds -o odds.txt", "part1 2 --output nodes.txt"] {
        Desk::new().fails(line, 2, "save that with `> FILE`");
    }
}

#[test]
fn decimals_are_fixed_however_small_the_chance() {
    let desk = Desk::new();
    let (fixed, nodes) = (desk.text("part1 4 --decimals 4"), desk.json("part1 4")["nodes"].take());
    assert!(fixed.starts_with("P_HP:213 P_PP:80 B_HP:281 B_PP:80 PROB:0.0093\n"), "{fixed}");
    for (line, node) in fixed.lines().zip(nodes.as_array().unwrap()) {
        let shown = line.split_once("PROB:").unwrap().1;
        assert_eq!(shown.len(), "0.0000".len(), "{line}");
        super::assert_near(&node["probability"], shown.parse().unwrap(), 0.000_050_001);
    }
    desk.prints("part3 pikachu --decimals 4", "Probability: 0.0000\n");
    desk.prints("part3 pikachu --decimals 10", "Probability: 0.0000000617\n");
    desk.prints("odds --hp 40,361 --decimals 3", "Blastoise wins  1.000 ");
    desk.fails("part1 1 --decimals 2 --precision 3", 2, "cannot be used with");
}

#[test]
fn help_lists_the_three_parts_first() {
    let help = Desk::new().text("--help");
    let commands = help.lines().filter_map(|line| line.strip_prefix("  ")?.split(' ').next());
    assert_eq!(commands.take(3).collect::<Vec<_>>(), ["part1", "part2", "part3"]);
    assert!(help.contains("\nDesign and balance:\n") && !help.contains("Commands:"), "{help}");
}

#[test]
fn help_version_and_completions() {
    let desk = Desk::new();
    desk.prints("--help", "Examples:\n  project1 part1 2");
    desk.prints("--version", concat!("project1 ", env!("CARGO_PKG_VERSION")));
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        desk.prints(&format!("completions {shell}"), "max-pp");
    }
}
