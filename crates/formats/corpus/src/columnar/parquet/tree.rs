//! Putting a column's lists, maps and structs together again from its leaves.

use std::iter::Peekable;
use std::ops::Range;

use parquet::basic::{ConvertedType, Repetition};
use parquet::schema::types::{Type, TypePtr};

use super::leaf::{Entry, ParquetLeaf};
use crate::columnar::scalar::{Scalar, write_joined};
use crate::columnar::slot::Slot;
use crate::limits::JSON_DEPTH;

/// The structure of one top-level column.
#[derive(Clone, Debug)]
pub(crate) struct Tree {
    pub(super) field: TypePtr,
    root: Node,
}

#[derive(Clone, Debug)]
struct Node {
    /// The definition level from which it is there. For a list, from which it has an item.
    definition: u8,
    leaves: Range<usize>,
    shape: Shape,
}

#[derive(Clone, Debug)]
enum Shape {
    Leaf,
    Struct(Vec<(String, Node)>),
    /// A list or a map that may be missing, around its repeated part.
    Wrapper(Box<Node>),
    List {
        repetition: u8,
        is_map: bool,
        item: Box<Node>,
    },
}

/// Where in the schema a node is.
#[derive(Clone, Default)]
struct Context {
    definition: u8,
    repetition: u8,
    depth: usize,
    /// The names of the structs' members on the way, joined by dots.
    path: String,
}

impl Tree {
    /// The tree and the path of each leaf, unless the column is nested too deeply.
    pub(super) fn new(field: &TypePtr) -> Option<(Self, Vec<String>)> {
        let context = Context { path: field.name().into(), ..Context::default() };
        let mut paths = Vec::new();
        let root = Node::of_field(field, context, None, &mut paths)?;
        Some((Self { field: field.clone(), root }, paths))
    }

    /// Appends a row's value as JSON, given each leaf with its slot and whether it holds tokens.
    pub(crate) fn write_json<'a>(
        &self,
        out: &mut Vec<u8>,
        leaves: impl Iterator<Item = (&'a ParquetLeaf, Slot<'a>, bool)>,
    ) {
        let cursor = |(leaf, slot, is_plus_one): (&'a ParquetLeaf, _, _)| Cursor {
            leaf,
            entries: leaf.entries(slot).peekable(),
            is_plus_one,
        };
        self.root.write_json(out, &mut leaves.map(cursor).collect::<Vec<_>>());
    }
}

struct Cursor<'a, I: Iterator> {
    leaf: &'a ParquetLeaf,
    entries: Peekable<I>,
    is_plus_one: bool,
}

impl Node {
    /// `wrapper` is the list or map whose repeated part the field is.
    fn of_field(
        field: &Type,
        mut context: Context,
        wrapper: Option<&Type>,
        paths: &mut Vec<String>,
    ) -> Option<Self> {
        context.depth += 1;
        (context.depth <= JSON_DEPTH).then_some(())?;
        context.definition += u8::from(field.get_basic_info().repetition() != Repetition::REQUIRED);
        if !is_repeated(field) {
            return Self::of_value(field, context, paths);
        }
        context.repetition += 1;
        let is_map = wrapper.is_some_and(|wrapper| converted(wrapper) != ConvertedType::LIST);
        // Old writers repeat the item itself, and new ones a group around it.
        let is_item = |wrapper: &Type| {
            field.name() == "array" || field.name() == format!("{}_tuple", wrapper.name())
        };
        let item = match fields_of(field) {
            [only]
                if wrapper.is_some_and(|wrapper| !is_item(wrapper))
                    && !is_map
                    && !is_repeated(only) =>
            {
                Self::of_field(only, context.clone(), None, paths)?
            }
            _ => Self::of_value(field, context.clone(), paths)?,
        };
        let leaves = item.leaves.clone();
        let repetition = context.repetition;
        let shape = Shape::List { repetition, is_map, item: item.into() };
        Some(Self { definition: context.definition, leaves, shape })
    }

    fn of_value(field: &Type, context: Context, paths: &mut Vec<String>) -> Option<Self> {
        use ConvertedType::{LIST, MAP, MAP_KEY_VALUE};

        let first = paths.len();
        let definition = context.definition;
        let shape = match fields_of(field) {
            _ if field.is_primitive() => {
                paths.push(context.path);
                Shape::Leaf
            }
            [only]
                if is_repeated(only) && matches!(converted(field), LIST | MAP | MAP_KEY_VALUE) =>
            {
                Shape::Wrapper(Self::of_field(only, context, Some(field), paths)?.into())
            }
            members => {
                let member = |member: &TypePtr| {
                    let path = format!("{}.{}", context.path, member.name());
                    let node = Self::of_field(member, Context { path, ..context }, None, paths)?;
                    Some((member.name().to_owned(), node))
                };
                Shape::Struct(members.iter().map(member).collect::<Option<_>>()?)
            }
        };
        Some(Self { definition, leaves: first..paths.len(), shape })
    }

    /// Takes at least one entry from each of the node's leaves.
    fn write_json<'a, I: Iterator<Item = Entry<'a>>>(
        &self,
        out: &mut Vec<u8>,
        cursors: &mut [Cursor<I>],
    ) {
        let peek = |cursors: &mut [Cursor<I>]| {
            cursors[self.leaves.clone()].first_mut()?.entries.peek().copied()
        };
        if peek(cursors).is_none_or(|entry| entry.definition < self.definition) {
            cursors[self.leaves.clone()].iter_mut().for_each(|cursor| _ = cursor.entries.next());
            return out.extend_from_slice(match self.shape {
                Shape::List { is_map: true, .. } => b"{}",
                Shape::List { .. } => b"[]",
                _ => b"null",
            });
        }
        match &self.shape {
            Shape::Leaf => {
                let Cursor { leaf, entries, is_plus_one } = &mut cursors[self.leaves.start];
                let value = entries.next().map_or(Scalar::Null, |entry| leaf.scalar(entry));
                if *is_plus_one { value.less_one() } else { value }.write_json(out);
            }
            Shape::Struct(members) => write_joined(out, b"{}", members, |out, (name, node)| {
                Scalar::Text(name.into()).write_json(out);
                out.push(b':');
                node.write_json(out, cursors);
            }),
            Shape::Wrapper(list) => list.write_json(out, cursors),
            Shape::List { repetition, is_map, item } => {
                let [open, close] = if *is_map { *b"{}" } else { *b"[]" };
                out.push(open);
                loop {
                    if *is_map {
                        item.write_member(out, cursors)
                    } else {
                        item.write_json(out, cursors)
                    }
                    if peek(cursors).is_none_or(|entry| entry.repetition < *repetition) {
                        return out.push(close);
                    }
                    out.push(b',');
                }
            }
        }
    }

    /// Writes a map's key and value as a member of an object, whose name has to be a string.
    fn write_member<'a, I: Iterator<Item = Entry<'a>>>(
        &self,
        out: &mut Vec<u8>,
        cursors: &mut [Cursor<I>],
    ) {
        let (key, value) = match &self.shape {
            Shape::Struct(members) if members.len() == 2 => (&members[0].1, Some(&members[1].1)),
            _ => (self, None),
        };
        let start = out.len();
        key.write_json(out, cursors);
        if out[start] != b'"' {
            let json = out.split_off(start);
            Scalar::Text(String::from_utf8_lossy(&json)).write_json(out);
        }
        out.push(b':');
        match value {
            Some(value) => value.write_json(out, cursors),
            None => Scalar::Null.write_json(out),
        }
    }
}

fn fields_of(field: &Type) -> &[TypePtr] {
    if field.is_group() { field.get_fields() } else { &[] }
}

fn is_repeated(field: &Type) -> bool {
    field.get_basic_info().repetition() == Repetition::REPEATED
}

fn converted(field: &Type) -> ConvertedType {
    field.get_basic_info().converted_type()
}
