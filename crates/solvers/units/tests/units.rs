//! What the conformance suite does not ask: every small shape in turn, and the grids that trap a
//! plain search.

use sudex_backtrack::Backtrack;
use sudex_board::{
    BoxSize, Budget, Digits, Puzzle, SeededRng, Shape, Solver, Task, Variant, Verdict,
};
use sudex_units::Units;

/// Random givens that do not clash, though they may have no solution.
fn sparse(shape: &Shape, givens: usize, rng: &mut SeededRng) -> Puzzle {
    let mut puzzle = Puzzle::empty(shape.clone());
    while puzzle.givens().filled() < givens {
        let cell = rng.below(shape.cell_count());
        puzzle.set(cell, 1 + rng.below(shape.size()) as u8);
        if puzzle.clash().is_some() {
            puzzle.set(cell, 0);
        }
    }
    puzzle
}

fn variants() -> [Shape; 2] {
    [Variant::Diagonal, Variant::Windoku].map(|it| Shape::new(BoxSize::CLASSIC, it).unwrap())
}

#[test]
fn one_solver_counts_as_the_reference_does_while_the_shape_keeps_changing() {
    let regions =
        "111222333111222333114225336144255366444555666447558669477588699777888999777888999";
    let mut shapes = vec![Shape::jigsaw(&regions.chars().collect::<Vec<_>>()).unwrap()];
    for (rows, columns) in [(2, 2), (1, 5), (2, 3), (1, 7), (2, 4), (4, 2), (3, 3)] {
        let boxes = BoxSize::new(rows, columns).unwrap();
        shapes.extend(Variant::ALL.iter().filter_map(|&variant| Shape::new(boxes, variant).ok()));
    }
    let mut solver = Units::new();
    let rng = &mut SeededRng::new(1, 0);
    let task = Task::count(300);
    let mut compared = 0;
    for shape in shapes.iter().cycle().take(3 * shapes.len()) {
        let Some(grid) = solver.solve(&sparse(shape, 2, rng), &Task::first()).solution else {
            continue;
        };
        let mut puzzle = Puzzle::new(shape.clone(), grid.clone()).unwrap();
        assert_eq!(Puzzle::empty(shape.clone()).check(&grid), Ok(()), "{shape}");
        (0..90).for_each(|_| puzzle.set(rng.below(shape.cell_count()), 0));
        let expected = Backtrack::new().solve(&puzzle, &task).count;
        assert_eq!(solver.solve(&puzzle, &task).count, expected, "{shape} {puzzle}");
        compared += 1;
    }
    assert!(compared > 2 * shapes.len());
}

/// Grids of each variant that take many thousands of guesses if failures teach the search nothing.
const TRAPS: [[&str; 3]; 2] = [
    [
        "4.....8..7........8............6.5.....................8...............8.........",
        "...............685.............3...9....2.............5............5.............",
        ".......7.......3..5...34..................................8......7....1..8.4..7..",
    ],
    [
        ".....9.....4.........3.............................................5.............",
        ".............3.......1......................2..................7.................",
        "..84......4.....1..5.....8.7...4.......2......2....8.............4...5.....5.....",
    ],
];

#[test]
fn sparse_grids_are_soon_settled() {
    let mut solver = Units::new();
    let rng = &mut SeededRng::new(2, 0);
    let task = Task::unique().with_budget(Budget::steps(2000));
    for (shape, traps) in variants().into_iter().zip(TRAPS) {
        let traps = traps.map(|text| Puzzle::new(shape.clone(), text.parse().unwrap()).unwrap());
        for puzzle in (0..300).map(|index| sparse(&shape, 4 + index % 10, rng)).chain(traps) {
            assert_ne!(
                solver.solve(&puzzle, &task).verdict(),
                Verdict::Unknown,
                "{shape} {puzzle}"
            );
        }
    }
}

#[test]
fn too_few_digits_for_some_cells_is_soon_refuted() {
    let task = Task::unique().with_budget(Budget::steps(2000));
    for shape in variants() {
        for (unit, cells) in shape.units().zip((3..7).cycle()) {
            let mut marks = [Digits::all(9); 81];
            unit[..cells]
                .iter()
                .for_each(|&cell| marks[usize::from(cell)] = Digits::all(cells - 1));
            let puzzle = Puzzle::with_pencilmarks(shape.clone(), &marks).unwrap();
            assert_eq!(Units::new().solve(&puzzle, &task).verdict(), Verdict::None, "{unit:?}");
        }
    }
}
