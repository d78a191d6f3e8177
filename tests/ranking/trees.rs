//! Bracketed trees as a candidate's structure.

use realrank::{Candidate, Ranker, Structure};
use serde_json::json;

use crate::common::{Scratch, fails, json_lines, run, run_on};
use crate::fixtures::*;

const TREE: &str = "(S (noun Dogs) (verb bark))";

fn of_tree(tree: &str) -> Candidate<'_> {
    Candidate::default().structure(Structure::Tree(tree))
}

#[test]
fn a_tree_scores_as_the_derivation_with_its_labels_and_its_words_as_the_string() {
    let model = import(MEM).unwrap();
    let ranker = Ranker::builder().model(model).lm(lm(ARPA)).lm_weight(1.0).build().unwrap();
    let list = [of_tree(TREE), Candidate::with_derivation("Dogs bark", DOGS_BARK)];
    let ranking = ranker.rank(&list).unwrap();
    assert_eq!(ranking.scores[0], ranking.scores[1]);
    let both = ranker.explain(&list, &[0, 1]).unwrap();
    assert!(both[0].features.len() == 4 && both[0] == both[1], "{both:?}");
    let broken = [list[1], of_tree("(S (noun Dogs)")];
    assert_fails(ranker.rank(&broken), "candidate 1, byte 14: broken tree");
}

#[test]
fn json_lines_check_a_tree_and_keep_it_as_it_is() {
    let item = json!({"candidates": [{"tree": TREE}, {"tree": TREE, "string": "Dogs bark."}]});
    let converted = json_lines(&run_on(&["convert"], item.to_string()).out);
    assert_eq!(converted[0]["candidates"], item["candidates"]);

    let scratch = Scratch::new();
    let broken = json!({"id": "one", "candidates": [{"string": "a", "tree": "(S a"}]});
    let broken = scratch.write("broken.jsonl", broken.to_string());
    fails(&["rank", &broken], &["broken.jsonl, line 1, item one, candidate 0, byte 4"]);
}

#[test]
fn a_tree_beside_a_derivation_is_the_users_own_key() {
    let scratch = Scratch::new();
    let model = scratch.write("model", "1 1 (0) s dog_n1 bark_v1");
    let (tree, derivation) = (r#""tree": "(\"S\"""#, format!(r#""derivation": {DOGS_BARK:?}"#));
    for keys in [format!("{tree}, {derivation}"), format!("{derivation}, {tree}")] {
        let items = scratch.write("items.jsonl", format!(r#"{{"candidates": [{{{keys}}}]}}"#));
        let ranked = json_lines(&run(&["rank", &items, "--json", "--model", &model]).out);
        assert_eq!(ranked[0]["scores"], json!([1.0]));
        let converted = json_lines(&run(&["convert", &items]).out);
        assert_eq!(
            converted[0]["candidates"][0],
            json!({"derivation": DOGS_BARK, "tree": "(\"S\""})
        );
    }
}

#[test]
fn a_tree_s_words_are_counted_apart_and_printed_together() {
    let (tree, words) = ("(S (N Owls) (V do) (Neg n't) (V bark) (. .))", "Owls do n't bark .");
    let alone = json!({"candidates": [{"tree": tree}]});
    let spelt = json!({"candidates": [{"tree": tree, "string": words}]});
    let items = format!("{alone}\n{spelt}\n");
    assert_eq!(run_on(&["rank", "--best"], &items).out, format!("Owls don't bark.\n{words}\n"));
    let ranked = json_lines(&run_on(&["rank", "--json"], &items).out);
    assert_eq!(ranked[0]["scores"], ranked[1]["scores"]);
}
