//! Files that other toolkits wrote, and KenLM as a reader of ours.

use std::path::Path;
use std::process::Command;

use realrank::files::read_text;
use realrank::lm::Smoothing;

use crate::common::{Scratch, assert_close, shared};
use crate::plain::PlainModel;
use crate::*;

fn shared_text(name: &str) -> String {
    read_text(Path::new(&shared(&format!("arpa/{name}")))).unwrap()
}

/// Each model, with the rows of its scores file.
fn scored_models() -> Vec<(String, LanguageModel, Vec<Vec<String>>)> {
    let mut models = Vec::new();
    for file in std::fs::read_dir(shared("arpa")).unwrap() {
        let file = file.unwrap();
        if let Some((name, _)) = file.file_name().to_str().unwrap().split_once(".arpa") {
            let (lm, _) = LanguageModel::open_any(&file.path(), false).unwrap();
            let scores = shared_text(&format!("{name}.scores.tsv"));
            let rows = scores.lines().map(|row| row.split('\t').map(String::from).collect());
            models.push((name.to_owned(), lm, rows.collect()));
        }
    }
    assert!(models.len() >= 14);
    models
}

#[test]
#[ignore = "needs ../shared"]
fn every_model_gives_kenlms_scores_before_and_after_export() {
    for (name, lm, rows) in scored_models() {
        let sentences: Vec<&String> = rows.iter().map(|row| &row[0]).collect();
        let scores = score_all(&lm, &sentences, true);
        for (row, score) in rows.iter().zip(&scores) {
            let error = score.log10_prob - row[1].parse::<f64>().unwrap();
            assert!(error.abs() < 1e-3, "{name}: {row:?}: {score:?}");
            assert_eq!(score.unknown_words.to_string(), row[2], "{name}: {row:?}");
        }
        let again = import(&export(&lm));
        assert_eq!(score_all(&again, &sentences, true), scores, "{name}");
        assert_eq!(again.identity(), lm.identity(), "{name}");
    }
}

fn from_training_text(order: usize, smoothing: Smoothing, prune: &[u32]) -> LanguageModel {
    let prune = prune.to_vec();
    let options =
        EstimateOptions { order, smoothing, prune, tokenized: true, ..Default::default() };
    estimate(&shared_text("training-text.txt.gz"), options)
}

/// Compares the n-grams that `counts` accepts.
fn assert_same_ngrams(ours: &LanguageModel, file: &str, counts: impl Fn(&str) -> bool) {
    let [ours, theirs] =
        [export(ours), shared_text(file)].map(|arpa| PlainModel::new(&arpa).ngrams);
    let mut compared = 0;
    for (ngram, found) in ours.iter().filter(|(ngram, _)| counts(ngram)) {
        let expected = theirs[ngram];
        // Scoring never reads the probability of `<s>` or a back-off weight after `</s>`.
        let prob_error = if ngram == "<s>" { 0.0 } else { found.0 - expected.0 };
        let backoff_error = if ngram.ends_with("</s>") { 0.0 } else { found.1 - expected.1 };
        let error = prob_error.abs().max(backoff_error.abs());
        assert!(error < 1e-4, "{file}: {ngram}: {found:?} is not {expected:?}");
        compared += 1;
    }
    assert_eq!(compared, theirs.keys().filter(|ngram| counts(ngram)).count());
}

#[test]
#[ignore = "needs ../shared"]
fn kneser_ney_matches_lmplz() {
    let lm = from_training_text(4, Smoothing::KneserNey, &[]);
    assert_same_ngrams(&lm, "lmplz-4gram.arpa.gz", |_| true);
}

#[test]
#[ignore = "needs ../shared"]
fn witten_bell_matches_irstlm_away_from_the_start_marker() {
    for (smoothing, file) in [
        (Smoothing::WittenBell, "irstlm-wb.arpa.gz"),
        (Smoothing::WittenBellBackoff, "irstlm-wb-backoff.arpa.gz"),
    ] {
        let lm = from_training_text(3, smoothing, &[]);
        assert_same_ngrams(&lm, file, |ngram| !ngram.contains("<s>"));
    }
}

const KENLM_SCORER: &str = r#"
import sys, kenlm
model = kenlm.Model(sys.argv[1])
for line in open(sys.argv[2], "rb"):
    print(sum(score for score, _, _ in model.full_scores(line)))
"#;

#[test]
#[ignore = "needs ../shared and Python's kenlm"]
fn kenlm_reads_the_exports() {
    let sentences =
        |rows: Vec<Vec<String>>| rows.into_iter().map(|mut row| row.remove(0)).collect();
    let mut cases: Vec<(LanguageModel, Vec<String>)> =
        scored_models().into_iter().map(|(_, lm, rows)| (lm, sentences(rows))).collect();
    let text =
        shared_text("training-text.txt.gz").lines().take(99).map(String::from).collect::<Vec<_>>();
    cases.push((from_training_text(4, Smoothing::KneserNey, &[0, 1]), text.clone()));
    cases.push((from_training_text(3, Smoothing::WittenBell, &[1]), text));
    let scratch = Scratch::new();
    for (lm, sentences) in cases {
        let files = [
            scratch.write("x.arpa", export(&lm)),
            scratch.write("text", sentences.join("\n") + "\n"),
        ];
        let output =
            Command::new("python3").args(["-c", KENLM_SCORER]).args(files).output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        let theirs = String::from_utf8(output.stdout).unwrap();
        assert_eq!(theirs.lines().count(), sentences.len());
        for (ours, theirs) in score_all(&lm, &sentences, true).iter().zip(theirs.lines()) {
            assert_close(ours.log10_prob, theirs.parse().unwrap(), 1e-3);
        }
    }
}

#[test]
#[ignore = "needs ../shared"]
fn tokenized_sentences_of_known_words_get_kenlms_scores_as_raw_text() {
    for (name, lm, rows) in scored_models() {
        for row in rows.iter().filter(|row| row[2] == "0") {
            let error = lm.score(&row[0]).log10_prob - row[1].parse::<f64>().unwrap();
            assert!(error.abs() < 1e-3, "{name}: {row:?}: {:?}", lm.tokenize(&row[0]));
        }
    }
}
