//! Sets of items.

/// A set of items, by their places in the order. Secondary items come after all primary ones.
pub(crate) type Items = u128;

pub(crate) fn places(mut items: Items) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let place = (items != 0).then(|| items.trailing_zeros() as usize)?;
        items &= items - 1;
        Some(place)
    })
}
