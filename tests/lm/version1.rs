//! Files of format version 1, against the scores of the release that wrote them.

use crate::common::{assert_close, project};
use crate::*;

const SENTENCES: &str = include_str!("version1/sentences.txt");

fn open(name: &str) -> LanguageModel {
    let path = project(&format!("tests/lm/version1/{name}"));
    LanguageModel::open_any(path.as_ref(), false).unwrap().0
}

#[test]
fn a_file_keeps_its_scores() {
    let built = [-3.986430, -6.135667, -4.089273, -8.369171, -4.575837, -1.645485, -2.478944];
    let imported = [-22.25, -25.5, -11.375, -21.125, -19.375, -4.375, -4.125];
    for (name, scores) in [("built.lm", built), ("imported.lm", imported)] {
        let lm = open(name);
        for (sentence, expected) in SENTENCES.lines().zip(scores) {
            assert_close(lm.score(sentence).log10_prob, expected, 1e-6);
        }
    }
}

#[test]
fn an_arpa_file_keeps_its_identity() {
    assert_eq!(open("imported.arpa").identity(), open("imported.lm").identity());
}

#[test]
fn an_export_is_split_as_its_vocabulary_needs() {
    let built = open("built.lm");
    let exported = import(&export(&built));
    for sentence in ["किताब मेज़ पर है", "猫が好きです。", "A well-known café, isn't it?"]
    {
        assert_eq!(exported.score(sentence), built.score(sentence), "{sentence}");
    }
}
