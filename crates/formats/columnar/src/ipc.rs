//! Arrow's own formats: the file, which is also called Feather, and the stream.

use std::fs::File;
use std::io::{self, BufReader, Write};
use std::sync::Arc;

use arrow_array::RecordBatch;
use arrow_ipc::reader::{FileReader, StreamReader};
use arrow_ipc::writer::{DictionaryHandling, FileWriter, IpcWriteOptions, StreamWriter};
use arrow_schema::{ArrowError, SchemaRef};

use crate::file::{Batch, Batches, Decoder};
use crate::guard::guarded;
use crate::writer::Encoder;
use crate::{Error, Format, Schema, Section, regroup};

pub(crate) struct IpcFile {
    file: Arc<File>,
    format: Format,
}

enum Reader {
    File(FileReader<BufReader<Section>>),
    Stream(StreamReader<BufReader<Section>>),
}

impl IpcFile {
    pub(crate) fn open(file: Arc<File>, format: Format) -> io::Result<(Self, Schema)> {
        let own = Self { file, format };
        let schema = match own.reader(None)? {
            Reader::File(reader) => reader.schema(),
            Reader::Stream(reader) => reader.schema(),
        };
        Ok((own, Schema::new(format, schema)))
    }

    fn reader(&self, columns: Option<Vec<usize>>) -> io::Result<Reader> {
        let bytes = Section::new(&self.file, 0);
        guarded("Arrow", || match self.format {
            Format::Arrow => FileReader::try_new_buffered(bytes, columns).map(Reader::File),
            _ => StreamReader::try_new_buffered(bytes, columns).map(Reader::Stream),
        })
    }
}

impl Reader {
    /// The next batch, and the offset that it ends at or near.
    fn next(&mut self) -> io::Result<Option<(RecordBatch, u64)>> {
        guarded("Arrow", || {
            let (batch, bytes) = match self {
                Self::File(reader) => (reader.next(), reader.get_ref()),
                Self::Stream(reader) => (reader.next(), reader.get_ref()),
            };
            let offset = bytes.get_ref().position();
            batch.transpose().map(|batch| batch.map(|batch| (batch, offset)))
        })
    }
}

impl Decoder for IpcFile {
    fn batches(&self, columns: Vec<usize>) -> io::Result<Batches> {
        let size = self.file.metadata()?.len() as f64;
        let mut reader = self.reader(Some(columns))?;
        Ok(Box::new(std::iter::from_fn(move || reader.next().transpose()).map(move |next| {
            let (batch, offset) = next?;
            let (_, columns, rows) = batch.into_parts();
            Ok(Batch { columns, rows, progress: offset as f64 / size })
        })))
    }

    fn row_count(&self) -> io::Result<u64> {
        let batches = self.batches(Vec::new())?.map_while(Result::ok);
        Ok(batches.map(|batch| batch.rows as u64).sum())
    }
}

/// Writes without compression, so that readers can map the file into memory.
pub(crate) enum IpcWriter {
    File(FileWriter<Vec<u8>>),
    Stream(StreamWriter<Vec<u8>>),
}

impl IpcWriter {
    pub(crate) fn new(schema: &SchemaRef, format: Format) -> Result<Self, ArrowError> {
        if format == Format::ArrowStream {
            return StreamWriter::try_new(Vec::new(), schema).map(Self::Stream);
        }
        // A file cannot replace a dictionary, but it can add to one.
        let options =
            IpcWriteOptions::default().with_dictionary_handling(DictionaryHandling::Delta);
        FileWriter::try_new_with_options(Vec::new(), schema, options).map(Self::File)
    }
}

impl Encoder for IpcWriter {
    fn write(&mut self, rows: regroup::Batch, sink: &mut dyn Write) -> Result<(), Error> {
        let bytes = match self {
            Self::File(writer) => writer.write(&rows.batch).map(|()| writer.get_mut())?,
            Self::Stream(writer) => writer.write(&rows.batch).map(|()| writer.get_mut())?,
        };
        sink.write_all(bytes)?;
        bytes.clear();
        Ok(())
    }

    fn finish(self: Box<Self>, sink: &mut dyn Write) -> Result<(), Error> {
        let bytes = match *self {
            Self::File(writer) => writer.into_inner()?,
            Self::Stream(writer) => writer.into_inner()?,
        };
        Ok(sink.write_all(&bytes)?)
    }
}
