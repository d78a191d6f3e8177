//! One test for each published template.

use super::notation::term;
use super::{assert_counts, samples};

#[test]
fn cs_label_counts_nodes_but_neither_partial_nodes_nor_leaves() {
    let expected = "S=1; NP=4; VP=1; PP=1; N=3; V=1; P=1; D=2";
    assert_counts(&samples::telescope(), "cs_label", expected);
}

#[test]
fn cs_num_children_sums_the_daughters() {
    let expected = "S=2; NP=7; VP=2; PP=2; N=3; V=1; P=1; D=2";
    assert_counts(&samples::telescope(), "cs_num_children", expected);
}

#[test]
fn cs_adjacent_label_counts_a_mother_once() {
    let tree = term("", "(A (B (C x)) (B y) (A (B z)))");
    assert_counts(&tree, "cs_adjacent_label", "A B=2; A A=1; B C=1");
}

#[test]
fn cs_sub_label_counts_an_ancestor_once() {
    let tree = term("", "(A (B (C x) (C y)) (A (B (B (C z)))) (D w))");
    assert_counts(&tree, "cs_sub_label", "A A=1; A B=2; A C=2; A D=1; B B=1; B C=3");
}

#[test]
fn cs_embedded_counts_nodes_with_enough_of_their_own_kind_below() {
    let tree = term("", "(A (A (A x) (B (A y))) (A z) (B (B w)))");
    assert_counts(&tree, "cs_embedded", "A 1=2; A 2=2; A 3=1; B 1=1");
}

#[test]
fn cs_right_branch_counts_phrases_that_end_a_branching_node() {
    // VP in S, NP in VP, PP in NP and NP in PP.
    assert_counts(&samples::telescope(), "cs_right_branch", "=4");
    assert_counts(&term("", "(S (NP (NP (N x))) (V y))"), "cs_right_branch", "");
}

#[test]
fn cs_conj_nonpar_compares_conjuncts_down_to_each_depth() {
    let set = "0 COORD +; 1 in 0; 2 in 0; 1 PRED a<; 2 PRED b<";
    let with = |second: &str| term(set, &format!("(X (NP:1 (N (M a))) (CONJ and) {second})"));
    assert_counts(&with("(NP:2 (N (M b)))"), "cs_conj_nonpar", "");
    assert_counts(&with("(NP:2 (N (K b)))"), "cs_conj_nonpar", "3=1");
    assert_counts(&with("(NP:2 (D the) (N (M b)))"), "cs_conj_nonpar", "2=1; 3=1");
    assert_counts(&with("(AP:2 (N (M b)))"), "cs_conj_nonpar", "1=1; 2=1; 3=1");
}

#[test]
fn cs_sub_rule_counts_local_trees() {
    let expected = "S NP VP=1; NP N=1; NP D N=2; NP NP PP=1; VP V NP=1; PP P NP=1";
    assert_counts(&samples::telescope(), "cs_sub_rule", expected);
}

/// An adjective in a set, whose subject is the noun that it modifies.
fn cycle() -> String {
    let facts = "0 PRED bark<1>; 0 SUBJ 1; 0 OBL 4; 4 NUM pl; 1 PRED dog<; 1 NUM sg; 1 ADJUNCT 2;
        3 in 2; 3 PRED old<1>; 3 SUBJ 1; 9 PRED unreferenced<";
    term(facts, "")
}

#[test]
fn fs_attrs_counts_attributes() {
    assert_counts(&cycle(), "fs_attrs", "PRED=3; SUBJ=2; OBL=1; NUM=2; ADJUNCT=1");
}

#[test]
fn fs_attr_val_counts_atoms_and_lemmas() {
    let expected = "PRED bark=1; PRED dog=1; PRED old=1; NUM sg=1; NUM pl=1";
    assert_counts(&cycle(), "fs_attr_val", expected);
}

#[test]
fn fs_adj_attrs_looks_through_sets() {
    let expected =
        "SUBJ PRED=2; SUBJ NUM=2; SUBJ ADJUNCT=2; OBL NUM=1; ADJUNCT PRED=1; ADJUNCT SUBJ=1";
    assert_counts(&cycle(), "fs_adj_attrs", expected);
}

#[test]
fn fs_sub_attrs_counts_each_inner_attribute_once_in_a_cycle() {
    let expected = "SUBJ PRED=2; SUBJ NUM=1; SUBJ ADJUNCT=1; SUBJ SUBJ=1; OBL NUM=1;
        ADJUNCT PRED=2; ADJUNCT NUM=1; ADJUNCT ADJUNCT=1; ADJUNCT SUBJ=1";
    assert_counts(&cycle(), "fs_sub_attrs", expected);
}

#[test]
fn fs_auntsubattrs_counts_functions_inside_a_sister() {
    let expected = "1 OBL 1 SUBJ 1 ADJUNCT=1; 1 OBL 1 SUBJ 1 SUBJ=1";
    assert_counts(&cycle(), "fs_auntsubattrs", expected);
}

#[test]
fn lex_subcat_takes_the_grammars_frame_or_else_the_arguments() {
    assert_counts(&samples::telescope(), "lex_subcat", "see V-SUBJ-OBJ=1; with OBJ=1");
    assert_counts(&samples::gift(), "lex_subcat geben", "SUBJ-OBJ-OBJ-TH=1");
}

#[test]
fn verb_arg_counts_the_arguments_of_verbs() {
    assert_counts(&samples::telescope(), "verb_arg", "see SUBJ=1; see OBJ=1");
    let facts = "0 PRED rely<NULL,2>; 0 VTYPE main; 0 OBL 1; 1 PTYPE nosem; 1 OBJ 2; 2 PRED Kim<";
    assert_counts(&term(facts, ""), "verb_arg", "rely OBL=1");
}

#[test]
fn precedes_counts_pairs_of_functions_and_of_a_lemmas_arguments() {
    let expected = "ADJUNCT SUBJ=1; ADJUNCT OBJ-TH=1; ADJUNCT ADJUNCT=1; ADJUNCT OBJ=2;
        SUBJ OBJ-TH=1; SUBJ ADJUNCT=1; SUBJ OBJ=1; OBJ-TH ADJUNCT=1; OBJ-TH OBJ=1;
        geben SUBJ OBJ-TH=1; geben SUBJ OBJ=1; geben OBJ-TH OBJ=1";
    assert_counts(&samples::gift(), "ADD-PROP PRECEDES", expected);
}

#[test]
fn precedes_skips_phrases_without_words() {
    let facts = "0 SUBJ 1; 0 OBJ 2; 0 OBL 3; 1 PRED pro<; 2 PRED a<; 3 PRED b<";
    assert_counts(&term(facts, "(S (X:3 b) (X:2 a))"), "ADD-PROP PRECEDES", "OBL OBJ=1");
}

#[test]
fn vadjunct_precedes_orders_a_verbs_prepositions() {
    assert_counts(&samples::gift(), "ADD-PROP VADJUNCT_PRECEDES", "an in=1");
}

#[test]
fn path_is_the_shortest_route_to_a_displaced_phrase() {
    let facts = "0 TOPIC 3; 0 COMP 1; 1 XCOMP 2; 2 OBJ 3; 2 OBL 4; 4 OBJ 3; 3 PRED a<;
        1 FOCUS 5; 1 SUBJ 5; 1 OBJ 5; 2 SUBJ 5; 5 PRED b<; 2 TOPIC 6; 6 PRED unbound<";
    assert_counts(&term(facts, ""), "ADD-PROP PATH", "TOPIC COMP XCOMP OBJ=1; FOCUS OBJ=1");
}

#[test]
fn distance_to_antecedent_counts_the_words_between() {
    assert_counts(&samples::extraposed(), "DISTANCE-TO-ANTECEDENT", "%X=2");
    assert_counts(&samples::adjacent(), "DISTANCE-TO-ANTECEDENT", "");
}

#[test]
fn dep_templates_add_lemmas_to_parts_of_speech() {
    let term = samples::compound();
    let expected = "verb SUBJ common=1; common MOD common=1; common MOD proper=1";
    assert_counts(&term, "ADD-PROP DEP11", expected);
    let expected = "verb SUBJ common door=1; common MOD common car=1; common MOD proper Ford=1";
    assert_counts(&term, "ADD-PROP DEP12", expected);
    let expected = "verb lock SUBJ common=1; common door MOD common=1; common door MOD proper=1";
    assert_counts(&term, "ADD-PROP DEP21", expected);
    let expected =
        "verb lock SUBJ common door=1; common door MOD common car=1; common door MOD proper Ford=1";
    assert_counts(&term, "ADD-PROP DEP22", expected);
}

#[test]
fn mod_templates_count_the_parts_of_compounds() {
    assert_counts(&samples::compound(), "ADD-PROP MOD1", "car=1; Ford=1");
    assert_counts(&samples::compound(), "ADD-PROP MOD2", "door car=1; door Ford=1");
}

#[test]
fn f2_pairs_lemmas_with_parts_of_speech() {
    let expected = "lock verb=1; door common=1; car common=1; Ford proper=1";
    assert_counts(&samples::compound(), "ADD-PROP F2", expected);
}

#[test]
fn active_and_passive_give_a_verbs_voice() {
    assert_counts(&samples::compound(), "ADD-PROP PASSIVE", "lock=1");
    assert_counts(&samples::compound(), "ADD-PROP ACTIVE", "");
    assert_counts(&samples::telescope(), "ADD-PROP ACTIVE", "see=1");
}

#[test]
fn a_noun_phrase_has_every_kind_that_fits() {
    let term = samples::gift();
    assert_counts(&term, "ADD-PROP isPronoun", "SUBJ=1");
    assert_counts(&term, "ADD-PROP isCommon", "OBJ-TH=1; OBJ=2");
    assert_counts(&term, "ADD-PROP isProper", "OBJ=1");
    assert_counts(&term, "ADD-PROP isDef", "OBJ-TH=1");
    assert_counts(&term, "ADD-PROP isIndef", "OBJ=1");
}
