//! The file in which a count saves its progress.
//!
//! It is the line `sudex checkpoint 2`; then the release that wrote it, an [`Owner`] and a [`State`]
//! in the postcard format; and then the SipHash-1-3 of those in 16 bytes. It is replaced whole, by
//! a rename. Version 1 is the same, but that its state ends before the plan.

use std::fs::File;
use std::hash::{Hash, Hasher};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};
use siphasher::sip128::{Hasher128, SipHasher13};
use sudex_cover::Problem;

use crate::Search;
use crate::done::Done;
use crate::plan::Plan;

const MAGIC: &[u8] = b"sudex checkpoint ";
const VERSION: u32 = 2;
const CHECKSUM_BYTES: usize = 16;
/// Saves are at least this far apart, and at least this many times as far as the last one took.
const INTERVAL: Duration = Duration::from_millis(500);
const REST: u32 = 20;

/// Why a checkpoint cannot be used. The file is left as it was.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}: {fault}", path.display())]
#[non_exhaustive]
pub struct CheckpointError {
    /// The file.
    pub path: PathBuf,
    /// What is wrong with it.
    pub fault: CheckpointFault,
}

/// The kinds of [`CheckpointError`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum CheckpointFault {
    /// It could not be read or written.
    #[error("cannot keep a checkpoint here: {message}")]
    Io {
        /// The kind of failure.
        kind: io::ErrorKind,
        /// The system's words for it.
        message: String,
    },
    /// It is some other kind of file.
    #[error("this is not a checkpoint")]
    NotACheckpoint,
    /// It has been cut short or altered.
    #[error("the checkpoint is damaged")]
    Damaged,
    /// It has a later format than this release knows.
    #[error("the checkpoint was written by a later version of sudex")]
    OtherVersion,
    /// The items or the options differ.
    #[error("the checkpoint belongs to another problem")]
    OtherProblem,
    /// The count asks another question.
    #[error("the checkpoint belongs to a count with another shard, limit or cross-check")]
    OtherSettings,
}

impl From<io::Error> for CheckpointFault {
    fn from(error: io::Error) -> Self {
        Self::Io { kind: error.kind(), message: error.to_string() }
    }
}

/// The count that a checkpoint belongs to.
#[derive(Debug, PartialEq, Eq, Serialize, Deserialize)]
struct Owner {
    problem: u128,
    shard: [u64; 2],
    limit: u64,
    checkers: Vec<String>,
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct State {
    /// The search's cost in the present turn, or 0 before the first.
    pub cost: u64,
    pub done: Done,
    /// Only during a turn of the frontier count: a search should not have to write its rows again
    /// and again.
    pub frontier: Option<SavedFrontier>,
    /// What `done` counts the parts of.
    pub plan: Plan,
}

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct SavedFrontier {
    /// What the search for its order was allowed, from which the order follows.
    pub effort: u64,
    pub steps: u64,
    pub count: sudex_frontier::Saved,
}

/// The state of a count, and the file that keeps it, if any.
pub(crate) struct Checkpoint<'a> {
    pub state: State,
    file: Option<(&'a Path, Owner)>,
    next_save: Instant,
}

impl<'a> Checkpoint<'a> {
    /// Reads the file, or starts one, so that a bad path fails before the work.
    pub(crate) fn open(search: &Search<'a>) -> Result<Self, CheckpointError> {
        let file = search.checkpoint.map(|path| (path, Owner::of(search)));
        let mut checkpoint =
            Self { state: State::default(), file, next_save: Instant::now() + INTERVAL };
        if let Some((path, owner)) = &checkpoint.file {
            match read(path, owner).map_err(|fault| checkpoint.error(fault))? {
                Some(state) => checkpoint.state = state,
                None => checkpoint.save()?,
            }
        }
        Ok(checkpoint)
    }

    pub(crate) fn is_due(&self) -> bool {
        self.file.is_some() && Instant::now() >= self.next_save
    }

    pub(crate) fn save(&mut self) -> Result<(), CheckpointError> {
        let Some((path, owner)) = &self.file else { return Ok(()) };
        let started = Instant::now();
        write(path, owner, &self.state).map_err(|error| self.error(error.into()))?;
        self.next_save = Instant::now() + INTERVAL.max(started.elapsed() * REST);
        Ok(())
    }

    /// Saves the state with these rows, and does not hold on to them.
    pub(crate) fn save_frontier(&mut self, frontier: SavedFrontier) -> Result<(), CheckpointError> {
        self.state.frontier = Some(frontier);
        let saved = self.save();
        self.state.frontier = None;
        saved
    }

    pub(crate) fn damaged(&self) -> CheckpointError {
        self.error(CheckpointFault::Damaged)
    }

    fn error(&self, fault: CheckpointFault) -> CheckpointError {
        CheckpointError {
            path: self.file.as_ref().map(|file| file.0.into()).unwrap_or_default(),
            fault,
        }
    }
}

impl Owner {
    fn of(search: &Search<'_>) -> Self {
        let checkers = search.checkers(&search.engine, false);
        Self {
            problem: fingerprint(search.problem),
            shard: [search.shard.part(), search.shard.parts()],
            limit: search.limit,
            checkers: checkers.iter().map(|checker| checker.name().into()).collect(),
        }
    }
}

/// A hash of all that a count depends on, which leaves out names, costs and the layout of a file.
fn fingerprint(problem: &Problem) -> u128 {
    let mut hasher = SipHasher13::new();
    hasher.write_usize(problem.items().len());
    problem.items().for_each(|item| problem.bounds(item).hash(&mut hasher));
    problem.options().for_each(|option| problem.entries(option).hash(&mut hasher));
    hasher.finish128().as_u128()
}

fn checksum(body: &[u8]) -> [u8; CHECKSUM_BYTES] {
    SipHasher13::new().hash(body).as_bytes()
}

/// `None` if there is no file, or an empty one as `mktemp` leaves.
fn read(path: &Path, owner: &Owner) -> Result<Option<State>, CheckpointFault> {
    match path.metadata() {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
        Ok(metadata) if !metadata.is_file() => return Err(CheckpointFault::NotACheckpoint),
        metadata if metadata.as_ref().is_ok_and(|it| it.len() == 0) => return Ok(None),
        _ => {}
    }
    let mut file = File::open(path)?;
    let mut head = Vec::new();
    let mut rest = Vec::new();
    Read::by_ref(&mut file).take(MAGIC.len() as u64).read_to_end(&mut head)?;
    if !MAGIC.starts_with(&head) {
        return Err(CheckpointFault::NotACheckpoint);
    }
    file.read_to_end(&mut rest)?;
    let (rest, sum) = rest.split_last_chunk().ok_or(CheckpointFault::Damaged)?;
    let line_end = rest.iter().position(|&byte| byte == b'\n').ok_or(CheckpointFault::Damaged)?;
    let version = str::from_utf8(&rest[..line_end]).ok().and_then(|text| text.parse().ok());
    let body = &rest[line_end + 1..];
    match version {
        Some(1..=VERSION) if checksum(body) == *sum => {}
        Some(later) if later > VERSION => return Err(CheckpointFault::OtherVersion),
        _ => return Err(CheckpointFault::Damaged),
    }
    let ((_release, found), state): ((String, Owner), _) =
        postcard::take_from_bytes(body).or(Err(CheckpointFault::Damaged))?;
    if found.problem != owner.problem {
        return Err(CheckpointFault::OtherProblem);
    } else if found != *owner {
        return Err(CheckpointFault::OtherSettings);
    }
    let unplanned = |(cost, done, frontier)| State { cost, done, frontier, plan: Plan::default() };
    let decoded = match version {
        Some(1) => postcard::take_from_bytes(state).map(|(state, rest)| (unplanned(state), rest)),
        _ => postcard::take_from_bytes(state),
    };
    match decoded {
        Ok((state, [])) => Ok(Some(state)),
        _ => Err(CheckpointFault::Damaged),
    }
}

fn write(path: &Path, owner: &Owner, state: &State) -> io::Result<()> {
    let body = postcard::to_stdvec(&(env!("CARGO_PKG_VERSION"), owner, state))
        .map_err(io::Error::other)?;
    let version = format!("{VERSION}\n");
    let (mut file, replacement) = sudex_atomic::Replacement::begin(path)?;
    [MAGIC, version.as_bytes(), &body, &checksum(&body)]
        .iter()
        .try_for_each(|bytes| file.write_all(bytes))?;
    replacement.commit(file)
}
