//! The lines are spelt as `fairseq_cli/generate.py` and `interactive.py` print them.

use std::f64::consts::LN_2;

use serde_json::json;

use crate::common::{Scratch, fails};
use crate::{column, convert};

const GENERATED: &str = "\
2024-05-01 10:00:00 | INFO | fairseq_cli.generate | loading model(s) from model.pt
S-2\tEs regnet .
T-2\tIt rain@@ s .
H-2\t-0.5\tIt is rain@@ ing .
D-2\t-0.5\tIt is raining.
P-2\t-0.1000 -0.9000
A-2\t0-0 1-1
H-2\t-2.0\t
D-2\t-2.0\t
E-2_0\tIt
S-0\tHallo
W-0\t0.051\tseconds
H-0\t-1.0\t▁Hel lo
D-0\t-1.0\t▁Hel lo
Generate test with beam=2: BLEU4 = 12.00, 50.0/20.0/10.0/5.0
";

fn only(starts: &[&str]) -> String {
    let of_kind = |start| GENERATED.split_inclusive('\n').filter(move |it| it.starts_with(start));
    starts.iter().copied().flat_map(of_kind).collect()
}

#[test]
fn sentences_come_in_the_order_of_their_ids() {
    let items = convert(&[&Scratch::new().write("test.fairseq", GENERATED)]);
    assert_eq!(column(&items, "string"), json!([["Hello"], [], ["It is raining.", ""]]));
    assert_eq!(column(&items, "base"), json!([[-LN_2], [], [-0.5 * LN_2, -2.0 * LN_2]]));
    assert_eq!((&items[2]["id"], &items[2]["reference"]), (&json!(2), &json!("It rains .")));
    assert!(items[2]["nbest"] == true && items[2]["references_tokenized"] == true);
}

#[test]
fn lines_may_be_filtered_sorted_or_joined() {
    let scratch = Scratch::new();
    let last = |text: String| {
        let items = convert(&[&scratch.write("out.txt", text), "--format", "fairseq"]);
        column(&items, "string")[2].clone()
    };
    assert_eq!(last(only(&["H-"])), json!(["It is raining .", ""]));
    for text in [only(&["D-"]), only(&["D-", "H-", "S-"]), GENERATED.replace('\t', "   ")] {
        assert_eq!(last(text), json!(["It is raining.", ""]));
    }
    assert_eq!(last(GENERATED.repeat(2)), json!(["It is raining.", "", "It is raining.", ""]));
}

#[test]
fn errors_name_the_line_and_the_cause() {
    let scratch = Scratch::new();
    for (text, expected) in [
        ("S-0\ta\nH-0\tword\tb\n", ["line 2", "found \"word\""]),
        ("S-0\ta\nH-0\t-1\tb\nS-0\tc\n", ["line 3", "not the one at line 1"]),
        ("H-0\t-1\ta\nD-0\t-1\ta\nH-0\t-2\tb\n", ["line 1", "2 H- lines and 1 D- lines"]),
        ("\nH-99999999\t-1\ta\n", ["line 2", "expected sentence 0"]),
        ("A house.\n", ["bad.fairseq", "no line is a hypothesis"]),
    ] {
        fails(&["convert", &scratch.write("bad.fairseq", text)], &expected);
    }
}
