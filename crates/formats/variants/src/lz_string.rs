//! Decompressing lz-string's Base64 form.
//!
//! The `lz-str` crate cannot stop at a limit, and a link of 100 KB can expand to gigabytes.

use std::ops::Range;

use crate::Error;

/// The codes before the first that names a phrase.
const NEW_BYTE: usize = 0;
const NEW_UNIT: usize = 1;
const END: usize = 2;
const FIRST_PHRASE: usize = 3;

/// The text, unless it has more than `limit` UTF-16 units.
pub(crate) fn decompress(payload: &str, limit: usize) -> Result<String, Error> {
    let sextets: Option<Vec<_>> =
        payload.trim_end_matches(['=', '$']).bytes().map(sextet).collect();
    let sextets = sextets.ok_or(Error::Compression)?;
    let mut bits = sextets.iter().flat_map(|sextet| (0..6).rev().map(move |bit| sextet >> bit & 1));
    let mut read = |count: u32| {
        let append = |value, place| Some(value | usize::from(bits.next()?) << place);
        (0..count).try_fold(0, append).ok_or(Error::Compression)
    };

    let mut text = Vec::<u16>::new();
    // Every phrase has been written before, so it is a part of the text.
    let mut phrases = Vec::<Range<usize>>::new();
    let mut previous = None::<Range<usize>>;
    loop {
        let start = text.len();
        // The phrase that this step completes can already be named.
        let greatest_code = END + phrases.len() + usize::from(previous.is_some());
        match read(greatest_code.ilog2() + 1)? {
            END => return Ok(String::from_utf16_lossy(&text)),
            code @ (NEW_BYTE | NEW_UNIT) => {
                text.push(read(if code == NEW_BYTE { 8 } else { 16 })? as u16);
                phrases.push(start..start + 1);
            }
            code => match (phrases.get(code - FIRST_PHRASE), &previous) {
                (Some(phrase), _) => text.extend_from_within(phrase.clone()),
                (None, Some(previous)) if code == greatest_code => {
                    text.extend_from_within(previous.clone());
                    text.push(text[previous.start]);
                }
                (None, _) => return Err(Error::Compression),
            },
        }
        if text.len() > limit {
            return Err(Error::TooLarge(limit));
        }
        if let Some(previous) = previous.replace(start..text.len()) {
            phrases.push(previous.start..start + 1);
        }
    }
}

/// A space is a `+` that has been through a form, and `-` is the `/` of the alphabet for URLs.
fn sextet(symbol: u8) -> Option<u8> {
    Some(match symbol {
        b'A'..=b'Z' => symbol - b'A',
        b'a'..=b'z' => symbol - b'a' + 26,
        b'0'..=b'9' => symbol - b'0' + 52,
        b'+' | b' ' => 62,
        b'/' | b'-' => 63,
        _ => return None,
    })
}
