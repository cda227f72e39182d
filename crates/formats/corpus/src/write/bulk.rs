//! Writing a new file in the way that costs the kernel least.
//!
//! A file takes one write at a time, so on easy puzzles this cost limits how many cores can be
//! used. On ext4, writes that end inside a block take a third longer, and writes to space that has
//! not been reserved a quarter.

use std::fs::File;
use std::io::{self, IoSlice, Write};

/// Large writes end at a multiple of this, so that the page cache can hold them in large pieces.
const BLOCK: u64 = 1 << 17;
/// How much space is reserved at a time, once the file is this long.
const RESERVATION: u64 = 1 << 22;

/// A file that starts empty and that nobody else writes. The end of a large write may be held back
/// until the next write, or until [`finish`](Self::finish).
pub(super) struct BulkFile {
    file: File,
    written: u64,
    held: Vec<u8>,
    reserved_until: u64,
}

impl BulkFile {
    pub(super) fn new(file: File) -> Self {
        Self { file, written: 0, held: Vec::new(), reserved_until: RESERVATION }
    }

    /// Writes the rest, and gives back the space that was reserved and not used.
    pub(super) fn finish(mut self) -> io::Result<File> {
        self.flush()?;
        if self.reserved_until > RESERVATION {
            self.file.set_len(self.written)?;
        }
        Ok(self.file)
    }

    /// Writes what is held back, and then `more`.
    fn write_through(&mut self, more: &[u8]) -> io::Result<()> {
        let end = self.written + (self.held.len() + more.len()) as u64;
        if end > self.reserved_until {
            self.reserved_until = end + RESERVATION;
            reserve(&self.file, self.written, self.reserved_until - self.written);
        }
        let taken = self.file.write_vectored(&[IoSlice::new(&self.held), IoSlice::new(more)])?;
        let held = &self.held;
        let more = &more[taken.saturating_sub(self.held.len())..];
        self.file.write_all(held.get(taken..).unwrap_or_default())?;
        self.file.write_all(more)?;
        self.held.clear();
        self.written = end;
        Ok(())
    }
}

impl Write for BulkFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let end = self.written + (self.held.len() + bytes.len()) as u64;
        let past_block = if bytes.len() as u64 >= BLOCK { end % BLOCK } else { 0 };
        let (now, later) = bytes.split_at(bytes.len() - past_block as usize);
        self.write_through(now)?;
        self.held.extend_from_slice(later);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.write_through(&[])
    }
}

/// Only ext4 is known to gain: tmpfs would clear the space first, and Btrfs would not compress it.
/// If the disk is too full, a write will say so.
#[cfg(target_os = "linux")]
fn reserve(file: &File, start: u64, len: u64) {
    use rustix::fs::{FallocateFlags, FsWord, fallocate, fstatfs};

    const EXT4: FsWord = 0xef53;
    if fstatfs(file).is_ok_and(|system| system.f_type == EXT4) {
        let _ = fallocate(file, FallocateFlags::KEEP_SIZE, start, len);
    }
}

#[cfg(not(target_os = "linux"))]
fn reserve(_: &File, _: u64, _: u64) {}
