//! The other columns of the records that `read` reads, as JSON for Python to parse.

use std::collections::HashMap;

use sudex::corpus::Record;

/// A column for each name that any record has, in the order in which they were met.
#[derive(Default)]
pub(crate) struct Members {
    columns: Vec<Column>,
    places: HashMap<String, usize>,
    records: usize,
}

struct Column {
    name: String,
    /// Each value with a comma after it.
    values: String,
    len: usize,
}

impl Members {
    pub(crate) fn push(&mut self, record: &Record<'_>) {
        for (name, value) in record.other_members() {
            let records = self.records;
            let column = self.column(&name);
            // A name may be there twice.
            if column.len == records {
                column.values.extend([&value, ","]);
                column.len += 1;
            }
        }
        self.records += 1;
    }

    pub(crate) fn append(&mut self, more: Self) {
        for Column { name, values, len } in more.columns {
            let column = self.column(&name);
            column.values += &values;
            column.len += len;
        }
        self.records += more.records;
    }

    /// Each name, with a JSON array that has a value for every record.
    pub(crate) fn into_arrays(self) -> Vec<(String, String)> {
        let array = |mut column: Column| {
            column.pad_to(self.records);
            (column.name, format!("[{}]", column.values.trim_end_matches(',')))
        };
        self.columns.into_iter().map(array).collect()
    }

    /// The column of this name, with a value for each record so far.
    fn column(&mut self, name: &str) -> &mut Column {
        let place = self.places.get(name).copied().unwrap_or_else(|| {
            self.places.insert(name.into(), self.columns.len());
            self.columns.push(Column { name: name.into(), values: String::new(), len: 0 });
            self.columns.len() - 1
        });
        let column = &mut self.columns[place];
        column.pad_to(self.records);
        column
    }
}

impl Column {
    fn pad_to(&mut self, len: usize) {
        self.values.extend((self.len..len).map(|_| "null,"));
        self.len = self.len.max(len);
    }
}
