//! The independent check of a Sudoku solver's answer.
