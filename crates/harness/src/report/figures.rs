//! Numbers as people read them: three significant digits, and a unit.

use crate::run::saved::Kind;
use crate::run::stats::Estimate;

fn significant(value: f64) -> String {
    let decimals = [99.95, 9.995].iter().take_while(|&&bound| value < bound).count();
    format!("{value:.decimals$}")
}

fn scaled(mut value: f64, units: [&str; 4]) -> String {
    let mut unit = 0;
    while value >= 999.5 && unit + 1 < units.len() {
        (value, unit) = (value / 1000.0, unit + 1);
    }
    significant(value) + units[unit]
}

pub(super) fn amount(value: f64) -> String {
    scaled(value, ["", "k", "M", "G"])
}

pub(super) fn time(nanos: f64) -> String {
    scaled(nanos, [" ns", " µs", " ms", " s"])
}

pub(super) fn bytes(count: u64) -> String {
    scaled(count as f64, [" B", " kB", " MB", " GB"])
}

/// Puzzles a second, or for an exact-cover problem the time of one search.
pub(super) fn speed(kind: Kind, rate: f64) -> String {
    match kind {
        Kind::Sudoku => amount(rate),
        Kind::Cover => time(1e9 / rate),
    }
}

pub(super) fn ratio(value: f64) -> String {
    let digits =
        if (999.5..99_950.0).contains(&value) { whole(three_digits(value)) } else { amount(value) };
    digits + "×"
}

fn three_digits(value: f64) -> usize {
    let unit = 10f64.powf(value.log10().floor() - 2.0);
    ((value / unit).round() * unit) as usize
}

pub(super) fn percent(share: f64) -> String {
    let decimals = usize::from(!(0.0995..0.995).contains(&share) && share != 0.0 && share < 1.0);
    format!("{:.decimals$}%", share * 100.0)
}

pub(super) fn spread(estimate: &Estimate) -> String {
    estimate.spread().map_or_else(|| "1 round".into(), |spread| format!("±{}", percent(spread)))
}

pub(super) fn whole(count: usize) -> String {
    match count / 1000 {
        0 => count.to_string(),
        thousands => format!("{},{:03}", whole(thousands), count % 1000),
    }
}

pub(super) fn counted(count: usize, noun: &str) -> String {
    format!("{} {noun}{}", whole(count), if count == 1 { "" } else { "s" })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rounding_up_moves_to_the_next_unit() {
        let amounts = [0.5, 9.996, 99.96, 999.4, 999.6, 1_234_567.0].map(amount);
        assert_eq!(amounts, ["0.50", "10.0", "100", "999", "1.00k", "1.23M"]);
        assert_eq!([850.0, 999_700.0, 7.2e12].map(time), ["850 ns", "1.00 ms", "7200 s"]);
        assert_eq!(
            [0.0, 0.012, 0.5, 0.998, 1.0].map(percent),
            ["0%", "1.2%", "50%", "99.8%", "100%"]
        );
        assert_eq!(
            [1.0, 47.24, 999.6, 16_849.0].map(ratio),
            ["1.00×", "47.2×", "1,000×", "16,800×"]
        );
        assert_eq!([7, 1_002_003].map(whole), ["7", "1,002,003"]);
    }
}
