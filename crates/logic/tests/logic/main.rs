//! The crate as its users call it.

mod other_starts;

use std::ops::ControlFlow;

use sudex_board::{Budget, Halt, Meter, Puzzle, SeededRng};
use sudex_logic::{Explanation, Rater, Rating, Unrated};

/// Each puzzle with its ratings and its hardest technique.
fn rated() -> impl Iterator<Item = (Puzzle, &'static str, &'static str)> {
    include_str!("rated.txt").lines().filter(|line| !line.starts_with('#')).map(|line| {
        let fields: Vec<_> = line.split(' ').collect();
        (fields[0].parse().unwrap(), fields[1], fields[2])
    })
}

fn explained(technique: &str) -> Explanation {
    let (puzzle, ..) = rated().find(|&(.., hardest)| hardest == technique).unwrap();
    Rater::new().explain(&puzzle, &mut Meter::default())
}

#[test]
fn ratings_are_those_of_sudoku_explainer() {
    let mut rater = Rater::new();
    for (puzzle, expected, hardest) in rated() {
        let ratings = rater.rate(&puzzle, &mut Meter::default()).unwrap();
        assert_eq!(
            (&*ratings.to_string(), ratings.hardest.unwrap().name()),
            (expected, hardest),
            "{puzzle}"
        );
    }
}

#[test]
fn explaining_gives_the_same_ratings_for_the_same_budget() {
    let mut rater = Rater::new();
    for (puzzle, ..) in rated() {
        let mut rating = Meter::default();
        let mut explaining = Meter::default();
        let explanation = rater.explain(&puzzle, &mut explaining);
        assert_eq!(explanation.ratings, Rater::new().rate(&puzzle, &mut rating));
        assert_eq!(explaining.spent(), rating.spent());
    }
}

#[test]
fn a_maximum_stops_exactly_the_puzzles_above_it() {
    for (puzzle, ..) in rated() {
        let rate = |max| Rater::new().with_max_rating(max).rate(&puzzle, &mut Meter::default());
        let ratings = rate(None).unwrap();
        let below = Rating::from_tenths(ratings.er.tenths() - 1).unwrap();
        assert_eq!(
            [rate(Some(ratings.er)), rate(Some(below))],
            [Ok(ratings), Err(Unrated::Above(below))]
        );
    }
}

#[test]
fn a_budget_or_a_monitor_halts_chains() {
    let Explanation { puzzle, ratings, .. } = explained("dynamic-chains");
    let mut rater = Rater::new();
    let mut unlimited = Meter::default();
    rater.rate(&puzzle, &mut unlimited).unwrap();
    let mut within = |steps| rater.rate(&puzzle, &mut Meter::new(Budget::steps(steps)));
    assert_eq!(within(unlimited.spent() - 1), Err(Halt::OutOfBudget.into()));
    assert_eq!(within(unlimited.spent()), ratings);
    let mut cancelled = Meter::default().with_monitor(Some(&|_| ControlFlow::Break(())));
    assert_eq!(rater.rate(&puzzle, &mut cancelled), Err(Halt::Cancelled.into()));
}

#[test]
fn improper_puzzles_end_without_a_panic() {
    let rate = |puzzle: &Puzzle| {
        Rater::new().explain(puzzle, &mut Meter::new(Budget::steps(20_000))).ratings
    };
    assert_eq!(rate(&"1... .... .... ....".parse().unwrap()), Err(Unrated::Stuck));
    assert_eq!(rate(&format!("{:.<81}", "11").parse().unwrap()), Err(Unrated::NotUnique));
    assert_eq!(
        rate(&format!("{:.<81}", "12345678.........9").parse().unwrap()),
        Err(Unrated::NotUnique)
    );
    assert_eq!(rate(&Puzzle::BLANK_CLASSIC), Err(Halt::OutOfBudget.into()));

    let mut rng = SeededRng::new(1, 0);
    for (mut puzzle, ..) in rated() {
        puzzle.set(rng.below(81), rng.below(10) as u8);
        puzzle.set(rng.below(81), 0);
        assert_ne!(rate(&puzzle), Err(Unrated::NotClassic));
    }
}

#[test]
fn the_hardest_step_of_each_technique_reads_as_expected() {
    let mut text = String::new();
    let mut techniques: Vec<_> = rated().map(|(.., hardest)| hardest).collect();
    techniques.sort_unstable();
    techniques.dedup();
    for technique in techniques {
        let explanation = explained(technique);
        let er = explanation.ratings.unwrap().er;
        let grid = explanation.grids().find(|grid| grid.step.rating == er).unwrap();
        text += &format!("{technique}: {:#}\n", grid.step);
        if technique == "xy-wing" {
            text += &format!("{grid}\n");
        }
    }
    assert_eq!(text, include_str!("sentences.txt"), "\n{text}");
}
