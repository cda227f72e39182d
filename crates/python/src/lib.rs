//! The native module of the Python package: arrays in, a library operation, arrays out.
//!
//! The package's Python code holds the public signatures and result types, and brings other
//! libraries' columns into the few forms that [`column`] reads. `_native.pyi` lists what is here.
#![cfg(feature = "extension")]

mod audit;
mod column;
mod cover;
mod equivalents;
mod error;
#[cfg(feature = "faulty-solver")]
mod faulty;
mod files;
mod generate;
mod interrupt;
mod keywords;
mod making;
mod members;
mod output;
mod rate;
mod records;
mod runner;
mod score;
mod solve;
mod text;
mod tiling;

use std::ffi::OsString;
use std::io::{self, Write};

use pyo3::prelude::*;

/// Runs the `sudex` command in this process, and returns its exit code.
#[pyfunction]
fn command(py: Python<'_>, interpreter: OsString, arguments: Vec<OsString>) -> u8 {
    sudex_cli::set_launcher(interpreter, vec!["-m".into(), "sudex".into()]);
    let code = py.detach(|| sudex_cli::run(["sudex".into()].into_iter().chain(arguments)));
    // Rust does this after a `main` of its own.
    let _ = io::stdout().flush();
    code
}

#[pymodule]
mod _native {
    #[pymodule_export]
    use super::{
        audit::audit,
        command,
        cover::{cover_count, cover_first, cover_minimize, cover_sample, listing::cover_solutions},
        equivalents::{canon, scramble, split},
        error::{DisputeError, OutOfBudgetError, SudexWarning},
        files::{read, write},
        generate::generate,
        making::{convert, reduce, sheet},
        rate::{explain, explain_html, rate},
        score::score,
        solve::{Summary, count, solve},
        text::{picture, to_strings},
        tiling::{Drawn, Tilings},
    };

    #[pymodule_export]
    const INVALID: u8 = super::output::INVALID;
    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
