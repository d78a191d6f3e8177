//! Items from any format.
