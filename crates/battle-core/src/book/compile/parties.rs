//! What stands before the dot of a name, and the groups that formulas go through.

use battle_formula::{Binary, Meaning, Member, Name, Node, Site, Unary, did_you_mean};

use super::scope::{Compiler, Who};
use crate::book::parsed::names::IN_RESERVE;
use crate::encounter::group::Group;
use crate::encounter::register;

impl Compiler<'_, '_> {
    /// Whose stat a name is, unless its owner is not one fighter, which is reported.
    pub fn owner(&mut self, name: &Name) -> Option<Who> {
        let (fighter, is_standing) = match (name.owner.as_deref(), self.context.member) {
            (None, _) => return Some(Who::one(self.context.user)),
            (Some("target"), _) => return Some(self.context.target),
            (Some("foe"), _) => return Some(self.context.foe),
            (Some("it"), Some(member)) => member,
            (Some(owner), _) => (self.one_named(name, owner)?, false),
        };
        self.watched = self.watched | Group::one(fighter);
        if !is_standing && name.key != "hp" {
            self.lingering = self.lingering | Group::one(fighter);
        }
        Some(Who::one(fighter))
    }

    fn one_named(&mut self, name: &Name, owner: &str) -> Option<usize> {
        let typed = battle_formula::Scope::typed(self, &name.span);
        let (typed, stat) = (typed.split('.').next().unwrap_or_default(), &name.typed);
        let (problem, cure) = match self.cast.named(self.context.user, owner) {
            None => return self.refuse_owner(name, typed),
            Some(named) => match (named.members.first(), named.members.len()) {
                (Some(only), 1) if named.is_fighter && !self.is_copy_row(only, owner) => {
                    return Some(only);
                }
                (None, _) if named.is_fighter && (self.cast.is_partial || self.is_dead) => {
                    return None;
                }
                (None, _) if named.is_fighter => (
                    format!("{typed} is not in this fight"),
                    format!(
                        "pick it too, or write highest({typed}, it.{stat}), which is 0 without it"
                    ),
                ),
                _ => (
                    format!("{typed} is a group, where one value is needed"),
                    format!("write sum({typed}, it.{stat}), or the same with highest or lowest"),
                ),
            },
        };
        self.refuse(&name.span, problem, &cure);
        None
    }

    /// Whether a key names a row that has copies, though only this one is at hand.
    fn is_copy_row(&self, fighter: usize, key: &str) -> bool {
        self.cast.members[fighter].row.count > 1 && self.cast.parsed.names.parties.contains_key(key)
    }

    /// Reports an owner that names nobody.
    pub fn refuse_owner<T>(&mut self, name: &Name, typed: &str) -> Option<T> {
        let parties = self
            .cast
            .parsed
            .names
            .parties
            .values()
            .take(200)
            .map(|party| party.label.replace(' ', "_"));
        let words =
            ["foe", "target", "move", "allies", "foes", "team", "foe_team"].map(str::to_owned);
        let cure = match name.owner.as_deref() {
            Some("it") => {
                "it. is known inside the likes of count(foes, …), and in a statement to a group"
                    .into()
            }
            _ => did_you_mean(typed, words.into_iter().chain(parties)).unwrap_or_default(),
        };
        self.refuse(&name.span, format!("{typed} names nobody"), &cure);
        None
    }

    /// A name with no owner that is `it`, or that is a group where a value belongs.
    pub fn of_it(&mut self, name: &Name) -> Option<Meaning> {
        if name.owner.is_some() {
            return None;
        } else if let Some(kind) = self.context.rolled.filter(|_| name.key == "it") {
            return Some(Meaning { node: Node::It, kind });
        } else if self.cast.parsed.names.is_of_fighters(&name.key) {
            return None;
        }
        let typed = &name.typed;
        let (problem, cure) = match (name.key.as_str(), self.context.member) {
            ("it", Some(_)) => {
                ("it is a fighter here".to_owned(), "name one of its stats, like it.hp".to_owned())
            }
            ("it", None) => (
                "it has no value here".to_owned(),
                "it is known in the test of reroll(…), and with a group".to_owned(),
            ),
            (key, _) if self.cast.named(self.context.user, key)?.is_fighter => (
                format!("{typed} is a fighter, where one value is needed"),
                format!("write {typed}.hp for a stat, or \"{typed}\" for the name"),
            ),
            _ => (
                format!("{typed} is a group, where one value is needed"),
                format!("write count({typed}, it.hp > 0), or the same with sum, highest or lowest"),
            ),
        };
        Some(self.refuse(&name.span, problem, &cure))
    }

    /// Those who may be in a group, unless the name is a stat's or none of a group.
    pub fn members(&mut self, name: &Name) -> Option<Vec<Member>> {
        let is_value =
            self.cast.parsed.names.is_stat_or_bound(&name.key) || self.local(name).is_some();
        let named = self
            .cast
            .named(self.context.user, &name.key)
            .filter(|_| name.owner.is_none() && !is_value)?;
        (self.group_stands, self.watched) = (named.must_stand, self.watched | named.members);
        let is_in =
            |index| if named.must_stand { self.stands(index) } else { self.is_present(index) };
        Some(named.members.iter().map(|index| Member { index, is_in: is_in(index) }).collect())
    }

    fn is_present(&self, fighter: usize) -> Node {
        let each = self.cast.legs.iter().map(|leg| Node::whole(leg.present.has(fighter).into()));
        if self.cast.legs.is_empty() {
            Node::whole(1)
        } else {
            Node::switch(register::LEG, each.enumerate().collect())
        }
    }

    fn stands(&self, fighter: usize) -> Node {
        let is_alive = Node::Register(register::hp(fighter)).binary(
            Binary::Greater,
            Node::whole(0),
            Site::default(),
        );
        match self.slots[fighter].stats.get(IN_RESERVE) {
            Some(&index) => Node::cases(
                [(Node::Register(index).unary(Unary::Not, Site::default()), is_alive)],
                Node::whole(0),
            ),
            None => is_alive,
        }
    }
}
