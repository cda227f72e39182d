//! Which files of a folder, or members of an archive, hold data.

use std::io;
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use sudex_corpus::error::{ReadError, ReadErrorKind};

/// What is published beside data. Any other file is read, so that none is passed over in silence.
const OTHER_NAMES: &str = "readme license licence copying notice changelog citation makefile \
                           dataset_info dataset_infos dataset_dict dataset-metadata state metadata \
                           sha256sums md5sums requirements";
const OTHER_EXTENSIONS: &str = "md rst pdf htm html png jpg jpeg gif svg py ipynb sh yaml yml toml \
                                cfg ini lock log crc md5 sha256";

/// The data files in a folder and its subfolders, in the order of their names. Any other path is
/// its own only file.
///
/// Documents, images, scripts and checksums are left out, as is whatever has a name that starts
/// with `.` or `_`. A folder without any data file is an error.
pub fn data_files(path: impl AsRef<Path>) -> Result<Vec<PathBuf>, ReadError> {
    let path = path.as_ref();
    if !path.is_dir() {
        return Ok(vec![path.into()]);
    }
    let name = |entry: &DirEntry| entry.file_name().to_string_lossy().into_owned();
    let entries = WalkDir::new(path).follow_links(true).sort_by_file_name().into_iter();
    let mut files = Vec::new();
    for entry in entries.filter_entry(|entry| entry.depth() == 0 || !is_hidden(&name(entry))) {
        let entry = entry
            .map_err(|error| ReadError::io(&path.display().to_string(), &io::Error::from(error)))?;
        if entry.file_type().is_file() && is_data(&name(&entry)) {
            files.push(entry.into_path());
        }
    }
    if files.is_empty() {
        let refusal = ReadErrorKind::NoPuzzle.because("the folder holds no data file");
        return Err(ReadError::content(&path.display().to_string(), refusal));
    }
    Ok(files)
}

/// Whether a path, with `/` between its parts, is that of a data file.
pub(crate) fn is_data(path: &str) -> bool {
    let name = path.rsplit('/').next().unwrap_or(path).to_lowercase();
    let (stem, extension) = name.rsplit_once('.').unwrap_or((&name, ""));
    let is_listed = |list: &str, word| list.split_whitespace().any(|listed| listed == word);
    !(name.is_empty()
        || path.split('/').any(is_hidden)
        || is_listed(OTHER_NAMES, stem)
        || is_listed(OTHER_EXTENSIONS, extension))
}

fn is_hidden(name: &str) -> bool {
    name.starts_with(['.', '_']) && name != "." && name != ".."
}
