//! Each figure on a page, against `odds` asked for the same thing.

use std::collections::HashSet;

use battle_analysis::{self as analysis, Chances, Ending, Odds, OddsOptions};
use battle_core::{Battle, Book, Encounter, Limits, Position, Side};
use battle_report::{Format, Style, page};
use serde_json::Value;

use super::best_play::options;
use super::page::{PLAYS, asked, data, index, list, number, small_sheets};
use crate::naive::book::Sheets;
use crate::naive::{Size, duels};

/// How many of a page's positions are each solved afresh.
const POSITIONS: usize = 12;

struct Page {
    html: String,
    graph: Value,
    fight: Encounter,
    options: OddsOptions,
    case: String,
}

impl Page {
    fn new(book: &Book, optimal: [bool; 2], max_work: u64, case: &str) -> Self {
        let (mut asked, mut options) = (asked(optimal), options(optimal));
        (asked.limits.max_work, options.limits.max_work) = (max_work, max_work);
        options.has_no_shortcuts = false;
        let html = page(book, &asked, &Style::new(Format::Text)).unwrap();
        let (fight, case) = (book.encounter().unwrap(), format!("{optimal:?} {case}"));
        Self { graph: data(&html), html, fight, options, case }
    }

    fn odds(&self, fight: &Encounter) -> Odds {
        analysis::odds(fight, &self.options).unwrap()
    }

    /// Where both sides mix their moves, only wins minus losses is unique.
    fn is_mixed(&self) -> bool {
        self.fight.is_simultaneous() && self.options.play == options([true; 2]).play
    }

    #[track_caller]
    fn assert_near(&self, shown: f64, right: f64, within: f64, what: &str) {
        assert!((shown - right).abs() <= within, "{what} is {shown}, not {right}: {}", self.case);
    }

    /// Who wins, how soon, and who falls.
    fn check_headline(&self) {
        let (view, odds) = (&self.graph["odds"], self.odds(&self.fight));
        let same = |shown: &Value, right, what| self.assert_near(number(shown), right, 1e-12, what);
        for (shown, ending) in list(&view["chances"]).iter().zip(Ending::ALL) {
            same(&shown["value"], odds.chances.of(ending).value, "an ending");
        }
        let draws = odds.chances.draws();
        for (label, right) in [
            ("Never ends", draws.endless),
            ("Both fall", draws.both_fall),
            ("Time is up", draws.time_up),
        ] {
            let shown = list(&view["draws"]).iter().find(|draw| draw["label"] == label);
            same(shown.map_or(&0.into(), |draw| &draw["chance"]["value"]), right, label);
        }
        assert_eq!(view["hpLeft"], serde_json::json!(odds.remaining_hp), "{}", self.case);
        for (fate, spread) in list(&view["fates"]).iter().zip(&odds.final_hp) {
            let falls = spread.iter().filter(|(hp, _)| *hp == 0).map(|(_, chance)| chance).sum();
            same(&fate["falls"]["value"], falls, "a fall");
        }
        let Some(mean) = odds.mean_levels() else { return };
        let length = &view["length"];
        assert!(length["summary"].as_str().unwrap().contains(&format!(" {mean:.1} levels")));
        for side in 0..2 {
            let bars = list(&length["bars"]).iter().map(|bar| number(&bar["wins"][side]));
            self.assert_near(bars.sum(), odds.chances.wins[side], 1e-9, "the bars' sum");
        }
    }

    /// Each vertex once, with what `step` makes of the outcomes that lead to it.
    fn walk<T>(&self, start: T, step: impl Fn(&T) -> Vec<T>) -> Vec<(&Value, T)> {
        let vertices = list(&self.graph["vertices"]);
        let (mut found, mut seen) = (vec![(&vertices[0], start)], HashSet::from([0]));
        let mut next = 0;
        while let Some((vertex, at)) = found.get(next) {
            let targets = list(&vertex[4]);
            let children = if targets.is_empty() { Vec::new() } else { step(at) };
            for (target, child) in targets.iter().zip(children).filter(|(to, _)| **to != -1) {
                found.extend(seen.insert(index(target)).then(|| (&vertices[index(target)], child)));
            }
            next += 1;
        }
        found
    }

    /// The odds from a spread of the explorer's positions. Returns how many were compared.
    fn check_explorer(&self) -> usize {
        let limits = Limits::default();
        if let Some(battle) = self.fight.as_duel() {
            let most = list(&self.graph["vertices"]).iter().map(|it| list(&it[4]).len()).max();
            let levels = self.walk(0, |level| vec![level + 1; most.unwrap()]);
            return self.compare(levels, |vertex, level| self.duel_odds(battle, vertex, level));
        }
        let children = |position: &Position| -> Vec<_> {
            let gambits = self.fight.gambits(position, &limits).unwrap().into_iter();
            gambits.flat_map(|gambit| gambit.outcomes).map(|it| it.step.position).collect()
        };
        // The page passes over an opening that can go only one way.
        let opening = self.fight.opening();
        let start = match &children(opening)[..] {
            [only] if self.fight.is_before_start(opening) => only.clone(),
            _ => opening.clone(),
        };
        let odds = |_: &Value, position| self.odds(&self.fight.taken_up_at(position)).chances;
        self.compare(self.walk(start, children), odds)
    }

    fn duel_odds(&self, battle: &Battle, vertex: &Value, level: u32) -> Chances {
        let later = Side::BOTH.into_iter().zip([0, 2]).fold(battle.clone(), |later, (side, at)| {
            let [hp, pp] = [at, at + 1].map(|stat| index(&vertex[0][stat]) as u32);
            let fighter = battle.fighter(side).clone().with_hp(hp).unwrap().with_pp(pp).unwrap();
            later.with_fighter(side, fighter).unwrap()
        });
        let mut options = self.options;
        options.level = level;
        analysis::odds(&later.encounter().unwrap(), &options).unwrap().chances
    }

    fn compare<T>(&self, mut all: Vec<(&Value, T)>, odds: impl Fn(&Value, T) -> Chances) -> usize {
        assert!(!self.html.contains("too large to follow"), "{}", self.case);
        let is_over = |vertex: &Value| self.graph["statuses"][index(&vertex[1])]["isOver"] == true;
        all.retain(|(vertex, _)| !is_over(vertex) && !vertex[2].is_null());
        let shown = |vertex: &Value| [0, 1, 2].map(|end| number(&vertex[2][end]).max(0.0) / 1e6);
        for (vertex, _) in &all {
            self.assert_near(shown(vertex).iter().sum(), 1.0, 3e-6, "the sum");
        }
        let every = all.len().div_ceil(POSITIONS).max(1);
        let compared = all.into_iter().step_by(every).map(|(vertex, at)| {
            let ([a, b, _], right) = (shown(vertex), odds(vertex, at));
            let (within, what) = (2e-6 + 2.0 * right.undecided, vertex.to_string());
            self.assert_near(a - b, right.wins[0] - right.wins[1], within, &what);
            if !self.is_mixed() {
                self.assert_near(a, right.wins[0], within, &what);
            }
        });
        compared.count()
    }

    /// Each fighter's row and move, with the wins that are shown without it, unless that is unknown
    /// or only a bound.
    fn worths(&self) -> Vec<(&str, &str, f64)> {
        fn between<'t>(text: &'t str, start: &str, end: char) -> Option<&'t str> {
            text.split_once(start)?.1.split(end).next()
        }
        let section = self.html.split_once(r#"<section id="fighters">"#).unwrap().1;
        let cards = section.split_once("</section>").unwrap().0.split("<h3").skip(1);
        let each = cards.flat_map(|card| {
            let fighter = between(card, "<bdi>", '<').unwrap();
            let rows = card.split_once(r#"class="without""#).unwrap().1.lines().skip(1);
            rows.filter(|row| !row.contains("unknown")).filter_map(move |row| {
                let wins = between(row, r#"title=""#, '"')?.parse().ok()?;
                Some((fighter, between(row, r#"scope="row">"#, '<')?, wins))
            })
        });
        each.collect()
    }

    /// Takes the book without a fighter's move. Returns how many figures were compared.
    fn check_worths(&self, book: &Book, without: impl Fn(&str, &str) -> Book) -> usize {
        let worths = self.worths();
        for &(fighter, name, shown) in &worths {
            let side = book.side_of(&book.address(&format!("{fighter}.hp")).unwrap()).unwrap();
            let (fight, mut exactly) = (without(fighter, name).encounter().unwrap(), self.options);
            exactly.method = analysis::Method::Exact;
            let right = analysis::odds(&fight, &exactly).unwrap().chances;
            let (within, what) = (2e-6 + right.undecided, format!("without {fighter}.{name}"));
            self.assert_near(shown, right.wins[side], within, &what);
        }
        worths.len()
    }
}

/// The book in which a fighter has a row of its own for a move, with no Uses. It is made from the
/// sheets' text, and so in another way than the page does it.
fn with_no_uses(sheets: &Sheets, fighter: &str, name: &str) -> Book {
    let everyone = Book::from_csv("all", sheets.clone()).fighters().join(",");
    let mut sheets = sheets.clone();
    let (_, moves) = sheets.iter_mut().find(|(sheet, _)| sheet == "Moves").unwrap();
    let mut reader = csv::Reader::from_reader(moves.as_bytes());
    let mut head: Vec<_> = reader.headers().unwrap().iter().map(str::to_owned).collect();
    head.extend((!head.contains(&"Uses".into())).then(|| "Uses".into()));
    let [owner, title, uses] =
        ["Fighter", "Move", "Uses"].map(|column| head.iter().position(|it| it == column).unwrap());
    let (mut writer, mut owners) = (csv::Writer::from_writer(Vec::new()), String::new());
    writer.write_record(&head).unwrap();
    for row in reader.records() {
        let mut row: Vec<_> = row.unwrap().iter().map(str::to_owned).collect();
        row.resize(head.len(), String::new());
        if !row[owner].is_empty() {
            owners = row[owner].replace("Everyone", &everyone);
        }
        let is_it = |one: &&str| *one == fighter && row[title] == name;
        let (own, others): (Vec<_>, Vec<_>) = owners.split(',').map(str::trim).partition(is_it);
        for (names, left) in [(others, row[uses].clone()), (own, "0".into())] {
            (row[owner], row[uses]) = (names.join(","), left);
            if !names.is_empty() {
                writer.write_record(&row).unwrap();
            }
        }
    }
    *moves = String::from_utf8(writer.into_inner().unwrap()).unwrap();
    Book::from_csv("without", sheets)
}

#[test]
fn on_a_random_books_page() {
    let (mut positions, mut worths) = (0, 0);
    for (sheets, optimal) in small_sheets(47, 60).zip(PLAYS.into_iter().cycle()) {
        let book = Book::from_csv("random", sheets.clone());
        // Without some move, a small fight can be one that never settles.
        let page = Page::new(&book, optimal, 100_000_000, &format!("{sheets:?}"));
        page.check_headline();
        positions += page.check_explorer();
        if !page.is_mixed() {
            worths +=
                page.check_worths(&book, |fighter, name| with_no_uses(&sheets, fighter, name));
        }
    }
    assert!(positions > 100 && worths > 50, "{positions} {worths}");
}

#[test]
fn on_a_random_duels_page() {
    let (mut positions, mut worths) = (0, 0);
    let all = duels(48, 24, Size { attacks: 3, hp: 7, capped: true });
    for (duel, optimal) in all.zip(PLAYS.into_iter().cycle()) {
        let book = Book::from(&duel.battle());
        let page = Page::new(&book, optimal, 1_000_000_000, &format!("{duel:?}"));
        page.check_headline();
        positions += page.check_explorer();
        worths += page.check_worths(&book, |fighter, name| {
            book.clone().with(&format!("{fighter}.{name}.uses"), "0").unwrap()
        });
    }
    assert!(positions > 100 && worths > 50, "{positions} {worths}");
}

/// Its explorer has a book's tree, and its odds come from the duel's solvers.
#[test]
fn on_the_page_of_a_duel_with_a_named_side() {
    let mut positions = 0;
    for duel in duels(49, 12, Size { attacks: 3, hp: 7, capped: true }) {
        let book = Book::from(&duel.battle()).with("a.side", "Home").unwrap();
        positions +=
            Page::new(&book, [false; 2], 1_000_000_000, &format!("{duel:?}")).check_explorer();
    }
    assert!(positions > 50, "{positions}");
}

/// Random books are too small for best play to change its mind across a range of HP.
#[test]
fn on_a_samples_page_under_best_play() {
    for (name, hps, optimal) in [
        ("party", &["12", "10", "25"][..], [true, false]),
        ("ogre", &["20", "40"], [true, false]),
        ("goblins", &["14", "7"], [true, false]),
        ("rivals", &["60", "60"], [true, false]),
        ("rivals", &["60", "60"], [true, true]),
        ("cultist", &["20", "40"], [true, false]),
    ] {
        let whole = Book::sample(name).unwrap();
        let cells = whole.fighters().into_iter().map(|fighter| format!("{fighter}.hp"));
        let book = cells.zip(hps).fold(whole.clone(), |book, (at, hp)| book.with(&at, hp).unwrap());
        let page = Page::new(&book, optimal, 1_000_000_000, name);
        page.check_headline();
        assert!(page.check_explorer() > POSITIONS / 2, "{name}");
    }
}

/// Nobody can tell how high Fury goes, so best play is cut off where the start no longer depends
/// on it. A position near that edge still has its own right figure, or none.
#[test]
fn far_down_an_unlikely_line_of_an_endless_book() {
    let fighters = "Fighter,HP\nAda,1\nBo,1";
    let moves = "Fighter,Move,Weight,Accuracy,Damage,Effect\n\
                 Ada,Jab,0,chance(0.999 - 1 / (1000 + fury)),1,fury += 1\n\
                 Ada,Wait,,,,\nBo,Stab,,50,1,";
    let book = Book::from_csv("fury", [("Fighters", fighters), ("Moves", moves)]);
    let compared = [100_000, 300_000, 1_000_000].map(|max_work| {
        let mut page = Page::new(&book, [true, false], max_work, "fury");
        page.options.limits = Limits::default();
        page.check_explorer()
    });
    assert!(compared[0] < compared[2] && compared[2] > 5, "{compared:?}");
}

#[test]
fn without_a_shared_move_only_its_fighter_goes_without() {
    let sheets = [
        ("Fighters", "Fighter,Side,HP\nKnight,Heroes,20\nSquire,Heroes,6\nWolf,Wolves,12"),
        (
            "Moves",
            "Fighter,Move,Accuracy,Damage\n\"Knight, Squire\",Strike,70,1d6\nWolf,Bite,70,1d8",
        ),
    ];
    let sheets: Sheets = sheets.map(|(name, text)| (name.into(), text.into())).into();
    let book = Book::from_csv("wolf", sheets.clone());
    let page = Page::new(&book, [false; 2], 1_000_000_000, "wolf");
    assert_eq!(page.check_worths(&book, |fighter, name| with_no_uses(&sheets, fighter, name)), 3);
    assert!(page.worths()[1].2 > 0.5, "{:?}", page.worths());

    // The two in a mirror match share every row.
    let moves = "Fighter,Move,When,Uses,Accuracy,Damage\nAda,Jab,'hp > 0,9,100,2\nAda,Poke,,,50,2";
    let book = Book::from_csv("mirror", [("Fighters", "Fighter,HP\nAda,2"), ("Moves", moves)]);
    let book = book.between("Ada", "Ada").unwrap().starting_at("ada.jab.uses", "5");
    let book = book.starting_at("order", "Ada,Ada II");
    let page = Page::new(&book, [false; 2], 1_000_000_000, "mirror");
    let expected = [4.0 / 7.0, 1.0, 1.0 / 7.0, 0.25];
    assert_eq!(page.worths().len(), expected.len());
    for ((fighter, name, shown), right) in page.worths().into_iter().zip(expected) {
        page.assert_near(shown, right, 1e-5, &format!("without {fighter}.{name}"));
    }
}
