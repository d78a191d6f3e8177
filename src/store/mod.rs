//! The memory-mapped container, hashing and scratch space that models and language models share.

mod bytes;
mod container;
mod hash;
mod pool;
mod recent;
mod table;

pub(crate) use container::Container;
pub use container::FileKind;
pub(crate) use hash::{bucket_of, hash_text, mix, prefetch};
pub(crate) use pool::Pool;
pub(crate) use recent::Recent;
pub(crate) use table::{Bucket, Table};

#[cfg(target_endian = "big")]
compile_error!("tables are used in place, and files are little-endian");
