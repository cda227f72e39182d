//! Cutting text into cells, before anything is known of the symbols.
//!
//! Text holds its cells in one of three ways: a field each (`5,3,,,7`), a word each (`5 3 . . 7`)
//! or a character each (`53.|.7.`). The number of cells that is wanted tells them apart.

/// What is written in one cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Token {
    /// A mark that always stands for a blank.
    Blank(u8),
    /// Whether 0 is a blank depends on the symbols.
    Number(u8),
    /// A letter.
    Letter(u8),
    /// Any other character, which may be the blank.
    Mark(char),
}

/// The characters that are always a blank. The space stands for an empty field.
pub(crate) const BLANKS: [u8; 5] = *b"._-* ";

impl Token {
    /// The token in a cell's text, if it is one.
    pub fn of(cell: &str) -> Option<Self> {
        // A table with missing values is often saved with its whole numbers as `5.0`.
        match cell.as_bytes() {
            [] => Some(Self::Blank(b' ')),
            b"-1" | b".." | b"null" | b"None" | b"nan" | b"NaN" => Some(Self::Blank(b'.')),
            &[blank] if BLANKS.contains(&blank) => Some(Self::Blank(blank)),
            &[letter] if letter.is_ascii_alphabetic() => Some(Self::Letter(letter)),
            _ if let Ok(mark) = cell.parse::<char>()
                && !mark.is_ascii_digit() =>
            {
                let other = (!mark.is_control()).then_some(Self::Mark(mark));
                digit_of_other_script(mark).map(Self::Number).or(other)
            }
            [_] | [_, _] => cell.parse().ok().map(Self::Number),
            [.., b'.', b'0'] => cell[..cell.len() - 2].parse().ok().map(Self::Number),
            _ => None,
        }
    }

    /// Whether this is a digit that a grid of this size cannot have.
    pub(crate) fn exceeds(self, size: usize) -> bool {
        match self {
            Self::Number(number) => usize::from(number) > size,
            Self::Letter(b'x' | b'X') | Self::Blank(_) | Self::Mark(_) => false,
            Self::Letter(letter) => usize::from(letter.to_ascii_uppercase() - b'A') >= size,
        }
    }
}

/// Unicode gives each script its ten digits in a row: the two Arabic sets, those of India, Thai, Lao,
/// Tibetan, Myanmar, Khmer, and the full-width ones.
fn digit_of_other_script(character: char) -> Option<u8> {
    let value = |zero: char| u32::from(character).checked_sub(zero.into()).filter(|&it| it < 10);
    "٠۰०০੦૦୦௦౦೦൦๐໐༠၀០０".chars().find_map(value).map(|digit| digit as u8)
}

/// Whether a character that is not ASCII is one that people draw a blank with.
pub(crate) fn is_mark(character: char) -> bool {
    "·•∙□■▢☐⬜○●◯×＿–—".contains(character)
}

/// Whether a line has no cell but for blanks that could as well be drawing a frame.
pub fn is_frame(line: &str) -> bool {
    let is_dotted = line.contains('.') && !line.contains(['-', '=']);
    !is_dotted && !line.contains(char::is_alphanumeric)
}

/// Whether words count from 0, 1 or A, as the labels of rows and columns do.
pub(crate) fn is_counting(words: &[&str]) -> bool {
    let place = |word: &&str| match Token::of(word)? {
        Token::Number(number) => Some(usize::from(number)),
        Token::Letter(letter) => Some(usize::from(letter.to_ascii_uppercase() - b'A')),
        Token::Blank(_) | Token::Mark(_) => None,
    };
    [0, 1]
        .into_iter()
        .any(|first| words.iter().map(place).eq((first..first + words.len()).map(Some)))
}

/// The number of cells that a header names one by one, as in `0,1,2` or `r1c1,r1c2`, and whether a
/// column of ids comes before them.
pub fn named_cells(line: &str) -> Option<(usize, bool)> {
    let number = |name: &str| name.replace(|c: char| !c.is_ascii_digit(), "").parse::<u32>().ok();
    let has_index = number(fields(line).next()?).is_none_or(|_| line.starts_with("Unnamed"));
    let names = fields(line).skip(has_index.into());
    let mut count = 0;
    let mut last = None;
    for number in names.map(number) {
        (count, last) = (count + 1, Some(number.filter(|_| number > last)?));
    }
    Some((count, has_index))
}

/// The cells of a row whose empty fields at the end were left out.
pub fn padded(row: &str, size: usize) -> Option<Vec<&str>> {
    let mut cells: Vec<_> = fields(row).take(size + 2).collect();
    // The last field may have a separator after it.
    cells.pop_if(|cell| cell.is_empty());
    let is_plain = |cell: &&str| {
        cell.is_empty() || matches!(Token::of(cell), Some(Token::Number(1..) | Token::Letter(_)))
    };
    (cells.len() <= size && cells.iter().all(is_plain) && !row.is_empty() && !row.contains('|'))
        .then(|| {
            cells.resize(size, "");
            cells
        })
}

/// Whether a character can stand between cells: space, punctuation of lists, or part of a frame.
pub(crate) const fn is_separator(character: char) -> bool {
    const END_OF_DOS_FILE: char = '\x1a';
    character.is_whitespace()
        || matches!(character, '|' | '+' | '!' | ',' | ';' | ':' | '/' | '"' | '\'')
        || matches!(character, '[' | ']' | '(' | ')' | '{' | '}' | END_OF_DOS_FILE)
        || matches!(character, '─'..='╿' | '‘'..='”' | '\u{200b}' | '\u{feff}')
}

/// The words of a text.
pub fn words(text: &str) -> impl Iterator<Item = &str> + Clone {
    text.split(is_separator).filter(|word| !word.is_empty())
}

/// Each character of a word, as text.
pub(crate) fn characters(word: &str) -> impl Iterator<Item = &str> + Clone {
    word.split_inclusive(|_| true)
}

/// The fields between the first kind of delimiter that the text has.
fn fields(text: &str) -> impl Iterator<Item = &str> + Clone {
    let delimiter = [',', ';', '\t', '|'].into_iter().find(|&delimiter| text.contains(delimiter));
    let framed = text.trim().strip_prefix('|').and_then(|inside| inside.strip_suffix('|'));
    let text = framed.filter(|_| delimiter == Some('|')).unwrap_or(text);
    text.split(delimiter.unwrap_or(',')).map(|field| field.trim_matches(is_separator))
}

/// The cells of a row inside a frame, by their positions: each box has a space before each cell and
/// after the last, so a blank may be a space too.
pub fn framed(row: &str) -> Option<Vec<&str>> {
    let is_bar = |character| matches!(character, '|' | '│' | '║' | '┃');
    let inside = row.trim().strip_prefix(is_bar)?.strip_suffix(is_bar)?;
    let width = inside.split(is_bar).next()?.len();
    let mut cells = Vec::new();
    for part in inside.split(is_bar) {
        let is_spaced = part.is_ascii() && part.bytes().step_by(2).all(|byte| byte == b' ');
        (is_spaced && part.len() == width && width % 2 == 1 && width > 3).then_some(())?;
        cells.extend((1..width).step_by(2).map(|at| part[at..=at].trim()));
    }
    Some(cells)
}

/// The number of cells by fields, by words and by characters.
pub fn counts(text: &str) -> [usize; 3] {
    [fields(text).count(), words(text).count(), words(text).flat_map(characters).count()]
}

/// The text of each cell, if there are exactly `count`, and any brackets hold rows of `width`.
pub fn split(text: &str, count: usize, width: usize) -> Option<Vec<&str>> {
    if text.len() + 1 < count || has_uneven_lists(text, count, width) {
        return None;
    }
    if text.len() == count && has_separator_for_blank(text) {
        return Some(characters(text).collect());
    }
    let mut cells = Vec::with_capacity(count);
    cells.extend(words(text).take(count + 1));
    if cells.len() >= count {
        return (cells.len() == count).then_some(cells);
    }
    if let Some(cells) = framed(text).filter(|cells| cells.len() == count) {
        return Some(cells);
    }
    // An empty field is a blank only where no other blank is in use: else a cell has been lost.
    let is_given = |word: &&str| !matches!(Token::of(word), Some(Token::Blank(_)));
    let is_sparse = || cells.iter().all(is_given) && (width > 9 || !cells.contains(&"0"));
    if fields(text).count() == count
        && !fields(text).any(|field| field.contains(is_separator))
        && is_sparse()
    {
        return Some(fields(text).collect());
    }
    // Groups of characters are all alike, or a short puzzle and its rating would pass for one.
    let group = cells.first()?.chars().count();
    let is_grouped = cells.iter().all(|word| word.chars().count() == group)
        && group * cells.len() == count
        && (group == count || group <= width);
    is_grouped.then(|| cells.into_iter().flat_map(characters).collect())
}

/// Whether text is a 9x9 whose blank is a space, or another mark that usually stands between cells.
pub(crate) fn has_separator_for_blank(text: &str) -> bool {
    let mut others = text.bytes().filter(|byte| !matches!(byte, b'1'..=b'9'));
    let is_blank = |blank: u8| {
        b" +!/:".contains(&blank) && text.as_bytes().windows(2).any(|pair| pair == [blank; 2])
    };
    text.len() == 81
        && text.contains(|c: char| c.is_ascii_digit())
        && others.next().is_some_and(|blank| others.all(|other| other == blank) && is_blank(blank))
}

/// Whether some innermost list is neither a row nor the whole: a short row and a long one must not
/// make up for each other.
fn has_uneven_lists(text: &str, count: usize, width: usize) -> bool {
    let mut lists = text.split('[').skip(1).filter_map(|rest| Some(rest.split_once(']')?.0));
    let is_nested = lists.clone().nth(1).is_some();
    is_nested && count > width && lists.any(|list| !counts(list).contains(&width))
}

/// Whether the cells are labels that cut a grid into regions, as in a jigsaw's map.
pub fn is_region_map<L: PartialEq>(labels: &[L], size: usize) -> bool {
    let alike = |step: usize| labels.iter().zip(&labels[step..]).filter(|(a, b)| a == b).count();
    // Regions in one piece have `size * (size - 1)` like neighbours or more; a solution has none.
    labels.len() == size * size
        && (alike(1) + alike(size)) * 4 >= size * (size - 1) * 3
        && labels.iter().all(|label| labels.iter().filter(|&other| other == label).count() == size)
}

/// Whether the text is a jigsaw's map, of whatever size.
pub fn holds_any_region_map(text: &str) -> bool {
    let is_square = |count: &usize| *count >= 16 && count.isqrt().pow(2) == *count;
    text.len() >= 16
        && counts(text).into_iter().filter(is_square).any(|it| holds_region_map(text, it.isqrt()))
}

/// Whether the text is some givens, and then a jigsaw's map as one word.
pub fn ends_in_region_map(text: &str) -> bool {
    let text = text.trim().as_bytes();
    let count = text.len() / 2;
    let size = count.isqrt();
    size >= 4 && size * size == count && is_region_map(&text[text.len() - count..], size)
}

/// Whether the text is a jigsaw's map of this size.
pub fn holds_region_map(text: &str, size: usize) -> bool {
    split(text, size * size, size).is_some_and(|labels| is_region_map(&labels, size))
}
