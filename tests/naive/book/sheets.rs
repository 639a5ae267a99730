//! A book as its sheets state it.

use std::collections::{BTreeMap, BTreeSet};

use battle_core::RBig;

use super::evaluate::Value;
use super::formula::{Formula, Parser, Statement, decimal, dice, is_word_letter};
use super::lists::{Entrant, listed, side_of, whole_table};
use super::request::{Lineup, Request};

#[derive(Debug, Default)]
pub struct Book {
    /// In table order, one for each copy.
    pub(super) fighters: Vec<Fighter>,
    /// The fighters that each name of a side, a row or a copy stands for.
    pub(super) groups: BTreeMap<String, Vec<usize>>,
    /// The rows of Moves, triggers included.
    pub(super) moves: Vec<Move>,
    /// The stats that can change: those of the rules, then those that some statement assigns.
    pub(super) stored: Vec<String>,
    pub(super) grids: BTreeMap<String, Grid>,
    pub(super) turns: Turns,
    pub(super) initiative_each_round: bool,
    /// Casualties are counted at the end of the round.
    pub(super) casualties_wait: bool,
    pub(super) round_limit: Option<i64>,
    /// Every name that some formula reads.
    pub(super) names_read: BTreeSet<String>,
    pub(super) measures: Vec<Formula>,
    pub(super) goal: Option<Formula>,
    pub(super) keeps_ledger: bool,
    /// Which fight of a run this is, from 0.
    pub(super) place_in_run: usize,
    pub(super) before: Vec<Statement>,
    pub(super) next: Option<Box<Book>>,
}

/// Indices into [`Book::stored`].
pub const HP: usize = 0;
pub const PP: usize = 1;
pub const IN_RESERVE: usize = 2;
pub const WAIT: usize = 3;
const ALWAYS_STORED: [&str; 4] = ["hp", "pp", "in_reserve", "wait"];

/// Cells by row and column label.
pub type Grid = BTreeMap<(Value, Value), Formula>;

#[derive(Clone, Debug)]
pub struct Fighter {
    pub name: String,
    /// Its row of Fighters.
    pub row: usize,
    pub row_name: String,
    pub side: usize,
    pub initiative: Formula,
    /// One for each of [`Book::stored`].
    pub stored: Vec<StoredStat>,
    /// The stored stats that start as text.
    pub texts: BTreeMap<String, String>,
    /// The stats that nothing assigns, and the bounds as `min_x` and `max_x`.
    pub fixed: BTreeMap<String, Formula>,
    /// Indices into [`Book::moves`].
    pub moves: Vec<usize>,
    /// The Uses of those that have a limit.
    pub uses: BTreeMap<usize, i64>,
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
    pub uses: Option<Formula>,
    pub cards: Option<i64>,
    pub cooldown: i64,
    /// Added to the user's PP.
    pub pp: i64,
    pub first_usage: i64,
    pub target: Target,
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
    Trigger(Whose, Event),
}

/// To whom an event must happen, as the trigger's owner sees it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Whose {
    Own,
    Ally,
    Foe,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Event {
    FightStart,
    RoundStart,
    RoundEnd,
    Start,
    End,
    Hit,
    Fall,
    Down,
}

/// The Target column.
#[derive(Clone, Copy, Debug)]
pub struct Target {
    pub group: Group,
    pub aim: Aim,
    /// How many different targets it takes, if there are as many.
    pub most: usize,
    pub is_per_hit: bool,
}

/// Whom a move may target.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Group {
    Foes,
    Allies,
    User,
    Reserves,
    FallenAllies,
    Teammates,
}

impl Group {
    pub fn raises_the_fallen(self) -> bool {
        matches!(self, Self::FallenAllies | Self::Teammates)
    }
}

/// Which of them the script takes.
#[derive(Clone, Copy, Debug)]
pub enum Aim {
    Any,
    Weakest,
    Strongest,
    First,
}

#[derive(Clone, Debug, Default)]
pub enum Turns {
    #[default]
    Alternate,
    Simultaneous,
    Timed {
        delay: Formula,
    },
}

pub const FIGHTER_COLUMNS: &str = "fighter side count initiative";
const MOVE_COLUMNS: &str = "fighter move when uses cooldown pp cost firstusage target weight \
    prefer priority hits roll accuracy critchance damage critmultiplier heal onhit onmiss effect \
    trigger cards";
const BUILT_IN_NAMES: &str =
    "max_hp name last_move allies foes round choice hand times_fallen true false";

/// The cells of a row, under their headings as formulas spell them.
pub struct Row(BTreeMap<String, String>);

impl Row {
    /// `None` if blank or missing. `First Usage` and `FirstUsage` are one heading.
    pub fn get(&self, column: &str) -> Option<&str> {
        let cell = self.0.get(column).or_else(|| self.0.get(&column.replace('_', "")));
        cell.map(String::as_str).filter(|cell| !cell.is_empty())
    }

    fn whole(&self, column: &str) -> Option<i64> {
        self.get(column).map(|cell| cell.parse().expect("not a whole number"))
    }

    pub fn has(&self, column: &str) -> bool {
        self.0.contains_key(column)
    }

    pub fn columns_other_than(&self, known: &str) -> impl Iterator<Item = &String> {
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
        Self::asked(sheets, &Request::default())
    }

    pub fn asked(sheets: &[(String, String)], request: &Request) -> Self {
        let sheet = |wanted: &str| {
            let sheet = sheets.iter().find(|(name, _)| name.eq_ignore_ascii_case(wanted));
            rows(sheet.map_or("", |(_, text)| text))
        };
        let (fighters, encounters) = (sheet("fighters"), sheet("encounters"));
        let fights = match &request.lineup {
            Lineup::WholeTable => vec![(whole_table(&fighters), "")],
            Lineup::Lists([first, second]) => {
                vec![(listed(&fighters, [&first.to_lowercase(), &second.to_lowercase()]), "")]
            }
            Lineup::Run { party, encounters: names } => {
                let party = party.as_deref().unwrap_or(side_of(&fighters[0])).to_lowercase();
                let fights = chosen(&encounters, &names.to_lowercase()).into_iter().map(|row| {
                    let entrants = listed(&fighters, [&party, row.get("foes").unwrap()]);
                    (entrants, row.get("before").unwrap_or(""))
                });
                fights.collect()
            }
        };
        let mut next = None;
        for (place_in_run, (entrants, before)) in fights.iter().enumerate().rev() {
            let fight = Self::one_fight(sheets, entrants, request);
            let before = Parser::default().statements(before);
            next = Some(Box::new(Self { place_in_run, before, next, ..fight }));
        }
        *next.unwrap()
    }

    fn one_fight(sheets: &[(String, String)], entrants: &[Entrant], request: &Request) -> Self {
        let mut sheets: BTreeMap<String, &str> = sheets
            .iter()
            .map(|(name, text)| (name.to_lowercase().replace(' ', "_"), text.as_str()))
            .collect();
        let [fighter_rows, move_rows, rule_rows, measure_rows, encounter_rows, _] =
            ["fighters", "moves", "rules", "measures", "encounters", "checks"]
                .map(|name| rows(sheets.remove(name).unwrap_or_default()));
        let rule = |name| rule_rows.iter().find(|row| row.get("rule") == Some(name))?.get("value");

        // Statements come first: the names that they assign decide which words are mere text.
        let mut parser = Parser::default();
        let mut moves: Vec<_> = move_rows.iter().map(|row| a_move(row, &mut parser)).collect();
        for row in &encounter_rows {
            parser.statements(row.get("before").unwrap_or(""));
        }
        let mut stored = ALWAYS_STORED.map(str::to_owned).to_vec();
        let is_new_stat =
            |name: &&String| *name != "incoming" && !ALWAYS_STORED.contains(&name.as_str());
        stored.extend(parser.assigned.iter().filter(is_new_stat).cloned());
        let mut names: Vec<_> = BUILT_IN_NAMES.split(' ').collect();
        names.extend(stored.iter().map(String::as_str));
        names.extend(fighter_rows[0].columns_other_than(FIGHTER_COLUMNS).map(String::as_str));

        for (a_move, row) in moves.iter_mut().zip(&move_rows) {
            a_move.values = (row.columns_other_than(MOVE_COLUMNS))
                .map(|column| (column.clone(), stat(row.get(column), &names, &mut parser)))
                .collect();
        }
        let goal = request.goal.as_ref().map(|goal| {
            let goal = goal.to_lowercase();
            let measure = measure_rows.iter().find(|row| row.get("measure") == Some(&goal));
            parser.formula(measure.map_or(&goal, |row| row.get("value").unwrap()))
        });
        let grids = sheets.into_iter().map(|(name, text)| (name, grid(text, &mut parser)));
        let mut book = Self {
            grids: grids.collect(),
            moves,
            stored: stored.clone(),
            turns: match rule("turns") {
                Some("simultaneous") => Turns::Simultaneous,
                Some("timed") => Turns::Timed { delay: parser.formula(rule("delay").unwrap()) },
                _ => Turns::Alternate,
            },
            initiative_each_round: rule("initiative") == Some("each round"),
            casualties_wait: rule("casualties") == Some("end of round"),
            round_limit: rule("rounds").map(|limit| limit.parse().unwrap()),
            measures: measure_rows
                .iter()
                .map(|row| parser.formula(row.get("value").unwrap()))
                .collect(),
            goal,
            keeps_ledger: request.wants_breakdown,
            ..Self::default()
        };
        book.enlist(entrants, &fighter_rows, &move_rows, &names, &mut parser);
        Self { names_read: parser.read, ..book }
    }
}

/// The rows of Encounters that are named, in that order.
fn chosen<'a>(encounters: &'a [Row], names: &str) -> Vec<&'a Row> {
    if names == "all" {
        return encounters.iter().collect();
    }
    let named = |name| encounters.iter().find(|row| row.get("encounter") == Some(name)).unwrap();
    names.split(',').map(named).collect()
}

fn a_move(row: &Row, parser: &mut Parser) -> Move {
    let cell = |column, blank| row.get(column).unwrap_or(blank);
    Move {
        name: row.get("move").unwrap().to_owned(),
        kind: kind(cell("trigger", "")),
        when: parser.formula(cell("when", "true")),
        uses: row.get("uses").map(|cell| parser.formula(cell)),
        cards: row.whole("cards"),
        cooldown: row.whole("cooldown").unwrap_or(0),
        pp: row.whole("pp").unwrap_or(0) - row.whole("cost").unwrap_or(0),
        first_usage: row.whole("first_usage").unwrap_or(0),
        target: target(cell("target", "foe")),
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

fn kind(cell: &str) -> Kind {
    let (whose, event) = match cell.split_once(' ') {
        Some(("ally", event)) => (Whose::Ally, event),
        Some(("foe", event)) => (Whose::Foe, event),
        _ => (Whose::Own, cell),
    };
    let event = match event {
        "" => return Kind::Choice,
        "then" => return Kind::FollowUp,
        "fight start" => Event::FightStart,
        "round start" => Event::RoundStart,
        "round end" => Event::RoundEnd,
        "start" => Event::Start,
        "end" => Event::End,
        "hit" => Event::Hit,
        "fall" => Event::Fall,
        "down" => Event::Down,
        _ => panic!("{cell} is no trigger"),
    };
    Kind::Trigger(whose, event)
}

fn target(cell: &str) -> Target {
    let mut target = Target { group: Group::Foes, aim: Aim::Any, most: 1, is_per_hit: false };
    for word in cell.replace("fallen ", "fallen_").replace("per ", "per_").split(' ') {
        match word {
            "foe" | "foes" => target.group = Group::Foes,
            "ally" | "allies" => target.group = Group::Allies,
            "self" => target.group = Group::User,
            "reserve" | "reserves" => target.group = Group::Reserves,
            "fallen_ally" | "fallen_allies" => target.group = Group::FallenAllies,
            "teammate" | "teammates" => target.group = Group::Teammates,
            "weakest" => target.aim = Aim::Weakest,
            "strongest" => target.aim = Aim::Strongest,
            "first" => target.aim = Aim::First,
            "per_hit" => target.is_per_hit = true,
            "all" => target.most = usize::MAX,
            _ => target.most = word.parse().expect("no such target"),
        }
    }
    target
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
pub fn stat(cell: Option<&str>, names: &[&str], parser: &mut Parser) -> Formula {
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
