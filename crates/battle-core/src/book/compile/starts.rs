//! Works out the numbers that are given as formulas over a fighter's own starting stats.

use battle_formula::{Kind, Meaning, Name, Node, Scope, Unary, lower_number};

use super::cast::Cast;
use super::scope::{Compiler, Slots, whole};
use crate::Side;
use crate::book::findings::Findings;
use crate::book::parsed::Parsed;
use crate::book::parsed::fighters::{Figure, LARGEST_BOUND};
use crate::book::parsed::names::Held;
use crate::book::parsed::worked::{Whole, Worked};

/// Gives each row the HP, PP, Count, bounds and Uses that its formulas come to.
pub fn work_out(parsed: &mut Parsed, findings: &mut Findings) {
    for index in 0..parsed.fighters.len() {
        let row = &parsed.fighters[index];
        let uses = parsed.moves_of(&row.billing).into_iter().filter_map(|one| match &one.uses {
            Some(Whole::Worked(worked)) => Some((Figure::Uses(one.row), &**worked)),
            _ => None,
        });
        let cells: Vec<_> =
            row.worked.iter().map(|(figure, cell)| (figure.clone(), cell)).chain(uses).collect();
        if cells.is_empty() {
            continue;
        }
        let pair = [(index, Side::A, 1), (index, Side::B, 1)];
        let cast = Cast::new(parsed, Default::default(), &pair);
        let mut compiler = Compiler::new(&cast, findings);
        (compiler.slots, compiler.is_starting) = (vec![Slots::default(), Slots::default()], true);
        compiler.enter(0, None);
        let values =
            cells.into_iter().filter_map(|(figure, cell)| Some((figure, compiler.figure(cell)?)));
        let (values, row): (Vec<_>, _) = (values.collect(), &mut parsed.fighters[index]);
        values.into_iter().for_each(|(figure, value)| row.give(figure, value));
        if !row.worked.is_empty() {
            row.check_starts(findings);
        }
    }
}

impl Compiler<'_, '_> {
    fn figure(&mut self, Worked { written, range, as_number }: &Worked) -> Option<i64> {
        let (entry, parsed) = (&written.entry, self.cast.parsed);
        if parsed.names.names_nothing(&written.expr, &parsed.grids).is_some() {
            return self.findings.take(entry, Err(as_number.clone()));
        }
        let node = self.in_cell(entry, |this| lower_number(&written.expr, this).node);
        let value = self.fixed(&node, &Held::Formula(written.clone()))?;
        let cure = format!("keep it from {} to {}", range.start(), range.end());
        let mistake = || entry.mistake(format!("this comes to {value}"), cure);
        self.findings.take(entry, range.contains(&value).then_some(value).ok_or_else(mistake))
    }

    /// What a cell that was compiled for the start comes to, rounded down.
    pub fn fixed(&mut self, node: &Node, cell: &Held) -> Option<i64> {
        let entry = cell.entry();
        let value = node.number().and_then(|number| number.to_i64());
        let value = value.filter(|value| value.unsigned_abs() <= LARGEST_BOUND as u64);
        if value.is_none() && !node.contains(&|part| *part == Node::Broken) {
            let problem = "this is worked out once, so it must come to one number from the fighter's own stats";
            self.findings.error(
                entry,
                entry.mistake(problem, "roll dice or read the fight in a fight start trigger"),
            );
        }
        value
    }

    /// What a name means at the start, if that is not what its row says or its cell comes to.
    pub fn start_of(&mut self, name: &Name, fighter: usize) -> Option<Meaning> {
        let (row, names) = (self.cast.members[fighter].row, &self.cast.parsed.names);
        let figure = match (name.key.as_str(), names.bound(&name.key)) {
            _ if name.owner.is_some() => {
                return Some(self.refuse(
                    &name.span,
                    "at the start a fighter knows only its own stats",
                    "read this in a fight start trigger",
                ));
            }
            ("hp", _) => Figure::Hp,
            ("pp", _) => Figure::Pp,
            (_, Some((is_max, stat))) => Figure::Bound(is_max, stat.to_owned()),
            (key, None) => {
                let is_cut = names.stats.get(key)?.is_assigned && !self.holds_text(key);
                let start = self.of_cell(name, row.stats.get(key), fighter);
                return Some(if is_cut { self.rounded(start, name) } else { start });
            }
        };
        let is_blank_max = figure == Figure::Bound(true, "hp".into()) && !row.has_max("hp");
        match row.worked.get(&figure).or(row.worked.get(&Figure::Hp).filter(|_| is_blank_max)) {
            Some(worked) => {
                let start =
                    self.held(Some(&Held::Formula(worked.written.clone())), fighter, &name.span);
                Some(self.rounded(start, name))
            }
            None => (figure == Figure::Hp).then(|| whole(Node::whole(row.hp))),
        }
    }

    fn rounded(&self, meaning: Meaning, name: &Name) -> Meaning {
        let site = self.site(&name.span);
        if meaning.node == Node::Broken {
            meaning
        } else {
            whole(meaning.node.unary(Unary::Floor, site))
        }
    }
}

/// Whether a cell is a number that was typed, and so is not meant to be rounded.
pub fn is_literal(cell: &Held) -> bool {
    cell.formula().is_some_and(|formula| {
        !formula.expr.has(|part| matches!(part.kind, Kind::Name(_) | Kind::Call(..)))
    })
}
