//! TDL lexicons.
