//! What the templates need to know about one grammar's attributes.

use serde::{Deserialize, Serialize};

use crate::lfg::structure::CONJUNCT;

/// The grammar-specific data of a model. The default follows the ParGram conventions.
///
/// A *path* is attributes with spaces between them: `NTYPE NSYN`. A *test* is a path that must
/// exist, or a path and its value: `NTYPE NSYN=proper`. One test of a list is enough.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct LfgGrammar {
    /// The attributes that are grammatical functions.
    pub functions: Vec<String>,
    /// The functions of adjuncts.
    pub adjuncts: Vec<String>,
    /// The functions of the non-head parts of a compound.
    pub compound_parts: Vec<String>,
    /// The functions of verbal complements whose phrases mingle with those of their clause.
    pub open_complements: Vec<String>,
    /// The attributes that start a long-distance path.
    pub displaced: Vec<String>,
    /// The path to a predicate's subcategorisation frame.
    pub frame: String,
    /// The paths to the word that marks a phrase. The first that exists counts.
    pub marker: Vec<String>,
    /// Tests for an f-structure that a verb heads.
    pub verb: Vec<String>,
    /// Tests for a passive verb.
    pub passive: Vec<String>,
    /// Tests for a prepositional phrase.
    pub preposition: Vec<String>,
    /// Tests for a relative clause.
    pub relative_clause: Vec<String>,
    /// The parts of speech. The first that fits counts, else `other`.
    pub parts_of_speech: Vec<LfgClass>,
    /// The kinds of noun phrase, where `Def` gives `isDef`. All that fit count.
    pub noun_phrases: Vec<LfgClass>,
    /// The kinds of phrase for the phrase-order features. The first that fits counts, else `other`.
    pub phrase_kinds: Vec<LfgClass>,
}

/// A named class of f-structures.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct LfgClass {
    /// What features call it.
    pub name: String,
    /// An f-structure belongs to it if it passes any of these.
    pub tests: Vec<String>,
}

/// The class of an f-structure that fits no other.
pub(super) const OTHER: &str = "other";

impl LfgGrammar {
    pub(super) fn is_function(&self, attribute: &str) -> bool {
        attribute == CONJUNCT || self.functions.iter().any(|listed| listed == attribute)
    }
}

#[rustfmt::skip]
const FUNCTIONS: &[&str] = &[
    "SUBJ", "OBJ", "OBJ-TH", "OBJth", "OBJben", "OBJ2", "OBL", "OBL-AG", "OBL-BEN", "OBL-COMPAR",
    "OBL-DIR", "OBL-LOC", "OBL-PART", "OBL-TH", "COMP", "COMP-EX", "XCOMP", "XCOMP-PRED",
    "PREDLINK", "ADJUNCT", "ADJUNCT-QT", "XADJUNCT", "ADJ-GEN", "ADJ-REL", "APP", "APP-CLAUSE",
    "MOD", "NAME-MOD",
];
const PREPOSITION: &[&str] = &["PTYPE", "PFORM"];
const PRONOUN: &[&str] = &["PRON-TYPE", "NTYPE NSYN=pronoun"];
const PROPER: &[&str] = &["NTYPE NSYN=proper"];
const COMMON: &[&str] = &["NTYPE NSYN=common"];
const DEFINITE: &[&str] =
    &["SPEC DET DET-TYPE=def", "SPEC DET DET-TYPE=demon", "SPEC POSS", "DEF=+"];
const INDEFINITE: &[&str] = &["SPEC DET DET-TYPE=indef", "DEF=-"];
const COORDINATION: &[&str] = &["COORD", "COORD-FORM"];

impl Default for LfgGrammar {
    fn default() -> Self {
        Self {
            functions: list(FUNCTIONS),
            adjuncts: list(&["ADJUNCT", "XADJUNCT"]),
            compound_parts: list(&["MOD"]),
            open_complements: list(&["XCOMP"]),
            displaced: list(&["TOPIC", "TOPIC-REL", "FOCUS", "FOCUS-INT"]),
            frame: "CHECK _SUBCAT-FRAME".to_owned(),
            marker: list(&["COMP-FORM", "PFORM", "PRON-FORM", "PRED"]),
            verb: list(&["VTYPE"]),
            passive: list(&["PASSIVE=+"]),
            preposition: list(PREPOSITION),
            relative_clause: list(&[
                "CLAUSE-TYPE=rel",
                "ADJUNCT-TYPE=rel",
                "PRON-REL",
                "TOPIC-REL",
            ]),
            parts_of_speech: classes(&[
                ("coord", COORDINATION),
                ("verb", &["VTYPE"]),
                ("preposition", PREPOSITION),
                ("pronoun", PRONOUN),
                ("proper", PROPER),
                ("common", &["NTYPE"]),
                ("adjective", &["ATYPE"]),
                ("adverb", &["ADV-TYPE"]),
            ]),
            noun_phrases: classes(&[
                ("Common", COMMON),
                ("Proper", PROPER),
                ("Pronoun", PRONOUN),
                ("Def", DEFINITE),
                ("Indef", INDEFINITE),
                ("Human", &["HUMAN=+"]),
                ("Coord", COORDINATION),
            ]),
            phrase_kinds: classes(&[
                ("clause", &["VTYPE", "CLAUSE-TYPE"]),
                ("prepositional", PREPOSITION),
                ("coord", COORDINATION),
                ("reflexive", &["PRON-TYPE=refl"]),
                ("relative", &["PRON-TYPE=rel", "PRON-TYPE=int"]),
                ("demonstrative", &["PRON-TYPE=demon", "SPEC DET DET-TYPE=demon"]),
                ("quantified", &["PRON-TYPE=quant", "SPEC QUANT"]),
                ("pronoun", PRONOUN),
                ("proper", PROPER),
                ("definite", DEFINITE),
                ("indefinite", INDEFINITE),
                ("bare", &["NTYPE"]),
                ("adjective", &["ATYPE"]),
            ]),
        }
    }
}

fn list(items: &[&str]) -> Vec<String> {
    items.iter().copied().map(str::to_owned).collect()
}

fn classes(table: &[(&str, &[&str])]) -> Vec<LfgClass> {
    table
        .iter()
        .map(|&(name, tests)| LfgClass { name: name.to_owned(), tests: list(tests) })
        .collect()
}
