//! Part 2: is this the number of nodes?

use std::sync::OnceLock;

use battle_core::{Error, UBig};

use battle_search::{LevelCount, count};

use crate::Mark;
use crate::readings::Readings;
use crate::tokens::{Token, excerpt, push_key, tokens, whole};

#[derive(Clone, Copy)]
enum Habit {
    AsAsked,
    NoRoot,
    LastLevelOnly,
    LevelsOff(isize),
}

const HABITS: &[(Habit, &str)] = &[
    (Habit::AsAsked, ""),
    (Habit::NoRoot, "the root not counted"),
    (Habit::LastLevelOnly, "only the last level counted"),
    (Habit::LevelsOff(-1), "the root taken as level 1"),
    (Habit::LevelsOff(1), "one level too deep"),
];

/// What may stand between `node` and its number. A word comes before any that it starts with.
const FILLERS: &str = "counter counted count number total visited traversed generated created \
                       explored expanded searched found built processed seen using with until \
                       the tree graph bfs dfs breadth depth first search traversal level max \
                       are was were is in of for by up to at down s";

/// Words that make a number of nodes some other number than the one asked for.
const ASIDES: [&str; 9] =
    ["leaf", "queue", "stack", "peak", "unique", "distinct", "terminal", "lastlevel", "frontier"];

const TIME_UNITS: [&str; 5] = ["sec", "milli", "micro", "nano", "min"];

/// For each level, its nodes and the total down to it.
type Table = Vec<LevelCount>;

pub struct CountKey {
    level: u32,
    total: String,
    /// For each reading, down to one more level. It is worked out when first needed.
    tables: Vec<OnceLock<Option<Table>>>,
}

/// How surely a number is the answer.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Claim {
    /// It is alone on its line, or after a word like `total`.
    Bare,
    /// It counts some of the nodes, such as the leaves or those of another level.
    Aside,
    Nodes,
    /// It has the course's own label, or says that it is the total.
    NodeCount,
}

struct Candidate {
    claim: Claim,
    line: usize,
    number: String,
}

impl CountKey {
    pub fn new(readings: &Readings, level: u32) -> Result<Self, Error> {
        let total = count(readings.fight(), level, &readings.limits)?.remove(level as usize).total;
        Ok(Self { level, total: total.to_string(), tables: vec![OnceLock::new(); readings.len()] })
    }

    pub fn mark(&self, readings: &Readings, lines: &[String]) -> Mark {
        let mut found = candidates(lines, self.level);
        let Some(best) = found.iter().map(|one| one.claim).max() else {
            return Mark::nothing("no line gives a node count, like Node count: 21");
        };
        found.retain(|one| one.claim == best);
        // A program that runs both traversals must be right twice. Vaguer labels get the doubt.
        let wrong = found.iter().rfind(|one| one.number != self.total);
        let is_excused =
            best < Claim::NodeCount && found.iter().any(|one| one.number == self.total);
        let Some(Candidate { line, number, .. }) = wrong.filter(|_| !is_excused) else {
            return Mark::right(format!("{} nodes", excerpt(&self.total)));
        };
        let reading = readings.explain(HABITS, |(at, fight), habit| {
            let table =
                self.tables[at].get_or_init(|| count(fight, self.level + 1, &readings.limits).ok());
            let count = table.as_ref().and_then(|table| self.as_counted(table, habit));
            count.is_some_and(|count| count.to_string() == *number)
        });
        let (number, total) = (excerpt(number), excerpt(&self.total));
        Mark::wrong(
            &format!("line {line}: the node count is {number}, and should be {total}"),
            reading,
        )
    }

    fn as_counted(&self, table: &Table, habit: Habit) -> Option<UBig> {
        let level = |shift| table.get((self.level as usize).checked_add_signed(shift)?);
        let LevelCount { nodes, total, .. } = level(0)?;
        Some(match habit {
            Habit::AsAsked => total.clone(),
            Habit::NoRoot => total - &table[0].nodes,
            Habit::LastLevelOnly => nodes.clone(),
            Habit::LevelsOff(shift) => level(shift)?.total.clone(),
        })
    }
}

/// Every number in an output that could be its answer.
fn candidates(lines: &[String], level: u32) -> Vec<Candidate> {
    let (mut found, mut above) = (Vec::new(), String::new());
    for (text, line) in lines.iter().zip(1..).filter(|(text, _)| !text.trim().is_empty()) {
        let text = ungrouped(text);
        let all: Vec<_> = tokens(&text).collect();
        // A label may have its number on the next line.
        let is_alone = matches!(all[..], [Token::Number(_)]);
        let mut label =
            Some(above).filter(|above| is_alone && above.contains("node")).unwrap_or_default();
        let mut is_other_level = false;
        for (at, token) in all.iter().enumerate() {
            let number = match *token {
                Token::Word(word) => {
                    push_key(&mut label, word);
                    continue;
                }
                Token::Number(number) => whole(number).unwrap_or(number.to_owned()),
            };
            let mut next = String::new();
            if let Some(Token::Word(word)) = all.get(at + 1) {
                push_key(&mut next, word);
            }
            if ["level", "depth"].iter().any(|word| label.ends_with(word)) && number.len() < 4 {
                is_other_level |= number != level.to_string();
                label.push_str("at");
                continue;
            }
            let is_time = ["s", "ms", "us", "ns"].contains(&next.as_str())
                || TIME_UNITS.iter().any(|unit| next.starts_with(unit) && !label.contains("node"));
            let is_whole = number.bytes().all(|digit| digit.is_ascii_digit());
            let claim = claim(&std::mem::take(&mut label), &next, at + 1 == all.len());
            let claim =
                claim.map(|claim| if is_other_level { claim.min(Claim::Aside) } else { claim });
            let claim = claim.filter(|&claim| !is_time && (is_whole || claim == Claim::NodeCount));
            found.extend(claim.map(|claim| Candidate { claim, line, number }));
        }
        above = label;
    }
    found
}

/// The claim of a number with these words before it, and this word after.
fn claim(label: &str, next: &str, ends_line: bool) -> Option<Claim> {
    let after_node = label.rsplit_once("node").map(|(_, after)| after);
    let is_labelled = after_node.is_some_and(is_filler);
    // In `Time: 12 Node count: 21`, the word after the first number belongs to the second.
    if !is_labelled && next != "nodes" {
        let is_bare = ends_line && ["", "count", "total", "result", "bfs", "dfs"].contains(&label);
        return is_bare.then_some(Claim::Bare);
    }
    // What comes before the last mention of time is about that.
    let label = label.rsplit("time").next().unwrap_or(label);
    Some(if ASIDES.iter().any(|word| label.contains(word)) {
        Claim::Aside
    } else if is_labelled && (label.contains("nodecount") || label.contains("total")) {
        Claim::NodeCount
    } else {
        Claim::Nodes
    })
}

fn is_filler(mut words: &str) -> bool {
    while let Some(rest) = FILLERS.split(' ').find_map(|filler| words.strip_prefix(filler)) {
        words = rest;
    }
    words.is_empty()
}

/// A line without the spaces, apostrophes and underscores that group digits in threes.
fn ungrouped(text: &str) -> String {
    let all: Vec<_> = text.chars().collect();
    let digits_in = |part: &mut dyn Iterator<Item = &char>| {
        part.take(4).take_while(|c| c.is_ascii_digit()).count()
    };
    let groups = |at: usize| {
        [' ', '\u{202f}', '\'', '’', '_'].contains(&all[at])
            && (1..=3).contains(&digits_in(&mut all[..at].iter().rev()))
            && digits_in(&mut all[at + 1..].iter()) == 3
    };
    (0..all.len()).filter(|&at| !groups(at)).map(|at| all[at]).collect()
}
