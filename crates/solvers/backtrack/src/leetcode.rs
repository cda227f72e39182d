//! The call of LeetCode's problem 37, "Sudoku Solver".

use sudex_board::{Position, Puzzle, Solver, Task};

use crate::Backtrack;

/// Why a board was left as it was.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum BoardError {
    /// A cell holds something other than `'1'` to `'9'` or `'.'`.
    #[error("{0:?} at {1} is neither a digit from 1 to 9 nor '.'")]
    Symbol(char, Position),
    /// The puzzle has no solution.
    #[error("the puzzle has no solution")]
    NoSolution,
}

/// Fills in a board of `'1'` to `'9'` and `'.'` in place, with its first solution.
///
/// ```
/// let mut board = [['.'; 9]; 9];
/// board[0][0] = '9';
/// sudex_backtrack::solve_sudoku(&mut board)?;
/// assert_eq!(String::from_iter(board[0]), "912345678");
/// # Ok::<(), sudex_backtrack::BoardError>(())
/// ```
pub fn solve_sudoku(board: &mut [[char; 9]; 9]) -> Result<(), BoardError> {
    let symbols = board.as_flattened_mut();
    let mut puzzle = Puzzle::empty(sudex_board::Shape::CLASSIC);
    for (cell, &symbol) in symbols.iter().enumerate() {
        match symbol {
            '.' => {}
            '1'..='9' => puzzle.set(cell, symbol as u8 - b'0'),
            _ => return Err(BoardError::Symbol(symbol, Position::of(cell, 9))),
        }
    }
    let solution =
        Backtrack.solve(&puzzle, &Task::first()).solution.ok_or(BoardError::NoSolution)?;
    for (symbol, &digit) in symbols.iter_mut().zip(solution.cells()) {
        *symbol = char::from(b'0' + digit);
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_bad_board_is_left_untouched() {
        let mut board = [['.'; 9]; 9];
        (board[0][0], board[0][8]) = ('5', '5');
        let before = board;
        assert_eq!(solve_sudoku(&mut board), Err(BoardError::NoSolution));
        assert_eq!(board, before);

        board[2][3] = '0';
        assert_eq!(
            solve_sudoku(&mut board),
            Err(BoardError::Symbol('0', Position { row: 2, column: 3 }))
        );
    }
}
