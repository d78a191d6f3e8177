//! Damaged input gives items or an error that names the file, and never a panic.

use std::path::PathBuf;

use realrank::formats::jsonl;
use realrank::formats::moses::write_with_feature;
use realrank::tree::lexicon;

use crate::common::Scratch;
use crate::{ace, moses, read};

const ROUNDS: usize = 400;
const JSON: &str = r#"{"id": "é", "references": ["a"], "candidates": [{"string": "狗", "gold": 1,
"features": {"f": -1.5e3}, "base": 0.5}, {"derivation": "(1 a 0 0 1 (\"a\"))", "name": 3}]}"#;

/// Cuts, copies and overwrites stretches of `text`, by character, so that it stays UTF-8.
fn damaged(text: &str, random: &mut fastrand::Rng) -> String {
    let mut chars: Vec<char> = text.chars().collect();
    for _ in 0..random.usize(1..4) {
        let [from, to] = [(); 2].map(|()| random.usize(..=chars.len()));
        let copied = chars[from..chars.len().min(from + random.usize(..12))].to_vec();
        chars.splice(to..chars.len().min(to + random.usize(..12)), copied);
    }
    chars.into_iter().collect()
}

#[test]
fn damaged_items_that_read_also_survive_conversion() {
    let scratch = Scratch::new();
    let mut random = fastrand::Rng::with_seed(1);
    for (name, text) in [
        ("a.jsonl", JSON.replace('\n', " ")),
        ("a.nbest", moses::LIST.to_owned()),
        ("a.ace", ace::generated()),
        ("b.ace", ace::pairs()),
        ("c.ace", ace::parsed()),
    ] {
        for _ in 0..ROUNDS {
            let text = damaged(&text, &mut random);
            let items = read(&scratch.write(name, &text)).unwrap_or_else(|error| {
                assert!(error.to_string().contains(name), "{error}");
                Vec::new()
            });
            for item in items {
                let mut line = Vec::new();
                jsonl::write_item(&item, &mut line).unwrap();
                let again = jsonl::parse_item(str::from_utf8(&line).unwrap(), 0);
                assert_eq!(again.expect(&text).candidates, item.candidates);
                if item.is_nbest {
                    write_with_feature(&mut line, &item, &[0.5; 9]).unwrap();
                }
            }
        }
    }
}

#[test]
fn damaged_lexicons_are_read_or_refused() {
    let scratch = Scratch::new();
    let mut random = fastrand::Rng::with_seed(2);
    for _ in 0..ROUNDS {
        let path = scratch.write("a.tdl", damaged(crate::lexicon::TDL, &mut random));
        if let Err(error) = lexicon::read(&[PathBuf::from(path)], Default::default()) {
            assert!(error.to_string().contains("a.tdl"), "{error}");
        }
    }
}
