//! One array of a file: where its bytes are, and what its header says of them.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Cursor, Read};
use std::sync::Arc;

use flate2::read::DeflateDecoder;
use npyz::{DType, NpyHeader, Order};

use super::dtype::Dtype;
use crate::error::invalid;
use crate::guard::guarded;
use crate::{Checked, Section};

/// The header of a plain array is far shorter than this, and has two brackets.
const HEADER_BYTES: u64 = 1 << 16;
/// The time to parse a header doubles with each bracket inside another.
const HEADER_BRACKETS: usize = 8;

/// Where an array's header and data are.
#[derive(Clone)]
pub(super) struct Place {
    pub(super) file: Arc<File>,
    pub(super) start: u64,
    pub(super) len: u64,
    pub(super) is_deflated: bool,
    pub(super) checksum: Option<u32>,
}

impl Place {
    pub(super) fn whole(file: Arc<File>) -> Self {
        Self { file, start: 0, len: u64::MAX, is_deflated: false, checksum: None }
    }

    fn open(&self) -> BufReader<Box<dyn Read + Send>> {
        let mut data: Box<dyn Read + Send> =
            Box::new(Section::new(&self.file, self.start).take(self.len));
        if self.is_deflated {
            data = Box::new(DeflateDecoder::new(data));
        }
        if let Some(checksum) = self.checksum {
            data = Box::new(Checked::new(data, checksum));
        }
        BufReader::new(data)
    }
}

#[derive(Clone)]
pub(super) struct Array {
    pub(super) name: String,
    place: Place,
    pub(super) dtype: Dtype,
    pub(super) shape: Vec<usize>,
    /// Whether the first axis varies fastest.
    is_column_major: bool,
}

impl Array {
    /// Reads the header. The error is `Unsupported` if the array is sound but of no use here.
    pub(super) fn open(name: String, place: Place) -> io::Result<Self> {
        let header = read_header(&mut place.open())?;
        let dtype = match header.dtype() {
            DType::Plain(spelling) => Dtype::new(spelling),
            _ => None,
        };
        Ok(Self {
            name,
            place,
            dtype: dtype.ok_or_else(not_plain)?,
            shape: header.shape().iter().map(|&len| len.try_into().unwrap_or(usize::MAX)).collect(),
            is_column_major: header.order() == Order::Fortran,
        })
    }

    /// The values, with the last axis varying fastest.
    pub(super) fn data(&self) -> io::Result<Box<dyn Read + Send>> {
        let mut data = self.place.open();
        read_header(&mut data)?;
        if !self.is_column_major {
            return Ok(Box::new(data));
        }
        let mut columns = Vec::new();
        data.read_to_end(&mut columns)?;
        if columns.len() / self.dtype.size < product(&self.shape) {
            return Err(truncated());
        }
        Ok(Box::new(Cursor::new(self.row_major(&columns))))
    }

    fn row_major(&self, columns: &[u8]) -> Vec<u8> {
        let size = self.dtype.size;
        let stored_at = |mut index: usize| {
            self.shape.iter().rev().fold(0, |at, &axis| {
                let along = index % axis;
                index /= axis;
                at * axis + along
            })
        };
        let values =
            (0..product(&self.shape)).map(|index| &columns[stored_at(index) * size..][..size]);
        values.flatten().copied().collect()
    }
}

fn read_header(data: &mut impl BufRead) -> io::Result<NpyHeader> {
    // The magic, the version and the length, any byte of which may look like the end of a line.
    let mut header = vec![0; 12];
    data.read_exact(&mut header).or(Err(truncated()))?;
    data.take(HEADER_BYTES).read_until(b'\n', &mut header)?;
    if header.iter().filter(|byte| b"([{".contains(byte)).count() > HEADER_BRACKETS {
        return Err(not_plain());
    }
    guarded("NumPy", || NpyHeader::from_reader(&header[..]))
        .map_err(|_| invalid("the NumPy header is malformed"))
}

pub(super) fn product(axes: &[usize]) -> usize {
    axes.iter().fold(1, |len, &axis| len.saturating_mul(axis))
}

pub(super) fn truncated() -> io::Error {
    io::Error::new(io::ErrorKind::UnexpectedEof, "the NumPy file is truncated")
}

fn not_plain() -> io::Error {
    let cause = "an array holds Python objects or named fields: save it as numbers or text";
    io::Error::new(io::ErrorKind::Unsupported, cause)
}
