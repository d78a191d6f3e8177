//! The HTML report: one self-contained page of figures, features and errors.

mod curve;
mod marks;
mod miss;
mod mistake;

use std::collections::BTreeMap;

use minijinja::context;
use minijinja::value::Serde;
use serde::Serialize;

use self::curve::Plot;
use self::miss::{Miss, MissKind, right_candidates};
use self::mistake::Mistake;
use crate::data::Item;
use crate::eval::page::Page;
use crate::eval::summary::{Comparison, CrossValidation};
use crate::eval::verdict::SIGNIFICANCE_LEVEL;
use crate::{Explanation, Result};

/// Per system. More would make the page slow to open, and nobody reads so many.
const SHOWN_MISTAKES: usize = 500;
/// Per system and sign.
const SHOWN_FEATURES: usize = 10;

const PAGE: Page = Page {
    template: include_str!("report.html"),
    includes: &[
        ("report.css", include_str!("report.css")),
        ("result.html", include_str!("result.html")),
        ("curve.html", include_str!("curve.html")),
        ("errors.html", include_str!("errors.html")),
    ],
    scripts: &[
        include_str!("compare-trees.js"),
        include_str!("draw-tree.js"),
        include_str!("trees.js"),
        include_str!("search.js"),
    ],
};

/// Collects what the report shows beyond the figures.
pub(super) struct Report {
    systems: Vec<SystemSection>,
}

#[derive(Default, Serialize)]
struct SystemSection {
    name: String,
    /// Whether it is the decoder by another name: it has left each n-best list as it was.
    is_decoder: bool,
    rewards: Vec<(String, f64)>,
    penalties: Vec<(String, f64)>,
    mistakes: Vec<Mistake>,
    mistake_count: usize,
    counts_by_kind: BTreeMap<MissKind, usize>,
}

impl Report {
    /// An empty report on the systems with these names.
    pub fn new(names: Vec<String>) -> Self {
        Self {
            systems: names
                .into_iter()
                .map(|name| SystemSection { name, is_decoder: true, ..SystemSection::default() })
                .collect(),
        }
    }

    /// Shows the largest of the weights in a system's model, by their features' names.
    pub fn set_features(&mut self, system: usize, mut features: Vec<(&str, f64)>) {
        features.sort_by(|a, b| b.1.abs().total_cmp(&a.1.abs()).then_with(|| a.0.cmp(b.0)));
        let strongest = |sign: f64| {
            let signed = features.iter().filter(|(_, weight)| sign * weight > 0.0);
            signed.take(SHOWN_FEATURES).map(|&(name, weight)| (name.to_owned(), weight)).collect()
        };
        self.systems[system].rewards = strongest(1.0);
        self.systems[system].penalties = strongest(-1.0);
    }

    /// Notes which systems get `item` wrong, given the `scores` of each. `explain` takes the indices
    /// of a system and of some candidates, and gives nothing if the system has only scores.
    pub fn add_item(
        &mut self,
        item: &Item,
        scores: &[Vec<f64>],
        explain: impl Fn(usize, &[usize]) -> Result<Vec<Explanation>>,
    ) -> Result<()> {
        let right = right_candidates(item);
        let misses: Vec<_> = scores.iter().map(|scores| Miss::find(item, &right, scores)).collect();
        for (index, system) in self.systems.iter_mut().enumerate() {
            system.is_decoder &= item.is_nbest && keeps_order(item, &scores[index]);
            let Some(miss) = misses[index] else { continue };
            system.mistake_count += 1;
            *system.counts_by_kind.entry(miss.kind).or_default() += 1;
            if system.mistake_count > SHOWN_MISTAKES {
                continue;
            }
            let mut mistake = Mistake::new(item, &scores[index], miss)?;
            mistake.right_systems = (0..misses.len()).filter(|&it| misses[it].is_none()).collect();
            if let Some((gold, chosen)) = miss.gold.zip(miss.chosen)
                && let [gold, chosen] = &explain(index, &[gold, chosen])?[..]
            {
                mistake.explain(gold, chosen);
            }
            system.mistakes.push(mistake);
        }
        Ok(())
    }

    /// The page, for the `comparison` of the same systems on the same items.
    pub fn html(
        &self,
        title: &str,
        comparison: &Comparison,
        cross_validation: Option<&CrossValidation>,
    ) -> Result<String> {
        let named = comparison.informative_measures.iter().map(|it| (it, it.to_string()));
        let mut features =
            self.systems.iter().flat_map(|it| it.rewards.iter().chain(&it.penalties));
        let curve =
            cross_validation.and_then(|it| Plot::new(&it.learning_curve, comparison.measure));
        let values = context! {
            has_numbered_features => features.any(|(name, _)| name.starts_with("1 (")),
            title,
            significance_level => SIGNIFICANCE_LEVEL,
            comparison => Serde(comparison),
            cross_validation => Serde(cross_validation),
            curve => Serde(curve),
            main_name => comparison.measure.to_string(),
            measures => Serde(named.collect::<Vec<_>>()),
            scale => axis_end(comparison),
            systems => Serde(&self.systems),
        };
        PAGE.render(values)
    }
}

/// Whether `scores` fall along the list, except where the decoder's own totals tie or rise.
fn keeps_order(item: &Item, scores: &[f64]) -> bool {
    let base = |index: usize| item.candidates[index].base;
    (1..scores.len()).all(|next| {
        let (earlier, later) = (scores[next - 1], scores[next]);
        earlier > later || earlier.partial_cmp(&later) == base(next - 1).partial_cmp(&base(next))
    })
}

/// A round number that no bar or interval passes. On a scale to 100, BLEU's bars would be specks.
fn axis_end(comparison: &Comparison) -> u32 {
    let measure = comparison.measure;
    let summaries = comparison
        .systems
        .iter()
        .flat_map(|system| system.bins.iter().map(|bin| &bin.summary).chain([&system.overall]));
    let ends = summaries.flat_map(|summary| {
        [summary.upper_bound.get(&measure), summary.intervals.get(&measure).map(|[_, high]| high)]
    });
    let highest = ends.flatten().fold(1.0, |highest: f64, &end| highest.max(end));
    (20 * (highest / 20.0).ceil() as u32).min(100)
}
