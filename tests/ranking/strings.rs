//! Features of the string alone, plain text, and scores per word.

use std::f64::consts::LN_10;

use realrank::{Candidate, Ranker};

use crate::common::{Scratch, assert_close, fails, json_lines, run, run_on};
use crate::fixtures::*;

fn count(feature: &str, string: &str) -> f64 {
    ranker(&format!("1 {feature}")).score(&Candidate::from_string(string)).unwrap()
}

#[test]
fn each_template_counts_what_its_name_says() {
    let string = "Sadly, the 12 dogs (\"the hounds\") bark LOUDLY.";
    for (feature, expected) in [
        (r#"word-ngrams "the""#, 2.0),
        (r#"word-ngrams ^ "sadly" ",""#, 1.0),
        (r#"word-ngrams "\"" "the""#, 1.0),
        (r#"word-ngrams "loudly" "." $"#, 1.0),
        (r#"word-ngrams "bark" "dogs""#, 0.0),
        (r#"word-shapes "-ly""#, 2.0),
        (r#"word-shapes "the" "0" "dogs""#, 1.0),
        (r#"marks after ^ 2 ",""#, 1.0),
        (r#"marks after "," 4-5 "(""#, 1.0),
        (r#"marks before-end 2 ".""#, 1.0),
        (r#"marks closes "sadly" ",""#, 1.0),
        (r#"marks in-sentence 6-8 "\"""#, 2.0),
        (r#"word-classes "-ly" "," "the""#, 1.0),
        (r#"word-classes "the" _ "dogs""#, 1.0),
        ("typography ^ A", 1.0),
        (r#"typography a "," _"#, 1.0),
        (r#"typography _ "(""#, 1.0),
        ("typography a _ A", 1.0),
        ("paired-marks unclosed parenthesis", 0.0),
    ] {
        assert_eq!(count(feature, string), expected, "{feature}");
    }
    assert_eq!(count(r#"onsets "an" "18""#, "an 18, an 1800, an 180"), 2.0);
    assert_eq!(count("typography a end-tag a", "<b>a</b>b <b>a</b> b"), 1.0);
    assert_eq!(count("paired-marks unclosed parenthesis", ") ((a) (b"), 2.0);
    assert_eq!(count("paired-marks unopened parenthesis", ") ((a) (b"), 1.0);
    assert_eq!(count(r#"word-ngrams "猫" "が""#, "猫が好き"), 1.0);
    assert_eq!(count(r#"word-shapes "-ée""#, "L'ARME\u{301}E"), 1.0);
}

#[test]
fn classes_of_words_come_from_the_lexicon_and_reach_words_that_training_never_saw() {
    let scratch = Scratch::new();
    let lexicon = scratch.write("classes.tsv", "dog\tone\nCat\tone\ndogs\tmany\ncats\tmany\n");
    let item = |gold: &str, other: &str| {
        format!(
            r#"{{"candidates": [{{"string": "{gold}", "gold": true}}, {{"string": "{other}"}}]}}"#
        )
    };
    let items = [item("a dog", "a dogs"), item("two dogs", "two dog")].join("\n");
    let (items, model) = (scratch.write("items.jsonl", items), scratch.path("classes.model"));
    let classes = ["--with", "word-classes", "--lexicon", &lexicon];
    let trained =
        run(&[&["train", &items, "--variance", "1", "-o", &model], &classes[..]].concat());
    assert!(!trained.notes.contains("no effect"), "{}", trained.notes);
    let unseen = "a cats\na cat\n\ntwo cat\ntwo cats\n";
    let ranked = run_on(&["rank", "--format", "lines", "--model", &model, "--best"], unseen);
    assert_eq!(ranked.out, "a cat\ntwo cats\n");
}

#[test]
fn a_strings_score_does_not_depend_on_its_list() {
    let ranker = Ranker::builder().starter().build().unwrap();
    let words = ["the", "dog", "barks", "loudly", ",", ".", "12", "é", "\""];
    let mut random = fastrand::Rng::with_seed(1);
    let mut sentence = |_| {
        let length = random.usize(1..9);
        (0..length).map(|_| words[random.usize(..words.len())]).collect::<Vec<_>>().join(" ")
    };
    let strings: Vec<String> = (0..3000).map(&mut sentence).collect();
    let list: Vec<_> = strings.iter().map(|string| Candidate::from_string(string)).collect();
    let scores = ranker.rank(&list).unwrap().scores;
    for (candidate, score) in list.iter().zip(scores).step_by(7) {
        let explanation = &ranker.explain(&[*candidate], &[0]).unwrap()[0];
        assert_eq!(explanation.score, score);
        assert_close(explanation.features.iter().map(|it| it.contribution).sum(), score, 1e-9);
    }
}

#[test]
fn plain_text_has_a_candidate_on_each_line_however_it_was_saved() {
    let convert = |text: &str| run_on(&["convert", "--format", "lines"], text).out;
    let clean = convert("a b\nb a\n\nc\n");
    let items = json_lines(&clean);
    assert_eq!((items.len(), &items[0]["candidates"][1]["string"]), (2, &"b a".into()));
    for text in ["\u{feff}a b\r\nb a\r\n\r\nc", "\n\na b  \n\tb a\n \n\u{a0}\n\nc\n\n\n"] {
        assert_eq!(convert(text), clean, "{text:?}");
    }
    let scratch = Scratch::new();
    let long = scratch.write("long.lines", "a\n\n".to_owned() + &"b\n".repeat(1_000_001));
    fails(&["convert", &long], &["long.lines", "item 2", "limit of 1000000"]);
}

#[test]
fn a_score_per_word_does_not_favour_short_strings() {
    let list = ["Bark", "Dogs bark dogs bark"].map(Candidate::from_string);
    let parts = || Ranker::builder().lm(lm(ARPA));
    assert_eq!(parts().build().unwrap().rank(&list).unwrap().order, [0, 1]);

    let ranker = parts().per_word(true).build().unwrap();
    let ranking = ranker.rank(&list).unwrap();
    assert_eq!(ranking.order, [1, 0]);
    assert_close(ranking.scores[1], (-0.5 - 0.25 - 1.0 - 0.25 - 1.0) / 4.0 * LN_10, 1e-6);
    let explanation = &ranker.explain(&list, &[1]).unwrap()[0];
    assert_close(explanation.features[0].contribution, ranking.scores[1], 1e-9);

    let scratch = Scratch::new();
    let (arpa, items) = (scratch.write("lm", ARPA), scratch.write("a.lines", "Bark\nDogs bark"));
    assert_eq!(run(&["rank", &items, "--lm", &arpa, "--per-word", "--best"]).out, "Dogs bark\n");
}
