use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::{outline, sentence};

/// Each node as its depth, its label and its word.
fn nodes(text: &str) -> String {
    let node = |node: crate::data::TreeNode| match node.word {
        Some(word) => format!("{}{}={word}", node.depth, node.label),
        None => format!("{}{}", node.depth, node.label),
    };
    outline(text).unwrap().into_iter().map(node).collect::<Vec<_>>().join(" ")
}

#[test]
fn the_penn_treebanks_layout_and_escapes_are_read() {
    let text = "( (S \r\n  (NP-SBJ-1 (-LRB- -LRB-) (CD 1\\/2) (-RRB- -RRB-) )\n\t(VP (-NONE- *-1))\n (. .) ))\n";
    assert_eq!(nodes(text), "0S 1NP-SBJ-1 2-LRB-=( 2CD=1/2 2-RRB-=) 1VP 2-NONE-=*-1 1.=.");
    assert_eq!(sentence(text).unwrap(), "( 1/2 ) .");
}

#[test]
fn nltks_words_may_stand_anywhere_or_be_missing() {
    let text = r#"(S (NP (Det ) (N New York)) (VP said " (I \(hi\)) "))"#;
    assert_eq!(nodes(text), r#"0S 1NP 2Det= 2N=New York 1VP 2said=said 2'=" 2I=(hi) 2'=""#);
    assert_eq!(sentence(text).unwrap(), r#"New York said " (hi) ""#);
    assert_eq!(nodes("(S dogs bark)"), "0S 1dogs=dogs 1bark=bark");
    assert_eq!(nodes("( (A a) (B b))"), "0_ 1A=a 1B=b");
}

#[test]
fn a_label_may_be_a_feature_structure() {
    let text = "(S[] (NP[AGR=[N='sg', P=3], SEM=<dog(x)>]/NP[] Rex) ([ [))";
    assert_eq!(nodes(text), "0S[] 1NP[AGR=[N='sg',_P=3],_SEM=<dog(x)>]/NP[]=Rex 1[=[");
}

#[test]
fn a_ccg_category_is_one_label() {
    let text = r"(S (S/(S\NP) Kim) (S\NP ((S[dcl]\NP)/NP saw) (((S\NP)\(S\NP))/NP with)))";
    assert_eq!(nodes(text), r"0S 1S/(S\NP)=Kim 1S\NP 2(S[dcl]\NP)/NP=saw 2((S\NP)\(S\NP))/NP=with");
    assert_eq!(nodes(r"(NP (NP Lee) (NP\(NP/N) 's))"), r"0NP 1NP=Lee 1NP\(NP/N)='s");
}

#[test]
fn brackets_and_backslashes_stay_in_their_words() {
    for (text, words) in [
        ("(S (N (s)he) (V like(d)) (N f(g(x)),y))", "(s)he like(d) f(g(x)),y"),
        ("(S(NP(Det)(N dogs))(VP go to(N bed)))", "dogs go to bed"),
        (r"(S (N on) (SYM \) (N C:\))", r"on \ C:\"),
        (r"(S (SYM \)) (N \(a))", ") (a"),
        ("(S ($[ [) (NN Hund) ($[ ]) ($[ -))", "[ Hund ] -"),
        ("(S (NP[ NUM=sg, P=')' ] Rex) (V barks))", "Rex barks"),
    ] {
        assert_eq!(sentence(text).unwrap(), words);
    }
    assert_eq!(nodes("(S ($[ ]) (V like(d)))"), "0S 1$[=] 1V=like(d)");
}

#[test]
fn gfs_marks_join_and_capitalise() {
    let text = "(Utt:4 &| (NP:1 élève &+ s) (VP:3 (D:2 4 &+ 0) &+) ! &+)";
    assert_eq!(sentence(text).unwrap(), "Élèves 40!");
}

#[test]
fn a_broken_tree_is_an_error_with_its_place() {
    for (text, expected) in [
        ("", "byte 0: broken tree: expected `(`, found the end"),
        ("dogs bark", "byte 0: broken tree: expected `(`, found `dogs bark`"),
        ("(S (N dogs)", "byte 11: broken tree: expected `)`, found the end"),
        ("(N dogs) (V bark)", "byte 9: broken tree: expected nothing after the last `)`"),
        ("(S (P () (N a) (P )))", "byte 7: broken tree: expected a label"),
        ("(S[a dogs)", "byte 2: broken tree: the label's `[` never closes"),
        ("(S (X[a b) (Y ]))", "byte 5: broken tree: the label's `[` never closes"),
        ("(S (NN (dua ekor)) (VB (lari)))", "byte 23: `(lari)` seems to be a word in brackets"),
        ("(S (Dia) (lari))", "byte 9: `(lari)` seems to be a word in brackets"),
        ("(<T S 0 1> (<L S VB VB Go S>) )", "byte 0: the tree is in CCGbank's AUTO notation"),
        (&"(S ".repeat(10_001), "byte 30000: the tree is nested deeper than the limit"),
    ] {
        for error in [outline(text).unwrap_err(), sentence(text).unwrap_err()] {
            assert!(error.to_string().contains(expected), "{error}");
        }
    }
}

fn seeded() -> Config {
    Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

/// A tree's text, and its words.
fn trees() -> impl Strategy<Value = (String, Vec<String>)> {
    let word = "[a-zé猫\"'.]{1,4}".prop_map(|word| (word.clone(), vec![word]));
    let phrase = |below| {
        ("[A-Z$]{1,3}", prop::collection::vec(below, 1..4), "[ \n\t\u{a0}\u{3000}]{1,2}").prop_map(
            |(label, daughters, space): (String, Vec<(String, Vec<String>)>, String)| {
                let (texts, words): (Vec<_>, Vec<_>) = daughters.into_iter().unzip();
                (format!("({label}{space}{})", texts.join(&space)), words.concat())
            },
        )
    };
    phrase(word.prop_recursive(4, 30, 3, phrase).boxed())
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn a_tree_keeps_its_words_in_order((text, words) in trees()) {
        let leaves: Vec<_> = outline(&text).unwrap().into_iter().filter_map(|it| it.word).collect();
        prop_assert_eq!(leaves.join(" "), words.join(" "));
        prop_assert_eq!(sentence(&text).unwrap(), words.join(" "));
    }

    #[test]
    fn any_text_is_read_or_refused_by_both(text in r#"\(([()\[\]\\/ aé"]|-LRB-|&\+){0,12}"#) {
        prop_assert_eq!(outline(&text).is_ok(), sentence(&text).is_ok());
    }
}
