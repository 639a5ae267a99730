//! New books: starters, samples and conversions.

use std::io::Read;
use std::path::{Path, PathBuf};

use battle_core::{Book, Sample};
use battle_table::{Header, Workbook};
use serde_json::Value;

use super::Desk;

const HIT: &str = "Hit,0,50,1,0";

/// The two forms that a new book can take.
const NEW: [&str; 2] = ["new", "new.xlsx"];

fn data() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("data")
}

fn entries(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<_> = folder.read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    paths
}

/// What a command prints as JSON about the battle at `path`, which may hold spaces.
fn json_of(path: &Path, line: &str) -> Value {
    let desk = Desk::new();
    let ran = desk.command(line).args(["--format", "json", "--battle"]).arg(path).output().unwrap();
    assert!(ran.status.success(), "{line}: {}", String::from_utf8_lossy(&ran.stderr));
    serde_json::from_slice(&ran.stdout).unwrap()
}

/// Converts a battle under `options` to both forms, and compares what `question` gives.
#[track_caller]
fn assert_same(from: &Path, options: &str, question: &str) {
    let (desk, expected) = (Desk::new(), json_of(from, &format!("{question} {options}")));
    for new in NEW {
        let ran = desk.command(&format!("init {new} {options} --from")).arg(from).output().unwrap();
        assert!(ran.status.success(), "{}", String::from_utf8_lossy(&ran.stderr));
        let mut found = json_of(&desk.path(new), question);
        // Only a book has these without being asked.
        found.as_object_mut().unwrap().retain(|key, _| {
            expected.get(key).is_some() || !["moves", "measures"].contains(&&**key)
        });
        assert_eq!(found, expected, "{from:?} {options} as {new}");
    }
}

#[test]
fn the_starter_plays_with_no_warning_in_both_forms() {
    let desk = Desk::new();
    let [folder, workbook] = NEW.map(|new| {
        desk.prints(&format!("init {new} --strict"), &format!("project1 odds --battle {new}\n"));
        desk.json(&format!("odds --strict --battle {new}"))
    });
    assert_eq!(folder, workbook);
    for new in NEW {
        let checks = desk.json(&format!("check {new} --strict"))["checks"].take();
        assert_eq!((&checks[0]["value"], &checks[1]["passed"]), (&folder["wins"][0], &true.into()));
    }

    let json = desk.json("init a --template Rivals");
    assert_eq!((&json["path"], &json["sheets"][3]["rows"]), (&"a".into(), &3.into()));
    desk.prints("init b.xlsx --format csv", "sheet,file,rows\nFighters,b.xlsx,2\n");
}

#[test]
fn the_built_in_samples_are_the_books_in_data() {
    let desk = Desk::new();
    let folders: Vec<_> =
        entries(&data().join("books")).into_iter().filter(|p| p.is_dir()).collect();
    assert_eq!(folders.len() + 1, Sample::ALL.len());
    for folder in folders {
        let name = folder.file_name().unwrap().to_str().unwrap();
        desk.text(&format!("init {name} --template {name}"));
        Book::open(&folder).unwrap().save(desk.path(format!("{name}.copy"))).unwrap();
        let [built_in, on_disk] = [name.to_owned(), format!("{name}.copy")].map(|book| {
            let files = entries(&desk.path(book));
            files.iter().map(|file| std::fs::read_to_string(file).unwrap()).collect::<Vec<_>>()
        });
        assert_eq!(built_in, on_disk, "copy {name} to crates/battle-core/data/books");
    }
}

#[test]
fn every_bundled_book_converts_with_the_same_odds() {
    for book in entries(&data().join("books")) {
        // These take seconds or more to solve, and one seed plays the same fights in the same book.
        let name = book.file_stem().unwrap().to_str().unwrap();
        let is_large = ["bench", "boss", "melee", "necromancer", "party", "troll"].contains(&name);
        let question = match name {
            "classes" => "matrix",
            "dungeon" => "odds --encounters all --method simulate --runs 500",
            _ if is_large => "odds --method simulate --runs 500",
            _ => "odds",
        };
        assert_same(&book, "", question);
    }
}

#[test]
fn a_converted_book_passes_the_same_checks() {
    assert_same(&data().join("books/ogre"), "", "check");
}

#[test]
fn every_bundled_battle_converts_with_the_same_odds() {
    for name in ["dice50", "ferry", "siege"] {
        assert_same(&data().join(name).join("battle.toml"), "", "odds");
    }
    let ferry = data().join("ferry/battle.toml");
    for options in
        ["--refill when-forced", "--first kelpie --max-pp 7 --hp 30,40", "--first random"]
    {
        assert_same(&ferry, options, "odds");
    }
    let guild = data().join("guild/roster.toml");
    assert_same(&guild, "--fighters poacher,warden --first warden", "odds");
    assert_same(&guild, "--set warden.hp=20 --fighters warden,duelist", "odds");

    let desk = Desk::new();
    for (new, from) in NEW.into_iter().zip([data(), data().join("pikachu.txt")]) {
        assert!(
            desk.command(&format!("init {new} --from"))
                .arg(from)
                .output()
                .unwrap()
                .status
                .success()
        );
        assert_eq!(
            desk.json(&format!("odds --details --battle {new}")),
            desk.json("odds --details")
        );
    }
}

#[test]
fn a_rosters_first_mover_and_refill_rule_hold_in_every_pairing() {
    let rows = "Hit,-60,50,1,0\nRest,60,100,0,0";
    let desk = Desk::with(&[("A", 2, rows), ("B", 2, rows), ("C", 3, HIT)]);
    desk.write(
        "own.toml",
        &format!("first = 'b'\nrefill = 'when-forced'\n{}", desk.read("own.toml")),
    );
    let old = desk.path("own.toml");
    for pair in ["a,b", "b,c", "c,a"] {
        assert_same(&old, "", &format!("odds --fighters {pair}"));
        assert_same(&old, &format!("--fighters {pair}"), "odds");
    }
    assert_same(&old, "", "odds --fighters a,b --first a --refill always");
    desk.text("init new");
    let [found, expected] = [desk.path("new"), old].map(|battle| {
        let pairings = json_of(&battle, "matrix")["pairings"].take();
        pairings.as_array().unwrap().iter().map(|one| one["wins"].clone()).collect::<Vec<_>>()
    });
    assert_eq!(found, expected);
}

#[test]
fn every_spelling_in_an_attack_file_converts_with_the_same_odds() {
    let desk = Desk::with(&[("A", 9, HIT), ("B", 30, HIT)]);
    let rows = [
        "Attack;Cost;Accuracy;Damage;CritChance;CritMultiplier",
        "Sword;10;2/3;9 (1d8 + 5) slashing;1/16;x1.125",
        "Dart;;33,5;1d4-2;10;150%",
        "Bolt;30;+70;(4, 5, 5, 7);;",
        "Lunge;5;1%;2d6kh1 fire plus 2-5;;",
    ];
    desk.write("0.csv", &rows.join("\n"));
    assert_same(&desk.path("own.toml"), "", "odds --within 6 --exact");
    assert_eq!(desk.run("init new").stderr, "");
}

#[test]
fn changes_and_picks_are_written_into_a_copy_of_a_book() {
    let books = data().join("books");
    let changes =
        "--set ghost.touch.heal=2*2 --set shaman.entangle.hits=1.125 --set rules.rounds=5";
    assert_same(&books.join("skirmish"), changes, "odds");
    assert_same(&books.join("rivals"), "--fighters sparker,starfish --hp 20,20", "odds");
    assert_same(&books.join("melee"), "--fighters ogre,archer", "odds --within 3");

    let desk = Desk::sample("skirmish");
    desk.fails("init new --at round=2", 2, "a book cannot start in mid-fight");
    desk.fails("init new --fighters ghost,ghost", 2, "a book cannot hold a mirror match");
    desk.fails("init new --first nobody", 2, "there is no such fighter or side");
    desk.fails("init new --set ghost.touch.damage=oops", 2, "no stat called \"oops\"");
    desk.fails("init new --template boss", 2, "give one of --template, --from");
    assert_eq!(entries(&desk.path("")).len(), 1);
}

#[test]
fn a_status_that_only_others_give_is_kept_in_a_pick() {
    let desk = Desk::book(
        "Fighter,HP\nA,4\nB,4\nC,4",
        "Fighter,Move,Accuracy,Damage,Effect\nEveryone,Hit,50,2 + foe.burn,\nC,Singe,,,foe.burn = 1; x += x",
    );
    assert_same(&desk.path("own"), "--fighters a,b", "odds");
    desk.text("init new --fighters a,b");
    assert_eq!(desk.read("new/fighters.csv"), "\u{feff}Fighter,HP,burn\nA,4,0\nB,4,0\n");
}

#[test]
fn no_cell_is_written_that_a_spreadsheet_would_convert() {
    let desk = Desk::book(
        "Fighter,HP,Claw\n007,9,1-4\nMay 2,9,+2",
        "Fighter,Move,Accuracy,Damage,Hits\nEveryone,Hit,2/3,9-18,1-2\n,Rake,33.333%,claw,\n,Jab,12.5%,2d6,1",
    );
    assert_same(&desk.path("own"), "", "odds");
    desk.text("init new");
    let rows = |sheet| desk.read(sheet).split_once('\n').unwrap().1.replace('\u{200b}', "'");
    assert_eq!(rows("new/fighters.csv"), "'007,9,1..4\n'May 2,9,'+2\n");
    assert_eq!(
        rows("new/moves.csv"),
        "Everyone,Hit,'2/3,9..18,1..2\n,Rake,'33.333%,claw,\n,Jab,12.5%,2d6,1\n"
    );
}

#[test]
fn checks_notes_titles_and_comments_come_along() {
    let desk = Desk::book(
        "My game, second draft\nFighter;HP\nA;2\n# Not yet: a dragon\nB;2",
        "Fighter,Move,Damage\nEveryone,Hit,1",
    );
    desk.write(
        "own/checks.csv",
        "Check;Fighters;Set;Measure;Min\nFair;A,B;\"a.hp=3; b.hp=3\";wins;40%",
    );
    desk.write("own/ideas.txt", "More dragons\nFewer rats");
    desk.text("init new.xlsx");
    Book::open(desk.path("new.xlsx")).unwrap().save(desk.path("back")).unwrap();
    let read = |sheet: &str| desk.read(&format!("back/{sheet}.csv")).replace('\u{feff}', "");
    assert_eq!(
        read("fighters"),
        "\"My game, second draft\"\nFighter,HP\nA,2\n\"# Not yet: a dragon\"\nB,2\n"
    );
    assert_eq!(
        read("checks"),
        "Check,Fighters,Set,Measure,Min\nFair,\"A,B\",\"a.hp=3; b.hp=3\",wins,40%\n"
    );
    assert_eq!(read("ideas"), "More dragons\nFewer rats\n");
}

#[test]
fn a_conversion_keeps_what_only_a_book_can_play() {
    let moves = "Fighter,Move,Accuracy,Damage,Heal,Uses\nA,Hit,d20+5 >= 15,2,,\n,Mend,100,,3,1\nB,Bite,50,1-2,,";
    let expected = Desk::book("Fighter,HP\nA,4\nB,4", moves).json("odds");
    let desk = Desk::with(&[("A", 4, HIT), ("B", 4, HIT)]);
    ["0.csv", "1.csv"].iter().for_each(|file| desk.write(file, moves));
    assert!(desk.run("init new").stderr.contains("the book plays this Heal column"));
    assert_eq!(json_of(&desk.path("new"), "odds"), expected);

    desk.write("0.csv", "Attack,Accuracy,Damage\nHit,d20 >= foe.ac,2");
    desk.fails("init next --strict", 2, "no stat called \"ac\"");
    let ran = desk.run("init next");
    assert!(
        ran.code == 0 && ran.stderr.contains("moves.csv, sheet moves, cell C2"),
        "{}",
        ran.stderr
    );
}

#[test]
fn nothing_is_overwritten_or_left_half_written() {
    let desk = Desk::new();
    std::fs::create_dir(desk.path("full")).unwrap();
    ["full/notes.md", "old.xlsx", "file"].iter().for_each(|file| desk.write(file, "precious"));
    for taken in ["full", "old.xlsx", "file", "."] {
        desk.fails(&format!("init {taken}"), 2, "already exists");
    }
    desk.fails("init new.ods", 2, "end the name in .xlsx");
    desk.fails("init no/new", 2, "does not exist");
    assert_eq!([desk.read("old.xlsx"), desk.read("file")], ["precious"; 2]);
    assert_eq!((entries(&desk.path("")).len(), entries(&desk.path("full")).len()), (3, 1));

    // Two sheets would be one file, which shows only when the second is made.
    let sheets = [("fighters", "Fighter,HP"), ("moves", "Fighter,Move"), ("a?", "1"), ("a*", "2")];
    std::fs::create_dir(desk.path("empty")).unwrap();
    for new in ["new", "new.xlsx", "empty"] {
        assert!(Book::from_csv("clash", sheets).save(desk.path(new)).is_err());
    }
    assert_eq!((entries(&desk.path("")).len(), entries(&desk.path("empty")).len()), (4, 0));
    desk.text("init empty");
    assert_eq!(entries(&desk.path("empty")).len(), 4);
}

#[test]
fn names_stay_text_and_stay_the_same() {
    let rows = "=1+1,0,50,1,0\n@x;=y,0,50,2,0\n\"#tag\",0,50,1,0\n007,0,50,1,0";
    let desk = Desk::with(&[("+A, the bold", 2, rows), ("-B", 2, rows)]);
    assert_same(&desk.path("own.toml"), "", "tree 1");
    desk.text("init new");
    let text = desk.read("new/moves.csv");
    for row in csv::Reader::from_reader(text.as_bytes()).records().map(Result::unwrap) {
        assert!(row.iter().all(|cell| !cell.starts_with(['=', '+', '-', '@'])), "{row:?}");
    }
    Desk::with(&[("Everyone", 1, HIT), ("B", 1, HIT)]).fails("init new", 2, "pick another name");
    Desk::with(&[("# A", 1, HIT), ("B", 1, HIT)]).fails("init new.xlsx", 2, "a # starts a comment");
}

#[test]
fn a_workbook_has_text_columns_for_formulas_and_a_note_on_each_heading() {
    let desk = Desk::new();
    desk.text("init new.xlsx");
    let file = std::fs::File::open(desk.path("new.xlsx")).unwrap();
    let mut archive = zip::ZipArchive::new(file).unwrap();
    // The attribute of each element with a tag, in one part of the workbook.
    let mut all = |part: &str, tag: &str, attribute: &str| -> Vec<String> {
        let mut xml = String::new();
        archive.by_name(&format!("xl/{part}.xml")).unwrap().read_to_string(&mut xml).unwrap();
        let document = roxmltree::Document::parse(&xml).unwrap();
        let is_wanted = |node: &roxmltree::Node| {
            node.has_tag_name(tag) && !node.parent().unwrap().has_tag_name("cellStyleXfs")
        };
        let found = document.descendants().filter(is_wanted);
        found.map(|node| node.attribute(attribute).unwrap_or("0").to_owned()).collect()
    };
    let mut workbook = Workbook::open(&desk.path("new.xlsx")).unwrap();
    for (number, sheet) in (1..).zip(workbook.sheet_names()) {
        let headings = workbook.sheet(&sheet, Header::Grid).unwrap().header.cells;
        assert_eq!(all(&format!("comments{number}"), "comment", "ref").len(), headings.len());
    }
    const TEXT: &str = "49";
    let formats = all("styles", "xf", "numFmtId");
    let [ends, styles] = ["max", "style"].map(|name| all("worksheets/sheet2", "col", name));
    for (column, heading) in (1..).zip(workbook.sheet("Moves", Header::Grid).unwrap().header.cells)
    {
        let run = ends.iter().position(|end| end.parse::<usize>().unwrap() >= column).unwrap();
        let is_text = formats[styles[run].parse::<usize>().unwrap()] == TEXT;
        assert_eq!(
            is_text,
            !["Uses", "Cooldown", "Weight", "Prefer"].contains(&&*heading.text),
            "{}",
            heading.text
        );
    }
}
