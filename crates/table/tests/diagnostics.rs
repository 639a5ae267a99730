//! How a diagnostic points into a cell.

use std::ops::Range;

use battle_table::Diagnostic;

fn excerpt(text: &str, bytes: Range<usize>) -> Vec<String> {
    let shown = Diagnostic::new("f", "p", "c").pointing_at(text, bytes).to_string();
    shown.lines().skip(1).map(|line| line.strip_prefix("    ").unwrap().to_owned()).collect()
}

#[test]
fn a_cell_is_named_with_a_caret_under_the_place() {
    let error = Diagnostic::new("party/moves.csv", "no stat \"bonsu\"", "did you mean bonus?")
        .in_cell("Moves", 7, 2, "Accuracy")
        .pointing_at("d20 + bonsu >= foe.ac", 6..11);
    let expected = "\
party/moves.csv, sheet Moves, cell H2 (Accuracy): no stat \"bonsu\"; did you mean bonus?
    d20 + bonsu >= foe.ac
          ^^^^^";
    assert_eq!(error.to_string(), expected);
    assert_eq!((error.sheet(), error.cell()), (Some("Moves"), Some("H2")));
    assert_eq!((error.problem(), error.cure()), ("no stat \"bonsu\"", "did you mean bonus?"));
    assert!(size_of::<Diagnostic>() <= 88);
}

#[test]
fn columns_are_lettered_as_in_a_spreadsheet() {
    for (index, cell) in [(0, "A1"), (25, "Z1"), (26, "AA1"), (701, "ZZ1"), (16_383, "XFD1")] {
        let error = Diagnostic::new("f", "p", "c").in_cell("S", index, 1, "");
        assert_eq!(error.to_string(), format!("f, sheet S, cell {cell}: p; c"));
    }
}

#[test]
fn carets_follow_what_is_shown() {
    assert_eq!(excerpt("火 + 水", 6..9), ["火 + 水", "     ^^"]);
    assert_eq!(excerpt("\t\x1bx", 2..3), ["\\t\\u{1b}x", "        ^"]);
    assert_eq!(excerpt("a\r\nb + c\r\nd", 7..11), ["b + c", "    ^"]);
    assert_eq!(excerpt("ab", 1..1), ["ab", " ^"]);
    assert_eq!(excerpt("ab", 2..9), ["ab", "  ^"]);
    let long = format!("{}X{}", "a".repeat(500), "b".repeat(500));
    let cut = format!("…{}X{}…", "a".repeat(30), "b".repeat(30));
    assert_eq!(excerpt(&long, 500..501), [cut, " ".repeat(31) + "^"]);
}

#[test]
fn any_range_gets_one_line_and_a_caret() {
    let text = "é\n\n火\r\n\u{202e}x\u{301}\n";
    let ends = || (0..text.len() + 2).chain([usize::MAX]);
    for range in ends().flat_map(|start| ends().map(move |end| start..end)) {
        let lines = excerpt(text, range);
        assert!(lines.len() == 2 && lines[1].ends_with('^'), "{lines:?}");
    }
}
