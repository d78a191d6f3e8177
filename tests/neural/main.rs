//! The neural language model, its cache of scores and its download.
#![cfg(feature = "cli")]

mod cache;
mod cascade;
#[path = "../common/mod.rs"]
mod common;
mod evaluation;
mod folders;
mod forests;
mod hosts;
mod hub;
mod invariance;
mod lists;
mod mock_hub;
mod oracle;
mod scoring;
mod shortcuts;
mod surroundings;
mod tiny;
