//! A battle taken up at a later level.

use battle_core::{Attack, Battle, Error, Fighter, Side};

use crate::options::OddsOptions;

/// The same question, about a battle whose level 0 plays as `options.level` does in this one.
pub(crate) fn from_level_zero(
    battle: &Battle,
    options: &OddsOptions,
) -> Result<(Battle, OddsOptions), Error> {
    options.check()?;
    let level = options.level;
    let [a, b] = Side::BOTH.map(|side| {
        let fighter = battle.fighter(side);
        let attacks = fighter.attacks().iter().map(|attack| {
            let mut spec = attack.spec().clone();
            spec.first_usage = spec.first_usage.saturating_sub(level);
            Attack::new(spec)
        });
        let attacks = attacks.collect::<Result<Vec<_>, _>>()?;
        Fighter::new(fighter.name(), fighter.hp(), attacks)?.with_pp(fighter.pp())
    });
    let battle = Battle::new([a?, b?], battle.rules())?.with_first(battle.actor(level));
    let within = options.within.map(|last| last - level);
    Ok((battle, OddsOptions { level: 0, within, ..*options }))
}
