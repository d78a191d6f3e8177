use std::io::Cursor;
use std::path::Path;

use realrank::data::Item;
use realrank::files::Lines;
use realrank::formats::moses::{
    NbestOptions, Totals, read_items, write_reordered, write_with_feature,
};
use realrank::formats::write_best;
use serde_json::json;

use crate::common::{Scratch, fails, json_lines, project, run, run_on, shared};
use crate::{column, convert, read};

pub const LIST: &str = "\
0||| a |0-1| hou@@ se |2-2|  ||| d: 0 -7.5 w: -2 ||| -1.5 ||| 0=0 5-6=5-6 ||| 0-0 1-1
0 ||| ein haus ||| the house ||| lm_0=-3.0 x=y=2 ||| -2 |||  ||| 
2 ||| 2007 ||| 0-0 ||| WordScores= -0.1 -0.2 ||| F0= -9 der~of= 2 ||| -3
2 |||  ||| -7.25 1e-3 ||| -4
2 ||| 1-2 ||| -5
";

fn items(list: &str) -> realrank::Result<Vec<Item>> {
    items_with(list, None)
}

fn items_with(list: &str, totals: Option<Totals>) -> realrank::Result<Vec<Item>> {
    let lines = Lines::new(Box::new(Cursor::new(list.to_owned())), Path::new("list"));
    read_items(lines, NbestOptions { totals, ..NbestOptions::default() }).collect()
}

fn bases(list: &str) -> Vec<f64> {
    items(list).unwrap().iter().flat_map(|item| &item.candidates).map(|c| c.base.unwrap()).collect()
}

#[derive(Clone, Copy)]
enum Output {
    Best,
    Reordered,
    Feature,
}

/// Writes each item as if the last candidate were the best, and each scored 0.5.
fn written(items: &[Item], mode: Output) -> String {
    let mut out = Vec::new();
    for item in items {
        let order: Vec<usize> = (0..item.candidates.len()).rev().collect();
        let done = match mode {
            Output::Best => write_best(&mut out, item, &order),
            Output::Reordered => write_reordered(&mut out, item, &order),
            Output::Feature => write_with_feature(&mut out, item, &vec![0.5; order.len()]),
        };
        done.unwrap();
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
    assert_eq!(items[1], json!({"id": 1, "nbest": true, "candidates": []}));
}

#[test]
fn a_cost_is_negated_and_a_positive_score_is_not() {
    assert_eq!(bases("0 ||| a ||| 1\n0 ||| b ||| 2\n1 ||| c ||| 3"), [-1.0, -2.0, -3.0]);
    assert_eq!(bases("0 ||| a ||| f=1 ||| 1\n0 ||| b ||| f=1 ||| 2"), [-1.0, -2.0]);
    assert_eq!(bases("0 ||| a ||| 2\n0 ||| b ||| 1\n1 ||| c ||| -1"), [2.0, 1.0, -1.0]);
    assert_eq!(bases("0 ||| a ||| -2\n0 ||| b ||| -1"), [-2.0, -1.0]);
}

#[test]
fn the_marks_at_the_ends_of_a_sentence_are_no_words() {
    let list =
        "0 ||| ▁It ▁snow s . </s> ||| -1\n0 ||| <s> a </s> b@@ c </s> ||| -2\n0 ||| </s> ||| -3";
    let candidates = items(list).unwrap().remove(0).candidates;
    let strings: Vec<_> = candidates.into_iter().filter_map(|it| it.string).collect();
    assert_eq!(strings, ["It snows.", "a </s> bc", ""]);
}

#[test]
fn errors_name_the_line_and_the_cause() {
    for (line, expected) in [
        ("2 ||| a", "line 3, item 2: expected a number as the total"),
        ("x ||| a ||| 1", "line 3: expected `id |||"),
        (
            "2 ||| a ||| lm: -2,5 ||| 1",
            "line 3, item 2: expected a finite number as a score, found \"-2,5\"",
        ),
        ("2 ||| a ||| lm: 1 ||| -2,5", "line 3, item 2: expected"),
        ("2 ||| a ||| f= inf ||| 1", "finite"),
        ("2 ||| a ||| nan", "finite"),
        ("0 ||| a ||| 1", "line 3: sentence 0 comes after sentence 1"),
        ("99999999999 ||| a ||| 1", "line 3: expected sentence 2"),
        ("2 ||| a ||| -1", "rise like costs"),
        ("2 ||| a ||| 1 ||| totals=scores", "contradicts"),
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

#[test]
fn doubtful_totals_need_the_option() {
    let scratch = Scratch::new();
    for list in [
        "0 ||| a ||| 2\n0 ||| b ||| 1\n0 ||| c ||| 3",
        "0 ||| a ||| 2\n0 ||| b ||| 1\n1 ||| c ||| 1\n1 ||| d ||| 2",
    ] {
        let file = scratch.write("a.nbest", list);
        fails(&["convert", &file], &["--totals whether they are `scores` or `costs`"]);
        for (totals, first) in [("scores", 2.0), ("costs", -2.0)] {
            assert_eq!(column(&convert(&[&file, "--totals", totals]), "base")[0][0], first);
        }
    }
}

#[test]
fn written_lists_read_back_with_the_same_scores() {
    let mut random = fastrand::Rng::with_seed(3);
    let scores = |items: &[Item], is_reversed: bool| -> Vec<Vec<f64>> {
        let of_item = |item: &Item| {
            let mut bases: Vec<_> = item.candidates.iter().filter_map(|one| one.base).collect();
            if is_reversed {
                bases.reverse();
            }
            // Adding a constant changes no ranking.
            bases.iter().map(|base| base - bases[0]).collect()
        };
        items.iter().map(of_item).collect()
    };
    for _ in 0..500 {
        let mut list = String::new();
        for id in 0..3 {
            for _ in 0..random.usize(1..4) {
                list += &format!("{id} ||| a ||| {}\n", random.i8(-1..6));
            }
        }
        let before = items_with(&list, random.choice([Totals::Scores, Totals::Costs])).unwrap();
        for (mode, is_reversed) in [(Output::Reordered, true), (Output::Feature, false)] {
            let once = items(&written(&before, mode)).expect(&list);
            assert_eq!(scores(&once, false), scores(&before, is_reversed), "{list}");
            let twice = items(&written(&once, mode)).expect(&list);
            assert_eq!(scores(&twice, false), scores(&before, false), "{list}");
        }
    }
}

#[test]
fn spans_word_scores_and_pieces_are_not_part_of_the_sentence() {
    let list = "\
0 ||| a boat |0-1,wa=0-0 1-1 ,total=-0.5, LM0= -3.2| | sails |2-2| ||| LM0= -7 ||| -1
0 ||| ▁A ▁fer ry ▁ 5 . ||| F0= -1 WordScores= -1.5 -0.2 F1= -2 ||| -2
0 ||| b ||| WordScores= -1.5 F0= -3 ||| -3
";
    let items = json_lines(&run_on(&["convert", "--format", "moses", "-"], list).out);
    assert_eq!(column(&items, "string"), json!([["a boat | sails", "A ferry 5.", "b"]]));
    let features = json!([[{"LM0": -7.0}, {"F0": -1.0, "F1": -2.0}, {"F0": -3.0}]]);
    assert_eq!(column(&items, "features"), features);
}

#[test]
fn a_list_needs_no_scores() {
    let bare = items("0 ||| a b\n0 ||| 7\n").unwrap();
    assert_eq!(written(&bare, Output::Best), "7\n");
    let scored = written(&bare, Output::Feature);
    assert_eq!(scored, "0 ||| a b ||| realrank= 0.5\n0 ||| 7 ||| realrank= 0.5\n");
    assert_eq!(written(&items(&scored).unwrap(), Output::Best), "7\n");
}

#[test]
fn a_language_model_scores_the_strings_as_in_json_lines() {
    let (scratch, lm) = (Scratch::new(), project("tests/c_abi/v1/v1.lm"));
    let strings = ["Dogs bark.", "Bark dogs ."];
    let list = scratch.write("a.nbest", strings.map(|it| format!("0 ||| {it}\n")).concat());
    let item = json!({"id": 0, "candidates": strings.map(|it| json!({"string": it}))});
    let ranked = |file: &str| run(&["rank", file, "--lm", &lm, "--json"]).out;
    assert_eq!(ranked(&list), ranked(&scratch.write("a.jsonl", item.to_string())));
}

/// The figures are sacreBLEU's: by default, and with `-tok none` for the tokenized references.
#[test]
fn bleu_splits_punctuation_off_unless_the_references_are_tokenized() {
    let scratch = Scratch::new();
    for (hypothesis, reference, expected) in [
        ("The boat is slow, and wet.", "The boat is slow and wet.", 50.0),
        ("the boat is slow and wet.", "The boat is slow and wet.", 80.91),
        ("mr. kim is slow and dry .", "mr. kim is slow and wet .", 64.35),
    ] {
        let list = scratch.write("a.nbest", format!("0 ||| {hypothesis} ||| -1\n"));
        let items = run(&["convert", &list, "--references", &scratch.write("ref", reference)]).out;
        let item = realrank::formats::jsonl::parse_item(&items, 1).unwrap();
        crate::common::assert_close(
            realrank::eval::bleu_counts(&item)[0].corpus_bleu(),
            expected,
            0.01,
        );
    }
}
