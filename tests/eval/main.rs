//! `realrank eval`, `compare` and `judge`, and the library under them.

#[path = "../common/mod.rs"]
mod common;

mod browser;
mod commands;
mod fixtures;
mod forests;
mod judging;
mod measures;
mod oracles;
mod report;
mod tables;
