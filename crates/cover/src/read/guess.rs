//! Telling the formats apart: each that a text resembles is tried, and one alone may fit.

use super::rows::{self, Syntax};
use super::{Fault, Format, Instance, ReadError, knuth, matrix, or_library, text};
use crate::BuildError;

pub(super) fn read(text: &str) -> Result<Instance, ReadError> {
    let mut lines = text::lines(text);
    let (line, first) = lines.next().ok_or(Fault::NoItems.at(1))?;
    let second = lines.next().map(|(number, _)| number);
    let mut readings = Vec::new();
    if let Some(syntax) = Syntax::resembled_by(text) {
        readings.push((Format::Matrix, matrix::read(text, syntax)));
    }
    if or_library::resembles(text) {
        readings.push((Format::OrLibrary, or_library::read(text)));
    }
    let as_dlx = knuth::read(text).and_then(|instance| match instance.option_lines() {
        0 => Err(Fault::NoOptions.at(line)),
        _ => Ok(instance),
    });
    // Numbered items, as in `1 2`, may give the size of their options by chance.
    if as_dlx.is_ok() && first.contains(|c| matches!(c, '2'..='9')) {
        readings.retain(|(format, _)| *format != Format::Matrix);
    }
    readings.push((Format::Dlx, as_dlx));

    let (mut fits, misfits): (Vec<_>, Vec<_>) = readings.into_iter().partition(|it| it.1.is_ok());
    match fits[..] {
        [(one, _), (other, _), ..] => Err(Fault::Ambiguous(one, other).at(line)),
        [_] => fits.remove(0).1,
        [] if rows::are_sets(text) => Err(Fault::Sets.at(line)),
        [] => {
            let errors = misfits.into_iter().filter_map(|(format, it)| Some((format, it.err()?)));
            let likeliest = errors.rev().max_by_key(|(format, error)| reach(*format, error, first));
            let (_, error) = likeliest.expect("Knuth's format is always tried");
            // Failing at the very first option is more likely a title above a matrix.
            match (&error.fault, rows::late_start(text)) {
                (Fault::Build(BuildError::UnknownItem(_)), Some(row))
                    if second == Some(error.line) =>
                {
                    Err(Fault::AboveMatrix { row }.at(error.line))
                }
                _ => Err(error),
            }
        }
    }
}

/// How far a format got before its error. The one that reads furthest is the likeliest.
fn reach(format: Format, error: &ReadError, first_line: &str) -> usize {
    match error.fault {
        // Any one word passes as an item line.
        _ if format == Format::Dlx && text::words(first_line).count() == 1 => 0,
        // A wrong size shows only after the last line.
        Fault::WrongSize { .. } | Fault::WrongCounts { .. } => usize::MAX,
        _ => error.line,
    }
}
