//! Thousands of seeded games, followed by a referee that knows the rules in its own way.

use battle_arena::{Action, Battle, Dex, Dice, Side, Strategy, TurnOrder};

use crate::load;

const SIDES: [Side; 2] = [Side::Player, Side::Computer];

/// Plays one game of at most `rounds`, and says whether it finished.
fn referee(dex: &Dex, seed: u64, strategies: [Strategy; 2], rounds: u32) -> bool {
    let mut dice = Dice::new(seed, 0);
    let order = *dice.pick(&[TurnOrder::Speed, TurnOrder::PlayerFirst]).unwrap();
    let teams = [dex.random_team(&mut dice), dex.random_team(&mut dice)];
    let mut battle = Battle::new(dex, teams.clone(), order);
    let mut trainers =
        [0, 1].map(|seat| strategies[seat].trainer(Dice::new(seed, 1 + seat as u64)));
    let full = teams.each_ref().map(|team| team.each_ref().map(|species| species.hp()));
    let (mut hp, mut front) = (full, [0, 0]);

    for round in 1..=rounds {
        let speed = |seat: usize| teams[seat][front[seat]].speed();
        let first = usize::from(order == TurnOrder::Speed && speed(1) > speed(0));
        let mut queue = vec![1 - first, first];
        while let Some(me) = queue.pop() {
            let (you, standing) = (1 - me, hp[me][front[me]] > 0);
            assert_eq!((battle.round(), battle.to_move()), (round, Some(SIDES[me])), "seed {seed}");
            let event = battle.play(trainers[me].choose(&battle), &mut dice).unwrap();
            match event.action {
                Action::Fight if standing => {
                    let (a, d) = (&teams[me][front[me]], &teams[you][front[you]]);
                    let mean = 15.0 * f64::from(a.attack()) / f64::from(d.defense());
                    let bound =
                        |roll: f64| (mean * dex.effectiveness(a, d) * roll).round().max(1.0);
                    assert!((bound(0.85)..=bound(1.15)).contains(&event.amount.into()));
                    let left = u32::from(hp[you][front[you]]).saturating_sub(event.amount);
                    hp[you][front[you]] = left as u16;
                    assert_eq!(event.fainted, left == 0);
                    queue.extend(event.fainted.then_some(you));
                }
                Action::Heal(slot) if standing && (1..full[me][slot]).contains(&hp[me][slot]) => {
                    hp[me][slot] = full[me][slot].min(hp[me][slot] + 15);
                }
                Action::Swap(slot) if standing && slot != front[me] && hp[me][slot] > 0 => {
                    front[me] = slot;
                }
                Action::Replace(slot) if !standing && hp[me][slot] > 0 => front[me] = slot,
                action => panic!("seed {seed}: {action:?} should not have been allowed"),
            }
            assert_eq!(SIDES.map(|side| battle.hp(side)), hp, "seed {seed}");
            assert_eq!(SIDES.map(|side| battle.front(side)), front, "seed {seed}");
            for (side, full) in SIDES.into_iter().zip(full) {
                assert!(battle.hp(side).iter().zip(full).all(|(&hp, full)| hp <= full));
            }
            assert_eq!(battle.winner(), (hp[you] == [0; 3]).then_some(SIDES[me]));
            if battle.winner().is_some() {
                return true;
            }
        }
    }
    false
}

#[test]
fn thousands_of_games_keep_to_the_rules_with_hp_in_range() {
    let (dex, kinds) = (Dex::builtin(), [Strategy::Random, Strategy::Aggressive]);
    let pair = |seed| [kinds[seed as usize % 2], kinds[seed as usize / 2 % 2]];
    let finished = (0..6000).filter(|&seed| referee(&dex, seed, pair(seed), 200)).count();
    assert!(finished > 5700, "only {finished} games finished");
}

#[test]
fn extreme_species_break_neither_the_rules_nor_the_search() {
    let mut finished = 0;
    for seed in 0..40 {
        let mut dice = Dice::new(seed, 9);
        let mut cell = |values: &[&'static str]| *dice.pick(values).unwrap();
        let mut species = String::new();
        for (name, kind) in [("A", "X"), ("B", "X"), ("C", "Y"), ("D", "Y")] {
            let stats = [(); 4].map(|()| cell(&["1", "2", "16", "60", "9999"]));
            species += &format!("{name},{kind},{}\n", stats.join(","));
        }
        let [there, back] = [(); 2].map(|()| cell(&["0", "0.001", "2", "16"]));
        let dex = load(Some(&species), Some(&format!("X,Y,{there}\nY,X,{back}"))).unwrap();
        finished += u32::from(referee(&dex, seed, [Strategy::Smart, Strategy::Random], 8));
    }
    assert!(finished > 0);
}
