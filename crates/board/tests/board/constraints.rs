//! Constraints: when each holds, how they combine, and how they move.

use sudex_board::Constraint::*;
use sudex_board::{
    BoxSize, Cells, Constraint, GlobalRule, Grid, Puzzle, Relation, SeededRng, Shape, Transform,
    Variant,
};

const SOLUTION: &str = "123456 456123 231564 564231 312645 645312";

fn on(cells: &[u16]) -> Cells {
    cells.into()
}

fn six(constraints: impl IntoIterator<Item = Constraint>) -> Puzzle {
    Puzzle::empty(Shape::usual(6).unwrap().with_constraints(constraints).unwrap())
}

/// For each kind, one that [`SOLUTION`] obeys and one that it breaks.
fn cases() -> Vec<[Constraint; 2]> {
    let row = || on(&[12, 13, 14, 15, 16, 17]);
    let dot = |cells, relation| Pair { cells, relation };
    vec![
        [Cage { cells: on(&[0, 1, 6]), total: 7 }, Cage { cells: on(&[0, 9]), total: 2 }],
        [Distinct { cells: on(&[0, 7]) }, Distinct { cells: on(&[0, 9]) }],
        [
            Sum { terms: vec![(0, 1), (9, 3), (1, -2)], total: 0 },
            Sum { terms: vec![(0, 1), (0, 1)], total: 1 },
        ],
        [Arrow { cells: on(&[2, 1, 0]), bulb: 1 }, Arrow { cells: on(&[0, 1, 2]), bulb: 1 }],
        [Arrow { cells: on(&[0, 1, 5, 8]), bulb: 2 }, Arrow { cells: on(&[1, 0, 5, 8]), bulb: 2 }],
        [dot([0, 1], Relation::Difference(1)), dot([0, 6], Relation::Difference(1))],
        [dot([0, 1], Relation::Ratio(2)), dot([1, 2], Relation::Ratio(2))],
        [dot([0, 6], Relation::Total(5)), dot([0, 1], Relation::Total(5))],
        [dot([1, 0], Relation::Greater), dot([0, 1], Relation::Greater)],
        [[0, 6], [0, 1]].map(|cells| NotPair { cells, relation: Relation::Ratio(2) }),
        [Thermometer { cells: on(&[0, 1, 7]) }, Thermometer { cells: on(&[0, 9]) }],
        [3, 4].map(|gap| Whisper { cells: on(&[0, 6, 14]), gap }),
        [Renban { cells: on(&[2, 1, 3]) }, Renban { cells: on(&[0, 1, 3]) }],
        [Palindrome { cells: on(&[1, 6, 12]) }, Palindrome { cells: on(&[0, 6, 12]) }],
        [Between { cells: on(&[6, 1, 0]) }, Between { cells: on(&[0, 9, 6]) }],
        [RegionSum { cells: on(&[0, 2, 3, 6]) }, RegionSum { cells: on(&[0, 2, 3, 7]) }],
        [Entropic { cells: on(&[0, 2, 4, 1]) }, Entropic { cells: on(&[0, 1]) }],
        [3, 2].map(|divisor| Modular { cells: on(&[0, 2, 1, 3]), divisor }),
        [vec![2, 5], vec![2, 2]].map(|digits| Quadruple { cells: [0, 1, 6, 7], digits }),
        [5, 0].map(|total| Sandwich { cells: row(), total }),
        [4, 5].map(|visible| Skyscraper { cells: row(), visible }),
        [5, 3].map(|total| XSum { cells: row(), total }),
    ]
}

#[test]
fn each_kind_holds_as_it_says() {
    let solution: Grid = SOLUTION.parse().unwrap();
    for [obeyed, broken] in cases() {
        assert_eq!(six([obeyed.clone()]).check(&solution), Ok(()), "{obeyed:?}");
        let message = six([broken.clone()]).check(&solution).unwrap_err().to_string();
        assert!(message.starts_with(&format!("the {} at r", broken.name())), "{message}");
    }
}

#[test]
fn a_symmetry_moves_the_constraints_and_keeps_the_canonical_form() {
    let solution: Grid = SOLUTION.parse().unwrap();
    let form = |puzzle: &Puzzle| Transform::canonical(puzzle).puzzle(puzzle);
    for constraint in cases().into_iter().flatten() {
        let mut puzzle = six([constraint]);
        puzzle.set(35, 2);
        for seed in 0..8 {
            let transform = Transform::random(puzzle.shape(), &mut SeededRng::new(seed, 0));
            let image = transform.puzzle(&puzzle);
            let is_solved = image.check(&transform.grid(&solution)).is_ok();
            assert_eq!(is_solved, puzzle.check(&solution).is_ok());
            assert_eq!(form(&image), form(&puzzle));
        }
    }
}

#[test]
fn digits_are_relabelled_only_if_no_rule_reads_their_values() {
    let form_with = |constraint: &Constraint, given| {
        let mut puzzle = six([constraint.clone()]);
        puzzle.set(0, given);
        Transform::canonical(&puzzle).puzzle(&puzzle)
    };
    let group = Distinct { cells: on(&[0, 9]) };
    let cage = Cage { cells: on(&[0, 9]), total: 7 };
    assert_eq!(form_with(&group, 1), form_with(&group, 2));
    assert_ne!(form_with(&cage, 1), form_with(&cage, 2));
}

#[test]
fn rules_combine_and_the_way_there_does_not_matter() {
    let rules = [GlobalRule::FallingDiagonal, GlobalRule::RisingDiagonal];
    let diagonals = rules.map(|rule| rule.constraints(9, &[])).concat();
    let diagonal = Shape::new(BoxSize::CLASSIC, Variant::Diagonal).unwrap();
    assert_eq!(Shape::CLASSIC.with_constraints(diagonals.clone()).unwrap(), diagonal);

    let cage = |cells| Cage { cells: on(cells), total: 3 };
    let killer = Shape::CLASSIC.with_constraints([cage(&[1, 0])]).unwrap();
    let both = diagonal.with_constraints([cage(&[0, 1])]).unwrap();
    assert_eq!(killer.with_constraints(diagonals).unwrap(), both);
    assert_eq!([killer.variant(), both.variant()], [Variant::Killer, Variant::Mixed]);
    assert_eq!(both.global_rules(), (rules.to_vec(), vec![cage(&[0, 1])]));
    assert!(Puzzle::empty(killer).as_classic().is_none());
}

#[test]
fn a_constraint_that_makes_no_sense_is_named() {
    let message = |size, constraints: &[Constraint]| {
        Shape::usual(size).unwrap().with_constraints(constraints.to_vec()).unwrap_err().to_string()
    };
    let cage = |cells| Cage { cells: on(cells), total: 3 };
    assert_eq!(message(4, &[cage(&[1, 16])]), "the cage at r1c2 has a cell outside the grid");
    assert_eq!(message(4, &[cage(&[1, 1])]), "the cage at r1c2 lists a cell twice");
    assert_eq!(message(4, &[cage(&[])]), "the cage has no cells");
    assert!(message(25, &[cage(&[0, 1])]).contains("cannot have constraints"));
    assert!(message(4, &[XSum { cells: on(&[0, 1]), total: 3 }]).contains("whole row or column"));
    let clues = [2, 3].map(|total| Sandwich { cells: on(&[0, 1, 2, 3]), total });
    assert_eq!(message(4, &clues), "the sandwich at r1c1 has two different clues");
}
