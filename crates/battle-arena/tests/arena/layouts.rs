//! Type charts as grids, species across the top, and species without a speed.

use battle_arena::Dex;

use crate::{command, load, refusal, stdout};

const TURNED: &str = "\
,Bulbasaur,Charmander,Squirtle,Pikachu
Type,Grass,Fire,Water,Electric
Health Points,45,39,44,35
Attack,49,52,48,55
Defense,49,43,65,40
Speed,45,65,43,90
";

/// The built-in chart, with its columns in another order than its rows.
const GRID: &str = "\
,Fire,Water,Electric,Grass
Grass,0.5,2
Fire,,½,1,2x
Water,2,,,50%
Electric,1,2,0.5,0.5
";

/// `table` as typed, in a European spreadsheet, under a title, and away from the sheet's edge.
fn savings(table: &str) -> [String; 4] {
    let inset = table.lines().map(|line| format!(",,{line}\n"));
    [
        table.to_owned(),
        format!("\u{feff}{}", table.replace(',', ";").replace('.', ",").replace('\n', "\r\n")),
        format!("My table\n\n{}", table.replace(',', "\t")),
        inset.collect(),
    ]
}

fn factors(dex: &Dex) -> Vec<f64> {
    let all = dex.species();
    all.iter().flat_map(|one| all.iter().map(|other| dex.effectiveness(one, other))).collect()
}

#[test]
fn a_grid_has_its_attackers_down_the_side() {
    for corner in ["", "Attacking", "Attack \\ Defense", "DEFENSE → ATTACK ↓"] {
        for text in savings(&format!("{corner}{GRID}")) {
            let dex = load(None, Some(&text)).unwrap();
            assert_eq!(
                (factors(&dex), dex.warnings()),
                (factors(&Dex::builtin()), &[][..]),
                "{text}"
            );
        }
    }
}

#[test]
fn bad_grids_are_refused_with_their_place() {
    for (from, to, message) in [
        ("2x", "lots", "types.csv, line 3, column 5: \"lots\" is not a number"),
        ("2x", "2,2", "line 3, column 6: \"2\" has no label above it"),
        ("Water,2", "fire,2", "line 4, column 1: \"fire\" is already on line 3"),
        ("Water,2", ",2", "line 4, column 1: the cell is empty"),
        ("Electric,Grass", "Fire,Grass", "column 4: \"Fire\" is already on line 1, column 2"),
        (",Fire", "Fire", "start the top row with an empty cell"),
        (",Fire", "Defender/Attacker,Fire", "may mean that the rows are the defenders"),
    ] {
        let error = load(None, Some(&GRID.replacen(from, to, 1))).unwrap_err().to_string();
        assert!(error.contains(message), "{error}");
    }
}

#[test]
fn a_list_with_unknown_headings_is_not_taken_for_a_grid() {
    let error = load(None, Some("Mine,Yours,Times\nFire,Grass,2")).unwrap_err().to_string();
    assert!(error.contains("Attacker,Defender,Effectiveness"), "{error}");
}

#[test]
fn species_may_run_across_the_top() {
    for corner in ["", "Pokémon", "Stat"] {
        for text in savings(&format!("{corner}{TURNED}")) {
            let dex = load(Some(&text), None).unwrap();
            assert_eq!(
                (dex.species(), dex.warnings()),
                (Dex::builtin().species(), &[][..]),
                "{text}"
            );
        }
    }
    let dex = load(Some(&format!("{TURNED}Weight,7,9,9,6")), None).unwrap();
    assert!(
        dex.warnings()[0].to_string().contains("line 7, column 1: \"Weight\" is an unknown row")
    );
}

#[test]
fn bad_species_across_the_top_are_refused_with_their_place() {
    for (from, to, message) in [
        ("52", "0", "species.csv, line 4, column 3: \"0\" is out of range"),
        (",55", "", "line 4, column 5: the cell is empty"),
        (",Pikachu", "", "line 2, column 5: \"Electric\" has no label above it"),
        ("Squirtle", "BULBASAUR", "column 4: \"BULBASAUR\" is already in column 2"),
        ("Defense", "Atk", "\"Atk\" means Attack, as line 4 does"),
        ("Defense", "Armour", "the table has no Defense row"),
    ] {
        let error = load(Some(&TURNED.replacen(from, to, 1)), None).unwrap_err().to_string();
        assert!(error.contains(message), "{error}");
    }
}

#[test]
fn speed_is_needed_only_where_it_counts() {
    let folder = tempfile::tempdir().unwrap();
    let game = |species: &str, flag: &str| {
        std::fs::write(folder.path().join("s.csv"), species).unwrap();
        let mut game = command(&format!("--species s.csv --seed 1{flag}"));
        game.current_dir(&folder).write_stdin("Ash\n1 1 1\nfight\n");
        game
    };
    let with_speed = stdout(&mut game("Pikachu,Electric,35,55,40,90", " --no-speed"));
    assert!(with_speed.contains(", Speed 90") && with_speed.contains(" hits "));
    for species in [
        "Species,Type,Health Points,Attack,Defense\nPikachu,Electric,35,55,40",
        "Species,Type,HP,Attack,Defense,Speed\nPikachu,Electric,35,55,40,",
        "Pikachu,Electric,35,55,40",
        ",Pikachu\nType,Electric\nHP,35\nAttack,55\nDefense,40",
    ] {
        assert_eq!(stdout(&mut game(species, " --no-speed")), with_speed.replace(", Speed 90", ""));
        assert!(
            refusal(&mut game(species, "")).ends_with(", or play with --no-speed\n"),
            "{species}"
        );
    }
}
