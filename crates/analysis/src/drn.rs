//! A fight as an explicit model for the Storm model checker.

use std::io::{self, BufWriter, Write};

use battle_core::{Battle, Encounter, End, Error, Job, Refill, Setup, Side};
use battle_solve::Player;
use battle_solve::lattice::{Kind, Lattice, Listing, Unscripted};

use crate::duel::size::spread;
use crate::options::OddsOptions;

/// The last four states. They are there even if nothing leads to them, so that every label exists.
const ENDS: [(End, &str); 4] = [
    (End::Win(Player::First), "first_wins"),
    (End::Win(Player::Second), "second_wins"),
    (End::Tie, "both_fall"),
    (End::TimeUp, "time_up"),
];

/// Writes every position of a fight in Storm's DRN format: a DTMC under scripted play, and an MDP
/// with one side optimal. Of `options`, only `play` and `limits` count.
///
/// The labels are `init`, `first_wins`, `second_wins`, `both_fall` and `time_up`, and the reward
/// model `levels` counts picks. A fight that does not fit is refused before anything is written;
/// the inner result is that of writing.
pub fn export_drn(
    encounter: &Encounter,
    options: &OddsOptions,
    out: &mut dyn Write,
) -> Result<io::Result<()>, Error> {
    let optimal = options.optimal();
    if optimal == [true; 2] {
        let problem = "DRN has no kind of model in which both sides play optimally";
        return Err(Error::invalid(problem, "let one side play by its script"));
    }
    if let Some(name) = encounter.as_duel().and_then(hoarder) {
        let problem =
            format!("{name} can raise PP for ever, and a model needs finitely many states");
        return Err(Error::invalid(problem, "set a PP ceiling with --max-pp"));
    }
    let mut question = options.limits.for_solver();
    question.max_positions = u32::MAX - ENDS.len() as u32;
    let setup = Setup::new(encounter.opening(), optimal);
    let (chooser, out) = (Side::BOTH.into_iter().find(|&side| optimal[side]), BufWriter::new(out));
    let out = std::cell::RefCell::new(out);
    encounter.solve_from(setup, Job::Export, &options.limits, |dense| {
        let lattice = Unscripted(dense);
        let listing = Listing::whole(&lattice, &question)?;
        Ok(write_model(&listing, chooser, &mut *out.borrow_mut()))
    })
}

/// A fighter whose PP matters, and can grow for as long as both care to do no harm.
fn hoarder(battle: &Battle) -> Option<&str> {
    let can_idle = |side: Side, least_gain| {
        battle.fighter(side).attacks().iter().any(|attack| {
            attack.spec().pp >= least_gain && attack.outcomes().iter().any(|it| it.damage == 0)
        })
    };
    let is_free = battle.rules().max_pp.is_none() && battle.rules().refill == Refill::Always;
    let hoards = |&side: &Side| {
        is_free && spread(battle, side).can_hoard && can_idle(side, 1) && can_idle(side.foe(), 0)
    };
    Side::BOTH.into_iter().find(hoards).map(|side| battle.fighter(side).name())
}

fn write_model<L: Lattice>(
    listing: &Listing<'_, L, f64>,
    chooser: Option<Side>,
    out: &mut impl Write,
) -> io::Result<()> {
    let going = || (0..listing.count()).filter(|&at| !matches!(listing.kind(at), Kind::End(_)));
    let mut states = vec![0; listing.count() as usize];
    going().zip(0..).for_each(|(at, state)| states[at as usize] = state);
    let first_end = going().count();
    let state_of = |at: u32| match listing.kind(at) {
        Kind::End(end) => first_end + ENDS.iter().position(|one| one.0 == end).unwrap_or(0),
        _ => states[at as usize],
    };
    let actions = |at| {
        let mut last = None;
        listing.edges(at).filter(|(_, flow)| last.replace(flow.option) != Some(flow.option)).count()
    };
    let choices = if chooser.is_some() { going().map(actions).sum() } else { first_end };

    let (kind, query) = if chooser.is_some() { ("MDP", "Pmax") } else { ("DTMC", "P") };
    let goal = ENDS[chooser.map_or(0, |side| side as usize)].1;
    writeln!(out, "// A fight, position by position. Check: {query}=? [F \"{goal}\"]")?;
    writeln!(out, "@type: {kind}\n@parameters\n\n@reward_models\nlevels")?;
    writeln!(out, "@nr_states\n{}", first_end + ENDS.len())?;
    writeln!(out, "@nr_choices\n{}\n@model", choices + ENDS.len())?;

    let init = |state| if state == state_of(0) { " init" } else { "" };
    let mut edges = Vec::new();
    for (state, at) in going().enumerate() {
        let levels = u8::from(listing.kind(at) == Kind::Choice);
        writeln!(out, "state {state} [{levels}]{}", init(state))?;
        edges.clear();
        edges.extend(listing.edges(at).map(|(to, flow)| (flow.option, state_of(to), flow.chance)));
        edges.sort_by_key(|&(option, to, _)| (option, to));
        for (action, edges) in edges.chunk_by(|a, b| a.0 == b.0).enumerate() {
            writeln!(out, "\taction {action} [0]")?;
            for same in edges.chunk_by(|a, b| a.1 == b.1) {
                let chance = same.iter().map(|edge| edge.2).sum::<f64>().min(1.0);
                writeln!(out, "\t\t{} : {chance}", same[0].1)?;
            }
        }
    }
    for (state, (_, label)) in (first_end..).zip(ENDS) {
        writeln!(out, "state {state} [0]{} {label}", init(state))?;
        writeln!(out, "\taction 0 [0]\n\t\t{state} : 1")?;
    }
    out.flush()
}
