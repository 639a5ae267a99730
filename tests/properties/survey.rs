//! Trying one comparison on many seeded books.

use std::panic::{AssertUnwindSafe, catch_unwind};

const MAX_FAILURES: usize = 8;

/// Compares on each book, and reports several failures at once, since they often share a cause.
/// Returns what `compare` says of each.
pub fn survey<B, T>(
    books: impl Iterator<Item = (u64, B)>,
    show: impl Fn(&B) -> String,
    compare: impl Fn(u64, &B) -> T,
) -> Vec<T> {
    let (mut results, mut failures) = (Vec::new(), Vec::new());
    for (seed, book) in books {
        match catch_unwind(AssertUnwindSafe(|| compare(seed, &book))) {
            Ok(result) => results.push(result),
            Err(panic) => {
                let text = panic.downcast_ref::<String>().map(String::as_str);
                let text = text.or(panic.downcast_ref::<&str>().copied()).unwrap_or_default();
                let shown = show(&book);
                failures.push(format!("seed {seed}: {}\n{shown}", text.replace(&shown, "")));
            }
        }
        if failures.len() == MAX_FAILURES {
            break;
        }
    }
    let (failed, tried) = (failures.len(), failures.len() + results.len());
    assert!(failures.is_empty(), "{failed} of {tried} books failed\n\n{}", failures.join("\n"));
    results
}

/// Fails unless at least this share of the books were of the kind.
#[track_caller]
pub fn assert_share<T>(results: &[T], least: f64, kind: &str, is_of_kind: impl Fn(&T) -> bool) {
    let (found, all) = (results.iter().filter(|result| is_of_kind(result)).count(), results.len());
    assert!(found as f64 >= least * all as f64, "only {found} of {all} books were {kind}");
}
