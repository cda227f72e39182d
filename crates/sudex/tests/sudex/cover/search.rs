//! One search on many threads.

use std::ops::ControlFlow;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use sudex::board::SeededRng;
use sudex::cover::{Budget, Ending, Engine, Halt, Problem, Progress, Report, Search};
use sudex::pipeline::{Shard, Threads};

use super::problems::*;

fn list(search: &Search<'_>) -> (Vec<Solution>, Report) {
    let mut solutions = Vec::new();
    let report = search.list(|solution| {
        solutions.push(solution.to_vec());
        ControlFlow::Continue(())
    });
    (solutions, report.unwrap())
}

fn shards(problem: &Problem, parts: u64) -> impl Iterator<Item = Search<'_>> {
    let engines = [Engine::bitset(), Engine::cells(), Engine::dlx()].into_iter().cycle();
    (1..=parts).zip(engines).map(move |(part, engine)| {
        Search::new(problem).with_engine(engine).with_shard(Shard::new(part, parts).unwrap())
    })
}

#[test]
fn nothing_depends_on_the_threads() {
    let rng = &mut SeededRng::new(0, 0);
    for problem in [dominoes(6, 7), cycle_colourings(10, 4), regular_matrices(6, 2)] {
        let one = Search::new(&problem).with_threads(Threads::ONE);
        let (all, whole) = list(&one);
        assert!(whole.parts > 4, "the search must be split to test anything");
        for round in 0..9 {
            let limit = if round % 3 == 0 { u64::MAX } else { rng.below(all.len()) as u64 + 1 };
            let budget = match round / 3 {
                0 => Budget::UNLIMITED,
                _ => Budget::steps(rng.below(whole.steps as usize) as u64),
            };
            let one = one.clone().with_limit(limit).with_budget(budget);
            let report = one.count().unwrap();
            assert!(report.count <= limit && report.steps <= budget.get());
            for search in [one.clone(), one.with_threads(Threads::new(2 + round))] {
                assert_eq!(search.count().unwrap(), report);
                let listed = list(&search);
                assert_eq!(listed.1, report);
                assert!(listed.0 == all[..report.count as usize], "round {round}");
            }
        }
    }
}

#[test]
fn parts_longer_than_a_page_are_cut_at_the_same_place() {
    let problem = independent(40, 2);
    let search = Search::new(&problem);
    let (expected, _) = list(&search.clone().with_threads(Threads::ONE).with_limit(9000));
    let limited = search.clone().with_threads(Threads::new(4)).with_limit(9000);
    assert!(list(&limited).0 == expected);
    let (found, report) =
        list(&search.with_threads(Threads::new(4)).with_budget(Budget::steps(8000)));
    assert_eq!((report.ending, report.steps), (Ending::Halted(Halt::OutOfBudget), 8000));
    assert!(found.len() > 7900 && found == expected[..found.len()]);
}

#[test]
fn a_limit_or_a_budget_that_is_just_enough() {
    let problem = dominoes(6, 7);
    let search = Search::new(&problem).with_threads(Threads::new(3));
    let whole = search.count().unwrap();
    let ending = |search: Search<'_>| search.count().unwrap().ending;
    assert_eq!(whole.count, 31_529);
    assert_eq!(ending(search.clone().with_limit(whole.count)), Ending::ReachedLimit);
    assert_eq!(ending(search.clone().with_limit(whole.count + 1)), Ending::Exhausted);
    assert_eq!(ending(search.clone().with_budget(Budget::steps(whole.steps))), Ending::Exhausted);
    let short = search.with_budget(Budget::steps(whole.steps - 1));
    assert_eq!(ending(short), Ending::Halted(Halt::OutOfBudget));
}

#[test]
fn shards_share_out_the_solutions_whichever_solver_each_uses() {
    for seed in 0..300 {
        let problem =
            random(&mut SeededRng::new(seed, 4), Size { primaries: 4, options: 11, padding: 0 });
        let found = shards(&problem, 2 + seed % 5).flat_map(|shard| list(&shard).0);
        assert_eq!(sorted(found.collect()), brute_force(&problem), "{problem}");
    }
    let counts: Vec<_> = shards(&queens(9), 4).map(|shard| shard.count().unwrap().count).collect();
    assert_eq!(counts.iter().sum::<u64>(), 352);
    assert!(counts.iter().all(|count| (44..176).contains(count)), "uneven: {counts:?}");
}

#[test]
fn a_count_stops_rather_than_overflow() {
    let report = Search::new(&independent(63, 2)).count().unwrap();
    assert_eq!((report.count, report.ending), (1 << 63, Ending::Exhausted));
    let report = Search::new(&independent(70, 2)).count().unwrap();
    assert_eq!((report.count, report.ending), (u64::MAX, Ending::ReachedLimit));
}

#[test]
fn workers_wait_for_a_reader_that_does_not_read() {
    let problem = independent(60, 2);
    let encoded = AtomicU64::new(0);
    let report = Search::new(&problem).with_threads(Threads::new(3)).list_encoded(
        |_, page| {
            encoded.fetch_add(1, Relaxed);
            page.extend([0; 1024]);
        },
        |_| {
            std::thread::sleep(std::time::Duration::from_millis(100));
            ControlFlow::Break(())
        },
    );
    assert_eq!(report.unwrap().ending, Ending::Halted(Halt::Cancelled));
    assert!(encoded.into_inner() <= 3 * 256, "each thread holds a page of 256 KiB");
}

#[test]
fn a_visitor_is_not_called_after_it_breaks() {
    let problem = dominoes(6, 7);
    let mut seen = 0;
    let report = Search::new(&problem).with_threads(Threads::new(3)).list(|_| {
        seen += 1;
        if seen < 5000 { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    });
    assert_eq!((seen, report.unwrap().count), (5000, 5000));
}

#[test]
fn progress_rises_to_the_whole_and_can_cancel() {
    let problem = queens(11);
    let heard = Mutex::new(Vec::new());
    let note = |progress: Progress| {
        heard.lock().unwrap().push((progress.fraction, progress.count));
        ControlFlow::Continue(())
    };
    Search::new(&problem).with_threads(Threads::ONE).with_progress(&note).count().unwrap();
    let heard = heard.into_inner().unwrap();
    let &(fraction, count) = heard.last().unwrap();
    assert!(heard.is_sorted() && heard.len() > 4 && fraction > 0.999 && count == 2680);

    let cancel = |_| ControlFlow::Break(());
    let report = Search::new(&queens(40)).with_progress(&cancel).count().unwrap();
    assert_eq!(report.ending, Ending::Halted(Halt::Cancelled));
}

#[test]
fn very_deep_and_very_wide_problems() {
    let (deep, _) = list(&Search::new(&independent(100_000, 2)).with_limit(2));
    assert_eq!(deep.iter().map(Vec::len).collect::<Vec<_>>(), [100_000; 2]);
    assert_eq!(Search::new(&independent(1, 100_000)).count().unwrap().count, 100_000);
}
