//! What has been learnt of a fight: how to pick, and what a position is worth.

use std::ops::Range;

use battle_core::{Encounter, Offer, Senses, Turn};
use battle_solve::learning::{Inputs, Network, Trace};
use battle_solve::sampling::Luck;

/// How much likelier than any other an option of the script's is at first, as a logarithm.
const SCRIPT_LEAD: f32 = 2.0;

/// The work of reading one input, and of listing and weighing one option.
const INPUT_WORK: u64 = 8;
const OPTION_WORK: u64 = 70;

pub(crate) struct Mind {
    pub senses: Senses,
    /// Each option's liking, of which its chance is the softmax.
    pub actor: Network,
    /// The position's worth to the first side, and each option's gain over that for its own.
    pub critic: Network,
    /// The critic's tag for the position itself.
    pub position: [(u32, f32); 1],
    /// What the critic's worths are shares of.
    pub scale: f64,
    /// Worths are sure to lie from -1 to 1.
    pub is_bounded: bool,
    /// Whether the critic learns the options' gains, which only finding rules needs.
    pub weighs_options: bool,
}

/// One pick as a mind sees it. It is reused, so that its lists are too.
#[derive(Default)]
pub(crate) struct View {
    pub inputs: Inputs,
    pub options: Vec<Offer>,
    tags: Inputs,
    spans: Vec<Range<usize>>,
    /// By option.
    pub likings: Vec<f32>,
    pub shares: Vec<f32>,
    pub work: u64,
}

impl View {
    pub fn tags(&self, option: usize) -> &[(u32, f32)] {
        &self.tags[self.spans[option].clone()]
    }

    /// The option that is liked most, or the first of equals.
    pub fn favourite(&self) -> usize {
        (0..self.likings.len())
            .rev()
            .max_by(|&a, &b| self.likings[a].total_cmp(&self.likings[b]))
            .unwrap_or(0)
    }

    /// An option, by its share.
    pub fn draw(&self, luck: &mut Luck) -> usize {
        luck.weighted(self.shares.iter().map(|&share| share.into())).unwrap_or(0)
    }

    /// Leaves only one option on offer.
    pub fn insist(&self, option: usize, offers: &mut Vec<Offer>) -> bool {
        offers.clear();
        offers.push(self.options[option]);
        offers[0].weight = 1.0;
        true
    }
}

impl Mind {
    pub fn new(fight: &Encounter, scale: f64, luck: &mut Luck) -> Self {
        let senses = fight.senses();
        let ([inputs, tags], active) = (senses.size(), 4 + 3 * fight.fighters().len().min(16));
        let mut actor = Network::new([inputs, tags], active, luck);
        actor.set_bias(0, SCRIPT_LEAD);
        let critic = Network::new([inputs, tags + 1], active, luck);
        Self {
            senses,
            actor,
            critic,
            position: [(tags as u32, 1.0)],
            scale,
            is_bounded: fight.goal().is_none(),
            weighs_options: false,
        }
    }

    pub fn read(&self, turn: &Turn<'_>, view: &mut View) {
        view.inputs.clear();
        self.senses.read(turn, &mut view.inputs);
        view.work += view.inputs.len() as u64 * INPUT_WORK + Network::work(view.inputs.len());
    }

    /// Tags the view's options.
    pub fn tag(&self, turn: &Turn<'_>, view: &mut View) {
        view.tags.clear();
        view.spans.clear();
        for option in &view.options {
            let first = view.tags.len();
            self.senses.tag(turn, option, &mut view.tags);
            view.spans.push(first..view.tags.len());
        }
        view.work += OPTION_WORK * view.options.len() as u64;
    }

    /// Lists the options, and unless there is no choice, reads the position and weighs them.
    pub fn weigh(&self, turn: &Turn<'_>, offers: &[Offer], view: &mut View) -> Option<Trace> {
        self.senses.options(turn, offers, &mut view.options);
        view.work += OPTION_WORK;
        view.likings.clear();
        view.shares.clear();
        if view.options.len() < 2 {
            view.likings.resize(view.options.len(), 0.0);
            view.shares.resize(view.options.len(), 1.0);
            return None;
        }
        self.read(turn, view);
        self.tag(turn, view);
        let trace = self.actor.trace(&view.inputs);
        for option in 0..view.options.len() {
            view.likings.push(self.actor.output(&trace, view.tags(option)));
        }
        let most = view.likings[view.favourite()];
        view.shares.extend(view.likings.iter().map(|liking| (liking - most).max(-30.0).exp()));
        let all: f32 = view.shares.iter().sum();
        view.shares.iter_mut().for_each(|share| *share /= all);
        Some(trace)
    }

    /// What a position is worth to the first side.
    pub fn worth(&self, trace: &Trace) -> f32 {
        let output = self.critic.output(trace, &self.position);
        if self.is_bounded { output.clamp(-10.0, 10.0).tanh() } else { output }
    }
}
