//! The trees of a packed forest, best first by the first stage's whole score.
//!
//! 1. [`split`] splits each node into states: the ways in which it can look from outside. Joining
//!    states completes the features that lie across them.
//! 2. [`best`] finds each state's best score under each list of ancestors that it can have.
//! 3. [`order`] offers the trees in order, and works out only as much as it is asked for.
//!
//! Nothing is pruned or estimated there, and nothing recurses. [`beam`] adds a neural model, whose
//! score depends on all the words before, and so has to prune.

mod beam;
mod best;
mod budget;
mod chart;
mod distinct;
mod fingerprint;
mod order;
mod pieces;
mod positions;
mod scoring;
mod split;
mod states;
mod text;
mod weigher;

pub(crate) use beam::Beam;
pub(crate) use order::TreeOrder;
pub(crate) use positions::spellings;
pub(crate) use scoring::Scoring;

#[cfg(all(test, feature = "train"))]
mod tests;
