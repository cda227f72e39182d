//! A puzzle in any notation of variant Sudoku can be written as ISS text, drawn and searched.

#![no_main]

use libfuzzer_sys::fuzz_target;
use sudex_board::{Budget, Solver, Task};

fuzz_target!(|bytes: &[u8]| {
    let puzzle = match sudex_variants::parse(bytes) {
        Ok(parsed) => parsed.puzzle,
        Err(error) => return assert!(!error.to_string().contains(char::is_control)),
    };
    let text = sudex_variants::to_iss(&puzzle).expect("what was read can be written");
    let again = sudex_variants::parse(text.as_bytes()).expect("what was written can be read").puzzle;
    assert_eq!(again.shape(), puzzle.shape(), "{text}");
    let mut cells = 0..puzzle.shape().cell_count();
    assert!(cells.all(|cell| again.candidates(cell) == puzzle.candidates(cell)), "{text}");

    sudex_draw::Picture::new(&puzzle, None);
    let task = Task::first().with_budget(Budget::steps(200));
    if let Some(solution) = sudex_constraints::Constraints::new().solve(&puzzle, &task).solution {
        assert_eq!(puzzle.check(&solution), Ok(()), "{text}");
    }
});
