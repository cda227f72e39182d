//! The checks on the reader's guesses.

use crate::support::*;

#[test]
fn a_labelled_solution_belongs_to_the_puzzle_before_it() {
    let open: [_; 2] = puzzles();
    let full = [solution(0), solution(1)];
    let file = |record: &dyn Fn(&str, &str) -> String| {
        read(open.iter().zip(&full).map(|(open, full)| record(open, full)).collect::<String>())
    };
    file(&|open, full| format!("{}Solution:\n{}\n", drawn(open, " "), drawn(full, " ")))
        .pairs(&open, &full);
    file(&|open, full| format!("Puzzle\n{}\nAnswer\n\n{}\n", drawn(open, ""), drawn(full, "")))
        .pairs(&open, &full);
    file(&|open, full| format!("{}\nSolved\n{}\n", drawn(open, ""), drawn(full, "")))
        .holds(&[&open[0], &open[1]]);
    file(&|open, full| format!("Puzzle: {open}\nSolution: {full}\n")).holds(&[&open[0], &open[1]]);
    file(&|_, full| format!("Solution\n{}\n", drawn(full, ""))).holds(&[&full[0], &full[1]]);
}

#[test]
fn inside_a_frame_cells_are_read_by_position() {
    let open = format!("{}{}", ".".repeat(9), &puzzle(0)[9..]);
    let row = |cells: &Vec<&str>| {
        let boxes: Vec<_> =
            cells.chunks(3).map(|cells| cells.join(" ").replace('.', " ")).collect();
        format!("| {} |\n", boxes.join(" | "))
    };
    let rule = "+-------+-------+-------+\n";
    let bands =
        cells(&open).chunks(3).map(|band| band.iter().map(row).collect()).collect::<Vec<String>>();
    read(format!("{rule}{}{rule}", bands.join(rule))).holds(&[&open]);
}

#[test]
fn a_size_needs_support_from_its_symbols() {
    let wide = |seed| drawn(&puzzle(seed).replace('.', "0"), "0").replace('\n', "\n0");
    read(format!("0{}{}", wide(0), wide(1))).fails("two-digit cells");
}

#[test]
fn words_start_no_grid() {
    let large = sized(16, 0);
    let tally = "120 Lone Digits\n4 Locked Pairs\n2 Boxed Lines\n1 Long Chain\n";
    read(format!("{}\n{tally}", drawn(&large, ""))).holds(&[&large]);
}

#[test]
fn rows_may_be_joined_and_digits_of_another_script() {
    let open = puzzle(0);
    read(drawn(&open.replace('.', "0"), "").trim().replace('\n', ".")).holds(&[&open]);
    for zero in ['۰', '०', '０'] {
        let digit = |cell: char| char::from_u32(u32::from(zero) + cell.to_digit(10).unwrap_or(0));
        read(open.chars().filter_map(digit).collect::<String>()).holds(&[&open]);
    }
}

#[test]
fn a_small_puzzle_on_one_line_is_a_record_among_grids() {
    let open = puzzle(0);
    read(format!("{}\n...2 .1.. ...4 .2..\n", drawn(&open, "")))
        .holds(&[&open, "...2.1.....4.2.."]);
}
