//! XLE's Prolog export: one `fstructure(…).` term that holds one reading, or many, packed.

mod contexts;
mod cursor;
mod facts;
#[cfg(feature = "formats")]
mod fingerprint;
#[cfg(feature = "formats")]
mod folder;
#[cfg(feature = "formats")]
mod items;
mod odometer;
mod packed;
mod surface;
mod triples;
mod unpacked;

#[cfg(feature = "formats")]
pub use items::{XleOptions, read_items};
pub use packed::{Reading, readings};
pub use surface::outline;
pub use triples::{Triple, dependency_triples};
pub(crate) use unpacked::UnpackedTerm;
