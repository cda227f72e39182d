//! What the bytes of a Parquet value mean.

use base64::prelude::{BASE64_STANDARD, Engine};
use chrono::DateTime;
use num_bigint::BigInt;
use parquet::basic::{
    ConvertedType as Converted, LogicalType as Logical, TimeUnit, Type as Physical,
};
use parquet::schema::types::ColumnDescriptor;

use crate::columnar::scalar::Scalar;
use crate::text::decode;

/// The Julian day of 1 January 1970.
const UNIX_EPOCH_DAY: i64 = 2_440_588;
const SECONDS_PER_DAY: i64 = 86_400;

/// A leaf's annotation, whether the file gives it in the old way or the new.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Meaning {
    Plain,
    Text,
    Unsigned,
    Decimal {
        scale: i32,
    },
    Date,
    /// `digits` is the number of decimal places of a second.
    Time {
        digits: u32,
    },
    Timestamp {
        digits: u32,
        is_utc: bool,
    },
    Uuid,
    Half,
}

#[inline]
pub(super) fn meaning(leaf: &ColumnDescriptor) -> Meaning {
    let digits = |unit: &TimeUnit| match unit {
        TimeUnit::MILLIS => 3,
        TimeUnit::MICROS => 6,
        TimeUnit::NANOS => 9,
    };
    match (leaf.logical_type_ref(), leaf.converted_type()) {
        (Some(Logical::Time(time)), _) => Meaning::Time { digits: digits(&time.unit) },
        (Some(Logical::Timestamp(time)), _) => {
            Meaning::Timestamp { digits: digits(&time.unit), is_utc: time.is_adjusted_to_u_t_c }
        }
        (Some(Logical::Uuid), _) => Meaning::Uuid,
        (Some(Logical::Float16), _) => Meaning::Half,
        (_, Converted::UTF8 | Converted::ENUM | Converted::JSON) => Meaning::Text,
        (_, Converted::UINT_8 | Converted::UINT_16 | Converted::UINT_32 | Converted::UINT_64) => {
            Meaning::Unsigned
        }
        (_, Converted::DECIMAL) => Meaning::Decimal { scale: leaf.type_scale() },
        (_, Converted::DATE) => Meaning::Date,
        (_, Converted::TIME_MILLIS) => Meaning::Time { digits: 3 },
        (_, Converted::TIME_MICROS) => Meaning::Time { digits: 6 },
        (_, Converted::TIMESTAMP_MILLIS) => Meaning::Timestamp { digits: 3, is_utc: true },
        (_, Converted::TIMESTAMP_MICROS) => Meaning::Timestamp { digits: 6, is_utc: true },
        _ => Meaning::Plain,
    }
}

/// Older writers store text without saying that it is.
pub(super) fn is_text(leaf: &ColumnDescriptor) -> bool {
    leaf.physical_type() == Physical::BYTE_ARRAY
        && matches!(meaning(leaf), Meaning::Text | Meaning::Plain)
}

#[inline]
pub(super) fn is_integer(leaf: &ColumnDescriptor) -> bool {
    matches!(leaf.physical_type(), Physical::INT32 | Physical::INT64)
        && matches!(meaning(leaf), Meaning::Plain | Meaning::Unsigned)
}

/// The value of a leaf's bytes.
pub(super) fn read<'a>(leaf: &ColumnDescriptor, bytes: &'a [u8]) -> Scalar<'a> {
    let meaning = meaning(leaf);
    match leaf.physical_type() {
        Physical::BOOLEAN => Scalar::Bool(bytes == [1]),
        Physical::INT32 if meaning == Meaning::Unsigned => {
            Scalar::Integer(u32::from_le_bytes(array(bytes)).into())
        }
        Physical::INT64 if meaning == Meaning::Unsigned => {
            Scalar::Integer(u64::from_le_bytes(array(bytes)).into())
        }
        Physical::INT32 => integer(meaning, i32::from_le_bytes(array(bytes)).into()),
        Physical::INT64 => integer(meaning, i64::from_le_bytes(array(bytes))),
        Physical::INT96 => {
            let day = i64::from(i32::from_le_bytes(array(&bytes[8..]))) - UNIX_EPOCH_DAY;
            let nanoseconds = i64::from_le_bytes(array(bytes));
            let digits = if nanoseconds % 1_000_000 == 0 { 3 } else { 9 };
            let time =
                moment(day * SECONDS_PER_DAY, nanoseconds / 10i64.pow(9 - digits), digits, "%F %T");
            time.map_or(Scalar::Null, |time| Scalar::Text((time + " +00:00").into()))
        }
        Physical::FLOAT => Scalar::Single(f32::from_le_bytes(array(bytes))),
        Physical::DOUBLE => Scalar::Double(f64::from_le_bytes(array(bytes))),
        Physical::BYTE_ARRAY | Physical::FIXED_LEN_BYTE_ARRAY => binary(meaning, bytes),
    }
}

/// Appends the bytes of a value, if the leaf is one of text or plain numbers and can hold it.
pub(super) fn write(leaf: &ColumnDescriptor, out: &mut Vec<u8>, value: &Scalar) -> Option<()> {
    let is_exact = |number: i128| number.unsigned_abs() < 1 << 53;
    match (leaf.physical_type(), value) {
        (Physical::BOOLEAN, &Scalar::Bool(truth)) => out.push(truth.into()),
        (Physical::INT32, &Scalar::Integer(number)) if is_integer(leaf) => {
            out.extend(i32::try_from(number).ok()?.to_le_bytes())
        }
        (Physical::INT64, &Scalar::Integer(number)) if is_integer(leaf) => {
            out.extend(i64::try_from(number).ok()?.to_le_bytes())
        }
        (Physical::FLOAT | Physical::DOUBLE, Scalar::Text(_) | Scalar::Bool(_)) => return None,
        (Physical::FLOAT | Physical::DOUBLE, &Scalar::Integer(number)) if !is_exact(number) => {
            return None;
        }
        (Physical::FLOAT, _) => out.extend((value.number() as f32).to_le_bytes()),
        (Physical::DOUBLE, _) => out.extend(value.number().to_le_bytes()),
        _ if is_text(leaf) => {
            out.extend_from_slice(value.clone().into_field().content().as_bytes())
        }
        (Physical::FIXED_LEN_BYTE_ARRAY, Scalar::Text(text))
            if meaning(leaf) == Meaning::Plain && text.len() == leaf.type_length() as usize =>
        {
            out.extend_from_slice(text.as_bytes())
        }
        _ => return None,
    }
    Some(())
}

pub(super) fn array<const N: usize>(bytes: &[u8]) -> [u8; N] {
    *bytes.first_chunk().expect("a value has its type's width")
}

/// A time that no calendar reaches stays a number.
fn integer(meaning: Meaning, number: i64) -> Scalar<'static> {
    let text = match meaning {
        Meaning::Decimal { scale } => Some(decimal(&number.into(), scale)),
        Meaning::Date => {
            (number.checked_mul(SECONDS_PER_DAY).and_then(DateTime::from_timestamp_secs))
                .map(|day| day.format("%F").to_string())
        }
        Meaning::Time { digits } => moment(0, number, digits, "%T"),
        Meaning::Timestamp { digits, is_utc } => moment(0, number, digits, "%F %T")
            .map(|time| time + if is_utc { " +00:00" } else { "" }),
        _ => None,
    };
    text.map_or(Scalar::Integer(number.into()), |text| Scalar::Text(text.into()))
}

/// The moment that is `count` units after `start` seconds from the epoch, with its fraction.
fn moment(start: i64, count: i64, digits: u32, format: &str) -> Option<String> {
    let per_second = 10i64.pow(digits);
    let time = DateTime::from_timestamp_secs(start + count.div_euclid(per_second))?;
    Some(format!("{}.{:02$}", time.format(format), count.rem_euclid(per_second), digits as usize))
}

fn decimal(unscaled: &BigInt, scale: i32) -> String {
    // No decimal type has so many places, and a damaged file must not ask for a billion zeros.
    let scale = scale.clamp(0, 1000) as usize;
    let digits = format!("{:0>1$}", unscaled.magnitude().to_string(), scale + 1);
    let (whole, fraction) = digits.split_at(digits.len() - scale);
    let sign = if *unscaled < BigInt::ZERO { "-" } else { "" };
    format!("{sign}{whole}{}{fraction}", if scale > 0 { "." } else { "" })
}

pub(super) fn is_blob(bytes: &[u8]) -> bool {
    bytes.iter().any(|byte| byte.is_ascii_control() && !byte.is_ascii_whitespace())
}

/// Bytes that are not text, such as an image's, are shown in Base64.
fn binary(meaning: Meaning, bytes: &[u8]) -> Scalar<'_> {
    Scalar::Text(match (meaning, bytes.len()) {
        (Meaning::Half, 2) => return Scalar::Single(half::f16::from_le_bytes(array(bytes)).into()),
        (Meaning::Decimal { scale }, _) => {
            decimal(&BigInt::from_signed_bytes_be(bytes), scale).into()
        }
        (Meaning::Uuid, 16) => {
            let hex = format!("{:032x}", u128::from_be_bytes(array(bytes)));
            [&hex[..8], &hex[8..12], &hex[12..16], &hex[16..20], &hex[20..]].join("-").into()
        }
        (Meaning::Plain, _) if is_blob(bytes) => BASE64_STANDARD.encode(bytes).into(),
        _ => decode(bytes),
    })
}
