//! Which candidates become gold, by `treebank label` and by `--references` alike.

use serde_json::{Value, json};

use crate::common::{Scratch, json_lines, project, run, run_on, shared};
use crate::{column, convert};

/// A reference and its candidates, of which the gold ones have a `*`.
const CASES: &[(&str, &[&str])] = &[
    ("It is 2.5 km.", &["It is 25 km.", "It is 2,5 km.", "It is 2 5 km.", "* it is 2.5 km"]),
    ("It is -5.", &["It is 5.", "* It is −5."]),
    ("Up 5%.", &["Up 5.", "* Up 5 %."]),
    ("Pages 1-5.", &["Pages 15."]),
    ("Well, I go.", &["We'll I go."]),
    ("It's a part.", &["Its a part.", "It's apart.", "* It ’s a part"]),
    ("I don't e-mail.", &["* I do n't e- mail.", "I don't email."]),
    ("Kim left at noon.", &["Kim left, at noon.", "* Kim left at noon.", "Kim left at noon"]),
    (
        "So, Kim left at noon!",
        &["So, Kim left, at noon.", "* So, Kim left at noon.", "So Kim left at noon."],
    ),
    ("A four-legged dog.", &["* A four legged dog.", "A four, legged dog."]),
    ("Say “yes”.", &["* Say \"yes\".", "Say yes."]),
    ("Wir sehen Sie.", &["Wir sehen sie.", "* Wir sehen Sie."]),
    ("Café crème.", &["* Cafe\u{301} cre\u{300}me.", "Cafe creme."]),
    ("ΛΟΓΟΣ", &["* λογος"]),
    ("दिन है", &["दान है", "* दिन है।"]),
    ("犬が吠える。", &["* 犬 が 吠える", "犬 は 吠える 。"]),
    ("kucingnya tidur", &["* Kucing -nya tidur"]),
];

#[test]
fn gold_has_the_same_words_and_then_the_closest_punctuation() {
    let scratch = Scratch::new();
    let (mut items, mut references) = (String::new(), String::new());
    for (reference, strings) in CASES {
        let candidates = strings.iter().map(|it| json!({"string": it.trim_start_matches("* ")}));
        items += &format!("{}\n", json!({"candidates": Value::from_iter(candidates)}));
        references += &format!("{reference}\n");
    }
    let input =
        [&scratch.write("items", items), "--references", &scratch.write("refs", references)];
    let labelled = run(&[&["treebank", "label", "--keep-all", "-o", "-"], &input[..]].concat());
    for items in [convert(&input), json_lines(&labelled.out)] {
        let marks = column(&items, "gold");
        for (index, (reference, strings)) in CASES.iter().enumerate() {
            let expected: Value = strings.iter().map(|it| it.starts_with('*')).collect();
            assert_eq!(marks[index], expected, "{reference}");
        }
    }
}

fn labels(item: Value, options: &[&str]) -> Value {
    let args = [&["treebank", "label", "-", "--keep-all", "-o", "-"], options].concat();
    column(&json_lines(&run_on(&args, item.to_string()).out), "gold")[0].clone()
}

#[test]
fn entries_for_punctuation_block_no_match_and_stray_commas_are_not_gold() {
    let candidate = |first: &str| {
        let tree = format!(
            r#"(4 s 0 0 2 (1 kim 0 0 1 ("{first}")) (3 w_period 0 1 2 (2 go 0 1 2 ("went."))))"#
        );
        json!({"string": format!("{first} went."), "derivation": tree})
    };
    let original = r#"(5 s 0 0 3 (1 kim 0 0 1 ("kim")) (4 p 0 1 3 (2 go 0 1 2 ("went")) (3 period_pct 0 2 3 ("."))))"#;
    for reference in [Some("Kim went."), None] {
        let item = json!({"reference": reference, "reference_derivation": original,
            "candidates": [candidate("Kim,"), candidate("Kim")]});
        assert_eq!(labels(item, &["--by", "entries"]), json!([false, true]));
    }
}

#[test]
fn judged_marks_stay_and_wrong_ones_go() {
    let scratch = Scratch::new();
    let readings = project("examples/binoculars.pl");
    for reference in ["Kim watched birds with binoculars.", "Something else."] {
        let references = scratch.write("refs", reference);
        let printed =
            run(&["treebank", "label", &readings, "--references", &references, "-o", "-"]);
        assert_eq!(column(&json_lines(&printed.out), "gold"), json!([[false, true]]));
    }
    let candidates = [("A b.", false), ("A b.", true), ("A, b.", true)]
        .map(|(string, gold)| json!({"string": string, "gold": gold}));
    let item = json!({"reference": "A b.", "candidates": candidates});
    assert_eq!(labels(item, &[]), json!([false, true, false]));
}

#[test]
#[ignore = "needs ../shared"]
fn the_marks_agree_with_a_treebank_for_today_s_grammar() {
    let mut items = convert(&[&shared("erg-2025/dev.jsonl.xz")]);
    let expected = column(&items, "gold");
    for item in &mut items {
        item["candidates"]
            .as_array_mut()
            .unwrap()
            .iter_mut()
            .for_each(|one| one["gold"] = Value::Null);
    }
    let input: String = items.iter().map(|item| format!("{item}\n")).collect();
    let printed = run_on(&["treebank", "label", "-", "--keep-all", "-o", "-"], input);
    let found = column(&json_lines(&printed.out), "gold");
    let [found, expected] =
        [found, expected].map(|marks| serde_json::from_value::<Vec<Vec<bool>>>(marks).unwrap());
    // In the others the treebank also accepts another spacing, such as "lap top" for "laptop".
    assert_eq!(found.iter().zip(&expected).filter(|(ours, theirs)| ours == theirs).count(), 282);
    for (ours, theirs) in found.iter().zip(&expected) {
        assert!(
            ours.contains(&true) && ours.iter().zip(theirs).all(|(ours, theirs)| ours <= theirs)
        );
    }
}
