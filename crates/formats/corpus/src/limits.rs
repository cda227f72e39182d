//! The limits that keep memory bounded on any input.

/// The bytes in one record or line, and so the furthest that any decision looks ahead.
pub const RECORD_BYTES: usize = 1 << 20;

/// The bytes in which a file must show its first puzzle.
pub const PREFIX_BYTES: usize = 1 << 20;

/// The same for a JSON table, whose first columns may be nothing but ids.
pub const COLUMN_PREFIX_BYTES: usize = 256 << 20;

/// The memory that an xz stream may ask for.
pub const XZ_KIB: u32 = 256 << 10;

/// The nesting of JSON arrays and objects.
pub const JSON_DEPTH: usize = 64;

/// The columns of a table, or members of the JSON object that settles the layout.
pub const COLUMNS: usize = 4096;
