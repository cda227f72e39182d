//! The type of a NumPy array's rows, and the values in them.

use std::fmt::{self, Write};

use half::f16;

use crate::columnar::scalar::{Scalar, write_joined};
use crate::text::decode;

/// What each record has in an array.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Array {
    pub(super) item: Item,
    /// The array's shape without its first axis.
    pub(super) shape: Vec<usize>,
}

/// A data type, which NumPy spells as in `<i4` or `<U81`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Item {
    spelling: String,
    kind: u8,
    /// In bytes.
    pub(super) size: usize,
    is_big_endian: bool,
}

impl Item {
    /// `None` for Python objects, and for anything else that has no size.
    pub(super) fn parse(spelling: &str) -> Option<Self> {
        let [order @ (b'<' | b'>' | b'|'), kind, ..] = *spelling.as_bytes() else { return None };
        // A unit follows the size of a date, as in `<M8[ns]`.
        let count: u32 = spelling.get(2..)?.split('[').next()?.parse().ok()?;
        let size = count as usize * if kind == b'U' { 4 } else { 1 };
        let item = Self { spelling: spelling.into(), kind, size, is_big_endian: order == b'>' };
        (kind != b'O' && size > 0).then_some(item)
    }

    pub(super) fn known(spelling: &str) -> Self {
        Self::parse(spelling).expect("a type that NumPy has")
    }

    fn is_integer(&self) -> bool {
        matches!(self.kind, b'i' | b'u') && self.size <= 8
    }

    pub(super) fn is_number(&self) -> bool {
        self.is_integer() || (self.kind == b'f' && matches!(self.size, 2 | 4 | 8))
    }

    pub(super) fn is_text(&self) -> bool {
        matches!(self.kind, b'U' | b'S')
    }

    /// Up to eight bytes as an unsigned number.
    #[inline]
    fn bits(&self, bytes: &[u8]) -> u64 {
        let append = |bits: u64, byte: &u8| bits << 8 | u64::from(*byte);
        if self.is_big_endian {
            bytes.iter().fold(0, append)
        } else {
            bytes.iter().rfold(0, append)
        }
    }

    fn push_bits(&self, out: &mut Vec<u8>, bits: u64, size: usize) {
        match self.is_big_endian {
            true => out.extend_from_slice(&bits.to_be_bytes()[8 - size..]),
            false => out.extend_from_slice(&bits.to_le_bytes()[..size]),
        }
    }

    #[inline]
    pub(super) fn read<'a>(&self, bytes: &'a [u8]) -> Scalar<'a> {
        match (self.kind, self.size) {
            (b'b', 1) => Scalar::Bool(bytes != [0]),
            (b'u', ..=8) => Scalar::Integer(self.bits(bytes).into()),
            (b'i' | b'M' | b'm', ..=8) => {
                let unused = 64 - 8 * self.size;
                Scalar::Integer(((self.bits(bytes) << unused) as i64 >> unused).into())
            }
            (b'f', 2) => Scalar::Single(f16::from_bits(self.bits(bytes) as u16).into()),
            (b'f', 4) => Scalar::Single(f32::from_bits(self.bits(bytes) as u32)),
            (b'f', 8) => Scalar::Double(f64::from_bits(self.bits(bytes))),
            _ => Scalar::Text(self.read_text(bytes)),
        }
    }

    /// Text is padded with zeros. Any other type shows its bytes in hexadecimal.
    fn read_text<'a>(&self, bytes: &'a [u8]) -> std::borrow::Cow<'a, str> {
        match self.kind {
            b'S' => {
                decode(&bytes[..bytes.iter().rposition(|&byte| byte != 0).map_or(0, |at| at + 1)])
            }
            b'U' => {
                let character = |code| char::from_u32(self.bits(code) as u32).unwrap_or('\u{fffd}');
                let mut text: String = bytes.chunks(4).map(character).collect();
                text.truncate(text.trim_end_matches('\0').len());
                text.into()
            }
            _ => (bytes.iter())
                .fold(String::new(), |mut text, byte| {
                    let _ = write!(text, "{byte:02x}");
                    text
                })
                .into(),
        }
    }

    /// Appends a value, if the type can hold it. No value is zero, NaN or the empty text.
    pub(super) fn write(&self, out: &mut Vec<u8>, value: &Scalar) -> Option<()> {
        let start = out.len();
        match (self.kind, value) {
            (b'f', Scalar::Text(_)) => return None,
            (b'f', _) if self.size == 2 => {
                self.push_bits(out, f16::from_f64(value.number()).to_bits().into(), 2)
            }
            (b'f', _) if self.size == 4 => {
                self.push_bits(out, (value.number() as f32).to_bits().into(), 4)
            }
            (b'f', _) if self.size == 8 => self.push_bits(out, value.number().to_bits(), 8),
            (_, Scalar::Null) => {}
            (b'b', &Scalar::Bool(truth)) => out.push(truth.into()),
            (_, &Scalar::Integer(number)) if self.is_integer() => {
                self.push_bits(out, number as u64, self.size);
                (self.read(&out[start..]) == *value).then_some(())?;
            }
            (b'S', _) => out.extend_from_slice(value.clone().into_field().text.as_bytes()),
            (b'U', _) => (value.clone().into_field().text.chars())
                .for_each(|character| self.push_bits(out, u32::from(character).into(), 4)),
            _ => return None,
        }
        (out.len() <= start + self.size).then(|| out.resize(start + self.size, 0))
    }
}

impl fmt::Display for Item {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.spelling)
    }
}

impl Array {
    /// The number of values that a record has.
    pub(crate) fn len(&self) -> usize {
        self.shape.iter().fold(1, |len, &axis| len.saturating_mul(axis))
    }

    /// The number of bytes that a record has.
    pub(super) fn row_size(&self) -> usize {
        self.len().saturating_mul(self.item.size)
    }

    /// The values in a record's bytes, row by row.
    #[inline]
    pub(crate) fn values<'a>(&self, bytes: &'a [u8]) -> impl Iterator<Item = Scalar<'a>> {
        bytes.chunks_exact(self.item.size).map(|bytes| self.item.read(bytes))
    }

    /// Reads 81 small whole numbers, or nine rows of nine.
    #[inline]
    pub(crate) fn read_nine(&self, bytes: &[u8], numbers: &mut [u8; 81]) -> Option<()> {
        let is_nine = matches!(self.shape[..], [81] | [9, 9]) && bytes.len() == 81 * self.item.size;
        (is_nine && self.item.is_integer()).then_some(())?;
        if let Ok(bytes) = bytes.try_into() {
            *numbers = bytes;
            return Some(());
        }
        for (number, bytes) in numbers.iter_mut().zip(bytes.chunks_exact(self.item.size)) {
            *number = self.item.bits(bytes).try_into().ok()?;
        }
        Some(())
    }

    pub(crate) fn is_list(&self) -> bool {
        !self.shape.is_empty()
    }

    /// Appends a record's `old` bytes, with a new value wherever `values` has one.
    pub(crate) fn rewrite(
        &self,
        out: &mut Vec<u8>,
        old: &[u8],
        values: &[Option<Scalar>],
    ) -> Option<()> {
        for (old, value) in old.chunks_exact(self.item.size).zip(values) {
            match value {
                Some(value) => self.item.write(out, value)?,
                None => out.extend_from_slice(old),
            }
        }
        Some(())
    }

    /// Appends a record's values as nested lists, without any axis of length 1.
    pub(crate) fn write_json(&self, out: &mut Vec<u8>, values: &[Scalar]) {
        fn nest(out: &mut Vec<u8>, shape: &[usize], values: &[Scalar]) {
            match shape {
                [] => values[0].write_json(out),
                [1, inner @ ..] => nest(out, inner, values),
                [axis, inner @ ..] => {
                    let parts = values.chunks(values.len() / axis);
                    write_joined(out, b"[]", parts, |out, part| nest(out, inner, part));
                }
            }
        }
        nest(out, &self.shape, values);
    }
}
