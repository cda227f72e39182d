//! Opening a file, whatever its wrappings and its layout.

use std::fs::File;
use std::io::Read;
use std::iter;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use sudex_corpus::input::Input;
use sudex_corpus::names;
use sudex_corpus::read::{PlainFile, Progress};
use sudex_corpus::{Chunks, Layout, ReadError, ReadErrorKind, ReadOptions, Records};

use crate::archive::Archive;
use crate::encoding::{self, Plain};
use crate::folder::data_files;
use crate::layout::{self, ReadRequest};
use crate::source::{self, Source};
use crate::typed::{self, Sniffed};

/// A file of puzzles whose layout has been worked out from its first records.
pub struct Reader(Chunks);

/// The readers of one file: several, if it is an archive.
type Readers = Box<dyn Iterator<Item = Result<Reader, ReadError>> + Send>;

/// What a source turns out to be.
enum Opened {
    Single(Box<Reader>),
    Archive(Archive),
}

impl Reader {
    /// Opens a file, and reads as much as it takes to settle the layout. A zip archive must hold
    /// just one data file.
    pub fn open(path: impl AsRef<Path>, options: &ReadOptions) -> Result<Self, ReadError> {
        Self::open_for(path.as_ref(), &ReadRequest::puzzles(options))
    }

    /// Opens in turn each of a path's [data files](data_files), and each data file in a zip archive.
    pub fn open_all<P: AsRef<Path>>(
        path: P,
        options: &ReadOptions,
    ) -> impl Iterator<Item = Result<Self, ReadError>> + Send + 'static + use<P> {
        let (files, error) =
            data_files(path).map_or_else(|error| (Vec::new(), Some(error)), |files| (files, None));
        let request = ReadRequest::puzzles(options);
        let readers = move |path: PathBuf| -> Readers {
            let name = path.display().to_string();
            let request = request.clone();
            match Self::unwrap_file(&path, &request) {
                Ok(Opened::Archive(archive)) => Box::new(
                    (0..archive.members.len())
                        .map(move |index| Self::member(&name, &archive, index, &request)),
                ),
                opened => Box::new(iter::once(Self::only(&name, opened, &request))),
            }
        };
        error.map(Err).into_iter().chain(files.into_iter().flat_map(readers))
    }

    /// The same as [`Reader::open`] for any source of bytes, with a name for messages.
    pub fn new(
        name: impl Into<String>,
        source: impl Read + Send + 'static,
        options: &ReadOptions,
    ) -> Result<Self, ReadError> {
        Self::new_for(&name.into(), Box::new(source), &ReadRequest::puzzles(options))
    }

    pub(crate) fn open_for(path: &Path, request: &ReadRequest) -> Result<Self, ReadError> {
        Self::only(&path.display().to_string(), Self::unwrap_file(path, request), request)
    }

    pub(crate) fn new_for(
        name: &str,
        source: Source,
        request: &ReadRequest,
    ) -> Result<Self, ReadError> {
        let progress = Progress::default();
        Self::only(
            name,
            Self::unwrap(name, progress.watch(source), None, progress, None, request),
            request,
        )
    }

    fn only(
        name: &str,
        opened: Result<Opened, ReadError>,
        request: &ReadRequest,
    ) -> Result<Self, ReadError> {
        match opened? {
            Opened::Single(reader) => Ok(*reader),
            Opened::Archive(archive) if archive.members.len() == 1 => {
                Self::member(name, &archive, 0, request)
            }
            Opened::Archive(archive) => {
                let members: Vec<_> = archive.members.iter().map(|member| &member.name).collect();
                let cause =
                    format!("the zip archive holds several files: {}", names::listed(&members));
                Err(ReadError::content(name, ReadErrorKind::Ambiguous.because(cause)))
            }
        }
    }

    fn member(
        name: &str,
        archive: &Archive,
        index: usize,
        request: &ReadRequest,
    ) -> Result<Self, ReadError> {
        let member = &archive.members[index];
        let progress = Progress::default();
        let name = format!("{name}/{}", member.name);
        let source =
            archive.unpack(member, &progress).map_err(|error| ReadError::io(&name, &error))?;
        match Self::unwrap(&name, source, None, progress, Some(member.packed_size), request)? {
            Opened::Single(reader) => Ok(*reader),
            Opened::Archive(_) => {
                let cause = "the file is a zip archive within another: unpack the outer one";
                Err(ReadError::content(&name, ReadErrorKind::Unsupported.because(cause)))
            }
        }
    }

    fn unwrap_file(path: &Path, request: &ReadRequest) -> Result<Opened, ReadError> {
        let name = path.display().to_string();
        let progress = Progress::default();
        let failed = |error| ReadError::io(&name, &error);
        let file = File::open(path).map_err(failed)?;
        let metadata = file.metadata().map_err(failed)?;
        let again = metadata.is_file().then(|| file.try_clone()).transpose().map_err(failed)?;
        let again = again.map(|file| Plain::new(file, path.into()));
        let size = metadata.is_file().then_some(metadata.len());
        Self::unwrap(&name, progress.watch(file), again, progress, size, request)
    }

    /// `regular` is the source again, if that is a regular file.
    fn unwrap(
        name: &str,
        mut source: Source,
        regular: Option<Plain>,
        progress: Progress,
        file_size: Option<u64>,
        request: &ReadRequest,
    ) -> Result<Opened, ReadError> {
        let failed = |error| ReadError::io(name, &error);
        let start = source::first_bytes(&mut source).map_err(failed)?;
        let (source, is_compressed) = source::decompressed(start, source).map_err(failed)?;
        let plain = regular.filter(|_| !is_compressed).map(Arc::new);
        let chunks =
            match typed::sniff(source, plain.as_deref().map(Plain::file)).map_err(failed)? {
                Sniffed::Archive(file) => {
                    return Archive::open(file).map(Opened::Archive).map_err(failed);
                }
                Sniffed::Columnar(file, format) => typed::open(name, file, format, request)?,
                Sniffed::Text(start, rest) => {
                    let stated = request.options.encoding;
                    let mut input = Input::new(encoding::text(start, rest, stated, plain.clone()));
                    let layout = layout::settle(&mut input, name, request).map_err(|refusal| {
                        input.take_error().map_or_else(|| ReadError::content(name, refusal), failed)
                    })?;
                    Chunks::of_text(layout, input, progress, file_size)
                        .with_plain_file(plain.map(|plain| plain as Arc<dyn PlainFile>))
                }
            };
        Ok(Opened::Single(Box::new(Self(chunks))))
    }

    /// The file's layout.
    pub fn layout(&self) -> &Arc<Layout> {
        self.0.layout()
    }

    /// The file in chunks, which any thread can parse.
    pub fn chunks(self) -> Chunks {
        self.0
    }

    /// The records one by one.
    ///
    /// ```
    /// use sudex_corpus::ReadOptions;
    /// use sudex_detect::Reader;
    ///
    /// let text = "name,puzzle\nfirst,1.....1..1.....1\nsecond,lost\n";
    /// let reader = Reader::new("small.csv", text.as_bytes(), &ReadOptions::default())?;
    /// let records = reader.records().collect::<Result<Vec<_>, _>>()?;
    /// assert_eq!(records[0].view().puzzle().unwrap().shape().size(), 4);
    /// assert_eq!(records[1].view().fields(), ["second", "lost"]);
    /// assert!(records[1].view().puzzle().is_err());
    /// # Ok::<(), sudex_corpus::ReadError>(())
    /// ```
    pub fn records(self) -> Records {
        self.0.records()
    }
}
