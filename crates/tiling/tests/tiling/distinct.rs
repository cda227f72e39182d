//! Distinct tilings, against listing all and turning their pictures.

use std::collections::BTreeSet;

use sudex_cover::SeededRng;
use sudex_tiling::read_knuth;

use super::*;

type Cells = BTreeSet<[i32; 3]>;
/// The name and the cells of each piece, moved to the origin.
type Picture = BTreeSet<(String, Cells)>;
type Turn = fn([i32; 3]) -> [i32; 3];

/// Rotations that generate all those of a grid, and a reflection, in the coordinates of its output.
fn turns(grid: Grid) -> (Vec<Turn>, Turn) {
    let transpose: Turn = |[x, y, z]| [y, x, z];
    let rotations: Vec<Turn> = match grid {
        Grid::Squares => vec![|[x, y, z]| [-y, x, z]],
        Grid::Cubes => vec![|[x, y, z]| [-y, x, z], |[x, y, z]| [y, z, x]],
        Grid::Triangles => vec![|[x, y, down]| [x + y + down, -x, 1 - down]],
        _ => vec![|[x, y, z]| [x + y, -x, z]],
    };
    (rotations, transpose)
}

fn moved(picture: &Picture, grid: Grid, turn: Turn, rename: impl Fn(&str) -> String) -> Picture {
    let all = || picture.iter().flat_map(|(_, cells)| cells).map(|&cell| turn(cell));
    let least = |axis: usize| all().map(|cell| cell[axis]).min().unwrap();
    let origin = [least(0), least(1), if grid == Grid::Cubes { least(2) } else { 0 }];
    let place = |&cell| std::array::from_fn(|axis| turn(cell)[axis] - origin[axis]);
    picture.iter().map(|(name, cells)| (rename(name), cells.iter().map(place).collect())).collect()
}

/// The least picture that turning makes of a tiling. In a mirror, `L` and `J` change places.
fn least_picture(solution: &Solution, grid: Grid, has_mirror: bool, is_handed: bool) -> Picture {
    let cell = |it: &Vec<i32>| [it[0], it[1], it.get(2).copied().unwrap_or(0)];
    let pieces = solution.pieces().iter();
    let picture =
        pieces.map(|it| (it.piece.clone(), it.cells.iter().map(cell).collect())).collect();
    let other_hand = |name: &str| match name {
        "L" if is_handed => "J".into(),
        "J" if is_handed => "L".into(),
        _ => name.into(),
    };
    let (rotations, mirror) = turns(grid);
    let mut seen = BTreeSet::new();
    let mut waiting = vec![moved(&picture, grid, |cell| cell, str::to_owned)];
    while let Some(picture) = waiting.pop() {
        if seen.insert(picture.clone()) {
            waiting
                .extend(rotations.iter().map(|&turn| moved(&picture, grid, turn, str::to_owned)));
            waiting.extend(has_mirror.then(|| moved(&picture, grid, mirror, other_hand)));
        }
    }
    seen.pop_first().unwrap()
}

/// Some boards of a grid; a piece of one cell, one of two, and the two hands of a larger one.
fn stock(grid: Grid) -> (&'static [&'static str], [&'static str; 4]) {
    match grid {
        Grid::Squares => (
            &["[0-2][0-2]", "[0-2][0-3]", "[0-3][12] [12][0-3]", "[0-1][0-3] 20", "0[0-5]"],
            ["00", "00 01", "0[0-2] 10", "0[0-2] 12"],
        ),
        Grid::Cubes => (
            &["[01][01][01]", "[01][01][0-2]", "[01][01][01] 200"],
            ["000", "000 001", "000 010 011 100", "000 010 100 101"],
        ),
        Grid::Triangles => (
            &["[01][0-2] [01][0-2]'", "00' 01 01' 10 10' 11", "0[0-2] 1[01] 20 0[01]' 10'"],
            ["00", "00 00'", "[01]0 [01]0'", "0[01] 0[01]'"],
        ),
        _ => (
            &["[0-2][0-2]", "0[12] 1[0-2] 2[01]", "[0-2][0-3]"],
            ["00", "00 01", "0[0-2] 10", "[0-2]0 01"],
        ),
    }
}

#[test]
fn distinct_tilings_are_the_classes_of_all() {
    let mut with_symmetric_tilings = 0;
    for seed in 0..400 {
        let rng = &mut SeededRng::new(seed, 0);
        let grid = [Grid::Squares, Grid::Cubes, Grid::Triangles, Grid::Hexagons][rng.below(4)];
        let (boards, [single, double, left, right]) = stock(grid);
        let board = boards[rng.below(boards.len())];
        let is_handed = grid == Grid::Cubes || rng.below(2) == 0;
        let mut copies = || {
            let lower = rng.below(3);
            format!("{lower}:{}", (lower + rng.below(4)).max(1))
        };
        let mut text = format!("{board}\n{}|M {single}\n{}|D {double}\n", copies(), copies());
        let lefts = format!("0:{}", 1 + rng.below(2));
        let rights = [&lefts[..], &lefts, "0:3"][rng.below(3)];
        text += &format!("{lefts}|L {left}\n");
        text.extend(is_handed.then(|| format!("{rights}|J {right}\n")));
        let (pieces, board) = read_knuth(&text, grid).unwrap();
        let words = if is_handed && grid != Grid::Cubes { "one-sided" } else { "" };
        let tiling = Tiling::new(&pieces, &board, rules(words)).unwrap();
        if count(&tiling) > 300 {
            continue;
        }

        let class =
            |it: &Solution| least_picture(it, grid, !is_handed || rights == lefts, is_handed);
        let all = list(&tiling);
        let classes: BTreeSet<_> = all.iter().map(class).collect();
        let tiling = tiling.distinct();
        assert_eq!(count(&tiling), classes.len() as u64, "{words}\n{text}");
        let mut listed: Vec<_> = list(&tiling).iter().map(class).collect();
        listed.sort();
        assert!(listed.iter().eq(&classes), "{words}\n{text}");
        with_symmetric_tilings += usize::from(!all.len().is_multiple_of(classes.len().max(1)));
    }
    assert!(with_symmetric_tilings > 50, "{with_symmetric_tilings}");
}

#[test]
fn a_symmetry_must_keep_optional_cells_and_placed_pieces() {
    for (board, all, distinct) in [("?##?", 2, 2), ("???", 3, 2), ("??#?", 3, 3)] {
        let tiling = tiling("dominoes", board, "reuse");
        assert_eq!([count(&tiling), count(&tiling.distinct())], [all, distinct], "{board}");
    }
    for (board, distinct) in [("AA\n##\n##\n##\n##", 5), ("##A##\n##A##", 3)] {
        assert_eq!(count(&tiling("AA", board, "reuse").distinct()), distinct, "{board}");
    }
}
