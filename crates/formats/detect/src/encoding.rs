//! Turning a file's bytes into UTF-8, by one encoding for the whole file.
//!
//! ASCII is the same in every encoding that can be detected, so the choice waits for the first other
//! byte. Most files have none, and pass through as they are.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Cursor, Read};
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

use compact_enc_det::{DetectHints, detect_encoding};
use encoding_rs::{DecoderResult, Encoding, UTF_8, UTF_16BE, UTF_16LE};
use sudex_corpus::error::Refusal;
use sudex_corpus::read::PlainFile;
use sudex_corpus::text::count_lines;
use sudex_corpus::{Hint, ReadErrorKind};

use crate::source::{Source, joined};

/// How far past the first byte that is not ASCII the choice looks.
const SAMPLE_BYTES: u64 = 1 << 20;

const BUFFER_BYTES: usize = 1 << 16;

/// The text of a source whose `start` has been read from it, without any byte order mark. A mark
/// overrules the `stated` encoding. `plain` is the file that the source reads, if it is one.
pub(crate) fn text(
    start: Vec<u8>,
    rest: Source,
    stated: Option<sudex_corpus::Encoding>,
    plain: Option<Arc<Plain>>,
) -> Source {
    let stated = stated.and_then(|stated| Encoding::for_label(stated.name().as_bytes()));
    let marked = match start[..] {
        // Some programs leave the mark out.
        [1..0x80, 0, 1..0x80, 0] if stated.is_none() => Some((UTF_16LE, 0)),
        [0, 1..0x80, 0, 1..0x80] if stated.is_none() => Some((UTF_16BE, 0)),
        _ => Encoding::for_bom(&start),
    };
    let Some((encoding, mark)) = marked.or(stated.map(|stated| (stated, 0))) else {
        return Box::new(Undecided {
            source: joined(start, rest),
            is_decided: false,
            before: Vec::new(),
            plain,
        });
    };
    plain.inspect(|plain| plain.is_decoding.store(true, Relaxed));
    Box::new(Decoded::new(joined(&start[mark..], rest), encoding, stated.is_some()))
}

/// Passes ASCII on, until another byte calls for a choice.
struct Undecided {
    source: Source,
    is_decided: bool,
    before: Vec<u8>,
    plain: Option<Arc<Plain>>,
}

impl Read for Undecided {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let len = self.source.read(buffer)?;
        if self.is_decided {
            return Ok(len);
        }
        let bytes = &buffer[..len];
        let ascii = if bytes.is_ascii() { len } else { Encoding::ascii_valid_up_to(bytes) };
        keep_end(&mut self.before, &buffer[..ascii]);
        if ascii == len {
            return Ok(len);
        }
        let source = std::mem::replace(&mut self.source, Box::new(io::empty()));
        let mut rest = joined(&buffer[ascii..len], source);
        let encoding = match &self.plain {
            Some(plain) => {
                plain.is_decoding.store(true, Relaxed);
                plain.encoding()?
            }
            None => choose_for_stream(&self.before, &mut rest),
        };
        self.source = Box::new(Decoded::new(rest, encoding, false));
        self.is_decided = true;
        if ascii > 0 { Ok(ascii) } else { self.source.read(buffer) }
    }
}

/// The writer of a pipe may be waiting for an answer, so a first line that is UTF-8 settles it. The
/// bytes that are looked at are put back, and so is the error of a read that fails.
fn choose_for_stream(before: &[u8], source: &mut Source) -> &'static Encoding {
    let mut rest = BufReader::new(std::mem::replace(source, Box::new(io::empty())));
    let mut sample = Vec::new();
    let mut ahead = rest.by_ref().take(SAMPLE_BYTES);
    let mut read = ahead.read_until(b'\n', &mut sample);
    if read.is_ok() && str::from_utf8(&sample).is_err() {
        read = ahead.read_to_end(&mut sample);
    }
    let encoding = choose(before, &sample);
    *source = match read {
        Ok(_) => joined(sample, Box::new(rest)),
        Err(error) => joined(sample, Box::new(Failed(Some(error)))),
    };
    encoding
}

struct Failed(Option<io::Error>);

impl Read for Failed {
    fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
        self.0.take().map_or(Ok(0), Err)
    }
}

/// Keeps the last few bytes of ASCII, with which the first other byte may make a word.
fn keep_end(before: &mut Vec<u8>, ascii: &[u8]) {
    const KEPT: usize = 16;
    before.extend_from_slice(&ascii[ascii.len().saturating_sub(KEPT)..]);
    before.drain(..before.len().saturating_sub(KEPT));
}

/// The encoding of text in which `sample` follows the ASCII `before` it.
///
/// The only words in a table of puzzles are often a few labels. This detector was made for search
/// queries, which are as short: of 252 tables with up to three labels it misread 19, and chardetng 49.
fn choose(before: &[u8], sample: &[u8]) -> &'static Encoding {
    if !str::from_utf8(sample).is_err_and(|error| error.error_len().is_some()) {
        return UTF_8;
    }
    let name = detect_encoding(&[before, sample].concat(), DetectHints::default()).mime_name;
    // The sample is not UTF-8, so text in an encoding that cannot be decoded is refused.
    Encoding::for_label(name.as_bytes()).filter(|it| it.is_ascii_compatible()).unwrap_or(UTF_8)
}

/// Text in a known encoding.
struct Decoded<R> {
    source: BufReader<R>,
    decoder: encoding_rs::Decoder,
    /// Whether bytes that make no character become U+FFFD, instead of ending the text.
    is_lenient: bool,
    text: Cursor<Vec<u8>>,
    /// How the last of the text ended, if no more can follow it.
    end: Option<End>,
}

#[derive(Clone, Copy)]
enum End {
    Whole,
    Malformed,
    /// Malformed, and with zero bytes where the encoding has no use for them.
    Binary,
}

impl<R: Read> Decoded<R> {
    fn new(source: R, encoding: &'static Encoding, is_lenient: bool) -> Self {
        Self {
            source: BufReader::with_capacity(BUFFER_BYTES, source),
            decoder: encoding.new_decoder_without_bom_handling(),
            is_lenient,
            text: Cursor::default(),
            end: None,
        }
    }

    fn decode_more(&mut self) -> io::Result<()> {
        let bytes = self.source.fill_buf()?;
        let is_last = bytes.is_empty();
        let text = self.text.get_mut();
        text.resize(self.decoder.max_utf8_buffer_length(bytes.len()).expect("a short buffer"), 0);
        let (result, read, written) = if self.is_lenient {
            let (_, read, written, _) = self.decoder.decode_to_utf8(bytes, text, is_last);
            (DecoderResult::InputEmpty, read, written)
        } else {
            self.decoder.decode_to_utf8_without_replacement(bytes, text, is_last)
        };
        text.truncate(written);
        self.text.set_position(0);
        let is_binary = || self.decoder.encoding().is_ascii_compatible() && bytes.contains(&0);
        self.end = match result {
            DecoderResult::Malformed(..) if is_binary() => Some(End::Binary),
            DecoderResult::Malformed(..) => Some(End::Malformed),
            _ => is_last.then_some(End::Whole),
        };
        self.source.consume(read);
        Ok(())
    }
}

impl<R: Read> Read for Decoded<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while self.text.fill_buf()?.is_empty() {
            match self.end {
                None => self.decode_more()?,
                Some(End::Whole) => break,
                Some(End::Malformed) => return Err(malformed(self.decoder.encoding()).into()),
                Some(End::Binary) => {
                    return Err(ReadErrorKind::Syntax.because("this is not text").into());
                }
            }
        }
        self.text.read(buffer)
    }
}

fn malformed(encoding: &'static Encoding) -> Refusal {
    let name = encoding.name();
    let cause = format!("the file seems to be in {name}, but has bytes that are not");
    ReadErrorKind::Syntax.because(cause).hinting(Hint::Encoding)
}

/// A regular file that is not compressed. Its threads may meet its bytes in any order, so the
/// choice is made by reading it again from the start.
#[derive(Debug)]
pub(crate) struct Plain {
    file: File,
    path: PathBuf,
    encoding: OnceLock<&'static Encoding>,
    is_decoding: AtomicBool,
}

impl Plain {
    pub(crate) fn new(file: File, path: PathBuf) -> Self {
        Self { file, path, encoding: OnceLock::new(), is_decoding: false.into() }
    }

    fn encoding(&self) -> io::Result<&'static Encoding> {
        if let Some(encoding) = self.encoding.get() {
            return Ok(encoding);
        }
        let mut file = BufReader::with_capacity(BUFFER_BYTES, File::open(&self.path)?);
        let mut before = Vec::new();
        while let ascii @ 1.. = Encoding::ascii_valid_up_to(file.fill_buf()?) {
            keep_end(&mut before, &file.buffer()[..ascii]);
            file.consume(ascii);
        }
        let mut sample = Vec::new();
        file.take(SAMPLE_BYTES).read_to_end(&mut sample)?;
        Ok(self.encoding.get_or_init(|| choose(&before, &sample)))
    }
}

impl PlainFile for Plain {
    fn file(&self) -> &File {
        &self.file
    }

    fn is_verbatim(&self) -> bool {
        !self.is_decoding.load(Relaxed)
    }

    fn decode(&self, lines: &[u8], line: u64) -> io::Result<Vec<u8>> {
        let encoding = self.encoding()?;
        let mut text = Vec::new();
        match Decoded::new(lines, encoding, false).read_to_end(&mut text) {
            Ok(_) => Ok(text),
            Err(_) => Err(malformed(encoding).at(line + count_lines(&text)).into()),
        }
    }
}
