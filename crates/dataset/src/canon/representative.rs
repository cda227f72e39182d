//! A quick stand-in for the canonical form of a classic 9x9 puzzle, where any one member of its
//! class will do.
//!
//! Every line gets a *colour*: a hash of its clues that no symmetry changes, refined in rounds by
//! the colours of the lines and digits that they meet. If that tells all the lines apart, sorting
//! by colour arranges every equivalent puzzle in the same way. Whether it does is also the same for
//! the whole class, so the classes for which it does not can use their canonical forms.

use std::array::from_fn;

const MOST_ROUNDS: usize = 3;
/// The 27 clues of a band add up without overflow, so only an empty line or band has the colour 0.
const SPARE_BITS: u32 = 5;

/// The colours of the rows, or of the columns.
type Side = [u32; 9];

/// A puzzle that is equivalent to this one, and the same for all that are.
pub(super) fn of(givens: &[u8; 81]) -> Option<[u8; 81]> {
    let mut clues = [(0, 0, 0); 81];
    let mut count = 0;
    for (cell, &digit) in (0u8..).zip(givens) {
        clues[count] = (cell / 9, cell % 9, digit);
        count += usize::from(digit != 0);
    }
    let clues = || clues[..count].iter().map(|&(r, c, d)| (r as usize, c as usize, d as usize));

    let mut sides = [[0; 9]; 2];
    let mut digits = [0u32; 10];
    let mut boxes = [[0u32; 3]; 3];
    for (row, column, digit) in clues() {
        sides[0][row] += 1;
        sides[1][column] += 1;
        digits[digit] += 1;
        boxes[row / 3][column / 3] += 1;
    }
    (0..MOST_ROUNDS).find_map(|_| {
        let [rows, columns] = sides.each_ref().map(with_bands);
        let old_digits = std::mem::take(&mut digits).map(mix);
        sides = [[0; 9]; 2];
        for (row, column, digit) in clues() {
            let own = old_digits[digit].wrapping_add(boxes[row / 3][column / 3]);
            let seen_by_row = mix(own ^ columns[column] ^ rows[row].rotate_left(11));
            let seen_by_column = mix(own ^ rows[row] ^ columns[column].rotate_left(11));
            sides[0][row] += seen_by_row >> SPARE_BITS | 1;
            sides[1][column] += seen_by_column >> SPARE_BITS | 1;
            digits[digit] = digits[digit].wrapping_add(seen_by_row).wrapping_add(seen_by_column);
        }
        arranged(givens, &sides)
    })
}

pub(super) fn mix(value: u32) -> u32 {
    let product = u64::from(value ^ 0x5bd1_e995) * 0x9e37_79b1;
    product as u32 ^ (product >> 32) as u32
}

fn band_colours(side: &Side) -> [u32; 3] {
    from_fn(|band| side[3 * band..][..3].iter().sum())
}

/// Each line's colour, mixed with its band's.
fn with_bands(side: &Side) -> Side {
    let bands = band_colours(side).map(mix);
    from_fn(|line| mix(side[line] ^ bands[line / 3]))
}

/// The puzzle with its lines in the order of their colours, and its digits in that of their first
/// appearance.
fn arranged(givens: &[u8; 81], sides: &[Side; 2]) -> Option<[u8; 81]> {
    let [rows, columns] = [line_order(&sides[0])?, line_order(&sides[1])?];
    let (down, across) = match rows.map(|row| sides[0][row]).cmp(&columns.map(|it| sides[1][it])) {
        std::cmp::Ordering::Less => (rows.map(|row| 9 * row), columns),
        std::cmp::Ordering::Greater => (columns, rows.map(|row| 9 * row)),
        std::cmp::Ordering::Equal => return None,
    };
    let mut image = [0; 81];
    for (line, down) in image.chunks_exact_mut(9).zip(down) {
        line.iter_mut().zip(across).for_each(|(cell, across)| *cell = givens[down + across]);
    }
    let mut first = [u8::MAX; 10];
    (0..81).rev().for_each(|cell| first[usize::from(image[cell])] = cell as u8);
    let rank = |place: u8| first[1..].iter().map(|&other| u8::from(other < place)).sum::<u8>();
    let labels: [u8; 10] = from_fn(|digit| if digit == 0 { 0 } else { 1 + rank(first[digit]) });
    Some(image.map(|digit| labels[usize::from(digit)]))
}

fn line_order(side: &Side) -> Option<[usize; 9]> {
    let mut lines = [0; 9];
    for (place, band) in order(band_colours(side))?.into_iter().enumerate() {
        let within = order(from_fn(|line| side[3 * band + line]))?;
        lines[3 * place..][..3].copy_from_slice(&within.map(|line| 3 * band + line));
    }
    Some(lines)
}

/// Three indices in the order of their colours. Only empty things, which are alike, may tie.
fn order([a, b, c]: [u32; 3]) -> Option<[usize; 3]> {
    let ties = |one, other| (one == other) & (one != 0);
    let mut order = [0; 3];
    order[usize::from(b >= a) + usize::from(b > c)] = 1;
    order[usize::from(c >= a) + usize::from(c >= b)] = 2;
    (!(ties(a, b) | ties(a, c) | ties(b, c))).then_some(order)
}
