//! Masks: a yes or a no for each cell. They move with the cells, and are not relabelled.

use sudex_board::{Shape, Transform};

/// The image of a text that has a truth value for each cell, and otherwise only punctuation.
pub(super) fn moved(text: &str, shape: &Shape, transform: &Transform) -> Option<String> {
    const VALUES: [&str; 8] = ["0.0", "1.0", "0", "1", "true", "false", "True", "False"];
    let is_punctuation = |c: char| c.is_whitespace() || ",;[]()".contains(c);

    // Each value, with the punctuation before it.
    let mut cells = Vec::new();
    let mut rest = text;
    let end = loop {
        let past_gap = rest.trim_start_matches(is_punctuation);
        if past_gap.is_empty() {
            break rest;
        }
        let value = VALUES.into_iter().find(|value| past_gap.starts_with(value))?;
        cells.push((&rest[..rest.len() - past_gap.len()], value));
        rest = &past_gap[value.len()..];
    };
    (cells.len() == shape.cell_count()).then(|| {
        let image = cells.iter().zip(transform.origins());
        image.flat_map(|(&(gap, _), origin)| [gap, cells[origin].1]).chain([end]).collect()
    })
}
