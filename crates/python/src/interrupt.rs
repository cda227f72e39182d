//! Working without the GIL, until a signal handler raises.

use std::ops::ControlFlow;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::sync::{Mutex, OnceLock};
use std::time::{Duration, Instant};
use std::{panic, thread};

use pyo3::prelude::*;
use sudex::board::Monitor;
use sudex::pipeline::Threads;

/// Taking the GIL this often costs nothing, and Ctrl-C still feels immediate.
const CHECK_INTERVAL: Duration = Duration::from_millis(50);

/// Runs `work` without the GIL. If a signal handler raises, the monitor breaks, and that exception
/// is the result.
///
/// Python runs handlers only on its main thread, and one worker among several may wait for the
/// others without polling. So the calling thread works only if it works alone. No thread outlives
/// the call, which keeps forking safe.
pub(crate) fn run<T: Send>(
    py: Python<'_>,
    threads: Threads,
    work: impl FnOnce(&dyn Monitor) -> T + Send,
) -> PyResult<T> {
    let raised = OnceLock::new();
    let flow = || raised.get().map_or(ControlFlow::Continue(()), |_| ControlFlow::Break(()));
    let check = || {
        if let Err(error) = Python::attach(|py| py.check_signals()) {
            raised.get_or_init(|| error);
        }
    };
    let result = py.detach(|| {
        if threads == Threads::ONE {
            let last_check = Mutex::new(Instant::now());
            return Ok(work(&|_| {
                if let Ok(mut last) = last_check.try_lock()
                    && last.elapsed() >= CHECK_INTERVAL
                {
                    check();
                    *last = Instant::now();
                }
                flow()
            }));
        }
        thread::scope(|scope| {
            let (running, ended) = mpsc::channel::<()>();
            let worker = thread::Builder::new().spawn_scoped(scope, || {
                let _running = running;
                work(&|_| flow())
            })?;
            while ended.recv_timeout(CHECK_INTERVAL) == Err(RecvTimeoutError::Timeout) {
                check();
            }
            Ok(worker.join().unwrap_or_else(|payload| panic::resume_unwind(payload)))
        })
    });
    raised.into_inner().map_or(result, Err)
}

/// Waits without the GIL for a channel's next message; `None` once its sender has gone.
pub(crate) fn receive<T: Send>(py: Python<'_>, receiver: &mut Receiver<T>) -> PyResult<Option<T>> {
    loop {
        let receiver = &mut *receiver;
        match py.detach(move || receiver.recv_timeout(CHECK_INTERVAL)) {
            Err(RecvTimeoutError::Timeout) => py.check_signals()?,
            received => return Ok(received.ok()),
        }
    }
}
