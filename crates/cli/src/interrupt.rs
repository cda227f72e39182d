//! Ending cleanly while other threads are still busy: on a signal or a failed write.

use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{Arc, LazyLock, Mutex, MutexGuard, PoisonError};

use crate::exit::Exit;

static INTERRUPTED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);
/// Held while a command has things of its own to clean up; the process does not end until then.
static CLEANING_UP: Mutex<()> = Mutex::new(());
static UNFINISHED_FILES: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

/// The files to remove if the process is interrupted. It does not end while they are locked.
pub(crate) fn unfinished_files() -> MutexGuard<'static, Vec<PathBuf>> {
    signals::catch_all();
    lock(&UNFINISHED_FILES)
}

/// Runs `work`, which must watch the flag, and clean up and return soon after it is raised. If it
/// was raised, the process then ends.
pub(crate) fn postponed<T>(work: impl FnOnce(&'static AtomicBool) -> T) -> T {
    let cleaning_up = lock(&CLEANING_UP);
    let result = work(&INTERRUPTED);
    drop(cleaning_up);
    stop_if_interrupted();
    result
}

/// Lets every signal that can be caught wait for [`postponed`] work, which has something to lose.
pub(crate) fn catch_every_signal() {
    signals::catch_all();
}

/// Never returns once a signal has arrived.
pub(crate) fn stop_if_interrupted() {
    while INTERRUPTED.load(SeqCst) {
        std::thread::park();
    }
}

/// Starts waiting for Ctrl-C and requests to terminate. The rarer signals are caught only once
/// there is something to clean up, which keeps short runs short.
///
/// Where this is impossible, a signal ends the process as usual and may leave a temporary file.
pub(crate) fn listen() {
    signals::catch_usual();
}

/// Reports an error and ends the process, without waiting for input that may never come.
pub(crate) fn abandon(error: &anyhow::Error) -> ! {
    let exit = Exit::reporting(error);
    end(|| exit as i32)
}

/// Cleans up, and exits with the code that `last_step` gives, if that returns.
#[expect(clippy::exit, reason = "the other threads may be blocked on input")]
fn end(last_step: impl FnOnce() -> i32) -> ! {
    INTERRUPTED.store(true, SeqCst);
    let _cleaned_up = lock(&CLEANING_UP);
    let files = lock(&UNFINISHED_FILES);
    for path in files.iter() {
        let _ = std::fs::remove_file(path);
    }
    crate::console::erase_progress();
    std::process::exit(last_step());
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

#[cfg(unix)]
mod signals {
    use std::ffi::c_int;
    use std::sync::{Arc, LazyLock, Once};

    use signal_hook::consts::*;
    use signal_hook::iterator::{Handle, Signals};

    /// The signals that cannot be caught, do not end a process, or report a fault in its code.
    const LEFT_ALONE: [c_int; 14] = [
        SIGKILL, SIGSTOP, SIGTSTP, SIGTTIN, SIGTTOU, SIGCONT, SIGCHLD, SIGURG, SIGWINCH, SIGILL,
        SIGFPE, SIGSEGV, SIGBUS, SIGTRAP,
    ];

    /// The thread that ends the process on the first signal.
    static LISTENER: LazyLock<Option<Handle>> = LazyLock::new(|| {
        let mut signals = Signals::new::<_, c_int>([]).ok()?;
        let handle = signals.handle();
        let listen = move || signals.forever().next().map(|signal| super::end(|| die_of(signal)));
        std::thread::Builder::new().spawn(listen).ok().map(|_| handle)
    });

    /// A bit for each signal that the process was started to ignore, as `nohup` does.
    static IGNORED: LazyLock<Option<u64>> = LazyLock::new(|| {
        let status = std::fs::read_to_string("/proc/self/status").ok()?;
        let mask = status.lines().find_map(|line| line.strip_prefix("SigIgn:"))?;
        u64::from_str_radix(mask.trim(), 16).ok()
    });

    pub(super) fn catch_usual() {
        [SIGINT, SIGTERM].into_iter().for_each(catch);
    }

    /// Without `/proc`, safe Rust cannot tell what is ignored, and catching more would defeat `nohup`.
    pub(super) fn catch_all() {
        static ONCE: Once = Once::new();
        if IGNORED.is_some() {
            ONCE.call_once(|| {
                (1..=64).filter(|signal| !LEFT_ALONE.contains(signal)).for_each(catch)
            });
        }
    }

    fn catch(signal: c_int) {
        if IGNORED.is_none_or(|ignored| ignored >> (signal - 1) & 1 == 0)
            && LISTENER.as_ref().is_some_and(|listener| listener.add_signal(signal).is_ok())
        {
            // The flag goes up at once, and the listener wakes only later.
            let _ = signal_hook::flag::register(signal, Arc::clone(&super::INTERRUPTED));
        }
    }

    /// A shell stops its loop only if the command died of the signal. A container's first process
    /// cannot, so it gets the exit code that a shell would report.
    fn die_of(signal: c_int) -> i32 {
        if std::process::id() != 1 {
            let _ = signal_hook::low_level::emulate_default_handler(signal);
        }
        128 + signal
    }
}

#[cfg(not(unix))]
mod signals {
    pub(super) fn catch_usual() {}

    pub(super) fn catch_all() {}
}
