//! Times every choice that the smart trainer makes in 200 games against each opponent.

use std::time::Instant;

use battle_arena::{Battle, Dex, Dice, IllegalAction, Side, Strategy, TurnOrder};

fn main() -> Result<(), IllegalAction> {
    let (dex, mut times) = (Dex::builtin(), Vec::new());
    for (seed, opponent) in (0..).zip(Strategy::ALL.repeat(200)) {
        let mut dice = Dice::new(seed, 0);
        let teams = [dex.random_team(&mut dice), dex.random_team(&mut dice)];
        let mut battle = Battle::new(&dex, teams, TurnOrder::Speed);
        let mut trainers = [Strategy::Smart, opponent].map(|s| s.trainer(Dice::new(seed, 1)));
        while let Some(side) = battle.to_move() {
            let start = Instant::now();
            let action = trainers[side as usize].choose(&battle);
            if side == Side::Player && battle.actions().len() > 1 {
                times.push(start.elapsed());
            }
            battle.play(action, &mut dice)?;
        }
    }
    times.sort();
    let [median, high, most] =
        [50, 99, 100].map(|percent| times[(times.len() - 1) * percent / 100]);
    println!(
        "{} choices: median {median:.1?}, 99% within {high:.1?}, most {most:.1?}",
        times.len()
    );
    Ok(())
}
