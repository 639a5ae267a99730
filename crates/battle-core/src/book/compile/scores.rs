//! Compiles the measures and the goal, which belong to no fighter.

use battle_formula::{Binary, Kind, Meaning, Name, Node, Site, Type, Unary, lower_number};

use super::scope::Compiler;
use crate::Side;
use crate::book::parsed::spelling::Written;
use crate::encounter::formula::Formula;
use crate::encounter::program::Scoring;
use crate::encounter::register::{LEG, SCRATCH, standing};

impl Compiler<'_, '_> {
    pub fn scoring(&mut self) -> Scoring {
        let scores = &self.cast.parsed.scores;
        self.reads_names = false;
        let measures = scores
            .measures
            .iter()
            .map(|(_, name, written)| (name.clone(), self.score(written)))
            .collect();
        let goal = scores.goal.as_ref().map(|(name, written)| (name.clone(), self.score(written)));
        let is_copy = |key: &String| key.ends_with(|c: char| c.is_ascii_digit());
        let names_a_copy = |part: &battle_formula::Expr| matches!(&part.kind, Kind::Name(name) if is_copy(name.owner.as_ref().unwrap_or(&name.key)));
        let singles_out =
            self.reads_names || scores.formulas().any(|written| written.expr.has(names_a_copy));
        let mut scoring = Scoring {
            measures,
            goal,
            is_by_measure: scores.is_by_measure,
            singles_out,
            kept: Vec::new(),
        };
        let mut kept = Vec::from_iter((!self.cast.legs.is_empty()).then_some(LEG));
        scoring
            .formulas()
            .for_each(|formula| formula.node.visit(&mut |node| kept.extend(register_of(node))));
        kept.sort_unstable();
        kept.dedup();
        scoring.kept = kept;
        scoring
    }

    fn score(&mut self, written: &Written) -> Formula {
        self.enter(self.cast.sides[Side::A].1.first().unwrap_or(0), None);
        self.context.has_no_user = true;
        self.formula(Some(written), 0, |this, expr| {
            let node = lower_number(expr, this).node;
            if node.rolls() {
                let span = expr.first_roll().map_or(&expr.span, |roll| &roll.span);
                this.refuse(
                    span,
                    "a measure or a goal may not roll dice",
                    "write the mean in their place",
                )
                .node
            } else if node
                .contains(&|part| register_of(part).is_some_and(|index| SCRATCH.contains(&index)))
            {
                this.refuse(
                    &expr.span,
                    "a stat here reads a foe or a target, and the fight is over",
                    "read stats that do not",
                )
                .node
            } else {
                node
            }
        })
    }

    /// What a name means in a score, unless that is what it means anywhere.
    pub fn without_user(&mut self, name: &Name) -> Option<Meaning> {
        let (typed, site) = (&name.typed, Site::default());
        let has_won = |side: Side| {
            let stands =
                Node::Register(standing(side)).binary(Binary::Greater, Node::whole(0), site);
            let is_beaten = Node::Register(standing(side.foe())).unary(Unary::Not, site);
            Meaning {
                node: Node::cases([(is_beaten, stands)], Node::whole(0)),
                kind: Type::Condition,
            }
        };
        match (name.owner.as_deref(), name.key.as_str()) {
            (None, "won") => Some(has_won(Side::A)),
            (None, "lost") => Some(has_won(Side::B)),
            (None, "allies" | "foes" | "round") => None,
            (None | Some("foe" | "target"), key) if self.cast.parsed.names.is_of_fighters(key) => {
                let (first, group) = match name.owner {
                    None => (self.cast.sides[Side::A].1.first(), "team"),
                    Some(_) => (self.cast.sides[Side::B].1.first(), "foe_team"),
                };
                let owner = first
                    .map_or("NAME".into(), |at| self.cast.members[at].own_name.replace(' ', "_"));
                let cure = format!("write {owner}.{typed}, or sum({group}, it.{typed})");
                Some(self.refuse(
                    &name.span,
                    format!(
                        "a measure or a goal has no user or foe, so this could be anyone's {typed}"
                    ),
                    &cure,
                ))
            }
            _ => None,
        }
    }
}

fn register_of(node: &Node) -> Option<usize> {
    match *node {
        Node::Register(index) | Node::TextRegister(index) | Node::Switch(index, _) => Some(index),
        _ => None,
    }
}
