//! `treebank generate` and `train --corpus`, with a stand-in for ACE that replays its answers.

use std::fs;
use std::path::Path;
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use crate::common::{Scratch, assert_close, command, fails, json_lines, project, run, run_on};
use crate::train;

/// Parts of the meanings of the second and the third sentence.
const SLEEPING_CATS: &str = r#""_cat_n_rel"<-1:-1> LBL: h4 ARG0: x3 ]  [ "_often_a_rel"<-1:-1> LBL: h1 ARG0: e5 ARG1: e2 ]  [ "_sleep"#;
const LOUD_PURRING: &str = r#""_purr_v_rel"<-1:-1> LBL: h1 ARG0: e2 ARG1: x3 ]  [ "_loud"#;

struct Bench {
    scratch: Scratch,
    arguments: Vec<String>,
}

impl Bench {
    fn new() -> Self {
        Self::on(&project("tests/ace/sentences.txt"))
    }

    fn on(sentences: &str) -> Self {
        let scratch = Scratch::new();
        let (ace, grammar) = (project("tests/ace/replay"), scratch.write("grammar", ""));
        let (items, failures) = (scratch.path("items.jsonl"), scratch.path("failures"));
        let files = ["--ace", &ace, "--grammar", &grammar, "-o", &items, "--failures", &failures];
        let arguments = ["treebank", "generate", sentences].into_iter().chain(files);
        Self { arguments: arguments.map(str::to_owned).collect(), scratch }
    }

    fn with<'a>(&'a self, options: &[&'a str]) -> Vec<&'a str> {
        self.arguments.iter().map(String::as_str).chain(options.iter().copied()).collect()
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.scratch.path(name)).unwrap_or_default()
    }

    /// Each item's id, and its gold strings.
    fn gold(&self) -> Value {
        let gold = |item: &Value| {
            let candidates = item["candidates"].as_array().unwrap().iter();
            let strings = candidates.filter(|it| it["gold"] == true).map(|it| it["string"].clone());
            (item["id"].to_string(), Value::from_iter(strings))
        };
        Value::Object(json_lines(&self.read("items.jsonl")).iter().map(gold).collect())
    }

    fn has_running_ace(&self) -> bool {
        self.read("grammar.pids").lines().any(|pid| {
            fs::read_to_string(format!("/proc/{pid}/stat")).is_ok_and(|it| !it.contains(") Z "))
        })
    }
}

#[track_caller]
fn wait_until(condition: impl Fn() -> bool) {
    let start = Instant::now();
    while !condition() {
        assert!(start.elapsed() < Duration::from_secs(60), "it never happened");
        std::thread::sleep(Duration::from_millis(20));
    }
}

fn all_gold() -> Value {
    json!({"1": ["Dogs often bark"], "2": ["Cats often sleep"], "3": ["Cats purr loudly"],
        "5": ["Dogs bark loudly"], "8": ["Cats often purr"], "9": ["Dogs often sleep loudly", "Dogs often sleep loudly"]})
}

#[test]
fn two_commands_lead_from_sentences_to_a_ranker() {
    let bench = Bench::new();
    let notes = run(&bench.with(&[])).notes;
    let account =
        "of 9 sentences, 7 parsed, 7 generated and 7 came back among the candidates; 0 hit";
    assert!(notes.contains(account), "{notes}");
    assert_eq!(bench.gold(), all_gold());
    assert!(bench.read("items.jsonl").contains("dogs_n@noun-le"));
    assert_eq!(
        bench.read("failures"),
        "4: not parsed: Bark dogs.\n6: not parsed (post-reduction lexical gap, \
         lexemes do not span position 0 `Foxes'!): Foxes bark.\n"
    );
    assert!(!bench.has_running_ace());

    let scratch = &bench.scratch;
    let corpus = scratch.write("corpus", "Dogs often bark.\nDogs often run.\nWe sing loudly.\n");
    let items = scratch.path("items.jsonl");
    let (model, notes) = train(scratch, "tiny.model", &[&items, "--corpus", &corpus]);
    assert!(notes.contains("left out: 1\n"), "{notes}");
    let (lm, by_hand) = (scratch.path("tiny.lm"), scratch.path("by-hand.lm"));
    run(&["lm", "build", &corpus, "--leave-out", &items, "-o", &by_hand]);
    assert_eq!(fs::read(&lm).unwrap(), fs::read(&by_hand).unwrap());
    let best = run(&["rank", &items, "--model", &model, "--lm", &lm, "--best"]).out;
    assert!(best.starts_with("Dogs often bark\nCats often sleep\nCats purr loudly\n"), "{best}");
}

#[test]
fn a_corpus_replaces_no_file_in_vain() {
    let (scratch, items) = (Scratch::new(), project("examples/hiking.jsonl"));
    let (model, lm) = (scratch.path("a.model"), scratch.write("a.lm", "earlier"));
    let corpus = scratch.write("corpus", "The path is steep.\n");
    let useless =
        scratch.write("useless", r#"{"reference": "a", "candidates": [{"string": "a"}]}"#);
    fails(&["train", &useless, "--corpus", &corpus, "-o", &model], &["both a gold and another"]);
    fails(&["train", &items, "--corpus", &lm, "-o", &model], &["also an input"]);
    fails(&["train", &items, "--corpus", &corpus, "-o", "-"], &["-o must name a file"]);
    fails(&["train", "-", "--corpus", &corpus, "-o", &model], &["read twice"]);
    let without = ["--corpus", &corpus, "--without", "lm", "--variance", "1"];
    run(&[&["train", &items, "-o", &model], &without[..]].concat());
    assert_eq!(fs::read(&lm).unwrap(), b"earlier");
}

#[test]
fn the_other_sentences_stay_in_step_when_ace_fails() {
    for (fault, input, failure) in [
        ("crash", "Cats often sleep.", "2: not parsed (ACE crashed: ERROR: DEADLY SIGNAL!)"),
        ("crash", SLEEPING_CATS, "2: not generated (ACE crashed: ERROR: DEADLY SIGNAL!)"),
        ("stop", SLEEPING_CATS, "2: not generated (ACE crashed)"),
        ("hang-in-child", SLEEPING_CATS, "2: not generated (ACE did not answer in time)"),
    ] {
        let bench = Bench::new();
        bench.scratch.write("grammar.faults", format!("{fault} {input}\n"));
        let seconds = if fault == "hang-in-child" { "1" } else { "60" };
        run(&bench.with(&["--threads", "1", "--timeout", seconds]));
        let mut expected = all_gold();
        expected.as_object_mut().unwrap().remove("2");
        assert_eq!(bench.gold(), expected);
        assert!(bench.read("failures").starts_with(failure), "{}", bench.read("failures"));
        wait_until(|| !bench.has_running_ace());
    }
}

#[test]
fn an_item_that_hit_a_limit_is_marked_and_not_trained_on() {
    let bench = Bench::new();
    bench.scratch.write("grammar.faults", format!("limit {LOUD_PURRING}\n"));
    let notes = run(&bench.with(&["--max-results", "4", "--keep-all"])).notes;
    assert!(notes.contains("2 hit a limit"), "{notes}");
    let items = json_lines(&bench.read("items.jsonl"));
    let incomplete = items.iter().filter(|item| item["complete"] == false).map(|item| &item["id"]);
    assert_eq!((items.len(), Vec::from_iter(incomplete)), (9, vec![&json!(3), &json!(9)]));
    assert_eq!(items[8]["candidates"].as_array().unwrap().len(), 4);

    let complete = items.iter().filter(|item| item["complete"] != false);
    let complete =
        bench.scratch.write("c", String::from_iter(complete.map(|it| format!("{it}\n"))));
    let weights = |items: &str| {
        let (model, notes) = train(&bench.scratch, "model", &[items, "--variance", "1"]);
        let ranked = json_lines(&run(&["rank", &complete, "--model", &model, "--json"]).out);
        (ranked[0]["scores"][0].as_f64().unwrap(), notes)
    };
    let (score, notes) = weights(&bench.scratch.path("items.jsonl"));
    assert!(notes.contains("2 items are not trained on"), "{notes}");
    assert_close(score, weights(&complete).0, 1e-9);
}

#[test]
fn a_run_that_is_killed_leaves_no_ace_and_goes_on() {
    let bench = Bench::new();
    bench.scratch.write("grammar.faults", "hang Foxes\n");
    let arguments = bench.with(&["--threads", "1", "--timeout", "600"]);
    let mut first = command(&arguments).spawn().unwrap();
    wait_until(|| bench.read("grammar.inputs").contains("Foxes"));
    fails(&arguments, &["another run"]);
    first.kill().unwrap();
    first.wait().unwrap();
    wait_until(|| !bench.has_running_ace());

    let journal = bench.scratch.path("items.jsonl.unfinished");
    let whole = fs::read(&journal).unwrap();
    fs::write(&journal, &whole[..whole.len() - 3]).unwrap();
    bench.scratch.write("grammar.faults", "");
    bench.scratch.write("grammar.inputs", "");
    assert!(run(&arguments).notes.contains("going on after the 4 sentences"));
    assert!(bench.read("grammar.inputs").starts_with("\nDogs bark loudly.\n"));
    assert_eq!(bench.gold(), all_gold());
    assert!(!Path::new(&journal).exists());
}

#[test]
fn work_that_gave_nothing_to_train_on_is_kept_for_another_try() {
    let sentences = Scratch::new();
    let bench = Bench::on(&sentences.write("text", "\u{feff}\r\n Cats sleep. \r\nBark dogs."));
    fails(&bench.with(&[]), &["nothing to train on", "--keep-all"]);
    bench.scratch.write("grammar.inputs", "");
    run(&bench.with(&["--keep-all"]));
    assert_eq!(bench.read("grammar.inputs"), "\n");
    assert_eq!(bench.gold(), json!({"2": ["Cats sleep"], "3": []}));
}

#[test]
fn a_sentence_reaches_ace_as_one_line_of_data() {
    let sentences = Scratch::new();
    let text = format!("$(exit) `x` 'a\rb\u{4}\n{}\nDogs often bark.\n", "dogs ".repeat(3000));
    let bench = Bench::on(&sentences.write("text", text));
    bench.scratch.write("grammar.faults", "stop exit\n");
    run(&bench.with(&["--threads", "1"]));
    assert!(bench.read("grammar.inputs").starts_with("\n$(exit) `x` 'a b \nDogs often bark.\n"));
    assert!(bench.read("failures").contains("2: not parsed (longer than 10000 bytes)"));
    assert_eq!(bench.gold(), json!({"3": ["Dogs often bark"]}));
}

#[test]
fn the_meanings_of_a_gold_profile_are_not_parsed_again() {
    let recorded = fs::read_to_string(project("tests/ace/parser.txt")).unwrap();
    let readings = Vec::from_iter(recorded.lines().filter_map(|line| line.split_once(" ;  ")));
    let profile = Scratch::new();
    profile.write(
        "relations",
        "item:\n  i-id\n  i-input\n\nparse:\n  parse-id\n  i-id\n\n\
         result:\n  parse-id\n  result-id\n  mrs\n  derivation\n\n\
         preference:\n  parse-id\n  t-version\n  result-id\n",
    );
    profile.write("item", "10@Cats often sleep.\n20@Bark dogs.\n");
    profile.write("parse", "1@10\n2@20\n");
    let rows =
        readings[..2].iter().zip(0..).map(|((mrs, tree), id)| format!("1@{id}@{mrs}@{tree}\n"));
    profile.write("result", String::from_iter(rows));
    profile.write("preference", "1@1@1\n");
    let bench = Bench::on(&profile.path(""));
    assert!(run(&bench.with(&[])).notes.contains("matched 1 items by lexical entries"));
    assert_eq!(bench.gold(), json!({"10": ["Cats often sleep"]}));
    assert_eq!(bench.read("grammar.inputs"), format!("\n{}\n", readings[1].0));
}

#[test]
fn a_missing_ace_and_a_grammar_of_another_version_are_named() {
    let mut bench = Bench::new();
    bench.scratch.write("grammar", "frozen grammar file: ace |0.9.34|");
    fails(&bench.with(&[]), &["grammar: ", "compiled by ACE version 0.9.34", "ace -g config.tdl"]);
    bench.arguments[4] = bench.scratch.path("no-ace");
    fails(&bench.with(&[]), &["ACE is missing", "no-ace", "--ace"]);
    assert!(!Path::new(&bench.scratch.path("items.jsonl.unfinished")).exists());
}

#[test]
fn the_best_parses_meaning_goes_on_to_the_generator() {
    let scratch = Scratch::new();
    let recorded = fs::read_to_string(project("tests/ace/parser.txt")).unwrap();
    let readings = Vec::from_iter(recorded.lines().filter(|line| line.contains(" ;  ")));
    let parses = format!("SENT: A.\n{}\n{}\n\n\nSKIP: B.\n\n\n", readings[0], readings[2]);
    let model = scratch.write("weights", "1 1 (0) verb-adverb purr_v loudly_a\n");
    let by_entry = scratch.write("lexicon", "purr_v purr_v\nloudly_a loudly_a\n");
    let rank = ["rank", "-", "--model", &model, "--lexicon", &by_entry, "--mrs"];
    let best = readings[2].split_once(" ;").unwrap().0;
    let expected = format!("{best}\n[ LTOP: h0 INDEX: e2 RELS: < > HCONS: < > ]\n");
    assert_eq!(run_on(&rank, &parses).out, expected);
    assert_eq!(run_on(&rank, run_on(&["convert", "-"], &parses).out).out, expected);
    fails(&["rank", &project("examples/erg.jsonl"), "--mrs"], &["no MRS"]);
}
