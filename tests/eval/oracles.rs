//! Agreement with sacrebleu, SciPy and published figures.

use std::process::Command;

use fastrand::Rng;
use realrank::data::Item;
use realrank::eval::{BleuCounts, Ties, bleu_counts, sign_test, t_test, wilcoxon};
use serde_json::{Value, json};

use crate::common::{Scratch, assert_close, project, shared};
use crate::fixtures::{item, number, run_json, summary, write_lines, write_lm};

/// Checks that, for each case, `oracle.py`'s answer is a part of ours.
pub fn assert_oracle_agrees(question: &str, cases: impl Iterator<Item = (Value, Value)>) {
    let (cases, ours): (Vec<_>, Vec<_>) = cases.unzip();
    let scratch = Scratch::new();
    let file = scratch.write("cases.json", json!(cases).to_string());
    let script = project("tests/eval/oracle.py");
    let output = Command::new("python3").args([&script, question, &file]).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let answers: Vec<Value> = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!(answers.len(), cases.len());
    for ((case, ours), answer) in cases.iter().zip(ours).zip(answers) {
        assert!(contains(&ours, &answer), "for {case}\nours: {ours}\noracle: {answer}");
    }
}

fn contains(ours: &Value, answer: &Value) -> bool {
    match answer {
        Value::Object(fields) => fields.iter().all(|(name, field)| contains(&ours[name], field)),
        Value::Array(list) => list.iter().enumerate().all(|(at, each)| contains(&ours[at], each)),
        Value::String(_) => ours == answer,
        _ => (number(ours) - number(answer)).abs() <= 1e-8 * number(answer).abs() + 1e-300,
    }
}

fn sentence(random: &mut Rng, fewest: usize) -> String {
    let pieces = [
        " the", " The", " dog", " dog", " Ål", " ål", " a", " a", ".", ",", "5", " 3", "-", "'s",
        "(", "?", "&amp;", " ", "“",
    ];
    (0..random.usize(fewest..25)).map(|_| pieces[random.usize(..pieces.len())]).collect()
}

#[test]
#[ignore = "needs Python with sacrebleu"]
fn bleu_matches_sacrebleu() {
    let mut random = Rng::with_seed(1);
    let corpus = |case: usize| {
        let tokenized = case.is_multiple_of(2);
        let (mut hypotheses, mut references, mut counts) = (vec![], vec![], vec![]);
        for _ in 0..=case % 7 {
            let hypothesis = sentence(&mut random, 0);
            let own: Vec<_> = (0..=case % 3).map(|_| sentence(&mut random, 1) + " a").collect();
            let item = Item { references: own.clone(), tokenized, ..item(&[&hypothesis]) };
            counts.extend(bleu_counts(&item));
            hypotheses.push(hypothesis);
            references.push(own);
        }
        let sentences: Vec<_> = counts.iter().map(BleuCounts::sentence_bleu).collect();
        let corpus = counts.into_iter().sum::<BleuCounts>().corpus_bleu();
        (
            json!({"hypotheses": hypotheses, "references": references, "tokenized": tokenized}),
            json!({"corpus": corpus, "sentences": sentences}),
        )
    };
    assert_oracle_agrees("bleu", (0..300).map(corpus));
}

#[test]
#[ignore = "needs Python with sacrebleu"]
fn bleu_of_chinese_matches_sacrebleus_zh() {
    let mut random = Rng::with_seed(5);
    let pieces = ["狗", "叫", "了", "。", "，", "“", "…", "Ａ", "DNA", "3", ".", "-", " ", "&amp;"];
    let mut sentence = || -> String {
        (0..random.usize(..20)).map(|_| pieces[random.usize(..pieces.len())]).collect()
    };
    let corpus = |_| {
        let (hypothesis, reference) = (sentence(), sentence() + "狗" + &sentence());
        let item = Item { references: vec![reference.clone()], ..item(&[&hypothesis]) };
        let counts = bleu_counts(&item)[0];
        (
            json!({"hypotheses": [hypothesis], "references": [[reference]], "tokenized": false, "chinese": true}),
            json!({"corpus": counts.corpus_bleu(), "sentences": [counts.sentence_bleu()]}),
        )
    };
    assert_oracle_agrees("bleu", (0..300).map(corpus));
}

#[test]
#[ignore = "needs Python with sacrebleu"]
fn chrf_matches_sacrebleu() {
    let (mut random, scratch) = (Rng::with_seed(2), Scratch::new());
    let corpus = |case: usize| {
        let nbest = case.is_multiple_of(2);
        let (mut hypotheses, mut references, mut items) = (vec![], vec![], vec![]);
        for _ in 0..=case % 7 {
            let hypothesis = sentence(&mut random, 0);
            let own: Vec<_> = (0..=case % 3).map(|_| sentence(&mut random, 0) + " a").collect();
            items.push(
                json!({"nbest": nbest, "references": own, "candidates": [{"string": hypothesis}]}),
            );
            hypotheses.push(hypothesis);
            references.push(own);
        }
        let scores = (1..=items.len()).map(|id| json!({"id": id, "scores": [0]}));
        let ranked = write_lines(&scratch, "ranked.jsonl", scores);
        let items = write_lines(&scratch, "items.jsonl", items.into_iter());
        (
            json!({"hypotheses": hypotheses, "references": references, "nbest": nbest}),
            run_json(&["eval", &items, "--ranked", &ranked, "--measure", "chrf"])["chrf"].clone(),
        )
    };
    assert_oracle_agrees("chrf", (0..100).map(corpus));
}

#[test]
#[ignore = "needs Python with sacrebleu"]
fn the_bootstrap_test_matches_sacrebleus() {
    let mut random = Rng::with_seed(3);
    let scratch = Scratch::new();
    let study = |size: usize| {
        let words = ["The", "dog", "saw", "a", "cat", "there,", "too"];
        let mut column = || -> Vec<String> {
            let mut sentence = |_| {
                let picked = (0..random.usize(4..15)).map(|_| words[random.usize(..words.len())]);
                picked.collect::<Vec<_>>().join(" ")
            };
            (0..size).map(&mut sentence).collect()
        };
        let [first, second, reference, other_reference] = [(); 4].map(|()| column());
        let list = |id| format!("{id} ||| {} ||| -1\n{id} ||| {} ||| -2\n", first[id], second[id]);
        let lists = scratch.write("lists.nbest", (0..size).map(list).collect::<String>());
        let references = [("ref0", &reference), ("ref1", &other_reference)]
            .map(|(name, lines)| format!("--references={}", scratch.write(name, lines.join("\n"))));
        let scores = (0..size).map(|id| json!({"id": id, "scores": [0, 1]}));
        let ranked = write_lines(&scratch, "ranked.jsonl", scores);
        let [one, other] = &references;
        let systems = ["compare", &lists, one, other, "-s", "decoder", "-s", &ranked, "--measure"];
        let p_value = |measure| {
            run_json(&[&systems[..], &[measure]].concat())["pairs"][0]["bootstrap"].clone()
        };
        (
            json!({"systems": [first, second], "references": [reference, other_reference]}),
            json!(["bleu", "chrf"].map(p_value)),
        )
    };
    assert_oracle_agrees("bootstrap", [5, 12, 33, 64, 301].into_iter().map(study));
}

#[test]
#[ignore = "needs Python with SciPy"]
fn paired_tests_match_scipy() {
    let mut random = Rng::with_seed(2);
    // The sizes lie on both sides of those at which SciPy changes its method, and the levels give
    // many ties and zeros, a few, and none.
    let sizes = [2, 3, 6, 8, 13, 14, 20, 30, 49, 50, 51, 312, 5000];
    let shapes =
        sizes.into_iter().flat_map(|size| [2, 4, 60, u32::MAX].map(|levels| (size, levels)));
    let cases = shapes.map(|(size, levels)| {
        let mut sample = || (0..size).map(|_| f64::from(random.u32(..levels)) / 3.0).collect();
        let (mut first, second): (Vec<f64>, Vec<f64>) = (sample(), sample());
        for value in first.iter_mut().step_by(4) {
            *value += f64::from(levels);
        }
        (
            json!([first, second]),
            json!([sign_test, wilcoxon, t_test].map(|test| test(&first, &second))),
        )
    });
    assert_oracle_agrees("paired", cases);
}

#[test]
#[ignore = "needs Python with SciPy"]
fn intervals_match_scipy() {
    let mut random = Rng::with_seed(4);
    let cases = [12, 40, 500].into_iter().map(|size| {
        // Each candidate has one more of the four words wrong than the one before.
        let strings = ["*a b c d", "a b c x", "a b x x", "a x x x"];
        let picks: Vec<usize> =
            (0..size).map(|at| if at < 4 { at } else { random.usize(..4) }).collect();
        let scored =
            |&pick: &usize| (item(&strings), (0..4).map(|at| f64::from(at == pick)).collect());
        let found = summary(&picks.iter().map(scored).collect::<Vec<_>>(), Ties::Share);
        let ours = ["exact_match", "word_accuracy"]
            .map(|measure| [0, 1].map(|end| number(&found["intervals"][measure][end]) / 100.0));
        let values: Vec<_> = picks.iter().map(|&pick| 1.0 - pick as f64 / 4.0).collect();
        let right = picks.iter().filter(|&&pick| pick == 0).count();
        (json!({"values": values, "right": right}), json!(ours))
    });
    assert_oracle_agrees("intervals", cases);
}

#[test]
#[ignore = "needs ../shared"]
fn first_choice_and_oracle_bleu_are_the_reference_results() {
    let scratch = Scratch::new();
    let lm = write_lm(&scratch, "a", "b");
    let sets = [
        ("europarl", &["ref"][..], 11.49, 16.52),
        ("hansard", &["ref"], 15.44, 19.06),
        ("bengali", &["ref0", "ref1", "ref2", "ref3"], 26.96, 30.46),
    ];
    for (name, extensions, first_choice, oracle) in sets {
        let file = |extension| shared(&format!("mt/{name}/test.{extension}"));
        let references: Vec<_> =
            extensions.iter().map(|it| format!("--references={}", file(*it))).collect();
        let lists = file("nbest.xz");
        let mut args = vec!["eval", "--lm", &lm, "--format", "moses", &lists];
        args.extend(references.iter().map(String::as_str));
        let found = run_json(&args);
        assert_close(number(&found["first_choice"]["bleu"]), first_choice, 0.005);
        assert_close(number(&found["upper_bound"]["bleu"]), oracle, 0.005);
    }
}

#[test]
#[ignore = "needs ../shared"]
fn exact_match_is_the_reference_result() {
    let [model, lexicon, items] = ["generation.mem.xz", "lexicon.tsv", "test.jsonl.xz"]
        .map(|name| shared(&format!("erg-generation/{name}")));
    let found = run_json(&["eval", "--model", &model, "--lexicon", &lexicon, &items]);
    assert_close(number(&found["exact_match"]), 66.5, 0.05);
    assert_close(number(&found["random"]["exact_match"]), 28.2, 0.05);
}
