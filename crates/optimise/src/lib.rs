//! Finds one exact cover quickly, or one of least cost.
