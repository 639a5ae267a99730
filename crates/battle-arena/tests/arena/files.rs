//! Species and types files.

use battle_arena::Dex;

use crate::{command, load};

const HEADER: &str = "Species,Type,HP,Attack,Defense,Speed";

fn effectiveness(dex: &Dex, attacker: &str, defender: &str) -> f64 {
    dex.effectiveness(dex.find(attacker).unwrap(), dex.find(defender).unwrap())
}

#[test]
fn species_as_people_save_them() {
    for text in [
        "Pikachu,Electric,35,55,40,90",
        "\u{feff}My species\r\n\r\nspeed;Name;TYPE;hp;Atk;Defence\r\n90; Pikachu ;Electric;35,0;55;40\r\n",
        "#\tPokémon\tType 1\tHit points\tAttack\tDef\tSpd\n25\tPikachu\tElectric\t35\t55\t40\t90",
    ] {
        assert_eq!(load(Some(text), None).unwrap().species(), &Dex::builtin().species()[3..]);
    }
}

#[test]
fn factors_as_type_charts_write_them() {
    let halves = ["0.5", "0,5", ".5", "50%", "1/2", "½", "0.5x", "×½"].map(|text| (text, 0.5));
    for (text, value) in [("2X", 2.0), ("x 2", 2.0), ("0", 0.0), ("¼", 0.25)].iter().chain(&halves)
    {
        let dex = load(None, Some(&format!("Attacking;Defending;Multiplier\nFIRE;water;{text}")));
        let dex = dex.unwrap();
        assert_eq!(effectiveness(&dex, "Charmander", "Squirtle"), *value, "{text}");
        assert_eq!(
            effectiveness(&dex, "Squirtle", "Charmander"),
            1.0,
            "the built-in chart is gone"
        );
    }
}

#[test]
fn bad_species_are_refused_with_their_place() {
    for (rows, message) in [
        ("", "there are no species"),
        ("Eevee,Normal,0,55,50,55", "line 2, column HP: \"0\" is out of range"),
        ("Eevee,Normal,55,55,10000,55", "column Defense: \"10000\" is out of range"),
        ("Eevee,Normal,55,lots,50,55", "column Attack: \"lots\" is not a number"),
        ("Eevee,Normal,55,55,50", "column Speed: the cell is empty"),
        ("Eevee,55,55,50,55,1", "column Type: \"55\" is a number, not a name"),
        ("Ee\x1b[2Jvee,Normal,1,1,1,1", "\"Ee\\u{1b}[2Jvee\" holds a control character"),
        (
            "Eevee,Fire,1,1,1,1\nEEVEE,Fire,2,2,2,2",
            "line 3, column Species: \"EEVEE\" is already on line 2",
        ),
    ] {
        let error = load(Some(&format!("{HEADER}\n{rows}")), None).unwrap_err().to_string();
        assert!(error.contains(message), "{error}");
    }
}

#[test]
fn bad_charts_are_refused_with_their_place() {
    for (rows, message) in [
        ("Fire,Grass,-2", "line 2, column Effectiveness: \"-2\" is out of range"),
        ("Fire,Grass,50", "\"50\" is out of range; use a factor from 0 to 16"),
        ("Fire,Grass,0/0", "\"0/0\" is out of range"),
        ("Fire,Grass,double", "\"double\" is not a number"),
        ("Fire,Grass,2\nfire,grass,0.5", "\"0.5\" contradicts line 2"),
    ] {
        let text = format!("Attacker,Defender,Effectiveness\n{rows}");
        let error = load(None, Some(&text)).unwrap_err().to_string();
        assert!(error.contains(message), "{error}");
    }
}

#[test]
fn a_misspelt_type_in_either_file_is_pointed_out() {
    let warnings = |species, types| -> Vec<_> {
        load(species, types).unwrap().warnings().iter().map(ToString::to_string).collect()
    };
    let in_species = warnings(Some("Vulpix,Fier,38,41,40,65"), None);
    assert!(matches!(&in_species[..], [only] if only.ends_with("did you mean Fire?")));
    let in_chart =
        warnings(None, Some("Fire,Grass,2\nElectric,Water,2\nGras,Water,2\nIce,Grass,2"));
    assert_eq!(in_chart.len(), 2);
    assert!(in_chart[0].contains("line 3") && in_chart[0].ends_with("did you mean Grass?"));
    assert!(in_chart[1].contains("no species has these types: Ice;"));
}

#[test]
fn a_type_matches_however_its_letters_are_encoded() {
    let species = "Puff,F\u{e9}e,9,9,9,9\nImp,Fire,9,9,9,9";
    let dex = load(Some(species), Some("Fe\u{301}e,Ｆｉｒｅ,2")).unwrap();
    assert_eq!((effectiveness(&dex, "Puff", "Imp"), dex.warnings()), (2.0, &[][..]));
}

#[test]
fn a_new_species_of_a_new_type_takes_no_code() {
    let folder = tempfile::tempdir().unwrap();
    let species = format!("{HEADER}\nMr. Mime,Psychic,40,1000,65,90\nEevee,Normal,55,55,50,55");
    std::fs::write(folder.path().join("s.csv"), species).unwrap();
    std::fs::write(folder.path().join("t.csv"), "Psychic,Psychic,2").unwrap();
    let mut game = command("--species s.csv --types t.csv --seed 1");
    let run = game.current_dir(&folder).write_stdin("Ash\nmr. mime\neevee, Mr. Mime\n1\n").assert();
    let output = run.success().get_output().clone();
    assert!(String::from_utf8_lossy(&output.stdout).contains("Ash's Mr. Mime A hits"));
    let warning = "warning: s.csv, line 3, column Type: \"Normal\" is not in the type chart";
    assert!(String::from_utf8_lossy(&output.stderr).starts_with(warning));
}
