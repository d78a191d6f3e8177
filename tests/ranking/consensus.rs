//! Consensus, the weight of the base score, and scores of −∞.

use std::collections::HashMap;
use std::process::Command;
use std::time::Instant;

use fastrand::Rng;
use realrank::{Candidate, ErrorKind, NamedValue, Ranker};
use serde_json::json;

use crate::common::{Scratch, assert_close, fails, json_lines, project, run, run_on};

fn consensus() -> Ranker {
    Ranker::builder().consensus(true).build().unwrap()
}

fn candidates(strings: &[String]) -> Vec<Candidate<'_>> {
    strings.iter().map(|string| Candidate::from_string(string)).collect()
}

fn sentences(random: &mut Rng, count: usize, most_pieces: usize) -> Vec<String> {
    let pieces =
        ["the ", "dog ", "dogs", " a", "aaaa", "é", "狗", "\u{a0}", "\x1f", ".", "saw ", "B"];
    let mut sentence = |_| {
        let more = (0..random.usize(..most_pieces)).map(|_| pieces[random.usize(..pieces.len())]);
        more.chain(["x"]).collect()
    };
    (0..count).map(&mut sentence).collect()
}

/// chrF as its definition reads.
fn chrf(hypothesis: &str, reference: &str) -> f64 {
    let ngrams = |text: &str, order| {
        let is_kept = |it: &char| !it.is_whitespace() && *it != '\x1f';
        let mut counts = HashMap::<Vec<char>, f64>::new();
        for ngram in Vec::from_iter(text.chars().filter(is_kept)).windows(order) {
            *counts.entry(ngram.to_vec()).or_default() += 1.0;
        }
        counts
    };
    let (mut precision, mut recall, mut orders) = (0.0, 0.0, 0.0);
    for [own, right] in (1..=6).map(|order| [hypothesis, reference].map(|it| ngrams(it, order))) {
        if !own.is_empty() && !right.is_empty() {
            let matched: f64 =
                own.iter().map(|(it, n)| n.min(*right.get(it).unwrap_or(&0.0))).sum();
            precision += matched / own.values().sum::<f64>();
            recall += matched / right.values().sum::<f64>();
            orders += 1.0;
        }
    }
    500.0 * precision * recall / (4.0 * precision + recall) / orders
}

fn mean_chrf(string: &str, list: &[String]) -> f64 {
    list.iter().map(|other| chrf(string, other)).sum::<f64>() / list.len() as f64
}

#[test]
fn a_score_is_the_mean_chrf_against_the_list() {
    let mut random = Rng::with_seed(1);
    for (count, most_pieces) in [(1, 5), (2, 3), (9, 2), (17, 12), (70, 8), (3, 900)] {
        let strings = sentences(&mut random, count, most_pieces);
        let scores = consensus().rank(&candidates(&strings)).unwrap().scores;
        for (string, score) in strings.iter().zip(scores) {
            assert_close(score, mean_chrf(string, &strings), 1e-9);
        }
    }
}

#[test]
#[ignore = "needs Python with sacrebleu"]
fn the_score_of_a_pair_is_sacrebleus() {
    let strings = sentences(&mut Rng::with_seed(2), 600, 14);
    let program = "import json, sys, sacrebleu; texts = json.load(open(sys.argv[1], 'rb'))\n\
        print([sacrebleu.sentence_chrf(a, [b]).score for a, b in zip(texts[::2], texts[1::2])])";
    let scratch = Scratch::new();
    let file = scratch.write("texts.json", json!(strings).to_string());
    let printed = Command::new("python3").args(["-c", program, &file]).output().unwrap();
    let expected: Vec<f64> = serde_json::from_slice(&printed.stdout).unwrap();
    assert_eq!(expected.len(), 300);
    for (pair, expected) in strings.chunks(2).zip(expected) {
        let mean_with_itself = consensus().rank(&candidates(pair)).unwrap().scores[0];
        assert_close(2.0 * mean_with_itself - 100.0, expected, 1e-9);
    }
}

#[test]
fn no_bit_depends_on_the_order_of_the_list() {
    let mut random = Rng::with_seed(3);
    for count in [40, 4000] {
        let strings = sentences(&mut random, count, 9);
        let list: Vec<_> =
            candidates(&strings).into_iter().map(|it| it.base(random.f64())).collect();
        let mut order = Vec::from_iter(0..count);
        random.shuffle(&mut order);
        let scores = consensus().rank(&list).unwrap().scores;
        let shuffled = consensus().rank(&Vec::from_iter(order.iter().map(|&it| list[it]))).unwrap();
        assert_eq!(shuffled.scores, Vec::from_iter(order.iter().map(|&it| scores[it])));
    }
}

#[test]
fn a_long_list_comes_close_to_all_its_pairs() {
    let mut strings = sentences(&mut Rng::with_seed(4), 3000, 6);
    strings.iter_mut().enumerate().for_each(|(number, it)| *it += &format!("it was {number}"));
    let scores = consensus().rank(&candidates(&strings)).unwrap().scores;
    for (string, &score) in strings.iter().zip(&scores).step_by(1000) {
        let exact = mean_chrf(string, &strings);
        assert!(score != exact && (score - exact).abs() < 1.0, "{score}, {exact}");
    }
    let late = consensus().with_deadline(Instant::now()).rank(&candidates(&strings));
    assert_eq!(late.unwrap_err().kind(), ErrorKind::TimedOut);
}

#[test]
fn repeats_count_and_base_scores_weight_the_votes() {
    let best = |text| run_on(&["rank", "--format", "lines", "--consensus", "--best"], text).out;
    assert_eq!(best("a cat\nthe dog\nthe dog\n\nthe dog\na cat\na cat\n"), "the dog\na cat\n");

    let list = [("aaa", 3f64.ln()), ("bbb", 0.0), ("ccc", f64::NEG_INFINITY)];
    let list = list.map(|(string, base)| Candidate::from_string(string).base(base));
    for (weight, expected) in [(1.0, 75.0), (2.0, 90.0), (0.0, 50.0), (1e308, 100.0)] {
        let ranker = Ranker::builder().consensus(true).base_weight(weight).build().unwrap();
        let ranking = ranker.rank(&list).unwrap();
        assert_close(ranking.scores[0], expected, 1e-9);
        assert_close(ranking.scores[1], 100.0 - expected, 1e-9);
        assert_eq!(ranking.order[2], 2);
    }
}

#[test]
fn a_model_weights_consensus_and_the_base_score_side_by_side() {
    let scratch = Scratch::new();
    let model = scratch.write("weights", "0.1 consensus\n2 base\n");
    let list = scratch.write("list.nbest", "0 ||| aa ||| -1\n0 ||| b b ||| -2\n");
    let scores = |options: &[&str]| {
        let printed = run(&[&["rank", &list, "--json", "--model", &model], options].concat());
        json_lines(&printed.out)[0]["scores"].clone()
    };
    assert_eq!(scores(&[]), json!([3.0, 1.0]));
    assert_eq!(scores(&["--consensus"]), json!([3.0, 1.0]));
    assert_eq!(scores(&["--base-weight", "-1", "--consensus-weight", "0"]), json!([1.0, 2.0]));
    assert_eq!(scores(&["--per-word"]), json!([3.0, 3.0]));
    let added = run(&["rank", &list, "--model", &model, "--add-feature", "--without-total"]).out;
    assert_eq!(added.matches("realrank= 5 ").count(), 2, "{added}");

    let ranker = Ranker::builder().option("model", &model).unwrap().build().unwrap();
    let list = ["a", "b", "b", "b"].map(|string| Candidate::from_string(string).base(-1.0));
    let explained = ranker.explain(&list, &[0]).unwrap().remove(0);
    let terms = Vec::from_iter(explained.features.iter().map(|it| (&*it.name, it.contribution)));
    assert_eq!((terms, explained.score), (vec![("consensus", 2.5), ("base", -2.0)], 0.5));
}

#[test]
fn what_is_no_list_is_refused_by_name() {
    let error = consensus().score(&Candidate::from_string("alone")).unwrap_err();
    assert!(error.to_string().contains("consensus"), "{error}");
    fails(&["rank", &project("examples/forest.jsonl"), "--consensus"], &["consensus", "a forest"]);
    let items = project("examples/hiking.jsonl");
    fails(&["rank", &items, "--model", "starter", "--consensus"], &["--consensus-weight"]);
    fails(&["rank", &items, "--consensus-weight", "nan"], &["consensus is NaN"]);
    fails(&["rank", &items, "--base-weight", "inf"], &["base scores is inf"]);
}

#[test]
fn a_score_of_minus_infinity_comes_last() {
    let scratch = Scratch::new();
    let model = scratch.write("weights", "-1 feature f\n-1 base\n");
    let nbest = "0 ||| a ||| f= -1 ||| -inf\n0 ||| b ||| f= -inf ||| -1\n0 ||| c ||| f= 9 ||| -1\n";
    let nbest = scratch.write("list.nbest", nbest);
    let from_python = r#"{"candidates": [{"string": "-Infinity \" -Infinity", "base": -Infinity},
        {"string": "b", "base": 0, "features": {"f": -Infinity}}, {"string": "c", "base": -5}]}"#;
    let from_python = scratch.write("python.jsonl", from_python.replace('\n', ""));
    assert!(run(&["convert", &from_python]).out.contains(r#""-Infinity \" -Infinity""#));
    for list in [
        &nbest,
        &from_python,
        &scratch.write("converted.jsonl", run(&["convert", &nbest]).out),
        &scratch.write("costs.nbest", "0 ||| c ||| 2\n0 ||| a ||| inf\n"),
        &scratch.write("list.fairseq", "H-0\t-inf\ta\nH-0\t-90\tc\n"),
    ] {
        for ranker in [&[][..], &["--consensus"], &["--model", &model]] {
            assert_eq!(run(&[&["rank", list, "--best"], ranker].concat()).out, "c\n", "{list}");
        }
    }
    let features = [NamedValue { name: "f".into(), value: f64::NEG_INFINITY }];
    let list = [Candidate::from_string("a").features(&features), Candidate::from_string("b")];
    assert_eq!(consensus().rank(&list).unwrap().probabilities, [0.0, 1.0]);
}

#[test]
fn parallel_files_are_ranked_by_consensus_unless_a_ranker_is_named() {
    let scratch = Scratch::new();
    let [a, b, c] =
        [("a", "Yes."), ("b", "Yes, the train was late."), ("c", "Yes, the train is late.")]
            .map(|(name, text)| scratch.write(name, text));
    let best = |options: &[&str]| {
        run(&[&["rank", "--format=parallel", &a, &b, &c, "--best"], options].concat()).out
    };
    assert_eq!(best(&[]), "Yes, the train was late.\n");
    assert_eq!(best(&["--model", "starter"]), "Yes.\n");
}
