use super::outline;
use crate::ErrorKind;
use crate::base::limits::MAX_DEPTH;

fn flat(text: &str) -> String {
    let nodes = outline(text).unwrap().into_iter().map(|node| match node.word {
        Some(word) => format!("{}:{}={word}", node.depth, node.label),
        None => format!("{}:{}", node.depth, node.label),
    });
    nodes.collect::<Vec<_>>().join(" ")
}

#[test]
fn every_producer_gives_the_same_tree() {
    for text in [
        r#"(7 NP 0.0 -1 0 (5 THE_1 0.0 -1 -1 ("the" -1 -1)) (6 CAT_N1 0.0 -1 -1 ("cat" -1 -1)))"#,
        r#"(root_frag (0 np 0.000000 0 2 (0 the_1 0 0 1 ("the")) (0 cat_n1 1e-3 1 2 ("cat"))))"#,
        r#"(7 np 1 0 2 (5 the_1 0 0 1 ("the" 1 "token [ +FORM \"(\" ]")) (6 cat_n1 0 1 2 ("cat" 2 "x")))"#,
        r#"(7 np@phrase 0 0 2 (5 the_1@d_le 0 0 1 ("the")) (6 ^cat_n1@n_le 0 1 2 ("cat")))"#,
        r#"(7 np 0 0 2 (5 the_1 0 0 1 ("the")) (root_frag (6 cat_n1[a (cat)] 0 1 2 ("cat"))))"#,
        "( 7 LKB::NP NIL NIL NIL\r\n\t(5 |the_1| 0 0 1 ( \"the\" ))\n (6 CAT\\_N1 0 1 2 (\"cat\")) )\n",
    ] {
        assert_eq!(flat(text), "0:np 1:the_1=the 1:cat_n1=cat", "{text}");
    }
}

#[test]
fn names_fold_and_forms_do_not() {
    assert_eq!(flat(r#"(1 BLÅ_A 0 0 1 ("BLÅ \"x\" \\"))"#), r#"0:blå_a=BLÅ "x" \"#);
    assert_eq!(flat(r#"(1 ，_c_1 0 0 1 ("，"))"#), "0:，_c_1=，");
    assert_eq!(flat(r#"(1 ad_hoc 0 0 2 ("ad" 0 1) ("hoc" 1 2))"#), "0:ad_hoc=ad hoc");
}

#[test]
fn a_name_may_hold_bars_and_a_generic_entry_any_text() {
    for (name, entry) in [
        ("go_v|went_v", "go_v|went_v"),
        (r"|go_v\|went_v|", "go_v|went_v"),
        ("odd[name", "odd[name"),
        (r#"generic["x[1]"]"#, "generic"),
        (r#"generic["a] 1 (b"]@n_le"#, "generic"),
        (r#"generic["""]"#, "generic"),
    ] {
        let tree = format!(r#"(1 s 0 0 2 (2 {name} 0.0 0 1 ("x]")) (3 a|b 0.0 1 2 ("y")))"#);
        assert_eq!(flat(&tree), format!("0:s 1:{entry}=x] 1:a|b=y"));
    }
}

#[test]
fn a_bracket_that_never_closes_does_not_reach_into_a_later_node() {
    let tree = r#"(1 s 0 0 2 (2 odd[name 0.0 0 1 ("x")) (3 generic["y"] 0.0 1 2 ("y")))"#;
    assert_eq!(flat(tree), "0:s 1:odd[name=x 1:generic=y");
}

#[test]
fn a_subtree_may_recur_within_one_tree() {
    let word = r#"(5 very_deg 0.0 -1 -1 ("very" -1 -1))"#;
    let tree = format!("(9 ap 0.0 -1 0 {word} (8 ap 0.0 -1 0 {word} {word}))");
    assert_eq!(flat(&tree), "0:ap 1:very_deg=very 1:ap 2:very_deg=very 2:very_deg=very");
}

#[test]
fn a_fault_has_its_offset() {
    for (text, offset, cause) in [
        ("", 0, "expected `(`"),
        (r#"(1 a 0 x 1 ("a"))"#, 7, "start position"),
        (r#"(1 a 0 0 1 ("a))"#, 12, "string does not end"),
        (r#"(1 a 0 0 1)"#, 10, "a daughter"),
        (r#"(1 a 0 0 1 ("a")) x"#, 18, "nothing after"),
        (r#"(1 a 0 0 1 ("a") (2 b 0 0 1 ("b")))"#, 17, "after the word"),
        (r#"(r (1 a 0 0 1 ("a")) (2 b 0 1 2 ("b")))"#, 38, "exactly one"),
        (r#"(1 it 0.0 0 1 ("it" 56 "token [ +FORM \\"it\\" ]"))"#, 41, "backslashes"),
    ] {
        let error = outline(text).unwrap_err();
        assert_eq!(error.offset(), Some(offset), "{error}");
        assert!(error.to_string().contains(cause), "{error}");
    }
}

#[test]
fn every_cut_is_an_error() {
    let text = r#"(root (7 |n p| 0 0 2 (5 å\å[x] 0 0 1 ("å\"" 1 "t")) (6 b@c 0 1 2 ("b"))))"#;
    assert!(outline(text).is_ok());
    for (cut, _) in text.char_indices() {
        assert_eq!(outline(&text[..cut]).unwrap_err().kind(), ErrorKind::Syntax);
    }
}

#[test]
fn invalid_utf8_is_found_wherever_it_stands() {
    let text = br#"(root (7 np 0.5 0 2 (5 a_long_name@type 0 0 1 ("a" 1 "t")) (6 a_long_name@type 0 1 2 ("b" 2 "token [ ]"))))"#;
    let labelling = super::Labelling {
        lexicon: crate::features::LexicalTypes::NONE,
        by_entry: false,
        matching: super::Matching::NAMES,
        with_parts: true,
    };
    for at in 0..=text.len() {
        let damaged = [&text[..at], b"\xff", &text[at..]].concat();
        let mut reader = super::Reader::default();
        reader.read(text, &labelling).unwrap();
        let error = reader.read(&damaged, &labelling).unwrap_err();
        assert_eq!(error.to_string(), format!("byte {at}: invalid UTF-8 in `derivation`"));
    }
}

#[test]
fn depth_is_limited() {
    let nested = |levels: usize| {
        let rules = levels - 1;
        format!("{}(1 a 0 0 1 (\"a\")){}", "(1 r 0 0 1 ".repeat(rules), ")".repeat(rules))
    };
    assert_eq!(outline(&nested(MAX_DEPTH)).unwrap().len(), MAX_DEPTH);
    assert_eq!(outline(&nested(MAX_DEPTH + 1)).unwrap_err().kind(), ErrorKind::Limit);
}
