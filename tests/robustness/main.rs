//! Files as people save them, input at the limits, and what fuzzing has found.

#[path = "../common/mod.rs"]
mod common;

mod findings;
#[cfg(target_os = "linux")]
mod limits;
#[cfg(target_os = "linux")]
mod outputs;
mod saved_files;

/// A seed of the fuzz targets.
fn seed(name: &str) -> String {
    std::fs::read_to_string(common::project(&format!("fuzz/seeds/{name}"))).unwrap()
}
