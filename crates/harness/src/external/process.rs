//! Running and timing one process, and leaving nothing of it behind.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Read, Seek};
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::mpsc;
use std::thread;
use std::time::{Duration, Instant};

use super::Program;
use crate::player::{Stop, Terms};

/// No program is called hung sooner: a runtime can take this long to start on a busy machine.
const LEAST_PATIENCE: Duration = Duration::from_secs(3);
/// The time between two looks at a running program. Its exit is timed without polling.
const GLANCE: Duration = Duration::from_millis(10);

/// Runs a program on a file, and returns what it printed and how long it took.
pub(super) fn run(
    program: &Program,
    input: &Path,
    most_output: u64,
    terms: &Terms<'_>,
) -> Result<(Vec<u8>, Duration), Stop> {
    let failed = |error: io::Error| {
        Stop::Failed(format!("could not run {}: {error}", program.executable.display()))
    };
    // Files, unlike pipes, never make the program wait for a reader that is off the clock.
    let stdout = tempfile::tempfile().map_err(failed)?;
    let stderr = tempfile::tempfile().map_err(failed)?;
    let mut command = command(program, input, &stdout, &stderr).map_err(failed)?;
    let flood = || {
        let floods = |file: &File| file.metadata().is_ok_and(|it| it.len() > most_output);
        (floods(&stdout) || floods(&stderr))
            .then(|| Stop::Failed("flooded its output, and was stopped".into()))
    };

    let (started, start) = (Instant::now(), (terms.clock)());
    let mut child = command.spawn().map_err(failed)?;
    let family = child.id();
    let (status, end) = thread::scope(|scope| {
        let (sender, exit) = mpsc::channel();
        scope.spawn(move || sender.send((child.wait(), (terms.clock)())));
        let ending = loop {
            if let Ok(ended) = exit.recv_timeout(GLANCE) {
                break Ok(ended);
            } else if let Some(flood) = flood() {
                break Err(flood);
            } else if started.elapsed() > terms.patience.max(LEAST_PATIENCE)
                || (terms.interrupted)()
            {
                break Err(Stop::Overran);
            }
        };
        kill_family(family);
        ending
    })?;

    if let Some(flood) = flood() {
        return Err(flood);
    }
    let status = status.map_err(failed)?;
    if !status.success() {
        let complaint = contents(&stderr, most_output).map_err(failed)?;
        return Err(Stop::Failed(format!("ended with {status}{}", last_words(&complaint))));
    }
    Ok((contents(&stdout, most_output).map_err(failed)?, end.saturating_sub(start)))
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
fn kill_family(leader: u32) {
    use rustix::process::{Pid, Signal, kill_process_group};

    if let Some(group) = leader.try_into().ok().and_then(Pid::from_raw) {
        let _ = kill_process_group(group, Signal::KILL);
    }
}

#[cfg(not(unix))]
fn kill_family(leader: u32) {
    let _ = Command::new("taskkill").args(["/T", "/F", "/PID", &leader.to_string()]).output();
}

fn contents(mut file: &File, most: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    file.rewind()?;
    file.take(most).read_to_end(&mut bytes)?;
    Ok(bytes)
}

fn last_words(stderr: &[u8]) -> String {
    let text = String::from_utf8_lossy(stderr);
    let line = text.lines().rfind(|line| !line.trim().is_empty());
    line.map_or_else(String::new, |line| format!(": {}", super::reply::excerpt(line)))
}
