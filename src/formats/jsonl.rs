//! Items as JSON Lines.
