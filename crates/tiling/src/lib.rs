//! Tilings: from [`Pieces`] and a [`Board`] to an exact-cover problem, and from its solutions to
//! pictures. The search is that of any other such problem.
//!
//! ```
//! use sudex_search::{Finder, Search};
//! use sudex_tiling::{Board, PieceRules, Pieces, Tiling};
//!
//! let pieces = Pieces::named("pentominoes")?;
//! let board = Board::sized("3x20", pieces.grid())?;
//! let tiling = Tiling::new(&pieces, &board, PieceRules::default())?.distinct();
//! assert_eq!(tiling.count(&Search::new(tiling.problem()))?.count, 2);
//!
//! let options = Finder::new(tiling.problem()).first()?.solution.ok_or("no tiling")?;
//! println!("{}", tiling.solution(&options));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod board;
mod count;
mod error;
mod grid;
mod knuth;
mod named;
mod picture;
mod pieces;
mod solution;
mod statement;
mod svg;
mod symmetry;
mod tiling;

pub use board::Board;
pub use count::count_boards;
pub use error::{Fault, ReadError, TilingError};
pub use grid::Grid;
pub use knuth::read_knuth;
pub use pieces::{PieceRules, Pieces};
pub use solution::{PlacedPiece, Solution};
pub use svg::svg;
pub use tiling::{AreaMismatch, Tiling};

/// The most cells of a board, of a set of boards together, or of all pieces together.
pub const MAX_CELLS: usize = 1 << 22;
/// The most cells that the placements of all pieces may have together, if each fitted everywhere.
pub const MAX_ENTRIES: u64 = 1 << 27;
