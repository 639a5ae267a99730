//! Reads the two names after `--fighters`.

use battle_core::Error;

/// What `find` makes of the two names in `text`. Names may hold commas of their own, so each comma
/// is tried as the divide. `cure` is for text with none.
pub fn pick<T>(
    text: &str,
    cure: &str,
    find: impl Fn(&str, &str) -> Result<T, Error>,
) -> Result<T, Error> {
    let mut result = Err(Error::invalid("--fighters needs two names", cure));
    for (comma, _) in text.match_indices(',') {
        result = result.or_else(|_| find(&text[..comma], &text[comma + 1..]));
    }
    let (count, mut commas) = (text.split(',').count(), text.match_indices(',').skip(1));
    let is_name = |name: &str| find(name, name).is_ok();
    match result {
        Err(_) if count > 2 && !commas.any(|(comma, _)| is_name(&text[..comma])) => {
            Err(Error::invalid(
                format!("--fighters takes two names, not {count}"),
                "name two, or run matrix for every pairing; for teams, put + between the names of a book's fighters",
            ))
        }
        result => result,
    }
}
