//! Explanations from pencilmarks, and on grids other than the classic one.

use std::collections::BTreeSet;

use sudex_board::{
    BoxSize, Digits, Grid, Meter, Puzzle, SeededRng, Shape, Solver, Task, Variant, Verdict,
};
use sudex_logic::{Rater, Technique, Unrated};
use sudex_units::Units;

/// A puzzle with one solution that has lost as many clues as it can, and that solution.
fn minimal(shape: &Shape, rng: &mut SeededRng) -> (Puzzle, Grid) {
    let mut solver = Units::default();
    let solution = loop {
        let mut seeded = Puzzle::empty(shape.clone());
        (1..shape.size() as u8).for_each(|digit| seeded.set(rng.below(shape.cell_count()), digit));
        if let Some(solution) = solver.solve(&seeded, &Task::first()).solution {
            break solution;
        }
    };
    let mut puzzle = Puzzle::new(shape.clone(), solution.clone()).unwrap();
    let mut cells = Vec::from_iter(0..shape.cell_count());
    rng.shuffle(&mut cells);
    for cell in cells {
        puzzle.set(cell, 0);
        if solver.solve(&puzzle, &Task::unique()).verdict() != Verdict::Unique {
            puzzle.set(cell, solution.cells()[cell]);
        }
    }
    (puzzle, solution)
}

/// Checks each step against the solution, and returns the techniques used.
fn check(puzzle: &Puzzle, solution: &Grid) -> Vec<Technique> {
    let size = puzzle.shape().size();
    let explanation = Rater::new().explain(puzzle, &mut Meter::default());
    let mut filled = puzzle.givens().clone();
    for step in &explanation.steps {
        assert!(
            step.removed.iter().all(|it| solution.cells()[it.cell(size)] != it.digit),
            "{step}"
        );
        step.placed.iter().for_each(|placed| filled.set(placed.cell(size), placed.digit));
        for (index, node) in step.chains.iter().flat_map(|chain| chain.iter().enumerate()) {
            assert_eq!(node.from.is_empty(), index == 0, "{step:#}");
            assert!(node.from.iter().all(|&parent| parent < index), "{step:#}");
        }
    }
    assert!(explanation.ratings == Err(Unrated::Stuck) || filled == *solution, "{puzzle}");
    explanation.steps.iter().map(|step| step.technique).collect()
}

#[test]
fn steps_on_any_shape_lead_to_the_solution() {
    let mut rng = SeededRng::new(1, 0);
    let mut used = BTreeSet::new();
    for (rows, columns, variant) in [
        (2, 2, Variant::Classic),
        (3, 2, Variant::Classic),
        (2, 4, Variant::Classic),
        (3, 3, Variant::Windoku),
        (3, 3, Variant::Diagonal),
    ] {
        let shape = Shape::new(BoxSize::new(rows, columns).unwrap(), variant).unwrap();
        for _ in 0..12 {
            let (puzzle, solution) = minimal(&shape, &mut rng);
            used.extend(check(&puzzle, &solution));
        }
    }
    use Technique::*;
    let expected = [NakedSingle, Pointing, Claiming, NakedPair, HiddenPair, DynamicChains];
    assert!(used.is_superset(&expected.into()), "{used:?}");
}

#[test]
fn steps_from_pencilmarks_lead_to_the_solution() {
    let mut rng = SeededRng::new(2, 0);
    for _ in 0..150 {
        let (puzzle, solution) = minimal(&Shape::CLASSIC, &mut rng);
        let mut thinned = |cell: usize| -> Digits {
            let stays = |&digit: &u8| digit == solution.cells()[cell] || rng.below(20) > 0;
            puzzle.candidates(cell).iter().filter(stays).collect()
        };
        let marks: Vec<_> = (0..81).map(&mut thinned).collect();
        check(&Puzzle::with_pencilmarks(Shape::CLASSIC, &marks).unwrap(), &solution);
    }
}
