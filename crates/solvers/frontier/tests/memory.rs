//! Counts that are short of memory, or are saved and restored. What every solver must do is tested
//! with the others.

use sudex_cover::{BigUint, Halt, Meter, Problem, Scope};
use sudex_frontier::{Count, Frontier};

/// The ways to place `n` rooks: `n!`, with up to `n` choose `n / 2` states in a layer.
fn rooks(n: usize) -> Problem {
    let mut builder = Problem::builder();
    for name in (0..n).flat_map(|i| [format!("r{i}"), format!("c{i}")]) {
        builder.primary(name).unwrap();
    }
    for square in 0..n * n {
        builder.option([format!("r{}", square / n), format!("c{}", square % n)]).unwrap();
    }
    builder.build()
}

/// The solutions and the work, with `between` applied after each stretch.
fn finish(mut count: Count, mut between: impl FnMut(Count) -> Count) -> (BigUint, u64) {
    while !count.advance(&mut Meter::default()).unwrap() {
        count = between(count);
    }
    (count.found().clone(), count.work())
}

#[test]
fn less_memory_costs_work_and_no_solution() {
    let frontier = Frontier::new(&rooks(8)).unwrap();
    let mut least_work = finish(frontier.start(), |count| count).1;
    for bytes in [2000, 0] {
        let (found, work) = finish(frontier.clone().with_memory(bytes).start(), |count| count);
        assert_eq!(found, 40_320_u32.into());
        assert!(work > least_work, "{bytes} bytes were enough");
        least_work = work;
    }
}

#[test]
fn a_count_goes_on_from_any_point_even_with_rows_set_aside() {
    for bytes in [Frontier::USUAL_MEMORY, 2000] {
        let frontier = Frontier::new(&rooks(8)).unwrap().with_memory(bytes);
        let restore = |count: Count| frontier.start().restored(count.save()).unwrap();
        assert_eq!(finish(frontier.start(), restore).0, 40_320_u32.into());
    }
}

#[test]
fn a_diagram_that_does_not_fit_is_refused() {
    let frontier = Frontier::new(&rooks(8)).unwrap();
    let total =
        |frontier: Frontier| Ok(frontier.diagram(Scope::ALL, &mut Meter::default())?.total());
    assert_eq!(total(frontier.clone()), Ok(40_320_u32.into()));
    assert_eq!(total(frontier.with_memory(2000)), Err(Halt::Unsupported));
}
