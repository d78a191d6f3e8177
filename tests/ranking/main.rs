//! Models and rankers, through the Rust API and the command line.

mod allocation;
mod command;
#[path = "../common/mod.rs"]
mod common;
mod consensus;
#[path = "../common/counting_allocator.rs"]
mod counting_allocator;
mod earlier_calls;
mod files;
mod fixtures;
mod forests;
mod limits;
mod mismatches;
// Windows itself refuses to write over a mapped file.
#[cfg(unix)]
mod overwriting;
mod published;
mod scores;
mod starter;
mod stopping;
mod strings;
mod text_models;
mod trees;
