//! The neural model as a ranker's second stage.

use std::sync::Arc;

use super::builder::{RankerBuilder, Source};
use crate::neural::NeuralModel;

impl RankerBuilder {
    /// Sets the neural model, which rescores the best strings.
    pub fn neural(self, neural: NeuralModel) -> Self {
        Self { neural: Some(Source::Open(Arc::new(neural))), ..self }
    }
}
