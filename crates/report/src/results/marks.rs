//! The marks of other programs' outputs.

use battle_core::Error;
use battle_verify::{Mark, Output, Verdict};
use serde_json::{Value, json};

use crate::Style;
use crate::columns::columns;
use crate::sheet::{Cell, Sheet};
use crate::words::counted;

/// One row for each output, with its mark.
pub fn marks(outputs: &[Output], marks: &[Mark], style: &Style) -> Result<String, Error> {
    let rows = || outputs.iter().map(Output::name).zip(marks);
    style.render(
        || {
            let rows = rows().map(|(file, mark)| {
                let words = problem(mark).or(mark.remark.clone()).unwrap_or_default();
                vec![file.to_owned(), verdict(mark).to_owned(), words]
            });
            columns(rows, 3) + &tally(marks)
        },
        || {
            let files = rows().map(|(file, mark)| {
                json!({
                    "file": file, "correct": mark.verdict == Verdict::Right,
                    "problem": problem(mark), "verdict": verdict(mark), "reading": mark.reading,
                    "likeliest": mark.is_likeliest, "remark": mark.remark,
                })
            });
            json!({"files": files.collect::<Value>()})
        },
        || {
            let rows = rows().map(|(file, mark)| {
                [
                    Cell::text(file),
                    Cell::number(mark.verdict == Verdict::Right),
                    Cell::text(problem(mark).unwrap_or_default()),
                    Cell::text(verdict(mark)),
                    Cell::text(mark.reading.join(" and ")),
                    mark.is_likeliest.map_or(Cell::text(""), Cell::number),
                ]
            });
            Sheet::new(["file", "correct", "problem", "verdict", "reading", "likeliest"])
                .with_rows(rows)
        },
    )
}

fn verdict(mark: &Mark) -> &'static str {
    match mark.verdict {
        Verdict::Right => "right",
        Verdict::Wrong => "wrong",
        _ => "unmarked",
    }
}

fn problem(mark: &Mark) -> Option<String> {
    let problem = mark.problem.clone()?;
    Some(match mark.reading.is_empty() {
        true => problem,
        false => format!("{problem}. It would be right with {}", mark.reading.join(" and ")),
    })
}

fn tally(marks: &[Mark]) -> String {
    if marks.len() == 1 {
        return String::new();
    }
    let [right, wrong, nothing] = [Verdict::Right, Verdict::Wrong, Verdict::Nothing]
        .map(|verdict| marks.iter().filter(|mark| mark.verdict == verdict).count());
    let rest =
        if nothing > 0 { format!(", {nothing} with nothing to mark") } else { String::new() };
    format!("\n{}: {right} right, {wrong} wrong{rest}.\n", counted(marks.len(), "file", "files"))
}
