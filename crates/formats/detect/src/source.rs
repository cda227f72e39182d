//! Taking off a file's compression, which its first bytes reveal.

use std::fs::File;
use std::io::{self, BufReader, Cursor, Read};

use bzip2::read::MultiBzDecoder;
use flate2::read::MultiGzDecoder;
use lzma_rust2::XzReader;

use sudex_corpus::limits::XZ_KIB;

pub(crate) type Source = Box<dyn Read + Send>;

/// The first four bytes, or all if there are fewer.
pub(crate) fn first_bytes(source: &mut impl Read) -> io::Result<Vec<u8>> {
    let mut start = Vec::with_capacity(4);
    source.take(4).read_to_end(&mut start)?;
    Ok(start)
}

/// A temporary file with all of a source's bytes.
pub(crate) fn spooled(mut source: impl Read) -> io::Result<File> {
    let mut file = tempfile::tempfile()?;
    io::copy(&mut source, &mut file)?;
    Ok(file)
}

pub(crate) fn joined(start: impl Into<Vec<u8>>, rest: Source) -> Source {
    Box::new(Cursor::new(start.into()).chain(rest))
}

/// The content of a source whose `start` has been read from it, and whether that was compressed.
pub(crate) fn decompressed(start: Vec<u8>, rest: Source) -> io::Result<(Source, bool)> {
    let source = joined(start.clone(), rest);
    let content: Source = match start[..] {
        [0x1f, 0x8b, ..] => Box::new(Named("gzip", MultiGzDecoder::new(source))),
        // Parallel compressors start with a frame that is to be skipped.
        [0x28, 0xb5, 0x2f, 0xfd] | [0x50..=0x5f, 0x2a, 0x4d, 0x18] => zstd(source)?,
        [b'B', b'Z', b'h', b'1'..=b'9'] => Box::new(Named("bzip2", MultiBzDecoder::new(source))),
        [0xfd, b'7', b'z', b'X'] => {
            Box::new(Named("xz", XzReader::new_mem_limit(BufReader::new(source), true, XZ_KIB)))
        }
        _ => return Ok((source, false)),
    };
    Ok((content, true))
}

#[cfg(feature = "zstd")]
fn zstd(source: Source) -> io::Result<Source> {
    Ok(Box::new(Named("zstd", zstd::Decoder::new(source)?)))
}

#[cfg(not(feature = "zstd"))]
fn zstd(_: Source) -> io::Result<Source> {
    Err(io::Error::new(io::ErrorKind::Unsupported, "reading zstd needs the `zstd` feature"))
}

/// A decompressor whose errors say which it is.
pub(crate) struct Named<R>(pub(crate) &'static str, pub(crate) R);

impl<R: Read> Read for Named<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let Self(name, decoder) = self;
        decoder.read(buffer).map_err(|error| match error.kind() {
            _ if error.raw_os_error().is_some() => error,
            io::ErrorKind::Interrupted => error,
            kind @ io::ErrorKind::UnexpectedEof => {
                io::Error::new(kind, format!("the {name} data is truncated"))
            }
            kind => {
                io::Error::new(kind, format!("the {name} data cannot be decompressed: {error}"))
            }
        })
    }
}
