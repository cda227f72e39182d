//! Solves a file, and then puzzles in memory, on every core and with every answer verified.
//!
//! `cargo run --release --example verified -- data/hard.txt solved.csv`
#![expect(clippy::print_stdout, reason = "an example is a program")]

use sudex::board::Puzzle;
use sudex::corpus::ReadOptions;
use sudex::job::{Job, Sink, Source};
use sudex::solve::Solve;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let [input, output] = &arguments[..] else { return Err("usage: verified INPUT OUTPUT".into()) };
    let solve = Solve::unique().with_verification();

    let file = Source::files([input], &ReadOptions::default());
    let summary = solve.run(Job::new(file).with_sink(Sink::file(output)?))?;
    println!("{} unique, {} not verified", summary.counts.unique, summary.unverified());

    let puzzles: [Puzzle; 2] = ["..31 ...4 4... .2..".parse()?, "1... .... .... ....".parse()?];
    let (outcomes, _) = solve.collect(Job::new(Source::puzzles(&puzzles)))?;
    for outcome in outcomes {
        println!("{}", outcome?.verdict());
    }
    Ok(())
}
