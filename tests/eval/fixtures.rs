//! Small items, and files that hold them.

use realrank::data::{Item, ItemCandidate};
use realrank::eval::{Evaluation, MeasuredItem, Ties};
use serde_json::{Value, json};

use crate::common::{Scratch, run};

/// An item whose gold strings start with a star.
pub fn item(strings: &[&str]) -> Item {
    let candidate = |string: &&str| ItemCandidate {
        string: Some(string.trim_start_matches('*').to_owned()),
        gold: string.starts_with('*'),
        ..Default::default()
    };
    Item { candidates: strings.iter().map(candidate).collect(), ..Default::default() }
}

/// What `eval --json` would print for items with these scores.
pub fn summary(items: &[(Item, Vec<f64>)], ties: Ties) -> Value {
    let mut evaluation = Evaluation::new(vec!["only".to_owned()], ties, 5.try_into().unwrap());
    for (item, scores) in items {
        evaluation.add(
            &MeasuredItem::new(item, &Default::default()).unwrap(),
            std::slice::from_ref(scores),
        );
    }
    serde_json::to_value(&evaluation.compare(None).unwrap().systems[0]).unwrap()
}

#[track_caller]
pub fn number(value: &Value) -> f64 {
    value.as_f64().unwrap_or_else(|| panic!("{value} is not a number"))
}

pub fn run_json(args: &[&str]) -> Value {
    serde_json::from_str(&run(&[args, &["--json"]].concat()).out).unwrap()
}

pub fn write_lines(scratch: &Scratch, name: &str, lines: impl Iterator<Item = Value>) -> String {
    scratch.write(name, lines.map(|line| format!("{line}\n")).collect::<String>())
}

/// Items with four candidates, the first gold, and files of two systems' scores for them.
pub struct Contest {
    pub scratch: Scratch,
    pub items: String,
    ranked: [String; 2],
}

impl Contest {
    /// `picks` has the winners of the systems `a` and `b` in each item.
    pub fn new(picks: &[[usize; 2]], prefix: &str) -> Self {
        let scratch = Scratch::new();
        let item = |id: usize| {
            let candidate =
                |at| json!({"string": format!("{prefix}{id} says {at}"), "gold": at == 0});
            json!({"id": format!("{prefix}{id}"), "candidates": ([0, 1, 2, 3].map(candidate))})
        };
        let items = write_lines(&scratch, "items.jsonl", (0..picks.len()).map(item));
        let ranked = [0, 1].map(|system| {
            let lines = picks.iter().enumerate().map(|(id, picks)| {
                let scores = [0, 1, 2, 3].map(|at| f64::from(at == picks[system]));
                json!({"id": format!("{prefix}{id}"), "scores": scores})
            });
            write_lines(&scratch, &format!("ranked-{system}.jsonl"), lines)
        });
        Self { scratch, items, ranked }
    }

    /// `command`, then the items and both systems, then `more`.
    pub fn args<'a>(&'a self, command: &[&'a str], more: &[&'a str]) -> Vec<&'a str> {
        let [a, b] = &self.ranked;
        [command, &[&self.items, "-s", "a", "--ranked", a, "-s", "b", "--ranked", b], more].concat()
    }
}

/// A unigram model of two words.
pub fn write_lm(scratch: &Scratch, liked: &str, other: &str) -> String {
    let arpa = format!(
        "\\data\\\nngram 1=5\n\n\\1-grams:\n-9\t<unk>\n-99\t<s>\n-1\t</s>\n-0.5\t{liked}\n\
         -2\t{other}\n\n\\end\\\n"
    );
    scratch.write(&format!("likes {liked}.arpa"), arpa)
}
