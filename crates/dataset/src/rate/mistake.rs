//! Where a game in progress has gone wrong.

use sudex_board::{Budget, Outcome, Position, Puzzle, Solver, Task, Verdict};
use sudex_engine::Auto;

/// The cells that a message names at most.
const NAMED: usize = 6;
/// A large grid takes a search for each of its cells, so each is kept short.
const BUDGET: Budget = Budget::steps(10_000);

/// Says why a position has no solution, as nearly as the position itself can tell. It does not say
/// which digits were given and which were entered, so several cells may be suspects.
///
/// ```
/// let position = "..31 2..4 4... .2..".parse()?;
/// assert!(sudex_dataset::rate::mistake(&position).contains("r2c1 (which would be 3)"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn mistake(position: &Puzzle) -> String {
    if let Some(clash) = position.clash() {
        return clash.to_string();
    }
    let shape = position.shape();
    let name = |cell| Position::of(cell, shape.size());
    let mut solver = Auto::new();
    let mut solve = |puzzle: &Puzzle| solver.solve(puzzle, &Task::unique().with_budget(BUDGET));
    let mut digits =
        Puzzle::new(shape.clone(), position.givens().clone()).expect("it has the shape's size");

    let without_pencilmarks = solve(&digits);
    if let Some(solution) = only_solution(&without_pencilmarks) {
        let lost = solution
            .iter()
            .enumerate()
            .filter(|&(cell, &it)| !position.candidates(cell).contains(it));
        let lost = lost.map(|(cell, digit)| format!("{digit} from {}", name(cell)));
        return format!(
            "a candidate that the solution needs was removed: {}",
            listed(lost.collect())
        );
    }
    if without_pencilmarks.count > 0 {
        return "every solution needs a candidate that was removed".into();
    }

    let mut suspects = Vec::new();
    for (cell, &digit) in position.givens().cells().iter().enumerate().filter(|(_, it)| **it != 0) {
        digits.set(cell, 0);
        let outcome = solve(&digits);
        digits.set(cell, digit);
        match only_solution(&outcome) {
            Some(solution) => {
                suspects.push(format!("{} (which would be {})", name(cell), solution[cell]))
            }
            None if outcome.count > 0 => suspects.push(name(cell).to_string()),
            None => {}
        }
    }
    match suspects.len() {
        0 => "no single digit is at fault, so at least two are wrong".into(),
        1 => format!("there is a solution without the digit in {}", suspects[0]),
        _ => format!("removing any one of these digits gives a solution: {}", listed(suspects)),
    }
}

fn only_solution(outcome: &Outcome) -> Option<&[u8]> {
    outcome.solution.as_ref().filter(|_| outcome.verdict() == Verdict::Unique).map(|it| it.cells())
}

fn listed(items: Vec<String>) -> String {
    match items.len().saturating_sub(NAMED) {
        0 => items.join(", "),
        more => format!("{} and {more} more", items[..NAMED].join(", ")),
    }
}
