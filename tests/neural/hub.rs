//! Models by name.

use crate::neural_hub::resolve;
use crate::oracle::assert_matches_transformers;

#[test]
#[ignore = "needs a download"]
fn smollm2_matches_transformers() {
    let name = "HuggingFaceTB/SmolLM2-135M";
    assert_matches_transformers(&resolve(name).unwrap(), name);
}
