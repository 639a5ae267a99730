//! Spellings that a formula would read as arithmetic, but that a person may mean otherwise.

use crate::token::Token;
use crate::{Expr, Kind, Mistake, Span};

/// Refuses `2-6` as part of a formula, where it could be a range, and `1.500`.
pub(crate) fn check_numbers(text: &str, tokens: &[(Token, Span)]) -> Result<(), Mistake> {
    let touch = |a: usize, b: usize| tokens[a].1.end == tokens[b].1.start;
    let digits = |at: usize| text[tokens.get(at)?.1.clone()].parse::<u64>().ok();
    let is_sign = |at: usize, signs: &[&str]| matches!(tokens.get(at), Some((Token::Sign(sign), _)) if signs.contains(sign));
    for (at, (token, span)) in tokens.iter().enumerate() {
        let typed = &text[span.clone()];
        if let (Token::Value(Kind::Number(_)), Some((whole, part))) = (token, typed.split_once('.'))
            && (1..=3).contains(&whole.len())
            && !whole.starts_with('0')
            && part.len() == 3
            && part.ends_with('0')
            && !is_sign(at + 1, &["%"])
        {
            let problem = format!("{typed} could have a decimal mark or a thousands separator");
            let decimal = typed.trim_end_matches('0').trim_end_matches('.');
            return Err(Mistake::new(span, problem, format!("write {whole}{part} or {decimal}")));
        }
        let Some((low, high)) = digits(at).zip(digits(at + 2)) else { continue };
        // In `atk*2-6` and `1-30%` the numbers belong to their other neighbours.
        let is_claimed = (at > 0 && is_sign(at - 1, &["*", "/", ".."]) && touch(at - 1, at))
            || (is_sign(at + 3, &["*", "/", "%", ".."]) && touch(at + 2, at + 3));
        let is_dashed = is_sign(at + 1, &["-"]) && touch(at, at + 1) && touch(at + 1, at + 2);
        if is_dashed && low < high && !is_claimed {
            return Err(Mistake::new(
                &(span.start..tokens[at + 2].1.end),
                format!("{low}-{high} could be a range or a subtraction"),
                format!("write ({low}..{high}) for the range, or {low} - {high}"),
            ));
        }
    }
    Ok(())
}

/// Refuses a comma between two numbers that could be a decimal mark or a thousands separator, in a
/// call of a function that takes any number of arguments.
pub(crate) fn check_commas(text: &str, function: &str, arguments: &[Expr]) -> Result<(), Mistake> {
    let gaps = arguments.windows(2).map(|pair| pair[0].span.end..pair[1].span.start);
    let is_spaced = gaps.clone().any(|gap| gap.len() > 1);
    let is_list = function == "pick"
        || arguments.iter().all(|argument| matches!(argument.kind, Kind::Number(_)));
    let number_at = |argument: &Expr, edge: &dyn Fn(&Span) -> bool| {
        let mut found = None;
        argument.visit(&mut |part| {
            let typed = &text[part.span.clone()];
            if edge(&part.span) && typed.bytes().all(|byte| byte.is_ascii_digit()) {
                found = Some(typed);
            }
        });
        found
    };
    for (gap, pair) in gaps.zip(arguments.windows(2)).filter(|(gap, _)| gap.len() == 1) {
        let before = number_at(&pair[0], &|span| span.end == gap.start);
        let after = number_at(&pair[1], &|span| span.start == gap.end);
        let Some((whole, part)) = before.zip(after) else { continue };
        let is_padded = part.len() > 1 && part.starts_with('0');
        // With two arguments, one number would leave nothing to choose from.
        if is_padded || (arguments.len() > 2 && (is_spaced || !is_list)) {
            let one = if part.len() == 3 { "" } else { "." };
            return Err(Mistake::new(
                &(gap.start - whole.len()..gap.end + part.len()),
                format!("{whole},{part} could be one number or two"),
                format!("write {whole}{one}{part} for one, or {whole}, {part} for two"),
            ));
        }
    }
    Ok(())
}
