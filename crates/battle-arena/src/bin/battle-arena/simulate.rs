//! The `simulate` command and its two reports.

use std::io::{self, Write};

use battle_arena::{Dex, Rate, Simulation, Tally, Team, TurnOrder};
use indicatif::{ProgressBar, ProgressStyle};
use serde_json::{Value, json};

use crate::cli::{self, Format, SimulateArgs};
use crate::exit::Failure;

pub fn run(dex: &Dex, args: &SimulateArgs) -> Result<(), Failure> {
    let mut simulation = Simulation::new(args.games, args.game.seed());
    simulation.order = args.game.order();
    simulation.player_team = cli::team(dex, "--team", &args.game.team)?;
    simulation.opponent_team = cli::team(dex, "--opponent-team", &args.opponent_team)?;

    // The bar hides itself when standard error is no terminal.
    let style = ProgressStyle::with_template("{wide_bar} {pos}/{len} games, {eta} left");
    let progress = ProgressBar::new(args.games.into())
        .with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()));
    let player = |dice| {
        progress.inc(1);
        args.player.trainer(dice)
    };
    let tally = simulation.run(dex, player, |dice| args.game.opponent.trainer(dice))?;
    progress.finish_and_clear();

    let report = match args.format {
        Format::Text => text(args, &simulation, tally),
        Format::Json => format!("{:#}\n", json(args, &simulation, tally)),
    };
    Ok(io::stdout().write_all(report.as_bytes())?)
}

fn names(team: &Option<Team>) -> Option<[&str; 3]> {
    team.as_ref().map(|team| team.each_ref().map(|species| species.name()))
}

fn text(args: &SimulateArgs, simulation: &Simulation, tally: Tally) -> String {
    let Simulation { games, seed, .. } = *simulation;
    let plural = if games == 1 { "" } else { "s" };
    let speed = if simulation.order == TurnOrder::Speed { "" } else { ", speed ignored" };
    let mut text = format!("{games} game{plural}, seed {seed}, seats alternating{speed}\n");
    for (role, strategy, team) in [
        ("Player:", args.player, &simulation.player_team),
        ("Opponent:", args.game.opponent, &simulation.opponent_team),
    ] {
        let team = names(team).map_or("random teams".into(), |names| names.join(", "));
        text += &format!("{role:<9} {}, with {team}\n", strategy.name());
    }
    text += &format!("\n{:<13} {:>9} {:>7}   95% interval\n", "Result", "Games", "Rate");
    for (result, count) in [
        ("Player wins", tally.player_wins),
        ("Opponent wins", tally.opponent_wins),
        ("Draws", tally.draws),
    ] {
        let Rate { estimate, low, high, .. } = Rate::new(count, games);
        let [rate, low, high] = [estimate, low, high].map(|share| format!("{:.1}%", 100.0 * share));
        text += &format!("{result:<13} {count:>9} {rate:>7}   {low} to {high}\n");
    }
    text
}

fn json(args: &SimulateArgs, simulation: &Simulation, tally: Tally) -> Value {
    let rate = |count| {
        let Rate { estimate, low, high, .. } = Rate::new(count, simulation.games);
        json!({ "estimate": estimate, "low": low, "high": high })
    };
    json!({
        "games": simulation.games,
        "player_wins": tally.player_wins,
        "opponent_wins": tally.opponent_wins,
        "draws": tally.draws,
        "player_win_rate": rate(tally.player_wins),
        "opponent_win_rate": rate(tally.opponent_wins),
        "draw_rate": rate(tally.draws),
        "player": args.player.name(),
        "opponent": args.game.opponent.name(),
        "player_team": names(&simulation.player_team),
        "opponent_team": names(&simulation.opponent_team),
        "no_speed": simulation.order != TurnOrder::Speed,
        "seed": simulation.seed,
        // JavaScript and jq round numbers past 2^53.
        "seed_text": simulation.seed.to_string(),
    })
}
