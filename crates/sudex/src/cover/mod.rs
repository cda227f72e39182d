//! General exact cover: the model, solvers by name, and searches that use every core.

mod reduction;
mod registry;

pub use reduction::Reduction;
pub use registry::{Engine, Registry};
pub use sudex_cover::*;
