//! A graph as data for the page's script, which knows no rules of its own.

use battle_analysis::{Chances, Ending};
use battle_core::budget::Budget;
use battle_core::{Error, Job, Limits, Probability, Side};
use battle_solve::cost;
use indexmap::IndexSet;
use serde_json::{Value, json};

use crate::Style;
use crate::markup::escape;
use crate::style::to_json;

/// How deep the explorer goes unless told otherwise.
pub const DEFAULT_DEPTH: u32 = 8;

/// The most states and edges in any explorer.
pub(super) const MAX_SIZE: (u64, u64) = (200_000, 1_000_000);

pub(super) struct Fighter<'a> {
    pub name: &'a str,
    pub side: Side,
    /// HP first.
    pub stats: Vec<&'a str>,
    pub full_hp: u32,
}

/// `explorer.js` describes the shape of the data.
pub(super) struct Explorer<'a> {
    fighters: Vec<Fighter<'a>>,
    style: &'a Style,
    /// The deepest level.
    pub depth: u32,
    /// Whether the first vertex comes before level 0.
    pub has_opening: bool,
    statuses: IndexSet<(String, bool)>,
    branches: IndexSet<(String, Side, Probability)>,
    /// Each becomes text at once: as JSON values they would take twenty times the memory.
    vertices: Vec<String>,
}

impl<'a> Explorer<'a> {
    /// Refuses one whose `vertices` would not fit.
    pub fn new(
        fighters: Vec<Fighter<'a>>,
        depth: u32,
        vertices: usize,
        style: &'a Style,
        limits: &Limits,
    ) -> Result<Self, Error> {
        // A record for each vertex's state and odds, and one for its edges.
        Budget::new(Job::Explorer, limits).fit(2 * cost::RECORD_BYTES * vertices as u64)?;
        let (statuses, branches) = Default::default();
        Ok(Self {
            fighters,
            style,
            depth,
            has_opening: false,
            statuses,
            branches,
            vertices: Vec::new(),
        })
    }

    /// The number of a branch.
    pub fn branch(&mut self, text: String, side: Side, chance: Probability) -> usize {
        self.branches.insert_full((text, side, chance)).0
    }

    /// Adds the next vertex. Its `status` is a phrase, and whether the fight is over; an edge is
    /// the number of a branch and that of a vertex. A fight too large to solve has no `chances`.
    pub fn add<'c>(
        &mut self,
        stats: &[i64],
        status: (String, bool),
        chances: impl Into<Option<&'c Chances>>,
        edges: &[[usize; 2]],
    ) {
        let chances = chances.into();
        let text = |ending| chances.map(|chances| self.style.estimate(chances.of(ending)));
        self.vertices.push(to_json(&(
            stats,
            self.statuses.insert_full(status).0,
            Ending::ALL.map(|ending| text(ending).unwrap_or_else(|| "too large to solve".into())),
            Side::BOTH
                .map(|side| chances.map_or(0, |all| (1000.0 * all.wins[side]).round() as u32)),
            edges,
        )));
    }

    /// Each fighter's name, stats and bar of HP, for the script to fill in.
    pub fn gauges(&self) -> String {
        let each = self.fighters.iter().enumerate().map(|(at, Fighter { name, side, .. })| {
            let (name, class) = (escape(name), ["a", "b"][*side]);
            format!(
                "<div class=\"fighter\"><bdi class=\"{class}\">{name}</bdi>\
                 <span id=\"state-{at}\"></span>\
                 <div class=\"split\"><i class=\"{class}\" id=\"hp-{at}\"></i></div></div>\n"
            )
        });
        each.collect()
    }

    /// JSON that is safe inside a `<script>` element.
    pub fn data(&self) -> String {
        let fighters =
            self.fighters.iter().map(|one| json!({"stats": one.stats, "fullHp": one.full_hp}));
        let branches = self.branches.iter().map(|(text, side, chance)| {
            let fraction = [chance.numerator().to_string(), chance.denominator().to_string()];
            let (side, chance) = (*side as usize, self.style.chance(chance));
            json!({"text": text, "side": side, "chance": chance, "fraction": fraction})
        });
        let head = to_json(&json!({
            "fighters": fighters.collect::<Value>(),
            "statuses": self.statuses.iter().collect::<Vec<_>>(),
            "firstLevel": -i32::from(self.has_opening),
            "precision": self.style.precision,
            "isFixed": self.style.fixed,
            "branches": branches.collect::<Value>(),
        }));
        let data =
            format!(r#"{},"vertices":[{}]}}"#, &head[..head.len() - 1], self.vertices.join(","));
        // Without a `<`, no name can close the element or open a comment.
        data.replace('<', "\\u003c")
    }
}
