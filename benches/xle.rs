//! From a JSON line of XLE terms to scores, as a ratio to serde_json parsing the same line.
//!
//!     cargo bench --bench xle
//!
//! It first trains the default model, with a language model, on `../shared/data/german`.

#[path = "../tests/common/mod.rs"]
mod common;

use std::hint::black_box;
use std::path::Path;
use std::time::Instant;

use common::{Scratch, run, shared};
use realrank::files::read_text;
use realrank::formats::jsonl::parse_item;
use realrank::{LanguageModel, Model, Ranker};

/// The two sides take turns this often, and the fastest time for each line counts.
const PASSES: usize = 7;

fn main() {
    let folder = Scratch::new();
    let ranker = train(&folder);
    let text = read_text(Path::new(&shared("german/test.jsonl.xz"))).unwrap();
    let lines: Vec<&str> = text.lines().collect();
    let parse =
        |line: &str| drop(black_box(serde_json::from_str::<serde_json::Value>(line).unwrap()));
    let score = |line: &str| {
        let item = parse_item(line, 1).unwrap();
        black_box(ranker.rank(&item.borrowed()).unwrap());
    };
    let mut fastest = [(); 2].map(|()| vec![f64::INFINITY; lines.len()]);
    for _ in 0..PASSES {
        time_each(&lines, parse, &mut fastest[0]);
        time_each(&lines, score, &mut fastest[1]);
    }
    let [parsing, scoring] = fastest.map(|seconds| seconds.iter().sum::<f64>());
    let candidates: usize =
        lines.iter().map(|line| parse_item(line, 1).unwrap().candidates.len()).sum();
    println!("{} items, {candidates} candidates, {:.1} MB", lines.len(), text.len() as f64 / 1e6);
    for (name, seconds) in [("serde_json", parsing), ("line to scores", scoring)] {
        println!("  {name}: {:.1} µs a candidate", seconds * 1e6 / candidates as f64);
    }
    println!("  scoring takes {:.2} times as long as parsing", scoring / parsing);
}

fn train(folder: &Scratch) -> Ranker {
    let (lm, model) = (folder.path("german.lm"), folder.path("german.model"));
    let [text, train, dev] = ["lm-text.txt.xz", "train.jsonl.xz", "dev.jsonl.xz"]
        .map(|name| shared(&format!("german/{name}")));
    run(&["lm", "build", &text, "-o", &lm]);
    run(&["train", &train, "--dev", &dev, "--lm", &lm, "-o", &model]);
    let builder = Ranker::builder().model(Model::open(model).unwrap());
    builder.lm(LanguageModel::open(lm).unwrap()).build().unwrap()
}

fn time_each(lines: &[&str], work: impl Fn(&str), fastest: &mut [f64]) {
    for (line, fastest) in lines.iter().zip(fastest) {
        let start = Instant::now();
        work(line);
        *fastest = fastest.min(start.elapsed().as_secs_f64());
    }
}
