//! Lexical entries and their types.
