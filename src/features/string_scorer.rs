//! The interface of a language model that is fast enough to score every string.

use crate::Result;

/// What a language model makes of one string.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct StringScore {
    pub(crate) ln_prob: f64,
    /// The words that it saw.
    pub(crate) words: u32,
    /// How many of them it does not know.
    pub(crate) unknown_words: u32,
}

/// A language model as the first stage of a ranker, and as training uses it.
pub(crate) trait StringScorer: std::fmt::Debug + Send + Sync {
    /// Fails if its file has been cut or overwritten since it was opened.
    fn check_unchanged(&self) -> Result<()>;

    /// How many words before it a word's probability depends on, if there is a limit.
    fn context_words(&self) -> Option<usize> {
        None
    }

    /// Whether it may take two letters of a script without spaces for parts of one word.
    fn may_join(&self, _letters: [char; 2]) -> bool {
        true
    }

    /// Whether the text that it was built from plainly had `sentence`.
    #[cfg(feature = "train")]
    fn has_seen(&self, _sentence: &str, _tokenized: bool) -> bool {
        false
    }

    /// Fills `scores`, which has a place for each of `strings`. No score depends on the other
    /// strings. `tokenized` says that the strings are already split into words by white space.
    fn score(&self, strings: &[&str], tokenized: bool, scores: &mut [StringScore]) -> Result<()>;
}
