//! The symmetries of an exact-cover problem, found from its matrix alone.
//!
//! A *symmetry* renames the items, and the colours of each, so that bounds are kept and the options
//! become each other. It maps solutions to solutions. Costs play no part.
//!
//! The method is individualisation and refinement. Items and options are labelled with a hash of
//! their neighbours' labels until no class of equal labels splits any more. Then one option of a
//! class is singled out, on one side, and another of that class on the other, and so on until the
//! two sides' labels pair everything off. Hashes only propose: every pairing is checked against the
//! matrix, so a collision or too small a budget can cost a symmetry but never yield a false one.
//!
//! ```
//! use sudex_cover::{Instance, Meter, OptionId, Scope};
//! use sudex_symmetry::Graph;
//!
//! let instance: Instance = "a b c \n a b \n b c \n a \n c".parse()?;
//! let graph = Graph::new(instance.problem());
//! let meter = &mut Meter::default();
//! let symmetries = graph.generators(&graph.labels(Scope::ALL, meter)?, meter);
//! assert_eq!(symmetries[0].image(OptionId::new(0)), OptionId::new(1));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod check;
mod generators;
mod graph;
mod labels;
mod orbits;

pub use check::Symmetry;
pub use graph::Graph;
pub use labels::Labels;
pub use orbits::Orbits;
