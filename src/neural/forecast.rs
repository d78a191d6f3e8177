//! Guesses what a token will cost from what it has cost elsewhere in the same list.
//!
//! The candidates of a list are made of the same phrases. Where a token has been computed after the
//! same few tokens, as all through an ending that the strings share, it costs much the same again.

use rustc_hash::FxHashMap;

use super::tokenizer::Token;

/// How many nats more probable a token is allowed to turn out than at its best so far, by how many
/// of the tokens before it were the same there. Chosen on development lists of the ERG.
const LEEWAY: [f64; LONGEST] = [4.0, 2.5, 1.0, 0.3];
const LONGEST: usize = 4;
/// The guess for a token that has been computed nowhere. It only orders strings that have lost.
const UNSEEN_LN_PROB: f64 = -5.0;

/// A few tokens, the last of them first.
type Ngram = [Option<Token>; LONGEST];

/// The highest ln P that the last token of each n-gram has had.
#[derive(Default)]
pub(super) struct Forecast(FxHashMap<Ngram, f64>);

/// The ln P of some tokens.
#[derive(Clone, Copy, Default)]
pub(super) struct Guess {
    pub(super) likely: f64,
    pub(super) at_best: f64,
}

impl Forecast {
    /// Notes the ln P of the last token of `prefix`.
    pub(super) fn learn(&mut self, prefix: &[Token], ln_prob: f64) {
        for length in 1..=prefix.len().min(LONGEST) {
            let highest = self.0.entry(ending(prefix, length)).or_insert(ln_prob);
            *highest = highest.max(ln_prob);
        }
    }

    /// For all of `sentence` but its first `known` tokens.
    pub(super) fn guess(&self, sentence: &[Token], known: usize) -> Guess {
        let mut sum = Guess::default();
        for prefix in (known..sentence.len()).map(|last| &sentence[..=last]) {
            let mut lengths = (1..=prefix.len().min(LONGEST)).rev();
            match lengths.find_map(|length| Some((length, self.0.get(&ending(prefix, length))?))) {
                Some((length, highest)) => {
                    sum.likely += highest;
                    sum.at_best += (highest + LEEWAY[length - 1]).min(0.0);
                }
                None => sum.likely += UNSEEN_LN_PROB,
            }
        }
        sum
    }
}

fn ending(prefix: &[Token], length: usize) -> Ngram {
    std::array::from_fn(|back| (back < length).then(|| prefix[prefix.len() - 1 - back]))
}
