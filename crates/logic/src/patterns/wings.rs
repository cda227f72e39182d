//! XY-wings and XYZ-wings.
//!
//! A *pivot* with the digits x and y sees two *pincers*, with xz and yz. One of them is z, unless
//! the pivot, which in an XYZ-wing has z too, is z itself.

use crate::Technique;
use crate::deduction::{Deduction, Reason};
use crate::geometry::{Candidate, common_peers, peers, peers_among};
use crate::marks::{Changes, Marks};
use crate::sets::{Cells, Mask};

pub(crate) fn find(
    marks: &Marks,
    changes: Changes,
    pivot_size: usize,
    technique: Technique,
) -> Option<Deduction> {
    let bivalue = marks.cells_with(2..=2);
    let near_new_pincers = (bivalue & changes.cells).iter().map(peers);
    let pivots = near_new_pincers.fold(changes.cells, |pivots, near| pivots | near);
    (marks.cells_with(pivot_size..=pivot_size) & pivots).iter().find_map(|pivot| {
        let digits = marks.digits(pivot);
        let fits = |&cell: &u8| (marks.digits(cell) & digits).len() == pivot_size - 1;
        let fitting: Cells = (bivalue & peers(pivot)).iter().filter(fits).collect();
        let pincers = peers_among(pivot, Some(fitting).filter(|it| it.has_several())?);
        pincers.clone().find_map(|first| {
            pincers.clone().find_map(|second| wing(marks, technique, pivot, [first, second]))
        })
    })
}

fn wing(marks: &Marks, technique: Technique, pivot: u8, pincers: [u8; 2]) -> Option<Deduction> {
    let [first, second] = pincers.map(|cell| marks.digits(cell));
    let z = (first & second).single()?;
    if first | second != marks.digits(pivot) | Mask::only(z) {
        return None;
    }
    let pincers = Cells::from_iter(pincers);
    let cells = pincers | Cells::only(pivot);
    let removed = Candidate::each(z, common_peers(cells & marks.places(z)) & marks.places(z));
    let step = Deduction::removing(technique, removed, Reason::Wing { pivot, pincers })?;
    Some(step.with_pattern(marks.candidates(cells, Mask::ALL)))
}
