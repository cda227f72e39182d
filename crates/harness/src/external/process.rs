//! Running and timing one process, and leaving nothing of it behind.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, Read, Seek};
use std::path::Path;
use std::process::{Command, ExitStatus, Stdio};
use std::sync::mpsc;
use std::thread;
use std::time::{Duration, Instant};

use wait4::Wait4;

use super::program::Program;
use crate::contender::{Abort, RunLimits, nanos};
use crate::run::saved::Usage;

/// No program is called hung sooner: a runtime can take this long to start on a busy machine.
const LEAST_TIMEOUT: Duration = Duration::from_secs(3);
/// The time between two looks at a running program. Its exit is timed without polling.
const POLL_INTERVAL: Duration = Duration::from_millis(10);

/// The output of a program that ended by itself.
pub(super) struct Output {
    pub status: ExitStatus,
    pub stdout: String,
    pub stderr: String,
    pub time: Duration,
    pub usage: Usage,
}

impl Output {
    /// Fails unless the program succeeded, quoting the last `lines` of its standard error.
    pub(crate) fn check_status(&self, lines: usize) -> Result<(), Abort> {
        let quote = match last_lines(&self.stderr, lines) {
            _ if self.status.success() => return Ok(()),
            Some(message) => format!(": {}", excerpt(&message)),
            None => String::new(),
        };
        Err(Abort::Failed(format!("ended with {}{quote}", self.status)))
    }
}

/// Runs a program on a temporary file with this name and text.
pub(super) fn run(
    program: &Program,
    file_name: &str,
    text: &str,
    limits: &RunLimits<'_>,
) -> Result<Output, Abort> {
    let cannot_write = |error| Abort::Failed(format!("could not be given its puzzles: {error}"));
    let folder = tempfile::Builder::new().prefix("sudex-").tempdir().map_err(cannot_write)?;
    let input = folder.path().join(file_name);
    fs::write(&input, text).map_err(cannot_write)?;
    // No right answer is this long, and a program that prints without end would fill the disk.
    let most_output = (1 << 20) + 8 * text.len() as u64;

    let failed = |error: io::Error| {
        Abort::Failed(format!("could not run {}: {error}", program.executable.display()))
    };
    // Files, unlike pipes, never make the program wait for its reader.
    let stdout = tempfile::tempfile().map_err(failed)?;
    let stderr = tempfile::tempfile().map_err(failed)?;
    let mut command = command(program, &input, &stdout, &stderr).map_err(failed)?;
    let overflow = || {
        let is_too_long = |file: &File| file.metadata().is_ok_and(|it| it.len() > most_output);
        (is_too_long(&stdout) || is_too_long(&stderr))
            .then(|| Abort::Failed("flooded its output, and was stopped".into()))
    };

    let started = Instant::now();
    let start = (limits.clock)();
    let child = command.spawn().map_err(failed)?;
    let leader = child.id();
    let mut peak_seen = None;
    let (ended, end) = thread::scope(|scope| {
        let (sender, exit) = mpsc::channel();
        scope.spawn(move || sender.send((child.wait4(), (limits.clock)())));
        let ending = loop {
            if let Ok(ended) = exit.recv_timeout(POLL_INTERVAL) {
                break Ok(ended);
            } else if let Some(abort) = overflow() {
                break Err(abort);
            } else if started.elapsed() > limits.timeout.max(LEAST_TIMEOUT)
                || (limits.interrupted)()
            {
                break Err(Abort::TimedOut);
            }
            peak_seen = peak_seen.max(peak_bytes(leader));
        };
        kill_group(leader);
        ending
    })?;

    if let Some(abort) = overflow() {
        return Err(abort);
    }
    let wait4::ResUse { status, rusage } = ended.map_err(failed)?;
    // Linux starts a child's peak at its parent's, so a lower one is known only from looking.
    let own_peak = peak_bytes(std::process::id()).unwrap_or(0);
    let peak_bytes = Some(rusage.maxrss).filter(|&peak| peak > own_peak).or(peak_seen);
    Ok(Output {
        status,
        usage: Usage { cpu_nanos: nanos(rusage.utime + rusage.stime), peak_bytes },
        stdout: contents(&stdout, most_output).map_err(failed)?,
        stderr: contents(&stderr, most_output).map_err(failed)?,
        time: end.saturating_sub(start),
    })
}

/// The most memory that a running process has held, where the system tells.
fn peak_bytes(process: u32) -> Option<u64> {
    let status = fs::read_to_string(format!("/proc/{process}/status")).ok()?;
    let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:"))?;
    peak.split_whitespace().next()?.parse().ok().map(|kibibytes: u64| kibibytes << 10)
}

fn command(program: &Program, input: &Path, stdout: &File, stderr: &File) -> io::Result<Command> {
    let mut command = Command::new(&program.executable);
    for argument in &program.arguments {
        let pieces: Vec<_> = argument.split("{}").map(OsString::from).collect();
        command.arg(pieces.join(input.as_os_str()));
    }
    let names_the_file = program.arguments.iter().any(|argument| argument.contains("{}"));
    command.stdin(if names_the_file { Stdio::null() } else { File::open(input)?.into() });
    command.stdout(stdout.try_clone()?).stderr(stderr.try_clone()?);
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut command, 0);
    Ok(command)
}

/// Ends a program and all that it started. An error only means that they have ended already.
#[cfg(unix)]
fn kill_group(leader: u32) {
    use rustix::process::{Pid, Signal, kill_process_group};

    if let Some(group) = leader.try_into().ok().and_then(Pid::from_raw) {
        let _ = kill_process_group(group, Signal::KILL);
    }
}

#[cfg(not(unix))]
fn kill_group(leader: u32) {
    let _ = Command::new("taskkill").args(["/T", "/F", "/PID", &leader.to_string()]).output();
}

fn contents(mut file: &File, most: u64) -> io::Result<String> {
    let mut bytes = Vec::new();
    file.rewind()?;
    file.take(most).read_to_end(&mut bytes)?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

/// The last `count` lines that are not blank, as one line, if there are any.
pub(super) fn last_lines(text: &str, count: usize) -> Option<String> {
    let lines: Vec<_> = text.lines().map(str::trim).filter(|line| !line.is_empty()).collect();
    (!lines.is_empty()).then(|| lines[lines.len().saturating_sub(count)..].join(" "))
}

/// The start of a line that may be of any length.
pub(super) fn excerpt(line: &str) -> String {
    match line.trim().char_indices().nth(100) {
        Some((end, _)) => format!("{}…", &line.trim()[..end]),
        None => line.trim().into(),
    }
}
