//! The duel that a book is, if it says no more than attack files could.

use battle_formula::{Kind, Number};

use super::Parsed;
use super::fighters::FighterRow;
use super::moves::{MoveRow, Odds, Role};
use super::spelling::Written;
use crate::encounter::moves::Among;
use crate::encounter::program::FightRules;
use crate::{Attack, AttackSpec, Battle, Damage, Fighter, Pair, Probability, Refill, Rules};

impl Parsed {
    /// The duel between two rows, starting with this much HP and PP, if they make one.
    pub fn duel(
        &self,
        rows: Pair<&FighterRow>,
        starts: Pair<[i64; 2]>,
        refill: Refill,
    ) -> Option<Battle> {
        let FightRules {
            is_simultaneous: false,
            is_timed: false,
            defers_casualties: false,
            rolls_each_round: _,
            rounds: None,
        } = self.rules
        else {
            return None;
        };
        let [a, b] = [0, 1].map(|side| self.duellist(rows[side], starts[side]));
        let max_pp = rows[0].max("pp").map(u32::try_from).transpose().ok()?;
        (rows[0].max("pp") == rows[1].max("pp")).then_some(())?;
        Battle::new([a?, b?], Rules { refill, max_pp }).ok()
    }

    fn duellist(&self, row: &FighterRow, [hp, pp]: [i64; 2]) -> Option<Fighter> {
        let is_plain =
            row.billing.side == row.billing.name && row.min("hp") == 0 && row.min("pp") == 0;
        is_plain.then_some(())?;
        let attacks = self.moves_of(&row.billing).into_iter().map(attack).collect::<Option<_>>()?;
        Fighter::new(&row.billing.name, hp.try_into().ok()?, attacks)
            .ok()?
            .with_pp(pp.try_into().ok()?)
            .ok()
    }
}

fn attack(row: &MoveRow) -> Option<Attack> {
    // All fields are named, so that a new one cannot be overlooked.
    let MoveRow {
        row: _,
        name,
        entry: _,
        owners: _,
        role: Role::Choice,
        when: None,
        uses: None,
        cards: None,
        cooldown: 0,
        pp,
        first_usage,
        aim,
        weight,
        prefer,
        priority: _,
        hits,
        roll: None,
        accuracy,
        crit_chance,
        damage,
        crit_multiplier,
        heal: None,
        on_hit: None,
        on_miss: None,
        effect: None,
        values: _,
    } = row
    else {
        return None;
    };
    let is_blank_or = |cell, default| number(cell, default) == Some(Number::whole(default));
    (aim.among == Among::Foes
        && is_blank_or(weight, 1)
        && is_blank_or(prefer, 0)
        && is_blank_or(hits, 1))
    .then_some(())?;
    let damage = match (number(damage, 0), damage) {
        (Some(fixed), _) => {
            Damage::fixed(fixed.to_i64().filter(|_| fixed.is_whole())?.try_into().ok()?)
        }
        (None, cell) => rolled_damage(cell.as_ref()?)?,
    };
    let mut spec = AttackSpec::new(name, damage);
    (spec.pp, spec.first_usage) = (i32::try_from(*pp).ok()?, *first_usage);
    spec.accuracy = share(accuracy, Number::ONE)?;
    spec.crit_chance = share(crit_chance, Number::ZERO)?;
    if !spec.crit_chance.is_zero() {
        spec.crit_multiplier = number(crit_multiplier, 2)?.to_big();
    }
    Attack::new(spec).ok()
}

/// An attack file reads `..` as a dash, so it would take the range `d4..6` for `d4-6`.
fn rolled_damage(cell: &Written) -> Option<Damage> {
    let is_number = |end: &battle_formula::Expr| matches!(end.kind, Kind::Number(_));
    let is_other_range =
        matches!(&cell.expr.kind, Kind::Range(ends) if !ends.iter().all(is_number));
    Damage::parse(&cell.entry.text).ok().filter(|_| !is_other_range)
}

fn number(cell: &Option<Written>, if_blank: i64) -> Option<Number> {
    match cell.as_ref().map(|cell| &cell.expr.kind) {
        None => Some(Number::whole(if_blank)),
        Some(Kind::Number(number)) => Some(*number),
        Some(_) => None,
    }
}

fn share(cell: &Option<Odds>, if_blank: Number) -> Option<Probability> {
    Probability::from_ratio(cell.as_ref().map_or(Some(if_blank), |odds| odds.share)?.to_big())
}
