//! The neural language model, its cache of scores and its download.
#![cfg(feature = "neural")]

mod cache;
#[path = "../common/mod.rs"]
mod common;
mod folders;
mod hosts;
mod hub;
mod oracle;
mod scoring;
mod tiny;

// The command's own modules, which no library exports.
#[allow(dead_code, reason = "only the download's part is used")]
#[path = "../../src/bin/realrank/console.rs"]
mod console;
#[path = "../../src/bin/realrank/neural_hub.rs"]
mod neural_hub;
