//! One item that a system got wrong, with all that the report shows of it.

use serde::Serialize;

use super::marks::{Span, mark_differences};
use crate::data::Item;
use crate::data::TreeNode;
use crate::eval::bleu::{BleuCounts, bleu_counts};
use crate::eval::strings::largest;
use crate::eval::ties::winners;
use crate::lfg::xle;
use crate::tree::udf;
use crate::{Explanation, Result};

const SHOWN_REASONS: usize = 8;

/// Which candidates are gold. A translation seldom equals a reference, so in an n-best list those
/// with the best sentence BLEU count as gold.
pub(super) fn right_candidates(item: &Item) -> Vec<bool> {
    if !item.is_nbest {
        return item.candidates.iter().map(|candidate| candidate.gold).collect();
    }
    let bleu: Vec<f64> = bleu_counts(item).iter().map(BleuCounts::sentence_bleu).collect();
    let best = largest(bleu.iter().copied());
    bleu.into_iter().map(|own| own == best).collect()
}

/// A wrong winner, and what it should have been.
#[derive(Clone, Copy)]
pub(super) struct Miss {
    pub chosen: usize,
    /// The best-scoring gold candidate. Without one, the reference stands in.
    pub gold: Option<usize>,
}

impl Miss {
    /// A tie between gold and another candidate is a miss too, since it costs credit.
    pub fn find(right: &[bool], scores: &[f64]) -> Option<Self> {
        let chosen = winners(scores).into_iter().find(|&index| !right[index])?;
        let gold = (0..scores.len()).filter(|&index| right[index]);
        Some(Self { chosen, gold: gold.min_by(|&a, &b| scores[b].total_cmp(&scores[a])) })
    }
}

#[derive(Serialize)]
pub(super) struct Mistake {
    item: String,
    candidates: usize,
    gold_place: Option<usize>,
    margin: Option<f64>,
    same_string: bool,
    /// Shown beside the oracle of an n-best list.
    reference: Option<String>,
    gold: Side,
    chosen: Side,
    pub right_systems: Vec<usize>,
    reasons: Vec<Reason>,
    other_reasons: usize,
    other_effect: f64,
}

#[derive(Serialize)]
struct Side {
    caption: &'static str,
    spans: Vec<Span>,
    /// Depth, label and word, in pre-order.
    tree: Vec<(usize, String, Option<String>)>,
}

#[derive(Serialize)]
struct Reason {
    feature: String,
    /// In the gold candidate and in the chosen one.
    values: [f64; 2],
    /// What it adds to the chosen candidate's lead.
    effect: f64,
}

impl Mistake {
    pub fn new(item: &Item, scores: &[f64], Miss { chosen, gold }: Miss) -> Result<Self> {
        let string = |index: usize| item.candidates[index].string.as_deref();
        let expected = gold.map_or(item.references.first().map(String::as_str), string);
        let sentences = [expected, string(chosen)].map(Option::unwrap_or_default);
        let [gold_spans, chosen_spans] = mark_differences(sentences);
        let side = |caption, spans, index: Option<usize>| -> Result<Side> {
            let nodes = index.map_or(Ok(Vec::new()), |index| outline(item, index))?;
            let tree = nodes.into_iter().map(|node| (node.depth, node.label, node.word)).collect();
            Ok(Side { caption, spans, tree })
        };
        let caption = match gold {
            Some(_) if item.is_nbest => "oracle",
            Some(_) => "gold",
            None => "reference",
        };
        let place = |gold: usize| 1 + scores.iter().filter(|&&score| score > scores[gold]).count();
        Ok(Self {
            item: item.id.to_string(),
            candidates: scores.len(),
            gold_place: gold.map(place),
            margin: gold.map(|gold| scores[chosen] - scores[gold]),
            same_string: expected.is_some() && expected == string(chosen),
            reference: item.references.first().filter(|_| item.is_nbest).cloned(),
            gold: side(caption, gold_spans, gold)?,
            chosen: side("chosen", chosen_spans, Some(chosen))?,
            right_systems: Vec::new(),
            reasons: Vec::new(),
            other_reasons: 0,
            other_effect: 0.0,
        })
    }

    pub fn explain(&mut self, gold: &Explanation, chosen: &Explanation) {
        let mut differences = chosen.differences(gold).features.into_iter();
        for difference in differences.by_ref().take(SHOWN_REASONS) {
            let values = [gold, chosen].map(|side| {
                let own = side.features.iter().find(|feature| feature.name == difference.name);
                own.map_or(0.0, |feature| feature.value)
            });
            let effect = difference.contribution;
            self.reasons.push(Reason { feature: difference.name, values, effect });
        }
        self.other_reasons = differences.len();
        self.other_effect = differences.map(|difference| difference.contribution).sum();
    }
}

fn outline(item: &Item, index: usize) -> Result<Vec<TreeNode>> {
    let nodes = match (item.candidates[index].derivation(), item.candidates[index].xle()) {
        (Some(text), _) => udf::outline(text),
        (None, Some(text)) => xle::outline(text),
        (None, None) => Ok(Vec::new()),
    };
    nodes.map_err(|error| item.locate(error.in_candidate(index)))
}
