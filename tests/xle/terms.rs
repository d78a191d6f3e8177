//! Terms with one reading: syntax, trees, strings and triples.

use realrank::ErrorKind;
use realrank::lfg::xle::{dependency_triples, outline, readings};

use crate::notation::{Writer, term};
use crate::{assert_fails, drawn, example, packed};

/// A term with the given c-structure facts, which have spaces between them.
fn tree(facts: &str) -> String {
    let facts: Vec<_> = facts.split_whitespace().map(|fact| format!("cf(1,{fact})")).collect();
    packed("", "", "", &facts.join(","))
}

fn string(term: &str) -> String {
    readings(term).unwrap().remove(0).string
}

fn triples(term: &str) -> String {
    let triples = dependency_triples(term).unwrap().into_iter();
    let written = triples.map(|it| format!("{}({},{})", it.relation, it.head, it.dependent));
    written.collect::<Vec<_>>().join(" ")
}

#[test]
fn partial_nodes_are_folded_away_whatever_the_ids_and_the_order_of_facts() {
    for seed in 0..10 {
        let term = Writer::new(Some(seed)).term("", "(S (A a) (S (B b) (C c)) (D d) (E .))");
        assert_eq!(drawn(&term), "0:S 1:A=a 1:S 2:B=b 2:C=c 1:D=d 1:E=.");
        assert_eq!(string(&term), "a b c d.");
    }
}

#[test]
fn a_stem_and_its_tags_are_one_word() {
    let term = tree(
        "subtree(9,'V',8,7) subtree(8,'V',-,6) subtree(6,'V_BASE',-,1) subtree(7,'T_BASE[v]',-,2)
         terminal(1,'cry',[5]) terminal(2,'+Past',[5]) surfaceform(5,'cried',1,6)",
    );
    assert_eq!((drawn(&term), string(&term)), ("0:V=cried".to_owned(), "cried".to_owned()));
}

#[test]
fn an_invented_comma_is_not_in_the_string() {
    let term = term("", "(S (A a) (C ,) (B b) (C ,) (P .))");
    let last_comma = term.rfind("',',1,2").unwrap();
    let term = format!("{}',',9,9{}", &term[..last_comma], &term[last_comma + 7..]);
    assert_eq!(string(&term), "a, b.");
}

#[test]
fn words_come_from_terminals_or_the_sentence_where_nothing_better_exists() {
    assert_eq!(string(&tree("subtree(2,'N',-,1) terminal(1,'sheep',[1])")), "sheep");
    assert_eq!(string(&tree("subtree(2,'N',-,1) terminal(1,'sheep',[])")), "sheep");
    assert_eq!(string(&tree("")), "a sentence");
    assert_eq!(drawn(&tree("")), "");
}

#[test]
fn atoms_hold_escapes_and_prolog_punctuation() {
    let term = term("", r"(I\' (VP[coh,fin] it''s) (X a\\b) (Y %]) (Z -))");
    assert_eq!(drawn(&term), r"0:I' 1:VP[coh,fin]=it's 1:X=a\b 1:Y=%] 1:Z=-");
}

#[test]
fn layout_changes_nothing() {
    let clean = example();
    let bare = &clean[clean.find("fstructure").unwrap()..];
    let seen = |text: &str| {
        let readings = readings(text).unwrap().into_iter();
        Vec::from_iter(
            readings.map(|it| (drawn(&it.term), triples(&it.term), it.string, it.selected)),
        )
    };
    for text in [
        clean.replace('\n', "\r\n"),
        clean.replace('\n', "\r"),
        format!("\u{feff}{clean}"),
        clean.trim_end().trim_end_matches('.').to_owned(),
        bare.replace(',', " , % why\n").replace('(', "( ").replace(')', " )"),
        clean.replace("select(A2, 1)", "select(A2, 1),"),
        format!("{clean}\nThe footer of a web page, 2021\n"),
    ] {
        assert_eq!(seen(&text), seen(&clean));
    }
}

#[test]
fn unknown_facts_and_projections_are_passed_over() {
    let extra = "cf(1,subsume(var(1),var(2))), cf(1,novel([a,')'],f(-1.5e3))), cf(1,flag % why)
),
        cf(1,eq(proj(var(0),'o::'),var(90))), cf(1,in_set('Mark',var(90))),
        cf(1,eq(attr(var(0),'PRED')";
    let text = example()
        .replace("cf(1,eq(attr(var(0),'PRED')", extra)
        .replace("cf(1,terminal(1,", "cf(1,fspan(var(0),1,35)), cf(1,terminal(1,")
        .replace("A2], 1)", "A2], 1), weight(A1,-0.25), probability(A2,1.0e-2)");
    let [plain, extended] = [example(), text].map(|text| readings(&text).unwrap().remove(0).term);
    assert_eq!((triples(&extended), drawn(&extended)), (triples(&plain), drawn(&plain)));
}

#[test]
fn triples_look_through_sets_and_bundles_and_end_in_a_cycle() {
    let facts =
        "0 PRED 8; 8 = bark<1>; 0 SUBJ 1; 0 CHECK 9; 9 X y; 0 _Y z; 1 COORD +; 2 in 1; 3 in 1;
        2 PRED Kim<; 3 PRED dog<; 3 SPEC 6; 6 DET 7; 7 PRED the<; 3 NTYPE 10; 10 NSYN common;
        3 ADJUNCT 4; 5 in 4; 5 PRED old<3>; 5 SUBJ 11; 11 = 3; 20 PRED unreferenced<; 20 NUM sg";
    let expected = "ADJUNCT(dog,old) CONJ(coord,Kim) CONJ(coord,dog) COORD(coord,+) DET(dog,the) \
        NSYN(dog,common) SUBJ(bark,coord) SUBJ(old,dog)";
    for seed in 0..5 {
        assert_eq!(triples(&Writer::new(Some(seed)).term(facts, "(S x)")), expected);
    }
}

#[test]
fn a_broken_tree_is_an_error_that_names_the_node() {
    for (facts, cause) in [
        ("subtree(1,'S',-,2)", "node 2 is missing"),
        ("subtree(1,'S',-,1)", "cycle"),
        ("subtree(1,'S',-,2) subtree(2,'A',3,-) subtree(3,'A',2,-)", "cycle"),
        (
            "subtree(1,'S',-,9) subtree(2,'S',-,8) terminal(9,'a',[]) terminal(8,'b',[])",
            "second root",
        ),
        (
            "subtree(1,'S',-,9) subtree(1,'T',-,9) terminal(9,'a',[])",
            "node 1 is defined in two ways",
        ),
        ("subtree(1,'S',8,9) terminal(9,'a',[]) terminal(8,'b',[])", "node 8 is a terminal"),
        ("subtree(1,'S',-)", "expected `,`"),
        ("subtree(123456789012345678901,'S',-,-)", "up to 19 digits"),
    ] {
        assert_fails(readings(&tree(facts)), cause);
        assert_fails(outline(&tree(facts)), cause);
    }
}

#[test]
fn every_cut_is_a_syntax_error_with_a_place() {
    let text = example();
    let (start, end) = (text.find("fstructure").unwrap(), text.rfind(')').unwrap());
    for cut in (start + 1..=end).step_by(3) {
        let error = readings(&text[..cut]).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Syntax);
        assert!(error.offset().unwrap() <= cut);
    }
    assert_fails(readings(&text[..end]), "cut short");
    assert_fails(readings(&text[..start]), "no XLE term");
    assert_fails(readings(&text.repeat(2)), "a second XLE term");
}

#[test]
fn damage_gives_an_error_or_readings_that_can_be_read_again() {
    let clean = example();
    let mut random = fastrand::Rng::with_seed(4);
    let mut survivors = 0;
    for _ in 0..400 {
        let mut text = clean.clone();
        let at = random.usize(..text.len() - 2);
        let piece =
            random.choice(["", "1", "2", "A1", "'", ",", "(", ")", "[", "]", "-", "%", "ä"]);
        text.replace_range(at..at + random.usize(..3), piece.unwrap());
        for reading in readings(&text).unwrap_or_default() {
            assert!(outline(&reading.term).is_ok(), "{text}");
            assert!(dependency_triples(&reading.term).is_ok(), "{text}");
            survivors += 1;
        }
    }
    assert!(survivors > 80);
}
