//! A level's [chronicle](super::chronicle) in words.

use super::chronicle::{Act, Beat, MAX_BEATS, Row};
use super::gambit::Turnout;
use super::program::Holds;
use super::register::INCOMING;
use super::tree::Deed;
use super::{Encounter, Side};

/// One thing that happened.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Line {
    /// Whose doing it is, or to whom it happened.
    pub side: Option<Side>,
    /// Like `Troll's Regenerate: +10 HP`.
    pub text: String,
}

/// How a level turned out, with no trigger netted into a move.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Telling {
    /// If one fighter picked, what its move itself did: `-7 HP`, `miss`, or nothing.
    pub result: String,
    /// Each other move, trigger, draw, swap and fall, in order.
    pub lines: Vec<Line>,
    /// Someone fell.
    pub has_fall: bool,
}

impl Encounter {
    /// An outcome in words.
    pub fn tell_turnout(&self, turnout: &Turnout) -> Telling {
        let (deeds, beats): (Vec<_>, _) =
            (turnout.step.deeds.iter().flatten().collect(), &turnout.chronicle.0);
        let made_by = |deed: &Deed, act: &Act| {
            act.author.fighter == deed.fighter && Some(act.author.row) == deed.index.map(Row::Move)
        };
        let mut telling = Telling::default();
        for beat in beats {
            match (beat, &deeds[..]) {
                (Beat::Act(act), [deed]) if made_by(deed, act) => {
                    telling.result = self.tell_changes(act, self.subject_of(deed), turnout);
                }
                _ => telling.lines.extend(self.tell_beat(beat, turnout)),
            }
            telling.has_fall |= matches!(beat, Beat::Fall(_));
        }
        let is_whole = beats.len() < MAX_BEATS && !self.is_under_way(&turnout.step.position);
        for deed in deeds.iter().filter(|_| deeds.len() > 1) {
            let is_made =
                beats.iter().any(|beat| matches!(beat, Beat::Act(act) if made_by(deed, act)));
            let name = self.name(deed.fighter);
            let text = match self.move_name(deed) {
                None => format!("{name} passed"),
                Some(lost) if is_whole && !is_made => format!("{name} never got to use {lost}"),
                Some(_) => continue,
            };
            telling.lines.push(self.line(deed.fighter, text));
        }
        if beats.len() >= MAX_BEATS {
            telling.lines.push(Line { side: None, text: "More happens than can be listed".into() });
        }
        telling
    }

    fn line(&self, fighter: usize, text: String) -> Line {
        Line { side: Some(self.side_of(fighter)), text }
    }

    fn tell_beat(&self, beat: &Beat, turnout: &Turnout) -> Option<Line> {
        let program = self.program();
        Some(match *beat {
            Beat::Act(ref act) => self.line(act.author.fighter, self.tell_act(act, turnout)?),
            Beat::Fall(fighter) => self.line(fighter, format!("{} falls", self.name(fighter))),
            Beat::Swap { out, into } => {
                self.line(into, format!("{} comes in for {}", self.name(into), self.name(out)))
            }
            Beat::Cards { fighter, is_draw, ref counts } => {
                let moves = &program.fighters[fighter].moves;
                let cards =
                    counts.iter().map(|&(card, count)| format!("{count} {}", moves[card].name));
                let verb = if is_draw { "draws" } else { "discards" };
                self.line(
                    fighter,
                    format!("{} {verb} {}", self.name(fighter), Vec::from_iter(cards).join(", ")),
                )
            }
            Beat::Leg(leg) => {
                let [won, next] = [leg - 1, leg].map(|at| &program.legs[at].name);
                Line { side: None, text: format!("{won} is won, and {next} begins") }
            }
        })
    }

    /// A trigger whose changes cancel out is not told.
    fn tell_act(&self, act: &Act, turnout: &Turnout) -> Option<String> {
        let fighter = act.author.fighter;
        let (told, subject) = match act.author.row {
            Row::Move(index) => {
                let deed = Deed {
                    fighter,
                    index: Some(index),
                    targets: act.struck,
                    effective: false,
                    has_missed: false,
                };
                (self.tell(&deed), self.subject_of(&deed))
            }
            Row::Trigger { .. } if act.changes.is_empty() && act.readied.is_empty() => return None,
            Row::Trigger { account: Some(account), .. } => {
                let [_, name] = &self.program().accounts[account as usize];
                (format!("{}'s {name}", self.name(fighter)), Some(fighter))
            }
            Row::Trigger { account: None, .. } => {
                (format!("{}, before the fight", self.name(fighter)), Some(fighter))
            }
        };
        let changes = self.tell_changes(act, subject, turnout);
        Some(if changes.is_empty() { told } else { format!("{told}: {changes}") })
    }

    /// A stat with no name before it is the subject's.
    fn tell_changes(&self, act: &Act, subject: Option<usize>, turnout: &Turnout) -> String {
        let (program, author) = (self.program(), act.author);
        let amount_in = |index| Some(act.changes.iter().find(|change| change.0 == index)?.1);
        let changes = self.shown().filter_map(|(fighter, index, name)| {
            let told = match (program.registers[index].holds, amount_in(index)?) {
                (Holds::InReserve(_), ..0) => "comes in".into(),
                (Holds::InReserve(_), _) => "goes into reserve".into(),
                (Holds::Text, text) => format!("{name} \"{}\"", program.text(text)),
                (_, amount) => format!("{amount:+} {name}"),
            };
            Some((fighter, told))
        });
        let mut changes: Vec<_> = changes.collect();
        changes.sort_by_key(|&(fighter, _)| Some(fighter) != subject);
        let by_fighter = changes.chunk_by(|a, b| a.0 == b.0).map(|own| {
            let amounts = Vec::from_iter(own.iter().map(|(_, told)| told.as_str())).join(", ");
            if Some(own[0].0) == subject {
                amounts
            } else {
                format!("{} {amounts}", self.name(own[0].0))
            }
        });
        let is_miss = matches!(author.row, Row::Move(_)) && turnout.missed.has(author.fighter);
        let blow = amount_in(INCOMING).map(|by| {
            format!("the blow deals {} {}", by.abs(), if by < 0 { "less" } else { "more" })
        });
        let moves = &program.fighters[author.fighter].moves;
        let readied =
            act.readied.iter().map(|&index| format!("readies {}", moves[index as usize].name));
        let parts =
            is_miss.then(|| "miss".into()).into_iter().chain(by_fighter).chain(blow).chain(readied);
        Vec::from_iter(parts).join("; ")
    }
}
