//! Forests that are too large to unpack.

use serde_json::{Value, json};

use crate::common::{Scratch, assert_close, run, run_on};

/// Each place has one of `words`, and the first word is spelt with a capital.
fn forest(places: usize, words: &[&str], reference: &str) -> String {
    let word = |form: &&str| json!({"form": form, "initial": form.to_uppercase()});
    let nodes = json!([Value::from_iter(words.iter().map(word)), [{"daughters": vec![0; places]}]]);
    format!("{}\n", json!({"reference": reference, "forest": nodes}))
}

fn figures(items: &str, weights: &str) -> Value {
    let scratch = Scratch::new();
    let (items, model) = (scratch.write("items.jsonl", items), scratch.write("weights", weights));
    serde_json::from_str(&run(&["eval", &items, "--model", &model, "--json"]).out).unwrap()
}

#[test]
fn a_system_earns_the_same_by_a_search_as_on_the_unpacked_list() {
    let mut random = fastrand::Rng::with_seed(11);
    let words = ["a", "b,", "b", "c"];
    for round in 0..4 {
        let bigram = |index: usize| {
            format!(
                "{} word-ngrams {:?} {:?}\n",
                random.f64(),
                ["a", "b", "c"][index / 3],
                ["a", "b", "c"][index % 3]
            )
        };
        let weights: String = (0..9).map(bigram).collect();
        let scratch = Scratch::new();
        let model = scratch.write("weights", &weights);
        let top = run_on(&["rank", "--json", "--model", &model], forest(7, &words, "")).out;
        let top: Value = serde_json::from_str(&top).unwrap();
        let near = |place: usize| top["candidates"][place]["string"].as_str().unwrap().to_owned();
        let reference =
            [near(0), near(3).to_lowercase() + "!", "c a b c a b c".into(), "a d".into()];
        let item = forest(7, &words, &reference[round]);
        let (searched, listed) =
            (figures(&item, &weights), figures(&run_on(&["convert"], &item).out, &weights));
        assert_eq!(searched["candidates"], 4_u64.pow(7));
        assert_eq!(searched["items_without_gold"], listed["items_without_gold"]);
        for (measure, random) in listed["random"].as_object().unwrap() {
            let number = |value: &Value| value.as_f64().unwrap();
            assert_close(number(&searched[measure]), number(&listed[measure]), 1e-9);
            assert_close(number(&searched["random"][measure]), number(random), 3.0);
        }
        assert_eq!(searched["upper_bound"]["exact_match"], listed["upper_bound"]["exact_match"]);
    }
}

#[test]
fn a_forest_beyond_any_list_is_measured() {
    let reference = "B".to_owned() + &" b".repeat(69);
    let item = forest(70, &["a", "b", "b,"], &reference);
    let right = figures(&item, "1 word-ngrams \"b\"\n-1 word-ngrams \",\"\n");
    assert_eq!((&right["exact_match"], &right["bleu"]), (&json!(100.0), &json!(100.0)));
    let wrong = figures(&item, "1 word-ngrams \"a\"\n");
    assert_eq!(
        (&wrong["exact_match"], &wrong["upper_bound"]["exact_match"]),
        (&json!(0.0), &json!(100.0))
    );
    assert!(run_on(&["eval"], &item).notes.contains("estimated from 1000 random trees: 1"));
}
