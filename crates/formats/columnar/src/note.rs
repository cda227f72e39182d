//! What this crate knows of a column beyond its Arrow type. Notes travel in a field's metadata, and
//! are taken out before the field is written.

use arrow_schema::Field;

const PREFIX: &str = "sudex:";

#[derive(Clone, Copy)]
pub(crate) enum Note {
    /// The column holds images or the like.
    #[cfg_attr(not(feature = "parquet"), allow(dead_code))]
    Bulky,
    /// The column is pandas' numbering of the rows, which its file stated only as a range.
    RowNumbers,
    /// The type was inferred from the values, so text would do as well.
    Inferred,
    /// The names that Hugging Face gives the column's numbers.
    Labels,
    /// NumPy's spelling of the type, such as `>i2`.
    Dtype,
    /// The shape of one row of a NumPy array, such as `9,9,1`.
    Shape,
    /// The name of the array that holds this column and its neighbour, stacked.
    Stack,
}

impl Note {
    const fn key(self) -> &'static str {
        match self {
            Self::Bulky => "sudex:bulky",
            Self::RowNumbers => "sudex:row-numbers",
            Self::Inferred => "sudex:inferred",
            Self::Labels => "sudex:labels",
            Self::Dtype => "sudex:dtype",
            Self::Shape => "sudex:shape",
            Self::Stack => "sudex:stack",
        }
    }

    pub(crate) fn of(self, field: &Field) -> Option<&str> {
        field.metadata().get(self.key()).map(String::as_str)
    }

    pub(crate) fn is_on(self, field: &Field) -> bool {
        self.of(field).is_some()
    }

    pub(crate) fn put(self, mut field: Field, text: impl Into<String>) -> Field {
        field.metadata_mut().insert(self.key(), text);
        field
    }

    pub(crate) fn remove(self, mut field: Field) -> Field {
        field.metadata_mut().remove(self.key());
        field
    }
}

pub(crate) fn is_note(key: &str) -> bool {
    key.starts_with(PREFIX)
}

pub(crate) fn without_notes(mut field: Field) -> Field {
    field.metadata_mut().retain(|key, _| !is_note(key));
    field
}
