//! The columns of a file.

use arrow_schema::{DataType, Field, FieldRef, SchemaRef};

use crate::note::Note;

/// A format of typed columns.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// Parquet, which needs the `parquet` feature.
    Parquet,
    /// Arrow's file format, also known as Feather.
    Arrow,
    /// Arrow's streaming format.
    ArrowStream,
    /// One NumPy array.
    Npy,
    /// Several NumPy arrays, side by side.
    Npz,
}

impl Format {
    /// Whether the columns are NumPy's arrays.
    pub fn is_numpy(self) -> bool {
        matches!(self, Self::Npy | Self::Npz)
    }
}

/// The names and types of a file's columns, and what its writer said about them.
#[derive(Clone, Debug)]
pub struct Schema {
    pub(crate) format: Format,
    pub(crate) arrow: SchemaRef,
    pub(crate) skipped: usize,
    /// How a Parquet file declares each column. Some of that has no counterpart in Arrow.
    #[cfg(feature = "parquet")]
    pub(crate) declarations: Vec<parquet::schema::types::TypePtr>,
}

/// A column, or a member of the structs in one.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Path {
    /// The column's index.
    pub column: usize,
    pub(crate) members: Vec<usize>,
}

impl From<usize> for Path {
    fn from(column: usize) -> Self {
        Self { column, members: Vec::new() }
    }
}

impl Schema {
    pub(crate) fn new(format: Format, arrow: SchemaRef) -> Self {
        Self {
            format,
            arrow,
            skipped: 0,
            #[cfg(feature = "parquet")]
            declarations: Vec::new(),
        }
    }

    /// The file's format.
    pub fn format(&self) -> Format {
        self.format
    }

    /// The names of the columns, which need not differ.
    pub fn names(&self) -> impl ExactSizeIterator<Item = &str> {
        self.arrow.fields().iter().map(|field| field.name().as_str())
    }

    /// The number of an archive's arrays that are not columns.
    pub fn skipped(&self) -> usize {
        self.skipped
    }

    /// Whether a column holds images or the like, and is not worth decoding in search of grids.
    pub fn is_bulky(&self, column: usize) -> bool {
        Note::Bulky.is_on(self.arrow.field(column))
    }

    /// Whether a column is pandas' numbering of the rows. Only another table needs it.
    pub fn is_row_numbers(&self, column: usize) -> bool {
        Note::RowNumbers.is_on(self.arrow.field(column))
    }

    /// Whether a column, or a member, holds lists.
    pub fn is_list(&self, path: &Path) -> bool {
        item_of(self.field(path).data_type()).is_some()
    }

    /// Each member of the structs in a column, at any depth, with its name as `.outer.inner`.
    pub fn members(&self, column: usize) -> Vec<(String, Path)> {
        let mut members = Vec::new();
        let mut unvisited = vec![(String::new(), Path::from(column))];
        while let Some((outer, path)) = unvisited.pop() {
            let DataType::Struct(fields) = self.field(&path).data_type() else { continue };
            for (index, field) in fields.iter().enumerate() {
                let mut path = path.clone();
                path.members.push(index);
                let member = (format!("{outer}.{}", field.name()), path);
                unvisited.push(member.clone());
                members.push(member);
            }
        }
        members
    }

    pub(crate) fn field(&self, path: &Path) -> &Field {
        let column = self.arrow.field(path.column);
        path.members.iter().fold(column, |outer, &member| &members_of(outer)[member])
    }
}

/// The members of a struct.
pub(crate) fn members_of(field: &Field) -> &[FieldRef] {
    match field.data_type() {
        DataType::Struct(fields) => fields,
        _ => &[],
    }
}

/// What a list of any kind holds.
pub(crate) fn item_of(data_type: &DataType) -> Option<&FieldRef> {
    match data_type {
        DataType::List(item)
        | DataType::LargeList(item)
        | DataType::FixedSizeList(item, _)
        | DataType::ListView(item)
        | DataType::LargeListView(item) => Some(item),
        _ => None,
    }
}

/// The same type, with each innermost one changed.
#[cfg(feature = "parquet")]
pub(crate) fn map_leaves(
    data_type: &DataType,
    change: &impl Fn(&DataType) -> DataType,
) -> DataType {
    let inner = |field: &FieldRef| {
        FieldRef::new(Field::clone(field).with_data_type(map_leaves(field.data_type(), change)))
    };
    match data_type {
        DataType::List(item) => DataType::List(inner(item)),
        DataType::LargeList(item) => DataType::LargeList(inner(item)),
        DataType::FixedSizeList(item, len) => DataType::FixedSizeList(inner(item), *len),
        DataType::Map(entry, is_sorted) => DataType::Map(inner(entry), *is_sorted),
        DataType::Struct(fields) => DataType::Struct(fields.iter().map(inner).collect()),
        leaf => change(leaf),
    }
}
