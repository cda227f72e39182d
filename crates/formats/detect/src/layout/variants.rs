//! Recognising killer and other variant Sudoku.

use std::io::Cursor;

use sudex_corpus::Format;
use sudex_corpus::error::{ReadErrorKind, Refusal};
use sudex_corpus::input::Input;
use sudex_corpus::limits::RECORD_BYTES;
use sudex_corpus::notation::{Confidence, Probe};
use sudex_corpus::rules::telling_word;
use sudex_corpus::syntax::{Lines, Syntax, lines};
use sudex_corpus::text::{decode, is_comment};

use super::{Finding, ReadRequest};

/// What the cages of a 9x9 killer add up to.
const KILLER_TOTAL: u32 = 405;

/// What a line says of its file, if it is a puzzle in a notation of variant Sudoku.
pub(super) fn find(line: &[u8], request: &ReadRequest) -> Option<Finding> {
    let may_be_line = request.allows(&[Format::Line]) && !line.trim_ascii().starts_with(b"{");
    let text = lines::variant_text(line).filter(|_| may_be_line && !is_comment(line))?;
    let probe = Probe::puzzle(&decode(&line[text.clone()]), &request.options)?;
    let columns = Lines::columns_with(text.start > 0, false, false);
    Some(Finding::new(
        Format::Line,
        Syntax::Lines(Lines::default()),
        columns,
        probe,
        Confidence::Sure,
    ))
}

/// Puts on one line a puzzle that is written as ISS text over many. A file is one such puzzle if its
/// name says so, or if its first line is too little to be a puzzle of its own.
pub(super) fn join_iss_lines(input: &mut Input, name: &str) -> Result<(), Refusal> {
    let mut offset = 0;
    let mut skipped = 0;
    let first = loop {
        match input.line(offset) {
            Some((line, len)) if len > 0 && (is_comment(line) || line.trim_ascii().is_empty()) => {
                offset += len;
                skipped += 1;
            }
            Some((line, _)) if offset < RECORD_BYTES => break line.trim_ascii(),
            _ => return Ok(()),
        }
        if offset > RECORD_BYTES || !input.has_more(&mut offset) {
            return Ok(());
        }
    };
    let is_named = name.to_lowercase().split('.').skip(1).any(|extension| extension == "iss");
    let items = first.split(|&byte| byte == b'.').filter(|item| !item.is_empty());
    let is_part = items.clone().count() == 1 || items.clone().all(|item| item.starts_with(b"~"));
    if !(first.starts_with(b".") && sudex_variants::recognises(first) && (is_named || is_part)) {
        return Ok(());
    }
    input.fill_to(RECORD_BYTES + 1);
    if input.len() > RECORD_BYTES {
        return Err(Refusal::too_long());
    }
    let lines = input.prefix(input.len()).split(|byte| b"\r\n".contains(byte));
    let mut joined = vec![b'\n'; skipped];
    joined.extend(lines.filter(|line| !is_comment(line)).flat_map(<[u8]>::trim_ascii));
    if let Some(error) = input.take_error() {
        return Err(ReadErrorKind::Io.because(error));
    }
    *input = Input::new(Box::new(Cursor::new(joined)));
    Ok(())
}

/// Refuses text without a puzzle as a killer, if it says so or lists the totals of cages.
pub(super) fn refuse_unknown_killer(text: &[u8], has_grids: bool) -> Result<(), Refusal> {
    let text = decode(text);
    let numbers = |line: &str| -> Vec<u32> {
        let words = line.split(|c: char| !c.is_ascii_alphanumeric());
        words.filter_map(|word| word.parse::<u8>().ok().map(u32::from)).collect()
    };
    let lines: Vec<_> = text.lines().map(numbers).filter(|numbers| !numbers.is_empty()).collect();
    let total =
        |part: fn(&Vec<u32>) -> u32, lines: &[Vec<u32>]| lines.iter().map(part).sum::<u32>();
    let parts: [fn(&Vec<u32>) -> u32; 3] =
        [|line| line[0], |line| line[line.len() - 1], |line| line.iter().sum()];
    // The first line may give the size, or count the cages, and a map of the cages may follow.
    let spans =
        [&lines[..], lines.get(1..).unwrap_or_default(), lines.get(1..10).unwrap_or_default()];
    let adds_up =
        spans.iter().any(|lines| parts.iter().any(|&part| total(part, lines) == KILLER_TOTAL));
    // The digits of a solved grid add up to the same.
    let has_sums = lines.iter().flatten().filter(|&&number| number > 9).count() >= 9;
    let is_sumocue = text.contains("SumoCueV1=") && text.contains('+');
    let says_so = || telling_word(&text).is_some_and(|it| it == "killer" || it.starts_with("cage"));
    if (adds_up && has_sums) || is_sumocue || (!has_grids && says_so()) {
        let cause = "the file seems to hold killer Sudoku, in a notation that cannot be read";
        return Err(ReadErrorKind::Unsupported.because(cause));
    }
    Ok(())
}
