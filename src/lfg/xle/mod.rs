//! XLE's Prolog export: one `fstructure(…).` term that holds one reading, or many, packed.

mod contexts;
mod cursor;
mod facts;
#[cfg(feature = "formats")]
mod fingerprint;
mod odometer;
mod packed_term;
mod readings;
mod surface;
mod triples;
mod unpacked;

pub use readings::{Reading, readings};
pub use surface::outline;
pub use triples::{Triple, dependency_triples};
pub(crate) use unpacked::UnpackedTerm;
#[cfg(feature = "formats")]
pub(crate) use {cursor::too_long, fingerprint::Fingerprint, readings::MeasuredTerm};
