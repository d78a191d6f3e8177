//! What training tells of its progress.

/// A piece of work.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    /// One fit of one fold has been done.
    Fit,
    /// This many more items are about to go through the neural model.
    NeuralItemsAhead(usize),
    /// One of them has.
    NeuralItem,
}
