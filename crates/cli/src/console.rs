//! Standard error: progress, messages and closing summaries.

use std::fmt::Display;
use std::io::{self, IsTerminal, Write};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use indicatif::{HumanCount, ProgressBar, ProgressFinish, ProgressStyle};
use sudex::corpus::printable;

/// The bar on show, which must step aside for any other writing to the terminal.
static BAR: Mutex<Option<ProgressBar>> = Mutex::new(None);

/// Runs `write` while no progress bar is in its way.
pub(crate) fn without_progress<T>(write: impl FnOnce() -> T) -> T {
    let bar = BAR.lock().unwrap_or_else(PoisonError::into_inner).clone();
    match bar {
        Some(bar) => bar.suspend(write),
        None => write(),
    }
}

/// Takes the progress bar off the terminal for good.
pub(crate) fn erase_progress() {
    if let Some(bar) = BAR.lock().unwrap_or_else(PoisonError::into_inner).take() {
        bar.finish_and_clear();
    }
}

/// Writes one line, with any control characters in it escaped.
pub(crate) fn say(line: impl Display) {
    let line = format!("{}\n", printable(&line.to_string()));
    // With standard error gone, there is nowhere left to complain.
    let _ = without_progress(|| io::stderr().write_all(line.as_bytes()));
}

/// Says why a command could not run.
pub(crate) fn error(cause: impl Display) {
    say(format_args!("error: {cause}"));
}

/// Says what a user should know of a run that goes on.
pub(crate) fn warning(cause: impl Display) {
    say(format_args!("warning: {cause}"));
}

/// A number with thousands separators and its noun, such as `1,200 records`.
pub(crate) fn counted(count: u64, noun: &str) -> String {
    format!("{} {noun}{}", HumanCount(count), if count == 1 { "" } else { "s" })
}

/// A progress bar that shows only on a terminal, and is erased when dropped.
pub(crate) struct Progress(Option<ProgressBar>);

impl Progress {
    /// A bar that is full at `total`; without one, a spinner.
    pub(crate) fn new(total: Option<u64>, quiet: bool) -> Self {
        if quiet || !io::stderr().is_terminal() {
            return Self(None);
        }
        let template = match total {
            Some(_) => "{bar:30.cyan/blue} {percent:>3}%  {msg}  {eta} left",
            None => "{spinner} {msg}  {elapsed}",
        };
        let style = ProgressStyle::with_template(template).expect("the templates are valid");
        let bar = total.map_or_else(ProgressBar::new_spinner, ProgressBar::new);
        let bar = bar.with_style(style).with_finish(ProgressFinish::AndClear);
        bar.enable_steady_tick(Duration::from_millis(100));
        *BAR.lock().unwrap_or_else(PoisonError::into_inner) = Some(bar.clone());
        Self(Some(bar))
    }

    /// Moves the bar on and replaces its text, which is only worked out if it will be seen.
    pub(crate) fn advance(&self, by: u64, text: impl FnOnce() -> String) {
        if let Some(bar) = &self.0 {
            bar.set_message(printable(&text()).into_owned());
            bar.inc(by);
        }
    }

    /// Like [`advance`](Self::advance), to a position. The bar never moves back.
    pub(crate) fn advance_to(&self, position: u64, text: impl FnOnce() -> String) {
        if let Some(bar) = &self.0 {
            bar.update(|state| state.set_pos(position.max(state.pos())));
            self.advance(0, text);
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        if self.0.is_some() {
            erase_progress();
        }
    }
}

/// Messages of one kind, of which only the first few are shown.
pub(crate) struct MessageLimiter {
    noun: &'static str,
    seen: u64,
}

impl MessageLimiter {
    /// The messages shown of each kind.
    const CAP: u64 = 20;

    /// Messages that each tell of one `noun`.
    pub(crate) const fn new(noun: &'static str) -> Self {
        Self { noun, seen: 0 }
    }

    /// Counts a message, and runs `show` unless the cap has been reached.
    pub(crate) fn report(&mut self, show: impl FnOnce()) {
        self.seen += 1;
        if self.seen <= Self::CAP {
            show();
        }
    }
}

impl Drop for MessageLimiter {
    fn drop(&mut self) {
        if let Some(hidden @ 1..) = self.seen.checked_sub(Self::CAP) {
            say(format_args!("{} not shown", counted(hidden, &format!("more {}", self.noun))));
        }
    }
}
