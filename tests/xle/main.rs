//! XLE's Prolog export and packed strings.

mod commands;
#[path = "../common/mod.rs"]
mod common;
mod files;
mod grammars;
mod notation;
mod packed_strings;
mod packing;
mod real_exports;
mod spelling;
mod terms;
mod version1;

use realrank::lfg::xle::outline;

fn example() -> String {
    std::fs::read_to_string(common::project("examples/binoculars.pl")).unwrap()
}

/// A tree as `depth:label` for each node, with `=word` at the preterminals.
fn drawn(term: &str) -> String {
    let nodes = outline(term).unwrap().into_iter().map(|node| {
        let word = node.word.map_or(String::new(), |word| format!("={word}"));
        format!("{}:{}{word}", node.depth, node.label)
    });
    nodes.collect::<Vec<_>>().join(" ")
}

/// A term whose facts are given in full.
fn packed(choices: &str, equivalences: &str, constraints: &str, tree: &str) -> String {
    format!("fstructure('a sentence',[],[{choices}],[{equivalences}],[{constraints}],[{tree}]).")
}

#[track_caller]
fn assert_fails<T: std::fmt::Debug>(result: realrank::Result<T>, cause: &str) {
    let message = result.unwrap_err().to_string();
    assert!(message.contains(cause), "{cause:?} is not in {message:?}");
}
