//! Recordings: a game's first state, and every input after it.

use std::path::{Path, PathBuf};

use pacman_plus::{Direction, Game, Phase};
use serde::{Deserialize, Serialize};

use super::disk;
use super::document::{self, Document, SIZE_LIMIT, Unreadable};

const LETTERS: [(Option<Direction>, char); 5] = [
    (None, '.'),
    (Some(Direction::Up), 'U'),
    (Some(Direction::Left), 'L'),
    (Some(Direction::Down), 'D'),
    (Some(Direction::Right), 'R'),
];
const LETTERS_PER_LINE: usize = 72;
/// More than a day of play, and a few seconds of checking.
const MAX_STEPS: usize = 1_000_000;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct RecordingFile {
    /// Where the inputs lead, so that damage to them does not go unseen.
    final_score: u64,
    final_turn: u64,
    inputs: Vec<String>,
    start: Game,
}

impl Document for RecordingFile {
    const FORMAT: &str = "pacman-plus recording";
    const GAMES: Option<&str> = Some("start");
}

pub struct Recording {
    pub start: Game,
    pub inputs: Vec<Option<Direction>>,
}

impl Recording {
    /// Reads a recording, and checks that it plays out as it did when it was made.
    pub fn read(path: &Path) -> Result<Self, String> {
        let file = path.display();
        let cure = "name a file made by --record";
        let bytes = disk::read(path, SIZE_LIMIT)
            .map_err(|error| format!("cannot read {file}: {error}; {cure}"))?;
        Self::decode(&bytes).map_err(|problem| match problem {
            Unreadable::Newer { .. } => format!("{file} {problem}; upgrade pacman-plus to play it"),
            Unreadable::Damaged(_) => format!("{file} is no recording, or {problem}; {cure}"),
        })
    }

    pub(super) fn decode(bytes: &[u8]) -> Result<Self, Unreadable> {
        let file: RecordingFile = document::decode(bytes)?;
        let input = |letter| match LETTERS.iter().find(|entry| entry.1 == letter) {
            Some(entry) => Ok(entry.0),
            None => Err(Unreadable::Damaged(format!("{letter:?} is not one of U L D R ."))),
        };
        let inputs = file.inputs.concat().chars().map(input).collect::<Result<Vec<_>, _>>()?;
        if inputs.len() > MAX_STEPS {
            return Err(Unreadable::Damaged(format!("it has more than {MAX_STEPS} steps")));
        }
        let mut game = file.start.clone();
        for &input in &inputs {
            if game.phase() == Phase::Over {
                return Err(Unreadable::Damaged("it goes on after the game is over".to_owned()));
            }
            game.step(input);
        }
        let (reached, recorded) =
            ((game.score(), game.turn()), (file.final_score, file.final_turn));
        if reached != recorded {
            return Err(Unreadable::Damaged(format!(
                "it plays to {} points in {} turns, not to the recorded {} in {}",
                reached.0, reached.1, recorded.0, recorded.1
            )));
        }
        Ok(Self { start: file.start, inputs })
    }
}

/// Records games: the first in the file that was named, later ones in `NAME-2`, `NAME-3` and so on.
pub struct Recorder {
    named: PathBuf,
    games: u32,
    current: Option<Recording>,
}

impl Recorder {
    /// Fails now if the file could not be written later.
    pub fn new(named: PathBuf) -> Result<Self, String> {
        check_replaceable(&named)?;
        disk::check_writable(&named).map_err(|error| cannot_record(&named, &error))?;
        Ok(Self { named, games: 0, current: None })
    }

    pub fn begin(&mut self, start: &Game) {
        self.games += 1;
        self.current = Some(Recording { start: start.clone(), inputs: Vec::new() });
    }

    pub fn push(&mut self, input: Option<Direction>) {
        if let Some(recording) = &mut self.current {
            recording.inputs.push(input);
        }
    }

    /// Writes the recording so far. `now` is the state that it has led to.
    pub fn write(&self, now: &Game) -> Result<(), String> {
        let Some(recording) = &self.current else { return Ok(()) };
        let path = self.path();
        if recording.inputs.len() > MAX_STEPS {
            let why = format!("the game is longer than the limit of {MAX_STEPS} steps");
            return Err(format!("{} ends early: {why}", path.display()));
        }
        check_replaceable(&path)?;
        let letter = |input: &Option<_>| LETTERS.iter().find(|e| e.0 == *input).map(|e| e.1);
        let line = |inputs: &[_]| inputs.iter().filter_map(letter).collect();
        let file = RecordingFile {
            final_score: now.score(),
            final_turn: now.turn(),
            inputs: recording.inputs.chunks(LETTERS_PER_LINE).map(line).collect(),
            start: recording.start.clone(),
        };
        (document::encode(&file).map_err(Into::into))
            .and_then(|bytes| disk::replace(&path, &bytes))
            .map_err(|error| cannot_record(&path, &error))
    }

    fn path(&self) -> PathBuf {
        if self.games <= 1 {
            return self.named.clone();
        }
        let mut name = self.named.file_stem().unwrap_or_default().to_owned();
        name.push(format!("-{}", self.games));
        if let Some(extension) = self.named.extension() {
            name.push(".");
            name.push(extension);
        }
        self.named.with_file_name(name)
    }
}

/// A slip of the hand must not turn a maze, or any other file, into a recording.
fn check_replaceable(path: &Path) -> Result<(), String> {
    let replaceable = match path.metadata() {
        Err(_) => !path.to_string_lossy().ends_with(std::path::is_separator),
        Ok(metadata) if metadata.is_file() => disk::read(path, SIZE_LIMIT).is_ok_and(|bytes| {
            bytes.is_empty() || document::decode::<RecordingFile>(&bytes).is_ok()
        }),
        Ok(_) => false,
    };
    let why = "it is not a recording of this release, so it will not be replaced";
    if replaceable { Ok(()) } else { Err(cannot_record(path, &why)) }
}

fn cannot_record(path: &Path, why: &dyn std::fmt::Display) -> String {
    format!("cannot record to {}: {why}; give --record another file", path.display())
}
