//! The files that the game keeps for the player. Their fields are the file formats.

use std::cmp::Reverse;

use jiff::civil::Date;
use pacman_plus::{Game, Maze};
use serde::{Deserialize, Serialize};

use super::document::Document;

/// A document with a fixed place in the store.
pub trait Record: Document + Default {
    const FILE: &str;
    /// Whether it belongs with the user's configuration, as opposed to their data.
    const IS_CONFIG: bool = false;
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Graphics {
    /// Emoji where the locale is UTF-8, and ASCII elsewhere.
    #[default]
    #[serde(alias = "automatic", alias = "Automatic")]
    Auto,
    // The aliases are what someone who copies from the settings screen would type.
    #[serde(alias = "Emoji")]
    Emoji,
    #[serde(alias = "ASCII")]
    Ascii,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    pub graphics: Graphics,
    /// The name last entered for a high score.
    pub name: String,
}

impl Document for Settings {
    const FORMAT: &str = "pacman-plus settings";
}

impl Record for Settings {
    const FILE: &str = "settings.json";
    const IS_CONFIG: bool = true;
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Score {
    pub name: String,
    pub score: u64,
    pub level: u32,
    pub date: Date,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Scores {
    scores: Vec<Score>,
}

impl Scores {
    const KEPT: usize = 10;

    /// The top ten, best first. Of equal scores the earlier ranks higher.
    pub fn ranked(&self) -> Vec<&Score> {
        let mut ranked: Vec<_> = self.scores.iter().collect();
        ranked.sort_by_key(|entry| Reverse(entry.score));
        ranked.truncate(Self::KEPT);
        ranked
    }

    pub fn best(&self) -> u64 {
        self.scores.iter().map(|entry| entry.score).max().unwrap_or(0)
    }

    /// Adds an entry if it makes the top ten, and returns its place, counted from 0.
    pub fn add(&mut self, entry: Score) -> Option<usize> {
        let place = self.scores.iter().filter(|other| other.score >= entry.score).count();
        self.scores.push(entry);
        self.scores = self.ranked().into_iter().cloned().collect();
        (place < Self::KEPT).then_some(place)
    }

    /// Renames an entry, and returns its place if it is still in the table.
    pub fn rename(&mut self, entry: &Score, name: &str) -> Option<usize> {
        let place = self.scores.iter().rposition(|other| other == entry)?;
        self.scores[place].name = name.to_owned();
        Some(place)
    }
}

impl Document for Scores {
    const FORMAT: &str = "pacman-plus scores";
}

impl Record for Scores {
    const FILE: &str = "scores.json";
}

/// A top ten for each maze of the player's own. A maze is known by its cells, so that renaming
/// its file keeps its scores, and redrawing it starts anew.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct MazeScores {
    tables: Vec<MazeTable>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct MazeTable {
    maze: Vec<String>,
    top_ten: Scores,
}

impl MazeScores {
    pub fn of(&self, maze: &Maze) -> &Scores {
        static NONE: Scores = Scores { scores: Vec::new() };
        self.index(maze).map_or(&NONE, |index| &self.tables[index].top_ten)
    }

    pub fn of_mut(&mut self, maze: &Maze) -> &mut Scores {
        let index = self.index(maze).unwrap_or_else(|| {
            self.tables.push(MazeTable { maze: maze.rows(), top_ten: Scores::default() });
            self.tables.len() - 1
        });
        &mut self.tables[index].top_ten
    }

    fn index(&self, maze: &Maze) -> Option<usize> {
        let rows = maze.rows();
        self.tables.iter().position(|table| table.maze == rows)
    }
}

impl Document for MazeScores {
    const FORMAT: &str = "pacman-plus maze scores";
}

impl Record for MazeScores {
    const FILE: &str = "maze-scores.json";
}

/// The games in progress, oldest first. There is one, unless several were played at once.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SavedGames {
    pub games: Vec<Game>,
}

impl SavedGames {
    /// Swaps one game's earlier state for its later one, and leaves the other games alone.
    pub fn swap(&mut self, earlier: Option<&Game>, later: Option<&Game>) {
        self.games.retain(|game| Some(game) != earlier && Some(game) != later);
        self.games.extend(later.cloned());
    }
}

impl Document for SavedGames {
    const FORMAT: &str = "pacman-plus save";
    const GAMES: Option<&str> = Some("games");
}

impl Record for SavedGames {
    const FILE: &str = "save.json";
}
