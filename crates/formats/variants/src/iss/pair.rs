//! Relations that ISS has no item for, such as a ratio of 3, as its general `Pair` item.
//!
//! That item has a table of the allowed digits, and a name. sudex reads one only if it has a name
//! that sudex writes, and the table to match.

use sudex_board::{Constraint, Relation};

/// The table and the name, as two arguments.
pub(super) fn arguments(relation: Relation, is_negated: bool, size: usize) -> String {
    let negation = if is_negated { "not-" } else { "" };
    let name = match relation {
        Relation::Difference(difference) => format!("difference-{difference}"),
        Relation::Ratio(ratio) => format!("ratio-{ratio}"),
        Relation::Total(total) => format!("total-{total}"),
        Relation::Greater => "greater".into(),
    };
    format!("{}~_{negation}{name}", table(relation, is_negated, size))
}

/// The constraint that an item with this table and name puts on two cells.
pub(super) fn constraint(
    key: &str,
    name: &str,
    cells: [u16; 2],
    size: usize,
) -> Option<Constraint> {
    let name = name.strip_prefix('_')?;
    let is_negated = name.starts_with("not-");
    let name = name.strip_prefix("not-").unwrap_or(name);
    let relation = match name.split_once('-') {
        Some(("difference", difference)) => Relation::Difference(difference.parse().ok()?),
        Some(("ratio", ratio)) => Relation::Ratio(ratio.parse().ok()?),
        Some(("total", total)) => Relation::Total(total.parse().ok()?),
        None if name == "greater" => Relation::Greater,
        _ => return None,
    };
    (key == table(relation, is_negated, size)).then_some(match is_negated {
        true => Constraint::NotPair { cells, relation },
        false => Constraint::Pair { cells, relation },
    })
}

/// A bit for each two digits, six to a character with the first lowest, and no zeros at the end.
fn table(relation: Relation, is_negated: bool, size: usize) -> String {
    const SYMBOLS: &[u8; 64] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_";
    let digits = || 1..=size as u8;
    let allowed: Vec<_> = digits()
        .flat_map(|first| digits().map(move |second| relation.holds(first, second) != is_negated))
        .collect();
    let sextet = |bits: &[bool]| bits.iter().rfold(0, |sextet, &bit| 2 * sextet + usize::from(bit));
    let table: String = allowed.chunks(6).map(|bits| char::from(SYMBOLS[sextet(bits)])).collect();
    table.trim_end_matches('A').into()
}
