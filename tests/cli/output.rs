//! Where `-o` writes, and what it must never destroy.

use super::Desk;

const HIT: &str = "Hit,0,50,1,0";

/// A command that is refused for its size, unless it is refused for its output first.
const TOO_LARGE: &str = "tree 30 --format text";

fn duel() -> Desk {
    Desk::with(&[("A", 90, HIT), ("B", 90, HIT)])
}

#[test]
fn an_input_is_never_overwritten() {
    let refuses = |desk: &Desk, line: &str, file: &str| {
        let before = desk.read(file);
        desk.fails(line, 2, "an input of this run");
        assert_eq!(desk.read(file), before);
    };
    let desk = duel();
    refuses(&desk, "matrix -o 0.csv", "0.csv");
    refuses(&desk, "sensitivity -o 0.csv", "0.csv");
    refuses(&desk, "sweep --vary a.hp=1..2 --set b.hp=3 -o ./1.csv", "1.csv");
    refuses(&desk, "tree 1 --format text -o own.toml", "own.toml");
    std::fs::hard_link(desk.path("own.toml"), desk.path("twin.html")).unwrap();
    refuses(&desk, "report -o twin.html", "own.toml");

    let desk = Desk::new();
    desk.write("pikachu.txt", include_str!("../../data/pikachu.txt"));
    desk.write("blastoise.txt", include_str!("../../data/blastoise.txt"));
    refuses(&desk, "tree 1 -o pikachu.txt", "pikachu.txt");
    refuses(&desk, "export drn --data . -o blastoise.txt", "blastoise.txt");

    let desk = Desk::sample("rivals");
    for file in ["own/fighters.csv", "own/rules.csv", "own/types.csv"] {
        refuses(&desk, &format!("matrix -o {file}"), file);
    }
    // An earlier result in the book's folder is no input.
    (0..2).for_each(|_| _ = desk.text("matrix --within 1 -o own/odds.csv"));
}

#[test]
fn a_dash_is_standard_output() {
    let desk = Desk::new();
    for line in [
        "tree 1",
        "matrix",
        "matrix --format csv",
        "matrix --format svg",
        "export prism --max-pp 100",
    ] {
        assert_eq!(desk.text(&format!("{line} -o -")), desk.text(line), "{line}");
    }
    desk.prints("report --depth 1 -o -", "</html>");
    assert_eq!(std::fs::read_dir(desk.path("")).unwrap().count(), 0);
}

#[test]
fn a_csv_file_has_a_byte_order_mark_and_a_stream_has_none() {
    let desk = Desk::with(&[("Yıldırım", 1, HIT), ("B", 1, HIT)]);
    for line in ["matrix", "sweep --vary b.hp=1..2"] {
        desk.text(&format!("{line} -o out.csv"));
        let printed = desk.text(&format!("{line} --format csv"));
        assert_eq!(desk.read("out.csv").strip_prefix('\u{feff}'), Some(&*printed));
    }
}

#[test]
fn a_name_that_promises_another_kind_of_file_is_refused() {
    let desk = Desk::new();
    for (line, expected) in [
        ("report -o x.svg", "cannot write a .svg file; end the name in .html"),
        ("report -o x.json", "end the name in .html"),
        ("tree 1 -o x.png", "cannot write a .png file; write x.svg"),
        ("tree 1 -o x.PDF --format svg", "write x.svg"),
        ("tree 1 -o x.csv", "end the name in .txt"),
        ("matrix -o x.xlsx --format csv", ".csv"),
        ("export prism -o x.drn", "end the name in .prism"),
    ] {
        desk.fails(line, 2, expected);
    }
    assert_eq!(std::fs::read_dir(desk.path("")).unwrap().count(), 0);
}

#[test]
fn a_file_that_cannot_be_written_is_refused_before_the_work() {
    let desk = duel();
    desk.fails(&format!("{TOO_LARGE} -o fine"), 2, "the limit of");
    desk.write("locked", "precious");
    let mut permissions = std::fs::metadata(desk.path("locked")).unwrap().permissions();
    permissions.set_readonly(true);
    std::fs::set_permissions(desk.path("locked"), permissions).unwrap();
    let mut files =
        vec!["locked".into(), "locked/x".into(), "new/".into(), ".".into(), "x".repeat(300)];
    // Nobody may make a file here, not even root.
    files.extend(cfg!(target_os = "linux").then(|| "/proc/x".into()));
    for file in files {
        desk.fails(&format!("{TOO_LARGE} -o {file}"), 2, &format!("cannot write {file}"));
    }
}

#[cfg(unix)]
#[test]
fn a_link_stays_a_link() {
    let desk = duel();
    let link = |name, target| std::os::unix::fs::symlink(target, desk.path(name)).unwrap();
    std::fs::create_dir(desk.path("far")).unwrap();
    link("first.txt", "far/second");
    link("far/second", "missing");
    for level in 1..3 {
        desk.text(&format!("tree {level} -o first.txt"));
        assert!(desk.path("first.txt").is_symlink() && desk.path("far/second").is_symlink());
        assert_eq!(desk.read("far/missing"), desk.text(&format!("tree {level}")));
    }
    link("input.csv", "0.csv");
    desk.fails("matrix -o input.csv", 2, "overwrite 0.csv, an input of this run");
    link("circle.txt", "circle.txt");
    desk.fails("tree 1 -o circle.txt", 2, "cannot write circle.txt");
}

#[cfg(unix)]
#[test]
fn a_log_that_the_shell_opened_is_added_to() {
    let desk = Desk::new();
    for redirection in ["/dev/stdout >>", "/dev/stderr 2>>", "/dev/fd/3 3>>", "log >>", "- >>"] {
        desk.write("log", "earlier\n");
        let mut shell = std::process::Command::new("sh");
        shell.arg("-c").arg(format!("\"$0\" matrix --format csv -o {redirection} log"));
        let shell = shell.arg(env!("CARGO_BIN_EXE_project1")).current_dir(desk.path(""));
        assert!(shell.status().unwrap().success());
        assert_eq!(desk.read("log"), format!("earlier\n{}", desk.text("matrix --format csv")));
    }
}

#[cfg(target_os = "linux")]
#[test]
fn output_that_cannot_be_written_is_an_error() {
    let desk = Desk::new();
    desk.write("out.txt", "Node count: 21");
    for line in [
        "--help",
        "-h",
        "--version",
        "help odds",
        "verify part1 --help",
        "completions bash",
        "part1 1",
        "part2 2 bfs",
        "part3 pikachu",
        "count 2",
        "odds --format json",
        "advise --hp 50,50",
        "check",
        "tree 1",
        "matrix -o chart.svg",
        "report --depth 1 -o -",
        "export prism --max-pp 100",
        "verify part2 2 out.txt",
        "init book",
        "studio --no-open",
    ] {
        let full = std::fs::File::options().write(true).open("/dev/full").unwrap();
        let ran = desk.command(line).stdout(full).output().unwrap();
        let said = String::from_utf8(ran.stderr).unwrap();
        assert!(ran.status.code() == Some(2) && said.contains("cannot write"), "{line}: {said}");
    }
}

#[test]
fn help_for_a_reader_that_has_gone_is_no_error() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    assert!(Desk::new().command("--help").stdout(writer).status().unwrap().success());
}
