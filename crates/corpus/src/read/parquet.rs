//! Parquet, presented as JSON Lines with a line for each row.

use std::fs::File;
use std::io::{self, Read};
use std::panic::{AssertUnwindSafe, catch_unwind};

use parquet::errors::ParquetError;
use parquet::file::reader::{FileReader, SerializedFileReader};
use parquet::record::reader::RowIter;
use parquet::record::{Field, Row};

use super::source::{Progress, Source};
use crate::text::decode;

/// Rows are converted this many bytes at a time.
const BLOCK: usize = 1 << 16;

struct Rows {
    rows: RowIter<'static>,
    block: io::Cursor<Vec<u8>>,
    /// A failure waits until the rows before it have been read.
    failure: Option<io::Error>,
    progress: Progress,
    bytes_per_row: u64,
}

pub(super) fn rows(file: File, progress: &Progress) -> io::Result<Source> {
    let size = file.metadata()?.len();
    let reader = guarded(|| SerializedFileReader::new(file))?;
    let row_count = reader.metadata().file_metadata().num_rows().unsigned_abs();
    Ok(Box::new(Rows {
        rows: guarded(|| Ok(RowIter::from_file_into(Box::new(reader))))?,
        block: io::Cursor::default(),
        failure: None,
        progress: progress.clone(),
        bytes_per_row: size / row_count.max(1),
    }))
}

/// The library panics on some corrupt files and rare types, where it should return an error.
fn guarded<T>(work: impl FnOnce() -> Result<T, ParquetError>) -> io::Result<T> {
    let cause = match catch_unwind(AssertUnwindSafe(work)) {
        Ok(Ok(value)) => return Ok(value),
        Ok(Err(error)) => error.to_string(),
        Err(_) => "its data makes no sense".into(),
    };
    let message = format!("the Parquet file is truncated, corrupt or unsupported: {cause}");
    Err(io::Error::new(io::ErrorKind::InvalidData, message))
}

impl Rows {
    fn convert_block(&mut self) -> io::Result<()> {
        self.block.set_position(0);
        let text = self.block.get_mut();
        text.clear();
        while text.len() < BLOCK
            && let Some(row) = guarded(|| self.rows.next().transpose())?
        {
            write_row(text, &row)?;
            text.push(b'\n');
            self.progress.add(self.bytes_per_row);
        }
        Ok(())
    }
}

impl Read for Rows {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.block.position() == self.block.get_ref().len() as u64 && self.failure.is_none() {
            self.failure = self.convert_block().err();
        }
        match self.block.read(buffer)? {
            0 => self.failure.take().map_or(Ok(0), Err),
            len => Ok(len),
        }
    }
}

fn write_row(out: &mut Vec<u8>, row: &Row) -> io::Result<()> {
    out.push(b'{');
    for (index, (name, field)) in row.get_column_iter().enumerate() {
        out.extend((index > 0).then_some(b','));
        serde_json::to_writer(&mut *out, name)?;
        out.push(b':');
        match field {
            Field::Str(text) => serde_json::to_writer(&mut *out, text)?,
            // Older writers store text without saying that it is.
            Field::Bytes(bytes) => serde_json::to_writer(&mut *out, &decode(bytes.data()))?,
            Field::Group(inner) => write_row(out, inner)?,
            _ => serde_json::to_writer(&mut *out, &guarded(|| Ok(field.to_json_value()))?)?,
        }
    }
    out.push(b'}');
    Ok(())
}
