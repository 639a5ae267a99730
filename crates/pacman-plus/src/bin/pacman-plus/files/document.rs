//! The envelope that all stored files share: a JSON object that names its format and version.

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
}

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum Unreadable {
    #[error("is damaged ({0})")]
    Damaged(String),
    #[error("is from a newer release (format version {0})")]
    Newer(u64),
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
        Some(version) if version > D::VERSION => Err(Unreadable::Newer(version)),
        Some(_) => serde_json::from_value(fields.into()).map_err(|e| damaged(&e)),
    }
}
