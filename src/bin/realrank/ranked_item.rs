//! A ranked list or forest, as readable text and as JSON.

use std::borrow::Cow;
use std::collections::HashSet;
use std::io::{self, Write};

use realrank::data::ItemId;
use realrank::job::{RankedItem, SearchedForest};
use realrank::{Exactness, Subtree};
use serde::Serialize;
use serde_json::{Value, json};

use crate::console::printable;

#[derive(Serialize)]
struct JsonRanking<'a> {
    id: &'a ItemId,
    order: &'a [usize],
    scores: &'a [f64],
    probabilities: &'a [f64],
    #[serde(skip_serializing_if = "Option::is_none")]
    exactness: Option<Vec<Exactness>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    names: Option<Vec<&'a str>>,
    #[serde(flatten)]
    forest: Option<JsonForest<'a>>,
}

#[derive(Serialize)]
struct JsonForest<'a> {
    probabilities_among: &'static str,
    trees: Value,
    candidates: Vec<JsonTree<'a>>,
}

#[derive(Serialize)]
struct JsonTree<'a> {
    string: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    derivation: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    subtrees: Option<&'a [Subtree]>,
}

/// The candidates, best first. With `distinct_strings`, none whose string a better one has.
pub fn shown_order(
    RankedItem { item, ranking, .. }: &RankedItem,
    distinct_strings: bool,
) -> Cow<'_, [usize]> {
    if !distinct_strings {
        return Cow::Borrowed(&ranking.order);
    }
    let mut seen = HashSet::new();
    let is_new =
        |&index: &usize| item.candidates[index].string.as_ref().is_none_or(|it| seen.insert(it));
    ranking.order.iter().copied().filter(is_new).collect()
}

pub fn write_json(
    out: &mut Vec<u8>,
    RankedItem { item, ranking, forest }: &RankedItem,
    order: &[usize],
    with_exactness: bool,
) -> io::Result<()> {
    let indices = 0..item.candidates.len();
    let names = item.candidates.iter().map(|candidate| candidate.name.as_deref());
    let forest = forest.as_ref().map(|SearchedForest { tree_count, subtrees, .. }| {
        let tree = |index: usize| JsonTree {
            string: item.candidates[index].string.as_deref(),
            derivation: item.candidates[index].derivation(),
            subtrees: subtrees.as_ref().map(|all| &all[index][..]),
        };
        JsonForest {
            probabilities_among: if order.len() as f64 == *tree_count {
                "trees"
            } else {
                "candidates"
            },
            trees: exact(*tree_count).map_or(json!(tree_count), Value::from),
            candidates: indices.clone().map(tree).collect(),
        }
    });
    let json = JsonRanking {
        id: &item.id,
        order,
        scores: &ranking.scores,
        probabilities: &ranking.probabilities,
        exactness: with_exactness.then(|| indices.map(|index| ranking.exactness(index)).collect()),
        names: names.collect::<Option<Vec<_>>>().filter(|names| !names.is_empty()),
        forest,
    };
    serde_json::to_writer(&mut *out, &json)?;
    writeln!(out)
}

pub fn write_list(out: &mut Vec<u8>, ranked: &RankedItem, order: &[usize]) -> io::Result<()> {
    let RankedItem { item, ranking, forest } = ranked;
    let (count, noun) = match forest {
        Some(forest) => (forest.tree_count, "tree"),
        None => (item.candidates.len() as f64, "candidate"),
    };
    write!(out, "{}: {}", printable(&item.id.to_string()), counted(count, noun))?;
    if let Some(forest) = forest.as_ref().filter(|_| order.len() as f64 != count) {
        let which = if forest.has_distinct_strings { " with different strings" } else { "" };
        let how = if order.first().is_some_and(|&it| ranking.exactness(it) == Exactness::Beam) {
            " that a beam search found"
        } else {
            ""
        };
        write!(out, "; the best {}{which}{how}, and probabilities among these", order.len())?;
    }
    for (place, &index) in order.iter().enumerate() {
        let (percent, score) = (100.0 * ranking.probabilities[index], ranking.scores[index]);
        write!(out, "\n{:4}  {percent:5.1}%  {score:8.3}  {}", place + 1, caption(ranked, index))?;
    }
    writeln!(out, "\n")
}

/// A candidate's sentence, with its name and its marks.
pub fn caption(RankedItem { item, ranking, .. }: &RankedItem, index: usize) -> String {
    let candidate = &item.candidates[index];
    let mut caption = candidate.printed().map_or_else(|| format!("candidate {index}"), Into::into);
    if let Some(name) = candidate.name.as_ref().filter(|name| !name.is_empty()) {
        caption += &format!("  [{name}]");
    }
    if candidate.gold {
        caption += "  (gold)";
    }
    caption += match ranking.exactness(index) {
        Exactness::Estimated => "  (estimated)",
        Exactness::BelowCut => "  (below the cut)",
        _ => "",
    };
    printable(&caption)
}

fn exact(count: f64) -> Option<u64> {
    (count < (1_u64 << f64::MANTISSA_DIGITS) as f64).then_some(count as u64)
}

fn counted(count: f64, noun: &str) -> String {
    match exact(count) {
        Some(1) => format!("1 {noun}"),
        Some(count) => format!("{count} {noun}s"),
        None if count.is_finite() => format!("{count:.2e} {noun}s"),
        None => format!("over 1e308 {noun}s"),
    }
}
