//! ACE's standard output.
