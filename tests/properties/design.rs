//! The designer's commands against plain walks of the tree, and plain calls for the odds.

use std::collections::{BTreeSet, HashSet};

use battle_analysis::{self as analysis, OddsOptions};
use battle_core::{Book, Encounter, Limits};

use crate::naive::book::random::books;

/// Each move that a script picks anywhere in the tree, unless the tree has too many positions.
fn picked(fight: &Encounter) -> Option<BTreeSet<String>> {
    let limits = Limits::default();
    let mut open: Vec<_> =
        fight.roots(&limits).unwrap().into_iter().map(|root| root.position).collect();
    let (mut seen, mut picked) = (HashSet::new(), BTreeSet::new());
    while let Some(position) = open.pop() {
        for step in fight.children(&position, &limits).unwrap() {
            let names = step.deeds.iter().flatten().filter_map(|deed| fight.move_name(deed));
            picked.extend(names.map(str::to_owned));
            open.extend(seen.insert(step.position.clone()).then_some(step.position));
        }
        (seen.len() < 400).then_some(())?;
    }
    Some(picked)
}

#[test]
fn a_move_is_called_idle_just_when_the_tree_never_has_it() {
    let (mut compared, mut with_idle) = (0, 0);
    for sheets in books(21, 150) {
        let book = Book::from_csv("random", sheets.clone());
        let fight = book.encounter().unwrap();
        let Some(picked) = picked(&fight) else { continue };
        let warnings =
            book.idle_moves(&[fight.side_names().map(str::to_owned)], &Default::default()).unwrap();
        let all = (0..fight.fighters().len()).flat_map(|fighter| fight.move_names(fighter));
        for name in all.collect::<BTreeSet<_>>() {
            // Two rows may have one name, and the tree does not tell them apart.
            let rows = sheets.iter().flat_map(|(_, text)| text.lines());
            let rows = rows.filter(|row| row.split(',').any(|cell| cell == name)).count();
            let is_of_it = |problem: &str| {
                [" can never", " is never"]
                    .iter()
                    .any(|verb| problem.starts_with(&format!("{name}{verb}")))
            };
            let idle = warnings.iter().filter(|warning| is_of_it(warning.problem())).count();
            assert!(
                if picked.contains(name) { idle < rows } else { idle > 0 },
                "{name} in {sheets:?}"
            );
        }
        (compared, with_idle) = (compared + 1, with_idle + usize::from(!warnings.is_empty()));
    }
    assert!(compared >= 20 && with_idle >= 5, "{compared} and {with_idle}");
}

#[test]
fn each_sensitivity_is_the_odds_with_that_value_set_and_diff_finds_that_cell() {
    let (mut options, mut compared) = (OddsOptions::default(), 0);
    options.within = Some(3);
    for sheets in books(22, 12) {
        let book = Book::from_csv("random", sheets.clone());
        for one in analysis::sensitivity(&book, &[], &options, |_, _| ()).unwrap().parameters {
            for end in one.ends.iter().filter(|end| end.value != one.present.value) {
                let changed = book.clone().with(&one.address.to_string(), &end.value).unwrap();
                let odds = analysis::odds(&changed.encounter().unwrap(), &options).unwrap();
                let gap = odds.chances.wins[0] - end.odds.chances.wins[0];
                assert!(gap.abs() < 1e-12, "{}={} in {sheets:?}", one.address, end.value);
                let cells = book.differences(&changed).unwrap();
                assert!(cells.iter().any(|cell| cell.name == one.address.to_string()), "{cells:?}");
                compared += 1;
            }
        }
    }
    assert!(compared > 200, "{compared}");
}
