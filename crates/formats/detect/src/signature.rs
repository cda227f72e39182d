//! Naming the kinds of file that cannot be read, from their first bytes.

use sudex_corpus::error::{ReadErrorKind, Refusal};

/// What the first bytes of other kinds of file are, and what to say of them.
const SIGNATURES: &[(&[u8], &str)] = &[
    (b"version https://git-lfs", "a Git LFS pointer, not the data: fetch that with `git lfs pull`"),
    (b"\xd0\xcf\x11\xe0", "an Office document: export it as CSV"),
    (b"7z\xbc\xaf", "a 7-Zip archive: unpack it"),
    (b"Rar!\x1a", "a RAR archive: unpack it"),
    (b"\x1f\x8b", "compressed twice: decompress it once"),
    (b"%PDF-", "a PDF document"),
    (b"\x89PNG", "a PNG image"),
    (b"\xff\xd8\xff", "a JPEG image"),
    (b"SQLite format", "an SQLite database: export the table as CSV"),
];

/// Refuses a file that starts with these bytes, if they show it to be of another kind.
///
/// Decoding would change a signature that is not ASCII. Each of those fits in four bytes, so it can be
/// checked before any text is read.
pub(crate) fn check(start: &[u8]) -> Result<(), Refusal> {
    let is_tar = start.get(257..262) == Some(b"ustar");
    let signed = SIGNATURES.iter().find(|(signature, _)| start.starts_with(signature));
    match signed.map(|(_, kind)| *kind).or(is_tar.then_some("a tar archive: unpack it")) {
        Some(kind) => Err(ReadErrorKind::Unsupported.because(format_args!("the file is {kind}"))),
        None => Ok(()),
    }
}
