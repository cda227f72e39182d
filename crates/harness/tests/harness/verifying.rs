//! A wrong solver is caught, whoever it is, and a right one is never blamed.

use std::ops::ControlFlow;

use sudex_board::Grid;
use sudex_harness::Status::{Failed, Ranked, Unsupported, Wrong};
use sudex_search::{self as cover, Instance, OptionId, Scope};

use super::*;

fn honest() -> Engine {
    costing("honest", |_| 1000)
}

fn constant_grid() -> Engine {
    let grid: Grid = solved(&Shape::CLASSIC).givens().clone();
    scripted("constant", move |_, _, _, visit| {
        let _ = visit(&grid);
        Ok(())
    })
}

fn skips_the_proof(name: &str) -> Engine {
    scripted(name, |honest, puzzle, meter, visit| {
        honest.search(puzzle, meter, &mut |solution| {
            visit(solution)?;
            ControlFlow::Break(())
        })
    })
}

fn counts_twice(name: &str) -> Engine {
    scripted(name, |honest, puzzle, meter, visit| {
        honest.search(puzzle, meter, &mut |solution| {
            visit(solution)?;
            visit(solution)
        })
    })
}

/// Says that the puzzles with 49 blanks have no solution.
fn gives_up(name: &str) -> Engine {
    scripted(name, |honest, puzzle, meter, visit| match blanks(puzzle) {
        49 => Ok(()),
        _ => honest.search(puzzle, meter, visit),
    })
}

/// Races a liar beside an honest solver and alone, and returns the report.
#[track_caller]
fn caught(liar: &Engine) -> String {
    let alone = bench().run(std::slice::from_ref(liar), &[corpus(10)]).unwrap();
    assert_eq!(standing(&alone, liar.name()).status, Wrong);
    let run = bench().run(&[liar.clone(), honest()], &[corpus(10)]).unwrap();
    let liar = standing(&run, liar.name());
    let honest = standing(&run, "honest");
    assert_eq!((liar.status, liar.puzzles_per_second, liar.slowdown), (Wrong, None, None));
    assert_eq!((honest.status, honest.slowdown), (Ranked, Some(1.0)));
    run.report().to_string()
}

#[test]
fn a_constant_grid_is_caught() {
    assert_shows(caught(&constant_grid()), "constant is wrong on this scramble of line");
}

#[test]
fn ignoring_the_givens_is_caught() {
    let careless = scripted("careless", |honest, _, meter, visit| {
        honest.search(&Puzzle::empty(Shape::CLASSIC), meter, visit)
    });
    assert_shows(caught(&careless), "holds a digit that the puzzle rules out");
}

#[test]
fn skipping_the_uniqueness_proof_is_caught_on_a_corpus_of_proper_puzzles() {
    let report = caught(&skips_the_proof("lazy"));
    assert_shows(&report, "it claims exactly one solution, but the puzzle has 2 or more");
    let probe: Puzzle = report.lines().find_map(|line| line.parse().ok()).unwrap();
    assert_eq!(solver("backtrack").solve(&probe, &Task::unique()).verdict(), Verdict::Multiple);
}

#[test]
fn skipping_the_proof_is_right_when_any_solution_will_do() {
    let run = bench().with_limit(1).run(&[skips_the_proof("lazy")], &[corpus(10)]).unwrap();
    assert_eq!(standing(&run, "lazy").status, Ranked);
}

#[test]
fn a_false_verdict_is_caught_with_its_line() {
    let reason = "it claims no solution, but the puzzle has exactly one solution";
    assert_shows(caught(&gives_up("quitter")), &format!("scramble of line 10: {reason}"));
    assert_shows(caught(&counts_twice("double")), "it claims 2 or more solutions");
}

#[test]
fn always_saying_none_is_caught_on_a_corpus_of_unsolvable_puzzles() {
    let clashing = Corpus::of("clashing", [format!("11{}", ".".repeat(79)).parse().unwrap()]);
    let run =
        bench().run(&[scripted("never", |_, _, _, _| Ok(())), honest()], &[clashing]).unwrap();
    assert_eq!(["never", "honest"].map(|name| standing(&run, name).status), [Wrong, Ranked]);
}

#[test]
fn a_count_that_stops_short_is_caught() {
    let two_at_most = scripted("short", |honest, puzzle, _, visit| {
        honest.list(puzzle, &Task::unique(), visit);
        Ok(())
    });
    let mut puzzle = proper_puzzles(1).remove(0);
    (0..27).for_each(|cell| puzzle.set(cell, 0));
    let run = bench().with_limit(5).run(&[two_at_most, honest()], &[Corpus::of("open", [puzzle])]);
    assert_shows(run.unwrap().report(), "it claims 2 solutions, but the puzzle has 5 or more");
}

#[test]
fn an_outcome_that_contradicts_itself_is_caught() {
    struct Miscounts(u64);

    impl Solver for Miscounts {
        fn search(&mut self, _: &Puzzle, _: &mut Meter, _: &mut Visitor) -> Result<(), Halt> {
            Err(Halt::Cancelled)
        }

        fn solve(&mut self, puzzle: &Puzzle, task: &Task<'_>) -> Outcome {
            let mut outcome = solver("dlx").solve(puzzle, task);
            outcome.count = self.0;
            outcome
        }
    }

    assert_shows(caught(&Engine::new("zero", || Miscounts(0))), "contradict each other");
    assert_shows(caught(&Engine::new("past", || Miscounts(3))), "does not fit the limit");
}

#[test]
fn the_default_solver_is_not_taken_at_its_word() {
    let engines = [gives_up("auto"), gives_up("simd")];
    let referees = [gives_up("simd"), built_in("dlx"), built_in("backtrack")];
    let run = bench().with_referees(referees).run(&engines, &[corpus(10)]).unwrap();
    assert!(run.standings().iter().all(|standing| standing.status == Wrong), "{}", run.report());
}

#[test]
fn a_majority_of_liars_cannot_outvote_a_right_solver() {
    for liar in [gives_up, skips_the_proof, counts_twice] {
        let bench = bench().with_referees([liar("a"), liar("referee"), built_in("dlx")]);
        let run = bench.run(&[liar("a"), liar("b"), honest()], &[corpus(10)]).unwrap();
        let statuses = ["a", "b", "honest"].map(|name| standing(&run, name).status);
        assert_eq!(statuses, [Wrong, Wrong, Ranked]);
    }
}

#[test]
fn a_right_solver_with_no_time_to_list_its_solutions_is_not_blamed() {
    struct Unhurried;

    impl Solver for Unhurried {
        fn search(&mut self, _: &Puzzle, _: &mut Meter, _: &mut Visitor) -> Result<(), Halt> {
            Err(Halt::Cancelled)
        }

        fn solve(&mut self, puzzle: &Puzzle, task: &Task<'_>) -> Outcome {
            spend(20_000);
            solver("dlx").solve(puzzle, task)
        }
    }

    let bench = bench().with_referees([gives_up("a"), gives_up("b")]);
    let hardest = Corpus::of("hardest", proper_puzzles(10).pop());
    let run = bench.run(&[Engine::new("right", || Unhurried)], &[hardest]).unwrap();
    assert_eq!(standing(&run, "right").status, Ranked);
    assert!(run.has_open_dispute());
    assert_shows(run.report(), "Solvers disagree on 1 puzzle, such as line 1");
}

#[test]
fn verdicts_that_nobody_confirms_are_counted() {
    let run = bench().with_referees([]).run(&[honest()], &[corpus(10)]).unwrap();
    assert_shows(run.report(), "No second solver confirmed 10 verdicts");
}

#[test]
fn a_solver_that_is_wrong_on_one_corpus_is_ranked_on_none() {
    let corpora = [corpus(5), Corpus::of("harder", proper_puzzles(10))];
    let run = bench().run(&[gives_up("quitter"), costing("slow", |_| 30_000)], &corpora).unwrap();
    assert_eq!(standing(&run, "quitter").status, Wrong);
    assert_eq!(standing(&run, "slow").slowdown, Some(1.0));
    assert_shows(run.report(), "quitter is wrong on harder");
}

#[test]
fn a_panic_ends_only_that_solvers_race() {
    let broken = scripted("broken", |_, _, _, _| panic!("out of lanes"));
    let run = bench().run(&[broken, honest()], &[corpus(5)]).unwrap();
    assert_eq!(["broken", "honest"].map(|name| standing(&run, name).status), [Failed, Ranked]);
    assert_shows(run.report(), "broken failed: panicked: out of lanes");
}

/// Shows each solution of Dancing Links as it is, after `edit`, or not at all.
struct Edited(Box<dyn cover::Solver>, fn(&[OptionId]) -> Option<&[OptionId]>);

impl cover::Solver for Edited {
    fn search(
        &mut self,
        scope: Scope<'_>,
        meter: &mut Meter<'_>,
        visit: &mut cover::Visitor<'_>,
    ) -> Result<(), Halt> {
        spend(20_000);
        let edit = self.1;
        self.0
            .search(scope, meter, &mut |it| edit(it).map_or(ControlFlow::Continue(()), &mut *visit))
    }
}

#[test]
fn exact_cover_solvers_are_raced_and_verified() {
    let edited = |name, edit| {
        cover::Engine::new(name, move |it| Ok(Edited(cover::Engine::dlx().solver(it)?, edit)))
    };
    let engines = [
        edited("honest", |solution| Some(solution)),
        edited("misses", |solution| (solution.len() > 1).then_some(solution)),
        edited("garbles", |solution| Some(&solution[1..])),
        cover::Engine::new("plain", |_| Err::<Edited, _>(cover::Unsupported::Colours)),
    ];
    let problem = Instance::read_any("a b c\na\nb\nc\na b\na b c\n").unwrap().problem().clone();
    let run = bench().run_cover(&engines, &[("small", problem)]).unwrap();
    let statuses = engines.each_ref().map(|engine| standing(&run, engine.name()).status);
    assert_eq!(statuses, [Ranked, Wrong, Wrong, Unsupported]);
    assert_shows(run.report(), "honest 20.0 ms");
    assert_shows(run.report(), "misses is wrong: it claims 2 solutions, but the puzzle has 3");
}
