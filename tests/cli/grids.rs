//! The cells of lookup grids, by name.

use serde_json::{Value, json};

use super::Desk;

/// A grid with a title, a margin, and labels that hold dots.
fn desk(chart: &str) -> Desk {
    let desk = Desk::book(
        "Fighter,HP,Kind\nAda,9,Sea Elf\nBo,9,Orc",
        "Fighter,Move,Size,Accuracy,Damage\nEveryone,Jab,1.5,70,\"Power(foe.kind, move.size)\"",
    );
    desk.write("own/Power.csv", &format!("What hurts whom\n,,1,1.5\n{chart}"));
    desk.write("own/Notes.csv", ",a\nb,1");
    desk
}

const CHART: &str = ",Sea Elf,1,2\n,Orc,1,3\n,Imp,1";

#[test]
fn setting_a_cell_is_typing_it_into_the_grid() {
    let (plain, typed) = (desk(CHART), desk(",Sea Elf,1,1d4+1\n,Orc,1,5\n,Imp,1,4"));
    let set = "--set power.sea-elf.1.5=1d4+1 --set POWER.orc.1.5=5 --set power.imp.1.5=4";
    assert_ne!(plain.json("odds")["wins"], typed.json("odds")["wins"]);
    for options in ["", "--set bo.kind=Imp"] {
        let odds = |desk: &Desk, set| desk.json(&format!("odds --exact {set} {options}"));
        assert_eq!(odds(&plain, set), odds(&typed, ""));
    }

    let (copier, from) = (Desk::new(), plain.path("own"));
    for copy in ["copy", "copy.xlsx"] {
        copier.text(&format!("init {copy} --from {} {set}", from.display()));
        let diff = copier.json(&format!("diff {} {copy}", typed.path("own").display()));
        assert_eq!(diff["cells"], json!([]), "{copy}");
    }
}

#[test]
fn a_cell_can_be_swept_and_balanced() {
    let desk = desk(CHART);
    let sweep = desk.json("sweep --vary power.orc.1.5=1..3");
    assert_eq!(sweep["parameters"], json!(["Power.Orc.1.5"]));
    for (cell, value) in sweep["cells"].as_array().unwrap().iter().zip(1..) {
        assert_eq!(cell["wins"], desk.json(&format!("odds --set power.orc.1.5={value}"))["wins"]);
    }
    let balance = desk.json("balance --vary power.orc.1.5");
    assert_eq!([&balance["below"]["value"], &balance["above"]["value"]], [1, 2]);
}

#[test]
fn sensitivity_nudges_just_the_cells_that_the_fight_looks_up() {
    let nudged = |options: &str| {
        let found = desk(CHART).json(&format!("sensitivity {options}"));
        let names = found["parameters"].as_array().unwrap().iter().map(|one| &one["parameter"]);
        let names = names.filter_map(Value::as_str).filter_map(|name| name.strip_prefix("Power."));
        let mut names: Vec<_> = names.map(str::to_owned).collect();
        names.sort();
        names
    };
    assert_eq!(nudged(""), ["Orc.1.5", "Sea Elf.1.5"]);
    assert_eq!(nudged("--set bo.jab.damage=Power(kind,1)"), ["Orc.1", "Sea Elf.1"]);
    assert_eq!(nudged("--set ada.kind=Orc --set bo.jab.size=1+(d2-1)/2"), ["Orc.1", "Orc.1.5"]);
}

#[test]
fn a_name_that_fits_no_cell_says_why() {
    let desk = desk(CHART);
    for (name, expected) in [
        ("power.ork.1", "there is no row called \"ork\"; choose from Sea Elf, Orc"),
        ("power.orc.2", "there is no column called \"2\"; choose from 1"),
        ("power.orc", "write Power.ROW.COLUMN"),
        ("notes.b.a", "there is no fighter called \"notes\""),
    ] {
        desk.fails(&format!("odds --set {name}=2"), 2, expected);
    }
    desk.fails("odds --set power.orc.1.5=hp+1", 2, "a grid holds numbers, dice or words");
    desk.write("own/Power.csv", ",5,1.5\nSea Elf,1,1\nOrc,1,1\n2,1,1\n2.1,1,1");
    desk.fails("odds --set power.2.1.5=2", 2, "fits two cells");
}
