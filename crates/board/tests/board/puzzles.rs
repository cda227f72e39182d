//! Parsing, pencilmarks and the rules check.

use sudex_board::{
    Digits, Grid, GridError, Position, Puzzle, SeededRng, Shape, Variant, Violation,
};

const SOLUTION: &str =
    "623519874841237965759468321416372598572894136398651742237186459165943287984725613";

#[test]
fn grids_read_back_as_they_are_shown() {
    let cells: Vec<u8> = (0..625).map(|cell| (cell % 26) as u8).collect();
    let grid = Grid::new(&cells).unwrap();
    assert_eq!(grid.to_string().to_lowercase().parse(), Ok(grid));
}

#[test]
fn text_that_is_no_grid_is_refused_with_its_cause() {
    assert_eq!(SOLUTION[1..].parse::<Grid>(), Err(GridError::CellCount(80)));
    assert_eq!("1234 ..§. .... ....".parse::<Grid>(), Err(GridError::Symbol('§')));
    let too_large = SOLUTION.replacen('1', "A", 1).parse::<Grid>().unwrap_err();
    assert_eq!(too_large.to_string(), "10 at r1c5 is too large for a 9x9 grid");
}

#[test]
fn a_9x9_grid_takes_no_digit_past_nine_in_any_cell() {
    for cell in 0..81 {
        for digit in [9, 10, 128, 255] {
            let mut cells = [0; 81];
            cells[cell] = digit;
            assert_eq!(Grid::from_9x9(cells).is_ok(), digit == 9, "{digit} in cell {cell}");
        }
    }
}

#[test]
fn a_puzzle_set_in_place_equals_a_new_one() {
    let mut givens = [0; 81];
    givens[80] = 9;
    let mut puzzle: Puzzle = "1... .... .... ...2".parse().unwrap();
    puzzle.set_classic(&givens).unwrap();
    assert_eq!(puzzle, Puzzle::classic(givens).unwrap());

    let before = puzzle.clone();
    givens[80] = 10;
    assert_eq!(puzzle.set_classic(&givens).err(), Some(Puzzle::classic(givens).unwrap_err()));
    assert_eq!(puzzle, before);
}

#[test]
fn the_check_names_each_kind_of_violation() {
    let puzzle: Puzzle = "1... .... .... ....".parse().unwrap();
    let check = |solution: &str| puzzle.check(&solution.parse().unwrap());
    assert_eq!(check("1234 3412 2143 4321"), Ok(()));
    assert_eq!(check(SOLUTION), Err(Violation::WrongSize(9)));
    assert_eq!(check("1234 3412 2143 43.1"), Err(Violation::Blank(Position { row: 3, column: 2 })));
    assert_eq!(
        check("2134 3421 1243 4312"),
        Err(Violation::AgainstGiven(Position { row: 0, column: 0 }))
    );
    assert_eq!(
        check("1234 2143 3412 4321").unwrap_err().to_string(),
        "r1c2 and r2c1 both hold 2 in box 1"
    );

    let diagonal = Puzzle::empty(Shape::new("2x2".parse().unwrap(), Variant::Diagonal).unwrap());
    assert!(
        diagonal
            .check(&"1234 3412 2143 4321".parse().unwrap())
            .unwrap_err()
            .to_string()
            .ends_with("diagonal 1")
    );
}

/// Pencilmarks take the general path, so the same puzzle stated both ways tests the fast one.
#[test]
fn the_fast_check_of_classic_puzzles_agrees_with_the_general_one() {
    let mut verdicts = [0, 0];
    for stream in 0..5000 {
        let mut rng = SeededRng::new(1, stream);
        let mut cells = SOLUTION.parse::<Grid>().unwrap().cells().to_vec();
        let mut puzzle = Puzzle::empty(Shape::CLASSIC);
        let given = rng.below(81);
        puzzle.set(given, cells[given]);

        let a = rng.below(9);
        let b = rng.below(9);
        match rng.below(5) {
            0 => cells[a * 9 + b] = rng.below(10) as u8,
            1 => cells.swap(a * 9 + b, a * 9 + rng.below(9)),
            2 => cells.swap(a * 9 + b, rng.below(9) * 9 + b),
            3 => (0..9).for_each(|column| cells.swap(a * 9 + column, b * 9 + column)),
            _ => (0..9).for_each(|row| cells.swap(row * 9 + a, row * 9 + b)),
        }
        let marks: Vec<_> = (0..81).map(|cell| puzzle.candidates(cell)).collect();
        let general = Puzzle::with_pencilmarks(Shape::CLASSIC, &marks).unwrap();
        let grid = Grid::new(&cells).unwrap();
        assert_eq!(puzzle.check(&grid), general.check(&grid));
        verdicts[usize::from(puzzle.check(&grid).is_ok())] += 1;
    }
    assert!(verdicts.iter().all(|&count| count > 500), "{verdicts:?}");
}

#[test]
fn pencilmarks_with_one_candidate_are_the_givens() {
    let mut marks = [Digits::all(4); 16];
    (marks[0], marks[1]) = (Digits::only(3), Digits::from_iter([1, 2]));
    let puzzle = Puzzle::with_pencilmarks(Shape::usual(4).unwrap(), &marks).unwrap();
    assert_eq!(puzzle.to_string(), "3...............");
    assert!(puzzle.check(&"3412 1234 2143 4321".parse().unwrap()).is_err());

    marks[2] = Digits::only(5);
    assert!(Puzzle::with_pencilmarks(Shape::usual(4).unwrap(), &marks).is_err());
}
