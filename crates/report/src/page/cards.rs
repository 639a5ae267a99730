//! A card for each row of Fighters: what it has, and what each of its moves is worth.

use battle_analysis::{Method, Odds, OddsOptions, without_each_move};
use battle_core::{Attack, Book, Encounter, Error, Fighter, Listed};

use super::figure::{ROUGH, percent};
use super::sections::{CLASSES, Sections, table};
use crate::markup::escape;
use crate::words::has_pp;

/// The fights that are simulated to find what a move is worth. There may be many moves.
const RUNS_WITHOUT_A_MOVE: u64 = 20_000;

/// This many moves may each have all the work that is left for them, and more share it.
const FEW_MOVES: usize = 16;

const WORTH_HEAD: &str = "<th>Wins without it</th><th>Change <small>in points</small></th>";

pub(super) fn cards(
    page: &Sections<'_>,
    (book, fight): (&Book, &Encounter),
    odds: &Odds,
    mut options: OddsOptions,
) -> Result<String, Error> {
    let rows = book.rows();
    let moves: usize = rows.iter().map(|row| row.moves.len()).sum();
    options.limits.max_work /= moves.div_ceil(FEW_MOVES).max(1) as u64;
    options.tolerance = Some(ROUGH);
    (options.method, options.runs) = match odds.sample {
        Some(_) => (Method::Simulate, Some(RUNS_WITHOUT_A_MOVE)),
        None => (Method::Exact, None),
    };
    // Smart play would have to be learnt again without each move.
    let withouts = match odds.learnt {
        Some(_) => Vec::from_iter((0..moves).map(|_| None)),
        None => without_each_move(book, &options)?,
    };
    let (mut withouts, mut next) = (withouts.into_iter(), 0);
    let card = |row: &Listed| {
        // A run's foes come last, and are not as many as their rows say.
        let side = fight.side_of(next.min(fight.fighters().len() - 1));
        next += row.copies;
        let duellist = fight.as_duel().map(|battle| (battle.fighter(side), has_pp(battle)));
        let worths = row.moves.iter().zip(&mut withouts).map(|((name, cells), without)| {
            let cells = format!(r#"<small class="cells">{}</small>"#, written(cells));
            let head = escape(name) + if duellist.is_some() { "" } else { &cells };
            let worth = without.map(|without| page.worth(side, odds, &without));
            row_of(&head, &worth.unwrap_or_else(|| "<td>unknown</td><td></td>".into()))
        });
        let (about, noun) = match duellist {
            Some((fighter, has_pp)) => (attacks(page, fighter, has_pp), "Attack"),
            None => (format!("<p>{}</p>", written(&row.cells)), "Move"),
        };
        format!(
            r#"<div class="card"><h3 class="{}"><bdi>{}</bdi></h3>{about}{}</div>"#,
            CLASSES[side],
            escape(&row.name),
            table("without", &format!("<th>{noun}</th>{WORTH_HEAD}"), worths),
        )
    };
    Ok(rows.iter().map(card).collect())
}

fn row_of(head: &str, cells: &str) -> String {
    format!(r#"<tr><th scope="row">{head}</th>{cells}</tr>"#)
}

fn written(cells: &[(String, String)]) -> String {
    let cell =
        |(head, text): &(String, String)| format!("{} <code>{}</code>", escape(head), escape(text));
    cells.iter().map(cell).collect::<Vec<_>>().join(" · ")
}

/// A duellist as its attack file has it.
fn attacks(page: &Sections<'_>, fighter: &Fighter, has_pp: bool) -> String {
    let shown = |cells: [String; 4], tag: &str| {
        cells.map(|cell| format!("<{tag}>{cell}</{tag}>"))[usize::from(!has_pp)..].concat()
    };
    let head = shown(["PP", "Hits", "Damage", "From level"].map(String::from), "th");
    let rows = fighter.attacks().iter().map(|attack| {
        let spec = attack.spec();
        let pp = format!("{}{}", if spec.pp > 0 { "+" } else { "" }, spec.pp);
        let accuracy = page.figures.exact(&spec.accuracy).html();
        let cells = [pp, accuracy, damage(attack), spec.first_usage.to_string()];
        row_of(&escape(attack.name()), &shown(cells, "td"))
    });
    let (hp, table) = (fighter.hp(), table("attacks", &format!("<th>Attack</th>{head}"), rows));
    let pp = if has_pp { format!(", {} PP", fighter.pp()) } else { String::new() };
    format!("<p>{hp} HP{pp}</p>{table}<h4>How much each attack matters</h4>")
}

fn damage(attack: &Attack) -> String {
    let spec = attack.spec();
    if spec.crit_chance.is_zero() {
        return spec.damage.to_string();
    }
    let multiplier = spec.crit_multiplier.to_f64().value();
    let chance = escape(&percent(spec.crit_chance.to_f64()));
    format!("{} <small>{chance} crit, ×{multiplier}</small>", spec.damage)
}
