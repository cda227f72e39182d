//! Order, bounded memory and endings of the parallel map.

use std::sync::atomic::{AtomicU64, Ordering::SeqCst};
use std::sync::{Barrier, Mutex};

use sudex_meter::Monitor;
use sudex_pipeline::{Outlet, Threads, in_order};

fn identity(item: u64, _: &Outlet<'_, u64>) -> u64 {
    item
}

#[test]
fn results_and_their_early_parts_keep_the_order_of_the_items() {
    for threads in [1, 2, 7, 200] {
        let mut results = Vec::new();
        let worker = |item: u64, outlet: &Outlet<'_, (u64, u64)>| {
            (0..item % 4).for_each(|part| assert!(outlet.send((item, part)).is_continue()));
            (item, item % 4)
        };
        let collect = |result| {
            results.push(result);
            Ok::<_, ()>(())
        };
        in_order(Threads::new(threads), (0..2000).map(Ok), || worker, collect).unwrap();
        let expected: Vec<_> =
            (0..2000).flat_map(|item| (0..=item % 4).map(move |part| (item, part))).collect();
        assert_eq!(results, expected);
    }
}

#[test]
fn the_threads_really_work_at_once() {
    let all_three = Barrier::new(3);
    let worker = |_, _: &Outlet<'_, bool>| all_three.wait().is_leader();
    let mut leaders = 0;
    let count = |leader| {
        leaders += u64::from(leader);
        Ok::<_, ()>(())
    };
    in_order(Threads::new(3), [Ok(()); 3], || worker, count).unwrap();
    assert_eq!(leaders, 1);
}

#[test]
fn no_more_workers_are_made_than_there_are_items() {
    for items in 0..4 {
        let workers = AtomicU64::new(0);
        let mut seen = 0;
        let make_worker = || {
            workers.fetch_add(1, SeqCst);
            identity
        };
        let count = |_| {
            seen += 1;
            Ok::<_, ()>(())
        };
        in_order(Threads::new(256), (0..items).map(Ok), make_worker, count).unwrap();
        assert_eq!(seen, items);
        assert!(workers.into_inner() <= items);
    }
}

#[test]
fn workers_run_only_a_little_ahead_of_a_slow_item() {
    let taken = AtomicU64::new(0);
    let source = (0..10_000).map(|item| Ok(taken.fetch_max(item, SeqCst).max(item)));
    let worker = |item, _: &Outlet<'_, u64>| {
        if item == 0 {
            std::thread::sleep(std::time::Duration::from_millis(50));
        }
        item
    };
    let bounded = |item| if taken.load(SeqCst) < item + 100 { Ok(()) } else { Err(item) };
    assert_eq!(in_order(Threads::new(4), source, || worker, bounded), Ok(()));
}

#[test]
fn a_source_error_comes_after_everything_before_it() {
    let delivered = Mutex::new(Vec::new());
    let source = (0..).map(|item| if item == 500 { Err("broken") } else { Ok(item) });
    let collect = |item| {
        delivered.lock().unwrap().push(item);
        Ok(())
    };
    assert_eq!(in_order(Threads::new(4), source, || identity, collect), Err("broken"));
    assert_eq!(delivered.into_inner().unwrap(), Vec::from_iter(0..500));
}

#[test]
fn a_sink_error_ends_an_endless_source_and_cancels_the_work_in_hand() {
    let worker = |item, outlet: &Outlet<'_, u64>| {
        while item > 9 && outlet.poll(1).is_continue() {
            std::thread::yield_now();
        }
        item
    };
    let sink = |item| if item < 9 { Ok(()) } else { Err(item) };
    assert_eq!(in_order(Threads::new(4), (0..).map(Ok), || worker, sink), Err(9));
}

#[test]
#[should_panic = "a broken worker"]
fn a_panic_reaches_the_caller_instead_of_hanging_the_others() {
    let worker =
        |item, _: &Outlet<'_, u64>| if item == 40 { panic!("a broken worker") } else { item };
    let _ = in_order(Threads::new(4), (0..).map(Ok), || worker, |_| Ok::<_, ()>(()));
}
