//! One output, from the rows of any number of inputs.

use std::io::Write;
use std::sync::Arc;

use arrow_schema::{DataType, Field, FieldRef, Metadata, Schema, SchemaRef};
use sudex_pipeline::Threads;

use crate::build::Piece;
use crate::categories::Categories;
use crate::ipc::IpcWriter;
use crate::merge::{conformed, merged};
use crate::note::{Note, without_notes};
use crate::numpy::NumpyWriter;
use crate::regroup::{Batch, Regrouper};
use crate::{Error, Format, Plan, TableBuilder, metadata};

/// Writes rows in one format. The output is whole only after [`finish`](Self::finish).
///
/// Each column gets a type that holds those of all the plans known when the first rows come. A
/// later value must fit that type exactly.
pub struct TableWriter {
    format: Format,
    threads: Threads,
    first: Arc<Plan>,
    fields: Vec<Field>,
    metadata: Metadata,
    /// The plan of the last rows.
    current: Arc<Plan>,
    body: Option<Body>,
}

enum Body {
    /// A header states the number of rows, so nothing is written until the end.
    Numpy(NumpyWriter),
    Streamed(Box<Streamed>),
}

/// What writes a format batch by batch.
pub(crate) trait Encoder: Send {
    fn write(&mut self, batch: Batch, sink: &mut dyn Write) -> Result<(), Error>;

    fn finish(self: Box<Self>, sink: &mut dyn Write) -> Result<(), Error>;
}

struct Streamed {
    schema: SchemaRef,
    categories: Vec<Categories>,
    regrouper: Regrouper,
    encoder: Box<dyn Encoder>,
}

impl TableWriter {
    /// A writer for rows of this plan. Nothing is written yet.
    pub fn new(format: Format, plan: &Arc<Plan>, threads: Threads) -> Self {
        Self {
            format,
            threads,
            first: Arc::clone(plan),
            fields: plan.fields.iter().map(|field| Field::clone(field)).collect(),
            metadata: metadata_of(plan),
            current: Arc::clone(plan),
            body: None,
        }
    }

    /// Says that rows of another plan, with the same columns, are to come.
    pub fn expect(&mut self, plan: &Plan) -> Result<(), Error> {
        for (field, later) in self.fields.iter_mut().zip(&plan.fields) {
            *field = merged(field, later)?;
        }
        metadata::keep_shared(&mut self.metadata, &metadata_of(plan));
        Ok(())
    }

    /// Writes rows, or keeps them until there are enough.
    pub fn write(&mut self, rows: TableBuilder, sink: &mut dyn Write) -> Result<(), Error> {
        let plan = Arc::clone(&rows.plan);
        let is_new_file = !Arc::ptr_eq(&plan, &self.current);
        if is_new_file {
            self.expect(&plan)?;
            self.current = Arc::clone(&plan);
        }
        let body = self.take_body()?;
        let mut pieces = rows.finish()?.into_iter().filter(|piece| !piece[0].is_empty());
        match self.body.insert(body) {
            Body::Numpy(writer) => pieces.try_for_each(|piece| writer.write(&plan, &piece)),
            Body::Streamed(writer) => {
                if is_new_file {
                    writer.categories.iter_mut().for_each(Categories::start_file);
                }
                pieces.try_for_each(|piece| writer.write(&plan, &piece, sink))
            }
        }
    }

    /// Writes whatever ends the output.
    pub fn finish(mut self, sink: &mut dyn Write) -> Result<(), Error> {
        match self.take_body()? {
            Body::Numpy(writer) => writer.finish(self.format, self.fields, sink),
            Body::Streamed(mut writer) => {
                if let Some(batch) = writer.regrouper.flush()? {
                    writer.encoder.write(batch, sink)?;
                }
                writer.encoder.finish(sink)
            }
        }
    }

    fn take_body(&mut self) -> Result<Body, Error> {
        match self.body.take() {
            Some(body) => Ok(body),
            None if self.format.is_numpy() => Ok(Body::Numpy(NumpyWriter::new(self.fields.len())?)),
            None => Ok(Body::Streamed(self.start()?.into())),
        }
    }

    /// Settles the schema.
    fn start(&self) -> Result<Streamed, Error> {
        let settle = |field: &Field| {
            let data_type = match field.data_type() {
                // Whatever comes later, text will hold it.
                DataType::Null if Note::Inferred.is_on(field) => DataType::Utf8,
                #[cfg(feature = "parquet")]
                data_type if self.format == Format::Parquet => crate::parquet::storable(data_type),
                data_type => data_type.clone(),
            };
            FieldRef::new(without_notes(field.clone()).with_data_type(data_type))
        };
        let fields: Vec<_> = self.fields.iter().map(settle).collect();
        let input = self.first.input.as_deref();
        let old = input.map_or(&[][..], |input| input.arrow.fields());
        let metadata = metadata::carried(self.metadata.clone(), old, &fields);
        let schema = Arc::new(Schema::new_with_metadata(fields, metadata));
        let encoder: Box<dyn Encoder> = match self.format {
            #[cfg(feature = "parquet")]
            Format::Parquet => {
                Box::new(crate::parquet::ParquetWriter::new(&schema, input, self.threads)?)
            }
            #[cfg(not(feature = "parquet"))]
            Format::Parquet => {
                let _ = self.threads;
                return Err(Error::Unsupported(
                    "writing Parquet needs the `parquet` feature".into(),
                ));
            }
            format => Box::new(IpcWriter::new(&schema, format)?),
        };
        Ok(Streamed {
            categories: self.fields.iter().map(|_| Categories::default()).collect(),
            regrouper: Regrouper::new(Arc::clone(&schema)),
            schema,
            encoder,
        })
    }
}

fn metadata_of(plan: &Plan) -> Metadata {
    plan.input.as_ref().map(|input| input.arrow.metadata.clone()).unwrap_or_default()
}

impl Streamed {
    fn write(&mut self, plan: &Plan, piece: &Piece, sink: &mut dyn Write) -> Result<(), Error> {
        let mut columns = Vec::with_capacity(piece.len());
        for (column, field) in self.schema.fields().iter().enumerate() {
            let array = conformed(&piece[column], &plan.fields[column], field)?;
            columns.push(match field.data_type() {
                DataType::Dictionary(..) => self.categories[column].unified(field, &array)?,
                _ => array,
            });
        }
        let batches = self.regrouper.push(&columns)?;
        batches.into_iter().try_for_each(|batch| self.encoder.write(batch, sink))
    }
}
