//! A file of puzzles, open for reading.

use std::io::Read;
use std::path::Path;
use std::sync::Arc;

use sudex_corpus::names;
use sudex_corpus::read::Progress;
use sudex_corpus::{Chunks, Layout, ReadError, ReadErrorKind, ReadOptions, Records};

use crate::dataset::{self, Parts};
use crate::folder;
use crate::layout::ReadRequest;
use crate::open::Unopened;
use crate::source::Source;

/// A file of puzzles whose layout has been worked out from its first records.
pub struct Reader(Chunks);

impl Reader {
    /// Opens a file, and reads as much as it takes to settle the layout. A zip archive or a folder
    /// must hold just one data file.
    pub fn open(path: impl AsRef<Path>, options: &ReadOptions) -> Result<Self, ReadError> {
        Self::open_for(path.as_ref(), &ReadRequest::puzzles(options))
    }

    /// Opens in turn each of a path's [data files](crate::data_files), and each data file in a zip
    /// archive. Folders named like `split=train` add their columns, and arrays named like
    /// `NAME__inputs.npy` and `NAME__labels.npy` are read side by side.
    pub fn open_all<P: AsRef<Path>>(
        path: P,
        options: &ReadOptions,
    ) -> impl Iterator<Item = Result<Self, ReadError>> + Send + 'static + use<P> {
        dataset::of_path(path.as_ref(), &ReadRequest::puzzles(options)).map(|it| it.map(Self))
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
        Self::only(&path.display().to_string(), dataset::of_path(path, request))
    }

    pub(crate) fn new_for(
        name: &str,
        source: Source,
        request: &ReadRequest,
    ) -> Result<Self, ReadError> {
        let progress = Progress::default();
        let source =
            Unopened { name, bytes: progress.watch(source), regular: None, progress, size: None };
        Self::only(name, dataset::of_opened(name.into(), source.open(&[], request), request))
    }

    fn only(name: &str, mut parts: Parts) -> Result<Self, ReadError> {
        let first = parts.next().ok_or_else(|| folder::no_data(name))??;
        let Some(second) = parts.next().transpose()? else { return Ok(Self(first)) };
        let found = [&first, &second].map(|part| {
            let own = part.layout().name();
            own.strip_prefix(name).unwrap_or(own).trim_start_matches('/')
        });
        let cause = format!("it holds several files, such as {}", names::listed(&found));
        Err(ReadError::content(name, ReadErrorKind::Ambiguous.because(cause)))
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
