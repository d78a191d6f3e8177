//! Test-suite profiles.
