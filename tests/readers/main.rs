//! Items and lexicons, in and out.

#[path = "../common/mod.rs"]
mod common;

mod ace;
mod damage;
mod encodings;
mod fairseq;
mod forests;
mod gold;
mod jsonl;
mod lexicon;
mod moses;
mod parallel;
mod parses;
mod profile;
mod references;
mod templates;
mod treebank;

use std::path::PathBuf;
use std::process::Command;

use realrank::data::Item;
use realrank::formats::items::{ItemSource, PendingItems};
use serde_json::Value;

use common::{json_lines, run};

/// What `realrank convert` makes of its arguments.
fn convert(args: &[&str]) -> Vec<Value> {
    json_lines(&run(&[&["convert"], args].concat()).out)
}

fn read(path: &str) -> realrank::Result<Vec<Item>> {
    let source = ItemSource { paths: vec![PathBuf::from(path)], ..ItemSource::default() };
    PendingItems::open(source)?.map(|item| item?.parse()).collect()
}

/// The value of `key` in each candidate of each item.
fn column(items: &[Value], key: &str) -> Value {
    let values = |item: &Value| -> Value {
        item["candidates"].as_array().unwrap().iter().map(|one| one[key].clone()).collect()
    };
    items.iter().map(values).collect()
}

/// What a Python program prints, as JSON.
fn python(program: &str, args: &[&str]) -> Value {
    let output = Command::new("python3").args(["-c", program]).args(args).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    serde_json::from_slice(&output.stdout).unwrap()
}
