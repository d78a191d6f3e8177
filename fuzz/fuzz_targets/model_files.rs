//! A damaged model file, opened and used.
#![no_main]

use realrank::Model;
use realrank_fuzz::binary::{add_seed, repaired};
use realrank_fuzz::fixtures::{DERIVATION_WEIGHTS, LFG_WEIGHTS, import};

fn add_seeds() {
    for (name, weights) in [("derivation", DERIVATION_WEIGHTS), ("lfg", LFG_WEIGHTS)] {
        add_seed(name, |path| import(weights.as_bytes(), false)?.save(path));
    }
}

libfuzzer_sys::fuzz_target!(init: add_seeds(), |input: &[u8]| {
    let Ok(model) = Model::from_bytes(&repaired(input)) else { return };
    model.verify().unwrap();
    realrank_fuzz::ranking::use_model(&model);
    drop((model.export_weights(&mut Vec::new()), model.export_mem(&mut Vec::new())));
});
