//! Stating a tiling as an exact-cover problem.
//!
//! Each option is a *group* of placements that are taken together. For all tilings each group is one
//! placement, and for those that a symmetry maps to themselves it is an orbit of that symmetry.

use std::collections::{BTreeMap, BTreeSet};

use sudex_cover::{Bounds, BuildError, Builder, ItemId, Problem};

use crate::pieces::Piece;
use crate::tiling::Layout;

/// The problem of choosing among groups of placements, none of which overlaps itself. If each is one
/// placement, option `k` is group `k`.
pub(crate) fn problem(layout: &Layout, groups: &[Vec<usize>]) -> Result<Problem, BuildError> {
    let counted = counted_pieces(layout);
    let uses = |group: &[usize]| {
        let mut uses = BTreeMap::new();
        let pieces = group.iter().map(|&placement| layout.placements[placement].piece);
        pieces
            .filter(|&piece| counted[piece])
            .for_each(|piece| *uses.entry(piece).or_insert(0) += 1);
        uses
    };
    let mut groups: Vec<_> = groups.iter().map(|group| (group, uses(group))).collect();
    groups
        .retain(|(_, uses)| uses.iter().all(|(&it, &uses)| uses <= layout.pieces[it].copies.upper));
    let mut batches = vec![BTreeSet::new(); layout.pieces.len()];
    for (&piece, &uses) in groups.iter().flat_map(|(_, uses)| uses) {
        batches[piece].insert(uses);
    }

    // Every option needs a primary item. Secondary items are quicker wherever another one serves.
    let is_all_required = !layout.is_optional.contains(&true);
    let is_primary = |piece: usize| {
        counted[piece] && layout.pieces[piece].copies != Bounds { lower: 0, upper: 1 }
    };
    let has_primary = is_all_required || (0..layout.pieces.len()).all(is_primary);
    let mut builder = Problem::builder();
    // The cells come first, so that the order of the items is a sweep along the board.
    let mut cells = Vec::new();
    for (&cell, &is_optional) in layout.cells.iter().zip(&layout.is_optional) {
        let coordinates: Vec<_> =
            layout.grid.coordinates(cell).iter().map(i32::to_string).collect();
        cells.push(match (coordinates.join(","), is_optional) {
            (name, false) => builder.primary(name)?,
            (name, true) if has_primary => builder.secondary(name)?,
            (name, true) => builder.primary_within(name, 0..=1)?,
        });
    }
    let mut stocks = BTreeMap::new();
    for (index, piece) in layout.pieces.iter().enumerate().filter(|(index, _)| counted[*index]) {
        let Bounds { lower, upper } = piece.copies;
        if batches[index].iter().any(|&batch| batch > 1) {
            let items = weighted_stock(&mut builder, &piece.name, piece.copies, &batches[index])?;
            stocks.extend(batches[index].iter().map(|&batch| (index, batch)).zip(items));
        } else if is_primary(index) {
            stocks.insert((index, 1), builder.primary_within(&piece.name, lower..=upper)?);
        } else {
            stocks.insert((index, 1), builder.secondary(&piece.name)?);
        }
    }
    for (group, uses) in groups {
        let covered = group.iter().flat_map(|&placement| &layout.placements[placement].cells);
        let pieces = uses.into_iter().map(|batch| stocks[&batch]);
        builder.option_of(pieces.chain(covered.map(|&cell| cells[cell as usize])))?;
    }
    Ok(builder.build())
}

/// Whether each piece needs an item to count its copies. Such items slow a search, and there is no
/// need for one if the copies cannot run out, or if the area leaves no choice about their number.
fn counted_pieces(layout: &Layout) -> Vec<bool> {
    let area = layout.cells.len() as u64;
    let can_bind = |piece: &Piece| {
        let Bounds { lower, upper } = piece.copies;
        lower > 0 || (upper > 0 && u64::from(upper) < area / piece.areas()[0])
    };
    let mut counted: Vec<_> = layout.pieces.iter().map(can_bind).collect();
    let is_exact = layout.areas() == [area; 2] && !layout.is_optional.contains(&true);
    let commonest = (0..counted.len()).max_by_key(|&piece| layout.pieces[piece].copies.upper);
    if let Some(piece) = commonest.filter(|&it| is_exact && layout.pieces[it].copies.upper > 1) {
        counted[piece] = false;
    }
    counted
}

/// Items for a piece that options use in batches of these sizes, one item for each size.
///
/// An option can hold an item only once, so the batches of each size are counted apart. One more
/// option chooses how many there are of each. It takes that many *slots* of the size, and each slot
/// that it leaves is filled by an option that stands in for a batch, so that the item is always full.
fn weighted_stock(
    builder: &mut Builder,
    name: &str,
    copies: Bounds,
    sizes: &BTreeSet<u32>,
) -> Result<Vec<ItemId>, BuildError> {
    let mut items = Vec::new();
    // The slots that each choice takes, and the copies that they stand for.
    let mut choices = vec![(vec![builder.primary(name)?], 0)];
    for &size in sizes {
        let most = copies.upper / size;
        let item = builder.primary_within(format!("{name},x{size}"), most..=most)?;
        let mut slots = Vec::new();
        for slot in 0..most {
            let slot = builder.primary(format!("{name},x{size},{slot}"))?;
            builder.option_of([slot, item])?;
            slots.push(slot);
        }
        let is_last = sizes.last() == Some(&size);
        let extended = |(taken, used): (Vec<ItemId>, u32)| {
            let fewest = if is_last { copies.lower.saturating_sub(used).div_ceil(size) } else { 0 };
            let slots = &slots;
            (fewest..=(copies.upper - used) / size).map(move |count| {
                ([&taken, &slots[..count as usize]].concat(), used + count * size)
            })
        };
        choices = choices.into_iter().flat_map(extended).collect();
        items.push(item);
    }
    choices.into_iter().try_for_each(|(taken, _)| builder.option_of(taken).map(drop))?;
    Ok(items)
}
