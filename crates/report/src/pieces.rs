//! Remembers formatted pieces of lines, for output that repeats them millions of times.

const SLOTS: usize = 4096;
const BLOCK: usize = 16;

/// A longer piece is not kept, which bounds the memory.
const LONGEST: usize = 512;

/// Text padded to whole blocks. Copying a block takes one instruction; copying a few bytes, a call.
struct Piece {
    key: u64,
    len: usize,
    blocks: Vec<[u8; BLOCK]>,
}

/// A cache in which a piece evicts whichever has the same slot.
pub(crate) struct Pieces(Box<[Option<Box<Piece>>; SLOTS]>);

impl Pieces {
    pub fn new() -> Self {
        Self(Box::new([const { None }; SLOTS]))
    }

    /// Appends the piece for `key`, which `make` formats if it is not remembered.
    #[inline(always)]
    pub fn append(&mut self, buffer: &mut Vec<u8>, key: u64, make: impl FnOnce() -> String) {
        match &mut self.0[key as usize % SLOTS] {
            Some(piece) if piece.key == key => {
                let end = buffer.len() + piece.len;
                piece.blocks.iter().for_each(|block| buffer.extend_from_slice(block));
                buffer.truncate(end);
            }
            slot => remember(slot, buffer, key, make().into_bytes()),
        }
    }
}

#[cold]
fn remember(slot: &mut Option<Box<Piece>>, buffer: &mut Vec<u8>, key: u64, mut text: Vec<u8>) {
    buffer.extend_from_slice(&text);
    let len = text.len();
    if len <= LONGEST {
        text.resize(len.next_multiple_of(BLOCK), 0);
        *slot = Some(Box::new(Piece { key, len, blocks: text.as_chunks().0.to_vec() }));
    }
}
