//! Which files of a folder, or members of an archive, hold data, and what their paths say of them.

use std::collections::{HashMap, HashSet};
use std::io;
use std::path::{Path, PathBuf};

use percent_encoding::percent_decode_str;
use sudex_corpus::Partition;
use sudex_corpus::error::{ReadError, ReadErrorKind};
use walkdir::WalkDir;

/// What is published beside data, or left there by a desktop. Any other file is read, so that none
/// is passed over in silence.
const DOCUMENT_NAMES: &str = "readme license licence copying notice changelog citation makefile \
                              sha256sums md5sums requirements";
const DOCUMENT_EXTENSIONS: &str = "md rst pdf htm html png jpg jpeg gif svg py ipynb sh yaml yml \
                                   toml cfg ini lock log crc md5 sha256";
const OTHER_FILES: &str = "thumbs.db dataset_info.json dataset_infos.json dataset_dict.json \
                           dataset-metadata.json";
/// Files of these names may describe a dataset, or hold it.
const DOUBTFUL_NAMES: &str = "metadata state dataset";

/// What Hive and Spark call a missing value.
const NO_VALUE: &str = "__HIVE_DEFAULT_PARTITION__";

/// The data files in a folder and its subfolders, in the order of their names. Any other path is
/// its own only file.
///
/// Documents, images, scripts, checksums and hidden files are left out. A folder without any data
/// file is an error.
pub fn data_files(path: impl AsRef<Path>) -> Result<Vec<PathBuf>, ReadError> {
    let folder = path.as_ref();
    if !folder.is_dir() {
        return Ok(vec![folder.into()]);
    }
    let entries = WalkDir::new(folder).follow_links(true).sort_by_file_name().into_iter();
    let entries = entries.filter_entry(|entry| {
        let is_folder = entry.file_type().is_dir();
        entry.depth() == 0 || !(is_folder && is_hidden_folder(&entry.file_name().to_string_lossy()))
    });
    let mut files = Vec::new();
    for entry in entries {
        let path = entry.as_ref().map_or_else(walkdir::Error::path, |entry| Some(entry.path()));
        let is_wanted = path.is_none_or(|path| path == folder || is_data(&relative(folder, path)));
        match entry {
            _ if !is_wanted => {}
            Ok(entry) => files.extend(entry.file_type().is_file().then(|| entry.into_path())),
            Err(error) => {
                let name = error.path().unwrap_or(folder).display().to_string();
                let cause =
                    error.into_io_error().unwrap_or(io::Error::other("its links form a loop"));
                return Err(ReadError::io(&name, &cause));
            }
        }
    }
    if files.is_empty() {
        return Err(no_data(&folder.display().to_string()));
    }
    Ok(files)
}

pub(crate) fn no_data(name: &str) -> ReadError {
    ReadError::content(name, ReadErrorKind::NoPuzzle.because("the folder holds no data file"))
}

/// A path within a folder, with `/` between its parts.
pub(crate) fn relative(folder: &Path, path: &Path) -> String {
    let parts = path.strip_prefix(folder).unwrap_or(path).iter();
    parts.map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("/")
}

/// Whether such a path may be that of a data file.
pub(crate) fn is_data(path: &str) -> bool {
    let (folders, name) = path.rsplit_once('/').unwrap_or(("", path));
    let name = name.to_lowercase();
    let (stem, extension) = name.rsplit_once('.').unwrap_or((&name, ""));
    // Spark leaves `_SUCCESS`, and Hugging Face caches altered copies of a dataset beside it.
    let is_leftover = (name.starts_with('_') && extension.is_empty())
        || (name.starts_with("cache-") && extension == "arrow");
    !(name.is_empty()
        || name.starts_with('.')
        || is_leftover
        || folders.split('/').any(is_hidden_folder)
        || is_listed(OTHER_FILES, &name)
        || is_listed(DOCUMENT_NAMES, stem)
        || is_listed(DOCUMENT_EXTENSIONS, extension))
}

fn is_hidden_folder(name: &str) -> bool {
    name.starts_with(['.', '_']) && name != "." && name != ".." && !name.contains('=')
}

fn is_listed(list: &str, word: &str) -> bool {
    list.split_whitespace().any(|listed| listed == word)
}

/// Records that one file holds, or several arrays side by side.
pub(crate) struct Part {
    /// The index of the file, or of the first array.
    pub(crate) file: usize,
    /// The name and the index of each array, if there are several.
    pub(crate) arrays: Vec<(String, usize)>,
    /// Whether it is passed over if it holds no puzzle.
    pub(crate) is_doubtful: bool,
    pub(crate) partitions: Vec<Partition>,
}

/// The parts of a dataset whose data files have these relative paths.
pub(crate) fn parts(paths: &[String]) -> Vec<Part> {
    let sets: HashSet<_> = paths.iter().filter_map(|it| it.strip_suffix("__inputs.npy")).collect();
    let mut parts: Vec<Part> = Vec::new();
    let mut places = HashMap::new();
    for (file, path) in paths.iter().enumerate() {
        let array = path.strip_suffix(".npy").and_then(|stem| stem.rsplit_once("__"));
        let array = array.filter(|(set, _)| sets.contains(set));
        let place = array.map_or(parts.len(), |(set, _)| *places.entry(set).or_insert(parts.len()));
        if place == parts.len() {
            let name = path.rsplit('/').next().unwrap_or(path).to_lowercase();
            let is_doubtful = name.starts_with('_')
                || is_listed(DOUBTFUL_NAMES, name.split('.').next().unwrap_or(&name))
                || (!sets.is_empty() && name.ends_with(".json"));
            parts.push(Part {
                file,
                arrays: Vec::new(),
                is_doubtful,
                partitions: partitions(path),
            });
        }
        parts[place].arrays.extend(array.map(|(_, name)| (name.into(), file)));
    }
    let all = parts.iter().flat_map(|part| &part.partitions);
    let texts: HashSet<_> =
        all.filter(|it| it.value.is_some() && !it.is_number).map(|it| it.name.clone()).collect();
    for partition in parts.iter_mut().flat_map(|part| &mut part.partitions) {
        partition.is_number &= !texts.contains(&partition.name);
    }
    parts
}

/// The columns that folders named like `split=train` state.
fn partitions(path: &str) -> Vec<Partition> {
    let decoded = |text| percent_decode_str(text).decode_utf8_lossy().into_owned();
    let folders = path.rsplit_once('/').unwrap_or_default().0.split('/');
    let pairs = folders.filter_map(|folder| folder.split_once('=')).filter(|it| !it.0.is_empty());
    let partition = |(name, value)| Partition {
        name: decoded(name),
        value: (value != NO_VALUE).then(|| decoded(value)),
        is_number: str::parse::<i64>(value).is_ok_and(|number| number.to_string() == value),
    };
    pairs.map(partition).collect()
}
