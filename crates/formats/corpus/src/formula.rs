//! Text that a spreadsheet would run as a formula.
//!
//! In CSV such text is written after an apostrophe, which is taken off again when it is read. Text
//! that only looks escaped gets one too, so a value is the same after any number of passes.

use std::borrow::Cow;

/// Whether text is written after an apostrophe.
pub(crate) fn needs_escape(text: &str) -> bool {
    let bare = text.trim_start_matches('\'');
    let is_number = || bare.ends_with(|c: char| c.is_ascii_digit()) && bare.parse::<f64>().is_ok();
    let starts_one = bare.starts_with(['\t', '\r', '\n'])
        || bare.trim_start().starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']);
    starts_one && !is_number()
}

/// The text that a field stands for.
#[inline]
pub(crate) fn unescaped(field: Cow<'_, str>) -> Cow<'_, str> {
    match field {
        _ if !field.strip_prefix('\'').is_some_and(needs_escape) => field,
        Cow::Borrowed(field) => field[1..].into(),
        Cow::Owned(field) => field[1..].to_owned().into(),
    }
}
