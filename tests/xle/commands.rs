//! Training and ranking XLE structures, through the command.

use realrank::eval::exact_match;
use realrank::files::Lines;
use realrank::formats::jsonl::parse_item;
use realrank::lfg::xle::readings;
use realrank::{Candidate, LanguageModel, Model, Ranker, Structure};

use crate::common::{Scratch, fails, json_lines, project, run, shared};
use crate::notation::term;

fn example_model(folder: &Scratch) -> (String, String) {
    let (example, model) = (project("examples/binoculars.pl"), folder.path("xle.model"));
    run(&["train", &example, "--variance", "1", "-o", &model]);
    (example, model)
}

fn ranking(items: &str, model: &str) -> serde_json::Value {
    json_lines(&run(&["rank", items, "--model", model, "--json"]).out).remove(0)
}

#[test]
fn a_model_learns_the_selected_reading_and_names_its_choices_and_features() {
    let folder = Scratch::new();
    let (example, model) = example_model(&folder);
    let printed = run(&["rank", &example, "--model", &model]).out;
    assert!(printed.contains("A2"), "{printed}");
    assert_eq!(ranking(&example, &model)["order"], serde_json::json!([1, 0]));
    assert!(Model::open(&model).unwrap().weight("cs_adjacent_label VP PP").unwrap() > 0.0);
}

#[test]
fn converting_the_items_or_exporting_the_model_changes_no_score() {
    let folder = Scratch::new();
    let (example, model) = example_model(&folder);
    let scores = |items: &str, model: &str| ranking(items, model)["scores"].clone();
    let converted = folder.write("items.jsonl", run(&["convert", &example]).out);
    assert_eq!(scores(&converted, &model), scores(&example, &model));

    let (list, imported) = (folder.path("weights.txt"), folder.path("imported.model"));
    run(&["model", "export", &model, "-o", &list]);
    run(&["model", "import", &list, "-o", &imported]);
    assert_eq!(scores(&example, &imported), scores(&example, &model));
}

#[test]
fn an_imported_list_scores_weight_times_count() {
    let folder = Scratch::new();
    let list =
        "0.5 cs_adjacent_label NP PP\n-2 fs_attrs SUBJ OBJ\n0.25 ADD-PROP PRECEDES OBJ ADJUNCT\n";
    let model = folder.path("imported.model");
    run(&["model", "import", &folder.write("weights.txt", list), "-o", &model]);
    let found = ranking(&project("examples/binoculars.pl"), &model);
    assert_eq!(found["scores"], serde_json::json!([0.5 - 6.0, 0.25 - 6.0]));
}

#[test]
fn derivations_are_refused_by_an_lfg_model() {
    let folder = Scratch::new();
    let (_, model) = example_model(&folder);
    fails(
        &["rank", &project("examples/hiking.jsonl"), "--model", &model],
        &["needs an XLE structure"],
    );
}

#[test]
fn labelling_keeps_the_selected_reading_the_only_gold_one() {
    let folder = Scratch::new();
    let references = folder.write("references.txt", "Kim watched birds with binoculars.\n");
    let example = project("examples/binoculars.pl");
    let output = folder.path("labelled.jsonl");
    run(&["treebank", "label", &example, "--references", &references, "--keep-all", "-o", &output]);
    let item = parse_item(std::fs::read_to_string(output).unwrap().trim_end(), 1).unwrap();
    assert_eq!(Vec::from_iter(item.candidates.iter().map(|it| it.gold)), [false, true]);
}

#[test]
fn a_candidate_without_a_tree_is_refused_wherever_a_long_list_is_cut() {
    let folder = Scratch::new();
    let (_, model) = example_model(&folder);
    let ranker = Ranker::builder().model(Model::open(model).unwrap()).build().unwrap();
    // Each of these has so many different categories that the ranker starts afresh after it.
    let words: String = (0..20_000).map(|number| format!("(N{number} w) ")).collect();
    let (large, treeless) = (term("", &format!("(S {words})")), term("0 PRED sleep<", ""));
    for place in 0..3 {
        let mut terms = [large.as_str(); 3];
        terms[place] = &treeless;
        let list = terms.map(|term| Candidate::from_string("x").structure(Structure::Xle(term)));
        let error = ranker.rank(&list).unwrap_err();
        assert!(error.to_string().contains("no c-structure"), "{error}");
        assert_eq!(error.candidate(), Some(place));
    }
}

/// Rewrites the numbers of variables, and reverses each list of facts.
fn scrambled(term: &str) -> String {
    let term = term.replace("var(", "var(70").replace("var(700)", "var(0)");
    let lists = term.split("[\ncf(").enumerate().map(|(index, part)| {
        let Some((facts, rest)) = part.rsplit_once(")]").filter(|_| index > 0) else {
            return part.to_owned();
        };
        let facts: Vec<_> = facts.rsplit("),\ncf(").collect();
        format!("{})]{rest}", facts.join("),\ncf("))
    });
    lists.collect::<Vec<_>>().join("[\ncf(")
}

#[test]
#[ignore = "needs ../shared"]
fn real_readings_score_alike_with_other_numbers_and_their_facts_reversed() {
    let folder = Scratch::new();
    let model = folder.path("real.model");
    run(&["train", &shared("xle"), "--variance", "1", "-o", &model]);
    let ranker = Ranker::builder().model(Model::open(model).unwrap()).build().unwrap();
    let score = |term: &str| {
        ranker.score(&Candidate::from_string("").structure(Structure::Xle(term))).unwrap()
    };
    for file in std::fs::read_dir(shared("xle")).unwrap().map(|entry| entry.unwrap().path()) {
        if file.extension().unwrap() == "pl" {
            for reading in readings(&std::fs::read_to_string(&file).unwrap()).unwrap() {
                assert_ne!(score(&reading.term), 0.0, "{file:?}");
                assert_eq!(score(&scrambled(&reading.term)), score(&reading.term), "{file:?}");
            }
        }
    }
}

fn german_exact_match(features: &str) -> f64 {
    let folder = Scratch::new();
    let (lm, model) = (folder.path("german.lm"), folder.path("german.model"));
    let [text, train, dev, test] = ["lm-text.txt", "train.jsonl", "dev.jsonl", "test.jsonl"]
        .map(|name| shared(&format!("german/{name}.xz")));
    run(&["lm", "build", &text, "-o", &lm]);
    run(&["train", &train, "--dev", &dev, "--lm", &lm, "--features", features, "-o", &model]);
    let ranker = Ranker::builder().model(Model::open(model).unwrap());
    let ranker = ranker.lm(LanguageModel::open(lm).unwrap()).build().unwrap();
    let (mut lines, mut credits) = (Lines::open(test.as_ref()).unwrap(), Vec::new());
    while let Some(line) = lines.next_line().unwrap() {
        let item = parse_item(line, 1).unwrap();
        let gold: Vec<_> = item.candidates.iter().map(|candidate| candidate.gold).collect();
        credits.push(exact_match(&ranker.rank(&item.borrowed()).unwrap().scores, &gold));
    }
    100.0 * credits.iter().sum::<f64>() / credits.len() as f64
}

#[test]
#[ignore = "needs ../shared"]
fn german_word_order_is_learnt() {
    let [published, default] = ["published", "default"].map(german_exact_match);
    println!("exact match: published {published:.1}, default {default:.1}");
    assert!(published >= 41.0 && default >= 49.0, "{published} and {default}");
}
