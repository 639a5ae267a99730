//! What each name means in one cell of one fighter's move.

use std::collections::BTreeSet;
use std::sync::Arc;

use battle_formula::{
    Binary, FaultKind, Grid, It, Meaning, Member, Mistake, Name, Node, Scope, Site, Span, Type,
    Value, did_you_mean, lower,
};
use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::cast::Cast;
use crate::book::findings::Findings;
use crate::book::parsed::moves::{MoveRow, Role};
use crate::book::parsed::names::{HAND, Held, TIMES_FALLEN};
use crate::book::parsed::own_columns::Key;
use crate::book::parsed::vocabulary::key_of;
use crate::encounter::group::Group;
use crate::encounter::moves::{Cue, Moment, Piles, ROLL, Ways};
use crate::encounter::program::{Lookup, OwnRegisters};
use crate::encounter::register;
use crate::encounter::words::show;
use crate::entry::Entry;

/// The deepest that a formula may be once the stats that it reads are filled in. A cell's 64 levels
/// of nesting make at most 520.
const MAX_DEPTH: usize = 600;

/// The most parts in one cell, and in a whole fight, once the stats are filled in.
const MAX_CELL_PARTS: usize = 200_000;
const MAX_PARTS: usize = 2_000_000;

/// A fighter who may be known only in play: whichever of a group is in a register.
#[derive(Clone, Copy)]
pub struct Who {
    pub register: usize,
    pub group: Group,
}

impl Who {
    pub fn one(fighter: usize) -> Self {
        Self { register: register::TARGET, group: Group::one(fighter) }
    }
}

/// Which of the names of a strike a cell can read.
#[derive(Clone, Copy, Default)]
pub struct Knows {
    pub roll: bool,
    /// The register that `dealt` means.
    pub dealt: Option<usize>,
    pub incoming: bool,
}

/// Where a formula stands.
#[derive(Clone)]
pub struct Context<'p> {
    pub user: usize,
    pub target: Who,
    pub foe: Who,
    pub row: Option<&'p MoveRow>,
    pub knows: Knows,
    /// The type of the row's Roll.
    pub roll: Type,
    /// The keys of the names given by `let`, with their types.
    pub locals: Vec<(String, Type)>,
    /// The fighter that `it.` is, with whether it is sure to stand, and the type of `it` alone.
    pub member: Option<(usize, bool)>,
    pub rolled: Option<Type>,
    /// How the row's move can come to be made.
    pub ways: Ways,
    /// It is a measure or a goal, whose `user` only says which side is its own.
    pub has_no_user: bool,
}

impl<'p> Context<'p> {
    fn new(user: usize, [target, foe]: [Who; 2], row: Option<&'p MoveRow>) -> Self {
        let (knows, roll, ways) = (Knows::default(), Type::Unknown, Ways::default());
        Self {
            user,
            target,
            foe,
            row,
            knows,
            roll,
            locals: Vec::new(),
            member: None,
            rolled: None,
            ways,
            has_no_user: false,
        }
    }
}

/// The registers of one fighter that formulas can read.
#[derive(Default)]
pub struct Slots {
    pub stats: FxHashMap<String, usize>,
    /// The start of each stat that is assigned somewhere in the book, but not to this fighter here.
    pub settled: FxHashMap<String, i64>,
    pub own: OwnRegisters,
    pub cards: Vec<Piles>,
    /// The key of each move or trigger that has Uses, with its register and their number.
    pub uses: Vec<(String, usize, i64)>,
}

pub struct Compiler<'a, 'p> {
    pub cast: &'a Cast<'p>,
    pub findings: &'a mut Findings,
    pub slots: Vec<Slots>,
    pub context: Context<'p>,
    pub sources: IndexMap<*const Entry, Arc<Entry>, FxBuildHasher>,
    /// Each text as first written, by its key.
    pub texts: IndexMap<String, String, FxBuildHasher>,
    /// The number of each copy's name, by its key.
    copies: FxHashMap<String, u32>,
    pub(super) grids: FxHashMap<String, Option<Arc<Grid>>>,
    pub lookups: BTreeSet<Lookup>,
    /// The cells being compiled, each inside the one before, with whose they are.
    open: Vec<(usize, usize)>,
    /// Whether this part of the formula is never reached.
    pub is_dead: bool,
    /// Whether stats mean what they start as.
    pub is_starting: bool,
    /// Whether the group last named has only those who stand.
    pub group_stands: bool,
    /// Those whose HP, and those whose other stats, may be read once they have fallen.
    pub watched: Group,
    pub lingering: Group,
    /// Whether a fighter's `name` has been read.
    pub reads_names: bool,
    /// The row and the move of each account of the breakdown.
    pub accounts: IndexSet<[String; 2]>,
    depth: usize,
    /// The parts made so far, and how many there were when the outermost cell was begun.
    parts: usize,
    parts_before: usize,
}

impl<'a, 'p> Compiler<'a, 'p> {
    pub fn new(cast: &'a Cast<'p>, findings: &'a mut Findings) -> Self {
        let nobody = Who::one(0);
        let mut compiler = Self {
            cast,
            findings,
            slots: Vec::new(),
            context: Context::new(0, [nobody; 2], None),
            sources: IndexMap::default(),
            texts: IndexMap::from_iter([(String::new(), String::new())]),
            copies: FxHashMap::default(),
            grids: FxHashMap::default(),
            lookups: BTreeSet::new(),
            open: Vec::new(),
            is_dead: false,
            is_starting: false,
            group_stands: false,
            watched: Group::NONE,
            lingering: Group::NONE,
            reads_names: false,
            accounts: IndexSet::new(),
            depth: 0,
            parts: 0,
            parts_before: 0,
        };
        for copies in cast.copies.iter().map(|row| &cast.members[row.clone()]) {
            for (member, copy) in copies.iter().zip(1..).filter(|(member, _)| member.row.count > 1)
            {
                let original = compiler.text(&member.row.billing.own_name);
                compiler
                    .copies
                    .insert(key_of(&member.own_name), Value::name_of_copy(original, copy));
            }
        }
        compiler
    }

    /// Moves to one of a fighter's rows, or with none, to its cells in Fighters.
    pub fn enter(&mut self, user: usize, row: Option<&'p MoveRow>) {
        let mut foe = Who { register: register::FOE, group: self.cast.enemies(user) };
        let mut target = Who::one(user);
        if let Some(row) = row {
            let is_own_hit = row.role == Role::Trigger(Cue::own(Moment::Hit));
            let register = if is_own_hit { register::ATTACKER } else { register::TARGET };
            target = Who { register, group: self.cast.targets(user, row) };
            if Cast::is_foe_the_target(row) {
                foe = target;
            } else if matches!(row.role, Role::Trigger(cue) if cue.faces_attacker()) {
                foe = Who { register: register::ATTACKER, group: self.cast.attackers(user) };
            }
        }
        self.context = Context::new(user, [target, foe], row);
    }

    /// Runs `compile` with mistakes and faults placed in this cell.
    pub fn in_cell<T>(&mut self, entry: &Arc<Entry>, compile: impl FnOnce(&mut Self) -> T) -> T {
        if self.open.is_empty() {
            self.parts_before = self.parts;
        }
        let (source, _) = self.sources.insert_full(Arc::as_ptr(entry), entry.clone());
        self.open.push((source, self.context.user));
        let result = compile(self);
        self.open.pop();
        result
    }

    fn source(&self) -> usize {
        self.open.last().map_or(0, |&(source, _)| source)
    }

    pub fn refuse(&mut self, span: &Span, problem: impl std::fmt::Display, cure: &str) -> Meaning {
        self.mistake(Mistake::new(span, problem, cure));
        Meaning::BROKEN
    }

    /// What `each` gives for whichever fighter `who` turns out to be.
    pub fn for_whoever(
        &mut self,
        who: Who,
        mut each: impl FnMut(&mut Self, usize) -> Meaning,
    ) -> Meaning {
        // An `ally` trigger of one who is alone never runs.
        let who = if who.group.is_empty() { Who::one(self.context.user) } else { who };
        let all: Vec<_> = who.group.iter().map(|fighter| (fighter, each(self, fighter))).collect();
        Meaning {
            kind: all.iter().map(|(_, meaning)| meaning.kind).max().unwrap_or_default(),
            node: Node::switch(
                who.register,
                all.into_iter().map(|(at, one)| (at, one.node)).collect(),
            ),
        }
    }

    /// A cell that holds a stat or a move's value, worked out as `owner` for a `mention`.
    pub fn held(&mut self, held: Option<&Held>, owner: usize, mention: &Span) -> Meaning {
        let written = match held {
            None => return whole(Node::whole(0)),
            Some(Held::Formula(written)) => written,
            Some(Held::Text(_, phrase, None)) => return text(self.text(phrase)),
            Some(Held::Text(..)) if self.is_dead => return Meaning::BROKEN,
            Some(Held::Text(entry, phrase, Some(why))) => {
                // With a digit or a sign it was meant as a formula, so the mistake is its own.
                if phrase.contains(|c: char| c.is_ascii_digit() || "+*/<>=(".contains(c)) {
                    self.findings.error(entry, why.clone());
                    return Meaning::BROKEN;
                }
                let phrase = self.text(phrase);
                self.fault(mention, FaultKind::Text(phrase));
                return Meaning::BROKEN;
            }
            Some(Held::Mistaken(entry, mistake)) => {
                self.findings.error(entry, mistake.clone());
                return Meaning::BROKEN;
            }
        };
        let source = self.sources.get_index_of(&Arc::as_ptr(&written.entry));
        if source.is_some_and(|source| self.open.contains(&(source, owner))) {
            return self.refuse(
                mention,
                "these stats refer to each other in a circle",
                "give one a value of its own",
            );
        }
        let outer = self.context.clone();
        if self.cast.enemies(outer.user).has(owner) {
            (self.context.foe, self.context.target) = (Who::one(outer.user), Who::one(outer.user));
        }
        (self.context.user, self.context.locals) = (owner, Vec::new());
        (self.context.member, self.context.rolled, self.context.has_no_user) = (None, None, false);
        let meaning = self.in_cell(&written.entry, |compiler| lower(&written.expr, compiler));
        self.context = outer;
        Meaning { kind: meaning.kind.held(), ..meaning }
    }

    pub fn holds_text(&self, stat: &str) -> bool {
        self.cast.parsed.texts.keys.contains(&Key::Stat(stat.to_owned()))
    }

    /// What a name means, given its cell.
    pub fn of_cell(&mut self, name: &Name, held: Option<&Held>, owner: usize) -> Meaning {
        match held {
            None if self.cast.parsed.texts.keys.contains(&Key::from(name)) => text(0),
            held => self.held(held, owner, &name.span),
        }
    }

    fn of_fighter(&mut self, name: &Name, fighter: usize) -> Meaning {
        if let Some(start) = self.is_starting.then(|| self.start_of(name, fighter)).flatten() {
            return start;
        }
        let (member, slots) = (&self.cast.members[fighter], &self.slots[fighter]);
        let stored = |slot: Option<usize>| {
            slot.map_or(Meaning::BROKEN, |at| Meaning {
                node: Node::TextRegister(at),
                kind: Type::Text,
            })
        };
        let (names, own) = (&self.cast.parsed.names, slots.own);
        let node = match name.key.as_str() {
            "name" => {
                self.reads_names = true;
                return text(self.text(&member.own_name));
            }
            "lastmove" => return stored(own.last_move),
            "choice" if self.cast.parsed.rules.is_simultaneous => return stored(own.choice),
            "choice" => {
                let cure = "read last_move, or set Turns to simultaneous in Rules";
                return self.refuse(&name.span, "choice is known only in simultaneous turns", cure);
            }
            "allies" => Node::Register(register::standing(member.side)),
            "foes" => Node::Register(register::standing(member.side.foe())),
            TIMES_FALLEN if names.is_counted(TIMES_FALLEN) => {
                own.times_fallen.map_or(Node::Broken, Node::Register)
            }
            HAND if names.is_counted(HAND) => {
                let held = slots.cards.iter().map(|piles| Node::Register(piles.hand));
                held.reduce(|sum, count| sum.binary(Binary::Add, count, Site::default()))
                    .unwrap_or(Node::whole(0))
            }
            key => match (slots.stats.get(key).filter(|_| !self.is_starting), names.bound(key)) {
                (Some(&index), _) if self.holds_text(key) => return stored(Some(index)),
                (Some(&index), _) => Node::Register(index),
                _ if slots.settled.contains_key(key) && !self.is_starting => {
                    Node::whole(slots.settled[key])
                }
                (_, Some((false, stat))) => Node::whole(member.row.min(stat)),
                (_, Some((true, stat))) => {
                    member.row.max(stat).map(Node::whole).unwrap_or_else(|| {
                        if !self.is_dead {
                            self.refuse(
                                &name.span,
                                format!("{} has no such Max", member.name),
                                "fill it in",
                            );
                        }
                        Node::Broken
                    })
                }
                _ if key == "pp" => Node::whole(member.row.pp),
                _ => {
                    self.warn_if_lacked(name, fighter);
                    return self.of_cell(name, member.row.stats.get(key), fighter);
                }
            },
        };
        whole(node)
    }

    /// Says so if a stat is 0 only because it is a column of another book than the fighter's.
    fn warn_if_lacked(&mut self, name: &Name, fighter: usize) {
        let (row, stat) =
            (self.cast.members[fighter].row, self.cast.parsed.names.stats.get(&name.key));
        // Before is checked for every fighter, whether or not that one could be in the party.
        let is_lacked = !self.is_dead
            && !self.context.row.is_some_and(MoveRow::is_before)
            && row.lacks.contains(&name.key)
            && !row.stats.contains_key(&name.key);
        let Some(stat) = stat.filter(|stat| is_lacked && !stat.is_assigned) else { return };
        let problem =
            format!("{}'s book has no column {}, so this is 0", row.billing.name, stat.label);
        let cure =
            format!("add that column to {}, even if it is left blank", row.entry.origin.file);
        if let Some((_, entry)) = self.sources.get_index(self.source()) {
            self.findings.warn(entry, Mistake::new(&name.span, problem, cure));
        }
    }

    fn of_move(&mut self, name: &Name) -> Meaning {
        if !self.cast.parsed.names.values.contains_key(&name.key) {
            self.mistake(self.cast.parsed.names.unknown(name, &[]));
            return Meaning::BROKEN;
        }
        match self.context.row {
            Some(row) => self.of_cell(name, row.values.get(&name.key), self.context.user),
            None if self.is_dead => Meaning::BROKEN,
            None => self.refuse(&name.span, "there is no move here", "read it in the Moves sheet"),
        }
    }

    /// The names that belong to the moment and to no fighter.
    fn of_moment(&mut self, name: &Name) -> Option<Meaning> {
        let Knows { roll, dealt, incoming } = self.context.knows;
        let (node, known_in) = match name.key.as_str() {
            "round" => (Some(Node::Register(register::ROUND)), ""),
            "roll" => (
                roll.then_some(Node::Local(ROLL)),
                "the cells from Accuracy to On Miss, and hit triggers",
            ),
            "dealt" => (dealt.map(Node::Register), "Heal, On Hit, On Miss and a move's Effect"),
            "incoming" => (incoming.then_some(Node::Register(register::INCOMING)), "hit triggers"),
            _ => return None,
        };
        Some(match node {
            _ if name.owner.is_some() => self.refuse(
                &name.span,
                format!("{} is no fighter's own", name.typed),
                "drop what is before it",
            ),
            Some(node @ Node::Local(_)) => Meaning { node, kind: self.context.roll },
            Some(node) => whole(node),
            None => {
                let cure = format!("it is known in {known_in}");
                self.refuse(&name.span, format!("{} has no value here", name.typed), &cure)
            }
        })
    }

    pub fn local(&self, name: &Name) -> Option<usize> {
        let place = self.context.locals.iter().rposition(|(key, _)| *key == name.key);
        place.filter(|_| name.owner.is_none()).map(|place| ROLL + 1 + place)
    }
}

impl Scope for Compiler<'_, '_> {
    fn name(&mut self, name: &Name) -> Meaning {
        let names = &self.cast.parsed.names;
        if let Some(local) = self.local(name) {
            Meaning { node: Node::Local(local), kind: self.context.locals[local - ROLL - 1].1 }
        } else if let Some(meaning) =
            self.context.has_no_user.then(|| self.without_user(name)).flatten()
        {
            meaning
        } else if let Some(meaning) = self.of_it(name) {
            meaning
        } else if name.owner.as_deref() == Some("move") {
            self.of_move(name)
        } else if let Some(meaning) = self.of_moment(name) {
            meaning
        } else if names.is_of_fighters(&name.key) {
            let who = self.owner(name);
            who.map_or(Meaning::BROKEN, |who| {
                self.for_whoever(who, |this, f| this.of_fighter(name, f))
            })
        } else {
            let locals: Vec<_> = self.context.locals.iter().map(|(key, _)| key.clone()).collect();
            self.mistake(names.unknown(name, &locals));
            Meaning::BROKEN
        }
    }

    fn is_stat(&self, name: &Name) -> bool {
        name.owner.as_deref() != Some("move")
            && self.local(name).is_none()
            && !(name.key == "it" && self.context.rolled.is_some())
            && self.cast.parsed.names.stats.contains_key(&name.key)
    }

    fn maximum(&mut self, name: &Name) -> Option<Node> {
        let Some(who) = self.owner(name).filter(|who| !who.group.is_empty()) else {
            return Some(Node::Broken);
        };
        let each = who
            .group
            .iter()
            .map(|f| Some((f, Node::whole(self.cast.members[f].row.max(&name.key)?))));
        let all = each.collect::<Option<_>>().map(|all| Node::switch(who.register, all));
        all.or(self.is_dead.then_some(Node::Broken))
    }

    fn has_grid(&self, name: &Name) -> bool {
        self.cast.parsed.grids.find(&name.key).is_some()
    }

    fn grid(&mut self, name: &Name, functions: &[&str]) -> Option<Arc<Grid>> {
        let grids = &self.cast.parsed.grids;
        let Some(sheet) = grids.sheet(&name.key).filter(|_| name.owner.is_none()) else {
            let known =
                functions.iter().copied().chain(grids.names.iter().take(200).map(|name| &**name));
            let problem = format!("there is no function or sheet called \"{}\"", name.typed);
            self.refuse(&name.span, problem, &did_you_mean(&name.typed, known).unwrap_or_default());
            return None;
        };
        if !self.grids.contains_key(&name.key) {
            let sheet = sheet.map_err(|error| self.findings.sheet_error(error)).ok();
            let grid = sheet.map(|sheet| Arc::new(self.read_grid(&sheet)));
            self.grids.insert(name.key.clone(), grid);
        }
        self.grids[&name.key].clone()
    }

    fn looks_up(&mut self, grid: &Name, indices: [Option<usize>; 2]) {
        self.lookups.extend((!self.is_dead).then(|| (grid.key.clone(), indices)));
    }

    fn group(&mut self, name: &Name) -> Option<Vec<Member>> {
        self.members(name)
    }

    fn with_it<T>(&mut self, it: It, compile: impl FnOnce(&mut Self) -> T) -> T {
        let (outer, group_stands) = ((self.context.member, self.context.rolled), self.group_stands);
        (self.context.member, self.context.rolled) = match it {
            It::Member(fighter) => (Some((fighter, group_stands)), outer.1),
            It::Rolled(kind) => (outer.0, Some(kind)),
        };
        let result = compile(self);
        ((self.context.member, self.context.rolled), self.group_stands) = (outer, group_stands);
        result
    }

    fn text(&mut self, text: &str) -> u32 {
        let key = key_of(text);
        if let Some(&copy) = self.copies.get(&key) {
            return copy;
        }
        let entry = self.texts.entry(key);
        let number = entry.index() as u32;
        entry.or_insert_with(|| text.to_owned());
        number
    }

    fn site(&self, span: &Span) -> Site {
        Site { source: self.source() as u32, bytes: (span.start as u16, span.end as u16) }
    }

    fn typed(&self, span: &Span) -> String {
        let text = self.sources[self.source()].text.get(span.clone()).unwrap_or_default();
        Some(text).filter(|text| text.len() <= 60).unwrap_or("…").to_owned()
    }

    fn mistake(&mut self, mistake: Mistake) {
        let entry = self.sources[self.source()].clone();
        self.findings.error(&entry, mistake);
    }

    fn fault(&mut self, span: &Span, fault: FaultKind) {
        if self.is_dead {
            return;
        }
        let texts: Vec<_> = self.texts.values().collect();
        let (problem, cure) = fault.explain(|value| show(&texts, value));
        self.refuse(span, problem, cure);
    }

    fn is_reached(&self) -> bool {
        !self.is_dead
    }

    fn branch<T>(&mut self, is_dead: bool, compile: impl FnOnce(&mut Self) -> T) -> T {
        let was_dead = self.is_dead;
        self.is_dead |= is_dead;
        let result = compile(self);
        self.is_dead = was_dead;
        result
    }

    fn part(&mut self, compile: impl FnOnce(&mut Self) -> Meaning) -> Meaning {
        self.parts += 1;
        if self.depth == MAX_DEPTH
            || self.parts - self.parts_before > MAX_CELL_PARTS
            || self.parts > MAX_PARTS
        {
            // Once the whole fight is too large, every later cell would say so again.
            if let Some(&(outermost, _)) = self.open.first().filter(|_| self.parts <= MAX_PARTS + 1)
            {
                let entry = self.sources[outermost].clone();
                let problem =
                    "this is past the limit of size or nesting once its stats are filled in";
                self.findings
                    .error(&entry, entry.mistake(problem, "have fewer stats refer to others"));
            }
            return Meaning::BROKEN;
        }
        self.depth += 1;
        let meaning = compile(self);
        self.depth -= 1;
        meaning
    }
}

pub fn whole(node: Node) -> Meaning {
    Meaning { kind: if node == Node::Broken { Type::Unknown } else { Type::Whole }, node }
}

pub fn text(number: u32) -> Meaning {
    Meaning { node: Node::Constant(Value::Text(number)), kind: Type::Text }
}
