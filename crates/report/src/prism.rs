//! The battle in the PRISM language, so that a model checker can confirm the odds.
//!
//! The rules are restated here on purpose: a model derived from the library's own states could not
//! catch a mistake in them.

use battle_analysis::Play;
use battle_core::stamina::Stamina;
use battle_core::{Attack, Battle, Error, Outcome, Pair, Refill, Side};

/// The battle as a model: a `dtmc` under random play, an `mdp` if one side is optimal, and an `smg`
/// (for PRISM-games) if both are. The labels are `"a_wins"` and `"b_wins"`, in listed order.
///
/// A model has finitely many states, so a battle in which PP can grow needs a PP ceiling.
pub fn prism(battle: &Battle, play: Pair<Play>) -> Result<String, Error> {
    let fighters = Side::BOTH.map(|side| battle.fighter(side));
    let gains =
        fighters.iter().flat_map(|fighter| fighter.attacks()).find(|attack| attack.spec().pp > 0);
    if let (Some(attack), None) = (gains, battle.rules().max_pp) {
        let problem = format!(
            "{} can raise PP for ever, and a model needs finitely many states",
            attack.name()
        );
        return Err(Error::invalid(problem, "set a PP ceiling with --max-pp or max_pp"));
    }
    let (kind, query) = match play.map(|play| play != Play::Random) {
        [false, false] => ("dtmc", r#"P=? [ F "a_wins" ]"#),
        [true, false] => ("mdp", r#"Pmax=? [ F "a_wins" ]"#),
        [false, true] => ("mdp", r#"Pmax=? [ F "b_wins" ]"#),
        [true, true] => ("smg", r#"<<a>> Pmax=? [ F "a_wins" ]"#),
    };
    let late =
        Side::BOTH.iter().map(|&side| Stamina::new(battle, side).late_level).max().unwrap_or(0);
    let sides = Side::BOTH.map(|side| Model { battle, side, play: play[side] });
    let both = |part: fn(&_) -> String| sides.iter().map(part).collect::<String>();

    let mut model = format!(
        "// a is {}, b is {}. Check: {query}\n{kind}\n\n",
        fighters[0].name(),
        fighters[1].name()
    );
    if kind == "smg" {
        model += &format!("{}\n", both(Model::player));
    }
    model += &format!(
        "formula over = a_hp = 0 | b_hp = 0;\n\
         // From level {late} on, only whose turn it is matters.\n\
         formula next_level = level = {last} ? {late} : level + 1;\n\n\
         {formulas}\
         module battle\n  level : [0..{last}] init 0;\n{variables}\n{commands}  [done] over -> true;\nendmodule\n\n\
         label \"a_wins\" = b_hp = 0;\nlabel \"b_wins\" = a_hp = 0;\n\n\
         rewards \"levels\"\n  !over : 1;\nendrewards\n",
        last = late + 1,
        formulas = both(Model::formulas),
        variables = both(Model::variables),
        commands = both(Model::commands),
    );
    Ok(model)
}

/// One side's part of the model.
struct Model<'a> {
    battle: &'a Battle,
    side: Side,
    play: Play,
}

fn letter(side: Side) -> &'static str {
    ["a", "b"][side]
}

impl Model<'_> {
    fn attacks(&self) -> impl Iterator<Item = (usize, &Attack)> {
        (1..).zip(self.battle.fighter(self.side).attacks())
    }

    fn max_pp(&self) -> u32 {
        self.battle.rules().max_pp.unwrap_or(self.battle.fighter(self.side).pp())
    }

    fn player(&self) -> String {
        let me = letter(self.side);
        let attacks: String =
            self.attacks().map(|(number, _)| format!("[{me}_{number}], ")).collect();
        format!("player {me} {attacks}[{me}_pass]{} endplayer\n", [", [done]", ""][self.side])
    }

    fn formulas(&self) -> String {
        let me = letter(self.side);
        let is_open = |attack: &Attack| {
            format!("({me}_pp >= {} & level >= {})", attack.cost(), attack.spec().first_usage)
        };
        let others: Vec<_> =
            self.attacks().filter(|(_, a)| !a.is_refill()).map(|(_, a)| is_open(a)).collect();
        let refills_wait = self.battle.rules().refill == Refill::WhenForced && !others.is_empty();
        let parity = u8::from(self.battle.actor(0) != self.side);

        let mut text = format!("formula {me}_acts = !over & mod(level, 2) = {parity};\n");
        let mut terms = vec!["0".to_owned()];
        for (number, attack) in self.attacks() {
            let forced = if refills_wait && attack.is_refill() {
                format!(" & !({})", others.join(" | "))
            } else {
                String::new()
            };
            text += &format!(
                "formula {me}_can_{number} = {}{forced}; // {}\n",
                is_open(attack),
                attack.name()
            );
            terms.push(format!("({me}_can_{number} ? 1 : 0)"));
        }
        text + &format!("formula {me}_choices = {};\n\n", terms.join(" + "))
    }

    fn variables(&self) -> String {
        let (me, fighter) = (letter(self.side), self.battle.fighter(self.side));
        let (hp, pp, max_pp) = (fighter.hp(), fighter.pp(), self.max_pp().max(1));
        format!("  {me}_hp : [0..{hp}] init {hp};\n  {me}_pp : [0..{max_pp}] init {pp};\n")
    }

    fn commands(&self) -> String {
        let me = letter(self.side);
        let updates = |attack: &Attack, share: &str| {
            let updates =
                attack.outcomes().iter().map(|outcome| self.update(attack, outcome, share));
            updates.collect::<Vec<_>>().join("\n    + ")
        };
        let mut text = String::new();
        if self.play != Play::Random {
            for (number, attack) in self.attacks() {
                text += &format!(
                    "  [{me}_{number}] {me}_acts & {me}_can_{number} ->\n      {};\n",
                    updates(attack, "")
                );
            }
        } else if self.attacks().next().is_some() {
            let share = |number| format!("({me}_can_{number} ? 1 : 0) / {me}_choices * ");
            let all: Vec<_> =
                self.attacks().map(|(number, attack)| updates(attack, &share(number))).collect();
            text += &format!(
                "  [{me}_picks] {me}_acts & {me}_choices > 0 ->\n      {};\n",
                all.join("\n    + ")
            );
        }
        text + &format!("  [{me}_pass] {me}_acts & {me}_choices = 0 -> (level' = next_level);\n\n")
    }

    fn update(&self, attack: &Attack, outcome: &Outcome, share: &str) -> String {
        let (me, foe) = (letter(self.side), letter(self.side.foe()));
        // With the `.0` the checker reads a long numerator as a real, not as an overflowing
        // integer.
        let chance =
            format!("{}.0 / {}.0", outcome.chance.numerator(), outcome.chance.denominator());
        let pp = match attack.spec().pp {
            gain @ 0.. => format!("min({}, {me}_pp + {gain})", self.max_pp()),
            _ => format!("max(0, {me}_pp - {})", attack.cost()),
        };
        let hp = format!("max(0, {foe}_hp - {})", outcome.damage);
        format!("{share}{chance} : ({foe}_hp' = {hp}) & ({me}_pp' = {pp}) & (level' = next_level)")
    }
}
