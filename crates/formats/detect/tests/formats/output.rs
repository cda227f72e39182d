//! Output files.

use std::fs;
use std::io::Write;
use std::path::Path;

use sudex_corpus::Output;
use sudex_detect::{Clash, FileRole, Reader, check_files};

use crate::support::*;

fn write(path: &Path, text: &str) {
    let mut output = Output::create(path).unwrap();
    output.write_all(text.as_bytes()).unwrap();
    output.commit().unwrap();
}

#[test]
fn without_a_commit_the_previous_file_is_all_that_remains() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("out.txt");
    write(&path, "old");
    let mut output = Output::create(&path).unwrap();
    output.write_all(b"new").unwrap();
    assert_eq!(fs::read(output.temporary_path().unwrap()).unwrap(), b"new");
    drop(output);
    assert_eq!(fs::read(&path).unwrap(), b"old");
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
}

#[test]
fn a_path_that_cannot_be_written_fails_at_once() {
    let folder = tempfile::tempdir().unwrap();
    assert!(Output::create(&folder).is_err());
    assert!(Output::create(folder.path().join("missing/out.txt")).is_err());
    assert!(Output::create(folder.path().join("missing/")).is_err());
}

#[test]
fn the_extension_compresses() {
    let folder = tempfile::tempdir().unwrap();
    let a = puzzle(0);
    let zstd = cfg!(feature = "zstd").then_some(("out.zst", 0x28));
    for (name, first_byte) in [("out.GZ", 0x1f)].into_iter().chain(zstd) {
        let path = folder.path().join(name);
        write(&path, &a);
        assert_eq!(fs::read(&path).unwrap()[0], first_byte);
        File::of(Reader::open(&path, &options(|_| {})), 100).holds(&[&a]);
    }
}

#[cfg(unix)]
#[test]
fn links_and_permissions_survive() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let folder = tempfile::tempdir().unwrap();
    let link = folder.path().join("link");
    let target = folder.path().join("target");
    symlink("target", &link).unwrap();
    write(&link, "first");
    fs::set_permissions(&target, fs::Permissions::from_mode(0o640)).unwrap();
    write(&link, "second");
    assert!(link.is_symlink());
    assert_eq!(fs::read(&target).unwrap(), b"second");
    assert_eq!(target.metadata().unwrap().permissions().mode() & 0o777, 0o640);
}

#[cfg(target_os = "linux")]
#[test]
fn an_open_descriptor_is_written_in_place() {
    use std::os::fd::AsRawFd;

    let (reader, writer) = std::io::pipe().unwrap();
    write(Path::new(&format!("/dev/fd/{}", writer.as_raw_fd())), "piped");
    drop(writer);
    assert_eq!(std::io::read_to_string(reader).unwrap(), "piped");

    let mut file = tempfile::NamedTempFile::new().unwrap();
    file.write_all(b"before, ").unwrap();
    write(Path::new(&format!("/dev/fd/{}", file.as_raw_fd())), "after");
    assert_eq!(fs::read(&file).unwrap(), b"before, after");
}

#[test]
fn only_the_result_may_replace_an_input() {
    use FileRole::*;

    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("sub")).unwrap();
    let path = folder.path().join("a.txt");
    let respelled = folder.path().join("sub/../a.txt");
    let check = |first, second| check_files([(&path, first), (&respelled, second)]);
    assert!(matches!(check(Result, Report), Err(Clash::Outputs(..))), "before it exists");

    write(&path, "notes");
    assert_eq!([check(Input, Result), check(Input, Reference)], [Ok(true), Ok(false)]);
    for (read, written) in [(Input, Report), (Input, Part), (Reference, Result)] {
        assert!(matches!(check(read, written), Err(Clash::Input { .. })), "{read:?} {written:?}");
    }
    assert!(matches!(check(Part, Part), Err(Clash::Outputs(..))));
}

#[test]
fn a_report_replaces_an_earlier_one_but_no_puzzles() {
    let folder = tempfile::tempdir().unwrap();
    let a = puzzle(0);
    let path = folder.path().join("x");
    for (content, is_refused) in [
        (String::new(), false),
        ("old notes".into(), false),
        (format!(r#"{{"version":1,"disputes":[{{"puzzle":"{a}"}}]}}"#), false),
        (format!(r#"{{"version":1,"puzzles":["{a}"]}}"#), true),
        (format!("id,puzzle\n1,{a}\n"), true),
    ] {
        write(&path, &content);
        assert_eq!(check_files([(&path, FileRole::Report)]).is_err(), is_refused, "{content}");
    }
}

#[test]
fn writes_of_any_sizes_arrive_in_order_and_take_no_spare_space() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("out.txt");
    let mut output = Output::create(&path).unwrap();
    let mut expected = Vec::new();
    for len in [1, 70_000, 0, 65_536, 3, 65_535, 131_118, 5_000_000, 200_001] {
        let start = expected.len();
        expected.extend((start..start + len).map(|offset| (offset % 251) as u8));
        output.write_all(&expected[start..]).unwrap();
    }
    output.commit().unwrap();
    assert!(fs::read(&path).unwrap() == expected);
    #[cfg(unix)]
    {
        let taken = 512 * std::os::unix::fs::MetadataExt::blocks(&path.metadata().unwrap());
        assert!(taken < expected.len() as u64 + (1 << 20), "{taken} bytes on the disk");
    }
}
