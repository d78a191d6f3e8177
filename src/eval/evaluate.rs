//! From systems and items to results, in one pass.

use super::evaluation::Evaluation;
use super::leaks::LeakCheck;
use super::measured::MeasuredItem;
use super::options::EvaluationOptions;
use super::report::Report;
use super::results::{ItemResult, Results};
use super::searched::{LISTED_TREES, MAX_UNPACKED_TREES};
use super::summary::Summary;
use super::systems::{ScoredItem, Systems};
use crate::formats::packing::{PackedItem, Packing};
use crate::{Result, Warning, WarningKind};

/// Measures `systems` on the item that `to_item` makes of each of `inputs`, and tests each pair.
/// `to_item` is called on any thread, and may report progress or end the work with an error.
pub fn evaluate<Input, Read: Into<PackedItem>>(
    systems: &Systems,
    inputs: impl Iterator<Item = Input> + Send,
    to_item: impl Fn(Input) -> Result<Read> + Sync,
    options: &EvaluationOptions,
) -> Result<Results> {
    let (names, top, stop) = (systems.names(), options.checked_top()?, &options.stop);
    let mut evaluation = Evaluation::new(names.clone(), options.ties, top);
    let mut report = options.report.then(|| Report::new(names.clone()));
    let (mut items, mut searched) = (Vec::new(), 0);
    let mut leak_check = LeakCheck::new(systems.given_lms());
    // The report explains gold's score wherever that lies, and other systems score a whole list.
    let may_search = systems.are_rankers() && !options.report;
    let ready = |input| {
        let read: PackedItem = to_item(input)?.into();
        let is_small = matches!(&read.packing, Some(Packing::Forest(it)) if it.tree_count() <= MAX_UNPACKED_TREES);
        if may_search && !is_small { read.ready(stop) } else { read.ready_as_list(stop) }
    };
    let measure = |scored: &ScoredItem<'_>| {
        let mut measured = MeasuredItem::new(&scored.item, stop)?;
        if let Some(count) = scored.searched_trees {
            (measured.candidates, measured.is_searched) = (count as usize, true);
        }
        Ok(measured)
    };
    let add = |scored: &ScoredItem<'_>, measured: MeasuredItem| {
        stop.check()?;
        leak_check.add(&scored.item);
        searched += usize::from(measured.is_searched);
        evaluation.add(&measured, &scored.scores);
        if options.per_item {
            for (system, (name, scores)) in names.iter().zip(&scored.scores).enumerate() {
                let figures = evaluation.latest_figures(system);
                items.push(ItemResult::new(
                    &scored.item,
                    measured.candidates,
                    name,
                    scores,
                    figures,
                ));
            }
        }
        let Some(report) = &mut report else { return Ok(()) };
        report.add_item(&scored.item, &scored.scores, |system, indices| {
            scored.explain(system, indices)
        })
    };
    let mut warnings = systems.score(inputs, ready, options, measure, add)?;
    leak_check.finish(stop)?;
    let mut comparison = evaluation.compare(options.measure)?;
    for (system, summary) in comparison.systems.iter_mut().enumerate() {
        summary.keeps_order = systems.keeps_order(system);
        if let Some(report) = &mut report {
            report.set_features(system, systems.features(system));
        }
    }
    let doubts = [missing_gold(&comparison.systems[0].overall), sampled_baselines(searched)];
    warnings.extend(doubts.iter().flatten().map(|doubt| Warning::new(WarningKind::Job, doubt)));
    Ok(Results { comparison, cross_validation: None, items, warnings, report })
}

fn sampled_baselines(searched: usize) -> Option<String> {
    (searched > 0).then(|| {
        format!("large forests that were searched, and whose baselines are estimated from {LISTED_TREES} random trees: {searched}")
    })
}

fn missing_gold(summary: &Summary) -> Option<String> {
    let (missing, items) = (summary.items_without_gold, summary.items);
    let remedy = if missing == items { "; `realrank treebank label` marks gold" } else { "" };
    (missing > 0 && summary.first_choice.is_none()).then(|| {
        format!("{missing} of {items} items have no gold candidate and count as misses{remedy}")
    })
}
