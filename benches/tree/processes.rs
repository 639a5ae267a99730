//! Speed and memory, as ratios between whole processes in one run.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

use battle_core::Battle;

use crate::{NODES, ORDERS, baseline};

/// The first argument with which this program runs as the baseline.
const BASELINE: &str = "--as-baseline";

/// Does the baseline's job if the arguments ask for it. The tree is not freed, to its advantage.
pub fn run_as_baseline(arguments: &[String]) -> bool {
    let [BASELINE, level, job] = arguments.iter().map(String::as_str).collect::<Vec<_>>()[..]
    else {
        return false;
    };
    let level = level.parse().unwrap();
    let root = Box::leak(baseline::build(&Battle::builtin(), level));
    match ORDERS.iter().find(|(name, _)| *name == job) {
        Some(&(_, order)) => println!("Node count: {}", baseline::count(root, order)),
        None => baseline::print_layer(root, level, std::io::stdout().lock()).unwrap(),
    }
    true
}

struct Job {
    program: PathBuf,
    arguments: String,
}

fn ours(arguments: &str) -> Job {
    Job { program: env!("CARGO_BIN_EXE_project1").into(), arguments: arguments.into() }
}

fn theirs(level: u32, job: &str) -> Job {
    Job {
        program: std::env::current_exe().unwrap(),
        arguments: format!("{BASELINE} {level} {job}"),
    }
}

impl Job {
    /// The fastest of some runs, which is the one least disturbed. The output is thrown away.
    fn seconds(&self, runs: usize) -> f64 {
        let run = |_| {
            let mut command = Command::new(&self.program);
            command.args(self.arguments.split(' ')).stdout(Stdio::null());
            let start = Instant::now();
            assert!(command.status().unwrap().success());
            start.elapsed().as_secs_f64()
        };
        (0..runs).map(run).fold(f64::MAX, f64::min)
    }

    /// Runs once and checks the output. Returns the seconds, and the peak resident memory in MB as
    /// GNU time reports it.
    fn check(&self, is_right: impl Fn(&str) -> bool) -> (f64, f64) {
        const TIME: &str = "/usr/bin/time";
        assert!(Path::new(TIME).exists(), "measuring memory needs GNU time at {TIME}");
        let start = Instant::now();
        let output = Command::new(TIME)
            .args(["-f", "%M"])
            .arg(&self.program)
            .args(self.arguments.split(' '))
            .output()
            .unwrap();
        let seconds = start.elapsed().as_secs_f64();
        assert!(
            is_right(&String::from_utf8_lossy(&output.stdout)),
            "wrong answer: {}",
            self.arguments
        );
        let kib: f64 = String::from_utf8_lossy(&output.stderr).trim().parse().unwrap();
        (seconds, kib * 1024.0 / 1e6)
    }
}

fn counts(nodes: u64) -> impl Fn(&str) -> bool {
    move |output| output.starts_with(&format!("Node count: {nodes}\n"))
}

fn row(job: &str, (seconds, megabytes): (f64, f64), against: &str) {
    println!("| `{job}` | {seconds:.4} s | {megabytes:.0} MB | {against} |");
}

pub fn measure() {
    println!("\n| Job | Time | Memory | Compared with |\n|---|---|---|---|");
    let mut quickest_baseline = f64::MAX;
    for (name, _) in ORDERS {
        let (job, base) = (ours(&format!("part2 11 {name}")), theirs(11, name));
        let ((_, memory), (_, base_memory)) =
            (job.check(counts(NODES[11])), base.check(counts(NODES[11])));
        let (time, base_time) = (job.seconds(41), base.seconds(3));
        quickest_baseline = quickest_baseline.min(base_time);
        let against = format!(
            "baseline {base_time:.2} s, {base_memory:.0} MB: {:.0}× faster",
            base_time / time
        );
        row(&job.arguments, (time, memory), &against);
    }

    for (arguments, nodes) in [("part2 15 dfs", 7_423_476_148), ("part2 13 bfs", 410_338_996)] {
        row(arguments, ours(arguments).check(counts(nodes)), &format!("{nodes} nodes"));
    }

    let lines = |count: usize| move |output: &str| output.lines().count() == count;
    let (job, base) = (ours("part1 9"), theirs(9, "print"));
    base.check(lines(1_036_800));
    let ((_, memory), (_, small_memory)) =
        (job.check(lines(1_036_800)), ours("part1 2").check(lines(15)));
    let (time, base_time) = (job.seconds(61), base.seconds(9));
    let against = format!(
        "baseline {base_time:.2} s: {:.1}× faster; level 2 takes {small_memory:.0} MB",
        base_time / time
    );
    row("part1 9", (time, memory), &against);

    for (arguments, level, runs, (other, other_time)) in [
        ("part3 pikachu", 15, 201, ("`part1 2`", ours("part1 2").seconds(201))),
        ("part3 pikachu --hp 2730,3610", 143, 11, ("the baseline's level 11", quickest_baseline)),
    ] {
        let (_, memory) =
            ours(arguments).check(|output| output.contains(&format!("Level count: {level}\n")));
        let time = ours(arguments).seconds(runs);
        let against = format!("{:.2}× the time of {other}", time / other_time);
        row(arguments, (time, memory), &against);
    }
}
