//! Takes the needless jumps out of a draft, and gives its labels their addresses.

use super::Instruction::{self, Jump, JumpIf, JumpIfLucky};
use super::Label;
use super::instruction::Test;

/// `labels` hold places in the draft, and are left holding addresses. Only those among the
/// `entries` are still good for what instructions do not jump to.
pub(super) fn tidied(
    mut draft: Vec<Option<Instruction>>,
    labels: &mut [u32],
    entries: &[Label],
) -> Vec<Instruction> {
    draft
        .iter_mut()
        .flatten()
        .filter_map(Instruction::goal)
        .for_each(|to| *to = labels[*to as usize]);
    // From here on, a place stands for the first instruction from there that is not a jump onwards.
    let mut leads: Vec<_> = (0..=draft.len() as u32).collect();
    for at in (0..draft.len()).rev() {
        match draft[at] {
            None => leads[at] = leads[at + 1],
            Some(Jump(to)) if to as usize > at => leads[at] = leads[to as usize],
            Some(JumpIf(_, to)) if to as usize > at && leads[to as usize] == leads[at + 1] => {
                (draft[at], leads[at]) = (None, leads[at + 1]);
            }
            _ => {}
        }
    }
    let mut is_goal = vec![false; leads.len()];
    labels.iter_mut().for_each(|to| *to = leads[*to as usize]);
    entries.iter().for_each(|entry| is_goal[labels[entry.0 as usize] as usize] = true);
    for to in draft.iter_mut().flatten().filter_map(Instruction::goal) {
        *to = leads[*to as usize];
        is_goal[*to as usize] = true;
    }
    drop_repeated_tests(&mut draft, &is_goal);
    let mut following = [draft.len(); 2];
    for at in (0..draft.len()).rev() {
        let [next, after] = following;
        match (draft[at], draft.get(next).copied().flatten()) {
            (None, _) => continue,
            (Some(Jump(to)), _) if to == leads[next] => {
                draft[at] = None;
                continue;
            }
            (Some(mut branch @ (JumpIf(_, to) | JumpIfLucky(.., to))), Some(Jump(far)))
                if to == leads[after] && !is_goal[next] =>
            {
                if let JumpIf(Test(.., wanted), to) | JumpIfLucky(wanted, .., to) = &mut branch {
                    (*wanted, *to) = (!*wanted, far);
                }
                (draft[at], draft[next], following[0]) = (Some(branch), None, after);
            }
            _ => {}
        }
        following = [at, following[0]];
    }
    let mut addresses = vec![0];
    draft
        .iter()
        .for_each(|it| addresses.push(addresses[addresses.len() - 1] + u32::from(it.is_some())));
    let mut instructions: Vec<_> = draft.into_iter().flatten().collect();
    let goals = instructions.iter_mut().filter_map(Instruction::goal).chain(labels);
    goals.for_each(|to| *to = addresses[*to as usize]);
    instructions
}

/// Drops each branch whose test the last has just ruled out.
fn drop_repeated_tests(draft: &mut [Option<Instruction>], is_goal: &[bool]) {
    let mut last = None;
    for (instruction, &is_goal) in
        draft.iter_mut().zip(is_goal).filter(|it| it.0.is_some() || *it.1)
    {
        let test = if let Some(JumpIf(test, _)) = *instruction { Some(test) } else { None };
        if test.is_some() && test == last && !is_goal {
            *instruction = None;
        }
        last = test;
    }
}
