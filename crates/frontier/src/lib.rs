//! Counts exact covers by dynamic programming over a frontier of items.
