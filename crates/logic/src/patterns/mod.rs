//! The techniques that need no chain, a file for each family.
//!
//! Each finds the step that the scale would take, so the order of its loops is part of the result.

pub(crate) mod bug;
mod deadly;
pub(crate) mod exclusion;
pub(crate) mod fish;
pub(crate) mod intersections;
mod locked;
pub(crate) mod loops;
pub(crate) mod singles;
pub(crate) mod subsets;
pub(crate) mod wings;

pub(crate) use deadly::{Deadly, Escape};
pub(crate) use locked::{LockedSet, Visit};
