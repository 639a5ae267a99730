//! What the page says of a duel.

use battle_analysis::{
    Guide, Odds, OddsOptions, Summary, count, odds, state_odds, without_each_attack, work_of_odds,
};
use battle_core::plan::Plan;
use battle_core::{Attack, Battle, Error, Job, Limit, Pair, Refill, Side};
use battle_search::{Tie, WinError, WinSearch};

use super::embedded::{DEFAULT_DEPTH, Extent, MAX_SIZE, Prospects, embed, is_fine};
use super::figure::{Figures, ROUGH, percent};
use super::frame::{Frame, WHAT_PP_IS};
use super::sections::{CLASSES, Sections, WORTH_HEAD, row_for, table};
use super::stage::{DuelStage, Moment, Stage};
use super::{PageOptions, has_best_play};
use crate::Style;
use crate::markup::escape;
use crate::words::names;

/// The most states and edges in the whole levels of an explorer of the default depth.
const COMFORTABLE_SIZE: (u64, u64) = (2_000, 8_000);

/// How many levels the table of tree growth covers.
const GROWTH_LEVELS: u32 = 16;

/// The odds from all positions at once may take twice the work of the page's other odds, and always
/// this much. A fight that needs more memory than this for them is far too slow as well.
const BRIEF_WORK: u64 = 50_000_000;
const SHARED_MEMORY: u64 = 256 << 20;

/// A page about the battle: its odds, its fighters, and an explorer.
pub fn page(battle: &Battle, asked: &PageOptions, style: &Style) -> Result<String, Error> {
    let PageOptions { depth, play, ref limits } = *asked;
    check_depth(battle, asked)?;
    let options = asked.for_odds();
    let odds = odds(battle, &options)?;
    let wins = Side::BOTH.map(|side| -> Result<_, WinError> {
        Ok(WinSearch::new(battle, side, limits)?.easiest(Tie::MostProbable)?)
    });
    // A fighter may have a thousand attacks, so the runs without each share the work.
    let attacks: usize = Side::BOTH.iter().map(|&side| battle.fighter(side).attacks().len()).sum();
    let mut shared = options;
    shared.limits.max_work /= attacks.div_ceil(4).max(1) as u64;
    let mut rough = shared;
    rough.tolerance = Some(ROUGH);
    let without = without_each_attack(battle, &rough)?;

    let guide = has_best_play(play).then(|| Guide::new(battle, &shared).ok()).flatten();
    let is_unguided = has_best_play(play) && guide.is_none();
    let (stage, figures) = (DuelStage::new(battle, guide.as_ref(), limits), Figures::new(style));
    let known_wins = wins.each_ref().map(|win| {
        let steps = &win.as_ref().ok().filter(|_| guide.is_none())?.steps;
        let mut moment = stage.start();
        let moments = steps.iter().map(|&step| {
            let mut children = battle.children(moment.state, moment.level);
            let (_, state) = children.find(|(branch, _)| branch.action() == step)?;
            moment = Moment { level: moment.level + 1, state, square: None };
            Some(moment)
        });
        moments.collect()
    });
    let at_random = PageOptions { limits: *limits, ..PageOptions::default() }.for_odds();
    let explored = is_unguided.then(|| battle_analysis::odds(battle, &at_random)).transpose()?;
    let extent = Extent { depth, comfortable: COMFORTABLE_SIZE, limits: *limits };
    let prospects = |moments: &[Moment], on_stories: &[usize]| match &guide {
        Some(guide) => {
            let each = moments.iter().map(|it| it.square.map(|at| guide.chances(at as usize)));
            Prospects { chances: each.collect(), runs: None }
        }
        None => prospects((battle, &stage), (moments, on_stories), attacks, asked),
    };
    let both = (&odds, explored.as_ref().unwrap_or(&odds));
    let embedded = embed(&stage, (both, figures), &extent, &known_wins, prospects)?;

    let page = Sections { sides: names(battle), figures };
    let wins = wins.map(|win| {
        let win = win?;
        let steps = win.steps.iter().map(|&step| (step.side, battle.describe(step)));
        Ok((steps.collect(), win.probability))
    });
    let frame = Frame {
        habit: "picks at random among the attacks that it can use",
        rules: rules(&page, battle),
        fighters: fighters(&page, battle, &odds, &without),
        play,
        is_unguided,
        odds: &odds,
        wins,
        growth: count(battle, GROWTH_LEVELS, limits),
        embedded,
    };
    Ok(frame.render(&page))
}

/// Refuses at once a depth that would not fit.
fn check_depth(battle: &Battle, asked: &PageOptions) -> Result<(), Error> {
    let (states, edges) = if asked.depth.is_some() { MAX_SIZE } else { COMFORTABLE_SIZE };
    let wanted = asked.depth.unwrap_or(DEFAULT_DEPTH);
    let deepest = Plan::deepest_within(battle, wanted, states, edges, &asked.limits)?;
    if asked.depth.is_some() && deepest < wanted {
        return Err(Error::refused(Job::Explorer, Limit::States(states)));
    }
    Plan::new(battle, deepest, &asked.limits, None).map(drop)
}

/// The odds under random play from every position at once. If that would cost far more than the
/// rest of the page, they are solved one by one for some of those on the stories.
fn prospects(
    (battle, stage): (&Battle, &DuelStage<'_>),
    (moments, on_stories): (&[Moment], &[usize]),
    attacks: usize,
    asked: &PageOptions,
) -> Prospects {
    let mut limits = asked.limits;
    if asked.depth.is_none() {
        let work = work_of_odds(battle, ROUGH, &limits).saturating_mul(2 * (attacks as u64 + 1));
        limits.max_work = limits.max_work.min(work.max(BRIEF_WORK));
        limits.max_memory = limits.max_memory.min(SHARED_MEMORY);
    }
    let states: Vec<_> = moments.iter().map(|moment| (moment.level, moment.state)).collect();
    let all = state_odds(battle, &states, ROUGH, &limits).ok();
    if let Some(all) = all.filter(|all| all.iter().all(is_fine)) {
        return Prospects { chances: all.into_iter().map(Some).collect(), runs: None };
    }
    let (mut chances, solves) = (vec![None; moments.len()], 3 * (attacks + 1));
    let mut options = OddsOptions::default();
    (options.limits, options.tolerance) = (asked.limits, Some(ROUGH));
    options.limits.max_work /= solves as u64;
    for &place in on_stories.iter().step_by(on_stories.len().div_ceil(solves)) {
        options.level = moments[place].level;
        let solved = stage.taken_up_at(&moments[place]).and_then(|later| odds(&later, &options));
        chances[place] = solved.ok().map(|odds| odds.chances);
    }
    Prospects { chances, runs: None }
}

fn rules(page: &Sections<'_>, battle: &Battle) -> Vec<String> {
    let mut rules = vec![format!(
        "{} moves first, and then they take turns until one has no <b>HP</b> (hit points) left. \
         Each turn is one <b>level</b> of the fight's tree.",
        page.name(battle.actor(0))
    )];
    let attacks = || Side::BOTH.iter().flat_map(|&side| battle.fighter(side).attacks());
    let mut pp = WHAT_PP_IS.to_owned();
    if attacks().all(|attack| attack.spec().pp == 0) {
        pp += " No attack here costs any.";
    } else if attacks().all(|attack| attack.spec().pp <= 0) {
        pp += " Nothing here gives PP back, and a fighter with no attack to use passes.";
    } else if let Some(most) = battle.rules().max_pp {
        pp += &format!(" Nobody can hold more than {most}.");
    }
    rules.push(pp);
    if let Some(refill) = attacks().find(|attack| attack.is_refill()) {
        let when = match battle.rules().refill {
            Refill::WhenForced => "only when no other attack can be used",
            _ => "like any other, even with plenty of PP in hand",
        };
        let name = escape(refill.name());
        rules.push(format!(
            "An attack that only gains PP, such as <bdi>{name}</bdi>, can be picked {when}."
        ));
    }
    rules
}

fn fighters(
    page: &Sections<'_>,
    battle: &Battle,
    odds: &Odds,
    without: &Pair<Vec<Summary>>,
) -> String {
    let card = |side: Side| {
        let fighter = battle.fighter(side);
        let attacks = fighter.attacks().iter().map(|attack| {
            let spec = attack.spec();
            let (accuracy, damage) = (page.figures.exact(&spec.accuracy).html(), damage(attack));
            format!(
                "{}<td>{}{}</td><td>{accuracy}</td><td>{damage}</td><td>{}</td></tr>",
                row_for(attack.name()),
                if spec.pp > 0 { "+" } else { "" },
                spec.pp,
                spec.first_usage
            )
        });
        let worths = fighter.attacks().iter().zip(&without[side]).map(|(attack, without)| {
            format!("{}{}</tr>", row_for(attack.name()), page.worth(side, odds, without))
        });
        format!(
            r#"<div class="card"><h3 class="{}">{}</h3><p>{} HP, {} PP</p>{}<h4>How much each attack matters</h4>{}</div>"#,
            CLASSES[side],
            page.name(side),
            fighter.hp(),
            fighter.pp(),
            table(
                "attacks",
                "<th>Attack</th><th>PP</th><th>Hits</th><th>Damage</th><th>From level</th>",
                attacks
            ),
            table("without", &format!("<th>Attack</th>{WORTH_HEAD}"), worths),
        )
    };
    Side::BOTH.map(card).concat()
}

fn damage(attack: &Attack) -> String {
    let spec = attack.spec();
    if spec.crit_chance.is_zero() {
        return spec.damage.to_string();
    }
    let multiplier = spec.crit_multiplier.to_f64().value();
    let chance = escape(&percent(spec.crit_chance.to_f64()));
    format!("{} <small>{chance} crit, ×{multiplier}</small>", spec.damage)
}
