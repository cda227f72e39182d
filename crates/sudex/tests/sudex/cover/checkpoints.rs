//! Counts that are stopped, and go on from a file.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use sudex::board::SeededRng;
use sudex::cover::{Budget, CheckpointFault, Engine, Search, SearchError};
use sudex::pipeline::{Shard, Threads};

use super::problems::*;

#[test]
fn a_count_that_is_cancelled_again_and_again_comes_to_the_same_report() {
    let queens = queens(11);
    let board = dominoes(12, 12);
    let searches = [
        Search::new(&queens),
        Search::new(&queens).with_engine(Engine::dlx()).with_checkers([Engine::bitset()]),
        Search::new(&queens).with_shard(Shard::new(2, 3).unwrap()),
        Search::new(&board),
        Search::new(&board).with_shard(Shard::new(1, 2).unwrap()),
    ];
    for (case, search) in searches.into_iter().enumerate() {
        let folder = tempfile::tempdir().unwrap();
        let unbroken = folder.path().join("unbroken");
        let path = folder.path().join("state");
        let polls = AtomicU64::new(0);
        let listen = |_| ControlFlow::Continue(_ = polls.fetch_add(1, Relaxed));
        let expected =
            search.clone().with_checkpoint(&unbroken).with_monitor(&listen).total().unwrap();
        let allowed = polls.load(Relaxed) / 3;
        let cancel = |_| match polls.fetch_add(1, Relaxed) < allowed {
            true => ControlFlow::Continue(()),
            false => ControlFlow::Break(()),
        };
        let search = search.with_checkpoint(&path).with_monitor(&cancel);
        let finished = (1..50).find_map(|run| {
            polls.store(0, Relaxed);
            let report = search.clone().with_threads(Threads::new(1 + run % 3)).total().unwrap();
            report.is_complete().then_some((run, report))
        });
        let (runs, report) = finished.expect("no progress from run to run");
        assert!(runs > 1, "case {case} was never cancelled");
        assert_eq!(report, expected, "case {case}");
        assert_eq!(search.total().unwrap(), expected, "case {case}, once more");
    }
}

#[test]
fn a_growing_budget_reaches_the_count_of_brute_force() {
    let folder = tempfile::tempdir().unwrap();
    for seed in 0..40 {
        let problem =
            random(&mut SeededRng::new(seed, 22), Size { primaries: 3, options: 12, padding: 0 });
        let path = folder.path().join(seed.to_string());
        let engine = if seed % 2 == 0 { Engine::frontier() } else { Engine::auto() };
        let search = Search::new(&problem).with_engine(engine).with_checkpoint(&path);
        let run =
            |power: u64| search.clone().with_budget(Budget::steps(1 << power)).total().unwrap();
        let report = (0..20).step_by(2).map(run).find(|report| report.is_complete()).unwrap();
        assert_eq!(report.count, brute_force(&problem).len() as u64, "{problem}");
    }
}

/// The release wrote these when a budget ran out: one in a search, and one in a frontier count.
#[test]
fn a_checkpoint_of_version_1_goes_on_from_where_it_was() {
    let stored: [(&[u8], _, u64); 2] = [
        (include_bytes!("queens-12-version-1.checkpoint"), queens(12), 14_200),
        (include_bytes!("dominoes-10-version-1.checkpoint"), dominoes(10, 10), 258_584_046_368),
    ];
    for ((bytes, problem, count), engine) in
        stored.into_iter().zip([Engine::auto(), Engine::frontier()])
    {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, bytes).unwrap();
        let search = Search::new(&problem).with_engine(engine);
        let steps = AtomicU64::new(0);
        let listen = |fresh| ControlFlow::Continue(_ = steps.fetch_add(fresh, Relaxed));
        let report = search.with_checkpoint(file.path()).with_monitor(&listen).total().unwrap();
        assert_eq!((report.count, report.is_complete()), (count, true));
        assert!(steps.into_inner() < report.steps * 2 / 3, "it counted again: {report:?}");
    }
}

#[test]
fn a_file_that_does_not_belong_is_refused_and_kept() {
    let folder = tempfile::tempdir().unwrap();
    let problem = queens(8);
    let path = folder.path().join("state");
    let search = Search::new(&problem).with_checkpoint(&path);
    search.total().unwrap();
    let good = std::fs::read(&path).unwrap();
    let fault = |search: &Search<'_>, bytes: &[u8]| {
        std::fs::write(&path, bytes).unwrap();
        let Err(SearchError::Checkpoint(error)) = search.total() else {
            panic!("{bytes:?} passed")
        };
        assert_eq!(std::fs::read(&path).unwrap(), bytes);
        error.fault
    };
    assert_eq!(
        fault(&Search::new(&queens(9)).with_checkpoint(&path), &good),
        CheckpointFault::OtherProblem
    );
    assert_eq!(fault(&search.clone().with_limit(9), &good), CheckpointFault::OtherSettings);
    assert_eq!(fault(&search, b"a b\na\nb\n"), CheckpointFault::NotACheckpoint);
    assert_eq!(
        fault(&search, &[b"sudex checkpoint 3\n", &good[..]].concat()),
        CheckpointFault::OtherVersion
    );
    for place in 1..good.len() {
        assert_eq!(fault(&search, &good[..place]), CheckpointFault::Damaged);
        let mut altered = good.clone();
        altered[place] ^= 4;
        fault(&search, &altered);
    }
}
