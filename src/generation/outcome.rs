//! What became of one sentence.

use serde::{Deserialize, Serialize};

/// All that ACE said of a sentence.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Outcome {
    pub(super) is_parsed: bool,
    /// Each sentence with its derivation.
    pub(super) realisations: Vec<(String, String)>,
    /// What went wrong in the last step that was taken.
    pub(super) trouble: Option<Trouble>,
}

/// Each with its cause.
#[derive(Serialize, Deserialize)]
pub(super) enum Trouble {
    Limit(String),
    /// ACE did not answer as it should.
    Crash(String),
    /// Such as a word that the grammar lacks.
    Gap(String),
}

impl Trouble {
    pub(super) fn cause(&self) -> &str {
        let (Self::Limit(cause) | Self::Crash(cause) | Self::Gap(cause)) = self;
        cause
    }
}
