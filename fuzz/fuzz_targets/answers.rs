//! Any bytes are a file of answers or an error, and any text a reply with or without an answer.

#![no_main]

use std::io::Cursor;

use libfuzzer_sys::fuzz_target;
use sudex_corpus::{Layout};
use sudex_detect::{AnswerOptions, Answers};

fuzz_target!(|bytes: &[u8]| {
    let layout = Layout::in_memory("puzzles", 9, false);
    let source = Cursor::new(bytes.to_vec());
    if let Ok(answers) = Answers::new("file", source, &layout, &AnswerOptions::default()) {
        answers.for_each(drop);
    }
    if let Some(grid) = layout.answer(&String::from_utf8_lossy(bytes)) {
        assert_eq!(layout.answer(&grid.to_string()), Some(grid));
    }
});
