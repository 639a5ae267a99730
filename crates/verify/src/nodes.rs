//! Finds the nodes of a layer among whatever else a program printed.

use battle_core::Encounter;
use battle_formula::name_key;

use crate::figure::Figure;
use crate::listing::Values;
use crate::tokens::{Token, push_key, tokens, whole};

/// A node as it was printed.
pub struct Printed<'t> {
    /// From 1.
    pub line: usize,
    pub values: Values,
    pub figure: Figure<'t>,
}

#[derive(Default)]
pub struct Found<'t> {
    pub nodes: Vec<Printed<'t>>,
    /// The first line that has most of a node, with what it lacks.
    pub broken: Option<(usize, String)>,
}

/// What a node's numbers are called. Each stat is a field, and the probability is the last.
pub struct Labels {
    /// As `part1` prints them.
    shown: Vec<String>,
    /// Each key that names a field, the longest first.
    keys: Vec<(String, usize)>,
    /// Each stat's fighter, and its key without that fighter's name.
    stats: Vec<(usize, String)>,
    /// The fields that hold a text, and those of `keys` that name them.
    worded: Vec<usize>,
    worded_keys: Vec<(String, usize)>,
    texts: Vec<Text>,
}

/// A text that a stat may hold.
struct Text {
    shown: String,
    key: String,
    /// The number that stands for it among a node's values.
    number: String,
}

/// The fields of a node so far.
struct Draft<'t> {
    line: usize,
    fields: Vec<Option<&'t str>>,
}

impl Labels {
    pub fn new(fight: &Encounter) -> Self {
        let names: Vec<_> = fight.fighters().map(|(name, _)| name).collect();
        let initials: Vec<String> = names
            .iter()
            .map(|name| name.chars().take(1).flat_map(char::to_uppercase).collect())
            .collect();
        let are_distinct = (1..names.len()).all(|at| !initials[..at].contains(&initials[at]));
        let opening = battle_core::Node::opening(fight);
        let all = opening.stats(fight);
        let worded: Vec<_> = (0..all.len()).filter(|&field| all[field].text.is_some()).collect();
        let texts = fight.texts().iter().zip(0..).map(|(text, at)| Text {
            shown: text.clone(),
            key: name_key(text),
            number: at.to_string(),
        });
        let stats: Vec<_> = all.iter().map(|stat| (stat.fighter, stat.name)).collect();
        let (mut shown, mut keys) = (Vec::new(), Vec::new());
        for (field, &(fighter, stat)) in stats.iter().enumerate() {
            let prefix = if are_distinct { &initials[fighter] } else { names[fighter] };
            shown.push(format!("{prefix}_{stat}").replace(' ', "_"));
            keys.extend(
                [prefix, names[fighter]].map(|name| (name_key(&format!("{name}{stat}")), field)),
            );
        }
        shown.push("PROB".into());
        keys.extend(["prob", "probability"].map(|key| (key.to_owned(), stats.len())));
        keys.sort_by_key(|(key, _)| std::cmp::Reverse(key.len()));
        let stats = stats.iter().map(|&(at, stat)| (at, name_key(stat))).collect();
        let worded_keys = keys.iter().filter(|key| worded.contains(&key.1)).cloned().collect();
        Self { shown, keys, stats, worded, worded_keys, texts: texts.collect() }
    }

    /// `P_HP:243 P_PP:90 …`
    pub fn show(&self, values: &Values) -> String {
        let each = self.shown.iter().zip(values).enumerate().map(|(field, (label, &value))| {
            match self.texts.get(value as usize).filter(|_| self.worded.contains(&field)) {
                Some(text) => format!("{label}:{}", text.shown),
                None => format!("{label}:{value}"),
            }
        });
        each.collect::<Vec<_>>().join(" ")
    }

    pub fn is_hp(&self, field: usize) -> bool {
        self.stats[field].1 == "hp"
    }

    /// The nodes in an output. Each may have a line to itself, share one, or take several, and
    /// under a line of headings it may be bare numbers.
    pub fn find<'t>(&'t self, lines: &'t [String]) -> Found<'t> {
        let (mut found, mut table) = (Found::default(), None);
        let mut draft = Draft { line: 0, fields: vec![None; self.shown.len()] };
        for (text, line) in lines.iter().zip(1..) {
            let mut fields = self.labelled(text);
            // A heading reads like the label of an empty text.
            if fields.iter().all(|(field, _)| self.worded.contains(field)) {
                if let Some(cells) = table.as_ref().and_then(|table| self.row(table, text)) {
                    fields = cells;
                } else if let Some(headings) = self.headings(text) {
                    table = Some(headings);
                    continue;
                }
            }
            // A whole node owes nothing to a stray line above it, such as a total probability.
            if fields.len() >= self.shown.len() {
                self.close(&mut draft, &mut found);
            }
            for (field, number) in fields {
                if draft.fields[field].is_some() {
                    self.close(&mut draft, &mut found);
                }
                if draft.fields.iter().all(Option::is_none) {
                    draft.line = line;
                }
                draft.fields[field] = Some(number);
                if draft.fields.iter().all(Option::is_some) {
                    self.close(&mut draft, &mut found);
                }
            }
        }
        self.close(&mut draft, &mut found);
        found
    }

    /// Each number on a line that follows a label, with its field.
    fn labelled<'t>(&'t self, text: &'t str) -> Vec<(usize, &'t str)> {
        let (mut fields, mut label) = (Vec::<(usize, _)>::new(), String::new());
        for token in tokens(text) {
            let number = match token {
                Token::Word(word) => {
                    push_key(&mut label, word);
                    self.take_text(&label, &mut fields);
                    continue;
                }
                Token::Number(number) => number,
            };
            let named = self.keys.iter().find(|(key, _)| label.ends_with(key)).map(|key| key.1);
            // In `Pikachu HP:243 PP:90` the name stands for both.
            let owner = fields.last().and_then(|&(field, _)| Some(self.stats.get(field)?.0));
            let is_it =
                |(fighter, stat): &(usize, String)| Some(*fighter) == owner && label == *stat;
            let field = named.or_else(|| self.stats.iter().position(is_it));
            match field.filter(|field| !self.worded.contains(field)) {
                // By itself this sums up the nodes, and is no part of one that takes several lines.
                Some(field) if field == self.stats.len() && fields.is_empty() && is_sum(&label) => {
                    label.clear();
                }
                Some(field) => {
                    fields.push((field, number));
                    label.clear();
                }
                // It may be part of a name, as in `Goblin_1_HP`.
                None => {
                    label.push_str(number);
                    self.take_text(&label, &mut fields);
                }
            }
        }
        fields
    }

    /// Adds the field whose name and text a label ends with. A text may be the start of another,
    /// which then replaces it.
    fn take_text<'t>(&'t self, label: &str, fields: &mut Vec<(usize, &'t str)>) {
        for (key, field) in &self.worded_keys {
            let text = label.rsplit_once(key.as_str()).and_then(|(_, text)| self.number_for(text));
            if let Some(number) = text {
                fields.pop_if(|(last, _)| last == field);
                fields.push((*field, number));
            }
        }
    }

    fn number_for(&self, text: &str) -> Option<&str> {
        let key = name_key(text);
        self.texts.iter().find(|known| known.key == key).map(|known| known.number.as_str())
    }

    /// The fields of a line, if it is a row of the table.
    fn row<'t>(&'t self, table: &Table, text: &'t str) -> Option<Vec<(usize, &'t str)>> {
        // Between commas, a cell may be empty or hold a name with a space.
        let parted = table.has_commas.then(|| text.split(',').map(|it| it.trim_matches(is_gap)));
        let fits = |cells: &Vec<&str>| cells.len() == table.columns.len();
        let loose = || Some(cells(text, table.has_commas).collect()).filter(fits);
        let cells = parted.map(Vec::from_iter).filter(fits).or_else(loose)?;
        let fields =
            table.columns.iter().zip(cells).filter_map(|(field, cell)| Some(((*field)?, cell)));
        let number = |field, cell| match self.worded.contains(&field) {
            true => self.number_for(cell),
            false => tokens(cell).eq([Token::Number(cell)]).then_some(cell),
        };
        fields.map(|(field, cell)| Some((field, number(field, cell)?))).collect()
    }

    /// The columns of a table, if a line names every field and nothing else of note.
    fn headings(&self, text: &str) -> Option<Table> {
        let has_commas = text.contains(',');
        let field = |cell| {
            let key = name_key(cell);
            self.keys.iter().find(|(known, _)| *known == key).map(|known| known.1)
        };
        let columns: Vec<_> = cells(text, has_commas).map(field).collect();
        let is_whole = (0..self.shown.len()).all(|field| columns.contains(&Some(field)));
        is_whole.then_some(Table { columns, has_commas })
    }

    /// Takes a draft as a node if it is one, and starts afresh.
    fn close<'t>(&self, draft: &mut Draft<'t>, found: &mut Found<'t>) {
        let (chance, stats) = draft.fields.split_last().expect("the probability is a field");
        // `243/273` is so much out of so much.
        let value = |number: &Option<&str>| {
            whole((*number)?.split('/').next()?.trim())?.parse::<i64>().ok()
        };
        if let (Some(values), Some(chance)) = (stats.iter().map(value).collect(), chance) {
            found.nodes.push(Printed { line: draft.line, values, figure: Figure::new(chance) });
        } else if 2 * draft.fields.iter().flatten().count() > draft.fields.len() {
            let lack = match stats.iter().position(|number| value(number).is_none()) {
                Some(field) if self.worded.contains(&field) => {
                    format!("known text for {}", self.shown[field])
                }
                Some(field) => format!("whole number for {}", self.shown[field]),
                None => "number for PROB".to_owned(),
            };
            found.broken.get_or_insert((draft.line, lack));
        }
        draft.fields.fill(None);
    }
}

fn is_sum(label: &str) -> bool {
    label.contains("total") || label.contains("sum")
}

struct Table {
    /// The field that each holds.
    columns: Vec<Option<usize>>,
    /// Otherwise a comma is a decimal mark.
    has_commas: bool,
}

fn cells(text: &str, has_commas: bool) -> impl Iterator<Item = &str> {
    text.split(move |c| is_gap(c) || (has_commas && c == ',')).filter(|cell| !cell.is_empty())
}

fn is_gap(c: char) -> bool {
    c.is_whitespace() || "|;\"│".contains(c)
}
