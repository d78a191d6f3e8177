//! How the command line spells the measures and the rules for ties.

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use realrank::eval::{Measure, Ties};

pub fn measures() -> impl TypedValueParser<Value = Measure> {
    one_of(&[
        (Measure::ExactMatch, "exact-match", "The top candidate is gold"),
        (Measure::ExactMatchTop5, "exact-match-top5", "One of the five best is gold"),
        (Measure::WordAccuracy, "word-accuracy", "One minus the word edits per reference word"),
        (Measure::WordAccuracyTop5, "word-accuracy-top5", "The best word accuracy of five"),
        (Measure::Neva, "neva", "The mean n-gram precision, with BLEU's brevity penalty"),
        (Measure::NevaTop5, "neva-top5", "The best NEVA of five"),
        (Measure::Bleu, "bleu", "Corpus BLEU; items are compared by sentence BLEU"),
        (Measure::FScore, "f-score", "F-score over the dependency triples of f-structures"),
    ])
}

pub fn ties() -> impl TypedValueParser<Value = Ties> {
    one_of(&[
        (Ties::Share, "share", "What breaking each tie at random earns on average"),
        (
            Ties::Tsdb,
            "tsdb",
            "As [incr tsdb()]: dense ranks, and 1/(1 + wrong ones tied with gold)",
        ),
    ])
}

/// Each choice is a value, its name and its help.
fn one_of<T: Copy + Send + Sync>(
    choices: &'static [(T, &'static str, &'static str)],
) -> impl TypedValueParser<Value = T> {
    let names = choices.iter().map(|&(_, name, help)| PossibleValue::new(name).help(help));
    PossibleValuesParser::new(names).map(|given| {
        let choice = choices.iter().find(|(_, name, _)| name.eq_ignore_ascii_case(&given));
        choice.expect("clap accepts only these names").0
    })
}
