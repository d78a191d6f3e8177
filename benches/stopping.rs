//! How late a call returns after its deadline, at worst, wherever in the work that falls.
//!
//! Usage: `cargo bench --bench stopping -- [NEURAL_MODEL_FOLDER]`

use std::time::{Duration, Instant};

use realrank::formats::items::{ItemSource, PendingItems};
use realrank::formats::packing::Packing;
use realrank::lfg::packed_string;
use realrank::limits::MAX_CANDIDATES;
use realrank::{Candidate, ErrorKind, Ranker, Ranking, Result};

const DEADLINES: u32 = 12;
/// Longer work is measured this far.
const LONGEST: Duration = Duration::from_secs(6);

fn main() -> Result<()> {
    let read = |name: &str| {
        let paths = vec![format!("{}/../shared/data/{name}", env!("CARGO_MANIFEST_DIR")).into()];
        PendingItems::open(ItemSource { paths, ..ItemSource::default() })
    };
    let items = read("erg-generation/test.jsonl.xz")?.map(|item| item?.parse());
    let items = items.collect::<Result<Vec<_>>>()?;
    let real = items.iter().flat_map(|item| item.borrowed());
    let trees = Vec::from_iter(real.cycle().take(MAX_CANDIDATES));
    let numbered = |(number, it): (_, &Candidate<'_>)| format!("{} {number}", it.string.unwrap());
    let different = Vec::from_iter(trees.iter().enumerate().map(numbered));
    let strings = Vec::from_iter(different.iter().map(|string| Candidate::from_string(string)));
    let starter = Ranker::builder().starter().build()?;

    println!("| Work | ms without a deadline | ms late, at most |\n|---|---|---|");
    measure("a million derivations", &starter, |ranker| ranker.rank(&trees));
    measure("a million strings", &starter, |ranker| ranker.rank(&strings));
    for item in read("forests/huge.jsonl.xz")? {
        let Some(Packing::Forest(forest)) = item?.parse_packed()?.packing else { continue };
        let name = format!("the best 10,000 of {} trees", forest.tree_count());
        measure(&name, &starter, |ranker| ranker.best(&forest, 10_000));
    }
    let words = Vec::from_iter((0..150).map(|number| format!("w{number}"))).join(" | ");
    for (name, packed) in [
        ("to the search limit, without spaces", "{a|b}".repeat(60)),
        ("to the search limit, with wide nodes", format!("{{ {words} }} ").repeat(8)),
    ] {
        let forest = packed_string::forest(&packed)?;
        measure(name, &starter, |ranker| ranker.best(&forest, 10));
    }
    if let Some(folder) = std::env::args().skip(1).find(|argument| argument != "--bench") {
        let alone = Ranker::builder().option("neural", folder)?;
        let cascade = alone.clone().starter().build()?;
        measure("a million strings, starter and neural model", &cascade, |it| it.rank(&strings));
        let alone = alone.build()?;
        measure("a million strings, neural model alone", &alone, |it| it.rank(&strings));
        measure("1,000 strings, neural model alone", &alone, |it| it.rank(&strings[..1000]));
    }
    Ok(())
}

fn measure(name: &str, ranker: &Ranker, work: impl Fn(&Ranker) -> Result<Ranking>) {
    let timed = |allowed: Duration| {
        let start = Instant::now();
        let outcome = work(&ranker.with_deadline(start + allowed));
        (start.elapsed(), outcome.is_err_and(|error| error.kind() == ErrorKind::TimedOut))
    };
    let (whole, is_longer) = timed(LONGEST);
    let deadlines = (0..DEADLINES).map(|step| whole * (2 * step + 1) / (2 * DEADLINES));
    let latest = deadlines.map(|allowed| timed(allowed).0.saturating_sub(allowed)).max();
    let [whole, latest] = [whole, latest.unwrap_or_default()].map(|it| it.as_secs_f64() * 1e3);
    println!("| {name} | {}{whole:.0} | {latest:.1} |", if is_longer { "over " } else { "" });
}
