//! Rows packed into bytes, so that typed records travel in the same buffers as text.
//!
//! A row is its slots one after another, and a slot is a tag, a length and that many bytes:
//!
//! ```text
//! | Stored | 8 | 07 00 00 00 00 00 00 00 | Stored | 81 | "..35...7." | Null | 0 |
//!   id                                     puzzle                      rating
//! ```

/// The bytes of a tag and a length.
const HEAD: usize = 5;

/// How to understand a slot's bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::FromRepr)]
#[repr(u8)]
pub(crate) enum Tag {
    /// No value, or one that was not decoded.
    Null,
    /// One byte.
    Bool,
    /// A little-endian `i64`.
    Integer,
    /// A little-endian `f64`.
    Float,
    /// UTF-8.
    Text,
    /// A digit for each cell, with 0 for a blank.
    Grid,
    /// A Parquet value or a row of a NumPy array, exactly as its file has it.
    Stored,
    /// The entries of a Parquet leaf that is inside a list or a struct.
    Nested,
}

/// What a row holds for one leaf of its schema.
#[derive(Clone, Copy, Debug)]
pub struct Slot<'a> {
    pub(crate) tag: Tag,
    pub(crate) bytes: &'a [u8],
}

impl<'a> Slot<'a> {
    pub(crate) const NULL: Self = Self { tag: Tag::Null, bytes: &[] };

    /// Takes the first slot off packed bytes.
    #[inline]
    pub(crate) fn take(packed: &mut &'a [u8]) -> Option<Self> {
        let (&[tag, len @ ..], rest) = packed.split_first_chunk::<HEAD>()?;
        let bytes;
        (bytes, *packed) = rest.split_at(u32::from_le_bytes(len) as usize);
        Some(Self { tag: Tag::from_repr(tag).expect("rows are packed by this module"), bytes })
    }

    #[inline]
    pub(crate) fn push(self, out: &mut Vec<u8>) {
        push(out, self.tag, self.bytes);
    }
}

/// The slots of packed bytes.
#[inline]
pub fn slots(mut packed: &[u8]) -> impl Iterator<Item = Slot<'_>> {
    std::iter::from_fn(move || Slot::take(&mut packed))
}

#[inline]
pub(crate) fn push(out: &mut Vec<u8>, tag: Tag, bytes: &[u8]) {
    out.extend_from_slice(&head(tag, bytes.len()));
    out.extend_from_slice(bytes);
}

/// Appends a slot of whatever `write` appends.
#[inline]
pub(crate) fn push_with<T>(
    out: &mut Vec<u8>,
    tag: Tag,
    write: impl FnOnce(&mut Vec<u8>) -> T,
) -> T {
    let start = out.len();
    out.extend_from_slice(&[0; HEAD]);
    let result = write(out);
    let head = head(tag, out.len() - start - HEAD);
    out[start..][..HEAD].copy_from_slice(&head);
    result
}

#[inline]
fn head(tag: Tag, len: usize) -> [u8; HEAD] {
    let [a, b, c, d] = u32::try_from(len).expect("readers limit a value's size").to_le_bytes();
    [tag as u8, a, b, c, d]
}
