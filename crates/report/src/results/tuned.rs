//! The numbers that tuning changed, and each check before and after.

use battle_analysis::{Change, Tuned, Verdict};
use battle_core::Error;
use battle_core::digits::with_commas;
use battle_table::printable;
use serde_json::{Value, json};

use super::{review, summary};
use crate::Style;
use crate::columns::{columns, headings};
use crate::words::counted;

/// The most pairs of checks that the text lists as pulling against each other.
const MOST_CONFLICTS: usize = 8;

/// An answer, or the nearest to one and what stood in its way. CSV has the checks after.
pub fn tuned(tuned: &Tuned, style: &Style) -> Result<String, Error> {
    style.render(|| text(tuned, style), || object(tuned), || review::sheet(&tuned.after))
}

/// What `--set` takes.
fn setting(change: &Change) -> String {
    format!("{}={}", change.cell, change.after)
}

/// A word for a POSIX shell.
fn quoted(word: &str) -> String {
    match word.chars().all(|sign| sign.is_alphanumeric() || "._-=%+".contains(sign)) {
        true => word.into(),
        false => format!("'{}'", word.replace('\'', r"'\''")),
    }
}

fn changes(tuned: &Tuned) -> String {
    if tuned.changes.is_empty() {
        return "Nothing is changed.\n".into();
    }
    let rows = tuned.changes.iter().map(|change| {
        let cells = [change.cell.to_string(), change.before.clone(), change.after.to_string()];
        cells.map(|cell| printable(&cell).into_owned()).into()
    });
    let options = tuned.changes.iter().map(|change| format!("--set {}", quoted(&setting(change))));
    format!(
        "{}\nTo try them: {}\n",
        columns([headings(&["Cell", "Before", "After"])].into_iter().chain(rows), 1),
        printable(&options.collect::<Vec<_>>().join(" "))
    )
}

fn obstacles(tuned: &Tuned) -> String {
    let name = |at: usize| &tuned.after[at].check.name;
    let pairs = tuned.conflicts.iter().take(MOST_CONFLICTS);
    let pairs = pairs.map(|&[a, b]| format!("  {} and {}\n", name(a), name(b)));
    let knobs = tuned.at_limits.iter().map(|(cell, is_max)| {
        format!(
            "  {} is at its {}\n",
            printable(&cell.to_string()),
            if *is_max { "Max" } else { "Min" }
        )
    });
    let lists: [(_, String); 2] = [
        ("These checks pull against each other", pairs.collect()),
        ("These knobs can go no further", knobs.collect()),
    ];
    let lists = lists.into_iter().filter(|(_, list)| !list.is_empty());
    lists.map(|(heading, list)| format!("\n{heading}\n{list}")).collect()
}

fn text(tuned: &Tuned, style: &Style) -> String {
    let rows = tuned.before.iter().zip(&tuned.after).map(|(before, after)| {
        let [was, is] = [before, after].map(|row| review::value(row, style));
        let (wanted, result) = (review::limits(after), review::result(after).into());
        vec![after.check.name.clone(), review::measure(after), was, is, wanted, result]
    });
    let head = headings(&["Check", "Measure", "Before", "After", "Wanted", "Result"]);
    let [before, after] = [&tuned.before, &tuned.after]
        .map(|rows| rows.iter().filter(|row| row.verdict == Verdict::Passed).count());
    let verdict = match (tuned.is_cut_short, tuned.has_passed()) {
        (true, _) => "It was stopped, and this is the best so far; `check` gives its verdict.\n",
        (_, false) => "This is the nearest that was found. There may still be an answer.\n",
        _ => "",
    };
    format!(
        "{}\n{}{}{}\n{after} of {} passed, and {before} did before. {} fights were tried.\n{verdict}",
        changes(tuned),
        columns([head].into_iter().chain(rows), 6),
        summary::closing_note(tuned.before.iter().chain(&tuned.after).map(|row| &row.odds)),
        obstacles(tuned),
        counted(tuned.after.len(), "check", "checks"),
        with_commas(tuned.fights as u64),
    )
}

fn object(tuned: &Tuned) -> Value {
    let changes = tuned.changes.iter().map(|change| {
        json!({"cell": change.cell.to_string(), "before": number(&change.before),
            "after": number(&change.after.to_string()), "set": setting(change)})
    });
    let checks = tuned.before.iter().zip(&tuned.after).map(|(before, after)| {
        let mut object = review::object(after);
        object["before"] = json!(review::datum(before));
        object["passed_before"] = (before.verdict == Verdict::Passed).into();
        object
    });
    let conflicts =
        tuned.conflicts.iter().map(|pair| json!(pair.map(|at| &tuned.after[at].check.name)));
    let at_limits = tuned.at_limits.iter().map(|(cell, is_max)| {
        json!({"cell": cell.to_string(), "limit": if *is_max { "max" } else { "min" }})
    });
    json!({"passed": tuned.has_passed(), "changes": changes.collect::<Value>(),
        "checks": checks.collect::<Value>(), "conflicts": conflicts.collect::<Value>(),
        "at_limits": at_limits.collect::<Value>(), "fights": tuned.fights, "stopped": tuned.is_cut_short})
}

/// A cell as a number if it holds a plain one, and else as its text.
fn number(cell: &str) -> Value {
    cell.trim().parse().map_or_else(|_| cell.into(), Value::Number)
}
