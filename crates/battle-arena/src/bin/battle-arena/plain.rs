//! The whole game as lines of text and numbered prompts, for screen readers and scripts.

use std::io::{self, BufRead, Read, Write};

use battle_arena::{Action, Side, TEAM_SIZE, Team};

use crate::exit::Failure;
use crate::menu::{self, Choice, Page};
use crate::session::{DEFAULT_NAME, Game, Session};
use crate::words;

/// A longer line is no answer but the wrong file, and may never end.
const MAX_LINE_BYTES: u64 = 1 << 20;

/// Why the dialogue ends.
enum Stop {
    Quit,
    Failed(Failure),
}

impl<E: Into<Failure>> From<E> for Stop {
    fn from(error: E) -> Self {
        Self::Failed(error.into())
    }
}

/// Plays until the trainer quits or the input ends. `unechoed` input needs its line ends supplied.
pub fn run(
    session: Session,
    input: impl BufRead,
    out: impl Write,
    unechoed: bool,
) -> Result<(), Failure> {
    let mut dialogue = Dialogue { session, input, out, unechoed };
    match dialogue.sitting() {
        Ok(()) | Err(Stop::Quit) => Ok(writeln!(dialogue.out, "Goodbye!")?),
        Err(Stop::Failed(failure)) => Err(failure),
    }
}

struct Dialogue<R, W> {
    session: Session,
    input: R,
    out: W,
    unechoed: bool,
}

impl<R: BufRead, W: Write> Dialogue<R, W> {
    fn sitting(&mut self) -> Result<(), Stop> {
        writeln!(self.out, "Welcome to Battle Arena!")?;
        loop {
            let typed = self.read(&format!("What is your name? (Enter for {DEFAULT_NAME})"))?;
            match self.session.set_name(&typed) {
                Ok(()) => break,
                Err(problem) => writeln!(self.out, "{problem} Please type another.")?,
            }
        }
        writeln!(self.out, "Hello, {}. Answer with a number, or q to quit.", self.session.name)?;
        loop {
            let team = match self.session.fixed_team.clone() {
                Some(team) => team,
                None => self.pick_team()?,
            };
            let mut game = self.session.start(team);
            self.battle(&mut game)?;
            self.session.record(&game);
            writeln!(self.out, "\n{} {}.", words::verdict(&game), self.session.score())?;
            writeln!(self.out, "{}", words::replay(&game))?;
            if !self.wants_another()? {
                return Ok(());
            }
        }
    }

    fn pick_team(&mut self) -> Result<Team, Stop> {
        writeln!(self.out, "\nPick three species; repeats are allowed, and the first leads.")?;
        for (species, number) in self.session.dex.species().iter().zip(1..) {
            let (name, kind, hp) = (species.name(), species.type_name(), species.hp());
            let (attack, defense) = (species.attack(), species.defense());
            let speed =
                species.stated_speed().map(|speed| format!(", Speed {speed}")).unwrap_or_default();
            let stats = format!("HP {hp}, Attack {attack}, Defense {defense}{speed}");
            writeln!(self.out, "  {number}. {name}: {kind}, {stats}")?;
        }
        let mut picked = Vec::new();
        loop {
            let answer = self.answer(&format!("Pokémon {} of {TEAM_SIZE}:", picked.len() + 1))?;
            let dex = &self.session.dex;
            let names = words::species_names(dex, &answer);
            let room = TEAM_SIZE - picked.len();
            match names.iter().map(|name| dex.find(name).cloned()).collect::<Result<Vec<_>, _>>() {
                Err(error) => writeln!(self.out, "Sorry, {error}")?,
                Ok(more) if (1..=room).contains(&more.len()) => picked.extend(more),
                Ok(_) => writeln!(self.out, "Please pick {room} more, by name or number.")?,
            }
            if let Ok(team) = picked.clone().try_into() {
                return Ok(team);
            }
        }
    }

    fn battle(&mut self, game: &mut Game) -> Result<(), Stop> {
        let (opponent, seed) = (game.opponent.name(), game.seed);
        writeln!(self.out, "\nYou face the {opponent} opponent. The seed is {seed}.")?;
        for side in [Side::Player, Side::Computer] {
            writeln!(self.out, "{}", words::opening(game, side))?;
        }
        let mut announced = 0;
        while let Some(side) = game.battle.to_move() {
            if announced != game.battle.round() {
                announced = game.battle.round();
                writeln!(self.out, "\nRound {announced}")?;
            }
            let event = match side {
                Side::Player => game.play(self.choose(game)?)?,
                Side::Computer => game.play_computer()?,
            };
            let (line, faint) = words::narrate(game, &event);
            for line in [line].into_iter().chain(faint) {
                writeln!(self.out, "{line}")?;
            }
        }
        Ok(())
    }

    fn show_team(&mut self, game: &Game, side: Side) -> io::Result<()> {
        let battle = &game.battle;
        let describe = |slot| {
            let (name, kind) =
                (words::member(battle, side, slot), battle.team(side)[slot].type_name());
            match battle.hp(side)[slot] {
                0 => format!("{name} (fainted)"),
                _ => format!("{name} ({kind}, {} HP)", words::hp(battle, side, slot)),
            }
        };
        let front = battle.front(side);
        let bench: Vec<_> = (0..TEAM_SIZE).filter(|&slot| slot != front).map(describe).collect();
        writeln!(self.out, "{} in front: {}.", game.trainer(side), describe(front))?;
        writeln!(self.out, "  Bench: {}.", bench.join(", "))
    }

    fn choose(&mut self, game: &Game) -> Result<Action, Stop> {
        self.show_team(game, Side::Computer)?;
        self.show_team(game, Side::Player)?;
        let mut page = Page::first(&game.battle);
        loop {
            match self.choose_on(game, page)? {
                Choice::Play(action) => return Ok(action),
                Choice::Open(next) => page = next,
            }
        }
    }

    fn choose_on(&mut self, game: &Game, page: Page) -> Result<Choice, Stop> {
        let items = menu::items(&self.session.dex, &game.battle, page);
        let mut numbers: Vec<_> = items.iter().map(|item| item.number.to_string()).collect();
        writeln!(self.out, "{}", page.question())?;
        for item in &items {
            writeln!(self.out, "  {}. {}: {}", item.number, item.label, item.detail)?;
        }
        if page.has_back() {
            writeln!(self.out, "  0. Back")?;
            numbers.push("0".into());
        }
        loop {
            let answer =
                self.answer(&format!("Choose {}, or h for a hint:", numbers.join(", ")))?;
            let named = items.iter().find(|item| {
                answer.parse() == Ok(item.number) || answer == item.label.to_lowercase()
            });
            match (named, answer.as_str()) {
                (Some(item), _) => return Ok(item.choice),
                (_, "0" | "b" | "back") if page.has_back() => return Ok(Choice::Open(Page::Turn)),
                (_, "h" | "hint" | "?") => {
                    writeln!(self.out, "{}", words::hint(&game.battle, game.hint()))?;
                }
                _ => writeln!(self.out, "That is not one of the choices.")?,
            }
        }
    }

    fn wants_another(&mut self) -> Result<bool, Stop> {
        writeln!(self.out, "Play again?\n  1. Yes\n  2. No")?;
        loop {
            match self.answer("Choose 1 or 2:")?.as_str() {
                "1" | "y" | "yes" => return Ok(true),
                "2" | "n" | "no" => return Ok(false),
                _ => writeln!(self.out, "That is not one of the choices.")?,
            }
        }
    }

    /// A line in lower case, unless it asks to quit.
    fn answer(&mut self, prompt: &str) -> Result<String, Stop> {
        let answer = self.read(prompt)?.trim().to_lowercase();
        if matches!(answer.as_str(), "q" | "quit" | "exit") { Err(Stop::Quit) } else { Ok(answer) }
    }

    fn read(&mut self, prompt: &str) -> Result<String, Stop> {
        write!(self.out, "{prompt} ")?;
        self.out.flush()?;
        let mut line = Vec::new();
        let length = self.input.by_ref().take(MAX_LINE_BYTES + 1).read_until(b'\n', &mut line)?;
        if self.unechoed || !line.ends_with(b"\n") {
            writeln!(self.out)?;
        }
        match length as u64 {
            0 => Err(Stop::Quit),
            // A script saved on Windows may start with a byte-order mark.
            1..=MAX_LINE_BYTES => Ok(String::from_utf8_lossy(&line).replace('\u{feff}', "")),
            _ => {
                Err(Failure::Input("a line of input is over 1 MiB; give one answer a line".into()))?
            }
        }
    }
}
