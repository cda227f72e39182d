//! The groups against the rules, and the canonical forms against brute force.

use std::collections::HashSet;

use super::group::members;
use super::*;
use crate::{BoxSize, Variant};

fn shape(rows: usize, columns: usize, variant: Variant) -> Shape {
    Shape::new(BoxSize::new(rows, columns).unwrap(), variant).unwrap()
}

fn jigsaw() -> Shape {
    Shape::jigsaw(b"aaabbaacbbdccbedcceedddee").unwrap()
}

/// Every shape with boxes, Latin squares included.
fn boxed_shapes() -> impl Iterator<Item = Shape> {
    let boxes = (4..=MAX_SIZE).flat_map(BoxSize::all);
    let lines =
        [(1, 4), (1, 5), (7, 1)].map(|(rows, columns)| BoxSize::new(rows, columns).unwrap());
    let variants = |boxes| Variant::ALL.iter().flat_map(move |&variant| Shape::new(boxes, variant));
    boxes.chain(lines).flat_map(variants)
}

fn form(puzzle: &Puzzle) -> Puzzle {
    Transform::canonical(puzzle).puzzle(puzzle)
}

fn from_fn(shape: &Shape, mut digit: impl FnMut(usize, usize) -> usize) -> Puzzle {
    let size = shape.size();
    let cells: Vec<_> =
        (0..size * size).map(|cell| digit(cell / size, cell % size) as u8).collect();
    Puzzle::new(shape.clone(), Grid::new(&cells).unwrap()).unwrap()
}

/// A full grid with a great many automorphisms.
fn cyclic(shape: &Shape) -> Puzzle {
    let size = shape.size();
    let width = shape.boxes().map_or(1, BoxSize::columns);
    from_fn(shape, |row, column| (row * width + row * width / size + column) % size + 1)
}

fn thinned(puzzle: &Puzzle, percent: usize, rng: &mut SeededRng) -> Puzzle {
    let cells = puzzle.givens().cells();
    let size = puzzle.shape().size();
    from_fn(puzzle.shape(), |row, column| {
        usize::from(cells[row * size + column]) * usize::from(rng.below(100) < percent)
    })
}

/// Sparse, full, clashing and symmetric puzzles.
fn awkward(shape: &Shape, rng: &mut SeededRng) -> Vec<Puzzle> {
    let size = shape.size();
    let noise = from_fn(shape, |_, _| rng.below(size) + 1);
    let two_digits = from_fn(shape, |_, _| rng.below(2) + 1);
    let mut puzzles = vec![
        Puzzle::empty(shape.clone()),
        from_fn(shape, |_, _| 1),
        from_fn(shape, |_, column| column + 1),
        from_fn(shape, |row, column| if row == column { row + 1 } else { 0 }),
        from_fn(shape, |row, column| usize::from(row == column)),
        cyclic(shape),
    ];
    for percent in [4, 30, 60, 95] {
        puzzles.extend([&cyclic(shape), &noise, &two_digits].map(|p| thinned(p, percent, rng)));
    }
    puzzles
}

fn group_order(group: &Group, size: usize, placement: Placement) -> usize {
    let branch = |line| {
        let mut longer = placement;
        longer.push(line);
        group_order(group, size, longer)
    };
    match placement.count() == 2 * size {
        true => 1 + usize::from(group.transposes()),
        false => members(group.choices(&placement)).map(branch).sum(),
    }
}

#[test]
fn a_transform_maps_units_onto_units() {
    let mut rng = SeededRng::new(1, 0);
    for shape in boxed_shapes() {
        let units: HashSet<_> = shape.units().collect();
        let cells: Vec<_> = (0..shape.cell_count() as u16).collect();
        for _ in 0..40 {
            let sources = Transform::random(&shape, &mut rng).moved(&cells, |cell| cell);
            for unit in &units {
                let mut source: Vec<_> = unit.iter().map(|&cell| sources[cell as usize]).collect();
                source.sort();
                assert!(units.contains(&source[..]), "{shape}");
            }
        }
    }
}

#[test]
fn the_groups_have_their_known_orders() {
    for (shape, order) in [
        (shape(2, 2, Variant::Classic), 128),
        (shape(2, 3, Variant::Classic), 3456),
        (shape(1, 4, Variant::Classic), 1152),
        (shape(3, 3, Variant::Diagonal), 96),
        (shape(2, 3, Variant::Diagonal), 8),
        (shape(3, 3, Variant::Windoku), 128),
        (jigsaw(), 8),
    ] {
        let found = group_order(&Group::of(&shape), shape.size(), Placement::default());
        assert_eq!(found, order, "{shape}");
    }
}

#[test]
fn random_transforms_cover_the_group() {
    let shape = shape(2, 2, Variant::Classic);
    let mut rng = SeededRng::new(2, 0);
    let random = |_| {
        let Transform { transposed, lines, labels, .. } = Transform::random(&shape, &mut rng);
        (transposed, lines, labels)
    };
    assert_eq!((0..50_000).map(random).collect::<HashSet<_>>().len(), 128 * 24);
}

#[test]
fn pencilmarks_and_regions_move_with_their_cells() {
    let solution: Grid = "12345 45123 23514 34251 51432".parse().unwrap();
    let marks = |&digit: &u8| [digit, digit % 5 + 1].into_iter().collect::<Digits>();
    let marks: Vec<_> = solution.cells().iter().map(marks).collect();
    let puzzle = Puzzle::with_pencilmarks(jigsaw(), &marks).unwrap();
    assert_eq!(puzzle.check(&solution), Ok(()));
    for stream in 0..40 {
        let transform = Transform::random(puzzle.shape(), &mut SeededRng::new(3, stream));
        let image = transform.puzzle(&puzzle);
        assert_eq!(image.check(&transform.grid(&solution)), Ok(()));
        assert_eq!(form(&image), form(&puzzle));
    }
}

/// The least of all 3,359,232 arrangements, sharing nothing with the code under test.
fn least_by_brute_force(cells: &[u8]) -> [u8; 81] {
    const ORDERS: [[usize; 3]; 6] =
        [[0, 1, 2], [0, 2, 1], [1, 0, 2], [1, 2, 0], [2, 0, 1], [2, 1, 0]];
    let order = |code: usize| -> [usize; 9] {
        let digit = |place: usize| ORDERS[code / 6usize.pow(place as u32) % 6];
        std::array::from_fn(|i| 3 * digit(3)[i / 3] + digit(i / 3)[i % 3])
    };
    let orders: Vec<_> = (0..1296).map(order).collect();
    let mut least = [10; 81];
    for (down, across) in [(9, 1), (1, 9)] {
        for rows in &orders {
            'image: for columns in &orders {
                let mut labels = [0; 10];
                let mut given = 0;
                let mut is_less = false;
                for cell in 0..81 {
                    let digit = cells[rows[cell / 9] * down + columns[cell % 9] * across] as usize;
                    if digit != 0 && labels[digit] == 0 {
                        given += 1;
                        labels[digit] = given;
                    }
                    is_less |= labels[digit] < least[cell];
                    if is_less {
                        least[cell] = labels[digit];
                    } else if labels[digit] > least[cell] {
                        continue 'image;
                    }
                }
            }
        }
    }
    least
}

#[test]
fn the_classic_form_is_the_least_of_the_whole_group() {
    let mut rng = SeededRng::new(4, 0);
    for puzzle in awkward(&Shape::CLASSIC, &mut rng) {
        let image = Transform::random(&Shape::CLASSIC, &mut rng).puzzle(&puzzle);
        let least = least_by_brute_force(puzzle.givens().cells());
        assert_eq!(form(&image).givens().cells(), least, "{puzzle}");
    }
}

/// A Latin square with few automorphisms: the cyclic grid after many swaps along a cycle through the
/// first row and one of the next `span`.
fn stirred(span: usize, rng: &mut SeededRng) -> Puzzle {
    let mut puzzle = cyclic(&Shape::CLASSIC);
    for _ in 0..40 {
        puzzle = Transform::random(&Shape::CLASSIC, rng).puzzle(&puzzle);
        let cells = puzzle.givens().cells().to_vec();
        let other = 9 * (1 + rng.below(span));
        let start = rng.below(9);
        let next = |&column: &usize| {
            cells[..9]
                .iter()
                .position(|&digit| digit == cells[other + column])
                .filter(|&c| c != start)
        };
        for column in std::iter::successors(Some(start), next) {
            puzzle.set(column, cells[other + column]);
            puzzle.set(other + column, cells[column]);
        }
    }
    puzzle
}

#[test]
fn the_form_of_a_full_grid_is_the_least_of_the_whole_group() {
    let mut rng = SeededRng::new(8, 0);
    for span in [2, 2, 2, 8] {
        let grid = stirred(span, &mut rng);
        assert_eq!(form(&grid).givens().cells(), least_by_brute_force(grid.givens().cells()));
    }
    for _ in 0..200 {
        let grid = stirred(2, &mut rng);
        assert_eq!(form(&Transform::random(grid.shape(), &mut rng).puzzle(&grid)), form(&grid));
    }
}

#[test]
fn equivalent_puzzles_share_their_form() {
    let mut rng = SeededRng::new(5, 0);
    let usual = [(2, 2), (2, 3), (1, 5), (3, 3), (3, 4), (4, 4)];
    let shapes = boxed_shapes()
        .filter(|shape| shape.boxes().is_some_and(|b| usual.contains(&(b.rows(), b.columns()))));
    for shape in shapes.chain([jigsaw()]) {
        for puzzle in awkward(&shape, &mut rng) {
            let image = Transform::random(&shape, &mut rng).puzzle(&puzzle);
            assert_eq!(form(&image), form(&puzzle), "{shape}: {puzzle}");
        }
    }
}

#[test]
fn ordinary_classic_puzzles_share_their_form() {
    let mut rng = SeededRng::new(6, 0);
    for round in 0..3000 {
        let puzzle = thinned(&cyclic(&Shape::CLASSIC), 10 + round % 60, &mut rng);
        let image = Transform::random(&Shape::CLASSIC, &mut rng).puzzle(&puzzle);
        assert_eq!(form(&image), form(&puzzle), "{puzzle}");
    }
}

#[test]
fn seeded_transforms_and_forms_never_change() {
    let shapes = [
        Shape::CLASSIC,
        shape(2, 3, Variant::Classic),
        shape(3, 3, Variant::Diagonal),
        shape(3, 3, Variant::Windoku),
        jigsaw(),
    ];
    let line = |shape: Shape| {
        let mut rng = SeededRng::new(7, 3);
        let puzzle = thinned(&cyclic(&shape), 40, &mut rng);
        let image = Transform::random(&shape, &mut rng).puzzle(&puzzle);
        format!("{image}\n{}\n", form(&image))
    };
    assert_eq!(shapes.map(line).concat(), include_str!("golden.txt"));
}
