//! Single values, whichever format they come from.

use std::borrow::Cow;
use std::io::Write;

use sudex_board::{MAX_SIZE, MIN_SIZE};

use super::slot::{self, Slot, Tag};
use crate::syntax::Field;

/// What stands for token 0 in an array of digits plus one, where it is no cell at all.
const PADDING: &str = "pad";

/// A value that is not a list or a struct. Dates, decimals and the like are text.
#[derive(Clone, Debug, PartialEq)]
pub enum Scalar<'a> {
    /// No value.
    Null,
    /// A truth value.
    Bool(bool),
    /// A whole number.
    Integer(i128),
    /// Widening would show 1.2 as 1.2000000476837158.
    Single(f32),
    /// A float of 64 bits.
    Double(f64),
    /// Text.
    Text(Cow<'a, str>),
}

impl<'a> Scalar<'a> {
    /// The value of a field. Lists, objects and whole numbers past 64 bits stay text.
    pub(crate) fn of_field(field: &'a Field) -> Self {
        let text = &*field.text;
        let double = || text.parse().ok().filter(|_| text.contains(['.', 'e', 'E']));
        match text {
            _ if !field.is_json => Self::Text(text.into()),
            "null" | "NaN" => Self::Null,
            "true" | "false" => Self::Bool(text == "true"),
            // Digits with a zero before them are a puzzle, not a number.
            _ if text.len() > 1 && text.starts_with('0') && double().is_none() => {
                Self::Text(text.into())
            }
            _ => (text.parse::<i64>().ok().map(|number| Self::Integer(number.into())))
                .or_else(|| double().map(Self::Double))
                .unwrap_or(Self::Text(text.into())),
        }
    }

    /// The values of a JSON list of numbers, strings and nulls.
    pub(crate) fn of_list(json: &str) -> Option<Vec<Scalar<'static>>> {
        let scalar = |value| match value {
            serde_json::Value::Null => Some(Scalar::Null),
            serde_json::Value::String(text) => Some(Scalar::Text(text.into())),
            number => (number.as_i64().map(|number| Scalar::Integer(number.into())))
                .or(number.as_f64().map(Scalar::Double)),
        };
        serde_json::from_str::<Vec<_>>(json).ok()?.into_iter().map(scalar).collect()
    }

    /// The value in a slot that [`Scalar::push`] made.
    pub(crate) fn of_slot(Slot { tag, bytes }: Slot<'a>) -> Self {
        match (tag, bytes.try_into()) {
            (Tag::Bool, _) => Self::Bool(bytes == [1]),
            (Tag::Integer, Ok(bytes)) => Self::Integer(i64::from_le_bytes(bytes).into()),
            (Tag::Float, Ok(bytes)) => Self::Double(f64::from_le_bytes(bytes)),
            (Tag::Text, _) => Self::Text(String::from_utf8_lossy(bytes)),
            _ => Self::Null,
        }
    }

    /// Appends the value as a slot.
    #[inline]
    pub(crate) fn push(&self, out: &mut Vec<u8>) {
        match *self {
            Self::Null => Slot::NULL.push(out),
            Self::Bool(truth) => slot::push(out, Tag::Bool, &[truth.into()]),
            Self::Integer(number) => match i64::try_from(number) {
                Ok(number) => slot::push(out, Tag::Integer, &number.to_le_bytes()),
                Err(_) => slot::push(out, Tag::Text, number.to_string().as_bytes()),
            },
            Self::Single(number) => Self::Double(number.into()).push(out),
            Self::Double(number) => slot::push(out, Tag::Float, &number.to_le_bytes()),
            Self::Text(ref text) => slot::push(out, Tag::Text, text.as_bytes()),
        }
    }

    /// The value as a number, with NaN for none.
    pub fn number(&self) -> f64 {
        match *self {
            Self::Bool(truth) => truth.into(),
            Self::Integer(number) => number as f64,
            Self::Single(number) => number.into(),
            Self::Double(number) => number,
            Self::Null | Self::Text(_) => f64::NAN,
        }
    }

    /// The cell that a token of an array of digits plus one stands for.
    pub(crate) fn less_one(self) -> Self {
        match self {
            Self::Integer(..=0) => Self::Text(PADDING.into()),
            Self::Integer(token) => Self::Integer(token - 1),
            Self::Single(_) | Self::Double(_) if self.number().fract() == 0.0 => {
                Self::Integer(self.number() as i128).less_one()
            }
            other => other,
        }
    }

    /// The token for a cell.
    pub(crate) fn plus_one(self) -> Self {
        match self {
            Self::Integer(digit) => Self::Integer(digit + 1),
            Self::Text(text) if text == PADDING => Self::Integer(0),
            other => other,
        }
    }

    pub(crate) fn into_field(self) -> Field<'a> {
        match self {
            Self::Text(text) => Field::text(text),
            _ if self.number().is_infinite() => Field::text(self.number().to_string()),
            _ => json_field(|out| self.write_json(out)),
        }
    }

    /// JSON has no NaN, which becomes `null`, and no infinity, which becomes a string.
    pub(crate) fn write_json(&self, out: &mut Vec<u8>) {
        let written = match self {
            Self::Null => out.write_all(b"null").map_err(serde_json::Error::io),
            Self::Bool(truth) => serde_json::to_writer(out, truth),
            Self::Integer(number) => serde_json::to_writer(out, number),
            Self::Text(text) => serde_json::to_writer(out, text),
            _ if self.number().is_infinite() => {
                serde_json::to_writer(out, &self.number().to_string())
            }
            Self::Single(number) => serde_json::to_writer(out, number),
            Self::Double(number) => serde_json::to_writer(out, number),
        };
        written.expect("a vector takes any write");
    }
}

/// Whether some grid has this many cells.
pub fn is_cell_count(count: usize) -> bool {
    (MIN_SIZE..=MAX_SIZE).any(|size| size * size == count)
}

/// A field of the JSON that `write` appends.
pub(crate) fn json_field(write: impl FnOnce(&mut Vec<u8>)) -> Field<'static> {
    let mut json = Vec::new();
    write(&mut json);
    Field { text: String::from_utf8(json).expect("JSON is UTF-8").into(), is_json: true }
}

/// Appends items between brackets, with commas between them.
pub(crate) fn write_joined<T>(
    out: &mut Vec<u8>,
    [open, close]: &[u8; 2],
    items: impl IntoIterator<Item = T>,
    mut write: impl FnMut(&mut Vec<u8>, T),
) {
    out.push(*open);
    for (index, item) in items.into_iter().enumerate() {
        out.extend((index > 0).then_some(b','));
        write(out, item);
    }
    out.push(*close);
}

/// The narrowest type that holds every value of a column whose file gives it no type.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Inferred {
    #[default]
    Null,
    Bool,
    /// Whole numbers that a double holds exactly.
    Integer,
    /// Whole numbers, some of which a double would round.
    LongInteger,
    Float,
    Text,
}

impl Inferred {
    /// The type that holds this slot's value too.
    pub(crate) fn with(self, slot: Slot) -> Self {
        let own = match slot.tag {
            Tag::Null => return self,
            Tag::Bool => Self::Bool,
            Tag::Integer if Scalar::of_slot(slot).number().abs() < 2f64.powi(53) => Self::Integer,
            Tag::Integer => Self::LongInteger,
            Tag::Float => Self::Float,
            _ => Self::Text,
        };
        match (self, own) {
            _ if self == own => own,
            (Self::Null, _) => own,
            (Self::Integer, wider @ (Self::LongInteger | Self::Float))
            | (wider @ (Self::LongInteger | Self::Float), Self::Integer) => wider,
            _ => Self::Text,
        }
    }
}
