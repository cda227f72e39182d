//! NumPy's data types, and their values in Arrow's.

use std::io;
use std::sync::Arc;

use arrow_array::{ArrayRef, BinaryArray, BooleanArray, Int64Array, StringArray, make_array};
use arrow_buffer::{Buffer, MutableBuffer};
use arrow_data::ArrayData;
use arrow_schema::{ArrowError, DataType, TimeUnit};
use chrono::NaiveDate;
use npyz::{Endianness, TimeUnits, TypeChar, TypeStr};

use crate::error::invalid;

/// What stands for a missing date or duration.
pub(super) const NOT_A_TIME: i64 = i64::MIN;

/// A type such as `<i4` or `<U81`, whose values take at least one byte.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Dtype {
    pub(super) spelling: TypeStr,
    /// In bytes.
    pub(super) size: usize,
}

impl Dtype {
    /// `None` for Python objects, and for anything else that has no size.
    pub(super) fn new(spelling: TypeStr) -> Option<Self> {
        let size =
            spelling.num_bytes().filter(|&size| size > 0 && !spelling.uses_pickled_array())?;
        Some(Self { spelling, size })
    }

    /// The type with this spelling, less its byte order, as this machine stores it.
    pub(super) fn native(spelling: &str) -> Self {
        let is_bytewise = spelling.starts_with('S') || ["b1", "i1", "u1"].contains(&spelling);
        let order = if is_bytewise { "|" } else { Endianness::of_machine().to_str() };
        let spelling = format!("{order}{spelling}").parse().ok();
        spelling.and_then(Self::new).expect("a type that NumPy has")
    }

    /// The type that holds the same bytes as one of Arrow's, if there is one.
    pub(super) fn of(data_type: &DataType) -> Option<Self> {
        let unit_of = |unit: &TimeUnit| match unit {
            TimeUnit::Second => "s",
            TimeUnit::Millisecond => "ms",
            TimeUnit::Microsecond => "us",
            TimeUnit::Nanosecond => "ns",
        };
        let size = data_type.primitive_width();
        Some(Self::native(&match data_type {
            DataType::Boolean => "b1".into(),
            DataType::Date32 => "M8[D]".into(),
            DataType::Date64 => "M8[ms]".into(),
            DataType::Timestamp(unit, _) => format!("M8[{}]", unit_of(unit)),
            DataType::Duration(unit) => format!("m8[{}]", unit_of(unit)),
            _ if data_type.is_signed_integer() => format!("i{}", size?),
            _ if data_type.is_unsigned_integer() => format!("u{}", size?),
            _ if data_type.is_floating() => format!("f{}", size?),
            _ => return None,
        }))
    }

    pub(super) fn is_text(&self) -> bool {
        matches!(self.spelling.type_char(), TypeChar::UnicodeStr | TypeChar::ByteStr)
    }

    /// The type in Arrow. One that has no counterpart there is carried as its bytes.
    pub(super) fn data_type(&self) -> DataType {
        use TimeUnits::{Day, Month, Week, Year};

        let unit = self.spelling.time_units();
        match (self.spelling.type_char(), self.size, unit.and_then(in_arrow)) {
            (TypeChar::Bool, 1, _) => DataType::Boolean,
            (TypeChar::Int, 1, _) => DataType::Int8,
            (TypeChar::Int, 2, _) => DataType::Int16,
            (TypeChar::Int, 4, _) => DataType::Int32,
            (TypeChar::Int, 8, _) => DataType::Int64,
            (TypeChar::Uint, 1, _) => DataType::UInt8,
            (TypeChar::Uint, 2, _) => DataType::UInt16,
            (TypeChar::Uint, 4, _) => DataType::UInt32,
            (TypeChar::Uint, 8, _) => DataType::UInt64,
            (TypeChar::Float, 2, _) => DataType::Float16,
            (TypeChar::Float, 4, _) => DataType::Float32,
            (TypeChar::Float, 8, _) => DataType::Float64,
            (TypeChar::UnicodeStr, ..) => DataType::Utf8,
            (TypeChar::ByteStr, ..) => DataType::Binary,
            (TypeChar::DateTime, ..) if matches!(unit, Some(Year | Month | Week | Day)) => {
                DataType::Date32
            }
            (TypeChar::DateTime, _, Some((unit, _))) => DataType::Timestamp(unit, None),
            (TypeChar::TimeDelta, _, Some((unit, _))) => DataType::Duration(unit),
            _ => DataType::FixedSizeBinary(self.size as i32),
        }
    }

    /// Turns values from this machine's byte order to the type's, or back.
    pub(super) fn swap_if_foreign(&self, bytes: &mut [u8]) {
        let order = self.spelling.endianness();
        let word = match self.data_type() {
            _ if order == Endianness::of_machine() || order == Endianness::Irrelevant => return,
            DataType::FixedSizeBinary(_) | DataType::Binary => return,
            DataType::Utf8 => 4,
            _ => self.size,
        };
        bytes.chunks_exact_mut(word).for_each(<[u8]>::reverse);
    }

    /// The values in some bytes.
    pub(super) fn decode(&self, bytes: &[u8]) -> io::Result<ArrayRef> {
        let mut aligned = MutableBuffer::new(bytes.len());
        aligned.extend_from_slice(bytes);
        self.swap_if_foreign(&mut aligned);
        self.decode_native(aligned.into()).map_err(|error| invalid(error.to_string()))
    }

    fn decode_native(&self, bytes: Buffer) -> Result<ArrayRef, ArrowError> {
        let values = bytes.chunks_exact(self.size);
        Ok(match self.data_type() {
            DataType::Boolean => {
                Arc::new(values.map(|it| Some(it != [0])).collect::<BooleanArray>())
            }
            DataType::Binary => Arc::new(BinaryArray::from_iter_values(values.map(unpadded))),
            DataType::Utf8 => {
                let character = |&code| char::from_u32(code).unwrap_or(char::REPLACEMENT_CHARACTER);
                let texts = bytes.typed_data::<u32>().chunks_exact(self.size / 4);
                let texts =
                    texts.map(|codes| unpadded(codes).iter().map(character).collect::<String>());
                Arc::new(StringArray::from_iter_values(texts))
            }
            data_type if data_type.is_temporal() => {
                let time = |&count| match count {
                    NOT_A_TIME => Ok(None),
                    _ => self.in_arrow_units(count).map(Some).ok_or_else(|| {
                        ArrowError::CastError(format!(
                            "{count} is out of range for {}",
                            self.spelling
                        ))
                    }),
                };
                let times: Int64Array =
                    bytes.typed_data().iter().map(time).collect::<Result<_, _>>()?;
                arrow_cast::cast(&times, &data_type)?
            }
            data_type => {
                let data = ArrayData::builder(data_type).len(values.len());
                make_array(data.add_buffer(bytes).build()?)
            }
        })
    }

    /// A time in the unit of [`data_type`](Self::data_type).
    fn in_arrow_units(&self, count: i64) -> Option<i64> {
        let unit = self.spelling.time_units()?;
        let first_of_month = |months: i64| {
            let year = i32::try_from(months.div_euclid(12)).ok()?.checked_add(1970)?;
            let day = NaiveDate::from_ymd_opt(year, months.rem_euclid(12) as u32 + 1, 1)?;
            Some(day.to_epoch_days().into())
        };
        let days = match unit {
            _ if self.data_type() != DataType::Date32 => {
                return count.checked_mul(in_arrow(unit)?.1);
            }
            TimeUnits::Year => first_of_month(count.checked_mul(12)?)?,
            TimeUnits::Month => first_of_month(count)?,
            TimeUnits::Week => count.checked_mul(7)?,
            _ => count,
        };
        i32::try_from(days).ok().map(i64::from)
    }
}

/// Arrow's unit for one of NumPy's, and how many of it that is.
fn in_arrow(unit: TimeUnits) -> Option<(TimeUnit, i64)> {
    Some(match unit {
        TimeUnits::Week => (TimeUnit::Second, 7 * 86_400),
        TimeUnits::Day => (TimeUnit::Second, 86_400),
        TimeUnits::Hour => (TimeUnit::Second, 3600),
        TimeUnits::Minute => (TimeUnit::Second, 60),
        TimeUnits::Second => (TimeUnit::Second, 1),
        TimeUnits::Millisecond => (TimeUnit::Millisecond, 1),
        TimeUnits::Microsecond => (TimeUnit::Microsecond, 1),
        TimeUnits::Nanosecond => (TimeUnit::Nanosecond, 1),
        _ => return None,
    })
}

/// Text is padded with zeros.
fn unpadded<T: Default + PartialEq>(text: &[T]) -> &[T] {
    &text[..text.iter().rposition(|code| *code != T::default()).map_or(0, |last| last + 1)]
}
