//! How a fight goes. It is said here and nowhere else.
//!
//! The rules are written out as [steps](Op) for the fighters at hand, so whatever a fight does not
//! use comes to nothing. The tree, the solvers and the simulator all run those steps, and all that
//! is proved about a fight is proved from them.

mod events;
mod foregone;
mod menus;
mod moves;
mod rounds;
mod runs;
mod statements;
mod traits;

use battle_formula::{Binary, Node, Site};

use super::chronicle::{Author, Row};
use super::formula::Formula;
use super::moves::Cue;
use super::op::{Assignment, Cause, Change, Code, Label, Op, Part, Seat, Set, Slot, Test};
use super::program::{Holds, Program};

struct Writer<'p> {
    program: &'p Program,
    code: Code,
    /// The steps that run when a blow is to land.
    blow: Label,
    /// Where a run goes once a fight is over.
    ending: Label,
    /// That of the move or the trigger whose steps are being written.
    account: Option<u32>,
    /// Each trigger that listens to others, with its owner, in table order.
    listeners: Vec<(usize, Cue, Label)>,
}

impl Program {
    /// Writes out the rules.
    pub fn write_rules(&mut self) {
        let traits = traits::of(self);
        let has_foregone_cells = foregone::settle(self, &traits);
        let waits = self.fighters.iter().filter_map(|fighter| fighter.own.wait).collect();
        let [settling, blow, ending] = [0, 1, 2].map(Label);
        let code = Code {
            waits,
            settling,
            has_foregone_cells,
            traits: traits::of(self),
            labels: vec![0; 3],
            ..Code::default()
        };

        let mut writer =
            Writer { program: self, code, blow, ending, account: None, listeners: Vec::new() };
        writer.name_parts();
        writer.fight();
        (0..self.fighters.len()).for_each(|fighter| writer.part(fighter));
        writer.shared_events();
        self.code = writer.code;
    }
}

impl Writer<'_> {
    fn name_parts(&mut self) {
        for (index, fighter) in self.program.fighters.iter().enumerate() {
            let [turn, pick, menu, after] = self.labels();
            let is_secret = self.program.rules.is_simultaneous;
            let moves = fighter.moves.iter().map(|_| self.label()).collect();
            let reactions =
                fighter.moves.iter().map(|one| one.ways.as_reaction.then(|| self.label()));
            let (reactions, seat) =
                (reactions.collect(), Seat { fighter: index, menu, after, is_secret });
            self.code.parts.push(Part { turn, pick, seat, moves, reactions, ops: 0..0 });
            self.name_listeners(index);
        }
    }

    fn part(&mut self, fighter: usize) {
        let first = self.code.ops.len();
        if !self.program.rules.is_simultaneous {
            self.turn(fighter);
        }
        for index in 0..self.program.fighters[fighter].moves.len() {
            let author = Author { fighter, row: Row::Move(index as u32) };
            self.routine(|this| this.signed(author, |this| this.whole_move(fighter, index)));
            self.routine(|this| this.reaction(fighter, index));
        }
        self.code.parts[fighter].ops = first..self.code.ops.len();
    }

    /// Notes that the steps which `write` adds are called as one.
    fn routine(&mut self, write: impl FnOnce(&mut Self)) {
        let first = self.code.ops.len();
        write(self);
        self.code
            .routines
            .extend(Some(first..self.code.ops.len()).filter(|steps| !steps.is_empty()));
    }

    /// Notes whose steps `write` adds.
    fn signed(&mut self, author: Author, write: impl FnOnce(&mut Self)) {
        let first = self.code.ops.len();
        write(self);
        self.code.authors.push((first..self.code.ops.len(), author));
    }

    fn label(&mut self) -> Label {
        self.code.labels.push(0);
        Label(self.code.labels.len() as u32 - 1)
    }

    fn labels<const N: usize>(&mut self) -> [Label; N] {
        std::array::from_fn(|_| self.label())
    }

    fn place(&mut self, label: Label) {
        self.code.labels[label.0 as usize] = self.code.ops.len() as u32;
    }

    fn add(&mut self, mut op: Op) {
        if let Op::Assign(one) = &mut op
            && matches!(self.program.registers[one.slot.registers[0]].holds, Holds::Hp(_))
        {
            one.account = self.account;
        }
        self.code.ops.push(op);
    }

    /// Begins the steps of a move or a trigger, with its use counted.
    fn open_account(&mut self, account: Option<u32>) {
        self.account = account;
        self.code.ops.extend(account.map(Program::count_use));
    }

    fn unless(&mut self, test: Test, to: Label) {
        match &test {
            Test::Holds(formula) if formula.node == Node::whole(1) => {}
            Test::Holds(formula) if formula.node == Node::whole(0) => self.add(Op::Jump(to)),
            Test::Is(fighter, Set::Everyone) if self.program.ever_present().has(*fighter) => {}
            Test::TargetIs(Set::Everyone) => {}
            _ => self.add(Op::JumpIf(test, false, to)),
        }
    }

    /// In the course of a fighter's own turn or move.
    fn unless_able(&mut self, fighter: usize, to: Label) {
        if !self.code.traits.is_steady {
            self.unless(Test::Is(fighter, Set::Able), to);
        }
    }

    /// Runs `write` only where the test holds.
    fn when(&mut self, test: Test, write: impl FnOnce(&mut Self)) {
        let end = self.label();
        self.unless(test, end);
        write(self);
        self.place(end);
    }

    fn put(&mut self, register: Option<usize>, value: i64) {
        self.code.ops.extend(register.map(|register| Op::Put(register, value)));
    }

    fn change(&mut self, register: usize, change: Change, by: Node) {
        let slot = Slot::fixed(register);
        self.add(Op::Assign(Assignment::new(slot, change, formula(by), Cause::Rule)));
    }

    fn shift(&mut self, register: usize, by: i64) {
        self.change(register, Change::Add, Node::whole(by));
    }
}

/// A formula of the rules' own, which cannot meet a fault.
fn formula(node: Node) -> Formula {
    Formula::new(node, Site::default())
}

fn joined(left: Node, operator: Binary, right: Node) -> Node {
    left.binary(operator, right, Site::default())
}

fn compares(register: usize, operator: Binary, value: i64) -> Test {
    Test::Holds(formula(joined(Node::Register(register), operator, Node::whole(value))))
}

fn is_positive(register: usize) -> Test {
    compares(register, Binary::Greater, 0)
}
