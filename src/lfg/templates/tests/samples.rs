//! Small analyses that several tests use.

use super::notation::term;

pub(super) const ALL: [(&str, &str); 5] = [TELESCOPE, GIFT, COMPOUND, EXTRAPOSED, COORDINATION];

const TELESCOPE: (&str, &str) = (
    "0 PRED see<1,2>; 0 SUBJ 1; 0 OBJ 2; 0 VTYPE main; 0 CHECK 6; 6 _SUBCAT-FRAME V-SUBJ-OBJ;
     1 PRED Kim<; 2 PRED bird<; 2 ADJUNCT 3; 4 in 3; 4 PRED with<5>; 4 OBJ 5; 5 PRED telescope<",
    "(S (NP:1 (N Kim)) (VP (V saw) (NP:2 (NP (D a) (N bird))
        (PP:4 (P with) (NP:5 (D a) (N telescope))))))",
);

const GIFT: (&str, &str) = (
    "0 PRED geben<1,2,3>; 0 VTYPE main; 0 SUBJ 1; 0 OBJ-TH 3; 0 OBJ 2; 0 ADJUNCT 4; 5 in 4; 6 in 4;
     1 PRED pro<; 1 PRON-TYPE pers; 1 PRON-FORM sie; 1 CASE nom;
     2 PRED Buch<; 2 NTYPE 10; 10 NSYN common; 2 SPEC 11; 11 DET 12; 12 DET-TYPE indef;
     3 PRED Kind<; 3 NTYPE 13; 13 NSYN common; 3 SPEC 14; 14 DET 15; 15 DET-TYPE def;
     5 PRED an<7>; 5 PTYPE sem; 5 OBJ 7; 7 PRED Ostern<; 7 NTYPE 16; 16 NSYN common;
     6 PRED in<8>; 6 PTYPE sem; 6 OBJ 8; 8 PRED Bad~Ems<; 8 NTYPE 17; 17 NSYN proper",
    "(CP (PP:5 (P An) (DP:7 Ostern)) (Cbar (V gab) (DP:1 sie) (DP:3 (D:15 dem) (N Kind))
        (PP:6 (P in) (DP:8 Bad Ems)) (DP:2 (D ein) (N Buch))) (PERIOD .))",
);

const COMPOUND: (&str, &str) = (
    "0 PRED lock<NULL,1>; 0 VTYPE main; 0 PASSIVE +; 0 SUBJ 1; 1 PRED door<; 1 NTYPE count;
     1 MOD 2; 3 in 2; 4 in 2; 3 PRED car<; 3 NTYPE count; 4 PRED Ford<; 4 NTYPE 5; 5 NSYN proper",
    "",
);

const EXTRAPOSED: (&str, &str) = (
    "0 PRED wollen<1,5>; 0 VTYPE modal; 0 SUBJ 1; 0 XCOMP 5; 1 PRED pro<; 1 PRON-TYPE pers;
     5 PRED lesen<1,2>; 5 VTYPE main; 5 SUBJ 1; 5 OBJ 2; 5 ADJUNCT 7; 8 in 7; 8 PRED bald<;
     2 PRED Buch<; 2 NTYPE count; 2 ADJ-REL 3; 4 in 3; 4 PRED fehlen<6>; 4 VTYPE main;
     4 CLAUSE-TYPE rel; 4 SUBJ 6; 4 TOPIC-REL 6; 6 PRED pro<; 6 PRON-TYPE rel",
    "(CP (DP:1 Er) (V will) (VP:5 (DP:2 (D das) (N Buch)) (ADV:8 bald) (V lesen))
        (COMMA ,) (CP:4 (DP:6 das) (V fehlt)))",
);

const COORDINATION: (&str, &str) = (
    "0 PRED 9; 9 = sing<1>; 0 VTYPE main; 0 SUBJ 4; 4 = 1; 1 COORD +; 2 in 1; 3 in 4;
     2 PRED Kim<; 3 PRED dog<; 3 ADJUNCT 5; 6 in 5; 6 PRED old<3>; 6 SUBJ 3; 0 TOPIC 4",
    "(S (NP:1 (NP:2 (N Kim)) (CONJ and) (NP:3 (A:6 old) (N dogs))) (VP (V sing)))",
);

pub(super) fn telescope() -> String {
    term(TELESCOPE.0, TELESCOPE.1)
}

pub(super) fn gift() -> String {
    term(GIFT.0, GIFT.1)
}

pub(super) fn compound() -> String {
    term(COMPOUND.0, COMPOUND.1)
}

pub(super) fn extraposed() -> String {
    term(EXTRAPOSED.0, EXTRAPOSED.1)
}

/// The f-structure of [`extraposed`], with the relative clause next to its noun.
pub(super) fn adjacent() -> String {
    let tree = "(CP (DP:1 Er) (V will) (VP:5 (DP:2 (D das) (N Buch) (COMMA ,)
        (CP:4 (DP:6 das) (V fehlt)) (COMMA ,)) (ADV:8 bald) (V lesen)))";
    term(EXTRAPOSED.0, tree)
}
