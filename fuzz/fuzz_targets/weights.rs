//! A `.mem` file or a list of weights: imported, used, exported and imported again.
#![no_main]

use realrank::Model;
use realrank_fuzz::fixtures::import;
use realrank_fuzz::ranking;

fn as_list(model: &Model) -> Vec<u8> {
    let mut list = Vec::new();
    model.export_weights(&mut list).unwrap();
    list
}

fn features(model: &Model) -> Vec<(&str, f64)> {
    model.features().collect()
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let Ok(model) = import(input, input.len().is_multiple_of(2)) else { return };
    ranking::use_model(&model);
    if model.features().next().is_none() {
        return;
    }
    let again = import(&as_list(&model), false).unwrap();
    assert_eq!(features(&again), features(&model));
    assert_eq!(again.templates(), model.templates());

    let mut mem = Vec::new();
    let has_features = |mem: &[u8]| mem.windows(5).any(|start| start == b"\n(0) ");
    if model.export_mem(&mut mem).is_ok() && has_features(&mem) {
        import(&mem, false).unwrap();
    }
});
