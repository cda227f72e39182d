//! One dictionary for a whole column of categories. Their order is kept, and so are those that no
//! row has.

use std::collections::HashMap;
use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::{Array, ArrayRef, UInt64Array, make_array};
use arrow_schema::{ArrowError, Field};
use arrow_select::{concat::concat, take::take};

use crate::merge::cast_exactly;
use crate::{Datum, Error, JsonStyle};

/// The categories of a column so far. The list only ever grows at its end.
#[derive(Default)]
pub(crate) struct Categories {
    values: Option<ArrayRef>,
    /// The place of each in `values`, by its JSON.
    places: HashMap<String, u64>,
    /// The dictionary that came last, which most likely comes next, and the places of its values.
    last: Option<(ArrayRef, ArrayRef)>,
    /// Whether the next dictionary is the first of a later file.
    is_new_file: bool,
}

impl Categories {
    pub(crate) fn start_file(&mut self) {
        self.is_new_file = true;
    }

    /// The same values, as references to the column's one dictionary.
    pub(crate) fn unified(&mut self, field: &Field, array: &ArrayRef) -> Result<ArrayRef, Error> {
        let dictionary = array.as_any_dictionary();
        let own = dictionary.values();
        let places = match &self.last {
            Some((last, places)) if last.to_data().ptr_eq(&own.to_data()) => Arc::clone(places),
            _ => cast_exactly(&self.add(field, own)?, dictionary.keys().data_type()).ok_or_else(
                || Error::column(field.name(), "has too many categories for its type"),
            )?,
        };
        let keys = take(&places, dictionary.keys(), None)?;
        self.last = Some((Arc::clone(own), places));
        Ok(with_keys(field, &keys, self.values.as_ref().unwrap_or(own))?)
    }

    /// Takes in a dictionary, and gives the place of each of its values.
    fn add(&mut self, field: &Field, own: &ArrayRef) -> Result<ArrayRef, Error> {
        let known = self.places.len();
        let mut new = Vec::new();
        let mut places = Vec::new();
        for row in 0..own.len() {
            let next = self.places.len() as u64;
            let json = Datum { field, array: own, row }.json(JsonStyle::WHOLE);
            let place = *self.places.entry(json).or_insert(next);
            new.extend((place == next).then_some(row as u64));
            places.push(place);
        }
        // Otherwise nothing says where the new categories stand among the old.
        let keeps_order = places.is_sorted() && (new.is_empty() || own.len() == known + new.len());
        let is_first_of_file = !own.is_empty() && std::mem::take(&mut self.is_new_file);
        if is_first_of_file && field.dict_is_ordered() == Some(true) && !keeps_order {
            return Err(Error::column(
                field.name(),
                "has other ordered categories in a later file",
            ));
        }
        if !new.is_empty() {
            let new = take(own, &UInt64Array::from(new), None)?;
            self.values = Some(match &self.values {
                Some(old) => concat(&[old, &new])?,
                None => new,
            });
        }
        Ok(Arc::new(UInt64Array::from(places)))
    }
}

/// Joins arrays that [`Categories::unified`] gave, in order.
pub(crate) fn concat_unified(field: &Field, arrays: &[&dyn Array]) -> Result<ArrayRef, ArrowError> {
    let keys: Vec<_> = arrays.iter().map(|array| array.as_any_dictionary().keys()).collect();
    with_keys(field, &concat(&keys)?, arrays[arrays.len() - 1].as_any_dictionary().values())
}

fn with_keys(field: &Field, keys: &ArrayRef, values: &ArrayRef) -> Result<ArrayRef, ArrowError> {
    let data = keys.to_data().into_builder().data_type(field.data_type().clone());
    Ok(make_array(data.child_data(vec![values.to_data()]).build()?))
}
