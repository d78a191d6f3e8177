//! `realrank judge`, with made-up answers.

use std::collections::BTreeSet;
use std::fs;

use serde_json::{Value, json};

use crate::common::{fails, run};
use crate::fixtures::{Contest, number, run_json};
use crate::oracles::assert_oracle_agrees;
use crate::report::MARKUP;

struct Study {
    contest: Contest,
    html: String,
    key_path: String,
    key: Value,
}

impl Study {
    fn new(picks: &[[usize; 2]], prefix: &str, options: &[&str]) -> Self {
        let contest = Contest::new(picks, prefix);
        let [form, key_path] = ["form.html", "form.key.json"].map(|it| contest.scratch.path(it));
        run(&contest.args(&["judge", "prepare", "-o", &form], options));
        let key = serde_json::from_slice(&fs::read(&key_path).unwrap()).unwrap();
        Self { contest, html: fs::read_to_string(form).unwrap(), key_path, key }
    }

    fn questions(&self) -> &[Value] {
        self.key["questions"].as_array().unwrap()
    }

    /// A judge's ranks. `rank` gets each question and the index of a sentence.
    fn sheet(&self, mut rank: impl FnMut(&Value, usize) -> usize) -> Value {
        let row =
            |question: &Value| (0..size(question)).map(|at| rank(question, at)).collect::<Value>();
        self.questions().iter().map(row).collect()
    }

    fn save(&self, judge: &str, ranks: &Value) -> String {
        let answers = json!({"form": self.key["form"], "judge": judge, "ranks": ranks});
        self.contest.scratch.write(&format!("{judge}.json"), answers.to_string())
    }
}

fn size(question: &Value) -> usize {
    question["sentences"].as_array().unwrap().len()
}

#[test]
fn the_form_asks_once_about_each_sentence_of_the_disputed_items() {
    let picks = [[[0, 1], [2, 2], [1, 3]]; 10].concat();
    let study = Study::new(&picks, "", &[]);
    assert_eq!(study.key["systems"], json!(["a", "b", "random", "reference"]));
    assert_eq!(study.questions().len(), 20);
    let mut places_of_the_reference = BTreeSet::new();
    for question in study.questions() {
        let id: usize = question["item"].as_str().unwrap().parse().unwrap();
        let choices = [0, 1, 2, 3].map(|system| number(&question["choices"][system]) as usize);
        let shown = choices.map(|choice| question["sentences"][choice].as_str().unwrap());
        let expected = [picks[id][0], picks[id][1], 0].map(|pick| format!("{id} says {pick}"));
        assert_eq!([shown[0], shown[1], shown[3]], expected);
        assert_eq!(BTreeSet::from(shown).len(), size(question));
        assert!(shown.iter().all(|it| study.html.matches(&format!(">{it}<")).count() == 1));
        places_of_the_reference.insert(choices[3]);
    }
    assert!(places_of_the_reference.len() > 2);
    assert!(!study.html.contains("reference") && !study.html.contains("random"));
}

#[test]
fn the_seed_fixes_the_form_and_a_key_in_use_is_kept() {
    let picks = [[1, 2]; 12];
    let study = Study::new(&picks, "item", &["--seed", "7", "--sample", "5"]);
    assert_eq!(study.questions().len(), 5);
    let form = study.contest.scratch.path("form.html");
    let again =
        |seed| study.contest.args(&["judge", "prepare", "-o", &form], &["--sample=5", seed]);
    run(&again("--seed=7"));
    fails(&again("--seed=8"), &["form.key.json", "not the key of the new form"]);
    assert_eq!(fs::read_to_string(&form).unwrap(), study.html);
}

#[test]
fn systems_that_agree_give_no_form() {
    let contest = Contest::new(&[[1, 1]], "item");
    let form = contest.scratch.path("form.html");
    fails(&contest.args(&["judge", "prepare", "-o", &form], &[]), &["nothing to judge"]);
}

#[test]
fn sentences_on_the_form_stay_text() {
    let html = Study::new(&[[0, 1]], MARKUP, &[]).html;
    assert!(html.contains("&lt;img src=x") && !html.contains("<img"));
}

#[test]
fn judges_who_prefer_one_system_put_it_first() {
    let study = Study::new(&[[0, 1]; 6], "item", &[]);
    let prefer_a = study.sheet(|question, at| if question["choices"][0] == at { 1 } else { 2 });
    let files = ["ann", "bo"].map(|judge| study.save(judge, &prefer_a));
    let args = ["judge", "score", &study.key_path, &files[0], &files[1]];
    let found = run_json(&args);
    let first = json!({
        "name": "a", "sum_of_ranks": 12.0, "mean_sum": 6.0, "mean_rank": 1.0, "first_place": 100.0
    });
    assert_eq!(found["systems"][0], first);
    assert_eq!(found["systems"][1]["first_place"], 0.0);
    assert_eq!(found["agreement"]["unanimous"], 100.0);
    assert_eq!(found["pairs"][0]["first_better"], 6);
    assert!(run(&args).out.contains("0.031"));

    let alone = run_json(&args[..4]);
    assert!(alone["agreement"].is_null() && alone["judges"][0]["item_rho"].is_null());
}

#[test]
fn incomplete_foreign_and_repeated_answers_are_named() {
    let study = Study::new(&[[0, 1]; 3], "item", &[]);
    let other = Study::new(&[[0, 1]; 3], "other", &[]);
    let whole = study.sheet(|_, _| 1);
    let good = study.save("good", &whole);
    let changed = |name: &str, value: Value| {
        let mut ranks = whole.clone();
        ranks[1][0] = value;
        study.save(name, &ranks)
    };
    let cases = [
        (changed("open", Value::Null), "missing in 1 of 3 questions, first in question 2"),
        (changed("high", json!(9)), "question 2 needs"),
        (study.save("short", &json!([whole[0]])), "has 1 questions and the form has 3"),
        (other.save("foreign", &other.sheet(|_, _| 1)), "answers to another form"),
        (study.key_path.clone(), "not an answer file"),
        (good.clone(), "judge \"good\" is also in"),
    ];
    for (file, cause) in cases {
        fails(&["judge", "score", &study.key_path, &good, &file], &[&file, cause]);
    }
    fails(&["judge", "score", &good, &good], &["not a key"]);
}

#[test]
#[ignore = "needs Python with SciPy"]
fn scores_match_scipy() {
    let mut random = fastrand::Rng::with_seed(5);
    let cases = [2, 3, 7].into_iter().map(|judges| {
        let picks: Vec<_> = (0..60).map(|_| [random.usize(..2), random.usize(..4)]).collect();
        let study = Study::new(&picks, "item", &[]);
        let mut rank = |question: &Value, at: usize| {
            let likes_gold = question["choices"][3] == at && random.bool();
            if likes_gold { 1 } else { random.usize(1..=size(question)) }
        };
        let sheets: Vec<_> = (0..judges).map(|_| study.sheet(&mut rank)).collect();
        let files: Vec<_> =
            (0..judges).map(|at| study.save(&at.to_string(), &sheets[at])).collect();
        let mut args = vec!["judge", "score", &study.key_path];
        args.extend(files.iter().map(String::as_str));
        (json!({"key": study.key, "sheets": sheets}), run_json(&args))
    });
    assert_oracle_agrees("judges", cases);
}
