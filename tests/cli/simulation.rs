//! Simulated figures in every command and format.

use serde_json::json;

use super::{Desk, assert_near};

/// A desk with a sample book in the folder `book`.
fn desk(name: &str) -> Desk {
    let (desk, root) = (Desk::new(), env!("CARGO_MANIFEST_DIR"));
    std::fs::create_dir(desk.path("book")).unwrap();
    for file in std::fs::read_dir(format!("{root}/data/books/{name}")).unwrap().flatten() {
        std::fs::copy(file.path(), desk.path("book").join(file.file_name())).unwrap();
    }
    desk
}

#[test]
fn a_book_that_is_too_large_is_simulated_and_every_format_says_so() {
    let (desk, line) = (desk("melee"), "odds --battle book --runs 2000 --seed 5");
    let json = desk.json(line);
    assert_eq!(json!([json["method"], json["runs"], json["seed"]]), json!(["simulated", 2000, 5]));
    let [low, high] = [0, 1].map(|end| json["interval"][0][end].as_f64().unwrap());
    assert!(low < 0.8932 && 0.8932 < high && high - low < 0.04);
    assert_near(&json["wins"][0], 0.8932, 0.02);
    assert!(json["wins"][0].to_string().len() <= "0.893".len());

    desk.prints(line, "Simulated from 2,000 fights with seed 5. Brackets hold 99% intervals.");
    let csv = desk.text(&format!("{line} --format csv"));
    assert!(csv.contains(",method,runs,seed,Heroes_wins_low,Heroes_wins_high,"), "{csv}");
    assert!(csv.contains(&format!(",simulated,2000,5,{low},{high},")), "{csv}");
}

#[test]
fn what_fits_is_solved_unless_simulation_is_asked_for() {
    let desk = desk("ogre");
    for line in ["odds --battle book --runs 500", "odds --runs 500"] {
        let json = desk.json(line);
        assert!(json["method"] == "exact" && json.get("interval").is_none());
        assert_eq!(desk.json(&format!("{line} --method simulate"))["method"], "simulated");
    }
}

#[test]
fn what_cannot_be_simulated_is_refused() {
    let desk = desk("ogre");
    for line in ["odds --method simulate", "odds --battle book --method simulate"] {
        desk.fails(&format!("{line} --exact"), 2, "a simulation gives no exact fractions");
        desk.fails(&format!("{line} --play optimal,random"), 2, "optimal play cannot be simulated");
        desk.fails(&format!("{line} --runs 0"), 2, "--runs");
    }
}

#[test]
fn tables_and_charts_say_which_cells_are_simulated() {
    let desk = desk("skirmish");
    let sweep = "sweep --battle book --vary rules.rounds=2..4";
    let grid = "sweep --vary pikachu.hp=100..110:10 --vary blastoise.hp=100..110:10";
    for (line, cells) in [(sweep, "cells"), (grid, "cells"), ("matrix --battle book", "pairings")] {
        let line = format!("{line} --method simulate --runs 300");
        let json = desk.json(&line);
        let mut cells = json[cells].as_array().unwrap().iter();
        assert!(cells.all(|cell| cell["method"] == "simulated" && cell["interval"].is_array()));
        desk.prints(&line, "Simulated from 300 fights each with seed 0.");
        desk.prints(&format!("{line} --format csv"), ",simulated,300,0,");
        let svg = desk.text(&format!("{line} --format svg"));
        roxmltree::Document::parse(&svg).unwrap();
        assert!(svg.contains("Simulated from 300 fights each with seed 0, to ±0.0"), "{svg}");
    }
}

#[test]
fn balance_gives_the_range_that_noise_hides() {
    let (desk, line) = (Desk::new(), "balance --vary pikachu.hp --method simulate --runs 1000");
    let json = desk.json(line);
    let [from, to] = [0, 1].map(|end| json["uncertain"][end].as_i64().unwrap());
    assert!(from <= 350 && 351 <= to && to - from < 60, "{from} to {to}");
    assert_eq!(json["crossings"].as_array().unwrap().len(), 1);
    desk.prints(line, &format!("it is from Pikachu.hp = {from} to {to}."));
    desk.prints(&format!("{line} --format csv"), ",uncertain_from,uncertain_to\n");
}

#[test]
fn the_report_page_is_written_for_a_book_that_is_too_large() {
    let desk = desk("melee");
    desk.text("report --battle book -o page.html --max-work 3e7");
    let page = desk.read("page.html");
    assert!(page.contains("Simulated from") && !page.contains("not sampled"));
    assert!(page.contains(r#""title":"A typical fight""#) && !page.contains(r#""path":null"#));
}
