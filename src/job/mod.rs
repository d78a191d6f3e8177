//! Long work for the command and for hosts, which give options by name, and items from memory or
//! from files. The work runs on threads that end with the call.

mod check;
mod download;
mod evaluation;
mod generation;
mod items;
mod labelling;
mod lm_building;
mod monitor;
mod options;
mod ranking;
pub(crate) mod rendering;
mod training;

pub use check::{check, set};
pub(crate) use download::download;
pub use evaluation::{evaluate, prepare_form};
pub use generation::generate;
pub use items::Items;
pub use labelling::{convert, label_each, stats};
pub(crate) use labelling::{label, read};
pub use lm_building::{build_lm, build_training_lm};
pub use monitor::{Message, Monitor, Progress};
pub use options::{HostSystem, JobOptions};
pub use ranking::{RankedItem, RankingOptions, SearchedForest, rank};
pub use training::{Validation, cross_validate, train, tune};
