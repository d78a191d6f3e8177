//! C-structures and f-structures.
