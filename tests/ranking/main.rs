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
mod overwriting;
mod published;
mod scores;
mod starter;
mod stopping;
mod strings;
mod text_models;
mod trees;
