//! Every solver obeys each kind of constraint or refuses it, and those that obey agree with the rules
//! check applied to every grid.

use std::collections::BTreeSet;
use std::ops::ControlFlow;

use sudex::Registry;
use sudex::board::Constraint::*;
use sudex::board::{
    BoxSize, Cells, Constraint, Digits, Ending, GlobalRule, Grid, Halt, Puzzle, Relation,
    SeededRng, Shape, Solver, Task, Variant,
};
use sudex::check::CrossCheck;
use sudex::simd::Level;

use crate::puzzles::{filled, solver, thinned};

/// The kinds that [`random`] makes.
const KINDS: usize = 20;

/// A constraint of one kind on random cells. It need not make sense.
fn random(kind: usize, size: usize, rng: &mut SeededRng) -> Constraint {
    let mut line: Cells = (0..size).map(|place| place as u16).collect();
    let number = rng.below(size) as u16;
    let is_row = rng.below(2) == 0;
    for cell in &mut line {
        *cell = if is_row { number * size as u16 + *cell } else { *cell * size as u16 + number };
    }
    if rng.below(2) == 0 {
        line.reverse();
    }
    // A king's walk, which may come back to a cell.
    let mut at = [rng.below(size), rng.below(size)];
    let mut cells = Cells::new();
    for _ in 0..2 + rng.below(6) {
        cells.push((at[0] * size + at[1]) as u16);
        at = at.map(|place| (place + rng.below(3)).clamp(1, size) - 1);
    }
    let pair = [cells[0], cells[1]];
    let small = 1 + rng.below(size) as u8;
    let total = rng.below(size * cells.len() + 1) as u16;
    let relations = [
        Relation::Difference(small / 2),
        Relation::Ratio(small / 2),
        Relation::Total(small + 3),
        Relation::Greater,
    ];
    let relation = relations[rng.below(4)];
    let corner = (rng.below(size - 1) * size + rng.below(size - 1)) as u16;
    let mut weighted = |weights: &[i16]| -> Vec<_> {
        cells.iter().map(|&cell| (cell, weights[rng.below(weights.len())])).collect()
    };
    match kind {
        0 => Cage { cells, total },
        1 => Distinct { cells },
        2 => Sum { terms: weighted(&[1]), total: total.into() },
        3 => Sum { terms: weighted(&[-3, -1, 0, 1, 2]), total: i32::from(total) - 8 },
        4 => Sum { terms: weighted(&[-100, 100]).repeat(12), total: 1200 * (i32::from(small) - 3) },
        5 => Arrow { cells, bulb: 1 },
        6 => Arrow { cells, bulb: 2 },
        7 => Pair { cells: pair, relation },
        8 => NotPair { cells: pair, relation },
        9 => Thermometer { cells },
        10 => Whisper { cells, gap: small },
        11 => Renban { cells },
        12 => Palindrome { cells },
        13 => Between { cells },
        14 => RegionSum { cells },
        15 if small.is_multiple_of(2) => Entropic { cells },
        15 => Modular { cells, divisor: 1 + rng.below(4) as u8 },
        16 => Quadruple {
            cells: [0, 1, size, size + 1].map(|step| corner + step as u16),
            digits: (0..=rng.below(4)).map(|_| 1 + rng.below(size) as u8).collect(),
        },
        17 => Sandwich { cells: line, total },
        18 => Skyscraper { cells: line, visible: small },
        _ => XSum { cells: line, total },
    }
}

/// The puzzle with one more constraint of a kind, if one turns up that makes it as wanted.
fn constrained(
    puzzle: &Puzzle,
    kind: usize,
    is_wanted: impl Fn(&Puzzle) -> bool,
    rng: &mut SeededRng,
) -> Puzzle {
    let shape = puzzle.shape();
    let tries = (0..300).map(|_| shape.with_constraints([random(kind, shape.size(), rng)]));
    let shape =
        tries.flatten().find(|it| is_wanted(&Puzzle::empty(it.clone()))).unwrap_or(shape.clone());
    let marks: Vec<_> = (0..shape.cell_count()).map(|cell| puzzle.candidates(cell)).collect();
    match puzzle.pencilmarks() {
        Some(_) => Puzzle::with_pencilmarks(shape, &marks).unwrap(),
        None => Puzzle::new(shape, puzzle.givens().clone()).unwrap(),
    }
}

/// Puzzles with constraints of every kind and at least one solution, within reach of the naive solver.
pub(crate) fn mixed(size: usize, count: u64) -> Vec<Puzzle> {
    let make = |stream| {
        let rng = &mut SeededRng::new(11, stream);
        let full = filled(&Shape::usual(size).unwrap(), rng);
        let puzzle = thinned(&full, (6 * size - 4).min(size * size), rng);
        // A third are killers, which the exact-cover solvers take too.
        (0..4).fold(puzzle, |puzzle, _| {
            let kind = if stream % 3 == 0 { 0 } else { rng.below(KINDS) };
            constrained(&puzzle, kind, |it| it.check(full.givens()).is_ok(), rng)
        })
    };
    (0..count).map(make).collect()
}

fn solutions(solver: &mut dyn Solver, puzzle: &Puzzle) -> Option<BTreeSet<Grid>> {
    let mut solutions = BTreeSet::new();
    let outcome = solver.list(puzzle, &Task::count(u64::MAX), &mut |solution| {
        assert!(solutions.insert(solution.clone()), "{solution} came twice");
        ControlFlow::Continue(())
    });
    assert_eq!(outcome.ending == Ending::Halted(Halt::Unsupported), !solver.supports(puzzle));
    (outcome.ending == Ending::Exhausted).then_some(solutions)
}

#[test]
fn each_solver_obeys_or_refuses_each_kind() {
    let engines = Registry::standard();
    let mut solvers: Vec<_> = engines.engines().iter().map(|it| (it.name(), it.solver())).collect();
    for level in Level::available() {
        let at_level = Registry::with_level(level).get("constraints").unwrap().solver();
        solvers.push(("constraints", at_level));
    }
    for kind in 0..KINDS {
        let mut narrowed = 0;
        for stream in 0..12 {
            let rng = &mut SeededRng::new(kind as u64, stream);
            let (size, blanks) = [(4, 15), (6, 29), (9, 52)][stream as usize % 3];
            let full = filled(&Shape::usual(size).unwrap(), rng);
            let plain = thinned(&full, blanks, rng);
            let mut expected = solutions(&mut *solver("dlx"), &plain).unwrap();
            let before = expected.len();
            // The first constraint tells two solutions apart. Now and then the second spares none.
            let other = expected.iter().find(|&it| it != full.givens());
            let is_kept = |it: &Puzzle| it.check(full.givens()).is_ok();
            let tells =
                |it: &Puzzle| is_kept(it) && other.is_none_or(|other| it.check(other).is_err());
            let puzzle = constrained(&plain, kind, tells, rng);
            let puzzle = constrained(&puzzle, kind, |it| stream % 4 == 0 || is_kept(it), rng);
            let constraints = puzzle.shape().constraints();

            expected.retain(|grid| puzzle.check(grid).is_ok());
            narrowed += usize::from((1..before).contains(&expected.len()));
            for (name, solver) in &mut solvers {
                let must_obey = match *name {
                    "auto" | "constraints" | "backtrack" => true,
                    "sat" => kind != 4,
                    "bitset" | "cells" | "dlx" => kind <= 1,
                    _ => false,
                };
                match solutions(&mut **solver, &puzzle) {
                    Some(found) => {
                        assert_eq!(found, expected, "{name} on {puzzle} {constraints:?}")
                    }
                    None => assert!(!must_obey, "{name} refuses {constraints:?}"),
                }
            }
        }
        assert!(narrowed >= 3, "constraints of kind {kind} seldom made a difference");
    }
}

/// Long enough searches to bring in every derived rule, which must lose no solution.
#[test]
fn derived_rules_keep_every_solution() {
    let mut longest = 0;
    for stream in 0..40 {
        let rng = &mut SeededRng::new(12, stream);
        let variant = [Variant::Classic, Variant::Diagonal][stream as usize % 2];
        let full = filled(&Shape::new(BoxSize::usual(6).unwrap(), variant).unwrap(), rng);
        let mut marks = vec![Digits::all(6); 36];
        marks[..3]
            .iter_mut()
            .zip(full.givens().cells())
            .for_each(|(it, &digit)| *it = Digits::only(digit));
        let plain = Puzzle::with_pencilmarks(full.shape().clone(), &marks).unwrap();
        let kinds = [0, 2, 2, rng.below(KINDS), 0, 5];
        let puzzle = kinds[..3 + rng.below(4)].iter().fold(plain, |it, &kind| {
            constrained(&it, kind, |it| it.check(full.givens()).is_ok(), rng)
        });

        let task = Task::count(u64::MAX);
        let outcome = solver("constraints").solve(&puzzle, &task);
        let expected = solver("backtrack").solve(&puzzle, &task).count;
        assert_eq!(outcome.count, expected, "{:?}", puzzle.shape().constraints());
        longest = longest.max(outcome.guesses);
    }
    assert!(longest > 2000, "{longest}");
}

#[test]
fn published_counts_of_variants_are_reached() {
    // With both diagonals a 4x4 has 48 grids, and with disjoint groups 168.
    let diagonals = [GlobalRule::FallingDiagonal, GlobalRule::RisingDiagonal];
    for (rules, count) in [(&diagonals[..], 48), (&[GlobalRule::DisjointGroups], 168)] {
        let constraints = rules.iter().flat_map(|rule| rule.constraints(4, &[]));
        let puzzle = Puzzle::empty(Shape::usual(4).unwrap().with_constraints(constraints).unwrap());
        for name in ["constraints", "dlx", "backtrack"] {
            assert_eq!(solver(name).solve(&puzzle, &Task::count(1000)).count, count, "{name}");
        }
    }
}

#[test]
fn answers_with_constraints_are_verified_and_cross_checked() {
    let registry = Registry::standard();
    let puzzles = [mixed(6, 12), mixed(9, 6)].concat();
    let plan = CrossCheck::new(registry.get("auto").unwrap().clone());
    let plan = plan.with_verification().with_usual_checkers(&registry);
    for task in [Task::unique(), Task::count(150)] {
        let mut solver = plan.solver();
        let checked = solver.solve_batch(&puzzles, 0.., &task);
        assert_eq!((checked.verified.confirmed, checked.disputes.len()), (18, 0));
        assert!(checked.tallies.iter().map(|tally| tally.confirmed).sum::<u64>() >= 6);
    }
}
