//! Each solver on each corpus of `data/`, solving and proving uniqueness.

use std::time::Duration;

use criterion::{Criterion, SamplingMode, Throughput};
use sudex::Registry;
use sudex::board::{Budget, Task, Verdict};
use sudex::simd::{Level, Simd};
use sudex_benches::{CORPORA, load};

/// The reference would take minutes, so it gets the first few puzzles that it can finish.
const REFERENCE_PUZZLES: usize = 20;
const REFERENCE_BUDGET: Budget = Budget::steps(1_000_000);

fn main() {
    let criterion = Criterion::default().sample_size(10).warm_up_time(Duration::from_millis(200));
    let mut criterion = criterion.measurement_time(Duration::from_secs(1)).configure_from_args();
    let mut registry = Registry::standard();
    for level in Level::available() {
        registry.add(sudex::Engine::new(&format!("simd-{level}"), move || Simd::with_level(level)));
    }
    for name in CORPORA {
        corpus(&mut criterion, &registry, name);
    }
    criterion.final_summary();
}

fn corpus(criterion: &mut Criterion, registry: &Registry, name: &str) {
    let all = load(name);
    let task = Task::unique();
    let mut group = criterion.benchmark_group(name);
    group.sampling_mode(SamplingMode::Flat);
    for engine in registry.engines() {
        let mut solver = engine.solver();
        let mut puzzles = all.clone();
        puzzles.retain(|puzzle| solver.supports(puzzle));
        if engine.name() == "backtrack" {
            puzzles.truncate(REFERENCE_PUZZLES);
            let limited = task.with_budget(REFERENCE_BUDGET);
            puzzles.retain(|puzzle| solver.solve(puzzle, &limited).verdict() != Verdict::Unknown);
        }
        if puzzles.is_empty() {
            continue;
        }
        let mut outcomes = Vec::new();
        group.throughput(Throughput::Elements(puzzles.len() as u64));
        group.bench_function(engine.name(), |bencher| {
            bencher.iter(|| {
                outcomes.clear();
                solver.solve_batch(&puzzles, &task, &mut outcomes);
            });
        });
        if engine.name() == "simd" {
            group.bench_function("simd-one-at-a-time", |bencher| {
                bencher.iter(|| {
                    puzzles.iter().map(|puzzle| solver.solve(puzzle, &task).count).sum::<u64>()
                });
            });
        }
    }
    group.finish();
}
