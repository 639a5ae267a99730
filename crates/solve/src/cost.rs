//! What operations and tables cost, for charging a [`Meter`](crate::Meter).
//!
//! Work is counted in steps of about a nanosecond rather than timed, so that what is refused is the
//! same on every machine. The figures are rough, but changing one moves the point of refusal.

use dashu_int::UBig;

/// A multiplication and an addition on numbers that are read in order: a few cycles.
pub const ARITHMETIC: u64 = 1;

/// Following an edge: a load whose address comes from another load, and arithmetic on it.
pub const EDGE: u64 = 4;

/// A comparison whose result the processor cannot predict, so that it often starts again.
pub const COMPARISON: u64 = 10;

/// Finding a key in a hash table: hashing it, and a load that misses the nearest cache.
pub const LOOKUP: u64 = 15;

/// Getting ready for a short inner loop, or asking the rules for one choice: a few calls and tests.
pub const SETUP: u64 = 20;

/// Adding a key to a hash table: a look-up, a write, and its share of the table's growth.
pub const INSERT: u64 = 40;

/// Taking a block from the heap, and giving it back.
pub const ALLOCATION: u64 = 50;

/// Arithmetic on small reduced fractions: some products and a gcd, each of which may allocate.
pub const FRACTION: u64 = 300;

/// Arithmetic on a run of array cells, which vector instructions do about three at a time.
#[inline]
pub const fn vectorised(cells: u64) -> u64 {
    cells * ARITHMETIC / 3
}

/// How many products a step covers when several are summed in registers for each store.
pub const FUSED_PER_STEP: u64 = 6;

/// Products that are summed in that way, on runs of array cells.
#[inline]
pub const fn fused(products: u64) -> u64 {
    products / FUSED_PER_STEP
}

/// Multiplying big numbers of these sizes in bytes: two steps for each pair of their words.
#[inline]
pub const fn product(a: u64, b: u64) -> u64 {
    a * b / 32
}

/// Reducing a fraction whose terms have this many bytes: a gcd takes about two products.
#[inline]
pub const fn reduction(bytes: u64) -> u64 {
    product(2 * bytes, bytes)
}

/// Scaling a fraction of this size and adding it to another: four new numbers, and a pass over the
/// digits. The denominators share nearly all their factors, so their gcd is a sliver of a product.
#[inline]
pub const fn fraction_sum(bytes: u64) -> u64 {
    4 * ALLOCATION + bytes * ARITHMETIC + product(bytes, bytes) / 128
}

/// The bytes of a float, an index or a pointer. It is fixed, so that all machines refuse alike.
pub const WORD_BYTES: u64 = 8;

/// The bytes of a hash table's entry: a word each of key and value, in a table that is half full.
pub const ENTRY_BYTES: u64 = 4 * WORD_BYTES;

/// The bytes that a heap block takes beside its contents: its owner's three words, and a header.
pub const HEAP_BYTES: u64 = 4 * WORD_BYTES;

/// The bytes of a small record on its way out, as a JSON object and then as text. That is far more
/// than the result itself takes, so a job leaves room for it.
pub const RECORD_BYTES: u64 = 500;

/// The bytes of a big number. Past two words it is on the heap, with an eighth spare to grow into.
#[inline]
pub fn bytes_of(number: &UBig) -> u64 {
    let words = number.as_words().len() as u64;
    size_of::<UBig>() as u64 + if words > 2 { (WORD_BYTES + 1) * words + HEAP_BYTES } else { 0 }
}
