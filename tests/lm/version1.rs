//! Files of format version 1, against the scores of the release that wrote them.

use realrank::{Candidate, Model, Ranker};

use crate::common::{Scratch, assert_close, project, run, run_on};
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

#[test]
fn a_model_keeps_its_scores_with_its_language_model_in_any_form() {
    let expected = [
        -24.616259159558762,
        -29.607959935674085,
        -13.345952716403636,
        -25.32105504474961,
        -23.80629308837982,
        -5.286904890924475,
        -4.62408175430022,
    ];
    let model = Model::open(project("tests/lm/version1/ranker.model")).unwrap();
    let candidates: Vec<_> = SENTENCES.lines().map(Candidate::from_string).collect();
    let imported_again = LanguageModel::from_bytes(&file_bytes(&open("imported.arpa"))).unwrap();
    for lm in [open("imported.lm"), open("imported.arpa"), imported_again] {
        let ranker = Ranker::builder().model(model.clone()).lm(lm).build().unwrap();
        assert_eq!(ranker.rank(&candidates).unwrap().scores, expected);
    }
}

#[test]
fn a_new_model_scores_alike_with_either_version_of_its_language_model() {
    let scratch = Scratch::new();
    let (weights, model) = (scratch.write("weights", "1 lm ln-prob\n"), scratch.path("model"));
    let lms =
        ["imported.arpa", "imported.lm"].map(|name| project(&format!("tests/lm/version1/{name}")));
    let item =
        r#"{"candidates": [{"string": "We’ll see a well-known cafe\u0301"}, {"string": "a"}]}"#;
    let mut printed = Vec::new();
    for made_with in &lms {
        run(&["model", "import", &weights, "--lm", made_with, "-o", &model]);
        for lm in &lms {
            printed.push(run_on(&["rank", "-", "--json", "--model", &model, "--lm", lm], item).out);
        }
    }
    assert_eq!((&printed[0], &printed[2]), (&printed[1], &printed[3]));
    assert_ne!(printed[0], printed[2]);
}
