//! Sudoku solving techniques, ratings and explanations.
