//! Ending cleanly while other threads are still busy: on Ctrl-C, a request to terminate or a failed
//! write.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{Mutex, PoisonError};

use crate::exit::Exit;

static INTERRUPTED: AtomicBool = AtomicBool::new(false);
/// Held while a command has things of its own to clean up; the process does not end until then.
static CLEANING_UP: Mutex<()> = Mutex::new(());

static UNFINISHED_FILES: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

/// Has this file removed if the process is interrupted.
pub fn remove_on_interrupt(path: &Path) {
    UNFINISHED_FILES.lock().unwrap_or_else(PoisonError::into_inner).push(path.into());
}

/// Runs `work`, which must watch the flag, and clean up and return soon after it is raised. If it
/// was raised, the process then ends.
pub fn postponed<T>(work: impl FnOnce(&'static AtomicBool) -> T) -> T {
    let cleaning_up = CLEANING_UP.lock();
    let result = work(&INTERRUPTED);
    drop(cleaning_up);
    while INTERRUPTED.load(SeqCst) {
        std::thread::park();
    }
    result
}

/// Starts waiting for signals. SIGHUP is left alone, so that `nohup` works.
///
/// Where this is impossible, a signal ends the process as usual and may leave a temporary file.
pub fn listen() {
    #[cfg(unix)]
    {
        use signal_hook::consts::{SIGINT, SIGTERM};

        let _ = signal_hook::iterator::Signals::new([SIGINT, SIGTERM]).and_then(|mut signals| {
            std::thread::Builder::new()
                .spawn(move || signals.forever().next().map(|signal| end(128 + signal)))
        });
    }
}

/// Reports an error and ends the process, without waiting for input that may never come.
pub fn abandon(error: &anyhow::Error) -> ! {
    end(Exit::reporting(error) as i32)
}

#[expect(clippy::exit, reason = "the other threads may be blocked on input")]
fn end(code: i32) -> ! {
    INTERRUPTED.store(true, SeqCst);
    let _cleaned_up = CLEANING_UP.lock();
    for path in UNFINISHED_FILES.lock().unwrap_or_else(PoisonError::into_inner).iter() {
        let _ = std::fs::remove_file(path);
    }
    crate::console::erase_progress();
    std::process::exit(code);
}
