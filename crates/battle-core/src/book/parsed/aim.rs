//! The words of the columns Target and Trigger.

use battle_formula::{Mistake, name_key};

use crate::encounter::group::MAX_FIGHTERS;
use crate::encounter::moves::{Aim, Among, Cue, Moment, Select, Whose};
use crate::entry::Entry;

/// What the Trigger column makes of a row.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Choice,
    /// A move that only `then` can reach.
    Sequel,
    Trigger(Cue),
}

const MOMENTS: [(&str, Moment); 8] = [
    ("start", Moment::Start),
    ("end", Moment::End),
    ("hit", Moment::Hit),
    ("fall", Moment::Fall),
    ("down", Moment::Down),
    ("fightstart", Moment::FightStart),
    ("roundstart", Moment::RoundStart),
    ("roundend", Moment::RoundEnd),
];

/// The first so many moments can be another fighter's.
const SHARED_MOMENTS: usize = 4;

/// Each kind of target, with its word for one and for several.
const KINDS: [(Among, [&str; 2]); 5] = [
    (Among::Foes, ["foe", "foes"]),
    (Among::Allies, ["ally", "allies"]),
    (Among::Reserves, ["reserve", "reserves"]),
    (Among::Fallen, ["fallenally", "fallenallies"]),
    (Among::Team, ["teammate", "teammates"]),
];

/// The value after whichever word a text starts with, and the rest of it.
fn strip<'t, T: Copy>(text: &'t str, words: &[(&str, T)], otherwise: T) -> (T, &'t str) {
    let found = words.iter().find_map(|&(word, value)| Some((value, text.strip_prefix(word)?)));
    found.unwrap_or((otherwise, text))
}

pub fn role(entry: &Entry) -> Result<Role, Mistake> {
    let key = name_key(&entry.text);
    let (whose, word) = strip(&key, &[("ally", Whose::Ally), ("foe", Whose::Foe)], Whose::Own);
    let known = if whose == Whose::Own { &MOMENTS[..] } else { &MOMENTS[..SHARED_MOMENTS] };
    let cue = known.iter().find(|known| known.0 == word).map(|&(_, moment)| Cue { whose, moment });
    cue.map(Role::Trigger).or((key == "then").then_some(Role::Sequel)).ok_or_else(|| {
        let cure = "write start, end, hit or fall, each perhaps after ally or foe; or down, \
                    fight start, round start, round end or then";
        entry.mistake("this is not a trigger", cure)
    })
}

pub fn aim(entry: &Entry) -> Result<Aim, Mistake> {
    // The key drops the sign of `-2` and the point of `1.5`.
    let is_plain = entry
        .text
        .split(char::is_alphabetic)
        .next()
        .is_some_and(|it| !it.contains(['-', '.', ',', '/']));
    read_aim(&name_key(&entry.text)).filter(|_| is_plain).ok_or_else(|| {
        let cure = "write self, or foe, ally, reserve, fallen ally or teammate, like weakest foe, \
                    all foes, preferred ally, 2 strongest allies or first foe per hit";
        entry.mistake("this is not a target", cure)
    })
}

fn read_aim(key: &str) -> Option<Aim> {
    let kind =
        |word: &str, form: usize| KINDS.iter().find(|kind| kind.1[form] == word).map(|kind| kind.0);
    if key == "self" {
        return Some(Aim { among: Among::User, ..Aim::default() });
    } else if let Some(among) = key.strip_prefix("all").and_then(|whom| kind(whom, 1)) {
        return Some(Aim { among, count: MAX_FIGHTERS, ..Aim::default() });
    } else if let Some(among) = key.strip_prefix("preferred").and_then(|whom| kind(whom, 0)) {
        return Some(Aim { among, is_weighed: true, ..Aim::default() });
    }
    let (digits, rest) = key.split_at(key.find(|c: char| !c.is_ascii_digit())?);
    let count =
        if digits.is_empty() { 1 } else { digits.parse().ok().filter(|&count| count > 0)? };
    let rules =
        [("weakest", Select::Weakest), ("strongest", Select::Strongest), ("first", Select::First)];
    let (select, rest) = strip(rest, &rules, Select::Any);
    let whom = rest.strip_suffix("perhit").filter(|_| count == 1);
    let among = kind(whom.unwrap_or(rest), usize::from(count > 1))?;
    Some(Aim { among, select, count, is_per_hit: whom.is_some(), is_weighed: false })
}
