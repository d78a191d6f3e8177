//! The winner of an input is the same however it is given, ties apart.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use fastrand::Rng;
use realrank::data::{Item, ItemCandidate, ItemStructure};
use realrank::formats::items::ItemSource;
use realrank::formats::jsonl;
use realrank::formats::packing::{PackedItem, Packing};
use realrank::job::{self, HostSystem, Items, JobOptions, Monitor};
use realrank::{Candidate, Exactness, Input, Ranker, Ranking, Stop};
use serde_json::{Value, json};

use crate::common::{Scratch, json_lines, project, run, run_on};
use crate::tiny::Tiny;

const SEEDS: u64 = 24;
const WORDS: [&str; 8] = ["the", "dog", "dogs", "bark", "quickly", "we", "a", "path"];
/// The starter knows the first kind, so a forest has any share of rules that it knows.
const RULES: [[&str; 3]; 2] = [["hcomp", "subjh", "hspec"], ["kopf", "satz", "adjunkt"]];

/// Each ranker comes with its options, as the command takes them.
fn for_each_ranker(check: impl Fn(&Ranker, &[&str])) {
    let scratch = Scratch::new();
    let [tiny, model, lm] = ["tiny", "model", "lm"].map(|name| scratch.path(name));
    Tiny::llama().write(&tiny);
    run_on(&["lm", "build", "-", "-o", &lm], "the dogs bark\nwe bark quickly\na dog\nthe path");
    run(&[
        "train",
        &project("examples/hiking.jsonl"),
        "--lm",
        &lm,
        "--variance",
        "1",
        "-o",
        &model,
    ]);
    for options in [
        &["--model", "starter"][..],
        &["--model", &model, "--lm", &lm],
        &["--neural", &tiny],
        &["--lm", &lm, "--neural", &tiny],
        &["--model", "starter", "--neural", &tiny],
        &["--model", &model, "--lm", &lm, "--neural", &tiny, "--neural-best", "3"],
    ] {
        let set = |builder: realrank::RankerBuilder, pair: &[&str]| {
            builder.option(&pair[0][2..], pair[1]).unwrap()
        };
        check(&options.chunks(2).fold(Ranker::builder(), set).build().unwrap(), options);
    }
}

/// An item of JSON Lines with up to about a hundred trees.
fn random_forest(random: &mut Rng) -> Value {
    let word = |random: &mut Rng| {
        let form = WORDS[random.usize(..WORDS.len())];
        json!({"entry": format!("{form}_{}", random.u8(..2)), "type": "n_-_c_le", "form": form})
    };
    let several = |random: &mut Rng, most: usize, make: &dyn Fn(&mut Rng) -> Value| {
        Value::from_iter((0..random.usize(1..=most)).map(|_| make(random)))
    };
    let mut nodes = Vec::from_iter((0..3).map(|_| several(random, 3, &word)));
    for pair in [[0, 1], [2, 3]] {
        let rule = |random: &mut Rng| {
            // A trained model refuses a list that has none of its rules.
            let kind = if pair[0] == 0 { 0 } else { random.usize(..2) };
            let mut daughters = pair;
            random.shuffle(&mut daughters);
            json!({"rule": RULES[kind][random.usize(..3)], "daughters": daughters})
        };
        nodes.push(several(random, 3, &rule));
    }
    json!({"context": random.bool().then_some("Who?"), "reference": "the dog bark", "forest": nodes})
}

fn read(line: &Value) -> PackedItem {
    jsonl::parse_packed_item(&line.to_string(), 1).unwrap()
}

fn unpacked(line: &Value) -> Item {
    read(line).unpack(&Stop::default()).unwrap()
}

fn rank(ranker: &Ranker, item: &Item, top: usize) -> Ranking {
    let list = item.borrowed();
    let mut input = Input::list(&list).top(top);
    input.context = item.context.as_deref();
    ranker.rank_many(&[input]).remove(0).unwrap()
}

/// The best score, and every string that has it.
fn winners(list: &[Candidate<'_>], scores: &[f64]) -> (f64, BTreeSet<String>) {
    let best = scores.iter().copied().fold(f64::NEG_INFINITY, f64::max);
    let tied = list.iter().zip(scores).filter(|&(_, &score)| score == best);
    (best, tied.map(|(candidate, _)| candidate.string.unwrap().to_owned()).collect())
}

fn winners_of(ranker: &Ranker, item: &Item, top: usize) -> (f64, BTreeSet<String>) {
    winners(&item.borrowed(), &rank(ranker, item, top).scores)
}

#[test]
fn order_repeats_and_the_number_wanted_change_no_winner() {
    for_each_ranker(|ranker, options| {
        for seed in 0..SEEDS {
            let random = &mut Rng::with_seed(seed);
            let mut item = unpacked(&random_forest(random));
            if options.contains(&"starter") && random.u8(..4) == 0 {
                item.candidates.push("the dog bark".to_owned().into());
            }
            let expected = winners_of(ranker, &item, 1);
            for top in [2, 12, 13, 500] {
                assert_eq!(winners_of(ranker, &item, top), expected, "{options:?}, seed {seed}");
            }
            for _ in 0..2 {
                let repeated = item.candidates[random.usize(..item.candidates.len())].clone();
                item.candidates.extend(vec![repeated; random.usize(1..30)]);
                random.shuffle(&mut item.candidates);
                assert_eq!(winners_of(ranker, &item, 1), expected, "{options:?}, seed {seed}");
            }
        }
    });
}

#[test]
fn a_forest_has_the_winner_of_its_list_or_a_better_one_by_the_beam() {
    for_each_ranker(|ranker, options| {
        for seed in 0..SEEDS {
            let line = random_forest(&mut Rng::with_seed(seed));
            let PackedItem { item, packing: Some(Packing::Forest(forest)) } = read(&line) else {
                panic!("it has a forest")
            };
            let (score, strings) = winners_of(ranker, &unpacked(&line), 1);
            let ranker = ranker.in_context(&item.context.unwrap_or_default());
            for top in [1, 12, 13] {
                let best = ranker.best(&forest, top).unwrap();
                if best.exactness(0) == Exactness::Beam {
                    assert!(best.scores[0] >= score - 1e-9, "{options:?}, seed {seed}, top {top}");
                    continue;
                }
                assert_eq!(best.scores[0], score, "{options:?}, seed {seed}, top {top}");
                assert!(strings.contains(&best.trees[0].string), "{options:?}, seed {seed}");
            }
        }
    });
}

#[test]
fn the_command_a_job_and_a_host_agree_whatever_else_the_input_has() {
    for_each_ranker(|ranker, options| {
        let random = &mut Rng::with_seed(SEEDS);
        let (mut lines, mut items) = (Vec::new(), Vec::new());
        for _ in 0..SEEDS {
            let line = random_forest(random);
            let mut item = unpacked(&line);
            let takes_any_kind = !options.iter().any(|option| Path::new(option).ends_with("model"));
            let kind = random.u8(..4);
            match kind {
                0 => lines.extend(format!("{line}\n").bytes()),
                kind => {
                    for ItemCandidate { structure, .. } in &mut item.candidates {
                        match kind {
                            1 if takes_any_kind => *structure = None,
                            2 if takes_any_kind => {
                                *structure = Some(ItemStructure::derivation(
                                    r#"(1 satz 0 0 1 (2 x 0 0 1 ("x")))"#.into(),
                                ))
                            }
                            _ => {}
                        }
                    }
                    jsonl::write_item(&item, &mut lines).unwrap();
                }
            }
            items.push((item, kind == 0));
        }
        let scratch = Scratch::new();
        let (file, per_item) = (scratch.write("items.jsonl", lines), scratch.path("per-item"));
        let by_rank = run(&[&["rank", &file, "--best"], options].concat()).out;
        run(&[&["eval", &file, "--per-item", &per_item], options].concat());
        let by_eval = json_lines(&fs::read_to_string(per_item).unwrap());

        let mut given = JobOptions::default();
        job::set(&mut given, "per-item", "true".as_ref()).unwrap();
        given.systems.push(("ranker".into(), HostSystem::Ranker(ranker.clone())));
        let in_file =
            Items::in_files(ItemSource { paths: vec![file.into()], ..Default::default() });
        let by_job = job::evaluate(&given, &in_file, &Monitor::new(drop)).unwrap().items;

        assert_eq!(by_rank.lines().count(), items.len());
        for (index, ((item, is_forest), printed)) in items.iter().zip(by_rank.lines()).enumerate() {
            let (scores, place) = (&by_job[index].scores, format!("{options:?}, item {index}"));
            assert!(winners(&item.borrowed(), scores).1.contains(printed), "{place}");
            assert_eq!(by_eval[index]["scores"], json!(scores), "{place}");
            // A beam may rescore other strings than pass in a list.
            if !is_forest || !options.contains(&"--neural") {
                assert_eq!(*scores, rank(ranker, item, 1).scores, "{place}");
            }
        }
    });
}
