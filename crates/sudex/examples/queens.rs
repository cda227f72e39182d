//! Counts the ways to place N queens so that none attacks another.
//!
//! ```text
//! cargo run --release --example queens -- 12
//! cargo run --release --example queens -- 8 --dlx > queens-8.dlx
//! ```
#![allow(clippy::print_stdout)]

use std::error::Error;

use sudex::cover::{BuildError, Problem, Search};

/// Every row and column holds exactly one queen. A diagonal may hold none, so it is secondary.
fn queens(n: usize) -> Result<Problem, BuildError> {
    let mut builder = Problem::builder();
    for line in 0..n {
        builder.primary(format!("r{line}"))?;
        builder.primary(format!("c{line}"))?;
    }
    for diagonal in 0..(2 * n).saturating_sub(1) {
        builder.secondary(format!("a{diagonal}"))?;
        builder.secondary(format!("b{diagonal}"))?;
    }
    for row in 0..n {
        for column in 0..n {
            let rising = row + column;
            let falling = n - 1 + row - column;
            builder.option([
                format!("r{row}"),
                format!("c{column}"),
                format!("a{rising}"),
                format!("b{falling}"),
            ])?;
        }
    }
    Ok(builder.build())
}

fn main() -> Result<(), Box<dyn Error>> {
    let (flags, sizes): (Vec<_>, Vec<_>) = std::env::args().skip(1).partition(|it| it == "--dlx");
    let n = sizes.first().map_or(Ok(8), |n| n.parse())?;
    let problem = queens(n)?;
    if flags.is_empty() {
        println!("{n} queens: {} solutions", Search::new(&problem).count()?.count);
    } else {
        print!("| {n} queens, none of which attacks another\n{problem}");
    }
    Ok(())
}
