//! The features of strings, as a ratio to an n-gram model on the same lists.
//!
//!     cargo bench --bench strings

#[path = "../tests/common/mod.rs"]
mod common;

use std::hint::black_box;
use std::time::Instant;

use common::{Scratch, json_lines, run, shared};
use realrank::{Candidate, Ranker};

/// The two sides take turns this often, and the fastest pass of each counts.
const PASSES: usize = 40;

fn main() {
    let scratch = Scratch::new();
    let with =
        |option, path: &str| Ranker::builder().option(option, path).unwrap().build().unwrap();
    let lm = with("lm", &shared("english/4gram.arpa.xz"));
    for treebank in ["erg-generation", "erg-2025"] {
        let (train, model) = (shared(&format!("{treebank}/train.jsonl.xz")), scratch.path("model"));
        let options = ["--features", "none", "--with", "strings", "--variance", "1"];
        run(&[&["train", &train, "-o", &model][..], &options].concat());
        let rankers = [&with("model", &model), &lm];

        let items =
            json_lines(&run(&["convert", &shared(&format!("{treebank}/test.jsonl.xz"))]).out);
        let lists: Vec<Vec<Candidate>> = items.iter().map(strings).collect();
        let mut fastest = [f64::INFINITY; 2];
        for _ in 0..PASSES {
            for (ranker, fastest) in rankers.iter().zip(&mut fastest) {
                let start = Instant::now();
                lists.iter().for_each(|list| drop(black_box(ranker.rank(list).unwrap())));
                *fastest = fastest.min(start.elapsed().as_secs_f64());
            }
        }
        let count = lists.iter().map(Vec::len).sum::<usize>() as f64;
        let [features, ngrams] = fastest.map(|seconds| 1e6 * seconds / count);
        println!(
            "{treebank}: features of strings {features:.2} µs a candidate, the 4-gram model \
             {ngrams:.2} µs, ratio {:.2}",
            features / ngrams
        );
    }
}

fn strings(item: &serde_json::Value) -> Vec<Candidate<'_>> {
    let candidates = item["candidates"].as_array().unwrap().iter();
    candidates.map(|it| Candidate::from_string(it["string"].as_str().unwrap())).collect()
}
