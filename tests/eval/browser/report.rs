//! The report.

use serde_json::json;

use super::tab::Tab;
use crate::common::{Scratch, assert_close, project, run};
use crate::fixtures::{Contest, number, run_json, write_lines};

/// What reaches past the window's edge, or is hidden inside a box that scrolls sideways.
const CUT_OFF: &str = "all('main, main *')
    .filter((it) => it.getBoundingClientRect().right > document.documentElement.clientWidth
        || (getComputedStyle(it).overflowX == 'auto' && it.scrollWidth > it.clientWidth))
    .map((it) => it.outerHTML.slice(0, 80))";

/// Opens the report of a system that prefers the second of each pair of candidates to gold.
fn open_errors(scratch: &Scratch, pairs: &[[serde_json::Value; 2]]) -> Tab {
    let items = pairs.iter().enumerate().map(|(id, [gold, chosen])| {
        let mut gold = gold.clone();
        gold["gold"] = json!(true);
        json!({"id": format!("wsj-{id}"), "candidates": [gold, chosen]})
    });
    let items = write_lines(scratch, "items.jsonl", items);
    let scores = (0..pairs.len()).map(|id| json!({"id": format!("wsj-{id}"), "scores": [0, 1]}));
    let ranked = write_lines(scratch, "ranked.jsonl", scores);
    let page = scratch.path("report.html");
    run(&["compare", &items, "-s", &ranked, "-s", "b", "--ranked", &ranked, "--html", &page]);
    Tab::open(&page)
}

#[test]
#[ignore = "needs a browser"]
fn the_learning_curves_points_stand_at_their_values_on_the_axes() {
    let scratch = Scratch::new();
    let (items, page) = (project("examples/hiking.jsonl"), scratch.path("report.html"));
    let options = ["--variance", "1", "--folds", "2", "--learning-curve=25,50", "--html", &page];
    let found = run_json(&[&["train", &items], &options[..]].concat());
    let mut tab = Tab::open(&page);
    for width in [1200, 360] {
        tab.resize(width);
        assert_eq!(tab.evaluate(CUT_OFF), json!([]));
        let read_off = tab.evaluate(
            "[['x', '[dy=\"18\"]'], ['y', '[x=\"-8\"]']].map(([axis, ticks]) => {
                const [low, high] = all(`.curve text${ticks}`)
                    .map((it) => [Number(it.textContent), it[axis].baseVal[0].value]);
                const unit = (high[0] - low[0]) / (high[1] - low[1]);
                return all('.curve circle')
                    .map((it) => low[0] + unit * (it['c' + axis].baseVal.value - low[1]));
            })",
        );
        for at in 0..3 {
            let point = &found["learning_curve"][at];
            assert_close(number(&read_off[0][at]), number(&point["training_items"]), 0.05);
            assert_close(number(&read_off[1][at]), number(&point["exact_match"]), 0.05);
        }
    }
}

/// A candidate whose tree branches to the right over `phrases` of three words each.
fn with_tree(phrases: &[String]) -> serde_json::Value {
    let node = |label: &str, daughters: &str| format!("(1 {label} 0 0 1 {daughters})");
    let phrase = |text: &String| {
        let leaves =
            text.split(' ').map(|word| node(&format!("{word}_n1"), &format!("({word:?})")));
        node("noun_phrase_c", &leaves.collect::<String>())
    };
    let trees = phrases.iter().rev().map(phrase);
    let tree = trees.reduce(|right, left| node("head_complement_c", &(left + &right)));
    json!({"string": phrases.join(" "), "derivation": tree})
}

#[test]
#[ignore = "needs a browser"]
fn trees_of_any_length_fit_the_page_at_full_size_and_mark_what_differs() {
    let scratch = Scratch::new();
    let pair = |length: usize, changed: usize| {
        let gold: Vec<_> = (0..length).map(|at| format!("the{at} old{at} hut{at}")).collect();
        let mut chosen = gold.clone();
        chosen[changed] = chosen[changed].replace("hut", "cabin");
        [with_tree(&gold), with_tree(&chosen)]
    };
    let mut tab = open_errors(&scratch, &[pair(2, 1), pair(12, 0), pair(30, 29)]);
    for _ in 0..3 {
        tab.click(".error:not([open]) summary");
    }
    let forms =
        "all('.trees').map((it) => [!!it.querySelector('svg'), !!it.querySelector('.folded')])";
    assert_eq!(tab.evaluate(forms), json!([[true, false], [true, true], [false, true]]));

    for width in [1200, 700, 320] {
        tab.resize(width);
        assert_eq!(tab.evaluate(CUT_OFF), json!([]), "at {width} px");
        assert_eq!(tab.texts(".gold .word.differs"), ["hut1", "hut0", "hut29"]);
        assert_eq!(tab.texts(".chosen .word.differs"), ["cabin1", "cabin0", "cabin29"]);
        assert_eq!(tab.texts(".gold .word").len(), 3 * (2 + 12 + 30));
        let lowest =
            "Math.min(...all('.tree .label').map((it) => it.getBoundingClientRect().height))";
        assert!(tab.evaluate(lowest).as_f64().unwrap() >= 12.0);
    }
    let nodes = tab.texts(".gold .label.differs");
    assert_eq!(nodes[..2], ["noun_phrase_c", "hut1_n1"]);

    while !tab.texts(".fold:has(:checked)").is_empty() {
        tab.click(".fold :checked");
    }
    assert_eq!(tab.texts(".gold .label").len(), 5 * (2 + 12 + 30) - 3);
    assert_eq!(tab.evaluate(CUT_OFF), json!([]));
}

#[test]
#[ignore = "needs a browser"]
fn open_trees_and_wide_tables_are_printed_whole() {
    let scratch = Scratch::new();
    let pair = |name: &str, length: usize| {
        let words = |at| ["the", "old", "hut"].map(|word| format!("{name}{word}{at}")).join(" ");
        let phrases: Vec<_> = (0..length).map(words).collect();
        let reversed: Vec<_> = phrases.iter().rev().cloned().collect();
        [with_tree(&phrases), with_tree(&reversed)]
    };
    let tall = |word: &str| {
        let chain = "(1 unary_c 0 0 1 ".repeat(60);
        json!({"derivation": format!("{chain}({word:?}){}", ")".repeat(60))})
    };
    let mut tab = open_errors(&scratch, &[pair("a", 4), pair("b", 25), ["up", "down"].map(tall)]);
    for _ in 0..3 {
        tab.click(".error:not([open]) summary");
    }
    while !tab.texts(".fold:has(:checked)").is_empty() {
        tab.click(".fold :checked");
    }
    let wider_than_paper = "all('.tree svg').filter((it) => it.width.baseVal.value > 800).length";
    assert_eq!(tab.evaluate(wider_than_paper), 2);
    assert_eq!(tab.texts(".outline").len(), 2);

    let shown = tab.texts(".sentence, .tree .word, .tree .label").join(" ");
    let shown: Vec<_> = shown.split(' ').collect();
    let printed = tab.printed_words();
    for word in &shown {
        let times_shown = shown.iter().filter(|&it| it == word).count();
        let times_printed = printed.iter().filter(|it| it == word).count();
        assert!(times_printed >= times_shown, "{word}: {times_printed} of {times_shown}");
    }

    let page = scratch.path("hiking.html");
    run(&["eval", &project("examples/hiking.jsonl"), "--html", &page]);
    tab.visit(&page);
    let last_column = tab.texts("[data-label='error reduction']");
    let printed = tab.printed_words();
    assert!(printed.contains(&last_column[0]), "{last_column:?} is not in {printed:?}");
}

#[test]
#[ignore = "needs a browser"]
fn a_parse_differs_from_its_reference_only_in_words() {
    let scratch = Scratch::new();
    let word = |form: &str| json!([{"entry": "entry", "form": form}]);
    let root = json!([{"rule": "clause", "daughters": [0, 1, 2, 3]}]);
    let forest = json!([word("KIM"), word("SEES"), word("THE"), word("STRASSE"), root]);
    let item = json!({"reference": "Kim sees a Straße", "forest": forest});
    let (items, page) = (scratch.write("items.jsonl", item.to_string()), scratch.path("page.html"));
    run(&["compare", &items, "-s", "decoder", "-s", "b", "--input-order", "--html", &page]);
    let mut tab = Tab::open(&page);
    tab.click(".error summary");
    assert_eq!(tab.texts(".sentence mark, .word.differs"), ["a", "THE", "THE"]);
}

#[test]
#[ignore = "needs a browser"]
fn the_decoder_is_not_compared_with_itself() {
    let scratch = Scratch::new();
    // Real totals tie, and rise a little where they were rounded.
    let totals = [-1.0, -2.0, -2.0, -1.999];
    let lines = ["a b c d x", "a b c d e", "x y", "y x"].iter().zip(totals);
    let lines = lines.map(|(string, total)| format!("0 ||| {string} ||| lm= -1 ||| {total}\n"));
    let list = scratch.write("test.nbest", lines.collect::<String>());
    let (references, page) = (scratch.write("test.ref", "a b c d e\n"), scratch.path("page.html"));
    let ranked =
        |name, scores| scratch.write(name, json!({"id": "0", "scores": scores}).to_string());
    let (totals, worse) = (ranked("totals", totals), ranked("worse", [0.0, 0.0, 1.0, 0.0]));
    let write_report = |command: &[&str]| {
        run(&[command, &[&list, "--references", &references, "--html", &page]].concat());
    };

    write_report(&["eval", "--ranked", &totals]);
    let mut tab = Tab::open(&page);
    let result = tab.texts("#result").concat();
    assert!(result.starts_with("The decoder’s BLEU is") && result.contains("a random choice"));
    assert!(!tab.texts("main")[0].contains("first choice"));

    write_report(&["compare", "-s", "decoder", "-s", "b", "--ranked", &worse]);
    tab.visit(&page);
    assert_eq!(tab.texts(".legend > span"), ["random", "decoder", "b"]);
    assert!(!tab.texts("main")[0].contains("first choice"));

    write_report(&["eval", "--ranked", &worse]);
    tab.visit(&page);
    assert!(tab.texts("#result")[0].contains("below the decoder’s first choice"));
    assert_eq!(tab.texts(".legend > span")[0], "first choice");
}

#[test]
#[ignore = "needs a browser"]
fn the_search_finds_whole_words_and_shows_them() {
    let scratch = Scratch::new();
    let pairs = [
        ["Turn right here.", "Turn here right."],
        ["A bright day, rightly.", "A day bright, rightly."],
        ["The cafe\u{301} isn’t (open).", "The cafe\u{301} is not (open)."],
        ["犬が吠える", "吠える犬が"],
    ];
    let pairs = pairs.map(|pair| pair.map(|string| json!({"string": string})));
    let mut tab = open_errors(&scratch, &pairs);
    tab.click("#search");
    let cases: [(&str, &[&str], &[&str]); 15] = [
        ("RIGHT", &["wsj-0"], &["right", "right"]),
        ("right*", &["wsj-0", "wsj-1"], &["right", "right", "rightly", "rightly"]),
        ("café (open)", &["wsj-2"], &["café", "(open)", "café", "(open)"]),
        ("isn't", &["wsj-2"], &["isn’t"]),
        ("犬", &["wsj-3"], &["犬", "犬"]),
        ("wsj-1", &["wsj-1"], &["wsj-1"]),
        ("item", &[], &[]),
        ("right day", &[], &[]),
        (r#""turn  right""#, &["wsj-0"], &["Turn", "right"]),
        (r#""right turn""#, &[], &[]),
        ("“day bri*” a", &["wsj-1"], &["A", "A", "day", "bright"]),
        ("'a bright'", &["wsj-1"], &["A", "bright"]),
        (r#""is not"#, &["wsj-2"], &["is not"]),
        ("„isn't“", &["wsj-2"], &["isn’t"]),
        (r#""<b>x</b> (""#, &[], &[]),
    ];
    for (query, items, matches) in cases {
        tab.type_text(query);
        assert_eq!(tab.texts(".error .id"), items, "{query}");
        assert_eq!(tab.texts(".match").join(" "), matches.join(" "), "{query}");
        assert_eq!(tab.texts("#nothing-found").len(), usize::from(items.is_empty()));
    }

    let page = scratch.path("hiking.html");
    run(&["eval", &project("examples/hiking.jsonl"), "--html", &page]);
    tab.visit(&page);
    tab.click("#search");
    tab.type_text("ln-prob");
    assert!(tab.texts(".error").is_empty());
    tab.press(&["Tab", "ArrowDown"]);
    let errors = tab.texts(".error").len();
    assert!(errors > 0);
    assert_eq!(tab.texts(".found .match"), vec!["ln-prob"; errors]);
}

#[test]
#[ignore = "needs a browser"]
fn a_loss_looks_like_one_and_no_screen_cuts_the_figures_off() {
    let contest = Contest::new(&[[0, 1]; 12], "item");
    let page = contest.scratch.path("report.html");
    let (name, ranked) = ("long_name_".repeat(15), contest.scratch.path("ranked-1.jsonl"));
    run(&contest.args(&["compare"], &["-s", &name, "--ranked", &ranked, "--html", &page]));
    let mut tab = Tab::open(&page);
    assert_eq!(tab.texts("#result .worse")[0], "b is significantly worse than a.");
    let colours = "['#result .worse', 'td.worse', '.significant', '.chosen mark', '.gold mark']
        .map((it) => getComputedStyle(all(it)[0]).color)";
    let [sentence, cell, p_value, wrong, right] =
        serde_json::from_value::<[String; 5]>(tab.evaluate(colours)).unwrap();
    assert!(sentence == wrong && cell == wrong && p_value != right);

    for width in [1200, 1000, 700, 320] {
        tab.resize(width);
        assert_eq!(tab.evaluate(CUT_OFF), json!([]), "at {width} px");
        assert_eq!(tab.texts(".significant").len(), 4);
    }
}
