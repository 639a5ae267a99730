//! The other ways in which people commonly read the exercise.

use battle_core::{Attack, Battle, Encounter, Limits, Refill, Rules, Side};

/// The starting HP that many classes use.
const CLASS_HP: [u32; 2] = [200, 200];

/// The fight as it is set, and under every mix of misread rules.
pub struct Readings {
    /// Each with the words for its changes. The first has none.
    fights: Vec<(Vec<String>, Encounter)>,
    pub limits: Limits,
}

/// A rule read another way: its words and the battle that results, if that is a battle.
type Change = fn(&Battle) -> Option<(String, Battle)>;

/// Each rule with the ways to misread it, the most common first.
const RULES: [&[Change]; 4] = [
    &[other_refill],
    &[class_hp, course_hp],
    &[
        |battle| first_usage(battle, -1, "FirstUsage one level early"),
        |battle| first_usage(battle, 1, "FirstUsage one level late"),
    ],
    &[capped_pp],
];

impl Readings {
    pub fn new(fight: Encounter, limits: &Limits) -> Self {
        let mut fights = vec![(Vec::new(), fight)];
        for changes in RULES {
            let mut more = Vec::new();
            for change in changes {
                for (words, fight) in &fights {
                    if let Some(battle) = fight.as_duel()
                        && let Some((word, other)) = change(battle).filter(|new| new.1 != *battle)
                        && let Ok(other) = other.encounter()
                    {
                        more.push(([&words[..], &[word]].concat(), other));
                    }
                }
            }
            fights.append(&mut more);
        }
        Self { fights, limits: *limits }
    }

    /// The fight as it is set.
    pub fn fight(&self) -> &Encounter {
        &self.fights[0].1
    }

    /// How many fights there are.
    pub fn len(&self) -> usize {
        self.fights.len()
    }

    /// The words of the simplest reading that `fits`: a fight, with its index, and one of the
    /// `habits` of printing. The first habit is the one asked for, and has no words.
    pub fn explain<H: Copy>(
        &self,
        habits: &[(H, impl AsRef<str>)],
        fits: impl Fn((usize, &Encounter), H) -> bool,
    ) -> Option<Vec<String>> {
        let pairs = (0..habits.len()).flat_map(|habit| (0..self.len()).map(move |at| (at, habit)));
        let mut pairs: Vec<_> = pairs.skip(1).collect();
        pairs.sort_by_key(|&(at, habit)| self.fights[at].0.len() + usize::from(habit > 0));
        let (at, habit) = pairs
            .into_iter()
            .find(|&(at, habit)| fits((at, &self.fights[at].1), habits[habit].0))?;
        let habit = (habit > 0).then(|| habits[habit].1.as_ref().to_owned());
        Some(self.fights[at].0.iter().cloned().chain(habit).collect())
    }
}

fn with_rules(battle: &Battle, change: impl FnOnce(&mut Rules)) -> Option<Battle> {
    let mut rules = battle.rules();
    change(&mut rules);
    battle.clone().with_rules(rules).ok()
}

fn other_refill(battle: &Battle) -> Option<(String, Battle)> {
    let is_always = battle.rules().refill == Refill::Always;
    let other = if is_always { Refill::WhenForced } else { Refill::Always };
    Some((format!("--refill {other}"), with_rules(battle, |rules| rules.refill = other)?))
}

fn capped_pp(battle: &Battle) -> Option<(String, Battle)> {
    let most = Side::BOTH.map(|side| battle.fighter(side).pp()).into_iter().max()?;
    Some((format!("--max-pp {most}"), with_rules(battle, |rules| rules.max_pp = Some(most))?))
}

fn with_hp(battle: &Battle, hp @ [a, b]: [u32; 2]) -> Option<(String, Battle)> {
    Some((format!("--hp {a},{b}"), battle.clone().with_hp(hp).ok()?))
}

fn class_hp(battle: &Battle) -> Option<(String, Battle)> {
    with_hp(battle, CLASS_HP)
}

/// The course's own HP, where its fighters were set with others.
fn course_hp(battle: &Battle) -> Option<(String, Battle)> {
    let course = Battle::builtin();
    let is_same = |side| battle.fighter(side).name() == course.fighter(side).name();
    Side::BOTH.into_iter().all(is_same).then(|| with_hp(battle, course.start().hp))?
}

fn first_usage(battle: &Battle, shift: i32, words: &str) -> Option<(String, Battle)> {
    let shifted = |attack: &Attack| {
        let mut spec = attack.spec().clone();
        if spec.first_usage > 0 {
            spec.first_usage = spec.first_usage.saturating_add_signed(shift);
        }
        Attack::new(spec).ok()
    };
    let other = Side::BOTH.into_iter().try_fold(battle.clone(), |battle, side| {
        let fighter = battle.fighter(side).clone();
        let attacks = fighter.attacks().iter().map(shifted).collect::<Option<_>>()?;
        battle.with_fighter(side, fighter.with_attacks(attacks).ok()?).ok()
    });
    Some((words.to_owned(), other?))
}
