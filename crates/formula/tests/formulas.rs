//! The parser and the evaluator against formulas whose values are built up beside their text.

use std::collections::BTreeMap;
use std::sync::Arc;

use battle_formula::code::{
    Assembler, Code, Lanes, Machine, Medium, Narrow, Solo, Stop, Wide, Word,
};
use battle_formula::{
    Bounds, FaultKind, Grid, MAX_CHARS, MAX_NESTING, Meaning, Mistake, Name, Node, Number,
    Registers, Scope, Site, Span, Type, Value, lower, parse, parse_statements,
};
use battle_solve::sampling::Luck;
use dashu_ratio::RBig;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

/// Every name is the one register, which holds 3, but for `it` in a pool's test.
#[derive(Default)]
struct Plain {
    mistakes: usize,
    has_it: bool,
    work: std::cell::Cell<u64>,
}

impl Scope for Plain {
    fn name(&mut self, name: &Name) -> Meaning {
        Meaning {
            node: if self.has_it && name.key == "it" { Node::It } else { Node::Register(0) },
            kind: Type::Whole,
        }
    }
    fn is_stat(&self, _: &Name) -> bool {
        false
    }
    fn maximum(&mut self, _: &Name) -> Option<Node> {
        None
    }
    fn has_grid(&self, _: &Name) -> bool {
        false
    }
    fn grid(&mut self, _: &Name, _: &[&str]) -> Option<Arc<Grid>> {
        self.mistakes += 1;
        None
    }
    fn with_it<T>(&mut self, _: battle_formula::It, compile: impl FnOnce(&mut Self) -> T) -> T {
        let outside = std::mem::replace(&mut self.has_it, true);
        let compiled = compile(self);
        self.has_it = outside;
        compiled
    }
    fn text(&mut self, text: &str) -> u32 {
        text.len() as u32
    }
    fn site(&self, _: &Span) -> Site {
        Site::default()
    }
    fn typed(&self, _: &Span) -> String {
        String::new()
    }
    fn is_reached(&self) -> bool {
        true
    }
    fn mistake(&mut self, _: Mistake) {
        self.mistakes += 1;
    }
    fn fault(&mut self, _: &Span, _: FaultKind) {
        self.mistakes += 1;
    }
    fn branch<T>(&mut self, _: bool, compile: impl FnOnce(&mut Self) -> T) -> T {
        compile(self)
    }
    fn part(&mut self, compile: impl FnOnce(&mut Self) -> Meaning) -> Meaning {
        compile(self)
    }
}

impl Registers for Plain {
    fn register(&self, _: usize) -> i64 {
        3
    }
    fn local(&self, _: usize) -> Value {
        Value::whole(0)
    }
    fn spend(&self, steps: u64) -> bool {
        self.work.set(self.work.get().saturating_add(steps));
        self.work.get() < 5_000_000
    }
}

type Chances = BTreeMap<RBig, RBig>;

/// `None` for a mistake or a fault. The bounds are checked on the way.
fn chances(text: &str) -> Option<Chances> {
    let scope = &mut Plain::default();
    let node = lower(&parse(text).ok()?, scope).node;
    let spread = node.spread::<RBig>(scope).ok().filter(|_| scope.mistakes == 0)?;
    let Bounds { low, high } = node.bounds(&[Bounds::whole(3)], &[]);
    let each = spread.iter().map(|(value, chance)| {
        let number = value.number().ok()?;
        assert!(
            (low..=high).contains(&number.to_f64()),
            "{text}: {number} is outside {low}..{high}"
        );
        Some((number.to_big(), chance.clone()))
    });
    each.collect()
}

fn uniform(values: impl IntoIterator<Item = RBig>) -> Chances {
    let values: Vec<_> = values.into_iter().collect();
    gather(values.iter().map(|value| (value.clone(), RBig::ONE / RBig::from(values.len()))))
}

fn gather(ways: impl Iterator<Item = (RBig, RBig)>) -> Chances {
    let mut chances = Chances::new();
    ways.for_each(|(value, chance)| *chances.entry(value).or_default() += chance);
    chances
}

/// Every way for the dice to fall, one by one.
fn dice(count: u32, sides: i64, keep: i64) -> Chances {
    uniform((0..sides.pow(count)).map(|fall| {
        let mut faces: Vec<_> = (0..count).map(|die| fall / sides.pow(die) % sides + 1).collect();
        faces.sort_by_key(|face| -face * keep.signum());
        faces.iter().take(keep.unsigned_abs() as usize).sum::<i64>().into()
    }))
}

/// A formula, how tightly it binds (0 for `or`, 8 for a value), and what it comes to.
fn formula(rng: &mut ChaCha8Rng, depth: u32) -> (String, u32, Chances) {
    fn truth(holds: bool) -> RBig {
        RBig::from(u8::from(holds))
    }
    if depth == 0 {
        let (count, sides, whole) =
            (rng.random_range(1..=4), rng.random_range(1..=4), rng.random_range(0..9));
        let keep = rng.random_range(1..=i64::from(count));
        return match rng.random_range(0..7) {
            0 => (format!("{count}d{sides}"), 8, dice(count, sides, count.into())),
            1 => (format!("{count}D{sides}kh{keep}"), 8, dice(count, sides, keep)),
            2 => (format!("{count}d{sides}kl{keep}"), 8, dice(count, sides, -keep)),
            3 => (format!("{whole}.25"), 8, uniform([RBig::from(4 * whole + 1) / RBig::from(4)])),
            4 => (format!("{whole}..{whole} + 2"), 4, uniform((whole..=whole + 2).map(RBig::from))),
            5 => ("Level".into(), 8, uniform([3.into()])),
            _ => (whole.to_string(), 8, uniform([whole.into()])),
        };
    }
    type Operator = (&'static str, [u32; 3], fn(&RBig, &RBig) -> RBig);
    let operators: [Operator; 15] = [
        ("0 != A or 0 != B", [0, 4, 4], |a, b| truth(!a.is_zero() || !b.is_zero())),
        ("0 != A and 0 != B", [1, 4, 4], |a, b| truth(!a.is_zero() && !b.is_zero())),
        ("not 0 + A <> B", [2, 6, 4], |a, b| truth(a == b)),
        ("1*A<=B", [3, 7, 4], |a, b| truth(a <= b)),
        ("A - 0 > B", [3, 5, 4], |a, b| truth(a > b)),
        ("A + B", [5, 5, 6], |a, b| a + b),
        ("A - B", [5, 5, 6], |a, b| a - b),
        ("A * -B", [6, 6, 7], |a, b| -(a * b)),
        ("A / 4 * B%", [6, 6, 8], |a, b| a * b / RBig::from(400)),
        ("min(A, B)", [8, 0, 0], |a, b| a.min(b).clone()),
        ("max(A, 1, B)", [8, 0, 0], |a, b| a.max(b).max(&RBig::ONE).clone()),
        ("if(0 != A, B, 7)", [8, 4, 0], |a, b| if a.is_zero() { 7.into() } else { b.clone() }),
        ("floor(A) - ceil(B)", [5, 0, 0], |a, b| (a.floor() - b.ceil()).into()),
        ("round(A) + abs(B)", [5, 0, 0], |a, b| RBig::from(a.round()) + b.clone().max(-b)),
        ("mod(A, -3) + B", [5, 0, 6], |a, b| a + RBig::from(3 * (-a / RBig::from(3)).floor()) + b),
    ];
    let (pattern, [own, left, right], apply) = *operators.choose(rng).unwrap();
    let mut part = |binding: u32| {
        let depth = rng.random_range(0..depth);
        let (text, own, chances) = formula(rng, depth);
        (if own < binding { format!("({text})") } else { text }, chances)
    };
    let ((a, p), (b, q)) = (part(left), part(right));
    let ways = p.iter().flat_map(|(x, p)| q.iter().map(move |(y, q)| (apply(x, y), p * q)));
    (pattern.replacen('B', "\0", 1).replacen('A', &a, 1).replacen('\0', &b, 1), own, gather(ways))
}

fn cases(count: usize) -> std::ops::Range<usize> {
    0..count * std::env::var("CASES").map_or(1, |cases| cases.parse().unwrap())
}

#[test]
fn random_formulas_come_to_what_they_say() {
    let rng = &mut ChaCha8Rng::seed_from_u64(1);
    for _ in cases(600) {
        let (text, _, expected) = formula(rng, 2);
        assert_eq!(chances(&text), Some(expected), "{text}");
    }
}

#[test]
fn arithmetic_is_exact_and_rounds_as_stated() {
    let rows = [
        ("0.1 * 30", 3),
        ("round(2.5)", 3),
        ("round(-2.5)", -3),
        ("mod(-1, 3)", 2),
        ("mod(1, -3)", -2),
    ];
    for (text, value) in rows.into_iter().chain([
        ("-2 - -3 * 2", 4),
        ("dice(2.9, 1)", 2),
        ("chance(7 / 2)", 1),
        ("count(level, 2 > 1)", 3),
        ("12 ÷ 4 × 2", 6),
        ("max(1,2) + min(4,5,6) + level*2-6 + (1-50%) * 2", 7),
        ("1.9..1.95", 1),
        ("-2 ^ 2 + 2 ^ 3 ^ 2", 508),
        ("50% ^ -level + 0 ^ 0", 9),
        ("sqrt(2) * 1000000", 1_414_213),
        ("sqrt(6.25) * 2 + 27 ^ (1 / 3) + 4 ^ -0.5 * 2", 9),
        ("sqrt(10 ^ 24 - 1) * 1000000 - 10 ^ 18", -1),
        ("d1! + 2d1!", 63),
        ("d1!=1", 0),
        ("sum(0, 1 / (level - 3)) + highest(0, d6) + lowest(level, -2) + all(0, false)", -1),
    ]) {
        assert_eq!(chances(text), Some(uniform([value.into()])), "{text}");
    }
    assert_eq!(chances("pick(1, 1, 2)"), Some(uniform([1, 1, 2].map(RBig::from))));
    let passes = dice(3, 2, 3).into_iter().map(|(sum, chance)| (sum - RBig::from(3), chance));
    assert_eq!(chances("count(level, d6 >= 4)"), Some(passes.collect()));
    for text in [
        "count(1001, 50%)",
        "1 / (level - 3)",
        "5..level",
        "dice(101, 2)",
        "1 < 2 < 3",
        "2d6kh3",
        "\"a\" + 1",
        "1..9999999",
        "sqrt(-1)",
        "0 ^ -1",
        "10 ^ 40",
        "4d6kh3!",
    ] {
        assert_eq!(chances(text), None, "{text}");
    }
}

#[test]
fn pools_rerolls_and_exploding_dice_have_their_chances() {
    let chance_of = |text: &str| chances(text).unwrap()[&RBig::ONE].to_string();
    for (text, chance) in [
        ("reroll(d6, it <= 2) = 6", "2/9"),
        ("reroll(d6, it <= level) = 1", "1/12"),
        ("reroll(d4, reroll(it * d2, it = 1) > 4) = 4", "3/16"),
        ("d6! = 8", "1/36"),
        ("d2! = 42", "1/2097152"),
        ("2d2! = 4", "1/4"),
        ("any(2, d6 = 6)", "11/36"),
        ("all(d2, d2 = 1)", "3/8"),
        ("highest(level, d2) = 1", "1/8"),
        ("lowest(2, d6 - 10) = -4", "1/36"),
        ("sum(2, d2 / 4) = 0.75", "1/2"),
    ] {
        assert_eq!(chance_of(text), chance, "{text}");
    }
}

/// Holds the value of a formula in some lanes, and then a jump on it, to its own draws. Says whether the
/// lanes were wide enough.
fn rolls_alike<T: Word, const N: usize>(text: &str, new: fn(&Code) -> Option<Lanes<T, N>>) -> bool
where
    Lanes<T, N>: Machine,
{
    let scope = &mut Plain::default();
    let node = lower(&parse(text).unwrap(), scope).node;
    let mut assembler = Assembler::new(1, 0);
    let (start, holds) = (assembler.entry_label(), assembler.label());
    assembler.place(start);
    let value = assembler.value(&node);
    assembler.host(2);
    assembler.jump_if(&node, true, holds);
    assembler.host(0);
    assembler.place(holds);
    assembler.host(1);
    assembler.place(assembler.exhausted());
    let code = assembler.finish();
    let Some(mut lanes) = new(&code) else { return false };
    let mut here = Vec::from_iter((0..N as u16).step_by(N.div_ceil(100)));
    let (mut same, mut stops) =
        (Vec::from_iter((0..N as u64).map(|run| Luck::new(0, run))), 2 * here.len());
    same.iter().enumerate().for_each(|(lane, &luck)| lanes.luck.put(lane, luck));
    lanes.fill(0, 3);
    lanes.fill(code.fuel(), 1 << 40);
    lanes.sweep(&code, &here, start);
    while let Stop::Host(stop) = lanes.run(&code) {
        lanes.running(&mut here);
        for lane in here.iter().map(|&lane| usize::from(lane)) {
            let drawn = node.draw(scope, &mut same[lane]).unwrap();
            let [top, bottom] = [value.top, value.bottom].map(|slot| lanes.get(slot, lane).into());
            match stop {
                2 => assert_eq!(
                    Number::fraction(top, bottom).map(Value::Number),
                    Some(drawn),
                    "{text}"
                ),
                _ => assert_eq!(stop == 1, drawn.is_true(), "{text}"),
            }
        }
        stops -= here.len();
        if stop < 2 {
            lanes.leave();
        }
    }
    stops == 0
}

#[test]
fn code_rolls_what_the_formula_does() {
    let rng = &mut ChaCha8Rng::seed_from_u64(3);
    let others = [
        "sum(level, d6!) / reroll(d4, it < level)",
        "dice(level, d4) ^ 2",
        "round(-level / d4)",
        "floor((level * d100 - 150) * 200 / d7)",
        "level * d6 * 5000 + d2",
        "level * d6 * 400000000 - d2",
        "chance(level / (d1000 + 3))",
        "floor(sqrt(level) * 15) + d2",
    ];
    let (random, mut fitting) = (Vec::from_iter(cases(600).map(|_| formula(rng, 2).0)), [0; 2]);
    for text in random.iter().map(String::as_str).chain(others) {
        assert!(rolls_alike(text, Solo::new) && rolls_alike(text, Wide::new), "{text}");
        fitting[0] += usize::from(rolls_alike(text, Narrow::new));
        fitting[1] += usize::from(rolls_alike(text, Medium::new));
    }
    assert!(
        random.len() * 9 / 10 < fitting[0]
            && fitting[0] < fitting[1]
            && fitting[1] < random.len() + others.len(),
        "{fitting:?}"
    );
}

#[test]
fn the_limits_of_length_and_nesting_are_exact() {
    let nested =
        |depth| format!("{}1{}", "(1 or 1 and 1 < 1 .. 1 + 1 * ".repeat(depth), ")%".repeat(depth));
    assert!(chances(&nested(MAX_NESTING)).is_some());
    for open in ["(", "-", "not ", "abs("] {
        let mistake = parse(&(open.repeat(MAX_NESTING + 1) + "1")).unwrap_err();
        assert!(mistake.problem.contains("64 levels"), "{mistake:?}");
    }
    let sum = "1+".repeat(MAX_CHARS / 2 - 1);
    assert_eq!(chances(&format!("{sum}10")), Some(uniform([2009.into()])));
    assert!(parse(&format!("{sum}100")).unwrap_err().problem.contains("4,000 characters"));
}

#[test]
fn no_text_makes_the_parser_or_the_evaluator_panic() {
    let pieces: Vec<_> = "( ( ) ) , , + - * / % .. . = <> <= += ; \n \" “ if( \
        ^ ! it sqrt( reroll( sum( any( lowest( draw swap min( dice( pick( chance( count( mod( round( \
        d 2d6 100d2kh50 d99999 0 1 7 0.5 99999999999999999999999999999999999 \
        not and or if let then again skip \
        foe. hp x İ 雷 ١ \u{301} ' & … true"
        .split(' ')
        .chain([" "; 8])
        .collect();
    let rng = &mut ChaCha8Rng::seed_from_u64(2);
    let mut read = 0;
    for _ in cases(20_000) {
        let mut text = if rng.random_bool(0.1) { formula(rng, 1).0 } else { String::new() };
        for _ in 0..rng.random_range(1..9) {
            let at = (0..=rng.random_range(0..=text.len())).rfind(|&at| text.is_char_boundary(at));
            text.insert_str(at.unwrap(), pieces.choose(rng).unwrap());
        }
        let statements = parse_statements(&text).into_iter().filter_map(Result::err);
        for mistake in statements.chain(parse(&text).err()) {
            assert!(text.get(mistake.span.clone()).is_some(), "{text:?}: {mistake:?}");
        }
        if let Some(found) = chances(&text) {
            assert_eq!(
                found.values().fold(RBig::ZERO, |sum, chance| sum + chance),
                RBig::ONE,
                "{text}"
            );
            read += 1;
        }
    }
    assert!(read > 200, "only {read} were formulas");
}
