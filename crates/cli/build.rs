//! Links the C++ library statically, where the compiler has it as an archive.
//!
//! Only the detector of text encodings needs it. Loading it as a shared library would add a
//! millisecond to every run, which is half of what one puzzle takes.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::{env, fs};

const ARCHIVE: &str = "libstdc++.a";

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=build.rs");
    if env::var("CARGO_CFG_TARGET_OS")? != "linux" {
        return Ok(());
    }
    let mut compiler = cc::Build::new().cpp(true).try_get_compiler()?.to_command();
    let found = compiler.arg(format!("-print-file-name={ARCHIVE}")).output()?.stdout;
    // A compiler that lacks the file repeats its bare name.
    let archive = Path::new(str::from_utf8(&found)?.trim_end());
    if archive.is_absolute() {
        // The linker prefers a shared library to an archive in the same folder.
        let folder = PathBuf::from(env::var("OUT_DIR")?);
        fs::copy(archive, folder.join(ARCHIVE))?;
        println!("cargo::rustc-link-search=native={}", folder.display());
    }
    Ok(())
}
