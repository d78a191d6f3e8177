//! Strings with alternatives, as XLE's generator prints them: `Kim { slept | was sleeping }.`

mod expansion;
mod lattice;
mod program;
mod speller;

pub(crate) use expansion::too_large;
#[cfg(feature = "formats")]
pub(crate) use expansion::{can_expand, expand_until};
pub use expansion::{count, expand};
pub use lattice::forest;
#[cfg(feature = "formats")]
pub(crate) use program::too_long;
