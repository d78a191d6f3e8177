//! All that differs between operating systems. Each file here defines the same names.
#![cfg_attr(
    not(feature = "cli"),
    allow(dead_code, reason = "a quick check without features then covers all of it")
)]

#[cfg(all(test, feature = "formats"))]
mod tests;
#[cfg(unix)]
mod unix;
#[cfg(windows)]
mod windows;

#[cfg(unix)]
pub(crate) use unix::*;
#[cfg(windows)]
pub(crate) use windows::*;
