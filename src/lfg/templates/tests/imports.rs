//! Properties from a list of weights, and grammars other than the default.

use super::notation::term;
use super::{all_templates, counts, samples};
use crate::lfg::templates::{LfgGrammar, LfgTemplates};

fn no_templates() -> LfgTemplates {
    LfgTemplates::new([], LfgGrammar::default())
}

fn imported_count(name: &str, term: &str) -> Option<i32> {
    let mut templates = no_templates();
    let name = templates.include(name).unwrap();
    counts(&templates, term).get(&name).copied()
}

#[test]
fn every_feature_can_be_imported_under_its_own_name_with_its_own_count() {
    for term in samples::ALL.map(|(facts, tree)| term(facts, tree)) {
        let (mut templates, expected) = (no_templates(), counts(&all_templates(), &term));
        for name in expected.keys() {
            assert_eq!(&templates.include(name).unwrap(), name);
        }
        assert_eq!(counts(&templates, &term), expected);
    }
}

#[test]
fn properties_with_lists_fire() {
    let term = samples::telescope();
    assert_eq!(imported_count("fs_attrs SUBJ OBJ COMP", &term), Some(3));
    assert_eq!(imported_count("lex_subcat see V-SUBJ V-SUBJ-OBJ", &term), Some(1));
    assert_eq!(imported_count("lex_subcat see V-SUBJ V-SUBJ-COMP", &term), None);
    // Inside the object are bird, with and telescope, and the preposition's own object.
    assert_eq!(imported_count("fs_auntsubattrs 2 SUBJ OBL 1 OBJ 2 PRED OBJ", &term), Some(4));
    assert_eq!(imported_count("fs_auntsubattrs 1 VTYPE 1 SUBJ 1 PRED", &term), Some(1));
}

#[test]
fn an_imported_depth_fires() {
    let term = term("", "(A (A (A (A (A (A (A x)))))))");
    assert_eq!(imported_count("cs_embedded A 05", &term), Some(2));
}

#[test]
fn names_are_made_canonical() {
    let canonical = |name| no_templates().include(name).unwrap();
    assert_eq!(canonical(" cs_label\t \"NP\" "), "cs_label NP");
    assert_eq!(canonical("DISTANCE-TO-ANTECEDENT"), "DISTANCE-TO-ANTECEDENT %X");
    assert_eq!(canonical("ADD-PROP MOD1 5\""), r#"ADD-PROP MOD1 "5\"""#);
}

#[test]
fn a_property_that_could_never_fire_is_refused() {
    for (name, cause) in [
        ("cs_depth NP", "no such template"),
        ("cs_label NP VP", "must be `label`"),
        ("cs_embedded NP many", "n must be from 1"),
        ("fs_auntsubattrs 2 SUBJ 1 OBJ", "three lists"),
        ("ADD-PROP PRECEDES SUBJ OBJECT", "`functions` in the grammar's data does not list OBJECT"),
        ("ADD-PROP isAnimate SUBJ", "does not list Animate"),
        ("ADD-PROP F2 dog noun", "does not list noun"),
    ] {
        let message = no_templates().include(name).unwrap_err().to_string();
        assert!(message.contains(name) && message.contains(cause), "{message}");
    }
}

#[cfg(feature = "formats")]
#[test]
fn a_partial_grammar_file_changes_only_what_it_names() {
    let json =
        r#"{"functions": ["SUJ"], "noun_phrases": [{"name": "Fem", "tests": ["AGR GEN=f"]}]}"#;
    let grammar: LfgGrammar = serde_json::from_str(json).unwrap();
    assert_eq!(grammar.verb, LfgGrammar::default().verb);
    let term = term("0 SUJ 1; 0 SUBJ 1; 1 AGR 2; 2 GEN f", "");
    let found = counts(&LfgTemplates::recommended(grammar), &term);
    assert_eq!(found.get("ADD-PROP isFem SUJ"), Some(&1));
    assert_eq!(found.get("ADD-PROP isFem SUBJ"), None);
    assert!(serde_json::from_str::<LfgGrammar>(r#"{"function": []}"#).is_err());
}

#[test]
fn templates_survive_a_model_header() {
    let mut templates = all_templates();
    templates.include("fs_attrs SUBJ OBJ").unwrap();
    let config = bincode::config::standard();
    let bytes = bincode::serde::encode_to_vec(&templates, config).unwrap();
    let (read, _): (LfgTemplates, _) = bincode::serde::decode_from_slice(&bytes, config).unwrap();
    assert_eq!(read, templates);
}
