//! Changing some values of an array, however deep they lie. New values come as JSON, so whatever
//! looks the same in JSON is left as it is, to the last bit.

use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::{
    Array, ArrayRef, BooleanArray, Float64Array, Int64Array, StringArray, make_array,
};
use arrow_buffer::NullBuffer;
use arrow_cast::{CastOptions, cast, cast_with_options};
use arrow_schema::{ArrowError, DataType, Field};
use arrow_select::interleave::interleave;
use serde_json::Value;

use crate::{Datum, Scalar};

/// For each row of an array, its new value if it may have changed.
type Changes<'a> = [Option<&'a Value>];

/// An array with new values for the member at `path`. It must not be a slice of a longer one.
pub(crate) fn edited(
    field: &Field,
    array: &ArrayRef,
    path: &[usize],
    new: &Changes,
) -> Result<ArrayRef, ArrowError> {
    if new.iter().all(Option::is_none) {
        return Ok(Arc::clone(array));
    }
    if let Some((&member, rest)) = path.split_first() {
        let outer = array.as_struct();
        let mut members = outer.columns().to_vec();
        members[member] = edited(&outer.fields()[member], &members[member], rest, new)?;
        return with_parts(array, &members, &[]);
    }
    let parts = match array.data_type() {
        DataType::Struct(fields) => {
            let member = |(field, array): (&Arc<Field>, _)| {
                let own: Vec<_> = new.iter().map(|&value| value?.get(field.name())).collect();
                edited(field, array, &[], &own)
            };
            fields.iter().zip(array.as_struct().columns()).map(member).collect::<Result<_, _>>()?
        }
        DataType::List(item) | DataType::LargeList(item) | DataType::FixedSizeList(item, _) => {
            let items = first_part(array);
            vec![edited(item, &items, &[], &of_items(field, array, items.len(), new)?)?]
        }
        DataType::Map(entry, _) => {
            let entries = first_part(array);
            vec![edited(entry, &entries, &[1], &of_entries(field, array, entries.len(), new))?]
        }
        _ => return edited_leaf(field, array, new),
    };
    with_parts(array, &parts, new)
}

fn first_part(array: &ArrayRef) -> ArrayRef {
    make_array(array.to_data().child_data()[0].clone())
}

/// A value with parts is emptied by `null`, or by text of no length.
fn is_nothing(value: &Value) -> bool {
    value.is_null() || value.as_str() == Some("")
}

/// The same array around other parts, without the rows that the changes empty.
fn with_parts(array: &ArrayRef, parts: &[ArrayRef], new: &Changes) -> Result<ArrayRef, ArrowError> {
    let is_emptied = |row: usize| new.get(row).copied().flatten().is_some_and(is_nothing);
    let nulls: NullBuffer =
        (0..array.len()).map(|row| array.is_valid(row) && !is_emptied(row)).collect();
    let parts = parts.iter().map(Array::to_data).collect();
    Ok(make_array(array.to_data().into_builder().child_data(parts).nulls(Some(nulls)).build()?))
}

/// The changes to the `count` items of all of an array's lists.
fn of_items<'a>(
    field: &Field,
    array: &ArrayRef,
    count: usize,
    new: &Changes<'a>,
) -> Result<Vec<Option<&'a Value>>, ArrowError> {
    let mut changes = vec![None; count];
    for (row, value) in new.iter().enumerate() {
        let Some(value) = value.filter(|value| !is_nothing(value)) else { continue };
        match ((Datum { field, array, row }).items(), value) {
            (Some(old), Value::Array(items)) if old.rows.len() == items.len() => {
                old.rows.zip(items).for_each(|(place, item)| changes[place] = Some(item));
            }
            _ => return Err(ArrowError::CastError("it is not a list of the same length".into())),
        }
    }
    Ok(changes)
}

/// The changes to the values of the `count` entries of all of an array's maps.
fn of_entries<'a>(
    field: &Field,
    array: &ArrayRef,
    count: usize,
    new: &Changes<'a>,
) -> Vec<Option<&'a Value>> {
    let mut changes = vec![None; count];
    for (row, object) in new.iter().enumerate() {
        for (key, value) in (Datum { field, array, row }).entries().into_iter().flatten() {
            changes[value.row] = object.and_then(|object| object.get(&*key.text()));
        }
    }
    changes
}

fn edited_leaf(field: &Field, array: &ArrayRef, new: &Changes) -> Result<ArrayRef, ArrowError> {
    let mut changed = Vec::new();
    let mut sources = Vec::with_capacity(new.len());
    for (row, value) in new.iter().enumerate() {
        let is_new = |value: &&Value| !looks_like(Datum { field, array, row }, value);
        match value.filter(is_new) {
            Some(value) => {
                sources.push((1, changed.len()));
                changed.push(value);
            }
            None => sources.push((0, row)),
        }
    }
    if changed.is_empty() {
        return Ok(Arc::clone(array));
    }
    let mut values = array_of(&changed)?;
    if matches!(array.data_type(), DataType::FixedSizeBinary(_)) {
        values = cast(&values, &DataType::Binary)?;
    }
    let strictly = CastOptions { safe: false, ..CastOptions::default() };
    interleave(&[array, &cast_with_options(&values, array.data_type(), &strictly)?], &sources)
}

fn looks_like(old: Datum, new: &Value) -> bool {
    match (old.scalar().unwrap_or(Scalar::Null), new) {
        (Scalar::Text(old), Value::String(new)) => old == *new,
        (Scalar::Bool(old), Value::Bool(new)) => old == *new,
        (Scalar::Integer(old), Value::Number(new)) => new.as_i128() == Some(old),
        (Scalar::Single(old), Value::Number(new)) => new.as_f64().map(|it| it as f32) == Some(old),
        // Reading a float back from JSON may be off in its last bit.
        (Scalar::Double(old), Value::Number(new)) => {
            new.as_f64().is_some_and(|new| (new - old).abs() <= old.abs() * 4.0 * f64::EPSILON)
        }
        (old @ (Scalar::Single(_) | Scalar::Double(_)), _) => !old.number().is_finite(),
        (old, new) => old == Scalar::Null && new.is_null(),
    }
}

/// Values of one kind, some of which may be null.
fn array_of(values: &[&Value]) -> Result<ArrayRef, ArrowError> {
    let all = |is: fn(&Value) -> bool| values.iter().all(|value| value.is_null() || is(value));
    let values = values.iter();
    Ok(if all(Value::is_string) {
        Arc::new(values.map(|value| value.as_str()).collect::<StringArray>())
    } else if all(Value::is_i64) {
        Arc::new(values.map(|value| value.as_i64()).collect::<Int64Array>())
    } else if all(Value::is_number) {
        Arc::new(values.map(|value| value.as_f64()).collect::<Float64Array>())
    } else if all(Value::is_boolean) {
        Arc::new(values.map(|value| value.as_bool()).collect::<BooleanArray>())
    } else {
        return Err(ArrowError::CastError("it is of another type".into()));
    })
}
