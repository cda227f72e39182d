//! Measuring on one corpus: a warm-up, timed rounds, and the verification of both.

mod latency;
mod rounds;
mod schedule;
mod session;
mod warm_up;

use strum::IntoEnumIterator;

use self::session::Session;
pub(crate) use self::session::{Input, Settings, TimeCaps};
use crate::error::Error;
use crate::run::saved::{Mode, Race};
use crate::workload::Problem;

/// Races the contenders. Before each turn, `on_turn` gets the contender's name and the share of
/// the race that is done.
pub(crate) fn race<P: Problem>(
    settings: &Settings,
    input: Input<P>,
    caps: TimeCaps,
    on_turn: &dyn Fn(&str, f64),
) -> Result<Race, Error> {
    let mut session = Session::new(settings, input, caps);
    let stages = settings.rounds + 2;
    let stage = |stage: usize| move |name: &str| on_turn(name, stage as f64 / stages as f64);

    session.each(stage(0), Session::warm_up)?;
    session.verify()?;
    Mode::iter().for_each(|mode| session.plan_rounds(mode));
    for round in 0..settings.rounds {
        session.workload.start_round(round);
        session.each(stage(1 + round), |session, id| session.time_round(id, round))?;
    }
    session.each(stage(stages - 1), Session::measure_latency)?;
    session.verify()?;
    Ok(session.into_race())
}
