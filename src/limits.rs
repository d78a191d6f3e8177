//! Sizes beyond which input is refused. Each is far above real use.

/// Candidates, readings or expansions of one item.
pub const MAX_CANDIDATES: usize = 1_000_000;
/// Bytes of one derivation, XLE term or string.
pub const MAX_STRUCTURE_BYTES: usize = 16 << 20;
/// Levels of nesting in a structure.
pub const MAX_DEPTH: usize = 10_000;
/// Order of an n-gram, in a language model or a feature template.
pub const MAX_ORDER: usize = 10;
