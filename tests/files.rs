//! Attack files and battle files as people save them.

use battle_core::{Attack, AttackFile, Battle, Damage, Roster, Side};
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

const CLEAN: &str = include_str!("../data/pikachu.txt");
const HEADER: &str = "Attack,PP,Accuracy,Damage,FirstUsage\n";
const BATTLE: &str = "refill = \"when-forced\"\nmax_pp = 200\nfirst = \"troll\"\n\n[[fighter]]\nname = \"Knight\"\nhp = 80\npp = 50\nattacks = \"a.csv\"\n\n[[fighter]]\nname = \"Troll\"\nhp = 60\nattacks = \"a.csv\"\n";

fn parse(text: &str) -> Result<AttackFile, String> {
    AttackFile::parse("a.csv", text.as_bytes()).map_err(|error| error.to_string())
}

fn only_attack(row: &str) -> Attack {
    parse(&format!("Attack,Accuracy,Damage,CritChance,CritMultiplier\n{row}"))
        .unwrap()
        .attacks
        .remove(0)
}

fn roster(dir: &tempfile::TempDir, bytes: impl AsRef<[u8]>) -> Result<Roster, String> {
    std::fs::write(dir.path().join("a.csv"), CLEAN).unwrap();
    std::fs::write(dir.path().join("b.toml"), bytes).unwrap();
    Roster::from_file(dir.path().join("b.toml")).map_err(|error| error.to_string())
}

#[test]
fn the_built_in_files_are_the_ones_in_data() {
    let on_disk = Roster::from_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/data")).unwrap();
    assert_eq!(on_disk.battle().unwrap(), Battle::builtin());
}

#[test]
fn saved_forms_read_like_the_clean_file() {
    let clean = parse(CLEAN).unwrap().attacks;
    for text in [
        CLEAN.replace('\n', "\r\n").trim_end().to_owned(),
        format!(
            "sep=;\nPikachu's moves;;;;\n{}",
            CLEAN.replace(',', ";").replace(";70;", ";70,0 %;")
        ),
        CLEAN.replace(',', " \t ").replace('-', "−").replace("40", "40.0"),
        CLEAN.replace("Attack", "Move").replace("FirstUsage", "first_usage").replace('\n', ",\n"),
        CLEAN.replace(HEADER, "").replace("Skip,100", "\"Skip\",+100"),
        CLEAN.replace("PP", "Cost").replace('-', "").replace("Skip,100", "Skip,-100"),
    ] {
        let file = parse(&text).unwrap();
        assert_eq!((&file.attacks, file.warnings.len()), (&clean, 0), "{text}");
    }
}

#[test]
fn missing_columns_mean_zero_and_accuracy_is_exact() {
    let attack = only_attack("Zap,33.5,4");
    assert_eq!((attack.spec().pp, attack.spec().first_usage), (0, 0));
    assert_eq!(attack.spec().accuracy.to_string(), "67/200");
}

#[test]
fn each_distinct_damage_is_one_hit_in_ascending_order() {
    for (row, expected) in [
        ("A,50,3-4", "3:1/4 4:1/4 0:1/2"),
        ("A,100,2d2+1", "3:1/4 4:1/2 5:1/4"),
        ("A,100,d2 + 1D3 - 2", "0:1/6 1:1/3 2:1/3 3:1/6"),
        ("A,100,1..2,50%", "1:1/4 2:1/2 4:1/4"),
        ("A,100,5,10,x1.5", "5:9/10 7:1/10"),
        ("A,0,5,10,150%", "0:1"),
    ] {
        let attack = only_attack(row);
        let outcomes: Vec<_> =
            attack.outcomes().iter().map(|o| format!("{}:{}", o.damage, o.chance)).collect();
        assert_eq!(outcomes.join(" "), expected, "{row}");
    }
}

#[test]
fn mistakes_name_the_place_the_value_and_the_cure() {
    for (rows, expected) in [
        (
            "A,0,120,5,0",
            "line 2, column Accuracy: \"120\" is out of range; use a percentage from 0 to 100",
        ),
        (
            "A,0,1,5,0\nB,0,0.8,5,0",
            "line 3, column Accuracy: \"0.8\" could be a fraction of 1 or a percentage; write 80% or 0.8%",
        ),
        ("A,0,1,5,0", "\"1\" could be a fraction of 1 or a percentage; write 100% or 1%"),
        (
            "A,0,90,\"1,000\",0",
            "column Damage: \"1,000\" could have a decimal mark or a thousands separator",
        ),
        ("A,-1.000,90,5,0", "column PP: \"-1.000\" could have"),
        ("A,0,90,-5,0", "\"-5\" is negative"),
        ("A,0,90,5.5,0", "\"5.5\" is not a whole number"),
        ("A,0,90,1000001,0", "\"1000001\" is out of range"),
        ("A,0,,5,0", "line 2, column Accuracy: the cell is empty"),
        ("A,0,90,5,0\na,0,90,5,0", "line 3, column Attack: \"a\" is also on line 2"),
        ("", "there are no attacks"),
        ("A,0,90,18-Sep,0", "\"18-Sep\" looks like a range that a spreadsheet turned into a date"),
        ("A,0,90,9/18/2026,0", "turned into a date"),
        ("A,0,90,2026-09-18,0", "turned into a date"),
        ("A,0,90,18.Eyl,0", "turned into a date"),
        ("A,0,90,18-9,0", "is a range that runs backwards"),
        ("A,0,90,999999999999d999999999999,0", "is out of range"),
        ("A,0,90,1-20000,0", "past the limit of 100 dice or 10,000 values"),
        (
            &(0..1001).map(|n| format!("A{n},0,90,5,0\n")).collect::<String>(),
            "line 1002: this row is past the limit of 1,000 attacks",
        ),
    ] {
        let error = parse(&format!("{HEADER}{rows}")).unwrap_err();
        assert!(error.starts_with("a.csv") && error.contains(expected), "{error}");
    }
}

#[test]
fn doubtful_files_get_a_warning() {
    for (text, expected) in [
        (CLEAN.replace('-', ""), "line 2, column PP: \"10\" makes a damaging attack gain PP"),
        (CLEAN.replace("FirstUsage", "FirstUsage,Notes"), "skipping the unknown column \"Notes\""),
        (CLEAN.replace(",70,", ",0.7,"), "\"0.7\" is read as a percentage"),
    ] {
        let warnings = parse(&text).unwrap().warnings;
        assert!(warnings.len() == 1 && warnings[0].to_string().contains(expected), "{warnings:?}");
    }
}

#[test]
fn battle_files_read_in_any_encoding() {
    let dir = tempfile::tempdir().unwrap();
    let battle = roster(&dir, BATTLE).unwrap().battle().unwrap();
    assert_eq!((battle.start().hp, battle.start().pp), ([80, 60], [50, 100]));
    assert_eq!((battle.actor(0), battle.rules().max_pp), (Side::B, Some(200)));

    let windows = format!(
        "\u{feff}{}",
        BATTLE.replace('\n', "\r\n").replace("80", "80.0").replace("60", "\"60\"")
    );
    let windows: Vec<_> = windows
        .replace("\"a.csv\"", "'.\\a.csv'")
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    assert_eq!(roster(&dir, windows).unwrap().battle().unwrap(), battle);
}

#[test]
fn mistakes_in_battle_files_name_the_line() {
    let dir = tempfile::tempdir().unwrap();
    for (from, to, expected) in [
        ("hp = 80", "hitpoints = 80", "line 7, column 1: unknown key `hitpoints`"),
        ("max_pp", "maxpp", "line 2, column 1: unknown key `maxpp`"),
        (
            "hp = 80",
            "hp = 0",
            "line 7, column hp: \"0\" is out of range; use a whole number from 1 to 1000000",
        ),
        ("hp = 80", "hp = 1.000", "line 7, column hp: \"1.000\" could have"),
        ("hp = 80\n", "", "missing key `hp`"),
        ("Troll", "KNIGHT", "line 12, column name: \"KNIGHT\" is listed twice"),
        (
            "troll",
            "ogre",
            "line 3, column first: \"ogre\" is not a fighter here; choose from Knight, Troll",
        ),
        ("when-forced", "never", "line 1, column refill: \"never\" is not a refill rule"),
        ("a.csv", "nope.csv", "line 9, column attacks: \"nope.csv\" is not a file"),
        ("Knight", "K\\u001b[2J", "holds a control character"),
        ("\"Knight\"", "“Knight”", "use straight quotes"),
        (
            "a.csv",
            r"moves\new.csv",
            r#""moves\new.csv" is not a file; in double quotes a backslash"#,
        ),
        ("a.csv", r"moves\troll.csv", "so use / in paths, or put the path in single quotes"),
        ("a.csv", r"C:\Users\a.csv", "so use / in paths, or put the path in single quotes"),
        (
            "attacks = \"a.csv\"",
            "[[fighter.attacks]]\nname = \"Oar\"",
            "line 9: attacks cannot be listed inline in a battle file; put them in a CSV file",
        ),
        ("\"a.csv\"", "[{ name = \"Oar\" }]", "attacks cannot be listed inline"),
        ("attacks = \"a.csv\"", "[[fighter.attack]]", "put them in a CSV file"),
    ] {
        let error = roster(&dir, BATTLE.replace(from, to)).unwrap_err();
        assert!(error.contains("b.toml, ") && error.contains(expected), "{error}");
    }
}

fn mutate(rng: &mut ChaCha8Rng, text: &str) -> Vec<u8> {
    const PIECES: &[&str] = &[
        ",",
        ";",
        "\"",
        "\n",
        "\r",
        "#",
        "%",
        ".",
        "-",
        "d",
        "e",
        "0",
        "99999999999",
        "é",
        "\0",
        "[",
        "=",
        "\\",
    ];
    let mut bytes = text.as_bytes().to_vec();
    for _ in 0..rng.random_range(1..5) {
        let at = rng.random_range(0..=bytes.len());
        match rng.random_range(0..8) {
            0 => bytes.insert(at, rng.random()),
            1 => drop(bytes.drain(at..(at + 3).min(bytes.len()))),
            2 => bytes = (0..at).map(|_| rng.random()).collect(),
            _ => drop(bytes.splice(at..at, PIECES.choose(rng).unwrap().bytes())),
        }
    }
    bytes
}

#[test]
fn no_bytes_make_the_readers_panic() {
    let (mut rng, dir) = (ChaCha8Rng::seed_from_u64(13), tempfile::tempdir().unwrap());
    let mut read = 0;
    for _ in 0..3000 {
        let sample = [CLEAN, include_str!("../data/ferry/ferryman.csv")].choose(&mut rng).unwrap();
        let results = [
            AttackFile::parse("a.csv", &mutate(&mut rng, sample))
                .map(drop)
                .map_err(|e| e.to_string()),
            roster(&dir, mutate(&mut rng, BATTLE)).map(drop),
            String::from_utf8_lossy(&mutate(&mut rng, "2d6+3"))
                .parse::<Damage>()
                .map(drop)
                .map_err(|e| e.to_string()),
        ];
        for result in results {
            match result {
                Ok(()) => read += 1,
                Err(error) => assert!(!error.contains(char::is_control), "{error:?}"),
            }
        }
    }
    assert!(read > 300, "too few mutants got past the first checks: {read}");
}
