//! What everything else stands on: errors, limits, hashing, the mapped container and files.

pub(crate) mod bytes;
pub(crate) mod cancellation;
mod container;
pub(crate) mod error;
#[cfg(feature = "formats")]
pub mod files;
pub(crate) mod guard;
mod hash;
pub mod limits;
mod mapped_file;
pub(crate) mod memory;
pub(crate) mod message;
pub mod options;
#[cfg(feature = "train")]
pub(crate) mod parallel;
pub(crate) mod platform;
mod pool;
mod recent;
mod symbols;
mod table;
#[cfg(feature = "train")]
pub(crate) mod threads;
mod utf8;
pub(crate) mod warning;

pub use cancellation::Stop;
pub(crate) use container::Container;
pub use container::FileKind;
pub(crate) use hash::{bucket_of, hash_text, mix, prefetch};
pub(crate) use pool::Pool;
pub(crate) use recent::Recent;
pub(crate) use symbols::{StoredSymbol, Symbol, SymbolStore};
pub(crate) use table::{Bucket, Table};

#[cfg(target_endian = "big")]
compile_error!("tables are used in place, and files are little-endian");
pub(crate) use utf8::short_text;
