//! `sudex cover --estimate`.

use anyhow::Result;
use sudex::cover::{Forecast, Mean, Problem};

use super::task::Outputs;
use crate::console::{self, counted};
use crate::exit::Exit;

pub(crate) fn run(
    problem: &Problem,
    probes: Option<u64>,
    seed: u64,
    Outputs { destination, run }: Outputs<'_>,
) -> Result<Exit> {
    let forecast = Forecast::of(problem, probes, seed);
    let lines = [
        ("solutions", figure(forecast.solutions)),
        ("nodes", figure(forecast.nodes)),
        ("steps", figure(forecast.steps)),
        ("probes", forecast.probes.to_string()),
        ("solver", forecast.solver.clone()),
    ];
    let lines = lines.map(|(name, value)| format!("{name:10} {value}\n"));
    destination.commit_bytes(lines.concat().as_bytes())?;
    if forecast.is_doubtful {
        let hits = counted(forecast.hits, "probe");
        console::warning(format_args!(
            "{hits} reached a solution, too few to tell their number: raise --probes"
        ));
    }
    run.write_file(&forecast)?;
    Ok(Exit::Success)
}

/// A mean and its standard error, to no more digits than a reader can use.
fn figure(mean: Mean) -> String {
    let text =
        |value: f64| if mean.value < 1e9 { format!("{value:.0}") } else { format!("{value:.2e}") };
    match (mean.value.is_finite(), mean.error.is_finite()) {
        (false, _) => "more than 1e308".into(),
        (true, false) => text(mean.value),
        (true, true) => format!("{} +/- {}", text(mean.value), text(mean.error)),
    }
}
