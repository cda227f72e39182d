//! Reading the parts of a file, such as the members of a zip archive.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::sync::Arc;

use flate2::CrcReader;

use crate::error::invalid;

/// A file from some offset on. Handles of a file share their position, so this keeps its own, and
/// one thread can read several parts in step.
#[derive(Clone, Debug)]
pub struct Section {
    file: Arc<File>,
    position: u64,
}

impl Section {
    /// The bytes of a file from `start` on.
    pub fn new(file: &Arc<File>, start: u64) -> Self {
        Self { file: Arc::clone(file), position: start }
    }

    pub(crate) fn position(&self) -> u64 {
        self.position
    }
}

impl Read for Section {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.file.seek(SeekFrom::Start(self.position))?;
        self.file.read(buffer).inspect(|&len| self.position += len as u64)
    }
}

impl Seek for Section {
    fn seek(&mut self, target: SeekFrom) -> io::Result<u64> {
        self.file.seek(SeekFrom::Start(self.position))?;
        self.position = self.file.seek(target)?;
        Ok(self.position)
    }
}

/// A member of a zip archive, which fails at its end unless it has the archive's checksum.
#[derive(Debug)]
pub struct Checked<R> {
    data: CrcReader<R>,
    checksum: u32,
}

impl<R: Read> Checked<R> {
    /// Unpacked bytes, with the CRC-32 that they should have.
    pub fn new(data: R, checksum: u32) -> Self {
        Self { data: CrcReader::new(data), checksum }
    }
}

impl<R: Read> Read for Checked<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match self.data.read(buffer)? {
            0 if !buffer.is_empty() && self.data.crc().sum() != self.checksum => {
                Err(invalid("the archive is corrupt: a checksum is wrong"))
            }
            len => Ok(len),
        }
    }
}
