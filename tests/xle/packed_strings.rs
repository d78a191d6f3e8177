//! Strings with alternatives.

use std::collections::BTreeSet;
use std::path::Path;

use realrank::files::Lines;
use realrank::formats::packed::read_items;
use realrank::lfg::packed_string::{count, expand, forest};
use realrank::limits::MAX_DEPTH;

use crate::assert_fails;
use crate::common::{Scratch, fails, json_lines, project, run, run_on};

#[track_caller]
fn assert_expands(packed: &str, expected: &[&str]) {
    assert_eq!(expand(packed).unwrap(), expected);
}

#[test]
fn alternations_nest() {
    let expected = ["Kim gave Lee a book.", "Kim gave Lee one book.", "Kim gave a book to Lee."];
    assert_expands("Kim { gave Lee { a | one } book | gave a book to Lee }.", &expected);
}

#[test]
fn an_alternative_may_be_empty_or_part_of_a_word() {
    assert_expands(
        "Then {,|} it walk{s|}",
        &["Then, it walks", "Then, it walk", "Then it walks", "Then it walk"],
    );
    assert_expands("a{ | very} big one", &["a big one", "a very big one"]);
}

#[test]
fn layout_is_normalised_and_repeats_are_dropped() {
    assert_expands(" Kim\r\n\t{\u{a0}ran  off\n  |ran off }  . ", &["Kim ran off."]);
    assert_expands("Qui dort ? { .5 | ( a ) }", &["Qui dort ? .5", "Qui dort ? ( a )"]);
}

/// A packed string and, by the definition, its strings.
fn random_packing(depth: u32, random: &mut fastrand::Rng) -> (String, Vec<String>) {
    let (mut packed, mut strings) = (String::new(), vec![String::new()]);
    for _ in 0..random.u32(..3) {
        let letter = random.lowercase().to_string();
        let (mut text, mut ends) = (letter.clone(), vec![letter]);
        if depth > 0 && random.bool() {
            let parts = (0..random.u32(2..4)).map(|_| random_packing(depth - 1, random));
            let (texts, lists): (Vec<_>, Vec<_>) = parts.unzip();
            (text, ends) = (format!("{{{}}}", texts.join("|")), lists.concat());
        }
        packed.push_str(&text);
        strings = strings
            .iter()
            .flat_map(|it| ends.iter().map(move |end| format!("{it}{end}")))
            .collect();
    }
    (packed, strings)
}

#[test]
fn expansion_agrees_with_the_definition() {
    let mut random = fastrand::Rng::with_seed(2);
    for _ in 0..500 {
        let (packed, mut strings) = random_packing(3, &mut random);
        let mut seen = std::collections::HashSet::new();
        strings.retain(|string| seen.insert(string.clone()));
        assert_eq!(expand(&packed).unwrap(), strings, "{packed}");
    }
}

#[test]
fn unbalanced_and_explosive_strings_are_refused() {
    assert_fails(expand("a { b | c"), "byte 2: this `{` is never closed");
    assert_fails(expand("a | b"), "byte 2: this `|` has no `{`");
    assert_fails(expand("{a|}}"), "byte 4: this `}` has no `{`");
    assert_fails(expand("a {name}"), "byte 2: these braces hold no choice");
    assert_fails(expand(&"{a|b}".repeat(2000)), "limit of 1000000");
    assert_fails(expand(&("{a|b}".repeat(19) + &"x".repeat(2000))), "limit of 512 MiB");
    let nested = |depth| format!("{}a{}", "{".repeat(depth), "|b}".repeat(depth));
    assert_expands(&nested(MAX_DEPTH), &["a", "b"]);
    assert_fails(expand(&nested(MAX_DEPTH + 1)), "levels");
}

fn items(text: &'static str) -> realrank::Result<Vec<(u64, Vec<String>)>> {
    let items = read_items(Lines::new(Box::new(text.as_bytes()), Path::new("in.txt")));
    let strings = |item: realrank::data::Item| {
        (item.line.unwrap_or(0), item.candidates.into_iter().flat_map(|it| it.string).collect())
    };
    items.map(|read| read?.unpack(&Default::default()).map(strings)).collect()
}

#[test]
fn an_item_goes_on_while_a_brace_is_open() {
    let found =
        items("\u{feff}One.\r\n\r\nKim {\r\n  ran\r\n  |left\r\n } early.\r\n{a\n|b}\nLast")
            .unwrap();
    let found: Vec<_> = found.iter().map(|(line, strings)| (*line, strings.join("/"))).collect();
    let expected =
        [(1, "One."), (0, ""), (3, "Kim ran early./Kim left early."), (7, "a/b"), (9, "Last")];
    assert_eq!(found, expected.map(|(line, strings)| (line, strings.to_owned())));
    assert_fails(items("One.\nTwo { a | b\nThree.\n"), "in.txt, line 2, item 2");
}

#[test]
fn any_other_line_is_an_item_even_if_it_is_indented_or_empty_and_last() {
    let found = items("Kim { ran | left }\n  { Lee | Sam } ran\n   Sandy\n\n \n").unwrap();
    assert_eq!(found.iter().map(|(line, _)| *line).collect::<Vec<_>>(), [1, 2, 3, 0, 0]);
}

/// Text whose spacing, capitals and articles depend on what is across the next brace.
fn marked_packing(depth: u32, random: &mut fastrand::Rng) -> String {
    const PIECES: [&str; 32] = [
        " ", " ", " ", " ", "\n", "^ ", "^ ", "^", "a_ ", "a_ ", "a_", "a", "A", "_", "owl", "h",
        "our", "u", "ni", "M", "1", "8", "ǰ", "é", ".", ",", "(", "[", "\"", "-", "'s", "¿",
    ];
    let part = |_| match depth > 0 && random.u32(..3) == 0 {
        true => {
            let alternatives = (0..random.u32(2..4)).map(|_| marked_packing(depth - 1, random));
            format!("{{{}}}", alternatives.collect::<Vec<_>>().join("|"))
        }
        false => random.choice(PIECES).unwrap().to_owned(),
    };
    (0..2 + 3 * depth).map(part).collect()
}

#[test]
fn the_forest_has_the_strings_of_the_expansion() {
    let mut random = fastrand::Rng::with_seed(3);
    let texts = (0..3000).map(|round| marked_packing(1 + round % 2, &mut random));
    for packed in texts.filter(|packed| count(packed).unwrap() <= 100.0) {
        let forest = forest(&packed).unwrap();
        assert_eq!(forest.warning(), None, "{packed}");
        let found: BTreeSet<_> = forest.unpack().unwrap().map(|tree| tree.string).collect();
        assert_eq!(found, BTreeSet::from_iter(expand(&packed).unwrap()), "{packed:?}");
    }
}

#[test]
fn the_forest_grows_with_the_text() {
    for unit in ["{ x | y } ", "{a|b}", "{ x | }", "{ a_ | the } { ^ owl | a | cat }{.|} "] {
        let nodes = |repeats| forest(&unit.repeat(repeats)).unwrap().nodes().len();
        assert!(nodes(200) <= 2 * nodes(100) + 50, "{unit}");
    }
    assert_eq!(forest(&"{ x | y } ".repeat(70)).unwrap().tree_count(), 2_f64.powi(70));
    assert_fails(forest("a { b | c"), "byte 2: this `{` is never closed");
}

/// Ranks `packed` with a list of `weights`.
fn rank(packed: &str, weights: &str, options: &[&str]) -> String {
    let scratch = Scratch::new();
    let weights = scratch.write("weights", weights);
    run_on(&[&["rank", "--format", "packed", "--model", &weights], options].concat(), packed).out
}

const PREFER_Y: &str = "1 word-ngrams \"y\"\n-0.25 word-ngrams ^ \"x\"\n";

#[test]
fn a_string_too_large_to_unpack_is_searched() {
    let (packed, best) = ("{ x | y | y } ".repeat(70), ["y"; 70].join(" "));
    assert_eq!(rank(&packed, PREFER_Y, &["--best"]), format!("{best}\n"));
    let ranked = json_lines(&rank(&packed, PREFER_Y, &["--json", "--top", "3"])).remove(0);
    assert_eq!(ranked["scores"], serde_json::json!([70.0, 69.0, 69.0]));
    assert_eq!(ranked["candidates"][0], serde_json::json!({"string": best}));

    let scratch = Scratch::new();
    let file = scratch.write("large.packed", packed);
    fails(&["convert", &file], &["large.packed, line 1, item 1", "1000000", "realrank rank"]);
}

#[test]
fn a_string_that_can_be_unpacked_is_ranked_as_a_list() {
    let chosen = "{ x | y } ".repeat(11);
    assert!(rank(&chosen, PREFER_Y, &["--top", "1"]).starts_with("1: 2048 candidates\n"));
    let best = ["y"; 11].join(" ");
    assert_eq!(rank(&chosen, PREFER_Y, &["--best"]), format!("{best}\n"));
    for (tie, first) in [("{ p | q }", "p"), ("{ q | p }", "q")] {
        let printed = rank(&format!("{chosen}{tie}"), PREFER_Y, &["--best"]);
        assert_eq!(printed, format!("{best} {first}\n"));
    }
}

#[test]
fn the_top_of_a_long_list_is_the_same_as_in_the_whole_list() {
    let words = || ('b'..='l').zip(1..);
    let weight = |(word, place): (char, i32)| {
        format!("{} word-ngrams \"{word}\"\n", f64::from(place).sqrt())
    };
    let weights: String = words().map(weight).collect();
    let choices: String = words().map(|(word, _)| format!("{{ {word} | }} z ")).collect();
    for end in ["", "{ b | b }", "{ b | }{ b | }", "{ p | q }"] {
        let packed = format!("^ a_ {choices}{end}.");
        let (whole, top) = (rank(&packed, &weights, &[]), rank(&packed, &weights, &["--top", "3"]));
        assert_eq!(
            top.lines().take(4).collect::<Vec<_>>(),
            whole.lines().take(4).collect::<Vec<_>>()
        );
    }
}

#[test]
fn the_example_trains_a_model_of_strings() {
    let scratch = Scratch::new();
    let (items, references) = (project("examples/orders.packed"), project("examples/orders.ref"));
    let model = scratch.path("orders.model");
    run(&["train", &items, "--references", &references, "-o", &model]);
    let args = ["rank", "--format", "packed", "--model", &model, "--best"];
    assert_eq!(run_on(&args, "^ we { took off it | took it off }.").out, "We took it off.\n");
}
