//! Telling from its structure what a JSON value is: a record, or what kind of collection of them.
//!
//! Nothing here depends on which member holds the puzzles. That is chosen afterwards, from the
//! records, as it is for a table.

use sudex_corpus::names::{self, Role};
use sudex_corpus::notation::Probe;
use sudex_corpus::syntax::json::{self, Child, children};
use sudex_corpus::{Column, ReadOptions};

/// The elements with grids that are enough to tell what an array is.
const SAMPLE: usize = 16;

/// No board is longer, however it is indented.
const LONGEST_BOARD: usize = 1 << 16;

/// What a value that holds a grid is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Shape {
    /// One field: a board, a string with a grid in it, or a conversation.
    Field,
    /// An object that is one record.
    Record,
    /// An array, or an object with numbers for keys, of fields.
    Series {
        /// Whether it has one puzzle and something else, as a table's row has.
        is_mixed: bool,
    },
    /// An object of like fields under arbitrary names: a series, unless it stands where records do.
    Keyed,
    /// An array of records.
    List,
    /// Arrays that are the rows of a table.
    Rows,
    /// An object of series that are the columns of a table, or else groups of puzzles.
    ColumnStore,
    /// Anything else that has records somewhere inside.
    Wrapper,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Outline {
    pub(super) shape: Shape,
    /// Whether some grid in it has blanks.
    pub(super) is_open: bool,
}

/// A member or an element that holds a grid.
struct Holder<'a> {
    child: Child<'a>,
    shape: Shape,
    is_open: bool,
    role: Role,
}

impl Outline {
    /// What a value is, unless it holds no grid. One that is not whole is judged by its start.
    pub(super) fn of(value: &[u8], is_whole: bool, options: &ReadOptions) -> Option<Self> {
        if let Some(probe) = is_whole.then(|| probe(value, options)).flatten() {
            return Some(Self { shape: Shape::Field, is_open: probe.is_open() });
        }
        // An object around many such puzzles has the same members somewhere inside it.
        let is_wrapper = || {
            children(value).any(|it| {
                children(it.value).any(|inner| {
                    inner.value.starts_with(b"{") && sudex_variants::recognises(inner.value)
                })
            })
        };
        if is_whole && value.starts_with(b"{") && sudex_variants::recognises(value) && !is_wrapper()
        {
            return Some(Self { shape: Shape::Record, is_open: true });
        }
        let limit = if value.starts_with(b"[") { SAMPLE } else { usize::MAX };
        let holders: Vec<_> = holders(value, options).take(limit).collect();
        let is_open = holders.iter().any(|holder| holder.is_open);
        let shape = match value.first()? {
            b'{' if holders.is_empty() && !is_whole && ends_in_series(value) => Shape::ColumnStore,
            _ if holders.is_empty() => return None,
            b'[' => of_array(value, &holders),
            _ => of_object(value, is_whole, &holders, options),
        };
        Some(Self { shape, is_open })
    }
}

fn probe(value: &[u8], options: &ReadOptions) -> Option<Probe> {
    let field = (!value.starts_with(b"{")).then(|| json::field(value))?;
    let is_field = !field.is_json
        || value.len() <= LONGEST_BOARD
        || sudex_replies::conversation(&field.text).is_some();
    is_field.then(|| field.probe(options))?
}

fn holders<'a>(value: &'a [u8], options: &ReadOptions) -> impl Iterator<Item = Holder<'a>> {
    children(value).filter_map(|child| {
        let Outline { shape, is_open } = Outline::of(child.value, child.is_whole, options)?;
        Some(Holder { role: Role::of(&child.key), child, shape, is_open })
    })
}

/// A column of ids may fill all that can be seen of a table.
fn ends_in_series(object: &[u8]) -> bool {
    let first = children(object).last().and_then(|last| children(last.value).next());
    first.is_some_and(|first| !first.value.starts_with(b"{"))
}

fn of_array(array: &[u8], holders: &[Holder]) -> Shape {
    let is_record =
        |holder: &Holder| matches!(holder.shape, Shape::Field | Shape::Record | Shape::Keyed);
    if holders.iter().all(|holder| holder.shape == Shape::Field) {
        let open = holders.iter().filter(|holder| holder.is_open).count();
        Shape::Series { is_mixed: open < children(array).take(SAMPLE).count() || open == 1 }
    } else if holders.iter().any(is_record) {
        Shape::List
    } else if are_rows(holders) {
        Shape::Rows
    } else {
        Shape::Wrapper
    }
}

fn are_rows(holders: &[Holder]) -> bool {
    let width = |holder: &Holder| children(holder.child.value).count();
    holders.iter().filter(|holder| holder.child.is_whole).all(|holder| {
        holder.shape == Shape::Series { is_mixed: true }
            && holder.child.value.starts_with(b"[")
            && width(holder) == width(&holders[0])
    }) && holders[0].child.is_whole
}

fn of_object(object: &[u8], is_whole: bool, holders: &[Holder], options: &ReadOptions) -> Shape {
    let open = holders.iter().filter(|holder| holder.is_open).count();
    let is_numbered = json::is_numbered(object);
    let is_chosen = |holder: &Holder| match &options.column {
        Some(Column::Name(name)) => holder.child.key.eq_ignore_ascii_case(name),
        _ => false,
    };
    if holders.iter().all(|holder| holder.shape == Shape::Field) && !holders.iter().any(is_chosen) {
        let is_uniform = open == 0 || open == holders.len();
        let has_names = holders.iter().any(|it| it.role.is_certain() || it.role != holders[0].role);
        let has_puzzles_for_keys = is_puzzle_key(&holders[0].child.key, options);
        if has_puzzles_for_keys || (is_numbered && (is_uniform || open > 1)) {
            return Shape::Series { is_mixed: false };
        }
        let is_mostly_grids = holders.len() >= 2 && 2 * holders.len() > children(object).count();
        if is_uniform && is_mostly_grids && (!has_names || holders.len() > 3) {
            return Shape::Keyed;
        }
    }
    // Beside puzzles, full grids are solutions and say nothing of the structure.
    let telling: Vec<_> = holders.iter().filter(|holder| holder.is_open || open == 0).collect();
    let best = |wanted: fn(Shape) -> bool| {
        let holders = telling.iter().filter(|holder| wanted(holder.shape));
        holders.min_by_key(|holder| (!is_chosen(holder), holder.role))
    };
    let collection = best(|shape| !matches!(shape, Shape::Field | Shape::Record));
    let is_record =
        match (best(|shape| shape == Shape::Field), best(|shape| shape == Shape::Record)) {
            (Some(own), _) => {
                is_chosen(own) || open == 0 || collection.is_none_or(|it| own.role <= it.role)
            }
            (None, Some(inner)) => {
                let is_alike = |other: Child| {
                    other.key != inner.child.key
                        && Role::of(&other.key) == inner.role
                        && is_like(other.value, &keys(inner.child.value))
                };
                let rivals = telling.iter().filter(|other| other.role <= inner.role).count();
                !is_numbered && rivals == 1 && !children(object).any(is_alike)
            }
            (None, None) => false,
        };
    let has_header = || children(object).any(|child| header(&child.key, child.value).is_some());
    let is_column = |holder: &&Holder| match holder.shape {
        Shape::Field | Shape::Series { .. } | Shape::Keyed => true,
        Shape::Rows | Shape::Wrapper => holder.child.value.starts_with(b"[") && has_header(),
        Shape::Record | Shape::List | Shape::ColumnStore => false,
    };
    if is_record && is_whole {
        Shape::Record
    } else if open > 1 && open == holders.len() && are_rows(holders) {
        Shape::Rows
    } else if collection.is_some() && telling.iter().all(is_column) {
        Shape::ColumnStore
    } else {
        Shape::Wrapper
    }
}

/// Whether a key is a puzzle, as in a map from puzzles to solutions. Sixteen digits could be an id.
pub(super) fn is_puzzle_key(key: &str, options: &ReadOptions) -> bool {
    Probe::puzzle(key, options).is_some_and(|key| key.size >= 9 && key.is_open())
}

/// The keys of the first member that is a record: the like of it are records too, sound or not.
pub(super) fn model_keys(wrapper: &[u8], options: &ReadOptions) -> Vec<String> {
    let is_model = |holder: &Holder| holder.shape == Shape::Record && holder.role != Role::Derived;
    holders(wrapper, options).find(is_model).map_or(Vec::new(), |model| keys(model.child.value))
}

fn keys(object: &[u8]) -> Vec<String> {
    children(object).map(|child| child.key.into_owned()).collect()
}

/// Whether a value is an object with most of these keys.
pub(super) fn is_like(value: &[u8], keys: &[String]) -> bool {
    2 * children(value).filter(|child| keys.iter().any(|key| *key == child.key)).count()
        > keys.len()
}

/// The names of the columns, as JSON strings, if this member lists them.
pub(super) fn header(key: &str, value: &[u8]) -> Option<Vec<String>> {
    let is_header =
        ["columns", "header", "headers", "fields"].contains(&key) && value.starts_with(b"[");
    let name = |child: Child| {
        let is_name = !child.value.starts_with(b"{");
        is_name.then(|| json::string(&json::field(child.value).text))
    };
    is_header.then(|| children(value).map(name).collect())?
}

/// The same for the first of some rows, if it has a familiar name.
pub(super) fn header_row(row: &[u8]) -> Option<Vec<String>> {
    let is_familiar = |child: Child| names::is_familiar(&json::field(child.value).text);
    children(row).any(is_familiar).then(|| header("columns", row))?
}

/// Whether an array that stands in no other is one row rather than a list: it has one puzzle, and
/// beside it a full grid or a short label, which a list of damaged puzzles would not have.
pub(super) fn is_lone_row(array: &[u8], options: &ReadOptions) -> bool {
    let (open, full): (Vec<_>, Vec<_>) =
        holders(array, options).take(SAMPLE).partition(|it| it.is_open);
    let is_label =
        |child: Child| child.value != b"null" && (1..SAMPLE).contains(&child.value.len());
    let is_on_one_line = !array.contains(&b'\n');
    open.len() == 1
        && is_on_one_line
        && (full.len() == 1 || children(array).next().is_some_and(is_label))
}
