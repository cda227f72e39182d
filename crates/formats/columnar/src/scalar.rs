//! Single values, whichever format they come from.

use std::borrow::Cow;

/// A value that is not a list or a struct. Dates, decimals and the like are text.
#[derive(Clone, Debug, PartialEq)]
pub enum Scalar<'a> {
    /// No value.
    Null,
    /// A truth value.
    Bool(bool),
    /// A whole number.
    Integer(i128),
    /// A float of 32 bits or fewer. Widening would show 1.2 as 1.2000000476837158.
    Single(f32),
    /// A float of 64 bits.
    Double(f64),
    /// Text.
    Text(Cow<'a, str>),
}

impl<'a> Scalar<'a> {
    /// The value of JSON that is not a string. Lists, objects and whole numbers past 64 bits stay
    /// text.
    pub fn of_json(json: &'a str) -> Self {
        let double = || json.parse().ok().filter(|_| json.contains(['.', 'e', 'E']));
        match json {
            "null" | "NaN" => Self::Null,
            "true" | "false" => Self::Bool(json == "true"),
            // Digits with a zero before them are a puzzle, not a number.
            _ if json.len() > 1 && json.starts_with('0') && double().is_none() => {
                Self::Text(json.into())
            }
            _ => (json.parse::<i64>().ok().map(|number| Self::Integer(number.into())))
                .or_else(|| double().map(Self::Double))
                .unwrap_or(Self::Text(json.into())),
        }
    }

    /// The value as a number, with NaN for none.
    pub(crate) fn number(&self) -> f64 {
        match *self {
            Self::Integer(number) => number as f64,
            Self::Single(number) => number.into(),
            Self::Double(number) => number,
            Self::Null | Self::Bool(_) | Self::Text(_) => f64::NAN,
        }
    }

    /// Appends the value as JSON. That has no NaN, which becomes `null`, and no infinity, which
    /// becomes a string.
    pub(crate) fn write_json(&self, out: &mut Vec<u8>) {
        let written = match self {
            Self::Null => serde_json::to_writer(out, &()),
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

/// The narrowest type that holds every value of a column whose file gives it none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Kind {
    /// There is no value.
    #[default]
    Null,
    /// Truth values.
    Bool,
    /// Whole numbers that a double holds exactly.
    Integer,
    /// Whole numbers, some of which a double would round.
    LongInteger,
    /// Numbers.
    Float,
    /// Anything else.
    Text,
}

impl Kind {
    /// The kind that holds this value too.
    #[inline]
    #[must_use]
    pub fn with(self, value: &Scalar) -> Self {
        let own = match value {
            Scalar::Null => return self,
            Scalar::Bool(_) => Self::Bool,
            Scalar::Integer(number) if number.unsigned_abs() < 1 << 53 => Self::Integer,
            Scalar::Integer(_) => Self::LongInteger,
            Scalar::Single(_) | Scalar::Double(_) => Self::Float,
            Scalar::Text(_) => Self::Text,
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
