//! Where the columns of an output come from.

use std::sync::Arc;

use arrow_schema::{DataType, Field, FieldRef};

use crate::metadata;
use crate::note::Note;
use crate::schema::item_of;
use crate::{Kind, Path, Schema};

/// What a column of an output holds.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Content {
    /// Nothing: the input lacks a column that an earlier one has.
    Absent,
    /// The values of the input's column with this index, as they are.
    Copied(usize),
    /// Values of this kind.
    Stated(Kind),
    /// Values of this kind so far. One that does not fit makes the kind wider.
    Inferred(Kind),
    /// Grids with a number for each cell.
    Digits {
        /// The number of cells.
        cells: usize,
        /// Where the input has grids whose type and shape these take, if that is a NumPy array.
        like: Option<Path>,
    },
}

/// The columns that the rows of one input give to an output.
#[derive(Debug)]
pub struct Plan {
    pub(crate) fields: Vec<FieldRef>,
    pub(crate) contents: Vec<Content>,
    pub(crate) input: Option<Arc<Schema>>,
}

impl Plan {
    /// Columns of these names and contents.
    ///
    /// # Panics
    ///
    /// If a column is copied from an input that lacks it.
    pub fn new(columns: Vec<(String, Content)>, input: Option<Arc<Schema>>) -> Self {
        let labels = input.as_ref().map(|it| metadata::labels(&it.arrow)).unwrap_or_default();
        let field = |(name, content): &(String, Content)| {
            let field = match content {
                Content::Absent => Field::new("", DataType::Null, true),
                Content::Copied(column) => {
                    let field = input.as_ref().expect("an input").arrow.field(*column).clone();
                    match labels.get(field.name()) {
                        Some(labels) => Note::Labels.put(field, labels),
                        None => field,
                    }
                }
                Content::Stated(kind) => Field::new("", type_of(*kind), true),
                Content::Inferred(kind) => {
                    Note::Inferred.put(Field::new("", type_of(*kind), true), "")
                }
                Content::Digits { cells, like } => {
                    let like = like.as_ref().zip(input.as_ref()).map(|(path, it)| it.field(path));
                    digits_field(*cells, like, input.as_deref(), name)
                }
            };
            FieldRef::new(field.with_name(name))
        };
        let fields = columns.iter().map(field).collect();
        Self { fields, contents: columns.into_iter().map(|(_, content)| content).collect(), input }
    }
}

pub(crate) fn type_of(kind: Kind) -> DataType {
    match kind {
        Kind::Null => DataType::Null,
        Kind::Bool => DataType::Boolean,
        Kind::Integer | Kind::LongInteger => DataType::Int64,
        Kind::Float => DataType::Float64,
        Kind::Text => DataType::Utf8,
    }
}

fn digits_field(cells: usize, like: Option<&Field>, input: Option<&Schema>, name: &str) -> Field {
    let is_array = input.is_some_and(|input| input.format.is_numpy());
    let fits = |like: &&Field| {
        let (axes, item) = axes_of(like.data_type());
        is_array && item.is_numeric() && axes.iter().product::<usize>() == cells
    };
    match like.filter(fits) {
        Some(like) if like.name() == name => like.clone(),
        Some(like) => Note::Stack.remove(like.clone()),
        None => Field::new("", nested_type(&[cells], DataType::UInt8), true),
    }
}

/// The lengths of a type's lists, as far as they are fixed, and the type inside them.
pub(crate) fn axes_of(mut data_type: &DataType) -> (Vec<usize>, &DataType) {
    let mut axes = Vec::new();
    while let DataType::FixedSizeList(_, len) = data_type
        && let Some(item) = item_of(data_type)
    {
        axes.push(*len as usize);
        data_type = item.data_type();
    }
    (axes, data_type)
}

/// Lists of these lengths around a type, the outermost first.
pub(crate) fn nested_type(axes: &[usize], item: DataType) -> DataType {
    axes.iter().rfold(item, |item, &len| DataType::new_fixed_size_list(item, len as i32, true))
}
