//! A bound on the templates' work.

use crate::{Error, Result};

/// Keeps the work in proportion to the text.
///
/// Templates that pair things are quadratic in structures that no grammar gives, such as one
/// with thousands of different labels above each other.
pub(super) struct Budget(usize);

impl Budget {
    pub(super) fn for_bytes(bytes: usize) -> Self {
        Self(16_000_000 + 4 * bytes)
    }

    /// A feature costs more than a step, because the sink keeps it.
    #[inline]
    pub(super) fn spend_on_features(&mut self, features: usize) -> Result<()> {
        self.spend(8 * features)
    }

    #[inline]
    pub(super) fn spend(&mut self, steps: usize) -> Result<()> {
        self.0 = self.0.checked_sub(steps).ok_or_else(|| {
            Error::limit("the structure has more features than the limit for one of its size")
        })?;
        Ok(())
    }
}
