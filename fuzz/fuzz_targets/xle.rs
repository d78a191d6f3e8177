//! An XLE term: unpacked into readings, which are ranked with every template.
#![no_main]

use realrank::lfg::xle;
use realrank_fuzz::fixtures::LFG_RANKER;
use realrank_fuzz::ranking::{check_list, term};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let text = String::from_utf8_lossy(input);
    let Ok(readings) = xle::readings(&text) else {
        // A host hands terms straight to the ranker.
        return check_list(&LFG_RANKER, &[term("", &text)]);
    };
    let some = || readings.iter().take(3);
    for reading in some() {
        drop((xle::outline(&reading.term), xle::dependency_triples(&reading.term)));
    }
    let candidates: Vec<_> = some().map(|reading| term(&reading.string, &reading.term)).collect();
    check_list(&LFG_RANKER, &candidates);
});
