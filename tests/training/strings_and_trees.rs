//! Training for generators that give bracketed trees, or only strings.

use std::fs;

use realrank::tree::udf::outline;
use serde_json::{Value, json};

use crate::common::{assert_close, project, shared};
use crate::*;

/// A copy of the items with each derivation replaced by whatever `convert` gives for it.
fn converted(scratch: &Scratch, items: &str, name: &str, convert: fn(&str) -> Value) -> String {
    let convert_item = |mut item: Value| {
        for candidate in item["candidates"].as_array_mut().unwrap() {
            let derivation = candidate.as_object_mut().unwrap().remove("derivation").unwrap();
            candidate["tree"] = convert(derivation.as_str().unwrap());
        }
        format!("{item}\n")
    };
    let items = json_lines(&run(&["convert", items]).out);
    scratch.write(name, items.into_iter().map(convert_item).collect::<String>())
}

fn nothing(_derivation: &str) -> Value {
    Value::Null
}

/// The tree of a UDX derivation, with lexical types for preterminals.
fn brackets(derivation: &str) -> Value {
    let mut types = derivation.split(' ').filter_map(|name| Some(name.split_once('@')?.1));
    let (mut tree, mut depth) = (String::new(), 0);
    for node in outline(derivation).unwrap() {
        tree += &")".repeat(depth - node.depth);
        tree += &match node.word.map(|word| word.replace('(', r"\(").replace(')', r"\)")) {
            Some(word) => format!(" ({} {word}", types.find(|it| it.contains("_le")).unwrap()),
            None => format!(" ({}", node.label),
        };
        depth = node.depth + 1;
    }
    json!(tree + &")".repeat(depth))
}

fn groups_of(model: &str) -> Vec<String> {
    let names = feature_names(model);
    let groups = names.iter().map(|name| name.split(' ').next().unwrap().to_owned());
    groups.collect::<std::collections::BTreeSet<_>>().into_iter().collect()
}

#[test]
fn strings_have_their_own_features_by_default_and_any_model_may_add_them() {
    let (scratch, items) = (Scratch::new(), project("examples/erg.jsonl"));
    let strings = converted(&scratch, &items, "strings.jsonl", nothing);
    let groups = |items: &str, options: &[&str]| {
        let (model, _) = train(&scratch, "model", &[&[items, "--variance", "1"], options].concat());
        groups_of(&model)
    };
    assert_eq!(groups(&strings, &[]), ["marks", "word-count", "word-ngrams", "word-shapes"]);
    assert_eq!(groups(&strings, &["--without", "strings"]), ["word-count"]);
    assert_eq!(
        groups(&strings, &["--features", "none", "--with", "marks"]),
        ["marks", "word-count"]
    );
    assert!(!groups(&items, &[]).contains(&"marks".to_owned()));
    let both = groups(&items, &["--with", "strings"]);
    assert!(["1", "marks"].iter().all(|group| both.iter().any(|it| it == group)), "{both:?}");
}

#[test]
fn a_model_of_trees_and_strings_fits_its_items_and_survives_export() {
    let scratch = Scratch::new();
    let trees = converted(&scratch, &project("examples/erg.jsonl"), "trees.jsonl", brackets);
    let (model, _) = train(&scratch, "model", &[&trees, "--variance", "10", "--with", "strings"]);
    assert!(exact_match(&[&trees, "--model", &model]) > 95.0);
    let weights = scratch.path("model.weights");
    run(&["model", "export", &model, "-o", &weights]);
    let rank = |model| run(&["rank", &trees, "--json", "--model", model]).out;
    assert_eq!(rank(&weights), rank(&model));

    let report = scratch.path("report.html");
    let contrary = scratch.write("contrary", "-1 word-ngrams \".\" $\n1 1 (0) a b");
    run(&["eval", &trees, "--model", &contrary, "--html", &report]);
    assert!(fs::read_to_string(report).unwrap().contains("n_-_c_le"));
}

#[test]
#[ignore = "needs ../shared"]
fn brackets_teach_as_much_as_derivations() {
    let scratch = Scratch::new();
    let [items, dev] = ["train", "dev"].map(|name| shared(&format!("erg-2025/{name}.jsonl.xz")));
    let result = |items: &str, dev: &str| {
        let (model, _) = train(&scratch, "model", &[items, "--variance", "0.1"]);
        exact_match(&[dev, "--model", &model])
    };
    let trees = converted(&scratch, &items, "train.jsonl", brackets);
    let dev_trees = converted(&scratch, &dev, "dev.jsonl", brackets);
    assert_close(result(&trees, &dev_trees), result(&items, &dev), 1.0);
}
