//! Strings with alternatives.

use std::path::Path;

use realrank::files::Lines;
use realrank::formats::packed::read_items;
use realrank::lfg::packed_string::expand;
use realrank::limits::MAX_DEPTH;

use crate::assert_fails;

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
            let parts = (0..random.u32(1..4)).map(|_| random_packing(depth - 1, random));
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
    assert_fails(expand("{a}}"), "byte 3: this `}` has no `{`");
    assert_fails(expand(&"{a|b}".repeat(2000)), "limit of 1000000");
    assert_fails(expand(&("{a|b}".repeat(19) + &"x".repeat(2000))), "limit of 512 MiB");
    let nested = |depth| format!("{}a{}", "{".repeat(depth), "}".repeat(depth));
    assert_expands(&nested(MAX_DEPTH), &["a"]);
    assert_fails(expand(&nested(MAX_DEPTH + 1)), "levels");
}

fn items(text: &'static str) -> realrank::Result<Vec<(u64, Vec<String>)>> {
    let items = read_items(Lines::new(Box::new(text.as_bytes()), Path::new("in.txt")), false);
    let strings = |item: realrank::data::Item| {
        (item.line.unwrap_or(0), item.candidates.into_iter().flat_map(|it| it.string).collect())
    };
    items.map(|item| item.map(strings)).collect()
}

#[test]
fn an_item_goes_on_while_a_brace_is_open_or_lines_are_indented() {
    let found =
        items("\u{feff}One.\r\n\r\nKim\r\n  { ran\r\n  |left}\r\n  early.\r\n{a\n|b}\nLast")
            .unwrap();
    let found: Vec<_> = found.iter().map(|(line, strings)| (*line, strings.join("/"))).collect();
    let expected =
        [(1, "One."), (0, ""), (3, "Kim ran early./Kim left early."), (7, "a/b"), (9, "Last")];
    assert_eq!(found, expected.map(|(line, strings)| (line, strings.to_owned())));
    assert_fails(items("One.\nTwo { a | b\nThree.\n"), "in.txt, line 2, item 2");
}

#[test]
fn an_indented_line_after_a_whole_sentence_is_another_item() {
    let found = items("Kim { ran | left }.\n  Lee { ran. | left? }\n   Sandy\n\n \n").unwrap();
    assert_eq!(found.iter().map(|(line, _)| *line).collect::<Vec<_>>(), [1, 2, 3]);
}
