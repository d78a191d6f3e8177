use realrank::Model;

use crate::common::fails;
use crate::*;

/// Forty sentences with two translations each. The decoder prefers the first, `hint` marks the
/// second, and the second is the reference wherever `second_is_right` says so.
fn lists(scratch: &Scratch, second_is_right: fn(usize) -> bool) -> [String; 2] {
    let list = |id| {
        let [first, second] = translations(id);
        format!("{id} ||| {first} ||| hint= 0 ||| -1\n{id} ||| {second} ||| hint= 1 ||| -2\n")
    };
    let reference = |id| format!("{}\n", translations(id)[usize::from(second_is_right(id))]);
    [
        scratch.write("lists.nbest", (0..40).map(list).collect::<String>()),
        scratch.write("references", (0..40).map(reference).collect::<String>()),
    ]
}

fn translations(id: usize) -> [String; 2] {
    [format!("a b c d e {id}"), format!("v w x y z {id}")]
}

fn all_translations(which: usize) -> String {
    (0..40).map(|id| format!("{}\n", translations(id)[which])).collect()
}

fn best(lists: &str, model: &str) -> String {
    run(&["rank", lists, "--format", "moses", "--model", model, "--best"]).out
}

#[test]
fn a_reranker_overrules_the_decoder_and_then_needs_its_features() {
    let scratch = Scratch::new();
    let [lists, references] = lists(&scratch, |_| true);
    let (model, _) =
        train(&scratch, "model", &[&lists, "--format", "moses", "--references", &references]);
    assert_eq!(best(&lists, &model), all_translations(1));
    assert!(feature_names(&model).contains(&"feature hint".to_owned()));
    let reordered = run(&["rank", &lists, "--format", "moses", "--model", &model]).out;
    assert!(reordered.starts_with("0 ||| v w x y z 0 ||| hint= 1 ||| -2\n0 ||| a b"));
    let renamed = scratch.write("renamed", "0 ||| a ||| clue= 0 ||| -1\n");
    fails(&["rank", &renamed, "--format", "moses", "--model", &model], &["\"hint\" is missing"]);
    let extended = scratch.write("extended", "0 ||| a ||| hint= 0 clue= 1 ||| -1\n");
    assert!(
        run(&["rank", &extended, "--format", "moses", "--model", &model])
            .notes
            .contains("1 (clue)")
    );
}

#[test]
fn the_decoders_order_is_kept_when_nothing_is_better() {
    let scratch = Scratch::new();
    let [lists, references] = lists(&scratch, |id| id % 2 == 0);
    let (model, notes) =
        train(&scratch, "model", &[&lists, "--format", "moses", "--references", &references]);
    assert!(notes.contains("keeps the decoder's order"), "{notes}");
    assert_eq!(best(&lists, &model), all_translations(0));
    fails(&["train", &lists, "--format", "moses", "-o", &model], &["--references"]);
}

#[test]
fn cross_validation_sets_a_reranker_beside_the_decoder() {
    let scratch = Scratch::new();
    let validate = |second_is_right| {
        let [lists, references] = lists(&scratch, second_is_right);
        let printed =
            run(&["train", &lists, "--references", &references, "--cross-validate", "--json"]);
        let found: serde_json::Value = serde_json::from_str(&printed.out).unwrap();
        ([&found, &found["first_choice"]].map(|it| it["bleu"].as_f64().unwrap()), printed.notes)
    };
    let ([reranker, decoder], _) = validate(|_| true);
    assert!(reranker == 100.0 && decoder < 10.0, "{reranker}, {decoder}");
    let ([reranker, decoder], notes) = validate(|id| id % 2 == 0);
    assert_eq!(reranker, decoder);
    assert!(notes.contains("for 10 of 10 folds, training found nothing better"), "{notes}");
}

#[test]
fn the_weight_of_the_base_score_is_fitted_unless_it_is_given() {
    let scratch = Scratch::new();
    let [lists, references] = lists(&scratch, |_| true);
    let text = std::fs::read_to_string(&lists).unwrap().replace("hint= 1", "hint= 0");
    let lists = scratch.write("plain.nbest", text + "39 ||| ruled out ||| hint= 0 ||| -inf\n");
    let (model, _) = train(&scratch, "fitted", &[&lists, "--references", &references]);
    assert!(Model::open(&model).unwrap().weight("base").unwrap() < 0.0);
    assert_eq!(best(&lists, &model), all_translations(1));

    let [lists, _] = self::lists(&scratch, |_| true);
    let fixed = [&lists, "--references", &references, "--base-weight", "0.5"];
    let (model, _) = train(&scratch, "fixed", &fixed);
    assert_eq!(Model::open(&model).unwrap().weight("base"), Some(0.5));
    fails(&[&["train", "-o", &model, "--no-base"], &fixed[..]].concat(), &["--base-weight"]);
}

/// Trains on three systems, each of which gives the reference where `is_right` says so. Returns the
/// model's features, the notes, and its BLEU on the same sentences under other paths.
fn combine(is_right: fn(usize, usize) -> bool, options: &[&str]) -> (Vec<String>, String, f64) {
    let scratch = Scratch::new();
    let references = format!("--references={}", scratch.write("references", all_translations(0)));
    let [dev, test] = ["dev", "test"].map(|set| {
        [0, 1, 2].map(|system| {
            let line = |id| match is_right(system, id) {
                true => format!("{}\n", translations(id)[0]),
                false => format!("{}\n", ["p ", "q ", "r "][system].repeat(6)),
            };
            scratch.write(&format!("{set}.{system}"), (0..40).map(line).collect::<String>())
        })
    });
    let (model, notes) = {
        let items = [&dev[0], &dev[1], &dev[2], "--format=parallel", &references];
        train(&scratch, "model", &[&items, options].concat())
    };
    let items = [&test[0], &test[1], &test[2], "--format=parallel", &references, "--model", &model];
    (feature_names(&model), notes, evaluate(&items)["bleu"].as_f64().unwrap())
}

#[test]
fn consensus_is_a_feature_of_translations_under_either_objective() {
    let majority = |system, id| id % 3 != system;
    for (objective, measure) in [("bleu", "BLEU 100.00"), ("chrf", "chrF 100.00")] {
        let (features, notes, bleu) = combine(majority, &["--objective", objective]);
        assert!(features.contains(&"consensus".to_owned()) && notes.contains(measure), "{notes}");
        assert_eq!(bleu, 100.0);
    }
    let (features, _, bleu) = combine(majority, &["--without", "consensus"]);
    assert!(!features.contains(&"consensus".to_owned()) && bleu < 80.0, "{bleu}");
}

#[test]
fn the_best_system_is_kept_when_nothing_is_better() {
    let (features, notes, bleu) = combine(|system, id| system == 1 || id % 4 == 0, &[]);
    assert!(notes.contains("the best system, 1, has BLEU 100.00"), "{notes}");
    assert!(!features.contains(&"consensus".to_owned()) && bleu == 100.0, "{features:?}, {bleu}");
}

#[test]
fn an_added_feature_can_leave_out_the_decoders_total() {
    let scratch = Scratch::new();
    let weights = scratch.write("weights", "0.5 feature hint");
    let added = |totals: [&str; 2], options: &[&str]| {
        let [first, second] = totals;
        let list = format!("0 ||| a ||| hint= 1 ||| {first}\n0 ||| b c ||| hint= 4 ||| {second}\n");
        let list = scratch.write("list.nbest", list);
        let out =
            run(&[&["rank", &list, "--model", &weights, "--add-feature"], options].concat()).out;
        out.lines().map(|line| figure(line, "realrank=")).collect::<Vec<_>>()
    };
    assert_eq!(added(["-1", "-8"], &[]), [-0.5, -6.0]);
    assert_eq!(added(["-1", "-8"], &["--without-total"]), [0.5, 2.0]);
    assert_eq!(added(["3", "5"], &["--without-total"]), [0.5, 2.0]);
    assert_eq!(added(["-1", "-8"], &["--without-total", "--per-word"]), [0.5, 1.0]);
    fails(&["rank", "list.nbest", "--without-total"], &["--add-feature"]);
}
