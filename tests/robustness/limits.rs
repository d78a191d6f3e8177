//! Through the command, with 1 GB of memory and stacks of 256 KiB.

use std::process::{Command, Output};

use realrank::limits::{MAX_CANDIDATES, MAX_DEPTH, MAX_ITEM_BYTES, MAX_ORDER, MAX_STRUCTURE_BYTES};
use serde_json::json;

use crate::common::{Scratch, project};
use crate::seed;

const WORD: &str = r#"(1 a 0 0 1 ("a"))"#;
const LM: [&str; 2] = ["--lm", "fuzz/seeds/arpa/trigrams"];
const LFG: [&str; 2] = ["--model", "fuzz/seeds/weights/lfg-list"];
const DERIVATIONS: [&str; 2] = ["--model", "fuzz/seeds/weights/derivation-list"];

/// Without optimisation, parsing the arguments alone takes more than 256 KiB.
const STACK_KIB: usize = if cfg!(debug_assertions) { 768 } else { 256 };

fn confined(args: &[&str]) -> Output {
    confined_to(1024, args)
}

fn confined_to(mebibytes: usize, args: &[&str]) -> Output {
    let kibibytes = mebibytes << 10;
    let script = format!(r#"ulimit -v {kibibytes} && ulimit -s {STACK_KIB} && exec "$@""#);
    Command::new("sh")
        .args(["-c", &script, "sh"])
        .arg(env!("CARGO_BIN_EXE_realrank"))
        .args(args)
        .current_dir(project(""))
        .env("RUST_MIN_STACK", "262144")
        // The C library reserves address space for each thread, and a machine may have many cores.
        .env("MALLOC_ARENA_MAX", "1")
        .output()
        .unwrap()
}

#[track_caller]
fn refuses(items: &str, ranker: [&str; 2], cause: &str) {
    fails_cleanly(&[&["rank", items], &ranker[..]].concat(), cause);
}

#[track_caller]
fn fails_cleanly(args: &[&str], cause: &str) {
    let output = confined(args);
    let message = String::from_utf8_lossy(&output.stderr);
    assert_eq!(output.status.code(), Some(1), "{args:?}: {message}");
    assert!(message.contains(cause) && message.len() < 500, "{args:?}: {message}");
}

#[track_caller]
fn every_command_accepts(scratch: &Scratch, items: &str, ranker: [&str; 2]) {
    let model = scratch.path("trained.model");
    let to_model = ["-o", &model];
    for (command, options) in
        [("rank", ranker), ("explain", ranker), ("eval", ranker), ("train", to_model)]
    {
        let output = confined(&[&[command, items], &options[..]].concat());
        assert!(output.status.success(), "{command}: {}", String::from_utf8_lossy(&output.stderr));
    }
}

/// An item whose gold candidate has the structure `first`.
fn pair(key: &str, first: &str, second: &str) -> String {
    let candidates =
        json!([{"string": "a", key: first, "gold": true}, {"string": "b", key: second}]);
    json!({ "candidates": candidates }).to_string()
}

fn derivation(levels: usize) -> String {
    let word = r#"(1 a@t 0 0 1 ("a"))"#;
    format!("{}{word}{}", "(1 r 0 0 1 ".repeat(levels - 1), ")".repeat(levels - 1))
}

fn term(choices: &str, constraints: &str, levels: usize) -> String {
    let subtree = |node| format!(",cf(1,subtree({},'NP',-,{node}))", node + 1);
    let tree: String = (1..levels).map(subtree).collect();
    format!("fstructure('a',[],[{choices}],[],[{constraints}],[cf(1,terminal(1,a,[1])){tree}]).")
}

/// Choices that give 2 to the power of `count` readings.
fn choices(count: u32) -> String {
    let choice = |name| format!("choice([{name}1,{name}2],1)");
    ('A'..='Z').take(count as usize).map(choice).collect::<Vec<_>>().join(",")
}

fn profile(scratch: &Scratch, input: &str, derivation: &str, results: usize) -> String {
    scratch.write("profile/relations", seed("profiles/treebank").split('\x0c').next().unwrap());
    scratch.write("profile/item", format!("1@{input}"));
    scratch.write("profile/parse", "1@1");
    let row = format!("1@0@{}@@\n", derivation.replace('@', r"\s"));
    scratch.write("profile/result", row.repeat(results));
    scratch.path("profile")
}

#[test]
#[ignore = "only an optimised command fits in 256 KiB"]
fn the_deepest_structures_need_no_stack() {
    let scratch = Scratch::new();
    let trees = pair("derivation", &derivation(MAX_DEPTH), &derivation(2));
    every_command_accepts(&scratch, &scratch.write("a.jsonl", trees), DERIVATIONS);

    let link = |node| format!("cf(1,eq(attr(var({node}),'COMP'),var({})))", node + 1);
    let chain = (0..MAX_DEPTH).map(link).collect::<Vec<_>>().join(",");
    let terms = pair("xle", &term("", &chain, MAX_DEPTH), &term("", &link(0), 2));
    every_command_accepts(&scratch, &scratch.write("b.jsonl", terms), LFG);
}

#[test]
fn deeper_ones_are_refused() {
    let (scratch, levels) = (Scratch::new(), MAX_DEPTH + 1);
    let (tree, cause) = (derivation(levels), "limit of 10000 levels");
    refuses(&scratch.write("a.jsonl", pair("derivation", &tree, WORD)), DERIVATIONS, cause);
    refuses(&scratch.write("a.ace", format!("a\nDTREE = {tree}")), DERIVATIONS, cause);
    refuses(&profile(&scratch, "a", &tree, 1), DERIVATIONS, cause);
    refuses(&scratch.write("a.pl", term("", "", levels + 1)), LFG, cause);
    refuses(&scratch.write("a.packed", "{".repeat(levels) + &"}".repeat(levels)), LM, cause);
}

#[test]
fn a_higher_order_is_refused() {
    let (scratch, order) = (Scratch::new(), MAX_ORDER + 1);
    let counts: String = (1..=order).map(|order| format!("ngram {order}=1\n")).collect();
    let arpa = scratch.write("a.arpa", format!("\\data\\\n{counts}"));
    let list = scratch.write("a.weights", format!("1 11 ({order} 1){}", " t".repeat(order)));
    for ranker in [["--lm", &arpa], ["--model", &list]] {
        refuses("examples/hiking.jsonl", ranker, "limit of 10");
    }
}

#[test]
fn a_small_file_cannot_ask_for_all_the_memory() {
    let scratch = Scratch::new();
    let (long, copies) = ("a".repeat(1 << 20), 2000);
    let readings = format!("SENT: {long}\n{}", format!("[ ] ; {WORD}\n").repeat(copies));
    refuses(&scratch.write("a.ace", readings), LM, "256 MiB");
    let results = format!("SENT: {long}\n(:results . ({}))", "((:a . 1))".repeat(copies));
    refuses(&scratch.write("b.ace", results), LM, "256 MiB");
    refuses(&profile(&scratch, &long, WORD, copies), LM, "256 MiB");
    let scores = format!("0 ||| a ||| {long}= {}||| 1", "1 ".repeat(copies));
    refuses(&scratch.write("a.nbest", scores), LM, "a label is longer");
    let many = scratch.write("a.packed", "{a|b} ".repeat(20));
    let large = scratch.write("b.packed", "{a|b} ".repeat(10) + &long);
    for (packed, cause) in [(many, "limit of 1000000"), (large, "512 MiB")] {
        fails_cleanly(&["convert", &packed], cause);
        // It searches them instead.
        assert!(confined(&["rank", &packed, LM[0], LM[1]]).status.success());
    }
}

#[test]
#[ignore = "slow without optimisation"]
fn the_files_of_an_xle_item_are_measured_together() {
    let scratch = Scratch::new();
    let bulk = format!("cf(1,eq(attr(var(0),'F'),{}))", "a".repeat(1 << 20));
    for file in 0..5 {
        scratch.write(&format!("large/item/{file}.pl"), term(&choices(8), &bulk, 2));
        scratch.write(&format!("many/item/{file}.pl"), term(&choices(18), "", 2));
    }
    refuses(&scratch.path("large"), LFG, "512 MiB");
    refuses(&scratch.path("many"), LFG, "limit of 1000000");
}

#[test]
#[ignore = "slow without optimisation"]
fn one_candidate_too_many_is_refused() {
    let (scratch, count, cause) = (Scratch::new(), MAX_CANDIDATES + 1, "limit of 1000000");
    let candidates = vec![r#"{"string":"a"}"#; count].join(",");
    for (name, text) in [
        ("a.jsonl", format!(r#"{{"candidates":[{candidates}]}}"#)),
        ("a.ace", "a\n".repeat(count)),
        ("b.ace", format!("(:results . ({}))", "((:surface . \"a\"))".repeat(count))),
        ("a.nbest", "0 ||| a ||| 1\n".repeat(count)),
        ("a.pl", term(&choices(count.ilog2() + 1), "", 2)),
    ] {
        refuses(&scratch.write(name, text), LM, cause);
    }
    refuses(&profile(&scratch, "a", WORD, count), LM, cause);
}

#[test]
#[ignore = "slow without optimisation"]
fn the_longest_list_is_ranked() {
    let scratch = Scratch::new();
    let list = scratch.write("a.packed", "{a|b|c|d|e|f|g|h|i|j} ".repeat(6));
    let output = confined(&["rank", &list, "--top", "1", LM[0], LM[1]]);
    assert!(output.stdout.starts_with(format!("1: {MAX_CANDIDATES} candidates").as_bytes()));
}

#[test]
#[ignore = "slow without optimisation"]
fn too_much_text_is_refused() {
    let (scratch, long) = (Scratch::new(), "a".repeat(MAX_STRUCTURE_BYTES + 1));
    for (name, text) in [
        ("a.jsonl", pair("derivation", &long, WORD)),
        ("b.jsonl", json!({"reference": long, "candidates": []}).to_string()),
        ("a.ace", format!("a\nDTREE = {long}")),
        ("b.ace", format!("(:results . (((:derivation . \"{long}\"))))")),
        ("a.nbest", format!("0 ||| {long} ||| 1")),
        ("a.packed", long.clone()),
        ("a.pl", long.clone()),
    ] {
        refuses(&scratch.write(name, text), LM, "longer than the limit of 16");
    }
    refuses(&profile(&scratch, "a", &long, 1), LM, "16 MiB");
    refuses(&scratch.write("a.jsonl", "{".repeat(MAX_ITEM_BYTES + 1)), LM, "256 MiB");
}

#[test]
#[ignore = "slow without optimisation"]
fn a_giant_list_in_the_wrong_place_is_not_built() {
    let (scratch, numbers) = (Scratch::new(), "1,".repeat(30_000_000));
    for key in ["reference", "id", "tokenized"] {
        refuses(&scratch.write("a.jsonl", format!(r#"{{"{key}":[{numbers}1]}}"#)), LM, "expected");
    }
}

/// Seeded lines of ten words, of which few n-grams are the same.
fn varied_lines(count: usize) -> impl Iterator<Item = String> {
    let word = |place: usize| format!("w{}", (place * place / 7 + place) % 499_979);
    (0..count).map(move |line| Vec::from_iter((10 * line..10 * line + 10).map(word)).join(" "))
}

#[test]
fn a_job_with_too_little_memory_gives_an_error_at_any_stage() {
    let scratch = Scratch::new();
    let text = scratch.write("text.txt", Vec::from_iter(varied_lines(400_000)).join("\n"));
    let lines = Vec::from_iter(varied_lines(12_000));
    let item = |pair: &[String]| {
        json!({"candidates": [{"string": pair[0], "gold": true}, {"string": pair[1]}]}).to_string()
    };
    let items = scratch.write("items.jsonl", Vec::from_iter(lines.chunks(2).map(item)).join("\n"));
    let lm = scratch.path("text.lm");
    let validate =
        ["train", &items, "--cross-validate", "--folds", "2", "--variance", "1", "--threads", "2"];
    for args in [&["lm", "build", &text, "-o", &lm][..], &validate] {
        let is_refused = |&mebibytes: &usize| {
            let output = confined_to(mebibytes, args);
            let message = String::from_utf8_lossy(&output.stderr);
            let is_clean = output.status.code() == Some(1) && message.contains("not enough memory");
            assert!(output.status.success() || is_clean, "{args:?} in {mebibytes} MiB: {message}");
            is_clean
        };
        let refusals = (150..2000).step_by(40).take_while(is_refused).count();
        assert!((2..40).contains(&refusals), "{args:?}: {refusals}");
    }
}

#[test]
fn a_string_of_half_the_limit_is_ranked_in_four_gigabytes() {
    let scratch = Scratch::new();
    let item = json!({"candidates": [{"string": "The dog barks. ".repeat((8 << 20) / 15)}]});
    let output =
        confined_to(3900, &["rank", &scratch.write("long.jsonl", item.to_string()), "--json"]);
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
}
