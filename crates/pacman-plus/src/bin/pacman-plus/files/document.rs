//! The envelope that all stored files share: a JSON object that names its format and version.

use pacman_plus::Game;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::disk::MIB;
use crate::text;

pub const SIZE_LIMIT: u64 = 16 * MIB;

pub trait Document: Serialize + DeserializeOwned {
    /// The value of the `format` key.
    const FORMAT: &str;
    /// The version that is written. All earlier ones must stay readable.
    const VERSION: u64 = 1;
    /// The key of its game or list of games, if it has one. Games have a version of their own.
    const GAMES: Option<&str> = None;
}

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum Unreadable {
    #[error("is damaged ({0})")]
    Damaged(String),
    #[error("is from a newer release ({of} version {version})")]
    Newer { of: &'static str, version: u64 },
}

pub fn encode<D: Document>(body: &D) -> serde_json::Result<Vec<u8>> {
    #[derive(Serialize)]
    struct Envelope<'a, D> {
        format: &'a str,
        version: u64,
        #[serde(flatten)]
        body: &'a D,
    }
    let envelope = Envelope { format: D::FORMAT, version: D::VERSION, body };
    let mut bytes = serde_json::to_vec_pretty(&envelope)?;
    bytes.push(b'\n');
    Ok(bytes)
}

pub fn decode<D: Document>(bytes: &[u8]) -> Result<D, Unreadable> {
    let damaged = |why: &dyn ToString| Unreadable::Damaged(text::clip(&why.to_string(), 200));
    let (json, true) = text::decode(bytes) else { return Err(damaged(&"it is not UTF-8 text")) };
    let Value::Object(mut fields) = serde_json::from_str(&json).map_err(|e| damaged(&e))? else {
        return Err(damaged(&"it is not a JSON object"));
    };
    if fields.remove("format").is_none_or(|format| format != D::FORMAT) {
        return Err(damaged(&format!("its \"format\" is not {:?}", D::FORMAT)));
    }
    match fields.remove("version").and_then(|version| version.as_u64()) {
        None | Some(0) => Err(damaged(&"its \"version\" is not a whole number from 1 up")),
        Some(version) if version > D::VERSION => Err(Unreadable::Newer { of: "format", version }),
        Some(_) => {
            D::GAMES.and_then(|key| fields.get(key)).map_or(Ok(()), check_rules)?;
            serde_json::from_value(fields.into()).map_err(|e| damaged(&e))
        }
    }
}

/// Reads only the version, since a game of newer rules may be laid out in any other way.
fn check_rules(games: &Value) -> Result<(), Unreadable> {
    let games = games.as_array().map_or(std::slice::from_ref(games), Vec::as_slice);
    match games.iter().filter_map(|game| game["rules"].as_u64()).max() {
        Some(version) if version > Game::RULES.into() => {
            Err(Unreadable::Newer { of: "rules", version })
        }
        _ => Ok(()),
    }
}
