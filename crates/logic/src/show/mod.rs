//! Steps on the grid: among its candidates as text, and on a page.

mod grid;
mod page;

pub use grid::CandidateGrid;
