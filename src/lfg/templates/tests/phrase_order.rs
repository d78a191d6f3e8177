//! The phrase-order templates.
//!
//! In the gift sample the rows are `An Ostern | sie, dem Kind, in Bad Ems, ein Buch`, with the
//! verb at the bar, and one object behind each preposition.

use super::notation::term;
use super::{assert_counts, samples};

#[test]
fn the_first_constituent_of_a_clause_is_described_in_several_ways() {
    let term = samples::gift();
    assert_counts(&term, "ADD-PROP FIRST_KIND", "ADJUNCT prepositional=1");
    assert_counts(&term, "ADD-PROP FIRST_WORD", "ADJUNCT an=1");
    assert_counts(&term, "ADD-PROP FIRST_LENGTH", "ADJUNCT 2=1");
    assert_counts(&term, "ADD-PROP FIRST_WITH", "ADJUNCT PTYPE sem=1");
    assert_counts(&term, "ADD-PROP FIRST_DIGITS", "");
}

#[test]
fn only_the_outermost_clause_is_main() {
    let term = samples::extraposed();
    assert_counts(&term, "ADD-PROP FIRST_KIND", "SUBJ pronoun=1; SUBJ relative=1");
    assert_counts(&term, "ADD-PROP FIRST_IN_MAIN", "SUBJ pronoun=1");
}

#[test]
fn nothing_is_first_in_a_clause_that_its_own_word_opens() {
    let term = term("0 VTYPE main; 0 SUBJ 1; 1 PRED Kim<", "(S (V Did) (NP:1 Kim) (V go))");
    assert_counts(&term, "ADD-PROP FIRST_KIND", "");
}

#[test]
fn digits_mark_the_constituents_that_hold_them() {
    let term = samples::gift().replace("'Ostern',[", "'1918',[").replace("'Ems',[", "'2',[");
    assert_counts(&term, "ADD-PROP FIRST_DIGITS", "ADJUNCT prepositional=1");
    assert_counts(&term, "ADD-PROP EARLY_DIGITS", "ADJUNCT prepositional=-1");
}

#[test]
fn last_length_is_that_of_each_clauses_last_constituent() {
    assert_counts(&samples::gift(), "ADD-PROP LAST_LENGTH", "2=1");
    assert_counts(&samples::extraposed(), "ADD-PROP LAST_LENGTH", "2=1; 1=1");
}

#[test]
fn early_counts_the_later_constituents_of_a_field_less_the_earlier() {
    let term = samples::gift();
    let kinds = "SUBJ pronoun=3; OBJ-TH definite=1; ADJUNCT prepositional=-1; OBJ indefinite=-3";
    assert_counts(&term, "ADD-PROP EARLY_KIND", kinds);
    let words = "SUBJ sie=3; OBJ-TH Kind=1; ADJUNCT in=-1; OBJ Buch=-3";
    assert_counts(&term, "ADD-PROP EARLY_WORD", words);
    assert_counts(&term, "ADD-PROP EARLY_OBJECT", "ADJUNCT \"Bad Ems\"=-1");
    assert_counts(&term, "ADD-PROP EARLY_LENGTH", "1=3; 2=-2; 3=-1");
}

#[test]
fn before_is_positive_ahead_of_a_function_and_negative_behind_it() {
    let term = samples::adjacent();
    let kinds = "SUBJ pronoun OBJ=1; SUBJ pronoun ADJUNCT=1; OBJ bare SUBJ=-1; OBJ bare ADJUNCT=1;
        ADJUNCT other SUBJ=-1; ADJUNCT other OBJ=-1";
    assert_counts(&term, "ADD-PROP BEFORE_KIND", kinds);
    assert_counts(&term, "ADD-PROP BEFORE_WORD ADJUNCT", "bald SUBJ=-1; bald OBJ=-1");
}

#[test]
fn precedes_pairs_the_constituents_of_a_field() {
    let kinds = "SUBJ pronoun OBJ-TH definite=1; SUBJ pronoun ADJUNCT prepositional=1;
        SUBJ pronoun OBJ indefinite=1; OBJ-TH definite ADJUNCT prepositional=1;
        OBJ-TH definite OBJ indefinite=1; ADJUNCT prepositional OBJ indefinite=1";
    assert_counts(&samples::gift(), "ADD-PROP PRECEDES_KIND", kinds);
    let lengths = "SUBJ shorter OBJ-TH=1; SUBJ shorter ADJUNCT=1; SUBJ shorter OBJ=1;
        OBJ-TH shorter ADJUNCT=1; OBJ-TH equal OBJ=1; ADJUNCT longer OBJ=1";
    assert_counts(&samples::gift(), "ADD-PROP PRECEDES_LENGTH", lengths);
}

#[test]
fn a_row_takes_in_an_open_complement_and_an_extraposed_clause() {
    let pairs = "SUBJ pronoun OBJ bare=1; OBJ bare ADJUNCT other=1; ADJUNCT other ADJ-REL clause=1";
    assert_counts(&samples::extraposed(), "ADD-PROP NEXT_KIND", pairs);
    assert_counts(&samples::extraposed(), "ADD-PROP DISPLACED", "ADJ-REL 2=1");
    assert_counts(&samples::adjacent(), "ADD-PROP DISPLACED", "");
}
