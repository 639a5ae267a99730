//! A sitting of one or more games. Both front ends play through this, so a seed is the same game
//! in either.

use battle_arena::{
    Action, Battle, Dex, Dice, Event, IllegalAction, Side, Strategy, Team, Trainer, TurnOrder,
};

pub const DEFAULT_NAME: &str = "Trainer";
pub const MAX_NAME_CHARS: usize = 30;

// Separate streams: the computer's team and the rolls do not depend on who the opponent is.
const TEAM_STREAM: u64 = 0;
const ROLL_STREAM: u64 = 1;
const COMPUTER_STREAM: u64 = 2;

pub struct Session {
    pub dex: Dex,
    pub name: String,
    pub opponent: Strategy,
    /// The team from `--team`, which spares picking one.
    pub fixed_team: Option<Team>,
    pub wins: u32,
    pub losses: u32,
    order: TurnOrder,
    next_seed: u64,
}

impl Session {
    pub fn new(
        dex: Dex,
        fixed_team: Option<Team>,
        opponent: Strategy,
        order: TurnOrder,
        seed: u64,
    ) -> Self {
        Self {
            dex,
            name: DEFAULT_NAME.into(),
            opponent,
            fixed_team,
            wins: 0,
            losses: 0,
            order,
            next_seed: seed,
        }
    }

    /// Takes a name as typed; an empty one leaves the default. The error is a sentence.
    pub fn set_name(&mut self, typed: &str) -> Result<(), String> {
        let name = typed.split_whitespace().collect::<Vec<_>>().join(" ");
        if name.chars().count() > MAX_NAME_CHARS {
            return Err(format!("A name can have at most {MAX_NAME_CHARS} characters."));
        }
        if !name.is_empty() {
            battle_table::check_name(&name).map_err(|problem| format!("That name {problem}."))?;
            self.name = name;
        }
        Ok(())
    }

    /// Starts a game. Each has the seed after the last, so any one can be replayed alone.
    pub fn start(&mut self, team: Team) -> Game {
        let seed = self.next_seed;
        self.next_seed = seed.wrapping_add(1);
        let rivals = self.dex.random_team(&mut Dice::new(seed, TEAM_STREAM));
        Game {
            battle: Battle::new(&self.dex, [team, rivals], self.order),
            seed,
            name: self.name.clone(),
            opponent: self.opponent,
            rolls: Dice::new(seed, ROLL_STREAM),
            computer: self.opponent.trainer(Dice::new(seed, COMPUTER_STREAM)),
        }
    }

    /// Counts the game in the score if it is over.
    pub fn record(&mut self, game: &Game) {
        self.wins += u32::from(game.battle.winner() == Some(Side::Player));
        self.losses += u32::from(game.battle.winner() == Some(Side::Computer));
    }

    pub fn score(&self) -> String {
        format!("Won {}, lost {}", self.wins, self.losses)
    }
}

pub struct Game {
    pub battle: Battle,
    pub seed: u64,
    pub opponent: Strategy,
    name: String,
    rolls: Dice,
    computer: Box<dyn Trainer>,
}

impl Game {
    pub fn trainer(&self, side: Side) -> &str {
        match side {
            Side::Player => &self.name,
            Side::Computer => "Computer",
        }
    }

    pub fn play(&mut self, action: Action) -> Result<Event, IllegalAction> {
        self.battle.play(action, &mut self.rolls)
    }

    pub fn play_computer(&mut self) -> Result<Event, IllegalAction> {
        let action = self.computer.choose(&self.battle);
        self.play(action)
    }

    /// What the smart trainer would do in the player's place. Asking changes nothing.
    pub fn hint(&self) -> Action {
        Strategy::Smart.trainer(Dice::new(self.seed, COMPUTER_STREAM)).choose(&self.battle)
    }
}
