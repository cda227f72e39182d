//! A finished run: its stored form, and the statistics and rankings derived from it.

pub(crate) mod machine;
pub(crate) mod saved;
pub(crate) mod standings;
pub(crate) mod stats;
