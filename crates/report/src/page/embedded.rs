//! The part of a fight that a page holds, as data for its script, which knows no rules of its own.

use std::collections::VecDeque;
use std::rc::Rc;

use battle_analysis::{Chances, Ending, Odds, OddsOptions};
use battle_core::budget::Budget;
use battle_core::{Error, Job, Limit, Node, Pair};
use battle_solve::cost;
use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};
use serde_json::{Value, json};

use super::atlas::{Atlas, START};
use super::figure::Figures;
use super::mixes;
use super::odds_view::odds_view;
use super::outlook::certain;
use super::prospects::{Prospects, UNIT, is_fine};
use super::stage::{Move, Stage};
use super::stalemate::stalemate;
use super::stories::{Story, stories};
use crate::style::to_json;

/// How deep the explorer holds every fight, unless told otherwise or the page would be too large.
pub const DEFAULT_DEPTH: u32 = 8;

/// The most states and edges in any explorer.
pub(super) const MAX_SIZE: (u64, u64) = (200_000, 1_000_000);

/// The most positions that are held for lying one step off a fight that is followed to its end.
const MAX_SIDE_STEPS: usize = 20_000;

/// A win that is known without a search is followed further, as far as a browser can list it.
const MAX_KNOWN_LEVELS: usize = 20_000;

pub(super) struct Embedded {
    /// The level down to which every fight is held.
    pub depth: u32,
    /// JSON that is safe inside a `<script>` element. `page.js` describes it.
    pub data: String,
}

/// The `headline` is the page's odds, and `odds` are those of the stage's play, which is as a rule
/// the same.
///
/// With no `depth`, as many levels are held whole as is comfortable. `known_wins` lists the
/// positions of a win for each side, after the start. `prospects` is given the positions that are
/// held, and the places among them of those on a story, in order. `for_mixes` are the options of
/// the best mixes, if both sides pick at once.
pub(super) fn embed(
    stage: &Stage<'_>,
    ((headline, odds), figures): ((&Odds, &Odds), Figures),
    (depth, for_mixes): (Option<u32>, &OddsOptions),
    known_wins: &Pair<Option<Vec<Node>>>,
    prospects: impl FnOnce(&[Node], &[usize]) -> Prospects,
) -> Result<Embedded, Error> {
    let (atlas, cast) = (&mut Atlas::new(stage), stage.cast());
    let mut held = Held { spots: IndexSet::from_iter([START]), opened: IndexSet::default() };
    let depth = held.add_levels(atlas, depth, cast.first_level)?;

    let known = known_wins
        .each_ref()
        .map(|spots| atlas.route(spots.as_ref().filter(|spots| spots.len() <= MAX_KNOWN_LEVELS)?));
    let mut stories = stories(atlas, odds, known)?;
    let stalemate = if odds.chances.draws().endless > 0.0 { stalemate(atlas)? } else { None };
    stories.extend(stalemate.as_ref().map(|stalemate| Story {
        title: "A fight that never ends".into(),
        caption: format!("Stuck from level {}", stalemate.level),
        side: None,
        route: Some(stalemate.route.clone()),
    }));
    let on_stories = held.add_stories(atlas, &stories)?;

    // A record for each position's stats and odds, and one for its edges.
    let bytes = 2 * cost::RECORD_BYTES * held.spots.len() as u64;
    Budget::new(Job::Explorer, &stage.limits).fit(bytes)?;
    // No solver takes a fight up between two rolls, so the start keeps the place of such a position.
    let spots =
        held.spots.iter().map(|&at| atlas.spot(if atlas.is_under_way(at) { START } else { at }));
    let spots: Vec<_> = spots.cloned().collect();
    let (first_mixes, mixes) = held.mixes(atlas, for_mixes)?;
    let prospects = prospects(&spots, &on_stories);
    let stories = stories.iter().map(|Story { title, caption, side, route }| {
        let path = route.as_ref().map(|it| it.0.iter().map(|edge| edge.outcome).collect::<Value>());
        json!({"title": title, "caption": caption, "side": side.map(|it| it as usize), "path": path})
    });
    let head = to_json(&json!({
        "cast": cast,
        "odds": odds_view(stage.fight, headline, stalemate.as_ref(), figures),
        "firstMixes": first_mixes,
        "mixes": mixes,
        "depth": depth,
        "runs": prospects.runs,
        "stories": stories.collect::<Value>(),
    }));
    let data = format!("{},{}}}", &head[..head.len() - 1], held.tables(atlas, &prospects)?);
    // Without a `<`, no name can close the element or open a comment.
    Ok(Embedded { depth, data: data.replace('<', "\\u003c") })
}

/// Positions by their numbers in the atlas.
struct Held {
    spots: IndexSet<usize, FxBuildHasher>,
    /// Those whose moves are held too.
    opened: IndexSet<usize, FxBuildHasher>,
}

impl Held {
    /// Adds whole levels, and returns the last.
    fn add_levels(
        &mut self,
        atlas: &mut Atlas<'_>,
        depth: Option<u32>,
        first_level: i32,
    ) -> Result<u32, Error> {
        let (states, edges) =
            if depth.is_some() { MAX_SIZE } else { atlas.stage.scale.comfortable };
        let deepest = i64::from(depth.unwrap_or(DEFAULT_DEPTH));
        let mut frontier = vec![START];
        for level in i64::from(first_level)..deepest {
            if frontier.is_empty() {
                break;
            }
            let (spots, opened) = (self.spots.len(), self.opened.len());
            // A level that is all but sure not to fit is not begun.
            let likely = atlas.size + frontier.len() * atlas.mean_outcomes() / 2;
            let mut fits = depth.is_some() || level <= 0 || likely as u64 <= edges;
            let mut pending = VecDeque::from(std::mem::take(&mut frontier));
            while let Some(spot) = pending.pop_front().filter(|_| fits) {
                self.opened.insert(spot);
                for edge in atlas.menu(spot)?.edges().filter(|edge| self.spots.insert(edge.target))
                {
                    match atlas.is_under_way(edge.target) {
                        true => pending.push_back(edge.target),
                        false => frontier.push(edge.target),
                    }
                }
                fits = self.spots.len() as u64 <= states && atlas.size as u64 <= edges;
            }
            if !fits && depth.is_some() {
                return Err(Error::refused(Job::Explorer, Limit::States(states)));
            } else if !fits {
                self.spots.truncate(spots);
                self.opened.truncate(opened);
                return Ok(level.max(0) as u32);
            }
        }
        Ok(deepest as u32)
    }

    /// Adds each story with what lies one step off it, and returns the places of its positions.
    fn add_stories(
        &mut self,
        atlas: &mut Atlas<'_>,
        stories: &[Story],
    ) -> Result<Vec<usize>, Error> {
        let routes = stories.iter().filter_map(|story| story.route.as_ref());
        let along: IndexSet<_> =
            [START].into_iter().chain(routes.flat_map(|it| it.spots())).collect();
        self.spots.extend(&along);
        let settled = along.iter().filter(|&&spot| !atlas.is_under_way(spot));
        let places = settled.filter_map(|spot| self.spots.get_index_of(spot)).collect();
        let most = self.spots.len() + MAX_SIDE_STEPS;
        for spot in along {
            self.opened.insert(spot);
            if self.spots.len() < most {
                self.spots.extend(atlas.menu(spot)?.edges().map(|edge| edge.target));
            }
        }
        Ok(places)
    }

    /// The `MixesView` of the first pick, and by place the `Mixes` of each position that is opened.
    fn mixes(&self, atlas: &Atlas<'_>, options: &OddsOptions) -> Result<(Value, Value), Error> {
        let stage = atlas.stage;
        let Some(first) = mixes::first(stage) else { return Ok((Value::Null, json!({}))) };
        let opened = self.opened.iter().filter(|&&spot| mixes::are_at(stage, atlas.spot(spot)));
        let (places, mut nodes): (Vec<_>, Vec<_>) = opened
            .filter_map(|spot| {
                Some((self.spots.get_index_of(spot)?.to_string(), atlas.spot(*spot).clone()))
            })
            .unzip();
        let is_one_of_several = first != stage.start();
        nodes.push(first);
        let mut found = mixes::solve(stage, None, &nodes, *options);
        let first =
            found.as_mut().map(|all| all.pop().unwrap_or_default()).map_err(|it| it.clone());
        let cure = "A page that is written with --play optimal,optimal gives them all the work.";
        let all = places.into_iter().zip(found.unwrap_or_default());
        Ok((mixes::view(first, is_one_of_several, cure)?, all.collect()))
    }

    /// The keys `vertices`, `moves` and `statuses`. Each vertex becomes text at once: as JSON
    /// values they would take twenty times the memory.
    fn tables(&self, atlas: &mut Atlas<'_>, prospects: &Prospects) -> Result<String, Error> {
        let mut statuses = IndexSet::<_, FxBuildHasher>::default();
        let mut moves = IndexSet::<String, FxBuildHasher>::default();
        let mut numbers = FxHashMap::<*const Move, usize>::default();
        let mut places = vec![-1; atlas.len()];
        self.spots.iter().zip(0..).for_each(|(&number, place)| places[number] = place);

        let mut vertices = Vec::with_capacity(self.spots.len());
        for (place, &number) in self.spots.iter().enumerate() {
            let spot = atlas.spot(number);
            let (values, status) = (atlas.stage.values(spot), atlas.stage.status(spot));
            let status = statuses.insert_full(status).0;
            let odds = match atlas.end(number) {
                Some(end) => Some(certain(end).map(|chance| (chance / UNIT).round() as i32)),
                None if atlas.is_under_way(number) => None,
                None => (prospects.chances.get(place).and_then(Option::as_ref))
                    .and_then(|chances| millionths(chances, prospects.runs.is_some())),
            };
            if !self.opened.contains(&number) {
                vertices.push(to_json(&(values, status, odds)));
                continue;
            }
            let menu = atlas.menu(number)?;
            let own = menu.moves.iter().map(|one| {
                let new = || moves.insert_full(to_json(&**one)).0;
                *numbers.entry(Rc::as_ptr(one)).or_insert_with(new)
            });
            let own: Vec<_> = own.collect();
            let mut targets = vec![-1_i32; menu.targets.len()];
            menu.edges().for_each(|edge| targets[edge.outcome] = places[edge.target]);
            vertices.push(to_json(&(values, status, odds, own, targets)));
        }
        Ok(format!(
            r#""vertices":[{}],"moves":[{}],"statuses":{}"#,
            vertices.join(","),
            Vec::from_iter(moves).join(","),
            to_json(&Vec::from_iter(statuses)),
        ))
    }
}

/// Each ending's chance in millionths, with -1 for less than that which may not be 0.
fn millionths(chances: &Chances, is_simulated: bool) -> Option<[i32; 3]> {
    let estimates = Ending::ALL.map(|ending| chances.of(ending));
    (is_simulated || is_fine(chances)).then(|| {
        estimates.map(|estimate| match (estimate.value / UNIT).round() as i32 {
            0 if !is_simulated && estimate.value + estimate.error > 0.0 => -1,
            millionths => millionths,
        })
    })
}
