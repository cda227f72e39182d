//! Opening one file, whatever its wrappings and its layout.

use std::fs::File;
use std::path::Path;
use std::sync::Arc;

use sudex_columnar::TableFile;
use sudex_corpus::input::Input;
use sudex_corpus::read::{PlainFile, Progress};
use sudex_corpus::{Chunks, Partition, ReadError};

use crate::archive::Archive;
use crate::encoding::{self, Plain};
use crate::layout::{self, ReadRequest};
use crate::signature;
use crate::source::{self, Source};
use crate::typed::{self, Sniffed};

/// A source of bytes that has not been looked at.
pub(crate) struct Unopened<'a> {
    pub(crate) name: &'a str,
    pub(crate) bytes: Source,
    /// The source again, if that is a regular file.
    pub(crate) regular: Option<Plain>,
    /// What counts the bytes as they are taken, and how many there are if that is known.
    pub(crate) progress: Progress,
    pub(crate) size: Option<u64>,
}

/// What a source turns out to be.
pub(crate) enum Opened {
    Single(Box<Chunks>),
    Archive(Archive),
}

pub(crate) fn file(
    path: &Path,
    partitions: &[Partition],
    request: &ReadRequest,
) -> Result<Opened, ReadError> {
    let name = &path.display().to_string();
    let failed = |error| ReadError::io(name, &error);
    let file = File::open(path).map_err(failed)?;
    let metadata = file.metadata().map_err(failed)?;
    let again = metadata.is_file().then(|| file.try_clone()).transpose().map_err(failed)?;
    let regular = again.map(|file| Plain::new(file, path.into()));
    let size = metadata.is_file().then_some(metadata.len());
    let progress = Progress::default();
    Unopened { name, bytes: progress.watch(file), regular, progress, size }
        .open(partitions, request)
}

impl Unopened<'_> {
    pub(crate) fn open(
        self,
        partitions: &[Partition],
        request: &ReadRequest,
    ) -> Result<Opened, ReadError> {
        let Self { name, mut bytes, regular, progress, size } = self;
        let failed = |error| ReadError::io(name, &error);
        let start = source::first_bytes(&mut bytes).map_err(failed)?;
        let (bytes, is_compressed) = source::decompressed(start, bytes).map_err(failed)?;
        let plain = regular.filter(|_| !is_compressed).map(Arc::new);
        let chunks = match typed::sniff(bytes, plain.as_deref().map(Plain::file)).map_err(failed)? {
            Sniffed::Archive(file) => {
                return Archive::open(file).map(Opened::Archive).map_err(failed);
            }
            Sniffed::Columnar(file, format) => {
                let table = TableFile::open(file, format, &typed::array_options(request));
                typed::open(name, table.map_err(failed)?, size.unwrap_or(0), partitions, request)?
            }
            Sniffed::Text(start, rest) => {
                let refused = |refusal| ReadError::content(name, refusal);
                signature::check(&start).map_err(refused)?;
                let stated = request.options.encoding;
                let mut input = Input::new(encoding::text(start, rest, stated, plain.clone()));
                signature::check(first_line(&mut input)).map_err(refused)?;
                let layout = layout::settle(&mut input, name, request).map_err(|refusal| {
                    input.take_error().map_or_else(|| refused(refusal), failed)
                })?;
                Chunks::of_text(layout.partitioned(partitions), input, progress, size)
                    .with_plain_file(plain.map(|plain| plain as Arc<dyn PlainFile>))
            }
        };
        Ok(Opened::Single(chunks.into()))
    }
}

/// The first line, or as much of it as can be read.
fn first_line(input: &mut Input) -> &[u8] {
    let len = input.line(0).map(|(_, len)| len);
    let text = input.window(0).text;
    &text[..len.unwrap_or(text.len())]
}
