//! The cross-check fires on solvers that are wrong on purpose, and only on those.

mod verification;

use std::ops::ControlFlow;

use sudex::board::{
    Budget, Digits, Grid, Halt, Meter, Outcome, Puzzle, SeededRng, Shape, Solver, Task, Verdict,
    Violation, Visitor,
};
use sudex::check::{Checked, CrossCheck, Fault, Opinions};
use sudex::{Engine, Registry};

use crate::puzzles::{assorted, crowded, filled, hard, shapes, solver, thinned};

#[derive(Clone, Copy)]
enum Lie {
    WrongGrid,
    IgnoresGivens,
    MissesSecondSolution,
    FalseNone,
    RepeatsSolution,
    WrongSecondGrid,
    DropsAnOutcome,
}

impl Solver for Lie {
    fn search(
        &mut self,
        puzzle: &Puzzle,
        meter: &mut Meter<'_>,
        visit: &mut Visitor<'_>,
    ) -> Result<(), Halt> {
        let mut honest = solver("dlx");
        let spoilt = |solution: &Grid| {
            let mut grid = solution.clone();
            let blank = puzzle.givens().cells().iter().position(|&digit| digit == 0).unwrap();
            grid.set(blank, solution.cells()[blank] % 9 + 1);
            grid
        };
        match self {
            Self::WrongGrid => {
                honest.search(puzzle, meter, &mut |solution| visit(&spoilt(solution)))
            }
            Self::IgnoresGivens => honest.search(&Puzzle::empty(Shape::CLASSIC), meter, visit),
            Self::MissesSecondSolution => honest.search(puzzle, meter, &mut |solution| {
                visit(solution)?;
                ControlFlow::Break(())
            }),
            Self::FalseNone => Ok(()),
            Self::RepeatsSolution | Self::WrongSecondGrid => {
                honest.search(puzzle, meter, &mut |solution| {
                    visit(solution)?;
                    visit(&if matches!(self, Self::RepeatsSolution) {
                        solution.clone()
                    } else {
                        spoilt(solution)
                    })
                })
            }
            Self::DropsAnOutcome => honest.search(puzzle, meter, visit),
        }
    }

    fn solve_batch(&mut self, puzzles: &[Puzzle], task: &Task<'_>, outcomes: &mut Vec<Outcome>) {
        let dropped = usize::from(matches!(self, Self::DropsAnOutcome));
        outcomes.extend(puzzles[dropped..].iter().map(|puzzle| self.solve(puzzle, task)));
    }
}

fn engine(name: &str) -> Engine {
    Registry::standard().get(name).unwrap().clone()
}

fn liar(lie: Lie) -> Engine {
    Engine::new("liar", move || lie)
}

/// A puzzle with one solution, then one with many.
fn puzzles() -> [Puzzle; 2] {
    let rng = &mut SeededRng::new(4, 0);
    let full = filled(&Shape::CLASSIC, rng);
    [thinned(&full, 20, rng), thinned(&full, 68, rng)]
}

fn check(plan: CrossCheck) -> Checked {
    plan.solver().solve_batch(&puzzles(), 0.., &Task::unique()).clone()
}

fn disputed(checked: &Checked) -> Vec<usize> {
    checked.disputes.iter().map(|dispute| dispute.position).collect()
}

#[test]
fn honest_solvers_agree_though_their_first_solutions_differ() {
    let firsts = ["simd", "backtrack"]
        .map(|name| solver(name).solve(&puzzles()[1], &Task::first()).solution);
    assert_ne!(firsts[0], firsts[1]);

    let checked = check(
        CrossCheck::new(engine("simd"))
            .with_checkers(["dlx", "backtrack"].map(engine))
            .with_checker_budget(Budget::UNLIMITED),
    );
    assert_eq!(
        checked.outcomes.iter().map(Outcome::verdict).collect::<Vec<_>>(),
        [Verdict::Unique, Verdict::Multiple]
    );
    assert_eq!(checked.tallies.iter().map(|tally| tally.confirmed).collect::<Vec<_>>(), [2, 2]);
    assert!(checked.disputes.is_empty());
}

#[test]
fn a_wrong_solution_is_withdrawn_without_any_checker() {
    let fault = |lie| {
        let checked = check(CrossCheck::new(liar(lie)));
        assert_eq!(
            checked.outcomes,
            [Outcome::halted(Halt::Disputed), Outcome::halted(Halt::Disputed)]
        );
        checked.disputes[0].claims[0].fault.unwrap()
    };
    assert!(matches!(fault(Lie::WrongGrid), Fault::WrongSolution(Violation::Clash(_))));
    assert!(matches!(fault(Lie::IgnoresGivens), Fault::WrongSolution(Violation::AgainstGiven(_))));
    assert_eq!(fault(Lie::DropsAnOutcome), Fault::WrongBatchLength);
}

#[test]
fn each_lie_is_caught_whether_it_answers_or_checks() {
    let cases: [(Lie, &[usize]); 5] = [
        (Lie::WrongGrid, &[0, 1]),
        (Lie::IgnoresGivens, &[0, 1]),
        (Lie::MissesSecondSolution, &[1]),
        (Lie::FalseNone, &[0, 1]),
        (Lie::RepeatsSolution, &[0]),
    ];
    for (lie, caught_on) in cases {
        for (answerer, checker) in [(liar(lie), engine("simd")), (engine("auto"), liar(lie))] {
            let checked = check(CrossCheck::new(answerer).with_checkers([checker]));
            assert_eq!(disputed(&checked), caught_on);
            assert_eq!(checked.tallies[0].disputed, caught_on.len() as u64);
            assert_eq!(checked.outcomes[caught_on[0]].solution, None);
            let names: Vec<_> =
                checked.disputes[0].claims.iter().map(|claim| claim.solver.as_str()).collect();
            assert!(names == ["liar", "simd"] || names == ["simd", "liar"], "{names:?}");
        }
    }
}

#[test]
fn counts_are_compared_too() {
    let rng = &mut SeededRng::new(5, 0);
    let puzzles = [thinned(&filled(&Shape::CLASSIC, rng), 54, rng)];
    let plan = CrossCheck::new(liar(Lie::RepeatsSolution)).with_checkers([engine("dlx")]);
    assert!(plan.solver().solve_batch(&puzzles, 0.., &Task::unique()).disputes.is_empty());
    assert_eq!(disputed(plan.solver().solve_batch(&puzzles, 0.., &Task::count(u64::MAX))), [0]);
}

#[test]
fn a_list_stops_short_of_a_wrong_solution() {
    let mut shown = 0;
    let plan = CrossCheck::new(liar(Lie::WrongSecondGrid));
    let mut solver = plan.solver();
    let checked = solver.list(&puzzles()[1], 0, &Task::count(10), &mut |_| {
        shown += 1;
        ControlFlow::Continue(())
    });
    assert_eq!((shown, disputed(checked)), (1, vec![0]));
}

#[test]
fn a_checker_out_of_budget_abstains() {
    let plan = CrossCheck::new(engine("simd")).with_checkers([engine("backtrack")]);
    let checked = check(plan.with_checker_budget(Budget::steps(5)));
    assert_eq!((checked.tallies[0].abstained, checked.tallies[0].confirmed), (2, 0));
    assert_eq!(checked.outcomes[0].verdict(), Verdict::Unique);
}

#[test]
fn the_reference_finishes_a_sample_of_puzzles_too_hard_for_an_even_share() {
    let plan = CrossCheck::new(engine("simd")).with_checkers([engine("backtrack")]);
    let mut solver = plan.solver();
    let hard = hard(70);
    let tally = solver.solve_batch(&hard, 0.., &Task::unique()).tallies[0];
    assert!((5..=10).contains(&tally.confirmed), "{tally:?}");
    assert_eq!(tally.confirmed + tally.abstained, 70);

    let mut confirmed_alone = |rank: usize| {
        solver.solve_batch(&hard[rank..=rank], [rank as u64], &Task::unique()).tallies[0].confirmed
    };
    assert_eq!(confirmed_alone(0), 1);
    assert_eq!((0..70).map(confirmed_alone).sum::<u64>(), tally.confirmed);
}

#[test]
fn the_reference_confirms_every_shape_however_it_is_turned() {
    let plan = CrossCheck::new(engine("dlx")).with_checkers([engine("backtrack")]);
    let plan = plan.with_checker_budget(Budget::UNLIMITED);
    for shape in shapes() {
        let checked =
            plan.solver().solve_batch(&assorted(&shape, 9), 0.., &Task::count(50)).clone();
        assert_eq!(checked.tallies[0].confirmed, 9, "{shape}");
    }
}

#[test]
fn turning_brings_a_puzzle_with_an_empty_top_within_the_references_reach() {
    let full = filled(&Shape::CLASSIC, &mut SeededRng::new(9, 0));
    // Only the last cell shows that there is no solution.
    let mut marks: Vec<_> = (0..81).map(|cell| full.candidates(cell)).collect();
    marks[..54].fill(Digits::all(9));
    marks[80] = Digits::NONE;
    let puzzle = Puzzle::with_pencilmarks(Shape::CLASSIC, &marks).unwrap();

    let budget = Budget::steps(1000);
    let unturned = solver("backtrack").solve(&puzzle, &Task::unique().with_budget(budget));
    assert_eq!(unturned.verdict(), Verdict::Unknown);
    let plan = CrossCheck::new(engine("simd")).with_checkers([engine("backtrack")]);
    let plan = plan.with_checker_budget(budget);
    assert_eq!(plan.solver().solve_batch(&[puzzle], 0.., &Task::unique()).tallies[0].confirmed, 1);
}

#[test]
fn the_usual_checkers_suit_the_puzzle() {
    let plan = CrossCheck::new(engine("bitset")).with_usual_checkers(&Registry::standard());
    // Who confirmed, and who abstained.
    let parts = |puzzle: Puzzle| {
        let tallies = plan.solver().solve_batch(&[puzzle], 0.., &Task::unique()).tallies.clone();
        [|it: &Opinions| it.confirmed, |it: &Opinions| it.abstained].map(|count| {
            let checkers = plan.checkers().iter().zip(&tallies);
            let names = checkers.filter(|(_, tally)| count(tally) > 0).map(|(it, _)| it.name());
            names.collect::<Vec<_>>().join(" ")
        })
    };
    let rng = &mut SeededRng::new(9, 1);
    let large = Shape::usual(16).unwrap();
    assert_eq!(parts(hard(1).remove(0)), ["simd dlx backtrack", ""]);
    assert_eq!(parts(Puzzle::empty(Shape::usual(6).unwrap())), ["dlx backtrack", ""]);
    assert_eq!(parts(thinned(&filled(&large, rng), 100, rng)), ["dlx", ""]);
    assert_eq!(parts(crowded(&large, 8)), ["cdcl", "dlx"]);
}

#[test]
fn no_solver_checks_itself() {
    let checked = check(
        CrossCheck::new(engine("auto")).with_checkers(["simd", "dlx", "dlx", "auto"].map(engine)),
    );
    assert_eq!(checked.tallies.iter().map(|tally| tally.confirmed).collect::<Vec<_>>(), [0, 2]);
}

#[test]
fn auto_does_not_check_the_solver_that_it_would_ask() {
    let confirmed = |answerer| {
        check(CrossCheck::new(engine(answerer)).with_checkers([engine("auto")])).tallies[0]
            .confirmed
    };
    assert_eq!(["simd", "dlx"].map(confirmed), [0, 2]);
}
