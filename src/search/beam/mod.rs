//! Beam search through a forest by a neural language model, and the first stage if there is one.
//!
//! It only proposes strings. They are then scored as a list, so no estimate here reaches a score.

mod reader;

use std::collections::BTreeMap;
use std::rc::Rc;

use super::budget::Budget;
use super::scoring::Scoring;
use crate::base::Stop;
use crate::data::forest::{Choice, Joints};
use crate::features::PrefixScorer;
use crate::{Forest, Result};
use reader::{Prefix, Reader, Whole};

/// A round extends the prefixes that are at most this many bytes ahead of the last.
const STRIDE: usize = 8;
/// A prefix yields to a better one at the same place once the nats between them, times the bytes in
/// which they end alike, pass this. What follows could hardly tell them apart any more.
const SETTLED: f64 = 100.0;
/// A rival is forgotten after this much more text, all of which would be computed again for it.
const RIVAL_BYTES: usize = 400;
/// A byte's share of a token's keys and values takes about as much memory as this many steps.
const STEPS_PER_BYTE: usize = 50;

/// A search that has not begun.
pub(crate) struct Beam<'a> {
    pub(crate) first_stage: Scoring<'a>,
    pub(crate) neural: &'a mut dyn PrefixScorer,
    pub(crate) neural_weight: f64,
    /// How many prefixes it keeps, and how many strings it proposes.
    pub(crate) width: usize,
}

#[derive(Default)]
struct Hypothesis {
    prefix: Prefix,
    ln_prob: f64,
    /// The score that its best string is expected to have.
    promise: f64,
    /// The nearest of the prefixes that have yielded to it or its ancestors.
    rivals: Vec<Rival>,
}

/// Other text for the start of a hypothesis.
#[derive(Clone)]
struct Rival {
    text: Rc<str>,
    replaced_bytes: usize,
    gap: f64,
}

type Key = (String, Joints);

impl Beam<'_> {
    /// The best tree of each string that it proposes.
    pub(crate) fn search(
        mut self,
        forest: &Forest,
        limit: u64,
        stop: Stop,
    ) -> Result<Vec<Vec<Choice>>> {
        let mut budget = Budget::new(limit, stop);
        let (chart, best) = self.first_stage.chart_of(forest, &mut budget)?;
        let mut reader = Reader::new(forest, chart, best, budget);
        let strings = self.best_strings(&mut reader)?;
        best_trees(&mut reader, &strings)
    }

    fn best_strings(&mut self, reader: &mut Reader<'_>) -> Result<Vec<String>> {
        let (mut beam, mut ended) = (vec![Hypothesis::default()], Vec::new());
        let bytes_left = |hypothesis: &Hypothesis| hypothesis.prefix.outlook.bytes_left;
        while let Some(most_left) = beam.iter().map(bytes_left).max() {
            let mut extended = BTreeMap::<Key, Hypothesis>::new();
            for hypothesis in beam.extract_if(.., |it| bytes_left(it) + STRIDE >= most_left) {
                let (longer, whole) = reader.read_on(&hypothesis.prefix)?;
                if let Some(whole) = whole {
                    self.add_ended(&mut ended, &hypothesis, whole);
                }
                for prefix in longer {
                    let added = prefix.text.len() - hypothesis.prefix.text.len();
                    reader.budget.spend(STEPS_PER_BYTE * added)?;
                    let merged = extended.entry(key_of(&prefix)).or_default();
                    merged.prefix.merge(prefix);
                    let length = merged.prefix.text.len();
                    merged.rivals.clone_from(&hypothesis.rivals);
                    merged.rivals.retain(|rival| length <= rival.replaced_bytes + RIVAL_BYTES);
                }
            }
            let texts = Vec::from_iter(extended.keys().map(|(text, _)| text.as_str()));
            let ln_probs = self.neural.ln_probs(&texts)?;
            let scored = extended.into_values().zip(ln_probs);
            beam.extend(scored.map(|(hypothesis, ln_prob)| Hypothesis { ln_prob, ..hypothesis }));
            beam = self.pruned(beam);
        }
        Ok(ended.into_iter().map(|(_, string)| string).collect())
    }

    /// A score per word is taken per byte here, since the words to come are not counted yet.
    fn score(&self, first_stage: f64, ln_prob: f64, bytes: usize) -> f64 {
        let sum = first_stage + self.neural_weight * ln_prob;
        if self.first_stage.per_word { sum / bytes.max(1) as f64 } else { sum }
    }

    fn pruned(&self, mut all: Vec<Hypothesis>) -> Vec<Hypothesis> {
        // The text to come is expected to cost as much a byte as the text so far.
        let bytes: usize = all.iter().map(|it| it.prefix.text.len()).sum();
        let per_byte = all.iter().map(|it| it.ln_prob).sum::<f64>() / bytes.max(1) as f64;
        for Hypothesis { prefix: Prefix { text, outlook, .. }, ln_prob, promise, .. } in &mut all {
            let expected = *ln_prob + per_byte * outlook.bytes_left as f64;
            *promise = self.score(outlook.score, expected, text.len() + outlook.bytes_left);
        }
        all.sort_by(|one, other| other.promise.total_cmp(&one.promise));
        let mut kept: Vec<Hypothesis> = Vec::new();
        for next in all {
            match kept.iter().position(|better| self.has_settled(better, &next)) {
                Some(better) => kept[better].add_rival(next, self.width),
                None if kept.len() < self.width => kept.push(next),
                None => {}
            }
        }
        kept
    }

    fn has_settled(&self, better: &Hypothesis, worse: &Hypothesis) -> bool {
        let (one, other) = (&better.prefix, &worse.prefix);
        let from_the_end = one.text.bytes().rev().zip(other.text.bytes().rev());
        let alike = from_the_end.take_while(|(one, other)| one == other).count();
        let mut gap = better.promise - worse.promise;
        if self.first_stage.per_word {
            gap *= (one.text.len() + one.outlook.bytes_left) as f64;
        }
        gap * alike as f64 > SETTLED * self.neural_weight.abs() && one.is_level_with(other)
    }

    /// Keeps the best different strings. Those of the rivals come back with the same ending.
    fn add_ended(&self, ended: &mut Vec<(f64, String)>, hypothesis: &Hypothesis, whole: Whole) {
        let text = &hypothesis.prefix.text;
        let score = self.score(whole.sum, hypothesis.ln_prob, text.len());
        let of_rival =
            |it: &Rival| (score - it.gap, [&it.text, &text[it.replaced_bytes..]].concat());
        for (score, string) in hypothesis.rivals.iter().map(of_rival).chain([(score, text.clone())])
        {
            match ended.iter_mut().find(|(_, known)| *known == string) {
                Some((known, _)) => *known = score.max(*known),
                None => ended.push((score, string)),
            }
        }
        ended.sort_by(|one, other| other.0.total_cmp(&one.0));
        ended.truncate(self.width);
    }
}

impl Hypothesis {
    fn add_rival(&mut self, worse: Self, most: usize) {
        let (replaced_bytes, gap) = (self.prefix.text.len(), self.promise - worse.promise);
        let place = self.rivals.partition_point(|rival| rival.gap <= gap);
        self.rivals.insert(place, Rival { text: worse.prefix.text.into(), replaced_bytes, gap });
        self.rivals.truncate(most);
    }
}

/// Parses the `strings`, since the beam may have found one by another tree than its best. A rival's
/// string that the forest does not have gives none.
fn best_trees(reader: &mut Reader<'_>, strings: &[String]) -> Result<Vec<Vec<Choice>>> {
    let mut best = BTreeMap::<String, Whole>::new();
    // A text comes before those that start with it, so all its trees are merged by its turn.
    let mut open = BTreeMap::from([(Key::default(), Prefix::default())]);
    while let Some((_, prefix)) = open.pop_first() {
        let (longer, whole) = reader.read_on(&prefix)?;
        if let Some(whole) = whole.filter(|_| strings.contains(&prefix.text)) {
            let kept = best.entry(prefix.text).or_insert(whole);
            *kept = if whole.score > kept.score { whole } else { *kept };
        }
        for prefix in longer {
            if strings.iter().any(|string| string.starts_with(&prefix.text)) {
                open.entry(key_of(&prefix)).or_default().merge(prefix);
            }
        }
    }
    Ok(best.into_values().map(|whole| reader.choices(whole)).collect())
}

fn key_of(prefix: &Prefix) -> Key {
    (prefix.text.clone(), prefix.joints)
}
