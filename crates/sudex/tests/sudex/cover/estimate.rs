//! Forecasts by random probes.

use sudex::cover::{Engine, Forecast, Meter, Scope};

use super::problems::*;

#[test]
fn a_uniform_tree_is_measured_exactly() {
    let forecast = Forecast::of(&independent(3, 4), Some(5), 0);
    let means = [forecast.nodes, forecast.steps, forecast.solutions];
    assert_eq!(means.map(|mean| (mean.value, mean.error)), [(85.0, 0.0), (63.0, 0.0), (64.0, 0.0)]);
}

#[test]
fn forecasts_come_within_their_errors_of_the_truth() {
    for problem in [
        queens(8),
        dominoes(4, 6),
        cycle_colourings(5, 4),
        parse("1:2|a 0:3|b \n a b \n a \n b \n a b"),
    ] {
        let mut meter = Meter::default();
        let tally =
            Engine::cells().solver(&problem).unwrap().count(Scope::ALL, u64::MAX, &mut meter);
        let forecast = Forecast::of(&problem, Some(5000), 1);
        for (mean, truth) in [(forecast.solutions, tally.count), (forecast.steps, meter.spent())] {
            assert!((mean.value - truth as f64).abs() <= 4.0 * mean.error, "{mean:?} for {truth}");
            assert!(mean.error < 0.1 * truth as f64, "{mean:?} for {truth}");
        }
        assert_eq!(Forecast::of(&problem, Some(50), 1), Forecast::of(&problem, Some(50), 1));
    }
}

#[test]
fn a_tree_beyond_floating_point_is_infinite() {
    assert_eq!(Forecast::of(&independent(1100, 2), Some(3), 0).solutions.value, f64::INFINITY);
}
