//! Signs that a file's puzzles have other rules or boxes than those they are read with. Solved by
//! the wrong rules they would come out as `multiple` or `none`, with nothing to say why.

use sudex_board::{BoxSize, Grid, Puzzle, Shape, Variant};

use sudex_corpus::Layout;
use sudex_corpus::error::{Hint, ReadErrorKind, Refusal, Suspicion, WarningKind};
use sudex_corpus::rules::{KILLER, Rules};
use sudex_corpus::syntax::Fields;
use sudex_corpus::text::decode;

/// What the cages of a 9x9 killer add up to.
const KILLER_TOTAL: u32 = 405;

/// One solution in six of a 4x4 has its diagonals right by chance, and one in 3,000 of a 6x6.
const SMALLEST_TELLING: usize = 6;

pub(super) fn killer() -> Refusal {
    ReadErrorKind::Unsupported
        .because("the file seems to hold killer Sudoku, which is not supported")
}

/// Whether text without a puzzle is a killer: it says so, or its lines list the sums of the cages.
pub(super) fn is_killer(text: &[u8]) -> bool {
    let text = decode(text);
    let numbers = |line: &str| -> Vec<u32> {
        let words = line.split(|c: char| !c.is_ascii_alphanumeric());
        words.filter_map(|word| word.parse::<u8>().ok().map(u32::from)).collect()
    };
    let lines: Vec<_> = text.lines().map(numbers).filter(|numbers| !numbers.is_empty()).collect();
    let total =
        |part: fn(&Vec<u32>) -> u32, lines: &[Vec<u32>]| lines.iter().map(part).sum::<u32>();
    let parts: [fn(&Vec<u32>) -> u32; 3] =
        [|line| line[0], |line| line[line.len() - 1], |line| line.iter().sum()];
    // The first line may give the size, or count the cages, and a map of the cages may follow.
    let spans =
        [&lines[..], lines.get(1..).unwrap_or_default(), lines.get(1..10).unwrap_or_default()];
    let adds_up =
        spans.iter().any(|lines| parts.iter().any(|&part| total(part, lines) == KILLER_TOTAL));
    // The digits of a solved grid add up to the same.
    let has_sums = lines.iter().flatten().filter(|&&number| number > 9).count() >= 9;
    let is_sumocue = text.contains("SumoCueV1=") && text.contains('+');
    (adds_up && has_sums)
        || is_sumocue
        || text.contains("3x3::k:")
        || Rules::mentioned(&text) == Some(KILLER)
}

/// What speaks against a layout's rules: in a `record` of it, or in the `text` up to there.
/// A killer usually has no givens, so that it `is_blank`.
pub(super) fn doubt(
    layout: &Layout,
    record: &Fields,
    is_blank: bool,
    text: &[u8],
) -> Result<Option<Suspicion>, Refusal> {
    let Layout { columns, notation, options, .. } = layout;
    let solution = columns.solution.or(columns.has_prose.then_some(columns.puzzle));
    let solution =
        layout.answer(record.content(solution)).filter(|grid| !grid.cells().contains(&0));
    let Some(boxes) = notation.boxes() else { return Ok(None) };
    if options.boxes.is_none()
        && let Some(doubt) = other_boxes(layout, record, boxes, solution.as_ref())
    {
        return Ok(Some(doubt));
    }
    if !options.leaves_variant_open() || columns.variant.is_some() {
        return Ok(None);
    }
    let file_name = layout.name().rsplit(['/', '\\']).next().unwrap_or_default();
    let mentioned = Rules::mentioned(&decode(text)).or_else(|| Rules::mentioned(file_name));
    let has_cages = |(index, name): (usize, &String)| {
        Rules::mentioned(name) == Some(KILLER) && record.content(Some(index)).len() > layout.size()
    };
    if columns.names.iter().enumerate().any(has_cages) || (mentioned == Some(KILLER) && is_blank) {
        return Err(killer());
    }
    let fits = |variant| solution.as_ref().map(|grid| is_solution(grid, boxes, variant));
    let is_telling = layout.size() >= SMALLEST_TELLING;
    let fitting = [Variant::Diagonal, Variant::Windoku]
        .into_iter()
        .find(|&it| is_telling && fits(it) == Some(true));
    let warning =
        |cause: String| WarningKind::OtherRules.because(cause + ", but is read as classic");
    Ok(match (fitting, mentioned) {
        (Some(variant), _) => Some(
            warning(format!("the record has a solution of {variant} Sudoku"))
                .hinting(Hint::Variant(variant)),
        ),
        // A stored solution that breaks the variant's rules outweighs any mention of it.
        (_, Some(Rules::Known(variant))) if fits(variant) != Some(false) => Some(
            warning(format!("the file speaks of {variant} Sudoku")).hinting(Hint::Variant(variant)),
        ),
        (_, Some(Rules::Unsupported(name))) => {
            Some(warning(format!("the file speaks of {name} Sudoku, which is not supported")))
        }
        _ => None,
    })
}

/// Other boxes, if the stored solution fits only those, or else the record states them.
fn other_boxes(
    layout: &Layout,
    record: &Fields,
    boxes: BoxSize,
    solution: Option<&Grid>,
) -> Option<Suspicion> {
    let side = |words: &[&str]| {
        let is_side = |name: &String| {
            let name = name.to_lowercase();
            ["box", "block", "subgrid"].iter().any(|it| name.contains(it))
                && words.iter().any(|it| name.contains(it))
        };
        record.content(Some(layout.columns().iter().position(is_side)?)).trim().parse().ok()
    };
    let (other, sign) = match solution {
        Some(grid) if is_solution(grid, boxes, Variant::Classic) => return None,
        Some(grid) => (
            BoxSize::all(layout.size()).find(|&it| is_solution(grid, it, Variant::Classic))?,
            "has a solution with",
        ),
        None => {
            (BoxSize::new(side(&["height", "row"])?, side(&["width", "col"])?).ok()?, "speaks of")
        }
    };
    let cause = format!("the record {sign} {other} boxes, but is read with {boxes}");
    (other != boxes && other.size() == boxes.size())
        .then(|| WarningKind::OtherRules.because(cause).hinting(Hint::Boxes(other)))
}

fn is_solution(grid: &Grid, boxes: BoxSize, variant: Variant) -> bool {
    Shape::new(boxes, variant).is_ok_and(|shape| Puzzle::empty(shape).check(grid).is_ok())
}
