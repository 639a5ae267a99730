//! BFS and DFS by level beside a pointer-per-node baseline, then whole processes.

mod baseline;
mod processes;

use std::hint::black_box;
use std::time::Duration;

use battle_core::{Battle, Encounter, Limits};
use battle_search::{Order, Walk, graph_for_walk};
use criterion::{BenchmarkId, Criterion, SamplingMode, Throughput};

/// The built-in battle's nodes down to each level, which every run must find.
const NODES: [u64; 12] = [1, 6, 21, 96, 396, 2196, 9396, 52596, 225396, 1262196, 5106996, 25441716];
const ORDERS: [(&str, Order); 2] = [("bfs", Order::BreadthFirst), ("dfs", Order::DepthFirst)];

/// Builds the graph and visits every node.
fn build_and_walk(fight: &Encounter, level: u32, order: Order) -> u64 {
    let limits = Limits::default();
    let graph = graph_for_walk(fight, level, order, None, &limits).unwrap();
    Walk::new(&graph, order, &limits).unwrap().visit(|node| _ = black_box(node.vertex), |_| ())
}

fn by_level(criterion: &mut Criterion) {
    let battle = Battle::builtin();
    let fight = battle.encounter().unwrap();
    let mut group = criterion.benchmark_group("build and traverse");
    group.sample_size(10).sampling_mode(SamplingMode::Flat);
    group.warm_up_time(Duration::from_millis(300)).measurement_time(Duration::from_secs(2));
    for level in [5, 7, 9, 11] {
        let nodes = NODES[level as usize];
        let id = |name: &str| BenchmarkId::new(name, format!("level {level}, {nodes} nodes"));
        group.throughput(Throughput::Elements(nodes));
        for (name, order) in ORDERS {
            group.bench_function(id(name), |bencher| {
                bencher.iter(|| assert_eq!(build_and_walk(&fight, level, order), nodes));
            });
            // The baseline's level 11 takes seconds and gigabytes, so only a whole process times it.
            if level < 11 {
                group.bench_function(id(&format!("baseline {name}")), |bencher| {
                    let run = || {
                        let root = baseline::build(&battle, level);
                        assert_eq!(baseline::count(&root, order), nodes);
                        root
                    };
                    bencher.iter_batched(|| (), |()| run(), criterion::BatchSize::PerIteration);
                });
            }
        }
    }
}

fn main() {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    if processes::run_as_baseline(&arguments) {
        return;
    }
    let mut criterion = Criterion::default().configure_from_args();
    by_level(&mut criterion);
    criterion.final_summary();
    // `cargo bench` runs both halves, and `cargo bench -- processes` only this one.
    if arguments == ["--bench"] || arguments.iter().any(|argument| argument == "processes") {
        processes::measure();
    }
}
