use std::io::Cursor;
use std::path::Path;

use realrank::data::Item;
use realrank::files::Lines;
use realrank::formats::moses::{Output, read_items, write_ranked};
use serde_json::json;

use crate::common::{Scratch, fails, shared};
use crate::{column, convert, read};

pub const LIST: &str = "\
0||| a |0-1| hou@@ se |2-2|  ||| d: 0 -7.5 w: -2 ||| -1.5 ||| 0=0 5-6=5-6 ||| 0-0 1-1
0 ||| ein haus ||| the house ||| lm_0=-3.0 x=y=2 ||| -2 |||  ||| 
2 ||| 2007 ||| 0-0 ||| WordScores= -0.1 -0.2 ||| F0= -9 der~of= 2 ||| -3
2 |||  ||| -7.25 1e-3 ||| -4
2 ||| 1-2 ||| -5
";

fn items(list: &str) -> realrank::Result<Vec<Item>> {
    let lines = Lines::new(Box::new(Cursor::new(list.to_owned())), Path::new("list"));
    read_items(lines, None).collect()
}

fn bases(list: &str) -> Vec<f64> {
    items(list).unwrap().iter().flat_map(|item| &item.candidates).map(|c| c.base.unwrap()).collect()
}

/// Writes each item as if the last candidate were the best, and each scored 0.5.
fn written(items: &[Item], mode: Output) -> String {
    let mut out = Vec::new();
    for item in items {
        let order: Vec<usize> = (0..item.candidates.len()).rev().collect();
        write_ranked(&mut out, item, &order, &vec![0.5; order.len()], mode).unwrap();
    }
    String::from_utf8(out).unwrap()
}

#[test]
fn every_layout_gives_words_scores_and_total() {
    let scratch = Scratch::new();
    let items = convert(&[&scratch.write("a.NBEST", LIST.replace('\n', "\r\n\r\n"))]);
    assert_eq!(
        column(&items, "string"),
        json!([["a house", "the house"], [], ["2007", "", "1-2"]])
    );
    assert_eq!(column(&items, "base"), json!([[-1.5, -2.0], [], [-3.0, -4.0, -5.0]]));
    let features = json!([
        [{"d_0": 0.0, "d_1": -7.5, "w": -2.0}, {"lm_0": -3.0, "x=y": 2.0}],
        [],
        [{"F0": -9.0, "der~of": 2.0}, {"score_0": -7.25, "score_1": 0.001}, null]
    ]);
    assert_eq!(column(&items, "features"), features);
    assert_eq!(items[1], json!({"id": 1, "tokenized": true, "nbest": true, "candidates": []}));
}

#[test]
fn a_cost_is_negated_and_a_positive_score_is_not() {
    assert_eq!(bases("0 ||| a ||| 1\n0 ||| b ||| 2\n1 ||| c ||| 3"), [-1.0, -2.0, -3.0]);
    assert_eq!(bases("0 ||| a ||| 2\n0 ||| b ||| 1\n0 ||| c ||| 3"), [-2.0, -1.0, -3.0]);
    assert_eq!(bases("0 ||| a ||| f=1 ||| 1\n0 ||| b ||| f=1 ||| 2"), [-1.0, -2.0]);
    assert_eq!(
        bases("0 ||| a ||| 2\n0 ||| b ||| 1\n1 ||| c ||| 1\n1 ||| d ||| 2"),
        [2.0, 1.0, 1.0, 2.0]
    );
    assert_eq!(bases("0 ||| a ||| -2\n0 ||| b ||| -1"), [-2.0, -1.0]);
}

#[test]
fn errors_name_the_line_and_the_cause() {
    for (line, expected) in [
        ("2 ||| a", "line 3, item 2: expected `id |||"),
        ("x ||| a ||| 1", "line 3: expected `id |||"),
        (
            "2 ||| a ||| lm: -2,5 ||| 1",
            "line 3, item 2: expected a finite number as a score, found \"-2,5\"",
        ),
        ("2 ||| a ||| lm: 1 ||| -2,5", "line 3, item 2: expected"),
        ("2 ||| a ||| -inf", "finite"),
        ("0 ||| a ||| 1", "line 3: sentence 0 comes after sentence 1"),
        ("99999999999 ||| a ||| 1", "line 3: expected sentence 2"),
        ("2 ||| a ||| -1", "rise like costs"),
    ] {
        let message =
            items(&format!("1 ||| a ||| 1\n1 ||| b ||| 2\n{line}")).unwrap_err().to_string();
        assert!(message.contains(expected), "{message}");
    }
}

#[test]
fn output_keeps_the_input_s_spelling() {
    let items = items(LIST).unwrap();
    let lines: Vec<&str> = LIST.split_inclusive('\n').collect();
    assert_eq!(written(&items, Output::Reordered), [1, 0, 4, 3, 2].map(|n| lines[n]).concat());
    assert_eq!(written(&items, Output::Best), "the house\n\n1-2\n");
    let expected = LIST
        .replace("w: -2", "w: -2 realrank: 0.5")
        .replace("y=2", "y=2 realrank=0.5")
        .replace("of= 2", "of= 2 realrank= 0.5")
        .replace("1e-3", "1e-3 0.5")
        .replace("1-2 |||", "1-2 ||| realrank= 0.5 |||");
    assert_eq!(written(&items, Output::Feature), expected);

    let scored = self::items("0 ||| a ||| realrank= 1 ||| -1").unwrap();
    assert_eq!(
        written(&scored, Output::Feature),
        "0 ||| a ||| realrank= 1 realrank2= 0.5 ||| -1\n"
    );
}

#[test]
fn references_follow_the_ids_and_mark_no_gold() {
    let scratch = Scratch::new();
    let list = scratch.write("a.nbest", "1 ||| b ||| -1\n");
    let first = scratch.write("ref0", "a\nb\n");
    let items = convert(&[&list, "--references", &first, "--references", &first]);
    assert_eq!(items[1]["references"], json!(["b", "b"]));
    assert_eq!(column(&items, "gold"), json!([[], [null]]));
    fails(
        &["convert", &list, "--references", &scratch.write("short", "b\n")],
        &["short", "1 lines"],
    );
}

#[test]
#[ignore = "needs ../shared"]
fn real_lists_read_best_first_before_and_after_a_score_is_added() {
    let files = std::fs::read_dir(shared("mt/variants")).unwrap();
    let mut paths: Vec<_> = files.map(|file| file.unwrap().path().display().to_string()).collect();
    assert_eq!(paths.len(), 10);
    paths.extend(
        ["europarl", "hansard", "bengali"].map(|set| shared(&format!("mt/{set}/test.nbest.xz"))),
    );
    for path in paths {
        let before = read(&path).unwrap();
        let lines = realrank::files::read_text(Path::new(&path)).unwrap().lines().count();
        assert_eq!(before.iter().map(|item| item.candidates.len()).sum::<usize>(), lines, "{path}");
        let after = items(&written(&before, Output::Feature)).unwrap();
        for (old, new) in before.iter().zip(&after) {
            // Some totals were recomputed from rounded scores.
            let totals = old.candidates.iter().map(|candidate| candidate.base.unwrap());
            assert!(totals.is_sorted_by(|one, next| one + 0.005 >= *next), "{path}, {}", old.id);
            for (old, new) in old.candidates.iter().zip(&new.candidates) {
                assert!(!old.string.as_ref().unwrap().contains(['|']), "{path}");
                assert_eq!((&old.string, old.base.unwrap()), (&new.string, new.base.unwrap()));
                assert_eq!(new.features.split_last().unwrap().1, old.features);
            }
        }
    }
}
