//! Gives every flight a crew, at the least cost. This is set partitioning, with multiplicities.
//!
//! ```text
//! cargo run --release --example least_cost
//! cargo run --release --example least_cost -- --dlx > crews.dlx
//! ```
#![allow(clippy::print_stdout)]

use std::error::Error;

use sudex::cover::{BuildError, Finder, Problem};

/// Each flight's airports, and the hours at which it leaves and lands.
const FLIGHTS: [(&str, &str, u64, u64); 12] = [
    ("OSL", "CPH", 6, 7),
    ("CPH", "HEL", 6, 8),
    ("OSL", "HEL", 7, 9),
    ("CPH", "OSL", 8, 9),
    ("HEL", "CPH", 9, 11),
    ("OSL", "CPH", 11, 12),
    ("HEL", "OSL", 12, 14),
    ("CPH", "HEL", 13, 15),
    ("CPH", "OSL", 14, 15),
    ("OSL", "CPH", 16, 17),
    ("HEL", "CPH", 17, 19),
    ("CPH", "OSL", 20, 21),
];
/// Where crews live, and how many.
const BASES: [(&str, u32); 2] = [("OSL", 3), ("CPH", 2)];
const LONGEST_DUTY: u64 = 12;
const CALL_OUT_FEE: u64 = 400;
const HOURLY_PAY: u64 = 90;
const HOTEL: u64 = 250;

/// An option is a day's duty: flights that connect, starting from a base. Each flight is flown
/// once, and a base sends out at most the crews that it has.
fn crews() -> Result<Problem, BuildError> {
    let mut builder = Problem::builder();
    let names = FLIGHTS.map(|(from, to, leaves, _)| format!("{from}-{to}@{leaves}"));
    let flights = names.iter().map(|name| builder.primary(name)).collect::<Result<Vec<_>, _>>()?;
    for (base, crews) in BASES {
        let crew = builder.primary_within(base, 0..=crews)?;
        let from_base = (0..FLIGHTS.len()).filter(|&first| FLIGHTS[first].0 == base);
        let mut duties: Vec<_> = from_base.map(|first| vec![first]).collect();
        while let Some(duty) = duties.pop() {
            let starts = FLIGHTS[duty[0]].2;
            let (_, airport, _, ends) = FLIGHTS[duty[duty.len() - 1]];
            let option =
                builder.option_of([crew].into_iter().chain(duty.iter().map(|&it| flights[it])))?;
            let lodging = if airport == base { 0 } else { HOTEL };
            builder.set_cost(option, CALL_OUT_FEE + HOURLY_PAY * (ends - starts) + lodging)?;
            for (next, (from, _, leaves, lands)) in FLIGHTS.into_iter().enumerate() {
                if from == airport && leaves > ends && lands - starts <= LONGEST_DUTY {
                    duties.push([&duty[..], &[next]].concat());
                }
            }
        }
    }
    Ok(builder.build())
}

fn main() -> Result<(), Box<dyn Error>> {
    let problem = crews()?;
    if std::env::args().any(|it| it == "--dlx") {
        print!("| Duties of crews from two bases, with their costs\n{problem}");
        return Ok(());
    }
    let duties = Finder::new(&problem).minimize()?.solution.ok_or("there are too few crews")?;
    for &duty in &duties {
        println!("{}", problem.option_text(duty));
    }
    println!("{} crews, at a least cost of {}", duties.len(), problem.total_cost(&duties));
    Ok(())
}
