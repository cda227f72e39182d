//! Fills a square with different words across and down. Colours make the crossings agree.
//!
//! ```text
//! cargo run --release --example word_squares
//! cargo run --release --example word_squares -- --dlx > word-squares.dlx
//! ```
#![allow(clippy::print_stdout)]

use std::error::Error;
use std::ops::ControlFlow;

use sudex::cover::{BuildError, Problem, Search};

const SIDE: usize = 3;
const WORDS: &str = "ace age ago ape are ate bar bat bed bee cab cat cow den dew ear eel ego \
    era eve hen ice net new oar ode one ore owe pen pet red rot tea ten toe wed wet";

/// An option writes a word in a slot. Each slot takes one word, so it is primary. A word is used at
/// most once, so it is secondary. A cell is secondary too, and its colour is its letter.
fn word_square() -> Result<Problem, BuildError> {
    let mut builder = Problem::builder();
    let mut slots = Vec::new();
    for line in 0..SIDE {
        let across: Vec<_> = (0..SIDE).map(|column| line * SIDE + column).collect();
        let down: Vec<_> = (0..SIDE).map(|row| row * SIDE + line).collect();
        slots.push((builder.primary(format!("across{line}"))?, across));
        slots.push((builder.primary(format!("down{line}"))?, down));
    }
    let cells = (0..SIDE * SIDE).map(|cell| builder.secondary(cell.to_string()));
    let cells = cells.collect::<Result<Vec<_>, _>>()?;
    for word in WORDS.split(' ') {
        let used = builder.secondary(word)?;
        for (slot, places) in &slots {
            let mut entries = vec![(*slot).into(), used.into()];
            for (&place, letter) in places.iter().zip(word.chars()) {
                entries.push(cells[place].coloured(builder.colour(letter.to_string())?));
            }
            builder.option_of(entries)?;
        }
    }
    Ok(builder.build())
}

fn main() -> Result<(), Box<dyn Error>> {
    let problem = word_square()?;
    if std::env::args().any(|it| it == "--dlx") {
        print!("| {SIDE}x{SIDE} squares of different words across and down\n{problem}");
        return Ok(());
    }
    let report = Search::new(&problem).list(|solution| {
        let mut rows: Vec<_> = (solution.iter().map(|&option| problem.entries(option)))
            .map(|entries| [0, 1].map(|place| problem.item_name(entries[place].item)))
            .filter(|[slot, _]| slot.starts_with("across"))
            .collect();
        rows.sort();
        rows.iter().for_each(|[_, word]| println!("{word}"));
        println!();
        ControlFlow::Continue(())
    })?;
    println!("{} squares", report.count);
    Ok(())
}
