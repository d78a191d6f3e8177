use serde_json::{Value, json};

use crate::common::{Scratch, fails};
use crate::{column, convert};

fn read(files: &[(&str, &str)]) -> Vec<Value> {
    let scratch = Scratch::new();
    let paths: Vec<_> = files.iter().map(|(name, text)| scratch.write(name, text)).collect();
    convert(&Vec::from_iter(paths.iter().map(String::as_str).chain(["--format", "parallel"])))
}

#[test]
fn each_line_number_is_an_item() {
    let items = read(&[("a", "one\n\n\nfour\n\n\n"), ("b", "\u{feff}uno \r\n\r\ntres\r\ncuatro")]);
    let expected = json!([["one", "uno"], [], ["", "tres"], ["four", "cuatro"]]);
    assert_eq!(column(&items, "string"), expected);
    assert_eq!(column(&items, "features")[0], json!([{"system a": 1.0}, {"system b": 1.0}]));
    assert!(items[3]["id"] == 4 && items[3]["nbest"] == true);
}

#[test]
fn a_system_has_the_same_name_in_every_set() {
    for paths in [
        ["dev.big-1.en", "dev.bigger.en"],
        ["test/big-1", "test/bigger"],
        ["big-1/out.txt", "bigger/out.txt"],
        ["news_big-1_hyp", "news_bigger_hyp"],
    ] {
        let items = read(&paths.map(|path| (path, "text")));
        assert_eq!(column(&items, "name"), json!([["big-1", "bigger"]]), "{paths:?}");
    }
}

#[test]
fn a_file_that_ends_early_is_named() {
    let scratch = Scratch::new();
    let short = scratch.write("short", "a\n");
    for (text, line) in [("a\nb\n", "long, line 2"), ("a\n\nc\n", "long, line 3")] {
        let long = scratch.write("long", text);
        for [one, other] in [[&short, &long], [&long, &short]] {
            fails(
                &["convert", "--format", "parallel", one, other],
                &[line, "short has only 1 lines"],
            );
        }
    }
    fails(&["convert", "--format", "parallel", "-", "-"], &["only once"]);
}
