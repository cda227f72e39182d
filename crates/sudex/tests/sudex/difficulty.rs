//! The difficulty classes against a plain statement of their rules.

use sudex::board::{Digits, Puzzle, SeededRng, Transform, Variant};
use sudex::difficulty::{Difficulty, Grader};

use crate::generate::{first, request};

/// Whether singles, and perhaps locked candidates, leave every cell one candidate.
fn logic_solves(puzzle: &Puzzle, locked_candidates: bool) -> bool {
    let shape = puzzle.shape();
    let units: Vec<Vec<usize>> =
        shape.units().map(|unit| unit.iter().map(|&cell| cell.into()).collect()).collect();
    let mut marks: Vec<Vec<u8>> =
        (0..shape.cell_count()).map(|cell| puzzle.candidates(cell).iter().collect()).collect();
    loop {
        let before = marks.clone();
        for unit in &units {
            for digit in 1..=shape.size() as u8 {
                let places: Vec<_> = unit.iter().filter(|&&c| marks[c].contains(&digit)).collect();
                if let [&only] = places[..] {
                    marks[only] = vec![digit];
                }
                let holder = unit.iter().find(|&&cell| marks[cell] == [digit]);
                let mut ruled_out: Vec<_> =
                    unit.iter().filter(|&cell| holder.is_some_and(|it| it != cell)).collect();
                if locked_candidates {
                    let around = units.iter().filter(|it| places.iter().all(|c| it.contains(c)));
                    ruled_out.extend(around.flatten().filter(|cell| !unit.contains(cell)));
                }
                ruled_out.into_iter().for_each(|&cell| marks[cell].retain(|&it| it != digit));
            }
        }
        if marks == before {
            return marks.iter().all(|marks| marks.len() == 1);
        }
    }
}

#[test]
fn classes_follow_their_definitions_on_every_variant() {
    let mut grader = Grader::new();
    let mut rng = SeededRng::new(1, 0);
    let mut met = [0; 3];
    for (count, size, variant) in [
        (80, 9, Variant::Classic),
        (40, 6, Variant::Classic),
        (40, 6, Variant::Diagonal),
        (4, 9, Variant::Windoku),
        (40, 6, Variant::Jigsaw),
        (3, 10, Variant::Classic),
    ] {
        for puzzle in first(count, &request(size, variant)).into_iter().map(|made| made.puzzle) {
            let class = [false, true].iter().position(|&locked| logic_solves(&puzzle, locked));
            let class = Difficulty::ALL[class.unwrap_or(2)];
            met[class as usize] += 1;
            assert_eq!(grader.grade(&puzzle), class, "{}: {puzzle}", puzzle.shape());
            let image = Transform::random(puzzle.shape(), &mut rng).puzzle(&puzzle);
            assert_eq!(grader.grade(&image), class);
        }
    }
    assert!(met.iter().all(|&count| count >= 10), "{met:?}");
}

#[test]
fn pencilmarks_count_as_deductions_already_made() {
    let mut hard = request(9, Variant::Classic);
    hard.difficulty = Some(Difficulty::Hard);
    let made = first(1, &hard).remove(0);
    let grade = |marks: Vec<Digits>| {
        Grader::new().grade(&Puzzle::with_pencilmarks(made.puzzle.shape().clone(), &marks).unwrap())
    };
    assert_eq!(grade((0..81).map(|cell| made.puzzle.candidates(cell)).collect()), Difficulty::Hard);
    let with_a_one = made.solution.cells().iter().map(|&digit| [1, digit].into_iter().collect());
    assert_eq!(grade(with_a_one.collect()), Difficulty::Easy);
}

#[test]
fn no_logic_fills_in_an_improper_puzzle() {
    for text in [".".repeat(81), "1".repeat(81), "1234341221434322".into(), ".".repeat(625)] {
        assert_eq!(Grader::new().grade(&text.parse().unwrap()), Difficulty::Hard, "{text}");
    }
}
