//! The neural model as the second stage of a ranker.

use realrank::{Candidate, Model, Ranker, RankerBuilder};
use serde_json::json;

use crate::common::{Scratch, assert_close, fails, hiking_items, json_lines, project, run, run_on};
use crate::lists::{List, by_feature, explained};
use crate::tiny::Tiny;

#[test]
fn the_best_strings_are_rescored_and_the_others_drop_below_them_together() {
    let neural = Tiny::llama().open();
    let strings = ["One.", "Two.", "One.", "Three.", "Four.", "Five."];
    let first = [9.0, 8.0, -5.0, 8.0, 7.0, 3.0];
    let ranker = by_feature().neural(neural.clone()).neural_best(2).neural_weight(0.5);
    let (ranking, _) =
        explained(&ranker.build().unwrap(), &List::new(&strings, &first).candidates());
    let ln_probs = neural.ln_probs(&strings).unwrap();
    // "Three." ties with "Two." at the cut, and the second "One." shares its string with the best.
    for index in 0..4 {
        assert_eq!(ranking.scores[index], first[index] + 0.5 * ln_probs[index]);
    }
    assert_eq!(ranking.order[4..], [4, 5]);
    assert_close(ranking.scores[4] - ranking.scores[5], 4.0, 1e-9);
    let ratio = ranking.probabilities[4] / ranking.probabilities[0];
    assert_close(ratio.ln(), ranking.scores[4] - ranking.scores[0], 1e-9);
}

#[test]
fn a_candidate_that_is_ruled_out_comes_last_though_its_string_passes() {
    let list = List::new(&["One.", "Two.", "One.", "Three."], &[9.0, 8.0, f64::NEG_INFINITY, 3.0]);
    let ranker = by_feature().neural(Tiny::llama().open()).neural_best(2).build().unwrap();
    assert_eq!(ranker.rank(&list.candidates()).unwrap().order[2..], [3, 2]);
}

#[test]
fn a_trained_cascade_needs_its_neural_model_and_trains_again_from_the_cache() {
    let scratch = Scratch::new();
    let [tiny, other, cache, model] =
        ["tiny", "other", "cache", "model"].map(|name| scratch.path(name));
    Tiny::llama().write(&tiny);
    Tiny::qwen2().write(&other);
    let items = project("examples/hiking.jsonl");
    let train = || {
        let options = [
            "--variance",
            "1",
            "--folds",
            "2",
            "--neural-best",
            "3",
            "--neural-items",
            "12",
            "--neural-cache",
            &cache,
        ];
        run(&[&["train", &items, "--neural", &tiny, "-o", &model][..], &options].concat());
        let cached =
            std::fs::read_dir(&cache).unwrap().map(|file| file.unwrap().metadata().unwrap().len());
        (std::fs::read(&model).unwrap(), cached.sum::<u64>())
    };
    let (first, second) = (train(), train());
    assert!(first.1 > 0 && first == second);
    let facts = run(&["inspect", &model]).out;
    assert!(facts.contains("on the 3 best") && facts.contains("neural margin"), "{facts}");

    let ranker = ["--model", &model, "--neural", &tiny, "--neural-margin", "inf"];
    let explained = run(&[&["explain", &items, "--item", "1", "--json"][..], &ranker].concat());
    let features = json_lines(&explained.out)[0]["winner"]["features"].as_array().unwrap().clone();
    let neural = features.iter().find(|feature| feature["name"] == "neural ln-prob").unwrap();
    assert_eq!(neural["weight"].as_f64(), Model::open(&model).unwrap().weight("neural ln-prob"));
    fails(&["rank", &items, "--model", &model], &["missing", "--neural"]);
    fails(&["rank", &items, "--model", &model, "--neural", &other], &["was given another"]);
}

#[test]
fn training_reads_the_context() {
    let scratch = Scratch::new();
    let [tiny, cache, model] = ["tiny", "cache", "model"].map(|name| scratch.path(name));
    Tiny::llama().write(&tiny);
    let weight = |items: String| {
        let options = ["--variance", "1", "--neural-best", "3", "--neural-cache", &cache];
        run_on(&[&["train", "-", "--neural", &tiny, "-o", &model][..], &options].concat(), items);
        Model::open(&model).unwrap().weight("neural ln-prob").unwrap()
    };
    let in_context = |line: &str| line.replacen('{', r#"{"context": "Hm.", "#, 1);
    let items = hiking_items(6);
    assert_ne!(weight(items.split_inclusive('\n').map(in_context).collect()), weight(items));
}

#[test]
fn a_cascade_of_format_version_1_keeps_its_scores() {
    let (scratch, model) = (Scratch::new(), project("tests/ranking/version1/cascade.model"));
    let tiny = scratch.path("tiny");
    Tiny::llama().write(&tiny);
    let args = ["rank", "-", "--json", "--model", &model, "--neural", &tiny];
    let ranked =
        |options: &[&str]| json_lines(&run_on(&[&args, options].concat(), hiking_items(2)).out);
    let found = ranked(&["--neural-margin", "inf"]);
    let recorded = json_lines(include_str!("../ranking/version1/cascade.jsonl"));
    let scores = |items: &[serde_json::Value]| -> Vec<f64> {
        let all = items.iter().flat_map(|item| item["scores"].as_array().unwrap());
        all.map(|score| score.as_f64().unwrap()).collect()
    };
    assert_eq!(scores(&found).len(), scores(&recorded).len());
    for (found, recorded) in scores(&found).into_iter().zip(scores(&recorded)) {
        // Some processors round the activations to BF16, which that release did not.
        assert_close(found, recorded, 0.05);
    }
    for (with_shortcuts, recorded) in ranked(&[]).iter().zip(&recorded) {
        assert_eq!(with_shortcuts["order"][0], recorded["order"][0]);
    }
}

#[test]
fn the_starter_gives_back_some_of_its_n_gram_score_unless_the_weight_is_set() {
    let list = ["A dog.", "The dog."].map(Candidate::from_string);
    let builder = Ranker::builder().starter().neural(Tiny::llama().open());
    let gives_back = |builder: RankerBuilder| {
        let names = explained(&builder.build().unwrap(), &list).1.remove(0);
        assert!(names.iter().any(|name| name == "neural ln-prob"));
        names.iter().any(|name| name == "lm ln-prob, beside the neural model")
    };
    assert!(gives_back(builder.clone()) && !gives_back(builder.neural_weight(1.0)));
}

#[test]
fn the_starter_and_scores_per_word_combine_with_it() {
    let neural = Tiny::llama().open();
    let strings = ["A dog.", "Dogs a a dog."];
    let list = strings.map(Candidate::from_string);
    let first = Ranker::builder().starter().build().unwrap().rank(&list).unwrap().scores;
    let ranker = Ranker::builder().starter().neural(neural.clone()).per_word(true);
    let ranker = ranker.neural_weight(1.0).build().unwrap();
    let (scores, ln_probs) =
        (ranker.rank(&list).unwrap().scores, neural.ln_probs(&strings).unwrap());
    for (index, words) in [3.0, 5.0].into_iter().enumerate() {
        assert_close(scores[index], (first[index] + ln_probs[index]) / words, 1e-9);
    }
}

#[test]
fn a_tree_s_words_are_read_as_in_print() {
    let (scratch, tree) = (Scratch::new(), "(S (N Owls) (V do) (Neg n't) (V bark) (. .))");
    let (neural, folder) = (Tiny::llama().open(), scratch.path("tiny"));
    let expected = neural.ln_probs(&["Owls don't bark."]).unwrap()[0];
    let ranker = Ranker::builder().neural(neural).build().unwrap();
    let candidate = Candidate::default().structure(realrank::Structure::Tree(tree));
    assert_eq!(ranker.score(&candidate).unwrap(), expected);

    Tiny::llama().write(&folder);
    let item = serde_json::json!({"candidates": [{"tree": tree}, {"string": "Owls hoot."}]});
    let ranked = run_on(&["rank", "--json", "--neural", &folder], item.to_string()).out;
    assert_close(json_lines(&ranked)[0]["scores"][0].as_f64().unwrap(), expected, 1e-9);
}

#[test]
fn chinese_is_read_without_the_spaces_between_its_tokens() {
    let neural = Tiny::llama().open();
    let ranker = by_feature().neural(neural.clone()).neural_weight(1.0).build().unwrap();
    let ranking = ranker.rank(&List::new(&["狗 叫 了 。", "a 狗 b."], &[0.0; 2]).candidates());
    assert_eq!(ranking.unwrap().scores, neural.ln_probs(&["狗叫了。", "a 狗 b."]).unwrap());
}

#[test]
fn on_translations_a_model_that_does_not_surely_help_changes_no_order() {
    let scratch = Scratch::new();
    let (tiny, model, cache) = (scratch.path("tiny"), scratch.path("model"), scratch.path("cache"));
    Tiny::llama().write(&tiny);
    let mut random = fastrand::Rng::with_seed(1);
    let mut item = |_| {
        let mut words =
            || Vec::from_iter((0..6).map(|_| random.char('a'..='c').to_string())).join(" ");
        let candidates = [0.0, -0.01, -0.02].map(|base| json!({"string": words(), "base": base}));
        format!("{}\n", json!({"nbest": true, "reference": words(), "candidates": candidates}))
    };
    let items = String::from_iter((0..30).map(&mut item));
    let training = ["train", "-", "--neural", &tiny, "--neural-cache", &cache, "-o", &model];
    let notes = run_on(&training, &items).notes;
    assert!(notes.contains("no sure gain, so it is not used"), "{notes}");
    let ranked =
        json_lines(&run_on(&["rank", "--json", "--model", &model, "--neural", &tiny], &items).out);
    assert!(ranked.len() == 30 && ranked.iter().all(|it| it["order"] == json!([0, 1, 2])));
}
