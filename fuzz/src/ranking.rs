//! Uses models and language models as a host would.

use std::sync::LazyLock;

use realrank::lfg::xle::{self, Reading};
use realrank::{Candidate, LanguageModel, Model, NamedValue, Ranker, Structure};

use crate::SEPARATOR;
use crate::fixtures::{DERIVATIONS, PACKED_TERM};

/// The derivations as bytes, as the C API hands them over.
pub fn derivations(input: &[u8]) -> Vec<Candidate<'_>> {
    let candidate =
        |tree| Candidate::from_string("a b").structure(Structure::DerivationBytes(tree));
    input.split(|&byte| byte == SEPARATOR).map(candidate).collect()
}

pub fn term<'a>(string: &'a str, term: &'a str) -> Candidate<'a> {
    Candidate::from_string(string).structure(Structure::Xle(term))
}

/// A candidate has the same score in a list as alone, and its explanation adds up to that.
pub fn check_list(ranker: &Ranker, candidates: &[Candidate<'_>]) {
    let Ok(ranking) = ranker.rank(candidates) else { return };
    for (candidate, in_list) in candidates.iter().zip(&ranking.scores) {
        // Alone, a candidate may show too few known rules to pass for the model's grammar.
        match ranker.score(candidate) {
            Ok(alone) => assert_eq!(alone.to_bits(), in_list.to_bits()),
            Err(error) => assert_eq!(error.kind(), realrank::ErrorKind::Mismatch, "{error}"),
        }
    }
    let Some(&best) = ranking.order.first() else { return };
    let explanation = ranker.explain(candidates, &[best]).unwrap().remove(0);
    let parts = || explanation.features.iter().map(|feature| feature.contribution);
    let gap = parts().sum::<f64>() - ranking.scores[best];
    assert!(gap.abs() <= 1e-9 * parts().map(f64::abs).sum::<f64>() + 1e-9, "{explanation:?}");
}

/// Ranks and explains both kinds of structure. Any answer but a panic will do.
pub fn use_model(model: &Model) {
    static READINGS: LazyLock<Vec<Reading>> = LazyLock::new(|| xle::readings(PACKED_TERM).unwrap());
    model.describe();
    for (name, _) in model.features().take(4) {
        model.weight(name);
    }
    let Ok(ranker) = Ranker::builder().model(model.clone()).build() else { return };
    let features = [NamedValue { name: "f".into(), value: 2.0 }];
    let terms = READINGS.iter().map(|reading| term(&reading.string, &reading.term)).collect();
    for mut candidates in [derivations(DERIVATIONS.as_bytes()), terms] {
        for candidate in &mut candidates {
            (candidate.features, candidate.base) = (&features, Some(-1.0));
        }
        drop(ranker.explain(&candidates, &[0]));
    }
}

/// Scores sentences as a list and alone, which must give the same bits.
pub fn score_sentences(lm: &LanguageModel, sentences: &[&str]) -> Vec<f64> {
    let mut scores = Vec::new();
    lm.score_all(sentences, false, &mut scores);
    for (sentence, in_list) in sentences.iter().zip(&scores) {
        assert_eq!(format!("{:?}", lm.score(sentence)), format!("{in_list:?}"), "{sentence:?}");
    }
    scores.iter().map(|score| score.log10_prob).collect()
}
