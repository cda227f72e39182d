//! Generated puzzles are proper, minimal, as requested, and the same for ever.

use std::collections::HashSet;
use std::ops::ControlFlow;

use sudex::board::{Halt, Meter, Puzzle, Solver, Task, Variant, Verdict, Visitor};
use sudex::corpus::Symbols;
use sudex::difficulty::{Difficulty, Grader};
use sudex::generate::{Clues, GenerateError, Generated, Request, Symmetry, generate};
use sudex::pipeline::Threads;
use sudex::simd::Level;
use sudex::{Auto, Engine, Registry};

fn engine(name: &str) -> Engine {
    Registry::standard().get(name).unwrap().clone()
}

pub(crate) fn request(size: usize, variant: Variant) -> Request {
    with(Request::for_variant(variant, Some(size), None).unwrap(), |it| it.seed = 0)
}

fn classic(change: impl FnOnce(&mut Request)) -> Request {
    with(request(9, Variant::Classic), change)
}

fn with(mut request: Request, change: impl FnOnce(&mut Request)) -> Request {
    change(&mut request);
    request
}

fn try_first(
    count: usize,
    request: &Request,
    engine: &Engine,
    threads: usize,
) -> (Vec<Generated>, Result<(), GenerateError>) {
    let mut all = Vec::new();
    let ending = generate(request, engine, Threads::new(threads), |made| {
        all.push(made);
        if all.len() < count { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    });
    (all, ending)
}

pub(crate) fn first(count: usize, request: &Request) -> Vec<Generated> {
    let (all, ending) = try_first(count, request, &engine("auto"), 1);
    ending.unwrap();
    all
}

/// Asserts that the puzzle is proper, and stops being so without any one orbit of its clues.
fn assert_minimal(made: &Generated, orbit: impl Fn(usize) -> Vec<usize>) {
    let mut solver = engine("dlx").solver();
    let outcome = solver.solve(&made.puzzle, &Task::unique());
    assert_eq!(
        (outcome.verdict(), outcome.solution),
        (Verdict::Unique, Some(made.solution.clone()))
    );
    let givens = made.puzzle.givens().cells();
    for clue in (0..givens.len()).filter(|&cell| givens[cell] != 0) {
        let mut thinner = made.puzzle.clone();
        for cell in orbit(clue) {
            assert_ne!(givens[cell], 0, "{} is not symmetric", made.puzzle);
            thinner.set(cell, 0);
        }
        assert_eq!(solver.solve(&thinner, &Task::unique()).verdict(), Verdict::Multiple);
    }
}

#[test]
fn puzzles_of_every_variant_are_proper_and_minimal() {
    use Variant::*;
    let shapes = [(4, Classic), (6, Classic), (9, Classic), (10, Classic), (6, Diagonal)];
    let more = [(9, Diagonal), (4, Windoku), (9, Windoku), (5, Jigsaw), (7, Jigsaw)];
    for (size, variant) in shapes.into_iter().chain(more) {
        for made in first(2, &request(size, variant)) {
            assert_eq!(
                (made.puzzle.shape().size(), made.puzzle.shape().variant()),
                (size, variant)
            );
            assert_minimal(&made, |cell| vec![cell]);
        }
    }
}

#[test]
fn symmetric_puzzles_are_minimal_among_symmetric_removals() {
    for &symmetry in Symmetry::ALL {
        let orbit = |cell: usize| {
            let (r, c) = (cell / 9, cell % 9);
            let turns = |r, c| vec![(r, c), (c, 8 - r), (8 - r, 8 - c), (8 - c, r)];
            let images = match symmetry.name() {
                "none" => vec![],
                "rotate180" => vec![(8 - r, 8 - c)],
                "rotate90" => turns(r, c),
                "mirror" => vec![(r, 8 - c)],
                "flip" => vec![(8 - r, c)],
                "diagonal" => vec![(c, r)],
                "antidiagonal" => vec![(8 - c, 8 - r)],
                "full" => [turns(r, c), turns(c, r)].concat(),
                other => panic!("no test for {other}"),
            };
            images.into_iter().map(|(r, c)| 9 * r + c).chain([cell]).collect()
        };
        for made in first(5, &classic(|it| it.symmetry = symmetry)) {
            assert_minimal(&made, orbit);
        }
    }
}

#[test]
fn bounds_and_classes_pick_from_the_plain_output() {
    let plain = first(250, &classic(|_| ()));
    let assert_picks = |request: Request, is_wanted: &dyn Fn(&Puzzle) -> bool| {
        let wanted: Vec<_> = plain.iter().filter(|made| is_wanted(&made.puzzle)).cloned().collect();
        assert!((5..200).contains(&wanted.len()));
        assert_eq!(first(wanted.len(), &request), wanted);
    };
    for range in [0..=23, 26..=26] {
        let request = classic(|it| it.clues = Clues::Minimal(range.clone()));
        assert_picks(request, &|puzzle| range.contains(&puzzle.givens().filled()));
    }
    for &class in Difficulty::ALL {
        let request = classic(|it| it.difficulty = Some(class));
        assert_picks(request, &|puzzle| Grader::new().grade(puzzle) == class);
    }
}

#[test]
fn an_exact_number_of_clues_is_met() {
    for (clues, symmetry) in [(36, Symmetry::None), (33, Symmetry::Rotate90), (81, Symmetry::Full)]
    {
        for made in
            first(20, &classic(|it| (it.clues, it.symmetry) = (Clues::Exactly(clues), symmetry)))
        {
            assert_eq!(made.puzzle.givens().filled(), clues);
            assert_eq!(Auto::new().solve(&made.puzzle, &Task::unique()).verdict(), Verdict::Unique);
        }
    }
}

#[test]
fn threads_solvers_and_vector_levels_make_no_difference() {
    let classic = classic(|it| it.seed = 3);
    let small = request(6, Variant::Diagonal);
    let expected = first(520, &classic);
    assert_eq!(try_first(520, &classic, &engine("auto"), 3).0, expected);
    for level in Level::available() {
        let simd = Registry::with_level(level).get("simd").unwrap().clone();
        assert_eq!(try_first(20, &classic, &simd, 1).0, expected[..20], "{level}");
    }
    for solver in ["dlx", "backtrack"] {
        assert_eq!(try_first(40, &small, &engine(solver), 2).0, first(40, &small), "{solver}");
    }
}

#[test]
fn small_puzzles_never_repeat_and_run_out() {
    let full_grids = with(request(4, Variant::Classic), |it| it.clues = Clues::Exactly(16));
    let (all, ending) = try_first(1000, &full_grids, &engine("auto"), 2);
    assert_eq!(all.iter().map(|made| &made.puzzle).collect::<HashSet<_>>().len(), 288);
    assert_eq!((all.len(), ending), (288, Err(GenerateError::GaveUp(full_grids.attempts))));
}

#[test]
fn giving_up_comes_at_the_same_puzzle_on_any_threads() {
    let rare = classic(|it| (it.clues, it.attempts) = (Clues::Minimal(0..=22), 60));
    let alone = try_first(1000, &rare, &engine("auto"), 1);
    assert_eq!(alone.1, Err(GenerateError::GaveUp(60)));
    assert_eq!(try_first(1000, &rare, &engine("auto"), 3), alone);
}

#[test]
fn hopeless_requests_are_refused_at_once() {
    let no_count = GenerateError::ClueCount { fewest: 17, most: 81 };
    for (request, error) in [
        (classic(|it| it.clues = Clues::Minimal(0..=16)), no_count.clone()),
        (classic(|it| it.clues = Clues::Exactly(82)), no_count),
        (
            classic(|it| (it.clues, it.symmetry) = (Clues::Exactly(30), Symmetry::Rotate90)),
            GenerateError::AsymmetricCount(Symmetry::Rotate90),
        ),
        (request(25, Variant::Classic), GenerateError::TooLarge { size: 25, fewest: 313 }),
        (request(25, Variant::Windoku), GenerateError::LargeWindoku),
    ] {
        assert_eq!(try_first(1, &request, &engine("auto"), 1), (Vec::new(), Err(error)));
    }
}

/// Claims that the first solution it finds is the only one.
struct Hasty(Auto);

impl Solver for Hasty {
    fn search(
        &mut self,
        puzzle: &Puzzle,
        meter: &mut Meter<'_>,
        visit: &mut Visitor<'_>,
    ) -> Result<(), Halt> {
        self.0.search(puzzle, meter, &mut |solution| {
            let _ = visit(solution);
            ControlFlow::Break(())
        })
    }
}

#[test]
fn a_solver_that_fails_ends_the_run() {
    let hasty = Engine::new("hasty", || Hasty(Auto::new()));
    for (request, engine, halt) in [
        (classic(|_| ()), hasty, Halt::Disputed),
        (request(6, Variant::Classic), engine("simd"), Halt::Unsupported),
    ] {
        assert_eq!(
            try_first(1, &request, &engine, 1),
            (Vec::new(), Err(GenerateError::Solver(halt)))
        );
    }
}

#[test]
fn seeded_puzzles_never_change() {
    let partial =
        |size, variant, clues| with(request(size, variant), |it| it.clues = Clues::Exactly(clues));
    let requests = [
        (300, classic(|_| ())),
        (2, classic(|it| it.symmetry = Symmetry::Rotate180)),
        (2, classic(|it| it.difficulty = Some(Difficulty::Medium))),
        (2, partial(9, Variant::Classic, 36)),
        (500, request(4, Variant::Classic)),
        (2, request(6, Variant::Classic)),
        (1, request(9, Variant::Diagonal)),
        (1, request(9, Variant::Windoku)),
        (1, request(9, Variant::Jigsaw)),
        (2, partial(16, Variant::Windoku, 140)),
        (1, partial(25, Variant::Classic, 500)),
    ];
    let last_puzzle = |(count, request): (usize, Request)| {
        let last = first(count, &with(request, |it| it.seed = 2026)).pop().unwrap().puzzle;
        Symbols::usual(last.shape().size()).puzzle_text(&last) + "\n"
    };
    assert_eq!(requests.map(last_puzzle).concat(), include_str!("generate.txt"));
}
