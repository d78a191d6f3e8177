//! `--encoding` serves every input.

use crate::common::{Scratch, fails, run};
use crate::profile::profile;

type Encode = fn(&str) -> Vec<u8>;

const ENCODINGS: [(&str, Encode); 3] = [
    ("utf-8", |text| text.into()),
    ("Latin-1", |text| text.chars().map(|letter| u8::try_from(letter).unwrap()).collect()),
    ("utf-16", |text| text.encode_utf16().flat_map(u16::to_le_bytes).collect()),
];

#[test]
fn every_format_reads_the_same_in_every_encoding() {
    let scratch = Scratch::new();
    let relations = std::fs::read_to_string(profile(&scratch, "p", &[]) + "/relations").unwrap();
    for (encoding, encode) in ENCODINGS {
        let save = |name, text| scratch.write(name, encode(text));
        save("p/relations", &relations);
        save("p/item", "Blåbær@1\n");
        let inputs = [
            save("a.jsonl", "{\"candidates\": [{\"string\": \"Blåbær\"}]}\n"),
            save("a.ace", "Blåbær\n\n"),
            save("a.nbest", "0 ||| Blåbær ||| -1\n"),
            save("a.packed", "Blå{bær|bær}\n"),
            scratch.path("p"),
        ];
        for input in &inputs {
            let args = ["convert", input, "--encoding", encoding];
            assert!(run(&args).out.contains("\"Blåbær\""), "{input} in {encoding}");
            let printed = run(&[&args[..], &["--references", &save("refs", "Én\n")]].concat());
            assert!(printed.out.contains("\"Én\""), "{input} in {encoding}");
        }
    }
}

#[test]
fn a_character_may_straddle_two_buffers() {
    let (scratch, long) = (Scratch::new(), "a𝄞".repeat(50_000));
    let file = scratch.write("a.packed", ENCODINGS[2].1(&long));
    assert!(run(&["convert", &file, "--encoding", "utf-16le"]).out.contains(&long));
}

#[test]
fn text_that_does_not_fit_the_encoding_is_refused() {
    let scratch = Scratch::new();
    let file = scratch.write("a.packed", b"a.\nb \xa4\n");
    fails(&["convert", &file], &["a.packed, line 2", "--encoding"]);
    fails(&["convert", &file, "--encoding", "euc-jp"], &["a.packed, line 2", "--encoding"]);
    fails(&["convert", &file, "--encoding", "runes"], &["unknown encoding"]);
}

#[test]
fn a_nul_is_refused_in_every_text() {
    let scratch = Scratch::new();
    let wide = ENCODINGS[2].1("Owls hoot.\r\nHoot owls.\r\n");
    let expected = ["line 1", "a NUL byte", "--encoding"];
    for name in ["a.lines", "a.jsonl", "a.ace", "a.nbest", "a.packed", "a.pl"] {
        fails(&["convert", &scratch.write(name, &wide)], &expected);
    }
    let (text, items) = (scratch.path("a.lines"), scratch.write("b.lines", "Owls hoot.\n"));
    fails(&["convert", &items, "--references", &text], &expected);
    fails(&["lm", "build", &text, "-o", &scratch.path("lm")], &expected);
}
