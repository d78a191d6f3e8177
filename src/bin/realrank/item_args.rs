//! Arguments that name items.
