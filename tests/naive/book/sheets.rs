//! A book as its sheets state it.

use std::collections::{BTreeMap, BTreeSet};

use battle_core::RBig;

use super::evaluate::Value;
use super::formula::{Formula, Parser, Statement, decimal, dice, is_word_letter};

#[derive(Debug)]
pub struct Book {
    /// In table order, one for each copy.
    pub(super) fighters: Vec<Fighter>,
    /// The rows of Moves, triggers included.
    pub(super) moves: Vec<Move>,
    /// The stats that can change: HP, PP, then those that some statement assigns.
    pub(super) stored: Vec<String>,
    pub(super) grids: BTreeMap<String, Grid>,
    pub(super) simultaneous: bool,
    pub(super) initiative_each_round: bool,
    pub(super) round_limit: Option<i64>,
    /// Every name that some formula reads.
    pub(super) names_read: BTreeSet<String>,
}

/// Indices into [`Book::stored`].
pub const HP: usize = 0;
pub const PP: usize = 1;

/// Cells by row and column label.
pub type Grid = BTreeMap<(Value, Value), Formula>;

#[derive(Clone, Debug)]
pub struct Fighter {
    pub name: String,
    pub row: usize,
    pub side: usize,
    pub initiative: Formula,
    /// One for each of [`Book::stored`].
    pub stored: Vec<StoredStat>,
    /// The stats that nothing assigns, and the bounds as `min_x` and `max_x`.
    pub fixed: BTreeMap<String, Formula>,
    /// Indices into [`Book::moves`].
    pub moves: Vec<usize>,
}

#[derive(Clone, Copy, Debug)]
pub struct StoredStat {
    pub start: i64,
    pub min: i64,
    pub max: Option<i64>,
}

#[derive(Debug)]
pub struct Move {
    pub name: String,
    pub kind: Kind,
    pub when: Formula,
    pub uses: Option<i64>,
    pub cooldown: i64,
    /// Added to the user's PP.
    pub pp: i64,
    pub first_usage: i64,
    pub group: Group,
    pub aim: Aim,
    pub weight: Formula,
    pub prefer: Formula,
    pub priority: i64,
    pub hits: Formula,
    pub roll: Formula,
    /// A condition, as is `crit`: a percentage becomes `chance(…)`.
    pub accuracy: Formula,
    pub crit: Formula,
    pub damage: Option<Formula>,
    pub crit_multiplier: Formula,
    pub heal: Option<Formula>,
    pub on_hit: Vec<Statement>,
    pub on_miss: Vec<Statement>,
    pub effect: Vec<Statement>,
    /// What `move.NAME` reads.
    pub values: BTreeMap<String, Formula>,
}

/// The Trigger column.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Choice,
    FollowUp,
    Start,
    End,
    Hit,
}

/// Whom a move may target.
#[derive(Clone, Copy, Debug)]
pub enum Group {
    Foes,
    Allies,
    User,
}

/// Which of them it does target.
#[derive(Clone, Copy, Debug)]
pub enum Aim {
    Any,
    All,
    Weakest,
    Strongest,
    First,
}

const FIGHTER_COLUMNS: &str = "fighter side count initiative";
const MOVE_COLUMNS: &str = "fighter move when uses cooldown pp cost firstusage target weight \
    prefer priority hits roll accuracy critchance damage critmultiplier heal onhit onmiss effect \
    trigger";
const BUILT_IN_NAMES: &str = "hp pp max_hp name last_move allies foes round choice true false";

/// The cells of a row, under their headings as formulas spell them.
struct Row(BTreeMap<String, String>);

impl Row {
    /// `None` if blank or missing. `First Usage` and `FirstUsage` are one heading.
    fn get(&self, column: &str) -> Option<&str> {
        let cell = self.0.get(column).or_else(|| self.0.get(&column.replace('_', "")));
        cell.map(String::as_str).filter(|cell| !cell.is_empty())
    }

    fn whole(&self, column: &str) -> Option<i64> {
        self.get(column).map(|cell| cell.parse().expect("not a whole number"))
    }

    fn columns_other_than(&self, known: &str) -> impl Iterator<Item = &String> {
        let is_known = |column: &str| known.split(' ').any(|one| one == column.replace('_', ""));
        self.0.keys().filter(move |column| !is_known(column))
    }
}

/// Lower case throughout, since nothing in a book depends on letter case.
fn cells(text: &str) -> Vec<Vec<String>> {
    let reader = csv::ReaderBuilder::new().has_headers(false).from_reader(text.as_bytes());
    let lines = reader.into_records().map(Result::unwrap);
    lines.map(|line| line.iter().map(|cell| cell.trim().to_lowercase()).collect()).collect()
}

fn rows(text: &str) -> Vec<Row> {
    let mut lines = cells(text).into_iter();
    let headings = lines.next().unwrap_or_default();
    let headings = || headings.iter().map(|heading| heading.replace(' ', "_"));
    lines.map(|line| Row(headings().zip(line).collect())).collect()
}

impl Book {
    /// Reads pairs of a sheet's name and its CSV text.
    pub fn parse(sheets: &[(String, String)]) -> Self {
        let mut sheets: BTreeMap<String, &str> = sheets
            .iter()
            .map(|(name, text)| (name.to_lowercase().replace(' ', "_"), text.as_str()))
            .collect();
        let [fighter_rows, move_rows, rule_rows, _] = ["fighters", "moves", "rules", "checks"]
            .map(|name| rows(sheets.remove(name).unwrap_or_default()));
        let rule = |name| rule_rows.iter().find(|row| row.get("rule") == Some(name))?.get("value");

        // Statements come first: the names that they assign decide which words are mere text.
        let mut parser = Parser::default();
        let mut moves: Vec<_> = move_rows.iter().map(|row| a_move(row, &mut parser)).collect();
        let mut stored = vec!["hp".to_owned(), "pp".to_owned()];
        let is_new_stat = |name: &&String| !["hp", "pp", "incoming"].contains(&name.as_str());
        stored.extend(parser.assigned.iter().filter(is_new_stat).cloned());
        let mut names: Vec<_> = BUILT_IN_NAMES.split(' ').collect();
        names.extend(stored.iter().map(String::as_str));
        names.extend(fighter_rows[0].columns_other_than(FIGHTER_COLUMNS).map(String::as_str));

        for (a_move, row) in moves.iter_mut().zip(&move_rows) {
            a_move.values = (row.columns_other_than(MOVE_COLUMNS))
                .map(|column| (column.clone(), stat(row.get(column), &names, &mut parser)))
                .collect();
        }
        let fighters = fighters(&fighter_rows, &move_rows, &stored, &names, &mut parser);
        let grids = sheets.into_iter().map(|(name, text)| (name, grid(text, &mut parser)));
        let grids = grids.collect();
        Self {
            fighters,
            moves,
            stored,
            grids,
            simultaneous: rule("turns") == Some("simultaneous"),
            initiative_each_round: rule("initiative") == Some("each round"),
            round_limit: rule("rounds").map(|limit| limit.parse().unwrap()),
            names_read: parser.read,
        }
    }
}

fn fighters(
    rows: &[Row],
    move_rows: &[Row],
    stored: &[String],
    names: &[&str],
    parser: &mut Parser,
) -> Vec<Fighter> {
    let mut sides = Vec::new();
    let mut fighters = Vec::new();
    for (index, row) in rows.iter().enumerate() {
        let name = row.get("fighter").unwrap();
        let side = row.get("side").unwrap_or(name);
        if !sides.contains(&side) {
            sides.push(side);
        }
        let stats: Vec<_> = stored.iter().map(|name| stored_stat(row, name)).collect();
        let mut fixed: BTreeMap<_, _> = (row.columns_other_than(FIGHTER_COLUMNS))
            .filter(|column| !stored.contains(column))
            .map(|column| (column.clone(), stat(row.get(column), names, parser)))
            .collect();
        fixed.insert("max_hp".to_owned(), Formula::whole(stats[HP].max.unwrap()));
        let initiative = match row.0.contains_key("initiative") {
            true => parser.formula(row.get("initiative").unwrap_or("0")),
            false => Formula::whole(-(index as i64)),
        };
        let fighter = Fighter {
            name: name.to_owned(),
            row: index,
            side: sides.iter().position(|known| *known == side).unwrap(),
            initiative,
            stored: stats,
            fixed,
            moves: moves_of(name, move_rows),
        };
        match row.whole("count").unwrap_or(1) {
            1 => fighters.push(fighter),
            count => fighters.extend(
                (1..=count)
                    .map(|copy| Fighter { name: format!("{name} {copy}"), ..fighter.clone() }),
            ),
        }
    }
    assert_eq!(sides.len(), 2, "a fight has two sides");
    fighters
}

fn stored_stat(row: &Row, name: &str) -> StoredStat {
    let start = row.whole(name);
    let min = row.whole(&format!("min_{name}")).unwrap_or(0);
    let max = row.whole(&format!("max_{name}"));
    let (start, max) = match name {
        "hp" => (start.unwrap(), max.or(start)),
        "pp" => (start.unwrap_or(max.unwrap_or(100).min(100)), max),
        _ => (start.unwrap_or(0), max),
    };
    assert!(min <= start && start <= max.unwrap_or(start), "{name} starts out of bounds");
    StoredStat { start, min, max }
}

fn moves_of(fighter: &str, rows: &[Row]) -> Vec<usize> {
    let mut owners = "";
    (0..rows.len())
        .filter(|&index| {
            owners = rows[index].get("fighter").unwrap_or(owners);
            owners == "everyone" || owners.split(',').any(|owner| owner.trim() == fighter)
        })
        .collect()
}

fn a_move(row: &Row, parser: &mut Parser) -> Move {
    let cell = |column, blank| row.get(column).unwrap_or(blank);
    let (group, aim) = target(cell("target", "foe"));
    Move {
        name: row.get("move").unwrap().to_owned(),
        kind: match row.get("trigger") {
            None => Kind::Choice,
            Some("then") => Kind::FollowUp,
            Some("start") => Kind::Start,
            Some("end") => Kind::End,
            Some("hit") => Kind::Hit,
            Some(other) => panic!("{other} is no trigger"),
        },
        when: parser.formula(cell("when", "true")),
        uses: row.whole("uses"),
        cooldown: row.whole("cooldown").unwrap_or(0),
        pp: row.whole("pp").unwrap_or(0) - row.whole("cost").unwrap_or(0),
        first_usage: row.whole("first_usage").unwrap_or(0),
        group,
        aim,
        weight: parser.formula(cell("weight", "1")),
        prefer: parser.formula(cell("prefer", "0")),
        priority: row.whole("priority").unwrap_or(0),
        hits: amount(cell("hits", "1"), parser),
        roll: parser.formula(cell("roll", "0")),
        accuracy: likelihood(cell("accuracy", "100"), parser),
        crit: likelihood(cell("crit_chance", "0"), parser),
        damage: row.get("damage").map(|cell| amount(cell, parser)),
        crit_multiplier: parser.formula(cell("crit_multiplier", "2")),
        heal: row.get("heal").map(|cell| amount(cell, parser)),
        on_hit: parser.statements(cell("on_hit", "")),
        on_miss: parser.statements(cell("on_miss", "")),
        effect: parser.statements(cell("effect", "")),
        values: BTreeMap::new(),
    }
}

fn target(cell: &str) -> (Group, Aim) {
    let (aim, group) = cell.split_once(' ').unwrap_or(("", cell));
    let group = match group {
        "foe" | "foes" => Group::Foes,
        "ally" | "allies" => Group::Allies,
        "self" => Group::User,
        _ => panic!("{cell} is no target"),
    };
    let aim = match aim {
        "" => Aim::Any,
        "all" => Aim::All,
        "weakest" => Aim::Weakest,
        "strongest" => Aim::Strongest,
        "first" => Aim::First,
        _ => panic!("{cell} is no target"),
    };
    (group, aim)
}

/// A cell in which a bare `9-18` is a range.
fn amount(cell: &str, parser: &mut Parser) -> Formula {
    let is_whole = |text: &str| text.trim().parse::<u64>().is_ok();
    match cell.split_once('-') {
        Some((low, high)) if is_whole(low) && is_whole(high) => {
            parser.formula(&format!("{low}..{high}"))
        }
        _ => parser.formula(cell),
    }
}

/// Accuracy or CritChance, as a condition.
fn likelihood(cell: &str, parser: &mut Parser) -> Formula {
    let percentage = decimal(cell.trim_end_matches('%')).map(|number| number / RBig::from(100));
    let fraction = || {
        let (top, bottom) = cell.split_once('/')?;
        Some(decimal(top.trim())? / decimal(bottom.trim())?)
    };
    match percentage.or_else(fraction) {
        Some(share) => Formula::Call("chance".to_owned(), vec![Formula::Number(share)]),
        None => parser.formula(cell),
    }
}

/// A number, a formula, or text if it is a word or phrase that names nothing.
fn stat(cell: Option<&str>, names: &[&str], parser: &mut Parser) -> Formula {
    let cell = cell.unwrap_or("0");
    let is_text = cell.chars().all(|letter| is_word_letter(letter) || letter == ' ')
        && !cell.split(' ').any(|word| ["and", "or", "not"].contains(&word))
        && !names.contains(&cell)
        && decimal(cell).is_none()
        && dice(cell).is_none();
    if is_text { Formula::Text(cell.to_owned()) } else { amount(cell, parser) }
}

fn grid(text: &str, parser: &mut Parser) -> Grid {
    let label = |cell: &str| decimal(cell).map_or(Value::Text(cell.to_owned()), Value::Number);
    let lines = cells(text);
    let mut grid = Grid::new();
    for line in &lines[1..] {
        for (column, cell) in lines[0].iter().zip(line).skip(1) {
            grid.insert((label(&line[0]), label(column)), stat(Some(cell), &[], parser));
        }
    }
    grid
}
