//! `Melee Weapon Attack: +4 to hit, reach 5 ft., one target. Hit: …`

use super::cursor::Cursor;
use super::{Reading, gist, needed_state, save};
use crate::name;
use crate::strike::{Damage, MAX_DAMAGE_PARTS, Strike};

pub fn read(whole: &str, has_both_hands: bool) -> Option<Reading> {
    let mut text = Cursor { rest: whole };
    let head = text.take(pattern!(r"^([a-z ]*attack)[:.]? ([+-] ?\d\d?) to hit(.*?)\bhit: ?"))?;
    let bonus = head[2].replace(' ', "").parse().ok()?;
    let needs = needed_state(&head[3]);
    let any_one = pattern!(r"\bone (target|creature)( in the \w+'s space)?[. ]*$|^[., ]*$");
    let mut left_out = Vec::new();
    if needs.is_none() && !any_one.is_match(&head[3]) {
        left_out.push("whom it can target".into());
    }
    let damage = damage(&mut text, has_both_hands, &mut left_out);
    let save = text.attempt(save::read_rider);
    left_out.extend(gist::of(whole, text.rest));
    let strike = Strike::Attack { bonus, is_weapon: !head[1].contains("spell"), damage, save };
    let deals_damage = strike.parts().next().is_some();
    deals_damage.then_some(Reading { strike, needs, left_out })
}

fn damage(text: &mut Cursor, has_both_hands: bool, left_out: &mut Vec<String>) -> Vec<Damage> {
    let mut parts = Vec::new();
    let mut next = text.sure_damage();
    while let Some(mut part) = next {
        while let Some(other) = text.attempt(alternative) {
            let two_hands =
                pattern!(r"^ if (used|wielded) with two hands( to make a melee attack)?");
            let half_hp = pattern!(r"^ if the \w+ has half (of )?its hit points or fewer");
            let is_like = other.kind == part.kind;
            if is_like && text.take(two_hands).is_some() {
                part = if has_both_hands { other } else { part };
            } else if is_like && text.take(half_hp).is_some() {
                part.at_half_hp = Some(other.dice);
            } else if let Some(proviso) = text.take(pattern!(r"^[^,.]*")) {
                left_out.push(name::label(&format!("other damage{}", &proviso[0])));
            }
        }
        parts.push(part);
        next = if parts.len() < MAX_DAMAGE_PARTS { text.extra_damage() } else { None };
    }
    parts
}

/// `, or 8 (1d10 + 3) slashing damage`, up to the words that say when.
fn alternative(text: &mut Cursor) -> Option<Damage> {
    text.take(pattern!(r"^(?: in melee)?(?:,? or |, )"))?;
    text.damage()
}
