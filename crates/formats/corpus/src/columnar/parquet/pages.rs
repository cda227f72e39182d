//! Compressing pages with zstd, in the way that suits what they hold.
//!
//! Grids have no repeats worth finding, and the search for them is most of zstd's time. Coding
//! their bytes by frequency alone is three times as fast, and the result is about as small. The
//! Parquet library has no setting for that, so it is told not to compress, and this does.

use std::io::Write;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use bytes::Bytes;
use parquet::column::page::{CompressedPage, Page, PageWriteSpec, PageWriter};
use parquet::errors::Result;
use parquet::file::writer::{SerializedPageWriter, TrackedWrite};
use zstd::bulk::Compressor;
use zstd::zstd_safe::{CParameter, ParamSwitch};

const USUAL_LEVEL: i32 = 1;
/// At this level, zstd looks for a repeat only once in so many bytes.
const GRID_LEVEL: i32 = -1000;

/// The pages of one leaf. The library takes one handle and never gives it back.
#[derive(Clone)]
pub(super) struct ZstdPages(Arc<Mutex<TrackedWrite<Vec<u8>>>>);

impl ZstdPages {
    pub(super) fn new() -> Self {
        Self(Arc::new(Mutex::new(TrackedWrite::new(Vec::new()))))
    }

    /// The pages, once the leaf's writer is closed.
    pub(super) fn take(&self) -> Result<Bytes> {
        let mut out = self.lock();
        out.flush()?;
        Ok(std::mem::take(out.inner_mut()).into())
    }

    fn lock(&self) -> MutexGuard<'_, TrackedWrite<Vec<u8>>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl PageWriter for ZstdPages {
    fn write_page(&mut self, plain: CompressedPage) -> Result<PageWriteSpec> {
        let mut page = plain.compressed_page().clone();
        // Version 1 of the format, which is the one written, compresses a page whole.
        let (Page::DataPage { buf, .. } | Page::DictionaryPage { buf, .. }) = &mut page else {
            unreachable!("a page of version 2");
        };
        *buf = compress(buf)?;
        let page = CompressedPage::new(page, plain.uncompressed_size());
        SerializedPageWriter::new(&mut self.lock()).write_page(page)
    }

    fn close(&mut self) -> Result<()> {
        Ok(())
    }
}

fn compress(page: &[u8]) -> std::io::Result<Bytes> {
    let sample = &page[page.len().saturating_sub(1024)..];
    let cells = sample.iter().filter(|&&byte| byte.is_ascii_digit() || byte == b'.').count();
    let holds_grids = cells * 10 > sample.len() * 9;
    let mut compressor = Compressor::new(if holds_grids { GRID_LEVEL } else { USUAL_LEVEL })?;
    compressor.set_parameter(CParameter::LiteralCompressionMode(ParamSwitch::Enable))?;
    // The library writes no page checksums, so zstd's own stands in.
    compressor.include_checksum(true)?;
    Ok(compressor.compress(page)?.into())
}
