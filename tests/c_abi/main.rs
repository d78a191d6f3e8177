//! The C ABI, as C programs and other hosts meet it.

#[path = "../common/mod.rs"]
mod common;
mod header;
#[cfg(target_os = "linux")]
mod programs;
