//! Zip archives, whose members are read as a folder's files are.

use std::fs::File;
use std::io::{self, BufReader, Read};
use std::sync::Arc;

use flate2::bufread::DeflateDecoder;
use sudex_columnar::{Checked, Section};
use zip::{CompressionMethod, ZipArchive};

use crate::folder;
use crate::source::{Named, Source};
use sudex_corpus::error::ReadErrorKind;
use sudex_corpus::read::Progress;

pub(crate) struct Archive {
    file: Arc<File>,
    /// The data files, in the order of their names.
    pub(crate) members: Vec<Member>,
}

pub(crate) struct Member {
    pub(crate) name: String,
    start: u64,
    pub(crate) packed_size: u64,
    is_deflated: bool,
    crc: u32,
}

impl Archive {
    pub(crate) fn open(file: File) -> io::Result<Self> {
        let refuse = |cause: String| Err(ReadErrorKind::Unsupported.because(cause).into());
        let unreadable = |error| {
            let cause = format!("the zip archive is truncated or corrupt: {error}");
            io::Error::new(io::ErrorKind::InvalidData, cause)
        };
        let mut archive = ZipArchive::new(BufReader::new(&file)).map_err(unreadable)?;
        if ["[Content_Types].xml", "mimetype"].iter().any(|it| archive.index_for_name(it).is_some())
        {
            return refuse("the file is a spreadsheet or a document: export it as CSV".into());
        }
        let mut members = Vec::new();
        for index in 0..archive.len() {
            let entry = archive.by_index_raw(index).map_err(unreadable)?;
            let name = entry.name().map_err(unreadable)?.into_owned();
            if !folder::is_data(&name) {
                continue;
            }
            let is_deflated = entry.compression() == CompressionMethod::DEFLATE;
            let is_known = is_deflated || entry.compression() == CompressionMethod::STORE;
            let Some(start) = entry.data_start().filter(|_| is_known && !entry.encrypted()) else {
                return refuse(format!(
                    "{name} is encrypted, or not deflated: unpack the zip archive"
                ));
            };
            let packed_size = entry.compressed_size();
            let crc = entry.crc32();
            members.push(Member { name, start, packed_size, is_deflated, crc });
        }
        if members.is_empty() {
            return Err(ReadErrorKind::NoPuzzle
                .because("the zip archive holds no data file")
                .into());
        }
        members.sort_by(|a, b| a.name.cmp(&b.name));
        Ok(Self { file: file.into(), members })
    }

    /// The bytes of a member. The library's own reader borrows its archive, and so cannot be handed
    /// from thread to thread.
    pub(crate) fn unpack(&self, member: &Member, progress: &Progress) -> Source {
        let packed = Section::new(&self.file, member.start);
        let mut source = progress.watch(packed.take(member.packed_size));
        if member.is_deflated {
            source = Box::new(DeflateDecoder::new(BufReader::new(source)));
        }
        Box::new(Named("zip", Checked::new(source, member.crc)))
    }
}
