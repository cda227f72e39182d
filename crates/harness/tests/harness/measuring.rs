//! Speeds, ratios and latencies come out as the solvers' true costs.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use sudex_board::{BoxSize, Digits, Variant};
use sudex_harness::{Error, Status};

use super::*;

#[track_caller]
fn assert_near(figure: Option<f64>, expected: f64, tolerance: f64) {
    let figure = figure.unwrap();
    assert!((figure / expected - 1.0).abs() <= tolerance, "{figure} is not {expected}");
}

#[test]
fn speeds_and_ratios_are_the_solvers_costs() {
    let engines = [costing("slow", |_| 3000), costing("quick", |_| 1000)];
    let run = bench().run(&engines, &[corpus(20)]).unwrap();
    let names: Vec<_> = run.standings().iter().map(|standing| standing.name).collect();
    assert_eq!(names, ["quick", "slow"]);
    assert_near(standing(&run, "quick").puzzles_per_second, 1000.0, 1e-9);
    assert_near(standing(&run, "slow").slowdown, 3.0, 1e-9);
    assert_shows(run.report(), "quick 1.00k ±0% 1.00× ████████████████ all");
}

#[test]
fn a_slow_solver_is_compared_on_the_puzzles_that_it_finished() {
    // Puzzles differ a hundredfold, so any two samples of the corpus differ too.
    let quick = costing("quick", |puzzle| 10 * blanks(puzzle).saturating_sub(39).pow(2));
    let slow = costing("slow", |puzzle| 5000 * blanks(puzzle).saturating_sub(39).pow(2));
    let run = bench().run(&[quick, slow], &[corpus(100)]).unwrap();
    let [quick, slow] = ["quick", "slow"].map(|name| standing(&run, name));
    assert_near(slow.slowdown, 500.0, 1e-9);
    let across_samples = quick.puzzles_per_second.unwrap() / slow.puzzles_per_second.unwrap();
    assert!((across_samples / 500.0 - 1.0).abs() > 0.05, "{across_samples}");
    assert_shows(run.report(), " of 100");
}

#[test]
fn a_batch_solver_gets_full_batches_of_a_slow_solvers_few_puzzles() {
    let lanes = batched("lanes", 1000, |honest, puzzle, meter, visit| {
        spend(40);
        honest.search(puzzle, meter, visit)
    });
    let run = bench().run(&[lanes, costing("naive", |_| 20_000)], &[corpus(100)]).unwrap();
    assert_shows(run.report(), "4 of 100");
    assert_near(standing(&run, "naive").slowdown, 500.0, 0.03);
}

#[test]
fn an_endless_search_is_stopped_at_the_cap() {
    let endless = scripted("endless", |_, _, meter, _| {
        loop {
            spend(1);
            meter.step()?;
        }
    });
    let start = NOW.get();
    let run = bench().run(&[endless], &[corpus(5)]).unwrap();
    assert_eq!(standing(&run, "endless").status, Status::Unfinished);
    assert_near(Some((NOW.get() - start).as_secs_f64()), 1.6, 0.01);
}

#[test]
fn the_default_caps_keep_a_large_race_under_a_minute() {
    let naive = costing("c", |puzzle| if blanks(puzzle) == 49 { 700_000 } else { 1000 });
    let engines =
        [costing("a", |_| 900), costing("b", |it| 2000 * blanks(it).saturating_sub(30)), naive];
    let start = NOW.get();
    let run = Bench::new().with_clock(|| NOW.get()).run(&engines, &vec![corpus(70); 8]).unwrap();
    assert!(run.standings().iter().all(|standing| standing.status == Status::Ranked));
    assert!(NOW.get() - start < Duration::from_secs(40), "{:?}", NOW.get() - start);
}

#[test]
fn contenders_take_turns() {
    let turns = Arc::new(Mutex::new(String::new()));
    let log = Arc::clone(&turns);
    let bench =
        bench().with_rounds(3).with_progress(move |it| *log.lock().unwrap() += it.contender);
    bench.run(&[costing("a", |_| 9000), costing("b", |_| 9000)], &[corpus(5)]).unwrap();
    // The warm-up, three rounds, and the latencies.
    assert_eq!(*turns.lock().unwrap(), "ababababab");
}

#[test]
fn the_seed_decides_the_scrambles() {
    let puzzles_seen = |seed| {
        let seen = Arc::new(Mutex::new(Vec::new()));
        let log = Arc::clone(&seen);
        let spy = scripted("spy", move |honest, puzzle, meter, visit| {
            log.lock().unwrap().push(puzzle.clone());
            honest.search(puzzle, meter, visit)
        });
        bench().with_seed(seed).run(&[spy], &[corpus(5)]).unwrap();
        seen.lock().unwrap().clone()
    };
    let seen = puzzles_seen(1);
    assert_eq!(seen, puzzles_seen(1));
    assert_ne!(seen[0], puzzles_seen(2)[0]);
    assert!(proper_puzzles(5).iter().all(|original| !seen.contains(original)));
}

#[test]
fn effort_and_latency_name_the_hard_puzzle() {
    let mut puzzles = proper_puzzles(10);
    puzzles.swap(9, 3);
    let uneven = batched("uneven", 0, |honest, puzzle, meter, visit| {
        let is_hard = blanks(puzzle) == 49;
        spend(if is_hard { 9000 } else { 1000 });
        meter.spend(if is_hard { 50 } else { 0 })?;
        honest.search(puzzle, &mut Meter::default(), visit)
    });
    let run = bench().run(&[uneven], &[Corpus::of("ten", puzzles)]).unwrap();
    assert_shows(run.report(), "uneven 5.00 90% 1.00 ms 9.00 ms 9.00 ms line 4 10");
}

#[test]
fn noise_that_hides_a_gap_is_reported() {
    static CALLS: AtomicU64 = AtomicU64::new(0);
    let jittery = costing("jittery", |_| 600 + CALLS.fetch_add(1, Relaxed) / 70 * 370 % 900);
    let engines = [jittery, costing("steady", |_| 1000), costing("slow", |_| 5000)];
    let report = bench().run(&engines, &[corpus(16)]).unwrap().report().to_string();
    assert_shows(&report, "The machine is noisy");
    let tie = report.lines().find(|line| line.contains("larger than the gap")).unwrap();
    assert!(tie.contains("jittery") && tie.contains("steady") && !tie.contains("slow"), "{tie}");

    let quiet = bench().run(&engines[1..], &[corpus(16)]).unwrap();
    assert!(!quiet.report().to_string().contains("nois"));
}

#[test]
fn the_overall_figure_is_a_geometric_mean() {
    let [easy, hard] = [0, 9].map(|index| Corpus::of("one", [proper_puzzles(10).remove(index)]));
    let uneven = costing("uneven", |puzzle| if blanks(puzzle) == 49 { 8000 } else { 2000 });
    let run = bench().run(&[uneven, costing("even", |_| 1000)], &[easy, hard]).unwrap();
    assert_shows(run.report(), "uneven 4.00× ████ 2 of 2");
}

#[test]
fn threads_that_do_not_hinder_each_other_scale_fully() {
    let run = bench().with_threads([3]).run(&[costing("a", |_| 10_000)], &[corpus(5)]).unwrap();
    assert_shows(run.report(), "a 3 300 ±0% 3.00× 100%");
}

#[test]
fn every_shape_is_raced_and_a_solver_that_lacks_one_says_so() {
    let engines = ["simd", "dlx"].map(|name| {
        let script =
            |honest: &mut dyn Solver, puzzle: &Puzzle, meter: &mut Meter, visit: &mut Visitor| {
                spend(20_000);
                honest.search(puzzle, meter, visit)
            };
        Engine::new(name, move || Scripted { honest: solver(name), script, micros_a_batch: 0 })
    });
    let boxed = |rows, columns, variant| Shape::new(BoxSize::new(rows, columns)?, variant);
    let plain = [(3, 3), (2, 2), (2, 3), (1, 5), (4, 4), (5, 5)];
    let shapes = plain.map(|(rows, columns)| boxed(rows, columns, Variant::Classic));
    let variants = [Variant::Diagonal, Variant::Windoku].map(|variant| boxed(3, 3, variant));
    let jigsaw = Shape::jigsaw(&"AAABBAABBBCCDDDCCDDECEEEE".chars().collect::<Vec<_>>());
    for shape in shapes.into_iter().chain(variants).chain([jigsaw]).map(Result::unwrap) {
        let puzzle = with_blanks(&solved(&shape), 3 * shape.size(), &mut SeededRng::new(1, 0));
        let marks: Vec<Digits> = (0..shape.cell_count()).map(|it| puzzle.candidates(it)).collect();
        let pencilled = Puzzle::with_pencilmarks(shape.clone(), &marks).unwrap();
        let mut unsolvable = puzzle.clone();
        (0..2).for_each(|cell| unsolvable.set(cell, 1));
        let corpus = Corpus::of("shape", [puzzle, pencilled, unsolvable]);
        let run = bench().run(&engines, &[corpus]).unwrap();
        let simd = if shape.is_classic() { Status::Ranked } else { Status::Unsupported };
        let statuses = ["simd", "dlx"].map(|name| standing(&run, name).status);
        assert_eq!(statuses, [simd, Status::Ranked], "{shape}");
    }
}

#[test]
fn what_cannot_be_raced_is_an_error() {
    let one = [costing("a", |_| 1000)];
    assert_eq!(bench().run(&one, &[Corpus::new("nil")]), Err(Error::EmptyCorpus("nil".into())));
    let twins = [one[0].clone(), one[0].clone()];
    assert_eq!(bench().run(&twins, &[corpus(1)]), Err(Error::SameName("a".into())));
    assert_eq!(bench().with_interrupt(|| true).run(&one, &[corpus(1)]), Err(Error::Interrupted));
}
