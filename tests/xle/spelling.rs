//! From the tokenizer's marks to the printed sentence.

use realrank::lfg::packed_string::expand;
use realrank::lfg::xle::readings;

use crate::common::{Scratch, json_lines, run, shared};
use crate::drawn;
use crate::notation::term;

/// An export of `sentence` whose tree has the `tokens`, in which `~` stands for a space.
fn export(sentence: &str, tokens: &str) -> String {
    let words: String = tokens.split(' ').map(|token| format!("(W {token}) ")).collect();
    term("", &format!("(S {words})")).replace('~', " ").replace("a sentence", sentence)
}

fn string(sentence: &str, tokens: &str) -> String {
    readings(&export(sentence, tokens)).unwrap().remove(0).string
}

#[test]
fn marks_are_applied_in_strings_and_trees() {
    assert_eq!(string("", "^~every man loves a_ woman ."), "Every man loves a woman.");
    assert_eq!(string("", "^~a_ owl read ^~the~^~élan , a_ ode"), "An owl read The Élan, an ode");
    assert_eq!(drawn(&export("", "^~a_ ` owl ^~is")), "0:S 1:W=An 1:W=` 1:W=owl 1:W=Is");
}

#[test]
fn text_that_only_looks_like_a_mark_stays() {
    assert_eq!(string("", "2 ^ n data_ a_b x_a_ y"), "2 ^ n data_ a_b x_a_ y");
    assert_eq!(expand("2 ^ n data_ a_b { x | y }").unwrap()[0], "2 ^ n data_ a_b x");
}

#[test]
fn an_article_suits_the_sound_of_the_next_word() {
    let an = "apple hour honest heir umbrella uninvited usher onerous MP X-ray 8th 11th 1800 18";
    let a = "pear house union user European one-off UN NATO 110 7 year";
    for (article, words) in [("an", an), ("a", a)] {
        for word in words.split(' ') {
            assert_eq!(string("", &format!("a_ {word}")), format!("{article} {word}"));
        }
    }
}

#[test]
fn the_terms_own_sentence_settles_an_article_in_any_order() {
    assert_eq!(string("An herb is a cure", "a_ cure is a_ herb"), "A cure is an herb");
    assert_eq!(string("A herb is a cure", "a_ cure is a_ herb"), "A cure is a herb");
}

#[test]
fn every_order_starts_with_a_capital_if_the_terms_own_sentence_does() {
    assert_eq!(string("Wir üben.", "wir üben ."), "Wir üben.");
    assert_eq!(string("Wir üben.", "üben wir ."), "Üben wir.");
    assert_eq!(string("wir üben.", "wir üben ."), "wir üben.");
    assert_eq!(string("Sell iPhones", "iPhones sell"), "iPhones sell");
    assert_eq!(string("Sell 3 cars", "3 cars sell"), "3 cars sell");
}

#[test]
fn marks_are_applied_in_packed_strings_and_in_terms_without_a_tree() {
    let strings = expand("^ a_ { owl | big owl } hoots{.|. ^ it flies.}").unwrap();
    assert_eq!(strings[1..3], ["An owl hoots. It flies.", "A big owl hoots."]);
    assert_eq!(expand("{ a_ | an } owl").unwrap(), ["an owl"]);
    let treeless = term("", "").replace("a sentence", "^ a_ owl");
    assert_eq!(readings(&treeless).unwrap()[0].string, "An owl");
}

#[test]
fn a_marked_string_matches_its_reference() {
    let folder = Scratch::new();
    let items = folder.write("1.pl", export("", "^~every man loves a_ elf ."));
    let references = folder.write("references.txt", "Every man loves an elf.\n");
    let item = json_lines(&run(&["convert", &items, "--references", &references]).out).remove(0);
    assert_eq!(item["candidates"][0]["gold"], true);
}

#[test]
#[ignore = "needs ../shared"]
fn every_real_reading_spells_the_sentence_that_was_parsed() {
    for file in std::fs::read_dir(shared("xle")).unwrap().map(|entry| entry.unwrap().path()) {
        if file.extension().unwrap() == "pl" {
            let text = std::fs::read_to_string(&file).unwrap();
            let (_, rest) = text.split_once("fstructure('").unwrap();
            let (sentence, _) = rest.split_once("',").unwrap();
            for reading in readings(&text).unwrap() {
                assert_eq!(reading.string, sentence.replace(" .", "."), "{file:?}");
            }
        }
    }
}
