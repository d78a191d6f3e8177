//! Neural scores on disk.
