//! Saying what a file seems to be, when it holds no puzzle that can be read.

use sudex_board::{MAX_SIZE, ShapeError};

use sudex_corpus::ReadOptions;
use sudex_corpus::error::{ReadErrorKind, Refusal};
use sudex_corpus::limits::PREFIX_BYTES;
use sudex_corpus::names::{self, Role};
use sudex_corpus::notation::{PENCILMARKS, cells};
use sudex_corpus::text::{decode, excerpt, is_comment};

fn lines(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split(|byte| b"\r\n".contains(byte))
        .map(<[u8]>::trim_ascii)
        .filter(|line| !line.is_empty())
}

/// Refuses text that starts with a grid that is too large: on one line, or in spaced rows.
pub(super) fn check_size(text: &[u8]) -> Result<(), Refusal> {
    let counts = |line| cells::counts(&decode(line));
    let Some(first) = lines(text).next() else { return Ok(()) };
    let [_, words, characters] = counts(first);
    let longest = cells::words(&decode(first)).map(str::len).max().unwrap_or(0);
    let squares = [words, longest].into_iter().filter(|&count| count != PENCILMARKS);
    let sides = squares.filter(|&count| count.isqrt().pow(2) == count).map(usize::isqrt);

    // Rows of one character a cell could be truncated 9x9 puzzles, unless they make a square.
    let rows = || lines(text).map(counts).filter(|counts| counts[1] > 0 && counts[2] > MAX_SIZE);
    let rows_like = |kind: usize, width| rows().take_while(|counts| counts[kind] == width).count();
    let spaced = (words < 80 && rows_like(1, words) >= words).then_some(words);
    let compact = (characters < 80 && rows_like(2, characters) == characters).then_some(characters);
    match sides.chain(spaced).chain(compact).find(|&size| size > MAX_SIZE) {
        Some(size) => Err(ReadErrorKind::Unsupported.because(ShapeError::Size(size))),
        None => Ok(()),
    }
}

/// The refusal of rows that are too long for their symbols.
pub(super) fn unsupported_size(width: usize) -> Refusal {
    ReadErrorKind::Unsupported.because(format_args!(
        "the rows have {width} characters but no symbol past 9, so the file seems to have \
         two-digit cells, which are read only with spaces between them"
    ))
}

/// Whether text has more control characters than an accident explains.
pub(super) fn is_binary(text: &[u8]) -> bool {
    let controls =
        text.iter().filter(|byte| byte.is_ascii_control() && !byte.is_ascii_whitespace());
    controls.count() * 16 > text.len()
}

/// The refusal of a file that starts with this prefix.
pub(super) fn no_puzzle(prefix: &[u8], options: &ReadOptions) -> Refusal {
    let reach =
        (prefix.len() >= PREFIX_BYTES).then(|| format!(" in the first {} MiB", PREFIX_BYTES >> 20));
    let reach = reach.unwrap_or_default();
    let terms = terms(options);
    let cause = format!("no puzzle found{reach}{terms}: the file seems to be {}", describe(prefix));
    ReadErrorKind::NoPuzzle.because(cause)
}

/// The refusal of a JSON document.
pub(super) fn no_record(options: &ReadOptions) -> Refusal {
    let limit = PREFIX_BYTES >> 20;
    let terms = terms(options);
    ReadErrorKind::NoPuzzle
        .because(format!("no puzzle found{terms} in the JSON, or its first {limit} MiB: a board is a string, or lists of digits and not of objects"))
}

fn terms(options: &ReadOptions) -> String {
    let format = options.format.map(|format| format!(" as {format}"));
    let column = options.column.as_ref().map(|column| format!(" in the column {column}"));
    [format, column].into_iter().flatten().collect()
}

fn describe(text: &[u8]) -> String {
    let mut lines = lines(text).filter(|line| !is_comment(line));
    let Some(first) = lines.next().map(decode) else { return "only comments".into() };
    let start = first.to_lowercase();
    let names: Vec<_> =
        first.split([',', ';', '\t']).map(|name| name.trim_matches([' ', '"'])).collect();
    if is_binary(text) {
        "binary data".into()
    } else if start.starts_with("<!doctype html") || start.contains("<html") {
        "a web page, perhaps saved in place of a download".into()
    } else if start.starts_with('<') {
        "XML without OpenSudoku's games".into()
    } else if start.starts_with(['{', '[']) && start.replace(' ', "").contains("[[{") {
        "JSON with an object for each cell, where a board needs a digit for each".into()
    } else if start.starts_with(['{', '[']) {
        format!("JSON without a board, starting {}", excerpt(&first))
    } else if names.iter().any(|name| Role::of(name).is_certain()) && lines.next().is_none() {
        format!("a header without rows: {}", names::listed(&names))
    } else if names.len() > 1 && names.iter().all(|name| cells::words(name).count() <= 3) {
        format!("a table with the columns {}", names::listed(&names))
    } else {
        format!("other text, starting {}", excerpt(&first))
    }
}
