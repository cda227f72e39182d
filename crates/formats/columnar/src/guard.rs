//! Calling a decoder on bytes that may be corrupt. The libraries panic on some such files, where
//! they should return an error.

use std::cell::Cell;
use std::fmt::Display;
use std::io;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;

use crate::error::invalid;

/// The result of `decode`, with any error or panic blamed on a file of this format.
pub(crate) fn guarded<T, E: Display>(
    format: &str,
    decode: impl FnOnce() -> Result<T, E>,
) -> io::Result<T> {
    let cause = match catch_quietly(decode) {
        Ok(Ok(value)) => return Ok(value),
        Ok(Err(error)) => error.to_string(),
        Err(_) => "its data makes no sense".into(),
    };
    // Each layer of a library puts its own name before the cause.
    let cause = cause.rsplit("error: ").next().unwrap_or(&cause);
    Err(invalid(format!("the {format} file is truncated, corrupt or unsupported: {cause}")))
}

/// Catches a panic without showing it. Any other panic still reaches the hook that was there before.
fn catch_quietly<T>(work: impl FnOnce() -> T) -> std::thread::Result<T> {
    thread_local!(static IS_CAUGHT: Cell<bool> = const { Cell::new(false) });
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let show = panic::take_hook();
        panic::set_hook(Box::new(move |info| {
            if !IS_CAUGHT.get() {
                show(info);
            }
        }));
    });
    IS_CAUGHT.set(true);
    let result = panic::catch_unwind(AssertUnwindSafe(work));
    IS_CAUGHT.set(false);
    result
}
