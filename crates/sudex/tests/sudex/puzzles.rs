//! Seeded puzzles for tests.

use sudex::board::{BoxSize, Digits, Grid, Puzzle, SeededRng, Shape, Task, Transform, Variant};
use sudex::{Registry, board::Solver};

pub(crate) fn solver(name: &str) -> Box<dyn Solver> {
    Registry::standard().get(name).unwrap().solver()
}

/// Shapes of every kind: square and oblong boxes, each variant, the smallest and largest size.
pub(crate) fn shapes() -> Vec<Shape> {
    let boxed =
        |rows, columns, variant| Shape::new(BoxSize::new(rows, columns).unwrap(), variant).unwrap();
    let plain = [(3, 3), (2, 2), (2, 3), (3, 2), (1, 5), (2, 6), (4, 4), (5, 5)];
    let mut shapes = plain.map(|(rows, columns)| boxed(rows, columns, Variant::Classic)).to_vec();
    shapes.extend([
        boxed(3, 3, Variant::Diagonal),
        boxed(2, 3, Variant::Diagonal),
        boxed(3, 3, Variant::Windoku),
    ]);
    shapes.push(Shape::jigsaw(&"AAABBAABBBCCDDDCCDDECEEEE".chars().collect::<Vec<_>>()).unwrap());
    shapes
}

/// A filled grid of this shape, as a puzzle.
pub(crate) fn filled(shape: &Shape, rng: &mut SeededRng) -> Puzzle {
    let size = shape.size();
    let grid = match shape.boxes().filter(|_| shape.variant() == Variant::Classic && size > 9) {
        Some(boxes) => {
            let shift = |row: usize| row % boxes.rows() * boxes.columns() + row / boxes.rows();
            let digit = |cell: usize| ((shift(cell / size) + cell) % size + 1) as u8;
            Grid::new(&(0..size * size).map(digit).collect::<Vec<_>>()).unwrap()
        }
        None => {
            let mut start = Puzzle::empty(shape.clone());
            start.set(rng.below(size * size), 1 + rng.below(size) as u8);
            solver("dlx").solve(&start, &Task::first()).solution.unwrap()
        }
    };
    let puzzle = Puzzle::new(shape.clone(), grid).unwrap();
    assert_eq!(puzzle.check(puzzle.givens()), Ok(()));
    Transform::random(shape, rng).puzzle(&puzzle)
}

/// The puzzle with this many cells, chosen at random, made blank.
pub(crate) fn thinned(puzzle: &Puzzle, blanks: usize, rng: &mut SeededRng) -> Puzzle {
    let mut cells: Vec<_> = (0..puzzle.shape().cell_count()).collect();
    rng.shuffle(&mut cells);
    let mut puzzle = puzzle.clone();
    cells[..blanks].iter().for_each(|&cell| puzzle.set(cell, 0));
    puzzle
}

/// Puzzles with one, several and no solutions, all within the reach of the naive solver. A third
/// have a wrong given that clashes with no other, and a third are stated as pencilmarks.
pub(crate) fn assorted(shape: &Shape, count: u64) -> Vec<Puzzle> {
    let size = shape.size();
    let most_blanks = (size * size * 3 / 4).min(6 * size + 2);
    (0..count)
        .map(|index| {
            let rng = &mut SeededRng::new(size as u64, index);
            let full = filled(shape, rng);
            let puzzle = thinned(&full, most_blanks - rng.below(most_blanks / 4), rng);
            match index % 3 {
                0 => puzzle,
                1 => misled(puzzle, full.givens(), rng),
                _ => pencilled(&puzzle, full.givens(), rng),
            }
        })
        .collect()
}

fn misled(puzzle: Puzzle, solution: &Grid, rng: &mut SeededRng) -> Puzzle {
    let size = solution.size();
    let attempts = (0..1000).map(|_| (rng.below(size * size), 1 + rng.below(size) as u8));
    let mut changed =
        attempts.filter(|&(cell, digit)| solution.cells()[cell] != digit).map(|(cell, digit)| {
            let mut changed = puzzle.clone();
            changed.set(cell, digit);
            changed
        });
    changed.find(|changed| changed.clash().is_none()).unwrap_or(puzzle)
}

fn pencilled(puzzle: &Puzzle, solution: &Grid, rng: &mut SeededRng) -> Puzzle {
    let marks = solution.cells().iter().enumerate().map(|(cell, &digit)| {
        let kept = (rng.next_u64() | rng.next_u64()) as u32 | Digits::only(digit).bits();
        Digits::from_bits(puzzle.candidates(cell).bits() & kept)
    });
    Puzzle::with_pencilmarks(puzzle.shape().clone(), &marks.collect::<Vec<_>>()).unwrap()
}

/// Classic puzzles with one solution that take many guesses.
pub(crate) fn hard(count: u64) -> Vec<Puzzle> {
    let seeds = [
        "...3...1..7..6....1.....4...8....7.....1..8....5.9..46.4..1...8....2..9.86...9..4",
        ".91......68.5.....2..6...15.....9.2.91...27..7...4...9.....647.....279.6........2",
        "58...2......4.....2..59...86...4.5....2..5..3....7..9..7...348.8.....2........9..",
        "7...3..4.5.........93.51.....9.12.7..8..4.......3...6.........21....7.84..6...39.",
    ];
    let scrambled = |(stream, text): (u64, &&str)| {
        Transform::random(&Shape::CLASSIC, &mut SeededRng::new(3, stream))
            .puzzle(&text.parse().unwrap())
    };
    (0..count).zip(seeds.iter().cycle()).map(scrambled).collect()
}

/// A puzzle without a solution: its first `cells` cells have one digit too few between them. No
/// single shows that, so a solver has to try many ways of filling them.
pub(crate) fn crowded(shape: &Shape, cells: usize) -> Puzzle {
    let mut marks = vec![Digits::all(shape.size()); shape.cell_count()];
    marks[..cells].fill(Digits::all(cells - 1));
    Puzzle::with_pencilmarks(shape.clone(), &marks).unwrap()
}
