//! A sentence's score, and the running sum that becomes it.

/// What a language model makes of a sentence.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct SentenceScore {
    /// The log10 probability of the words and then the end marker, after the start marker.
    pub log10_prob: f64,
    /// The number of words and punctuation marks, without the markers.
    pub words: u32,
    /// How many of them the model does not know.
    pub unknown_words: u32,
}

/// A log10 probability and a count of unknown words, which one instruction can add as a pair.
#[derive(Clone, Copy, Default)]
pub(super) struct Sum(pub [f64; 2]);

impl Sum {
    #[inline]
    pub fn plus(self, term: Self) -> Self {
        Self([self.0[0] + term.0[0], self.0[1] + term.0[1]])
    }

    #[inline]
    pub fn over(self, words: usize) -> SentenceScore {
        SentenceScore {
            log10_prob: self.0[0],
            words: words as u32,
            unknown_words: self.0[1] as u32,
        }
    }
}
