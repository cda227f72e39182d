//! The order in which the scale tries its techniques.

use std::ops::ControlFlow::Break;

use sudex_board::{Halt, Meter};

use crate::Rating;
use crate::Technique::{self, *};
use crate::chains::Chains;
use crate::deduction::Deduction;
use crate::marks::{Changes, Marks};
use crate::patterns::{bug, exclusion, fish, intersections, loops, singles, subsets, wings};

/// Each stage by its easiest technique. The first that has a step wins, even if a later one has a
/// step of a lower rating.
pub(crate) fn stages() -> impl Iterator<Item = Technique> {
    let joins_another =
        |technique| matches!(technique, UniqueLoop | YCycle | XChain | MixedCycle | ForcingChain);
    Technique::ALL.iter().copied().filter(move |&technique| !joins_another(technique))
}

/// The step that a stage takes, once the earlier ones have none. The stage had none before
/// the `changes`, and `reached` is the rating so far.
pub(crate) fn step(
    stage: Technique,
    marks: &Marks,
    changes: Changes,
    reached: Rating,
    chains: &mut Chains,
    meter: &mut Meter<'_>,
) -> Result<Option<Deduction>, Halt> {
    let first = &mut Break;
    let locked = match stage {
        Pointing => intersections::pointing(marks, first),
        Claiming => intersections::claiming(marks, first),
        NakedPair => subsets::naked(marks, changes, 2, first),
        NakedTriple => subsets::naked(marks, changes, 3, first),
        NakedQuad => subsets::naked(marks, changes, 4, first),
        HiddenPair => subsets::hidden(marks, changes, 2, first),
        HiddenTriple => subsets::hidden(marks, changes, 3, first),
        HiddenQuad => subsets::hidden(marks, changes, 4, first),
        XWing => fish::find(marks, changes, 2, first),
        Swordfish => fish::find(marks, changes, 3, first),
        Jellyfish => fish::find(marks, changes, 4, first),
        FullHouse => return Ok(singles::full_house(marks)),
        HiddenSingle => return Ok(singles::hidden(marks)),
        NakedSingle => return Ok(singles::naked(marks)),
        DirectPointing => return Ok(intersections::direct_pointing(marks)),
        DirectHiddenPair => return Ok(subsets::direct_hidden(marks, changes, 2, stage)),
        DirectHiddenTriple => return Ok(subsets::direct_hidden(marks, changes, 3, stage)),
        XyWing => return Ok(wings::find(marks, changes, 2, stage)),
        XyzWing => return Ok(wings::find(marks, changes, 3, stage)),
        UniqueRectangle | UniqueLoop => return Ok(loops::find(marks)),
        Bug => return Ok(bug::find(marks)),
        AlignedPairExclusion => return Ok(exclusion::pair(marks, changes)),
        AlignedTripletExclusion => return Ok(exclusion::triplet(marks, changes)),
        XCycle | YCycle | XChain | MixedCycle | ForcingChain => return chains.linear(marks, meter),
        NestedChains if let Some(step) = chains.spare(marks, reached, meter)? => {
            return Ok(Some(step));
        }
        Nishio | MultipleChains | DynamicChains | DynamicChainsPlus | NestedChains
        | NestedMultipleChains | NestedDynamicChains | DoublyNestedChains => {
            return chains.branching(marks, stage, reached, meter);
        }
    };
    Ok(locked.break_value().and_then(|set| set.step(stage, marks)))
}
