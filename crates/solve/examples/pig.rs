//! Solves the dice game Pig, in which the first to bank 100 points wins.
//!
//! A player rolls a die as often as it likes, adding each roll to a pot, and may stop and bank the
//! pot. A 1 loses the pot and ends the turn. With best play the first player wins 0.5306.

use std::convert::Infallible;

use battle_solve::{Chance, End, Failure, Game, Options, Player, Step, best_odds};

struct Pig {
    goal: u8,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Turn {
    player: Player,
    /// The points of the player whose turn it is, and then the other's.
    banked: [u8; 2],
    pot: u8,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Table {
    Deciding(Turn),
    Rolling(Turn),
    Won(Player),
}

impl Turn {
    /// Banks these points, and passes the die.
    fn end(self, points: u8) -> Table {
        let player = if self.player == Player::First { Player::Second } else { Player::First };
        Table::Rolling(Self { player, banked: [self.banked[1], self.banked[0] + points], pot: 0 })
    }
}

impl Game for Pig {
    type Position = Table;
    type Error = Infallible;

    fn start(&self) -> Table {
        Table::Rolling(Turn { player: Player::First, banked: [0; 2], pot: 0 })
    }

    fn step<C: Chance>(&self, table: &Table) -> Result<Step<Table, C>, Infallible> {
        Ok(match *table {
            Table::Won(player) => Step::End(End::Win(player)),
            Table::Deciding(turn) => {
                let options = [Table::Rolling(turn), turn.end(turn.pot)];
                Step::turn(turn.player, options.map(|next| (C::share(1, 2), next)))
            }
            Table::Rolling(turn) => {
                let after = |roll| match turn.pot + roll {
                    _ if roll == 1 => turn.end(0),
                    pot if turn.banked[0] + pot >= self.goal => Table::Won(turn.player),
                    pot => Table::Deciding(Turn { pot, ..turn }),
                };
                Step::Chance((1..=6).map(|roll| (C::share(1, 6), after(roll))).collect())
            }
        })
    }
}

/// The first player's chance when both play their best.
fn solve(goal: u8) -> Result<f64, Failure<Infallible>> {
    let mut options = Options::default();
    options.tolerance = 1e-6;
    Ok(best_odds(&Pig { goal }, [true; 2], &options)?.chances.wins[0])
}

fn main() -> Result<(), Failure<Infallible>> {
    println!("The first player wins {:.4}", solve(100)?);
    Ok(())
}

#[test]
fn short_games_have_their_known_values() {
    // To 2, any roll but a 1 wins: p = 5/6 + (1 - p)/6.
    assert!((solve(2).unwrap() - 6.0 / 7.0).abs() < 1e-6);
    assert_eq!(format!("{:.4}", solve(10).unwrap()), "0.7094");
}
