//! Encoders: their states, and training and ranking with them.

use std::fs;
use std::num::NonZero;

use realrank::lm::neural::NeuralModel;
use realrank::{Candidate, ErrorKind, Model, Ranker};
use serde_json::{Value, json};

use crate::architectures::ENCODER_LAYERS;
use crate::common::{Scratch, assert_close, fails, json_lines, run, run_on};
use crate::tiny::{CONTEXT, Tiny, borrowed, sentences};

/// In per cent, among three candidates.
const TWICE_CHANCE: usize = 67;

fn tiny() -> Tiny {
    Tiny::encoder("bert", 80)
}

/// Strings of a new word and a digit. If they `teach`, the right word has an x, which no template
/// sees.
fn items(seed: u64, count: usize, teach: bool) -> String {
    let mut random = fastrand::Rng::with_seed(seed);
    let mut item = || {
        let mut candidates = [true, false, false].map(|gold| {
            let mut word: Vec<char> = (0..7).map(|_| random.char('a'..='h')).collect();
            if gold && teach {
                word[random.usize(1..4)] = 'x';
            }
            let string = format!("{} {}", String::from_iter(word), random.u8(..3));
            json!({"string": string, "gold": gold})
        });
        random.shuffle(&mut candidates);
        format!("{}\n", json!({"candidates": candidates}))
    };
    (0..count).map(|_| item()).collect()
}

struct Setup {
    scratch: Scratch,
    encoder: String,
    model: String,
}

impl Setup {
    fn new() -> Self {
        let scratch = Scratch::new();
        tiny().write(scratch.path("encoder"));
        Self { encoder: scratch.path("encoder"), model: scratch.path("model"), scratch }
    }

    fn trained() -> Self {
        let setup = Self::new();
        setup.train(&items(1, 120, true), &[]);
        setup
    }

    fn train(&self, items: &str, options: &[&str]) -> crate::common::Printed {
        let cache = self.scratch.path("cache");
        let neural = ["--neural", &self.encoder, "--neural-cache", &cache];
        run_on(
            &[&["train", "-", "--variance", "1", "-o", &self.model], &neural[..], options].concat(),
            items,
        )
    }

    fn run(&self, command: &[&str], items: &str) -> Vec<Value> {
        let ranker = ["--json", "--model", &self.model, "--neural", &self.encoder];
        json_lines(&run_on(&[command, &ranker].concat(), items).out)
    }

    fn cache_file(&self) -> std::path::PathBuf {
        fs::read_dir(self.scratch.path("cache")).unwrap().next().unwrap().unwrap().path()
    }
}

#[test]
fn no_bit_of_a_state_depends_on_other_sentences_higher_layers_or_threads() {
    let (setup, mut sentences) = (Setup::new(), sentences(1, 60));
    sentences.insert(30, "long ".repeat(70));
    let open =
        |threads| NeuralModel::open_with_threads(&setup.encoder, NonZero::new(threads).unwrap());
    let together =
        open(3).unwrap().summed_states(&borrowed(&sentences), 1..ENCODER_LAYERS).unwrap();
    let model = open(1).unwrap();
    for (sentence, together) in sentences.iter().zip(together) {
        let alone = model.summed_states(&[sentence], 1..3).unwrap().remove(0);
        assert!(!alone.is_empty() && together.starts_with(&alone), "{sentence:?}");
    }
}

#[test]
fn layers_above_the_last_one_used_never_run() {
    let mut tiny = tiny();
    tiny.tensors.get_mut("bert.encoder.layer.3.output.dense.weight").unwrap().values.fill(f32::NAN);
    let model = tiny.open();
    assert!(model.summed_states(&["a dog"], 0..3).is_ok());
    assert_eq!(model.summed_states(&["a dog"], 0..4).unwrap_err().kind(), ErrorKind::BadFile);
}

#[test]
fn an_encoder_learns_what_the_first_stage_cannot_see() {
    let (setup, unseen) = (Setup::trained(), items(2, 50, true));
    let (ranked, given) = (setup.run(&["rank"], &unseen), json_lines(&unseen));
    let is_right = |(ranked, item): &(&Value, &Value)| {
        item["candidates"][ranked["order"][0].as_u64().unwrap() as usize]["gold"] == true
    };
    let right = ranked.iter().zip(&given).filter(is_right).count();
    assert!(100 * right / given.len() > TWICE_CHANCE, "{right}");
    assert!(run(&["inspect", &setup.model]).out.contains("encoder layers"));

    let explained = setup.run(&["explain", "--neural-margin", "inf"], &items(2, 1, true)).remove(0);
    let features = explained["winner"]["features"].as_array().unwrap();
    assert_eq!(features[0]["name"], "encoder score");
    let sum = features.iter().map(|it| it["contribution"].as_f64().unwrap()).sum();
    assert_close(explained["winner"]["score"].as_f64().unwrap(), sum, 1e-9);
}

#[test]
fn an_encoder_that_does_not_help_changes_no_score() {
    let (setup, noise) = (Setup::new(), items(3, 60, false));
    assert!(setup.train(&noise, &[]).notes.contains("does not use it"));
    let plain = setup.scratch.path("plain");
    run_on(&["train", "-", "--variance", "1", "-o", &plain], &noise);
    let expected = json_lines(&run_on(&["rank", "--json", "--model", &plain], &noise).out);
    assert_eq!(setup.run(&["rank"], &noise), expected);
}

#[test]
fn an_interrupted_run_goes_on_and_gives_the_same_model_with_any_threads() {
    let setup = Setup::trained();
    let (model, states) = (fs::read(&setup.model).unwrap(), fs::read(setup.cache_file()).unwrap());
    let record = states.len() / 360;
    fs::write(setup.cache_file(), &states[..100 * record + 7]).unwrap();
    setup.train(&items(1, 120, true), &["--threads", "3"]);
    assert!(fs::read(&setup.model).unwrap() == model);
    assert_eq!(fs::read(setup.cache_file()).unwrap().len(), states.len() + 7);
}

#[test]
fn cross_validation_computes_each_state_once() {
    let (once, folds) = (Setup::trained(), Setup::new());
    let printed = folds.train(&items(1, 120, true), &["--cross-validate", "--folds", "3"]).out;
    let row = printed.lines().find_map(|line| line.strip_prefix("exact match ")).unwrap();
    assert!(
        row.split_whitespace().next().unwrap().parse::<f64>().unwrap() as usize > TWICE_CHANCE,
        "{row}"
    );
    let bytes = |setup: &Setup| setup.cache_file().metadata().unwrap().len();
    assert_eq!(bytes(&folds), bytes(&once));
}

#[test]
fn a_forest_and_a_host_get_the_scores_of_the_command_s_list() {
    let setup = Setup::trained();
    let strings = ["abcdefg", "abxdefg", "hhcdefg"];
    let forest = json!({"forest": [strings.map(|string| json!({"surface": string}))]});
    let list = json!({"candidates": strings.map(|string| json!({"string": string}))});
    let listed = setup.run(&["rank"], &list.to_string()).remove(0);
    assert_eq!(listed["order"][0], 1);
    assert_eq!(setup.run(&["rank"], &forest.to_string())[0]["scores"][0], listed["scores"][1]);
    let ranker = Ranker::builder().model(Model::open(&setup.model).unwrap());
    let ranker = ranker.neural(tiny().open()).build().unwrap();
    assert_eq!(
        json!(ranker.rank(&strings.map(Candidate::from_string)).unwrap().scores),
        listed["scores"]
    );
}

#[test]
fn what_cannot_work_is_refused_with_its_cause() {
    let setup = Setup::trained();
    let (other, encoder) = (setup.scratch.path("other"), setup.encoder.as_str());
    Tiny::encoder("roberta", 80).write(&other);
    let good = setup.scratch.write("good.jsonl", items(2, 1, true));
    for first_stage in [&[][..], &["--model", "starter"]] {
        fails(
            &[&["rank", &good, "--neural", encoder], first_stage].concat(),
            &["is an encoder", "train"],
        );
    }
    fails(&["rank", &good, "--model", &setup.model, "--neural", &other], &["was given another"]);
    fails(&["rank", &good, "--model", &setup.model], &["missing", "--neural"]);

    let mut long = json_lines(&items(2, 1, true)).remove(0);
    long["candidates"][1]["string"] = json!("a".repeat(CONTEXT));
    let long = setup.scratch.write("long.jsonl", format!("{}{long}", items(1, 20, true)));
    let cause = ["long.jsonl", "item 21", "candidate 1", "has 402 tokens"];
    fails(
        &["rank", &long, "--model", &setup.model, "--neural", encoder, "--neural-margin", "inf"],
        &cause,
    );
    fails(
        &[
            "train",
            &long,
            "-o",
            &setup.model,
            "--neural",
            encoder,
            "--neural-cache",
            &setup.scratch.path("cache"),
        ][..],
        &cause,
    );

    for (key, value) in [
        ("position_embedding_type", json!("relative_key")),
        ("is_decoder", json!(true)),
        ("hidden_act", json!("relu")),
    ] {
        let mut tiny = tiny();
        tiny.config[key] = value.clone();
        let message = tiny.try_open().unwrap_err().to_string();
        assert!(message.contains(&format!("{key} {value} is not supported")), "{message}");
    }
}
