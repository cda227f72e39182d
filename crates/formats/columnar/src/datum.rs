//! One value of a table: as text, as JSON, or as the cells of a grid.

use std::borrow::Cow;
use std::ops::Range;

use arrow_array::cast::AsArray;
use arrow_array::types::{Float16Type, Float32Type, Float64Type};
use arrow_array::{
    Array, OffsetSizeTrait, downcast_dictionary_array, downcast_integer_array, downcast_run_array,
};
use arrow_buffer::ArrowNativeType;
use arrow_cast::display::array_value_to_string;
use arrow_schema::{DataType, Field, TimeUnit};
use base64::prelude::{BASE64_STANDARD, Engine};
use chrono::DateTime;

use crate::schema::{item_of, members_of};
use crate::{Scalar, is_cell_count};

/// What one row holds in one column, or a part of that.
#[derive(Clone, Copy, Debug)]
pub struct Datum<'a> {
    pub(crate) field: &'a Field,
    pub(crate) array: &'a dyn Array,
    pub(crate) row: usize,
}

/// How to show a datum as JSON.
#[derive(Clone, Copy, Debug)]
pub struct JsonStyle {
    /// Whether a list that is as long as a grid holds each digit plus one. Its digits are shown.
    pub plus_one: bool,
    /// Text or bytes longer than this are shown as `null`.
    pub longest: usize,
}

impl JsonStyle {
    /// Everything, as it is.
    pub const WHOLE: Self = Self { plus_one: false, longest: usize::MAX };
}

/// Consecutive values of an array: the items of a list, or the entries of a map.
#[derive(Clone)]
pub(crate) struct Items<'a> {
    pub(crate) field: &'a Field,
    pub(crate) array: &'a dyn Array,
    pub(crate) rows: Range<usize>,
}

impl<'a> Items<'a> {
    pub(crate) fn iter(&self) -> impl Iterator<Item = Datum<'a>> + use<'a> {
        let Self { field, array, .. } = *self;
        self.rows.clone().map(move |row| Datum { field, array, row })
    }
}

impl<'a> Datum<'a> {
    /// The bytes of text or of a binary value.
    #[inline]
    pub fn bytes(self) -> Option<&'a [u8]> {
        let Self { array, row, .. } = self;
        Some(match array.data_type() {
            _ if array.is_null(row) => return None,
            DataType::Utf8 => array.as_string::<i32>().value(row).as_bytes(),
            DataType::LargeUtf8 => array.as_string::<i64>().value(row).as_bytes(),
            DataType::Utf8View => array.as_string_view().value(row).as_bytes(),
            DataType::Binary => array.as_binary::<i32>().value(row),
            DataType::LargeBinary => array.as_binary::<i64>().value(row),
            DataType::BinaryView => array.as_binary_view().value(row),
            DataType::FixedSizeBinary(_) => array.as_fixed_size_binary().value(row),
            _ => return self.decoded()?.bytes(),
        })
    }

    /// The value that this one stands for, if its array holds references to values.
    fn decoded(self) -> Option<Self> {
        let Self { array, row, .. } = self;
        let (array, row) = match array.data_type() {
            DataType::Dictionary(..) => downcast_dictionary_array! {
                array => (array.values(), array.key(row)?),
                _ => return None,
            },
            DataType::RunEndEncoded(..) => downcast_run_array! {
                array => (array.values(), array.get_physical_index(row)),
                _ => return None,
            },
            _ => return None,
        };
        Some(Self { array, row, ..self })
    }

    /// The items of a list, or the entries of a map.
    #[inline]
    pub(crate) fn items(self) -> Option<Items<'a>> {
        fn between<O: OffsetSizeTrait>(offsets: &[O], row: usize) -> Range<usize> {
            offsets[row].as_usize()..offsets[row + 1].as_usize()
        }
        fn viewed<O: OffsetSizeTrait>(array: &dyn Array, row: usize) -> (&dyn Array, Range<usize>) {
            let list = array.as_list_view::<O>();
            let start = list.value_offset(row).as_usize();
            (list.values(), start..start + list.value_size(row).as_usize())
        }
        let Self { array, row, .. } = self;
        let (field, (array, rows)): (_, (&dyn Array, _)) = match array.data_type() {
            _ if array.is_null(row) => return None,
            DataType::List(item) => {
                let list = array.as_list::<i32>();
                (item, (list.values(), between(list.offsets(), row)))
            }
            DataType::LargeList(item) => {
                let list = array.as_list::<i64>();
                (item, (list.values(), between(list.offsets(), row)))
            }
            DataType::FixedSizeList(item, len) => {
                let len = len.as_usize();
                (item, (array.as_fixed_size_list().values(), row * len..(row + 1) * len))
            }
            DataType::ListView(item) => (item, viewed::<i32>(array, row)),
            DataType::LargeListView(item) => (item, viewed::<i64>(array, row)),
            DataType::Map(entry, _) => {
                let map = array.as_map();
                (entry, (map.entries(), between(map.offsets(), row)))
            }
            _ => return None,
        };
        Some(Items { field, array, rows })
    }

    /// The members of a struct.
    pub(crate) fn members(self) -> Option<impl Iterator<Item = Self>> {
        let row = self.row;
        let outer = self.array.as_struct_opt().filter(|outer| outer.is_valid(row))?;
        let members = outer.fields().iter().zip(outer.columns());
        Some(members.map(move |(field, array)| Self { field, array, row }))
    }

    /// The value, unless it has parts.
    pub fn scalar(self) -> Option<Scalar<'a>> {
        let Self { array, row, .. } = self;
        if array.is_null(row) {
            return Some(Scalar::Null);
        }
        if let Some(bytes) = self.bytes() {
            return Some(Scalar::Text(self.text_of(bytes)));
        }
        Some(downcast_integer_array! {
            array => Scalar::Integer(array.value(row).into()),
            DataType::Null => Scalar::Null,
            DataType::Boolean => Scalar::Bool(array.as_boolean().value(row)),
            DataType::Float16 => Scalar::Single(array.as_primitive::<Float16Type>().value(row).into()),
            DataType::Float32 => Scalar::Single(array.as_primitive::<Float32Type>().value(row)),
            DataType::Float64 => Scalar::Double(array.as_primitive::<Float64Type>().value(row)),
            DataType::Dictionary(..) | DataType::RunEndEncoded(..) => self.decoded()?.scalar()?,
            DataType::Struct(_) | DataType::Map(..) => return None,
            list if item_of(list).is_some() => return None,
            _ => self.time().unwrap_or_else(|| {
                array_value_to_string(array, row).map_or(Scalar::Null, |text| Scalar::Text(text.into()))
            }),
        })
    }

    /// Bytes that are not text, such as an image's, are shown in Base64.
    fn text_of(self, bytes: &'a [u8]) -> Cow<'a, str> {
        let is_uuid = || self.field.extension_type_name() == Some("arrow.uuid");
        if let Some(uuid) = <[u8; 16]>::try_from(bytes).ok().filter(|_| is_uuid()) {
            let hex = format!("{:032x}", u128::from_be_bytes(uuid));
            return [&hex[..8], &hex[8..12], &hex[12..16], &hex[16..20], &hex[20..]]
                .join("-")
                .into();
        }
        match str::from_utf8(bytes) {
            Ok(text) if is_text(self.array.data_type()) || !is_blob(bytes) => text.into(),
            _ => BASE64_STANDARD.encode(bytes).into(),
        }
    }

    /// A date or a time as text. A duration, or a time that no calendar reaches, stays a number.
    fn time(self) -> Option<Scalar<'a>> {
        let Self { array, row, .. } = self;
        let width = array.data_type().primitive_width().filter(|_| is_time(array.data_type()))?;
        let data = array.to_data();
        let count: i64 =
            if width == 4 { data.buffer::<i32>(0)[row].into() } else { data.buffer(0)[row] };
        let text = match array.data_type() {
            DataType::Date32 => moment(count * 86_400, TimeUnit::Second, "%F"),
            DataType::Date64 => moment(count / 1000, TimeUnit::Second, "%F"),
            DataType::Time32(unit) | DataType::Time64(unit) => moment(count, *unit, "%T"),
            DataType::Timestamp(unit, zone) => moment(count, *unit, "%F %T")
                .map(|time| time + if zone.is_some() { " +00:00" } else { "" }),
            _ => None,
        };
        Some(text.map_or(Scalar::Integer(count.into()), |text| Scalar::Text(text.into())))
    }

    /// The value as text, which is JSON if the value has parts. A missing value is empty.
    pub(crate) fn text(self) -> Cow<'a, str> {
        match self.scalar() {
            Some(Scalar::Text(text)) => text,
            Some(Scalar::Null) => "".into(),
            _ => self.json(JsonStyle::WHOLE).into(),
        }
    }

    /// The value as JSON.
    pub fn json(self, style: JsonStyle) -> String {
        let mut json = Vec::new();
        self.write_json(&mut json, style);
        String::from_utf8(json).expect("JSON is UTF-8")
    }

    /// Appends the value as JSON.
    pub fn write_json(self, out: &mut Vec<u8>, style: JsonStyle) {
        if self.bytes().is_some_and(|bytes| bytes.len() > style.longest) {
            Scalar::Null.write_json(out);
        } else if let Some(scalar) = self.scalar() {
            scalar.write_json(out);
        } else if let Some(members) = self.members() {
            write_joined(out, b"{}", members, |out, member| {
                member.write_member(out, member.field.name(), style);
            });
        } else if let Some(entries) = self.entries() {
            write_joined(out, b"{}", entries, |out, (key, value)| {
                value.write_member(out, &key.text(), style);
            });
        } else if style.plus_one && self.numbers().is_some_and(|it| is_cell_count(it.rows.len())) {
            self.write_tokens(out);
        } else if let Some(items) = self.items() {
            write_joined(out, b"[]", items.iter(), |out, item| item.write_json(out, style));
        } else if let Some(decoded) = self.decoded() {
            decoded.write_json(out, style);
        }
    }

    /// Appends `"name":value`.
    pub fn write_member(self, out: &mut Vec<u8>, name: &str, style: JsonStyle) {
        Scalar::Text(name.into()).write_json(out);
        out.push(b':');
        self.write_json(out, style);
    }

    /// The keys and values of a map.
    pub(crate) fn entries(self) -> Option<impl Iterator<Item = (Self, Self)>> {
        self.array.as_map_opt()?;
        Some(self.items()?.iter().filter_map(|entry| {
            let mut members = entry.members()?;
            members.next().zip(members.next())
        }))
    }

    /// Appends each number less one. Token 0 is padding, which is no cell at all.
    fn write_tokens(self, out: &mut Vec<u8>) {
        if let Some(items) = self.items() {
            return write_joined(out, b"[]", items.iter(), |out, item| item.write_tokens(out));
        }
        let token = self.scalar().unwrap_or(Scalar::Null);
        let cell = match token.number() {
            number if number.fract() != 0.0 => token,
            number if number < 1.0 => Scalar::Text("pad".into()),
            number => Scalar::Integer(number as i128 - 1),
        };
        cell.write_json(out);
    }

    /// The numbers in a list, or in a list of lists that are all as long as it is.
    #[inline]
    fn numbers(self) -> Option<Items<'a>> {
        let mut items = self.items()?;
        if !items.array.data_type().is_numeric() {
            let side = items.rows.len();
            let mut rows = items.iter().map(Datum::items);
            items = rows.next()?.filter(|first| first.rows.len() == side)?;
            for row in rows {
                let follows = |row: &Items| row.rows == (items.rows.end..items.rows.end + side);
                items.rows.end = row.filter(follows)?.rows.end;
            }
        }
        items.array.data_type().is_numeric().then_some(items)
    }

    /// The numbers of a list that is as long as a grid, with NaN for any that is missing.
    pub fn cells(self) -> Option<Vec<f64>> {
        let numbers = self.numbers().filter(|numbers| is_cell_count(numbers.rows.len()))?;
        numbers.iter().map(|number| Some(number.scalar()?.number())).collect()
    }

    /// Reads a list of 81 whole numbers, or nine lists of nine. Any that is not a byte becomes 255.
    #[inline]
    pub fn read_nine(self, bytes: &mut [u8; 81]) -> Option<()> {
        let Items { array, rows, .. } = self.numbers().filter(|it| it.rows.len() == 81)?;
        if array.null_count() > 0 && rows.clone().any(|row| array.is_null(row)) {
            return None;
        }
        downcast_integer_array! {
            array => for (byte, &number) in bytes.iter_mut().zip(&array.values()[rows]) {
                *byte = number.to_usize().unwrap_or(usize::MAX).min(255) as u8;
            },
            _ => return None,
        }
        Some(())
    }

    /// Whether any part of the value is bytes that are not text, such as an image.
    pub fn holds_blob(self) -> bool {
        if !may_hold_bytes(self.field) {
            false
        } else if let Some(mut members) = self.members() {
            members.any(Self::holds_blob)
        } else if let Some(items) = self.items() {
            items.iter().any(Self::holds_blob)
        } else {
            self.bytes().is_some_and(is_blob)
        }
    }
}

pub(crate) fn is_text(data_type: &DataType) -> bool {
    match data_type {
        DataType::Dictionary(_, values) => is_text(values),
        _ => matches!(data_type, DataType::Utf8 | DataType::LargeUtf8 | DataType::Utf8View),
    }
}

fn is_time(data_type: &DataType) -> bool {
    data_type.is_temporal() && !matches!(data_type, DataType::Interval(_))
}

fn may_hold_bytes(field: &Field) -> bool {
    let data_type = field.data_type();
    matches!(data_type, DataType::Binary | DataType::LargeBinary | DataType::BinaryView)
        || item_of(data_type).into_iter().chain(members_of(field)).any(|it| may_hold_bytes(it))
}

fn is_blob(bytes: &[u8]) -> bool {
    bytes.iter().any(|byte| byte.is_ascii_control() && !byte.is_ascii_whitespace())
}

/// The moment that is `count` units after the epoch, with all the digits of its fraction.
fn moment(count: i64, unit: TimeUnit, format: &str) -> Option<String> {
    let digits = match unit {
        TimeUnit::Second => 0,
        TimeUnit::Millisecond => 3,
        TimeUnit::Microsecond => 6,
        TimeUnit::Nanosecond => 9,
    };
    let per_second = 10i64.pow(digits as u32);
    let time = DateTime::from_timestamp_secs(count.div_euclid(per_second))?.format(format);
    let fraction = count.rem_euclid(per_second);
    Some(if digits == 0 { time.to_string() } else { format!("{time}.{fraction:0digits$}") })
}

/// Appends items between brackets, with commas between them.
fn write_joined<T>(
    out: &mut Vec<u8>,
    [open, close]: &[u8; 2],
    items: impl Iterator<Item = T>,
    mut write: impl FnMut(&mut Vec<u8>, T),
) {
    out.push(*open);
    for (index, item) in items.enumerate() {
        if index > 0 {
            out.push(b',');
        }
        write(out, item);
    }
    out.push(*close);
}
