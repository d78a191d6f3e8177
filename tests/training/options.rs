use std::fs;

use crate::common::{assert_close, fails, project};
use crate::*;

fn on_hiking(scratch: &Scratch, name: &str, options: &[&str]) -> (String, String) {
    train(
        scratch,
        name,
        &[&[&project("examples/hiking.jsonl"), "--variance", "1"], options].concat(),
    )
}

#[test]
fn a_model_fits_its_items_and_is_the_same_at_any_thread_count() {
    let scratch = Scratch::new();
    let items = scratch.write(
        "items.jsonl",
        fs::read_to_string(project("examples/hiking.jsonl")).unwrap().repeat(3),
    );
    let with = |threads| {
        train(
            &scratch,
            threads,
            &[&items, "--folds", "2", "--features", "published", "--threads", threads],
        )
    };
    let ((one, notes), (many, _)) = (with("1"), with("5"));
    assert_eq!(fs::read(&one).unwrap(), fs::read(many).unwrap());
    assert!(
        notes.contains("2-fold cross-validation chose variance")
            && notes.contains("because it converged"),
        "{notes}"
    );
    assert!(exact_match(&[&items, "--model", &one]) > 95.0);
}

#[test]
fn word_forms_match_in_any_case_also_after_export() {
    let scratch = Scratch::new();
    let (model, _) = on_hiking(&scratch, "model", &["--features", "published"]);
    let (items, exported) = (project("examples/hiking.jsonl"), scratch.path("model.mem"));
    let lowered =
        scratch.write("lowered.jsonl", fs::read_to_string(&items).unwrap().to_lowercase());
    let notes = run(&["model", "export", &model, "-o", &exported]).notes;
    assert!(notes.contains("lower case") && notes.contains("--for ace"), "{notes}");
    let ranked = |items: &str, model: &str| run(&["rank", "--json", items, "--model", model]).out;
    assert_eq!(ranked(&items, &model), ranked(&lowered, &model));
    assert_eq!(ranked(&items, &model), ranked(&items, &exported));
}

#[test]
fn a_model_for_a_generator_has_only_what_it_applies() {
    let scratch = Scratch::new();
    let lkb = feature_names(&on_hiking(&scratch, "lkb", &["--for", "lkb"]).0);
    assert!(lkb.iter().all(|name| name.starts_with("1 (0) ")));
    assert!(lkb.iter().any(|name| name.ends_with("\"NIGHT.\"")));
    let ace = feature_names(&on_hiking(&scratch, "ace", &["--for", "ace"]).0);
    assert!(ace.iter().all(|name| name.starts_with("1 (") && !name.contains('"')));
    let deepest: Vec<_> = ace.iter().filter(|name| name.starts_with("1 (4)")).collect();
    assert!(!deepest.is_empty() && deepest.iter().all(|name| name.starts_with("1 (4) ^ ")));
}

#[test]
fn options_choose_the_templates_and_cut_offs() {
    let scratch = Scratch::new();
    let names = |options: &[&str]| feature_names(&on_hiking(&scratch, "model", options).0);
    let heads = |options: &[&str]| {
        let heads =
            names(options).into_iter().map(|name| name[..=name.find(')').unwrap()].to_owned());
        Vec::from_iter(heads.collect::<std::collections::BTreeSet<_>>()).join(" ")
    };
    let small = ["--features", "published", "--grandparenting", "0", "--ngram", "1"];
    assert_eq!(heads(&small), "1 (0) 10 (1 1) 11 (1 1)");
    assert_eq!(
        heads(
            &[&small[..], &["--by-entry", "--active-edges", "--constituent-weight", "1"]].concat()
        ),
        "1 (0) 10 (1 0) 11 (1 0) 2 (0) 5 (1 0)"
    );
    assert_eq!(
        heads(&["--features", "none", "--with", "local-trees", "--grandparenting", "1"]),
        "1 (0) 1 (1)"
    );
    let all = names(&small).len();
    assert!(names(&[&small[..], &["--min-items", "3"]].concat()).len() < all / 2);
    assert!(names(&[&small[..], &["--min-count", "9"]].concat()).len() < all / 2);
    assert!((1..=20).contains(&names(&["--max-features", "20", "--l1", "0.1"]).len()));
}

#[test]
fn a_list_of_weights_restores_a_trained_model() {
    let scratch = Scratch::new();
    let (items, lm) = (project("examples/hiking.jsonl"), project("tests/c_abi/v1/v1.lm"));
    let (model, list) =
        (on_hiking(&scratch, "model", &["--lm", &lm]).0, scratch.path("model.weights"));
    run(&["model", "export", &model, "-o", &list]);
    let ranked = |model: &str| run(&["rank", "--json", &items, "--model", model, "--lm", &lm]).out;
    assert_eq!(ranked(&model), ranked(&list));
}

#[test]
fn tune_has_a_row_for_each_point_of_the_grid_and_each_ablation() {
    let rows = |options: &[&str]| {
        let fixed = [
            "tune",
            &project("examples/hiking.jsonl"),
            "--json",
            "--folds",
            "2",
            "--features",
            "published",
        ];
        json_lines(&run(&[&fixed, options].concat()).out)
    };
    let grid = rows(&["--grandparenting", "0,2", "--variance", "0.1,1"]);
    let names: Vec<String> = grid
        .iter()
        .map(|row| format!("{} {}", row["features"].as_str().unwrap(), row["variance"]))
        .collect();
    assert_eq!(
        names,
        [
            "grandparenting 0 0.1",
            "grandparenting 0 1.0",
            "grandparenting 2 0.1",
            "grandparenting 2 1.0"
        ]
    );
    let alone = rows(&["--grandparenting", "0", "--variance", "0.1"]);
    assert_eq!(alone[0]["size"], grid[0]["size"]);
    common::assert_close(
        alone[0]["loss"].as_f64().unwrap(),
        grid[0]["loss"].as_f64().unwrap(),
        1e-4,
    );
    let ablated: Vec<_> =
        rows(&["--ablate", "--variance", "1"]).iter().map(|row| row["features"].clone()).collect();
    assert_eq!(ablated, ["local-trees", "type-ngrams", "local-trees + type-ngrams"]);
}

#[test]
fn equal_items_share_a_fold_and_may_not_be_held_out_too() {
    let (scratch, items) = (Scratch::new(), project("examples/hiking.jsonl"));
    let (_, once) = train(&scratch, "once", &[&items]);
    let (model, twice) = train(&scratch, "twice", &[&items, &items]);
    assert_close(figure(&twice, "exact match"), figure(&once, "exact match"), 5.0);
    fails(
        &["train", &items, "--dev", &items, "-o", &model],
        &["line 1", "no held-out item is left"],
    );
}

/// An item whose two candidates have these derivations. The first is gold.
fn item_of_trees(gold: &str, other: &str) -> String {
    let candidates = [(gold, true), (other, false)]
        .map(|(tree, gold)| serde_json::json!({"derivation": tree, "gold": gold}));
    format!("{}\n", serde_json::json!({"candidates": candidates}))
}

#[test]
fn a_model_for_ace_keeps_the_case_of_rules_since_ace_matches_it() {
    let scratch = Scratch::new();
    let tree = |rule| format!(r#"(2 {rule} 0 0 1 (1 a@Verb-le 0 0 1 ("a")))"#);
    let items = scratch.write("items.jsonl", item_of_trees(&tree("act-N-prefix"), &tree("other")));
    let (model, _) = train(&scratch, "model", &[&items, "--for", "ace"]);
    assert!(run(&["model", "export", &model]).out.contains("[1 (0) act-N-prefix Verb-le]"));
}

#[test]
fn the_least_count_is_of_occurrences_in_shared_subtrees_too() {
    let scratch = Scratch::new();
    let twice = r#"(2 up 0 0 1 (1 a@t 0 0 1 ("a"))) (2 up 0 1 2 (1 a@t 0 1 2 ("a")))"#;
    let other = r#"(3 s 0 0 1 (1 b@u 0 0 1 ("b")))"#;
    let items = scratch.write("items.jsonl", item_of_trees(&format!("(3 s 0 0 2 {twice})"), other));
    let (model, _) = train(&scratch, "model", &[&items, "--min-count", "2"]);
    let names = feature_names(&model);
    assert!(names.contains(&"1 (0) up t".to_owned()) && !names.contains(&"1 (0) s u".to_owned()));
}
