//! Other programs' ways of writing a puzzle, turned into givens or pencilmarks on one line.

use sudex_board::MIN_SIZE;

use super::cells;

const ALL_DIGITS: &str = "123456789";

/// The puzzle on one line, if the text has it in one of these forms.
pub(crate) fn plain(text: &str) -> Option<String> {
    saved_game(text)
        .or_else(|| library_line(text))
        .or_else(|| joined_rows(text))
        .or_else(|| text.contains('…').then(|| text.replace('…', "...")))
        .or_else(|| {
            let rows: Vec<_> = text.lines().filter(|line| !cells::is_frame(line)).collect();
            let is_picture = rows.len() >= MIN_SIZE && !text.contains('[');
            let line = rows.join(" ");
            candidates(&line, 81).or(is_picture.then_some(line))
        })
}

/// Rows with a dot or a dash between them, which is then no blank.
fn joined_rows(text: &str) -> Option<String> {
    ['.', '-', '_'].into_iter().find_map(|joint| {
        let rows: Vec<_> = text.trim().split(joint).collect();
        (rows.len() >= MIN_SIZE && rows.iter().all(|row| row.len() == rows.len()))
            .then(|| rows.concat())
    })
}

/// OpenSudoku saves a cell as its digit, its notes and whether the player may change it. Only the
/// cells that the player may not change are givens.
fn saved_game(text: &str) -> Option<String> {
    let (_version, cells) = text.strip_prefix("version: ")?.split_once(char::is_whitespace)?;
    // Versions differ in the number of notes, and the second may double a bar.
    let fields: Vec<_> = cells.trim().split('|').filter(|field| !field.is_empty()).collect();
    let width =
        Some(fields.len() / 81).filter(|&width| width >= 3 && width * 81 == fields.len())?;
    let given = |cell: &[&'_ str]| match (cell[0], cell[width - 1]) {
        (digit, "0") if digit.len() == 1 => digit.chars().next(),
        (_, "1") => Some('.'),
        _ => None,
    };
    fields.chunks(width).map(given).collect()
}

/// HoDoKu's `:technique:candidates:grid:deletions:...`. A `+` stands before each digit that has been
/// placed, and a deletion is a digit, a row and a column.
pub(crate) fn library_line(text: &str) -> Option<String> {
    let is_whole = text.trim_start().starts_with(':');
    let mut fields = text.trim().split(':').skip(if is_whole { 3 } else { 0 });
    let grid = fields.next().filter(|grid| is_whole || grid.contains('+'))?.replace('+', "");
    if grid.len() != 81 || !grid.bytes().all(|byte| byte == b'.' || byte.is_ascii_digit()) {
        return None;
    }
    let deletions: Vec<_> = fields.next().unwrap_or_default().split_whitespace().collect();
    if deletions.is_empty() {
        return Some(grid);
    }
    let mut marks = grid.split_inclusive(|_| true).flat_map(marks_of).collect::<Vec<_>>();
    for deletion in deletions {
        let &[digit @ b'1'..=b'9', row @ b'1'..=b'9', column @ b'1'..=b'9'] = deletion.as_bytes()
        else {
            return None;
        };
        let [digit, row, column] = [digit, row, column].map(|byte| usize::from(byte - b'1'));
        if matches!(grid.as_bytes()[row * 9 + column], b'.' | b'0') {
            marks[(row * 9 + column) * 9 + digit] = '.';
        }
    }
    Some(marks.into_iter().collect())
}

/// The pencilmarks of `count` cells of a 9x9 that each list their candidates in order, as forums
/// and `.sdx` files do. Some cell must need this form.
pub(crate) fn candidates(text: &str, count: usize) -> Option<String> {
    // SudoCue marks a digit that the user placed, and forums the cells of a pattern.
    let listed = || cells::words(text).map(|word| word.trim_matches(['u', '*', '#', '^', '@']));
    let is_list = |word: &str| {
        !word.is_empty()
            && word.bytes().all(|byte| matches!(byte, b'1'..=b'9'))
            && word.as_bytes().is_sorted_by(|a, b| a < b)
    };
    (listed().count() == count
        && listed().all(is_list)
        && cells::words(text).any(|word| word.len() > 1))
    .then(|| listed().flat_map(marks_of).collect())
}

/// The nine pencilmarks of a cell with these candidates. A blank has them all.
fn marks_of(cell: &str) -> impl Iterator<Item = char> {
    let is_blank = cell == "." || cell == "0";
    ALL_DIGITS.chars().map(move |digit| if is_blank || cell.contains(digit) { digit } else { '.' })
}
