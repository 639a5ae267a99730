//! Arithmetic and dice.

use battle_core::RBig;

use super::chances::Chances;
use super::evaluate::Value;
use super::formula::Keep;

/// The most dice that one exploding die becomes.
const LONGEST_CHAIN: i64 = 21;

pub fn round_down(number: RBig) -> i64 {
    number.floor().try_into().expect("overflow")
}

pub fn arithmetic(left: &RBig, operator: &str, right: &RBig) -> RBig {
    match operator {
        "+" => left + right,
        "-" => left - right,
        "*" => left * right,
        "/" => left / right,
        "^" => power(left, right),
        _ => unreachable!(),
    }
}

pub fn apply(function: &str, numbers: Vec<RBig>) -> Chances<Value> {
    let floor = |number: RBig| RBig::from(number.floor());
    let half = || RBig::ONE / RBig::from(2);
    Chances::certain(Value::Number(match (function, &numbers[..]) {
        ("chance", [share]) => return Chances::coin(share.clone()).map(Value::whole),
        ("dice", [count, sides]) => {
            return roll(round_down(count.clone()), round_down(sides.clone()), Keep::All);
        }
        ("min", _) => numbers.into_iter().min().unwrap(),
        ("max", _) => numbers.into_iter().max().unwrap(),
        ("floor", [x]) => floor(x.clone()),
        ("ceil", [x]) => -floor(-x),
        ("round", [x]) if *x < RBig::ZERO => -floor(half() - x),
        ("round", [x]) => floor(half() + x),
        ("sqrt", [x]) => power(x, &half()),
        ("abs", [x]) => x.clone().max(-x),
        ("mod", [x, divisor]) => x - divisor * floor(x / divisor),
        _ => panic!("no function {function} of {} values", numbers.len()),
    }))
}

pub fn roll(count: i64, sides: i64, keep: Keep) -> Chances<Value> {
    assert!(count >= 0, "{count} dice");
    let die = Chances::uniform(1..=sides);
    // A hand is the dice kept so far. Where all are kept, only their sum matters.
    let mut hands = Chances::certain(Vec::new());
    for _ in 0..count {
        hands = hands.then(|hand| {
            die.clone().map(|face| {
                let mut hand = [&hand[..], &[face]].concat();
                hand.sort_unstable();
                match keep {
                    Keep::All => vec![hand.iter().sum()],
                    Keep::Lowest(kept) => hand[..kept.min(hand.len())].to_vec(),
                    Keep::Highest(kept) => hand[hand.len().saturating_sub(kept)..].to_vec(),
                }
            })
        });
    }
    hands.map(|hand| Value::whole(hand.iter().sum::<i64>()))
}

pub fn roll_exploding(count: i64, sides: i64) -> Chances<Value> {
    let face = Chances::uniform(1..=sides);
    // From the last die of the chain back to the first.
    let chain = (1..LONGEST_CHAIN).fold(face.clone(), |rest, _| {
        face.clone().then(|shown| match shown == sides {
            true => rest.clone().map(|rest| shown + rest),
            false => Chances::certain(shown),
        })
    });
    let sums = Chances::certain(0).then_each(0..count, |sum, _| chain.clone().map(|one| sum + one));
    sums.map(Value::whole)
}

fn whole_power(base: &RBig, exponent: i64) -> RBig {
    let product = (0..exponent.abs()).fold(RBig::ONE, |product, _| product * base);
    if exponent < 0 { RBig::ONE / product } else { product }
}

fn power(base: &RBig, exponent: &RBig) -> RBig {
    let raised = whole_power(base, exponent.numerator().clone().try_into().unwrap());
    let root: i64 = exponent.denominator().clone().try_into().unwrap();
    if root == 1 {
        return raised;
    }
    assert!(*base >= RBig::ZERO, "a root of a negative number");
    // The most millionths that do not overshoot, found one binary digit at a time.
    let millionths = |count: i64| RBig::from(count) / RBig::from(1_000_000);
    let fits = |count| whole_power(&millionths(count), root) <= raised;
    let digits = (0..40).rev().map(|place| 1 << place);
    millionths(
        digits.fold(0, |count, digit| if fits(count + digit) { count + digit } else { count }),
    )
}
