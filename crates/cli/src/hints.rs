//! The reader's hints, in terms of flags.

use std::fmt::Display;

use sudex::corpus::Hint;

/// What to pass.
pub(crate) fn advice(hint: &Hint) -> Option<String> {
    Some(match hint {
        Hint::Variant(variant) => format!("pass --variant {variant}"),
        Hint::Boxes(boxes) => format!("pass --box {boxes}"),
        Hint::JigsawOrLatin(size) => {
            format!("pass --variant jigsaw, or --box 1x{size} for a Latin square")
        }
        Hint::IgnoreProse => "to solve it without them, pass --ignore-prose".into(),
        Hint::Symbols => "see --symbols".into(),
        Hint::GridOrLine => "pass --from grid or --from line".into(),
        Hint::PlusOne => "pass --plus-one".into(),
        Hint::Encoding => "name its encoding with --encoding".into(),
        Hint::Column => "choose the column with --column".into(),
        Hint::AnswersColumn => "choose the column with --answers-column".into(),
        _ => return None,
    })
}

/// A message, and then any advice.
pub(crate) fn advised(message: impl Display, hint: Option<&Hint>) -> String {
    match hint.and_then(advice) {
        Some(advice) => format!("{message}; {advice}"),
        None => message.to_string(),
    }
}
