//! Who is in one fight, and which of their stats can change.

use battle_formula::{Action, text_key};
use rustc_hash::FxHashSet;

use crate::book::parsed::Parsed;
use crate::book::parsed::fighters::FighterRow;
use crate::book::parsed::moves::{MoveRow, Role};
use crate::encounter::program::{Among, Group, Moment};
use crate::fighter::find_name;
use crate::{Error, Pair, Side};

/// One fighter, which may be one of a row's copies.
pub struct Member<'p> {
    pub row: &'p FighterRow,
    /// In results, and in formulas, which do not see that it is in a mirror match.
    pub name: String,
    pub own_name: String,
    pub side: Side,
    /// Its moves and triggers.
    pub rows: Vec<&'p MoveRow>,
}

pub struct Cast<'p> {
    pub parsed: &'p Parsed,
    pub members: Vec<Member<'p>>,
    pub sides: Pair<(String, Group)>,
    /// The members of each Fighters row.
    pub copies: Vec<std::ops::Range<usize>>,
}

impl<'p> Member<'p> {
    /// Its moves, as the compiled fight numbers them.
    pub fn moves(&self) -> impl Iterator<Item = &'p MoveRow> {
        self.rows.iter().copied().filter(|row| !matches!(row.role, Role::Trigger(_)))
    }

    pub fn find_move(&self, name: &str) -> Option<usize> {
        let by = |key: fn(&str) -> String| {
            let wanted = key(name);
            self.moves().position(|row| key(&row.name) == wanted)
        };
        by(text_key).or_else(|| by(battle_formula::name_key))
    }
}

impl<'p> Cast<'p> {
    /// `rows` are Fighters rows in table order, each with its side and its number of copies.
    pub fn new(parsed: &'p Parsed, names: Pair<String>, rows: &[(usize, Side, usize)]) -> Self {
        let (mut members, mut copies) = (Vec::new(), Vec::new());
        for &(row, side, count) in rows {
            let row = &parsed.fighters[row];
            let rows = parsed.moves_of(&row.billing);
            copies.push(members.len()..members.len() + count);
            members.extend((1..=count).map(|copy| {
                let numbered = |name: &String| {
                    if row.count > 1 { format!("{name} {copy}") } else { name.clone() }
                };
                let (name, own_name) =
                    (numbered(&row.billing.name), numbered(&row.billing.own_name));
                Member { row, name, own_name, side, rows: rows.clone() }
            }));
        }
        let on = |side| (0..members.len()).filter(|&at| members[at].side == side).collect();
        let [a, b] = names;
        Self { parsed, sides: [(a, on(Side::A)), (b, on(Side::B))], members, copies }
    }

    pub fn enemies(&self, user: usize) -> Group {
        self.sides[self.members[user].side.foe()].1
    }

    /// Who can be `target` in one of a fighter's rows.
    pub fn targets(&self, user: usize, row: &MoveRow) -> Group {
        let allies = self.sides[self.members[user].side].1;
        match (row.role, row.aim.among) {
            (Role::Trigger(Moment::Hit), _) => {
                let hurts_user = |ally: &usize| {
                    let mut moves = self.members[*ally].moves();
                    moves.any(|row| row.damage.is_some() && self.targets(*ally, row).has(user))
                };
                self.enemies(user).iter().chain(allies.iter().filter(hurts_user)).collect()
            }
            (Role::Trigger(_), _) | (_, Among::User) => Group::one(user),
            (_, Among::Allies) => allies,
            (_, Among::Foes) => self.enemies(user),
        }
    }

    /// Whether `foe` is `target` in this row, rather than the first standing enemy.
    pub fn is_foe_the_target(row: &MoveRow) -> bool {
        match row.role {
            Role::Trigger(moment) => moment == Moment::Hit,
            _ => row.aim.among == Among::Foes,
        }
    }

    /// For each member, the keys of the stats that something in this fight may change.
    pub fn changing(&self) -> Vec<FxHashSet<&'p str>> {
        let mut changing = vec![FxHashSet::default(); self.members.len()];
        for (user, member) in self.members.iter().enumerate() {
            for row in &member.rows {
                changing[user].extend((row.pp != 0).then_some("pp"));
                for statement in row.scripts().flat_map(|script| &script.statements) {
                    let Action::Assign(name, ..) = &statement.action else { continue };
                    let owners = match name.owner.as_deref() {
                        None => Group::one(user),
                        Some("foe") if !Self::is_foe_the_target(row) => self.enemies(user),
                        Some(_) => self.targets(user, row),
                    };
                    owners.iter().for_each(|owner| _ = changing[owner].insert(name.key.as_str()));
                }
            }
        }
        changing
    }

    /// The fighter or the row of copies with this name, or if `or_side`, the side.
    pub fn find(&self, name: &str, or_side: bool) -> Result<Group, Error> {
        let singles =
            self.members.iter().enumerate().map(|(at, member)| (&member.name, Group::one(at)));
        let rows = self.copies.iter().filter(|row| row.len() > 1);
        let rows =
            rows.map(|row| (&self.members[row.start].row.billing.name, row.clone().collect()));
        let mut all: Vec<_> = singles.chain(rows).collect();
        for (side, members) in self.sides.iter().filter(|_| or_side) {
            all.retain(|(name, _)| text_key(name) != text_key(side));
            all.push((side, *members));
        }
        let kind = if or_side { "fighter or side" } else { "fighter" };
        Ok(all[find_name(kind, name, all.iter().map(|(name, _)| name.as_str()))?].1)
    }
}
