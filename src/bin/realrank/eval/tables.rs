//! The tables that `eval` and `compare` print, as lines of tab-separated cells.

use std::iter::once;

use realrank::eval::{Comparison, Figures, Measure, Summary, SystemSummary, format_p_value};

use crate::console::printable;

/// One system: a row per measure, then per bin, then per relation.
pub fn of_one(comparison: &Comparison) -> Vec<String> {
    let system = &comparison.systems[0];
    let heading = |first: String| {
        let bounds = match system.overall.first_choice {
            Some(_) => "first choice\trandom\toracle",
            None => "random\tupper bound",
        };
        format!("{first}\t95% interval\t{bounds}\terror reduction")
    };
    let measures = comparison.informative_measures.iter();
    let by_measure = measures.map(|&it| format!("{it}\t{}", cells(&system.overall, it)));
    let by_bin = system.bins.iter().map(|it| {
        format!("{}\t{}\t{}", it.bin, it.summary.items, cells(&it.summary, comparison.measure))
    });
    let mut tables = vec![
        size(&system.overall),
        table(heading("measure\tresult".to_owned()), by_measure),
        table(heading(format!("candidates\titems\t{}", comparison.measure)), by_bin),
    ];
    tables.extend((!system.relations.is_empty()).then(|| relations(system)));
    tables
}

/// Several systems: a row per system, then per pair.
pub fn of_several(comparison: &Comparison) -> Vec<String> {
    let main = comparison.measure;
    let others = || comparison.informative_measures.iter().filter(move |&&measure| measure != main);
    let row = |name: &str, figures: &Figures, interval: String| {
        let rest: String = others().map(|it| format!("\t{}", figure(figures.get(it)))).collect();
        format!("{}\t{}\t{interval}{rest}", printable(name), figure(figures.get(&main)))
    };
    let items = &comparison.systems[0].overall;
    let mut rows = vec![row("random", &items.random, String::new())];
    rows.extend(items.first_choice.iter().map(|it| row("first choice", it, String::new())));
    for SystemSummary { name, overall, .. } in &comparison.systems {
        rows.push(row(name, &overall.figures, interval(overall, main)));
    }
    let best = if items.first_choice.is_some() { "oracle" } else { "upper bound" };
    rows.push(row(best, &items.upper_bound, String::new()));
    let names: String = others().map(|measure| format!("\t{}", short_name(*measure))).collect();
    let systems = table(format!("system\t{main}\t95% interval{names}"), rows.into_iter());
    vec![size(items), systems, pairs(comparison)]
}

/// In a row of headings, each top-5 measure follows the one that it extends.
fn short_name(measure: Measure) -> String {
    let name = measure.to_string();
    name.rsplit(", ").next().unwrap_or(&name).to_owned()
}

fn pairs(comparison: &Comparison) -> String {
    let heading =
        "system\tagainst\tdifference\titems better\titems worse\tsign test\tWilcoxon\tverdict";
    let rows = comparison.pairs.iter().map(|pair| {
        let [system, against] = [&pair.second, &pair.first].map(|name| printable(name));
        let counts = format!("{}\t{}", pair.second_better, pair.first_better);
        let tests = [pair.sign_test, pair.wilcoxon].map(format_p_value).join("\t");
        format!("{system}\t{against}\t{:+.2}\t{counts}\t{tests}\t{}", pair.difference, pair.verdict)
    });
    table(heading.to_owned(), rows)
}

fn relations(system: &SystemSummary) -> String {
    let heading = "relation\tgold triples\tprecision\trecall\tF-score\trandom\tupper bound\t\
                   error reduction";
    let rows = system.relations.iter().map(|it| {
        let figures = [it.precision, it.recall, it.f_score, it.random, it.upper_bound];
        let figures = figures.map(|value| figure(Some(&value))).join("\t");
        let reduction = figure(it.error_reduction.as_ref());
        format!("{}\t{:.0}\t{figures}\t{reduction}", printable(&it.relation), it.gold_triples)
    });
    table(heading.to_owned(), rows)
}

fn size(summary: &Summary) -> String {
    format!("{} items, {} candidates\n", summary.items, summary.candidates)
}

fn cells(summary: &Summary, measure: Measure) -> String {
    let baselines = [&summary.random, &summary.upper_bound, &summary.error_reduction];
    let baselines = summary.first_choice.iter().chain(baselines);
    let mut cells = vec![figure(summary.figures.get(&measure)), interval(summary, measure)];
    cells.extend(baselines.map(|figures| figure(figures.get(&measure))));
    cells.join("\t")
}

fn interval(summary: &Summary, measure: Measure) -> String {
    let interval = summary.intervals.get(&measure);
    interval.map_or("-".to_owned(), |[low, high]| format!("{low:.1} to {high:.1}"))
}

/// A number to two decimals, or a dash for none.
pub fn figure(value: Option<&f64>) -> String {
    value.map_or("-".to_owned(), |value| format!("{value:.2}"))
}

pub fn table(heading: String, rows: impl Iterator<Item = String>) -> String {
    once(heading).chain(rows).map(|row| row + "\n").collect()
}
