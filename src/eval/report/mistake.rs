//! One item that a system got wrong, with all that the report shows of it.

use serde::Serialize;

use super::marks::{Case, Segment, mark_leaves, mark_sentences};
use super::miss::{Miss, MissKind};
use crate::data::Item;
use crate::data::TreeNode;
use crate::eval::ties::winners;
use crate::{Explanation, Result};

const SHOWN_REASONS: usize = 8;

#[derive(Serialize)]
pub(super) struct Mistake {
    item: String,
    kind: MissKind,
    candidates: usize,
    /// How many candidates have the best score.
    tied: usize,
    best_score: Option<f64>,
    gold_place: Option<usize>,
    /// How far gold is behind.
    margin: Option<f64>,
    same_words: bool,
    trees_differ: bool,
    /// Shown beside the oracle of an n-best list.
    reference: Option<String>,
    /// The gold candidate, or else the reference.
    gold: Option<Side>,
    chosen: Option<Side>,
    pub right_systems: Vec<usize>,
    is_explained: bool,
    /// If none does, the reasons are the strongest features that the two candidates share.
    features_differ: bool,
    reasons: Vec<Reason>,
    other_reasons: usize,
    other_effect: f64,
}

#[derive(Serialize)]
struct Side {
    caption: &'static str,
    segments: Vec<Segment>,
    /// In pre-order: depth, label, word, and whether the word differs.
    tree: Vec<(usize, String, Option<String>, bool)>,
}

#[derive(Serialize)]
struct Reason {
    feature: String,
    /// In the gold candidate and in the chosen one.
    values: [f64; 2],
    /// What it adds to the chosen candidate's lead.
    effect: f64,
}

/// A candidate or a reference, before it is compared with the other side.
struct Answer {
    caption: &'static str,
    sentence: String,
    /// No system chose the case of a reference, or of the words in a derivation.
    case: Case,
    tree: Vec<TreeNode>,
}

impl Mistake {
    pub fn new(item: &Item, scores: &[f64], miss: Miss) -> Result<Self> {
        let gold_caption = if item.is_nbest { "oracle" } else { "gold" };
        let gold = match miss.gold {
            Some(index) => Some(Answer::of_candidate(gold_caption, item, index)?),
            None => item.references.first().map(|text| Answer::of_reference(text)),
        };
        let caption = if miss.kind == MissKind::Tie { "tied" } else { "chosen" };
        let chosen = miss.chosen.map(|index| Answer::of_candidate(caption, item, index));
        let chosen = chosen.transpose()?;
        let both = gold.as_ref().zip(chosen.as_ref());

        let best_score = miss.chosen.map(|index| scores[index]);
        let gold_score = miss.gold.map(|index| scores[index]);
        let place = |own: f64| 1 + scores.iter().filter(|&&score| score > own).count();
        let [gold_side, chosen_side] = match both {
            Some((gold, chosen)) => compare([gold, chosen]).map(Some),
            None => [&gold, &chosen].map(|answer| answer.as_ref().map(Answer::unmarked)),
        };
        Ok(Self {
            item: item.id.to_string(),
            kind: miss.kind,
            candidates: item.candidates.len(),
            tied: winners(scores).len(),
            best_score,
            gold_place: gold_score.map(place),
            margin: best_score.zip(gold_score).map(|(best, gold)| best - gold),
            same_words: both.is_some_and(|(gold, chosen)| {
                gold.sentence.split_whitespace().eq(chosen.sentence.split_whitespace())
            }),
            trees_differ: both.is_some_and(|(gold, chosen)| {
                !gold.tree.is_empty() && !chosen.tree.is_empty() && gold.tree != chosen.tree
            }),
            reference: item
                .references
                .first()
                .filter(|_| item.is_nbest && miss.gold.is_some())
                .cloned(),
            gold: gold_side,
            chosen: chosen_side,
            right_systems: Vec::new(),
            is_explained: false,
            features_differ: false,
            reasons: Vec::new(),
            other_reasons: 0,
            other_effect: 0.0,
        })
    }

    pub fn explain(&mut self, gold: &Explanation, chosen: &Explanation) {
        let reason = |feature: &str, effect: f64| {
            let values = [gold, chosen].map(|side| {
                let own = side.features.iter().find(|own| own.name == feature);
                own.map_or(0.0, |own| own.value)
            });
            Reason { feature: feature.to_owned(), values, effect }
        };
        let differences = chosen.differences(gold).features;
        self.is_explained = true;
        self.features_differ = !differences.is_empty();
        if self.features_differ {
            let (shown, others) = differences.split_at(differences.len().min(SHOWN_REASONS));
            self.reasons = shown.iter().map(|it| reason(&it.name, it.contribution)).collect();
            self.other_reasons = others.len();
            self.other_effect = others.iter().map(|it| it.contribution).sum();
        } else {
            let shared = gold.features.iter().take(SHOWN_REASONS);
            self.reasons = shared.map(|it| reason(&it.name, 0.0)).collect();
        }
    }
}

impl Answer {
    fn of_candidate(caption: &'static str, item: &Item, index: usize) -> Result<Self> {
        let tree = outline(item, index)?;
        let string = item.candidates[index].string.clone();
        let case = if string.is_some() { Case::Counts } else { Case::Ignored };
        let sentence = string.unwrap_or_else(|| leaves(&tree).join(" "));
        Ok(Self { caption, sentence, case, tree })
    }

    fn of_reference(text: &str) -> Self {
        Self {
            caption: "reference",
            sentence: text.to_owned(),
            case: Case::Ignored,
            tree: Vec::new(),
        }
    }

    /// The tree's words, or else the sentence's.
    fn words(&self) -> Vec<&str> {
        if self.tree.is_empty() { vec![&self.sentence] } else { leaves(&self.tree) }
    }

    fn unmarked(&self) -> Side {
        let [side, _] = compare([self, self]);
        side
    }

    fn marked(&self, segments: Vec<Segment>, leaves_differ: &[bool]) -> Side {
        let mut leaves_differ = leaves_differ.iter();
        let mut tree = Vec::new();
        for node in &self.tree {
            let differs = node.word.is_some() && leaves_differ.next() == Some(&true);
            tree.push((node.depth, node.label.clone(), node.word.clone(), differs));
        }
        Side { caption: self.caption, segments, tree }
    }
}

fn compare([gold, chosen]: [&Answer; 2]) -> [Side; 2] {
    let case = if gold.case == chosen.case { gold.case } else { Case::Ignored };
    let [gold_segments, chosen_segments] = mark_sentences([&gold.sentence, &chosen.sentence], case);
    let [gold_leaves, chosen_leaves] = mark_leaves([&gold.words(), &chosen.words()]);
    [gold.marked(gold_segments, &gold_leaves), chosen.marked(chosen_segments, &chosen_leaves)]
}

fn leaves(tree: &[TreeNode]) -> Vec<&str> {
    tree.iter().filter_map(|node| node.word.as_deref()).collect()
}

fn outline(item: &Item, index: usize) -> Result<Vec<TreeNode>> {
    let Some(structure) = &item.candidates[index].structure else { return Ok(Vec::new()) };
    let nodes = crate::kinds::outline(structure);
    nodes.map_err(|error| item.locate(error.in_candidate(index)))
}
