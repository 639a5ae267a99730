//! What people put in an attack file that only a book can say.

use battle_formula::{Kind, text_key};
use battle_table::{Cell, Column, Decimal, Diagnostic, Table};

pub const CURE: &str = "make a book with `project1 init --from BATTLE NEW`";

/// Whose move a row is.
pub const FIGHTER: Column =
    Column::extra("Fighter").aliases(&["Pokemon", "Pokémon", "Character", "Owner"]);

/// The other columns that a book's Moves has.
pub const COLUMNS: [Column; 14] = [
    Column::extra("When"),
    Column::extra("Uses"),
    Column::extra("Cooldown"),
    Column::extra("Target"),
    Column::extra("Weight"),
    Column::extra("Prefer"),
    Column::extra("Priority"),
    Column::extra("Hits"),
    Column::extra("Roll"),
    Column::extra("Heal").aliases(&["Healing", "Heals"]),
    Column::extra("On Hit"),
    Column::extra("On Miss"),
    Column::extra("Effect"),
    Column::extra("Trigger"),
];

/// Makes readable those of these columns that the table has, and returns each with the warning
/// that it was skipped.
pub fn adopt(table: &mut Table) -> Vec<(Column, Diagnostic)> {
    let adopted = [FIGHTER]
        .into_iter()
        .chain(COLUMNS)
        .filter_map(|column| Some((column, table.adopt(&column)?)));
    adopted.collect()
}

/// Whether a column holds anything. A Fighter column says nothing unless it has several names.
pub fn says_more(table: &Table, column: &Column) -> bool {
    let mut texts = table.rows().filter_map(|row| Some(text_key(row.get(column)?.text())));
    texts.next().is_some_and(|first| *column != FIGHTER || texts.any(|other| other != first))
}

pub fn warnings(table: &mut Table) -> Vec<Diagnostic> {
    let adopted = adopt(table);
    let reword = |(column, warning): (Column, Diagnostic)| {
        let problem = match column {
            _ if !says_more(table, &column) => return warning,
            FIGHTER => "an attack file is one fighter's, so whoever uses this one gets everyone's \
                        moves, and the odds are not what you meant"
                .to_owned(),
            _ => format!(
                "only a book has the column {}, so these odds leave it out and are not what you meant",
                column.name()
            ),
        };
        warning.reworded(problem, format!("{CURE}, which keeps the column"))
    };
    adopted.into_iter().map(reword).collect()
}

pub fn refuse_formula(cell: Cell<'_>) -> Option<Diagnostic> {
    is_formula(cell.text()).then(|| {
        cell.error("is a formula, which only a book can hold", format!("{CURE}, which keeps it"))
    })
}

/// `N/A`, `x1.5`, `+5` and `18-Sep` parse as formulas too, but are not meant as any.
pub fn is_formula(text: &str) -> bool {
    if Decimal::parse(text.trim_matches(['x', 'X'])).is_some() {
        return false;
    }
    battle_formula::parse(text).is_ok_and(|formula| {
        let mut is_meant = text.contains(['+', '*', '×', '<', '>', '=', '≤', '≥', '(']);
        formula.visit(&mut |part| match &part.kind {
            Kind::Dice { .. } => is_meant = true,
            Kind::Name(name) => is_meant |= name.owner.is_some() || text.contains(' '),
            _ => {}
        });
        is_meant
    })
}
