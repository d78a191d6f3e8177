//! LFG models of format version 1, whose settings are stored by position.

use serde_json::json;

use crate::common::{json_lines, project, run};

fn scores(model: &str) -> serde_json::Value {
    let model = project(&format!("tests/xle/version1/{model}"));
    let ranked = run(&["rank", &project("examples/binoculars.pl"), "--model", &model, "--json"]);
    json_lines(&ranked.out)[0]["scores"].clone()
}

#[test]
fn a_trained_model_gives_the_scores_that_its_own_release_gave() {
    assert_eq!(scores("trained.model"), json!([-1.3693361271895335, 1.4788830173646983]));
}

#[test]
fn an_imported_model_keeps_its_grammar_and_its_properties_with_lists() {
    let in_both = 4.0 * 3.0 + 16.0 + 512.0;
    let on_the_noun = 1.0 + 2.0 + 32.0 * 4.0;
    let on_the_verb = 32.0 + 256.0 - 1024.0;
    assert_eq!(scores("imported.model"), json!([in_both + on_the_noun, in_both + on_the_verb]));
}
