//! Links that hold a whole puzzle, to ISS, f-puzzles or SudokuPad.

use percent_encoding::percent_decode_str;

use crate::{Error, Parsed, fpuzzles, iss, lz_string};

/// The most characters that a link may expand to, which is the most that a record may have.
const EXPANSION_LIMIT: usize = 1 << 20;

enum Link<'a> {
    Iss(&'a str),
    FPuzzles(&'a str),
    Picture,
    Short,
}

impl<'a> Link<'a> {
    fn of(text: &'a str) -> Option<Self> {
        let address =
            text.strip_prefix("https://").or(text.strip_prefix("http://")).unwrap_or(text);
        let (host, path) = address.split_once('/').unwrap_or((address, ""));
        let host = host.strip_prefix("www.").unwrap_or(host);
        if host == "f-puzzles.com" {
            Some(parameter(path, "load").map_or(Self::Short, Self::FPuzzles))
        } else if host.ends_with("sudokupad.app") || host == "app.crackingthecryptic.com" {
            let id = parameter(path, "puzzleid").unwrap_or(path.trim_start_matches("sudoku/"));
            Some(Self::of_id(id).unwrap_or(Self::Short))
        } else if address.len() < text.len() || host == "sigh.github.io" {
            let is_iss = |query: &&str| query.starts_with('.') || query.starts_with("%2E");
            parameter(path, "q").filter(is_iss).map(Self::Iss)
        } else if text.starts_with("N4Ig") {
            Some(Self::FPuzzles(text))
        } else {
            Self::of_id(text).filter(|_| text.contains("N4"))
        }
    }

    /// What SudokuPad calls a puzzle's id: the name of a format, and the data.
    fn of_id(id: &'a str) -> Option<Self> {
        let id = id.split(['?', '&', '#']).next()?;
        match id.strip_prefix("fpuzzles").or(id.strip_prefix("fpuz")) {
            Some(payload) => Some(Self::FPuzzles(payload)),
            None => (id.starts_with("sclN") || id.starts_with("ctcN")).then_some(Self::Picture),
        }
    }
}

fn parameter<'a>(path: &'a str, name: &str) -> Option<&'a str> {
    let mut pairs = path.split_once('?')?.1.split(['&', '#']);
    pairs.find_map(|pair| pair.strip_prefix(name)?.strip_prefix('='))
}

pub(crate) fn recognises(text: &str) -> bool {
    Link::of(text).is_some()
}

pub(crate) fn parse(text: &str) -> Result<Parsed, Error> {
    let decoded = |text| percent_decode_str(text).decode_utf8_lossy();
    match Link::of(text).ok_or(Error::Unrecognised)? {
        Link::Iss(query) => iss::parse(&decoded(query)),
        Link::FPuzzles(data) => {
            fpuzzles::parse(&lz_string::decompress(&decoded(data), EXPANSION_LIMIT)?)
        }
        Link::Picture => Err(Error::Picture),
        Link::Short => Err(Error::ShortLink),
    }
}
