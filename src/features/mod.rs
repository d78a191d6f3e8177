//! Feature keys, and the templates that find features in a structure.

mod key;
pub(crate) mod lfg;
mod sink;

pub(crate) use key::{Key, Symbol, quote, symbols_of};
pub(crate) use sink::Sink;
