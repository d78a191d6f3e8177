//! What a reranker of translations must beat: the decoder, or else the best single system.

use std::ops::Range;

use super::corpus::Corpus;
use super::fit_options::Penalty;
use super::validation::{Scored, Validated};
use crate::eval::format_p_value;
use crate::features::NumericFeature;
use crate::formats::parallel::SYSTEM_PREFIX;

/// It must do so on unseen sentences, at this level. The test is of the corpus figure, since
/// sentence BLEU can rise where that does not.
pub(super) const SIGNIFICANCE: f64 = 0.05;

pub(super) enum Baseline<'a> {
    Decoder,
    System { name: &'a str, feature: usize },
}

impl<'a> Baseline<'a> {
    pub(super) fn of(corpus: &'a Corpus, penalty: Penalty) -> Option<Self> {
        if !corpus.has_gains() {
            return None;
        } else if corpus.has_base(&corpus.items[0]) {
            return Some(Self::Decoder);
        } else if !corpus.extractor.features.caller {
            return None;
        }
        let systems = corpus.features.iter().enumerate().filter_map(|(feature, it)| {
            let NumericFeature::Caller(name) = NumericFeature::parse(&it.name)? else {
                return None;
            };
            let system = Self::System { name: name.strip_prefix(SYSTEM_PREFIX)?, feature };
            Some((system.results(corpus, penalty, corpus.training()).figure().1, system))
        });
        systems.max_by(|(one, _), (other, _)| one.total_cmp(other)).map(|(_, system)| system)
    }

    /// One for each feature of the corpus, unless the base score is all that counts.
    pub(super) fn weights(&self, corpus: &Corpus) -> Option<Vec<f64>> {
        let Self::System { feature, .. } = *self else { return None };
        Some((0..corpus.features.len()).map(|it| f64::from(it == feature)).collect())
    }

    pub(super) fn is_beaten_by(
        &self,
        reranker: &Validated,
        corpus: &Corpus,
        notes: &mut Vec<String>,
    ) -> bool {
        let tested = corpus.first_held_out.unwrap_or(0)..corpus.events.len();
        let own = self.results(corpus, reranker.penalty, tested);
        let ((measure, figure), (is_better, p_value)) = (own.figure(), beats(reranker, &own));
        let (whose, kept) = match self {
            Self::Decoder => ("the decoder's own choices have".to_owned(), "the decoder's order"),
            Self::System { name, .. } => {
                (format!("the best system, {name}, has"), "to that system")
            }
        };
        let verdict = match is_better {
            true => "reranking is better".to_owned(),
            false => format!("nothing better was found, so the model keeps {kept}"),
        };
        notes.push(format!(
            "{whose} {measure} {figure:.2} (p = {}): {verdict}",
            format_p_value(p_value)
        ));
        is_better
    }

    fn results(&self, corpus: &Corpus, penalty: Penalty, events: Range<usize>) -> Validated {
        let weights = self.weights(corpus);
        let scores = |index: usize| corpus.events[index].scores_or_base(weights.as_deref());
        let scored: Vec<Scored> = events.map(|index| (index, scores(index))).collect();
        Validated::of(corpus, penalty, &scored, 0)
    }
}

/// Whether one's corpus figure is significantly better than the other's, and the p-value.
pub(super) fn beats(one: &Validated, other: &Validated) -> (bool, f64) {
    let p_value = one.bootstrap_against(other);
    (one.figure().1 > other.figure().1 && p_value < SIGNIFICANCE, p_value)
}
