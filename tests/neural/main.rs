//! Neural language models and encoders, their caches and their download.
#![cfg(feature = "cli")]

mod architectures;
mod beam;
mod cache;
mod cascade;
#[path = "../common/mod.rs"]
mod common;
mod encoders;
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
