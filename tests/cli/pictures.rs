//! Trees, charts and the page. `tests/browser` checks them in Graphviz and Chromium.

use super::Desk;

/// Everything that could end a string, an element or a comment in one of the formats.
const NASTY: &str = r#"</script><script>"q" 'q' &amp; \N --> ]| 皮卡丘"#;

fn nasty_desk() -> Desk {
    let rows = format!("\"{}\",0,50,1,0", NASTY.replace('"', "\"\""));
    Desk::with(&[(NASTY, 1, &rows), ("B", 2, &rows)])
}

/// The text of each `<text>` element, which also shows that the picture is well-formed.
fn svg_texts(svg: &str) -> Vec<String> {
    let document = roxmltree::Document::parse(svg).unwrap();
    assert!(!document.descendants().any(|node| node.has_tag_name("script")));
    document
        .descendants()
        .filter(|node| node.has_tag_name("text"))
        .map(|node| node.text().unwrap().into())
        .collect()
}

#[test]
fn the_tree_as_json_has_the_layers_and_their_edges() {
    let desk = Desk::new();
    let (tree, layer) = (desk.json("tree 3"), desk.json("part1 3 --exact"));
    let nodes = tree["nodes"].as_array().unwrap();
    assert_eq!((nodes.len(), tree["edges"].as_array().unwrap().len()), (96, 95));
    let leaves = nodes.iter().filter(|node| node["leaf"] == true);
    let key =
        |node: &serde_json::Value| ["level", "hp", "pp", "exact"].map(|key| node[key].clone());
    assert!(leaves.map(key).eq(layer["nodes"].as_array().unwrap().iter().map(key)));
    assert_eq!(tree["edges"][4]["text"], "Pikachu used Slam. It's noneffective.");
    assert_eq!(nodes[1]["turn"], "Blastoise");

    let merged = desk.json("tree 4 --merged");
    assert_eq!(merged["nodes"].as_array().unwrap().len(), desk.json("part2 4 dfs")["vertices"]);
    desk.prints("tree 3 --merged", ", as above\n");
}

#[test]
fn a_path_and_its_collapsed_branches_account_for_everything() {
    let path = Desk::new().json("tree --path pikachu");
    let nodes = path["nodes"].as_array().unwrap();
    assert_eq!(
        (nodes.len(), &nodes[15]["exact"], &nodes[15]["winner"]),
        (16, &"1/16200000".into(), &"Pikachu".into())
    );
    let elsewhere: f64 =
        nodes.iter().filter_map(|node| node["collapsed"]["probability"].as_f64()).sum();
    super::assert_near(&nodes[15]["probability"], 1.0 - elsewhere, 1e-15);
}

#[test]
fn names_stay_text_in_every_picture() {
    let desk = nasty_desk();
    for line in [
        "tree 2",
        "tree 2 --merged",
        "tree --path b",
        "matrix",
        "sweep --vary b.hp=1..3",
        "sweep --vary b.hp=1..3 --vary b.pp=1..2",
    ] {
        let texts = svg_texts(&desk.text(&format!("{line} --format svg")));
        assert!(texts.iter().any(|text| text.contains(NASTY)), "{line}: {texts:?}");
    }
    desk.prints(
        "tree 1 --format dot",
        r#"</script><script>\"q\" 'q' &amp;amp; \\N --> ]| 皮卡丘 1 HP"#,
    );
    desk.prints("tree 1 --format mermaid", "#60;/script#62;#60;script#62;#34;q#34; 'q' #38;amp#59; #92;N #45;#45;#62; #93;#124; 皮卡丘 1 HP");
    desk.text("report -o page.html");
    let page = desk.read("page.html");
    assert_eq!((page.matches("<script").count(), page.matches("</script").count()), (2, 2));
}

#[test]
fn no_name_passes_for_a_direction_in_mermaid() {
    let rows = "Misdirection TB,0,50,1,0\nNew direction\u{3000}RL,0,50,1,0";
    let chart =
        Desk::with(&[("direction LR", 1, rows), ("B", 2, rows)]).text("tree 2 --format mermaid");
    assert!(chart.contains("direction#32;LR") && chart.contains("Misdirection#32;TB"), "{chart}");
    assert!(chart.split("direction").skip(1).all(|rest| !rest.starts_with(char::is_whitespace)));
}

#[test]
fn charts_have_axes_a_legend_and_the_even_odds_line() {
    let desk = Desk::new();
    for (line, labels) in [
        ("sweep --vary pikachu.hp=300..400:50", ["Pikachu.hp", "Chance", "Blastoise wins"]),
        (
            "sweep --vary pikachu.hp=300..400:50 --vary blastoise.pp=0..100:50",
            ["Pikachu.hp", "Blastoise.pp", "Pikachu wins"],
        ),
        ("matrix", ["Moves first", "Moves second", "0.19"]),
    ] {
        desk.prints(&format!("{line} -o chart.svg"), "Rules: ");
        let texts = svg_texts(&desk.read("chart.svg"));
        assert!(
            labels
                .iter()
                .chain(&["Even odds (0.5)"])
                .all(|label| texts.contains(&label.to_string())),
            "{texts:?}"
        );
    }
}

#[test]
fn the_extension_picks_the_format() {
    let desk = Desk::new();
    for (file, start) in [
        ("t.txt", "Pikachu 273 HP"),
        ("t.dot", "digraph"),
        ("t.mmd", "flowchart"),
        ("t.SVG", "<svg"),
        ("t.json", "{"),
    ] {
        assert_eq!(desk.text(&format!("tree 1 -o {file}")), "");
        assert!(desk.read(file).starts_with(start), "{file}");
    }
    desk.fails("tree 1 -o t.out", 2, "does not say which format");
    desk.fails("tree 1 -o t.svg --format dot", 2, "drop --format or rename the file");
    desk.fails("tree 1 -o missing/t.svg", 2, "its folder does not exist");
}

#[test]
fn a_failed_run_leaves_the_file_as_it_was() {
    let desk = Desk::new();
    desk.write("old.svg", "precious");
    desk.fails(
        "tree 6 -o old.svg",
        2,
        "the limit of 2,500 nodes; lower the level, or use --merged or --path",
    );
    desk.fails("tree 1000000 --merged -o old.svg", 2, "the limit of 2,500 states");
    desk.fails("sweep --vary mew.hp=1..2 -o old.svg", 2, "no fighter called");
    desk.write("old.html", "precious");
    desk.fails("report --depth 40 -o old.html", 2, "lower --depth");
    assert_eq!([desk.read("old.svg"), desk.read("old.html")], ["precious"; 2]);
    assert_eq!(std::fs::read_dir(desk.path("")).unwrap().count(), 2);
}

#[test]
fn the_page_is_small_and_self_contained() {
    let desk = Desk::new();
    desk.text("report -o battle.html");
    let page = desk.read("battle.html");
    assert!(page.len() < 2_000_000 && !page.contains("http:") && !page.contains("https:"));
    let data = page.split_once(r#"id="graph">"#).unwrap().1.split_once("</script>").unwrap().0;
    let graph: serde_json::Value = serde_json::from_str(data).unwrap();
    let whole = desk.json(&format!("tree {} --merged", graph["depth"]));
    let [held, whole] =
        [&graph["vertices"], &whole["nodes"]].map(|all| all.as_array().unwrap().len());
    assert!(whole > 500 && (whole..2 * whole).contains(&held), "{held} for {whole}");

    let without_slam = include_str!("../../data/pikachu.txt").replace("Slam,-20,80,60,0\n", "");
    desk.write("pikachu.txt", &without_slam);
    desk.write("blastoise.txt", include_str!("../../data/blastoise.txt"));
    let expected = format!(
        r#"Slam</th><td><span class="figure" title="{:.6}">"#,
        desk.json("odds")["wins"][0].as_f64().unwrap()
    );
    assert!(page.contains(&expected), "{expected}");
}

#[test]
fn a_heat_map_paints_who_is_ahead_and_draws_as_grey() {
    // In its one round Ada wins 1 fight in 5, and so does Bo with an Accuracy of 25.
    let moves = "Fighter,Move,Accuracy,Damage\nAda,Jab,20,1\nBo,Jab,10,1";
    let desk = Desk::book("Fighter,HP\nAda,1\nBo,1", moves);
    let vary = "--vary bo.jab.accuracy=0..75:25 --vary ada.hp=1..1";
    let svg = desk.text(&format!("sweep --set rules.rounds=1 {vary} --format svg"));
    let picture = roxmltree::Document::parse(&svg).unwrap();
    let cells = picture.descendants().filter(|node| node.attribute("width") == Some("110.00"));
    let blue_over_red = cells.map(|cell| {
        let part =
            |at: usize| i32::from_str_radix(&cell.attribute("fill").unwrap()[at..at + 2], 16);
        (part(5).unwrap() - part(1).unwrap()).signum()
    });
    assert_eq!(blue_over_red.collect::<Vec<_>>(), [1, 0, -1, -1]);
    let texts = svg_texts(&svg);
    for label in ["Ada wins", "Bo wins", "Neither wins", "Even odds"] {
        assert!(texts.contains(&label.into()), "{texts:?}");
    }
    let line = desk.text("sweep --set rules.rounds=1 --vary ada.hp=1..2 --format svg");
    assert!(!line.contains("Even odds") && line.contains("Half of all fights"));
}

#[test]
fn a_chart_or_a_ranking_says_who_else_a_shared_row_changes_for() {
    let desk = Desk::book(
        "Fighter,Side,HP\nKnight,Heroes,4\nSquire,Heroes,2\nWolf,Wolves,4",
        "Fighter,Move,Accuracy,Damage\n\"Knight, Squire\",Strike,70,2\nWolf,Bite,70,2",
    );
    desk.prints("sensitivity", "Knight.Strike, shared with Squire ");
    desk.prints("sensitivity --format svg", "Knight.Strike.damage (2), shared with Squire");
    desk.prints("sensitivity --format csv", ",exact,Squire\n");
    for one in desk.json("sensitivity")["parameters"].as_array().unwrap() {
        let is_shared = one["parameter"].as_str().unwrap().starts_with("Knight.Strike");
        assert_eq!(one["shared_with"], serde_json::json!(&["Squire"][..usize::from(is_shared)]));
    }
    let line = "sweep --vary squire.strike.damage=1..2 --format svg";
    desk.prints(line, "Squire.Strike.damage, shared with Knight");
}

#[test]
fn a_matrix_says_that_it_leaves_out_the_rule_first() {
    let desk = Desk::book("Fighter,HP\nAda,1\nBo,1", "Fighter,Move,Damage\nEveryone,Jab,1");
    assert_eq!(desk.run("matrix").stderr, "");
    desk.write("own/rules.csv", "Rule,Value\nFirst,Bo");
    assert!(desk.run("matrix").stderr.contains("the rule First is left out here"));
}

#[test]
fn falls_say_that_they_leave_out_fights_that_never_end() {
    let moves =
        "Fighter,Move,Uses,Target,Accuracy,Damage\nWolf,Bite,1,weakest foe,,3\nKnight,Cut,1,,50,9";
    let desk = Desk::book("Fighter,Side,HP\nKnight,Us,9\nSquire,Us,1\nWolf,Them,9", moves);
    desk.prints("odds", "Falls leaves out those who fall in a fight that never ends.");
    assert!(!desk.text("odds --set knight.cut.accuracy=100").contains("leaves out"));
}

#[test]
fn words_suit_the_fight() {
    let desk = Desk::book(
        "Fighter,Side,HP\nAda,Heroes,3\nAtlas,,3",
        "Fighter,Move,Uses,Damage\nAda,Potion,1,1\nAtlas,Stamp,2,2",
    );
    for (line, words) in [
        ("odds", "Heroes win "),
        ("odds", "Atlas wins "),
        ("tree 0", "1 use of Potion | Atlas 3 HP, 2 uses of Stamp"),
    ] {
        desk.prints(line, words);
    }
    let plain = Desk::book("Fighter,HP\nAda,3\nBo,3", "Fighter,Move,Damage\nEveryone,Jab,1");
    for line in ["odds", "tree 1"] {
        assert!(!plain.text(line).contains("PP"), "{line}");
    }
}

#[test]
fn a_roster_shows_its_draws() {
    let desk = Desk::book(
        "Fighter,HP\nA,1\nB,1\nC,1",
        "Fighter,Move,Uses,Accuracy,Damage\nEveryone,Jab,1,50,1",
    );
    let text = desk.text("matrix");
    assert!(
        text.split_once("neither wins").is_some_and(|(_, draws)| draws.contains("0.2500")),
        "{text}"
    );
}

#[test]
fn a_folder_stands_for_its_only_battle_file() {
    let desk = Desk::with(&[("A", 2, "Jab,0,50,1,0"), ("B", 2, "Jab,0,50,1,0")]);
    let wins = desk.json("odds")["wins"].clone();
    std::fs::rename(desk.path("own.toml"), desk.path("one.toml")).unwrap();
    assert_eq!(desk.json("odds --battle .")["wins"], wins);
    desk.write("two.toml", "");
    desk.fails("odds --battle .", 2, "holds 2 battle files");
}

#[test]
fn a_duel_with_a_toss_has_a_page_with_exact_odds_from_each_side_of_it() {
    let desk = Desk::new();
    let page = desk.text("report --first random --max-work 1e9 -o -");
    let data = page.split_once(r#"id="graph">"#).unwrap().1.split_once("</script>").unwrap().0;
    let graph: serde_json::Value = serde_json::from_str(data).unwrap();
    let mut shown = [0, 1, 2].map(|at| graph["vertices"][at][2][0].as_f64().unwrap() / 1e6);
    shown.sort_by(f64::total_cmp);
    for (first, shown) in ["blastoise", "random", "pikachu"].into_iter().zip(shown) {
        super::assert_near(&desk.json(&format!("odds --first {first}"))["wins"][0], shown, 2e-6);
    }
}
