//! Verification confirms every honest answer, and no dishonest solver gets a wrong one past it.

use std::ops::ControlFlow;
use std::slice;

use sudex::board::{
    Budget, Constraint, Ending, Evidence, EvidenceSink, Guess, Halt, Meter, Outcome, Puzzle,
    SeededRng, Shape, Solver, Task, Visitor,
};
use sudex::check::{Checked, CrossCheck, Fault, VERIFIER};
use sudex::simd::{Level, Simd};
use sudex::{Engine, Registry};
use sudex_verify::Replay;

use super::{Lie, disputed, engine, liar, puzzles};
use crate::puzzles::{assorted, crowded, filled, hard, shapes, solver, thinned};

fn verified(answerer: Engine, puzzles: &[Puzzle], task: &Task<'_>) -> Checked {
    let plan = CrossCheck::new(answerer).with_verification();
    plan.solver().solve_batch(puzzles, 0.., task).clone()
}

fn assert_all_confirmed(answerer: Engine, puzzles: &[Puzzle], task: &Task<'_>) {
    let checked = verified(answerer.clone(), puzzles, task);
    assert_eq!(
        checked.verified.confirmed,
        puzzles.len() as u64,
        "{answerer:?} {:?}",
        checked.disputes
    );
    let unchecked: Vec<_> = puzzles.iter().map(|it| answerer.solver().solve(it, task)).collect();
    assert_eq!(checked.outcomes, unchecked);
}

/// Classic puzzles that need guesses: hard ones, and the same with one clue changed or some gone.
fn searched() -> Vec<Puzzle> {
    let vary = |(index, mut puzzle): (usize, Puzzle)| {
        let rng = &mut SeededRng::new(7, index as u64);
        let mut clues: Vec<_> = (0..81).filter(|&cell| puzzle.givens().cells()[cell] > 0).collect();
        rng.shuffle(&mut clues);
        match index % 3 {
            0 => {}
            1 => puzzle.set(clues[0], 1 + rng.below(9) as u8),
            _ => puzzle.set(clues[0], 0),
        }
        puzzle
    };
    hard(60).into_iter().enumerate().map(vary).collect()
}

#[test]
fn every_solver_is_confirmed_on_every_shape_and_task() {
    for shape in shapes() {
        let puzzles = assorted(&shape, if shape.size() > 9 { 3 } else { 9 });
        for answerer in Registry::standard().engines() {
            if answerer.solver().supports(&puzzles[0]) {
                for task in [Task::first(), Task::unique(), Task::count(150)] {
                    assert_all_confirmed(answerer.clone(), &puzzles, &task);
                }
            }
        }
    }
}

#[test]
fn evidence_is_confirmed_at_every_level_among_other_shapes() {
    let mut puzzles = searched();
    puzzles.insert(7, Puzzle::empty(Shape::usual(4).unwrap()));
    for level in Level::available() {
        let auto = Registry::with_level(level).get("auto").unwrap().clone();
        for task in [Task::unique(), Task::count(600)] {
            assert_all_confirmed(auto.clone(), &puzzles, &task);
        }
    }
}

#[test]
fn a_search_too_long_to_record_is_confirmed_by_another_solver() {
    let puzzles = [Puzzle::BLANK_CLASSIC];
    let task = Task::count(40_000);
    let sink = &mut |_, _: Evidence<'_>| panic!("evidence should not grow with the search");
    Simd::new().solve_batch_with_evidence(&puzzles, &task, &mut Vec::new(), sink);
    assert_all_confirmed(engine("simd"), &puzzles, &task);
}

#[test]
fn a_contradiction_that_no_replay_sees_is_confirmed_by_another_solver() {
    let puzzles = [crowded(&Shape::CLASSIC, 6), crowded(&Shape::CLASSIC, 7)];
    assert_all_confirmed(engine("simd"), &puzzles, &Task::unique());
    assert_all_confirmed(
        engine("auto"),
        &[crowded(&Shape::usual(16).unwrap(), 8)],
        &Task::unique(),
    );
}

/// Says at once that no puzzle has a solution.
struct Denier;

impl Solver for Denier {
    fn supports(&self, _: &Puzzle) -> bool {
        true
    }

    fn search(&mut self, _: &Puzzle, _: &mut Meter<'_>, _: &mut Visitor<'_>) -> Result<(), Halt> {
        Ok(())
    }
}

#[test]
fn verification_gives_up_in_proportion_to_the_effort_of_the_answer() {
    // Every weight is even and the total is odd, which no bound shows. The sum is too large for `sat`.
    let terms = (0..256).map(|cell| (cell % 81, if cell % 2 == 0 { 100 } else { -100 })).collect();
    let shape = Shape::CLASSIC.with_constraints([Constraint::Sum { terms, total: 1 }]).unwrap();
    let denier = Engine::new("constraints", || Denier);
    let checked = verified(denier, &[Puzzle::empty(shape)], &Task::unique());
    assert_eq!((checked.verified.abstained, checked.outcomes[0].ending), (1, Ending::Exhausted));
}

#[test]
#[cfg(feature = "sat")]
fn a_crowded_row_of_a_large_grid_is_confirmed_to_have_no_solution() {
    let denier = Engine::new("cdcl", || Denier);
    assert_all_confirmed(denier, &[crowded(&Shape::usual(20).unwrap(), 15)], &Task::unique());
}

#[test]
fn a_halted_search_leaves_nothing_to_confirm() {
    let task = Task::unique().with_budget(Budget::steps(1));
    let checked = verified(engine("simd"), &hard(3), &task);
    assert_eq!((checked.verified.abstained, checked.verified.confirmed), (3, 0));
}

#[test]
fn each_lie_without_evidence_is_disputed() {
    let cases: [(Lie, &[usize]); 6] = [
        (Lie::WrongGrid, &[0, 1]),
        (Lie::IgnoresGivens, &[0, 1]),
        (Lie::MissesSecondSolution, &[1]),
        (Lie::FalseNone, &[0, 1]),
        (Lie::RepeatsSolution, &[0]),
        (Lie::DropsAnOutcome, &[0, 1]),
    ];
    for (lie, caught_on) in cases {
        let checked = verified(liar(lie), &puzzles(), &Task::unique());
        assert_eq!(disputed(&checked), caught_on);
        assert_eq!(checked.verified.disputed, caught_on.len() as u64);
        assert_eq!(checked.verified.confirmed, 2 - caught_on.len() as u64);
        assert_eq!(checked.disputes[0].claims[1].solver, VERIFIER);
    }
}

/// An answer of the vector solver and its evidence, open to change.
#[derive(Clone)]
struct Forgery {
    outcome: Outcome,
    guesses: Vec<Guess>,
    solved_cases: Option<Vec<u16>>,
}

impl Forgery {
    fn honest(puzzle: &Puzzle, task: &Task<'_>) -> Self {
        let mut outcomes = Vec::new();
        let mut guesses = None;
        let mut solved_cases = None;
        let sink = &mut |_, evidence: Evidence<'_>| {
            guesses = Some(evidence.guesses.to_vec());
            solved_cases = evidence.solved_cases.map(<[_]>::to_vec);
        };
        Simd::new().solve_batch_with_evidence(slice::from_ref(puzzle), task, &mut outcomes, sink);
        Self { outcome: outcomes.remove(0), guesses: guesses.unwrap(), solved_cases }
    }

    fn gets_confirmed(self, puzzle: &Puzzle, task: &Task<'_>) -> bool {
        let checked =
            verified(Engine::new("forger", move || self.clone()), slice::from_ref(puzzle), task);
        assert_eq!(checked.verified.confirmed + checked.verified.disputed, 1);
        for dispute in &checked.disputes {
            assert_eq!(dispute.claims[0].fault, Some(Fault::Unproved));
            assert_eq!(checked.outcomes[0], Outcome::halted(Halt::Disputed));
        }
        checked.disputes.is_empty()
    }
}

impl Solver for Forgery {
    fn search(&mut self, _: &Puzzle, _: &mut Meter<'_>, _: &mut Visitor<'_>) -> Result<(), Halt> {
        Err(Halt::Unsupported)
    }

    fn solve_batch_with_evidence(
        &mut self,
        _: &[Puzzle],
        _: &Task<'_>,
        outcomes: &mut Vec<Outcome>,
        sink: &mut EvidenceSink<'_>,
    ) {
        outcomes.push(self.outcome.clone());
        let evidence = match &self.solved_cases {
            Some(cases) => Evidence::partial(&self.guesses, cases),
            None => Evidence::exhaustive(&self.guesses),
        };
        sink(0, evidence);
        sink(usize::MAX, evidence);
    }
}

#[test]
fn a_false_answer_is_disputed_whatever_true_evidence_comes_with_it() {
    let all = Task::count(u64::MAX);
    let mut lies = 0;
    for puzzle in searched().iter().take(18) {
        let truth = solver("simd").solve(puzzle, &all);
        for task in
            [Task::first(), Task::unique(), all].iter().take(2 + usize::from(truth.guesses < 9000))
        {
            let counts = [0, 1, 2, truth.count.saturating_sub(1), truth.count + 1];
            for count in counts.into_iter().filter(|&count| count != truth.count) {
                let solution = truth.solution.clone().filter(|_| count > 0);
                if solution.is_some() == (count > 0) {
                    let outcome = Outcome::new(count, solution, 0, Ending::Exhausted);
                    let forgery = Forgery { outcome, ..Forgery::honest(puzzle, task) };
                    assert!(!forgery.gets_confirmed(puzzle, &all), "{puzzle} has not {count}");
                    lies += 1;
                }
            }
        }
    }
    assert!(lies > 100, "{lies}");
}

#[test]
fn one_solution_cannot_pass_for_two() {
    let puzzle = &hard(1)[0];
    let task = Task::unique();
    let honest = Forgery::honest(puzzle, &Task::first());
    let solved = honest.solved_cases.clone().unwrap()[0];
    let outcome = Outcome::new(2, honest.outcome.solution.clone(), 0, Ending::ReachedLimit);
    // Splitting the solved case again, on any candidate, leaves the solution on one side.
    for (cell, digit) in (0..81).map(|cell| (cell, cell as u8 % 9 + 1)) {
        let mut forgery = Forgery { outcome: outcome.clone(), ..honest.clone() };
        forgery.guesses.push(Guess { case: solved, cell, digit });
        forgery.solved_cases = Some(vec![solved, forgery.guesses.len() as u16]);
        assert!(!forgery.gets_confirmed(puzzle, &task));
    }
    let twice = Forgery { outcome, solved_cases: Some(vec![solved; 2]), ..honest };
    assert!(!twice.gets_confirmed(puzzle, &task));
}

#[test]
fn damaged_evidence_is_disputed_though_the_answer_is_right() {
    let puzzles = hard(6);
    let task = Task::unique();
    let damages: [fn(&mut Forgery); 9] = [
        |it| it.guesses.clear(),
        |it| it.guesses.truncate(it.guesses.len() / 2),
        |it| it.guesses.reverse(),
        |it| it.guesses[0].case = 1,
        |it| it.guesses[1].cell = 81,
        |it| it.guesses[2].digit = 0,
        |it| it.guesses[3].digit = 10,
        |it| it.solved_cases = Some(Vec::new()),
        |it| it.solved_cases = Some(vec![u16::MAX]),
    ];
    for (puzzle, other) in puzzles.iter().zip(&puzzles[1..]) {
        let honest = Forgery::honest(puzzle, &task);
        assert!(honest.clone().gets_confirmed(puzzle, &task));
        for (index, damage) in damages.iter().enumerate() {
            let mut forgery = honest.clone();
            damage(&mut forgery);
            assert!(!forgery.gets_confirmed(puzzle, &task), "damage {index} to {puzzle}");
        }
        let borrowed = Forgery { guesses: Forgery::honest(other, &task).guesses, ..honest };
        assert!(!borrowed.gets_confirmed(puzzle, &task));
    }
}

/// A solver that wrongly rules out a candidate has searched a narrower puzzle, soundly.
#[test]
fn unsound_pruning_is_disputed_whenever_it_changes_the_answer() {
    let task = Task::count(100_000);
    let mut wrong_answers = 0;
    for stream in 0..200 {
        let rng = &mut SeededRng::new(8, stream);
        let puzzle = thinned(&filled(&Shape::CLASSIC, rng), 52, rng);
        let mut marks: Vec<_> = (0..81).map(|cell| puzzle.candidates(cell)).collect();
        let cell = rng.below(81);
        let lost = 1 + rng.below(9) as u8;
        marks[cell] = marks[cell].iter().filter(|&digit| digit != lost).collect();
        let narrower = Puzzle::with_pencilmarks(Shape::CLASSIC, &marks).unwrap();

        let forgery = Forgery::honest(&narrower, &task);
        if forgery.outcome.count != solver("dlx").solve(&puzzle, &task).count {
            assert!(!forgery.gets_confirmed(&puzzle, &task), "{puzzle} without {lost} at {cell}");
            wrong_answers += 1;
        }
    }
    assert!(wrong_answers > 20, "{wrong_answers}");
}

#[test]
fn random_guesses_prove_nothing_false_alone_or_among_others() {
    let puzzles = assorted(&Shape::CLASSIC, 60);
    let rng = &mut SeededRng::new(10, 0);
    let mut together: Vec<_> = Level::available().into_iter().map(Replay::with_level).collect();
    let mut alone = Replay::new();
    let mut proofs = Vec::new();
    let mut exhaustive = 0;
    for puzzle in &puzzles {
        let length = rng.below(300);
        let guess = |earlier| Guess {
            case: rng.below(earlier + 1) as u16,
            cell: rng.below(81) as u16,
            digit: 1 + rng.below(9) as u8,
        };
        let guesses: Vec<_> = (0..length).map(guess).collect();
        together.iter_mut().for_each(|it| it.add(puzzle, Evidence::exhaustive(&guesses)));
        alone.add(puzzle, Evidence::exhaustive(&guesses));
        let proof = alone.finish().next().unwrap();

        let count = solver("dlx").solve(puzzle, &Task::count(1000)).count;
        assert!(proof.solutions == count || proof.solutions < count && !proof.is_exhaustive);
        exhaustive += usize::from(proof.is_exhaustive);
        proofs.push(proof);
    }
    for (level, replay) in Level::available().iter().zip(&mut together) {
        assert_eq!(replay.finish().collect::<Vec<_>>(), proofs, "{level:?}");
    }
    assert!((10..50).contains(&exhaustive), "{exhaustive}");
}

#[test]
fn a_byte_that_is_no_digit_leaves_its_cell_no_candidate() {
    let full = *filled(&Shape::CLASSIC, &mut SeededRng::new(11, 0)).as_classic().unwrap();
    for level in Level::available() {
        let mut replay = Replay::with_level(level);
        let mut expected = Vec::new();
        for byte in 0..=u8::MAX {
            for cell in [0, 31, 32, 49, 63, 64, 80] {
                let mut givens = full;
                givens[cell] = byte;
                replay.add_classic(&givens, Evidence::exhaustive(&[]));
                expected.push((u64::from(byte == 0 || byte == full[cell]), true));
            }
        }
        let proved: Vec<_> = replay.finish().map(|it| (it.solutions, it.is_exhaustive)).collect();
        assert_eq!(proved, expected, "{level:?}");
    }
}

/// Shows its first solution in place of its second.
struct Stutter;

impl Solver for Stutter {
    fn search(
        &mut self,
        puzzle: &Puzzle,
        meter: &mut Meter<'_>,
        visit: &mut Visitor<'_>,
    ) -> Result<(), Halt> {
        let mut found = Vec::new();
        solver("dlx").search(puzzle, meter, &mut |solution| {
            found.push(solution.clone());
            visit(if found.len() == 2 { &found[0] } else { solution })
        })
    }
}

#[test]
fn a_list_must_have_each_solution_once() {
    let rng = &mut SeededRng::new(5, 0);
    let puzzle = thinned(&filled(&Shape::CLASSIC, rng), 54, rng);
    let list = |answerer| {
        let plan = CrossCheck::new(answerer).with_verification();
        let go_on = &mut |_: &_| ControlFlow::Continue(());
        plan.solver().list(&puzzle, 0, &Task::count(u64::MAX), go_on).clone()
    };
    assert_eq!(list(engine("auto")).verified.confirmed, 1);
    let checked = list(Engine::new("stutter", || Stutter));
    assert_eq!(checked.disputes[0].claims[0].fault, Some(Fault::WrongList));
}
