//! Opening the parts of a folder or a zip archive in turn.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use sudex_columnar::TableFile;
use sudex_corpus::read::Progress;
use sudex_corpus::{Chunks, Partition, ReadError, ReadErrorKind};

use crate::archive::Archive;
use crate::folder::{self, Part, data_files};
use crate::layout::ReadRequest;
use crate::open::{self, Opened};
use crate::{source, typed};

/// The chunks of one part after another.
pub(crate) type Parts = Box<dyn Iterator<Item = Result<Chunks, ReadError>> + Send>;

/// Where the data files are.
enum Store {
    Folder(Vec<PathBuf>),
    Archive(Archive),
}

/// The parts of a file or a folder.
pub(crate) fn of_path(path: &Path, request: &ReadRequest) -> Parts {
    let name = path.display().to_string();
    if !path.is_dir() {
        return of_opened(name, open::file(path, &[], request), request);
    }
    match data_files(path) {
        Ok(files) => {
            let paths = files.iter().map(|file| folder::relative(path, file)).collect();
            Store::Folder(files).parts(name, paths, request)
        }
        Err(error) => Box::new([Err(error)].into_iter()),
    }
}

/// The parts of a file that has been opened.
pub(crate) fn of_opened(
    name: String,
    opened: Result<Opened, ReadError>,
    request: &ReadRequest,
) -> Parts {
    match opened {
        Ok(Opened::Archive(archive)) => {
            let paths = archive.members.iter().map(|member| member.name.clone()).collect();
            Store::Archive(archive).parts(name, paths, request)
        }
        Ok(Opened::Single(chunks)) => Box::new([Ok(*chunks)].into_iter()),
        Err(error) => Box::new([Err(error)].into_iter()),
    }
}

impl Store {
    fn parts(self, name: String, paths: Vec<String>, request: &ReadRequest) -> Parts {
        let parts = folder::parts(&paths);
        // With nothing else to read, what a doubtful file lacks is worth saying.
        let may_pass_over = parts.iter().any(|part| !part.is_doubtful);
        let request = request.clone();
        Box::new(parts.into_iter().flat_map(move |part| {
            let own = match &self {
                Self::Folder(files) => files[part.file].display().to_string(),
                Self::Archive(_) => format!("{name}/{}", paths[part.file]),
            };
            let opened = match &part.arrays[..] {
                [] | [_] => self.open(&own, part.file, &part.partitions, &request),
                _ => self.open_arrays(&own, &part, &request),
            };
            let is_optional = part.is_doubtful && may_pass_over;
            of_opened(own, opened, &request).filter(move |chunks| {
                !(is_optional
                    && chunks.as_ref().is_err_and(|it| it.kind() == ReadErrorKind::NoPuzzle))
            })
        }))
    }

    fn open(
        &self,
        name: &str,
        index: usize,
        partitions: &[Partition],
        request: &ReadRequest,
    ) -> Result<Opened, ReadError> {
        let archive = match self {
            Self::Folder(files) => return open::file(&files[index], partitions, request),
            Self::Archive(archive) => archive,
        };
        let member = &archive.members[index];
        let progress = Progress::default();
        let bytes = archive.unpack(member, &progress);
        let source =
            open::Unopened { name, bytes, regular: None, progress, size: Some(member.packed_size) };
        match source.open(partitions, request)? {
            Opened::Archive(_) => {
                let cause = "the file is a zip archive within another: unpack the outer one";
                Err(ReadError::content(name, ReadErrorKind::Unsupported.because(cause)))
            }
            single => Ok(single),
        }
    }

    /// Opens `NAME__inputs.npy` and its fellows as one table, which is called `NAME__*.npy`.
    fn open_arrays(
        &self,
        first: &str,
        part: &Part,
        request: &ReadRequest,
    ) -> Result<Opened, ReadError> {
        let name = format!("{}__*.npy", first.rsplit_once("__").unwrap_or_default().0);
        let open = || {
            let mut files = Vec::new();
            let mut size = 0;
            for (array, index) in &part.arrays {
                let file = match self {
                    Self::Folder(files) => File::open(&files[*index])?,
                    Self::Archive(archive) => source::spooled(
                        archive.unpack(&archive.members[*index], &Progress::default()),
                    )?,
                };
                size += file.metadata()?.len();
                files.push((array.clone(), file));
            }
            io::Result::Ok((TableFile::of_arrays(files, &typed::array_options(request))?, size))
        };
        let (table, size) = open().map_err(|error| ReadError::io(&name, &error))?;
        Ok(Opened::Single(typed::open(&name, table, size, &part.partitions, request)?.into()))
    }
}
