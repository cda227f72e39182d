//! One type for the columns of several files. No value may change on the way, nor what it means.

use std::sync::Arc;

use arrow_array::{Array, ArrayRef, new_null_array};
use arrow_cast::{CastOptions, cast, cast_with_options};
use arrow_schema::{DataType, Field, FieldRef, TimeUnit};

use crate::Error;
use crate::datum::is_text;
use crate::note::{Note, is_note};
use crate::schema::item_of;

const ADVICE: &str = "write the files one at a time, or write JSON Lines, which takes any mixture";

/// The field that holds the values of an earlier one and of a later.
pub(crate) fn merged(earlier: &Field, later: &Field) -> Result<Field, Error> {
    common_field(earlier, later).ok_or_else(|| {
        let cause = match common_type(earlier.data_type(), later.data_type()) {
            Some(_) => "has other labels or categories in a later file".into(),
            None => format!("holds {} and later {}", earlier.data_type(), later.data_type()),
        };
        Error::column(earlier.name(), format_args!("{cause}: {ADVICE}"))
    })
}

fn common_field(earlier: &Field, later: &Field) -> Option<Field> {
    let may_be_text = |field: &Field| Note::Inferred.is_on(field) || is_text(field.data_type());
    let field = match (earlier.data_type(), later.data_type()) {
        (_, DataType::Null) => return Some(earlier.clone().with_nullable(true)),
        (DataType::Null, _) => {
            return Some(later.clone().with_name(earlier.name()).with_nullable(true));
        }
        _ if meaning(earlier) != meaning(later) => return None,
        (one, other) => {
            earlier.clone().with_data_type(common_type(one, other).or_else(|| {
                (may_be_text(earlier) && may_be_text(later)).then_some(DataType::Utf8)
            })?)
        }
    };
    let field = if Note::Inferred.is_on(later) { field } else { Note::Inferred.remove(field) };
    Some(field.with_nullable(earlier.is_nullable() || later.is_nullable()))
}

/// What a field's values stand for: its labels, whether it has ordered categories, and the rest of
/// its metadata, which may name an extension type or a unit.
fn meaning(field: &Field) -> impl PartialEq {
    let metadata = field.metadata().iter();
    let metadata = metadata.filter(|(key, _)| !is_note(key) && *key != "PARQUET:field_id");
    (Note::Labels.of(field), field.dict_is_ordered() == Some(true), metadata.collect::<Vec<_>>())
}

/// A type for the values of both. Some values may still not fit, as a large `u64` does not in an
/// `i64`, so [`conformed`] checks each.
fn common_type(one: &DataType, other: &DataType) -> Option<DataType> {
    use DataType::*;

    let inner = |one: &FieldRef, other: &FieldRef| common_field(one, other).map(Arc::new);
    let is_binary =
        |it: &DataType| matches!(it, Binary | LargeBinary | BinaryView | FixedSizeBinary(_));
    let is_number = |it: &DataType| it.is_integer() || it.is_floating();
    Some(match (one, other) {
        _ if one == other => one.clone(),
        (Null, known) | (known, Null) => known.clone(),
        (Dictionary(key, values), Dictionary(other_key, other_values)) => Dictionary(
            common_type(key, other_key)?.into(),
            common_type(values, other_values)?.into(),
        ),
        (Dictionary(_, values), plain) | (plain, Dictionary(_, values)) => {
            common_type(values, plain)?
        }
        _ if is_text(one) && is_text(other) => LargeUtf8,
        _ if is_binary(one) && is_binary(other) => LargeBinary,
        _ if one.is_integer() && other.is_integer() => common_integer(one, other),
        _ if is_number(one) && is_number(other) => Float64,
        (Decimal128(_, scale), Decimal128(_, other)) => Decimal128(38, *scale.max(other)),
        (Date32 | Date64, Date32 | Date64) => Date64,
        (Time32(_) | Time64(_), Time32(_) | Time64(_)) => Time64(TimeUnit::Nanosecond),
        (Duration(unit), Duration(other)) => Duration(*unit.max(other)),
        // With any zone a timestamp is an instant, and without one it is not.
        (Timestamp(unit, zone), Timestamp(other, its)) if zone.is_some() == its.is_some() => {
            Timestamp(*unit.max(other), zone.clone())
        }
        (FixedSizeList(item, len), FixedSizeList(other, its)) if len == its => {
            FixedSizeList(inner(item, other)?, *len)
        }
        (Map(entry, is_sorted), Map(other, its)) if is_sorted == its => {
            Map(inner(entry, other)?, *is_sorted)
        }
        (Struct(members), Struct(others))
            if members.iter().map(|it| it.name()).eq(others.iter().map(|it| it.name())) =>
        {
            Struct(members.iter().zip(others).map(|(a, b)| inner(a, b)).collect::<Option<_>>()?)
        }
        _ => List(inner(item_of(one)?, item_of(other)?)?),
    })
}

fn common_integer(one: &DataType, other: &DataType) -> DataType {
    if one.is_signed_integer() != other.is_signed_integer() {
        DataType::Int64
    } else if one.primitive_width() >= other.primitive_width() {
        one.clone()
    } else {
        other.clone()
    }
}

/// An array in the type of the field `target`, if that holds exactly the same values. `own` is the
/// field that the array was made for.
pub(crate) fn conformed(array: &ArrayRef, own: &Field, target: &Field) -> Result<ArrayRef, Error> {
    let (from, to) = (array.data_type(), target.data_type());
    let new = match from {
        _ if from == to => Some(Arc::clone(array)),
        DataType::Null => Some(new_null_array(to, array.len())),
        _ if Note::Inferred.is_on(own) && is_text(to) => cast(array, to).ok(),
        _ => common_type(from, to).and_then(|_| cast_exactly(array, to)),
    };
    let lost = match new {
        Some(new) if target.is_nullable() || new.null_count() == 0 => return Ok(new),
        Some(_) => "a missing value".into(),
        None => format!("a later value of the type {from}"),
    };
    let cause = format!("has the type {to}, which cannot hold {lost}: {ADVICE}");
    Err(Error::column(target.name(), cause))
}

/// The array in another type, if it comes back from there unchanged.
pub(crate) fn cast_exactly(array: &ArrayRef, to: &DataType) -> Option<ArrayRef> {
    let strictly = CastOptions { safe: false, ..CastOptions::default() };
    let new = cast_with_options(array, to, &strictly).ok()?;
    let back = cast_with_options(&new, array.data_type(), &strictly).ok()?;
    (back.to_data() == array.to_data()).then_some(new)
}
