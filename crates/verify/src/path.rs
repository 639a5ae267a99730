//! Part 3: is each step legal, is it a win, is it as short as any, and is the probability its own?

use std::sync::OnceLock;

use battle_core::budget::Budget;
use battle_core::{Act, Encounter, Error, Job, Limits, Node, Probability, Side, Step as Child};
use battle_formula::name_key;
use battle_search::{Details, Tie, Win, WinError, find_win};
use indexmap::{IndexMap, IndexSet};

use crate::Mark;

use crate::readings::Readings;
use crate::steps::{Deed, Names, Step, Story};
use crate::tokens::excerpt;

/// By how much the level count is too high.
const HABITS: &[(usize, &str)] = &[(0, ""), (1, "the root taken as level 1")];

/// What following each node's parent from the leaf gives.
const BACKWARDS: &str = "the steps printed from last to first";

/// A path that is this many steps longer than the shortest is not worth replaying.
const MOST_EXTRA_STEPS: usize = 1_000;

/// The most ways to read steps that leave their rolls unsaid.
const MOST_WAYS: usize = 200_000;

/// Each node that the steps so far can lead to, with the chance of each way there.
type Ways = IndexMap<Node, IndexSet<Probability>>;

pub struct PathKey {
    winner: Side,
    /// For each reading, worked out when it is first needed.
    easiest: Vec<OnceLock<Option<Win>>>,
    level: usize,
}

/// A shortest win.
struct Passed<'a> {
    chance: Probability,
    best: &'a Probability,
}

impl PathKey {
    pub fn new(readings: &Readings, winner: Side) -> Result<Self, Error> {
        let fight = readings.fight();
        let found = easiest(fight, winner, &readings.limits).map_err(|error| match error {
            WinError::Refused(error) => error,
            never => {
                let problem = format!(
                    "there is no win of {}'s to mark, as {never}",
                    fight.side_names()[winner]
                );
                Error::invalid(problem, "check the fighter and the battle")
            }
        })?;
        let level = found.steps.len();
        let others = (1..readings.len()).map(|_| OnceLock::new());
        Ok(Self {
            winner,
            easiest: [Some(found).into()].into_iter().chain(others).collect(),
            level,
        })
    }

    pub fn mark(&self, readings: &Readings, lines: &[String]) -> Mark {
        let fight = readings.fight();
        let mut story = Names::new(fight).story(lines);
        if story.steps.is_empty() && self.level > 0 {
            let name = fight.side_names()[self.winner];
            let problem = format!("no line is a step like \"{name} used …. It's effective.\"");
            return match story.level_count {
                Some(_) => Mark::wrong(&problem, None),
                None => Mark::nothing(&problem),
            };
        }
        let judge = |story: &Story<'_, '_>, reading: (usize, &Encounter), extra| {
            self.judge(reading, story, lines, extra, &readings.limits)
        };
        let explain = |story: &Story<'_, '_>| {
            readings.explain(HABITS, |reading, extra| judge(story, reading, extra).is_ok())
        };
        let Passed { chance, best } = match judge(&story, (0, fight), 0) {
            Ok(passed) => passed,
            Err(problem) => {
                let forwards = explain(&story);
                story.steps.reverse();
                let backwards = match judge(&story, (0, fight), 0) {
                    Ok(_) => Some(Vec::new()),
                    Err(_) => explain(&story),
                };
                let backwards = backwards.map(|others| [others, vec![BACKWARDS.into()]].concat());
                let simplest = forwards.into_iter().chain(backwards).min_by_key(Vec::len);
                return Mark::wrong(&problem, simplest);
            }
        };
        let mut remark = match chance == *best {
            true => "a shortest win, and the likeliest".to_owned(),
            false => {
                format!("a shortest win, but not the likeliest ({chance:.4} against {best:.4})")
            }
        };
        if story.probability.is_some_and(|(_, figure)| figure.is_zero()) {
            remark += "; its probability shows only zeros";
        }
        Mark { is_likeliest: Some(chance == *best), ..Mark::right(remark) }
    }

    /// The first thing wrong with a story, whose level count should be its steps and `extra`.
    fn judge(
        &self,
        (reading, fight): (usize, &Encounter),
        story: &Story<'_, '_>,
        lines: &[String],
        extra: usize,
        limits: &Limits,
    ) -> Result<Passed<'_>, String> {
        let (steps, name) = (story.steps.len(), fight.side_names()[self.winner]);
        let too_long =
            |level| format!("the path takes {steps} levels, and the shortest win takes {level}");
        if steps > self.level + MOST_EXTRA_STEPS {
            return Err(too_long(self.level));
        }
        let ends = replay(fight, &story.steps, lines, limits)?;
        let wins = ends.iter().filter(|(node, _)| node.winner() == Some(self.winner));
        let chances: Vec<_> = wins.flat_map(|(_, chances)| chances).collect();
        let Some(&likeliest) = chances.iter().max() else {
            return Err(match ends.keys().find_map(Node::winner) {
                Some(other) => {
                    format!("the path is a win for {}, not {name}", fight.side_names()[other])
                }
                None => {
                    format!("the path is not a win: after its {steps} steps {name} has not won")
                }
            });
        };
        let win = self.easiest[reading].get_or_init(|| easiest(fight, self.winner, limits).ok());
        let Win { steps: shortest, probability: best, .. } =
            win.as_ref().ok_or("the search was refused")?;
        if steps > shortest.len() {
            return Err(too_long(shortest.len()));
        }
        if let Some((line, count)) = &story.level_count
            && *count != (steps + extra).to_string()
        {
            let count = excerpt(count);
            return Err(format!(
                "line {line}: the level count is {count}, and the path takes {steps}"
            ));
        }
        let Some((line, figure)) = story.probability else {
            return Err(format!("the path's probability is missing; it is {likeliest:.4}"));
        };
        let chance =
            chances.into_iter().filter(|chance| figure.fits(chance)).max().ok_or_else(|| {
                let own = figure.like(likeliest);
                format!("line {line}: the probability is {figure}, and this path's is {own}")
            })?;
        Ok(Passed { chance: chance.clone(), best })
    }
}

fn easiest(fight: &Encounter, side: Side, limits: &Limits) -> Result<Win, WinError> {
    find_win(fight, side, Tie::MostProbable, Details::Without, limits)
}

/// Where the steps can end, or why one cannot be taken.
fn replay(
    fight: &Encounter,
    steps: &[Step<'_>],
    lines: &[String],
    limits: &Limits,
) -> Result<Ways, String> {
    let mut ways = Ways::default();
    for Child { node, chance, .. } in
        Node::roots(fight, limits).map_err(|error| error.to_string())?
    {
        ways.entry(node).or_default().insert(chance);
    }
    for (step, level) in steps.iter().zip(0..) {
        let at_fault = |why: &str| {
            let text = excerpt(&lines[step.line - 1]);
            format!("line {}: step {} (\"{text}\") {why}", step.line, level + 1)
        };
        let mut options = Vec::new();
        for (node, chances) in &ways {
            let children = node
                .children(fight, &mut Budget::new(Job::Tree, limits))
                .map_err(|error| error.to_string())?;
            options.extend(children.into_iter().map(|child| (node, chances, child)));
        }
        // A step that is told just as `part3` tells it needs no closer reading.
        let is_told = |child: &Child| name_key(&child.text) == step.key;
        let is_verbatim = options.iter().any(|(.., child)| is_told(child));
        let fits =
            |node, child| if is_verbatim { is_told(child) } else { fits(fight, step, node, child) };
        let (mut next, mut count) = (Ways::default(), 0);
        for (_, chances, child) in options.iter().filter(|(node, _, child)| fits(node, child)) {
            let known = next.entry(child.node.clone()).or_default();
            count += chances.iter().filter(|&chance| known.insert(chance * &child.chance)).count();
            if count > MOST_WAYS {
                return Err(at_fault("can be read in too many ways; print the damage of each hit"));
            }
        }
        if next.is_empty() {
            let options: Vec<_> = options.iter().map(|(node, _, child)| (*node, child)).collect();
            return Err(at_fault(&format!(
                "is not legal: {}",
                objection(fight, step, level, &options)
            )));
        }
        ways = next;
    }
    Ok(ways)
}

fn is_same_deed(said: &(usize, Deed<'_>), done: &Act) -> bool {
    *said == (done.fighter, done.name.as_deref().map_or(Deed::Pass, Deed::Move))
}

fn has_deeds(step: &Step<'_>, child: &Child) -> bool {
    step.deeds.len() == child.acts.len()
        && child.acts.iter().all(|done| step.deeds.iter().any(|said| is_same_deed(said, done)))
}

fn fits(fight: &Encounter, step: &Step<'_>, before: &Node, child: &Child) -> bool {
    let has_outcome = match step.is_effective() {
        Some(is_effective) => is_effective == child.is_hit(),
        // A book's step that lists changes would have been verbatim, had they been right.
        None => fight.as_duel().is_some() || !step.lists_changes(),
    };
    let loss = |&at: &usize| before.hp(fight, at).saturating_sub(child.node.hp(fight, at));
    let taken: u32 = child.acts.iter().flat_map(|act| &act.targets).map(loss).sum();
    let dealt: u64 = child.acts.iter().map(|act| act.damage).sum();
    let has_damage =
        step.damage().is_none_or(|said| !child.is_hit() || said == taken || dealt == said.into());
    has_deeds(step, child) && (child.is_pass() || (has_outcome && has_damage))
}

/// Why a step is none of the `options`.
fn objection(
    fight: &Encounter,
    step: &Step<'_>,
    level: u32,
    options: &[(&Node, &Child)],
) -> String {
    let all = || options.iter().map(|option| option.1);
    let Some(first) = all().next() else { return "the fight is already over".into() };
    for said @ &(fighter, deed) in &step.deeds {
        let acts = |child: &Child| child.acts.iter().any(|done| done.fighter == fighter);
        let Some((node, _)) = options.iter().find(|option| acts(option.1)) else {
            return format!("it is {}'s turn", fight.name(first.acts[0].fighter));
        };
        if all().any(|child| child.acts.iter().any(|done| is_same_deed(said, done))) {
            continue;
        }
        let (name, unusable) =
            (fight.name(fighter), node.unusable(fight, fighter).unwrap_or_default());
        return match deed {
            Deed::Unknown => format!("{name} has no such move"),
            Deed::Pass => format!("{name} has a usable move"),
            Deed::Move(used) => match unusable.iter().find(|(other, _)| other == used) {
                Some((_, why)) => format!("{name} cannot use {used} at level {level}: {why}"),
                None => format!("{name}'s script does not pick {used} here"),
            },
        };
    }
    let can_be = |is_hit| all().any(|child| has_deeds(step, child) && child.is_hit() == is_hit);
    match step.is_effective() {
        Some(false) if !can_be(false) => "it cannot miss",
        Some(true) if !can_be(true) => "it cannot hit",
        _ => "it cannot turn out that way",
    }
    .into()
}
