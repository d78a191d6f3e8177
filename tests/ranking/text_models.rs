use realrank::Candidate;

use crate::common::{Scratch, fails, run, run_on};
use crate::fixtures::*;

fn features(text: &str) -> Vec<(String, f64)> {
    import(text).unwrap().features().map(|(name, weight)| (name.to_owned(), weight)).collect()
}

#[test]
fn the_usual_ways_of_saving_a_file_read_alike() {
    for text in [
        MEM.replace('\n', "\r\n"),
        format!("\u{feff}{MEM}"),
        MEM.replace('\n', "\n\n  "),
        MEM.replace(' ', "\t"),
        MEM.trim_end().to_owned(),
    ] {
        assert_eq!(features(&text), features(MEM), "{text}");
    }
    let shouted = MEM.to_uppercase().replace("DOGS", "Dogs");
    let score = |text| ranker(text).score(&Candidate::with_derivation("", DOGS_BARK)).unwrap();
    assert_eq!(score(&shouted), score(MEM));
}

#[test]
fn a_list_of_weights_may_spell_names_as_lisp_or_a_person_does() {
    assert_eq!(
        features("0.5\t1  ( 0 )  NOUN\t\"Dogs\""),
        [("1 (0) NOUN \"Dogs\"".to_owned(), 0.5)]
    );
    assert_eq!(import(MEM).unwrap().weight("1 (0) NOUN \"Dogs\""), Some(0.125));
    assert_eq!(import(MEM).unwrap().weight("1 (0) noun \"DOGS\""), None);
    assert_fails(import("0.5 1 (0) noun \"a\\\""), "line 1: a quote does not close");
}

#[test]
fn old_models_and_feature_caches_read() {
    let old =
        ":begin :mem 1.\n:begin :features 1.\n[1 s noun verb] -1.5d0\n:end :features.\n:end :mem.";
    assert_eq!(features(old), [("1 (0) s noun verb".to_owned(), -1.5)]);
    let cache = MEM.replace("(1) [", "(1 7) [").replace("-0.25", "null");
    assert_eq!(features(&cache).len(), 3);
}

#[test]
fn a_fault_names_its_line() {
    assert_fails(import(&MEM.replace("0.125", "0,125")), "m.mem, line 7: expected a finite weight");
    assert_fails(import(&MEM.replace("\"Dogs\"]", "\"Dogs]")), "line 7: expected `]`");
    assert_fails(import(&MEM[..MEM.find("(3)").unwrap()]), "cut short");
    assert_fails(import("{\"candidates\": []}"), "line 1: not a model");
    assert_fails(import(&MEM.replace("11 (2 1)", "11 (11 1)")), "limit of 10");
    assert_fails(import("0.5 word-count\nword-count 0.5"), "line 2: expected a weight");
    assert_fails(import("0.5 lm ln-prob"), "one --lm for each");
}

#[test]
fn a_feature_that_cannot_be_computed_is_dropped_only_on_request() {
    let scratch = Scratch::new();
    let mem = scratch.write("m.mem", MEM.replace("[1 (0) s", "[3 (0) verb s"));
    let import = ["model", "import", &mem, "-o", &scratch.path("m.model")];
    fails(&import, &["line 5", "feature type 3", "--drop-unsupported"]);
    assert!(
        run(&[&import[..], &["--drop-unsupported"]].concat())
            .notes
            .contains("dropped 1 features of type 3")
    );
}

#[test]
fn an_export_has_the_layout_that_the_lkb_and_ace_need_and_imports_again() {
    let odd = MEM
        .replace("(3) [11 (2 1) verb $]", r##"(3) [1 (0) |#.(x| "a ] \" b"]"##)
        .replace("0.125", "1e-60");
    let model = import(&odd).unwrap();
    let mut exported = Vec::new();
    model.export_mem(&mut exported).unwrap();
    let exported = String::from_utf8(exported).unwrap();
    assert!(
        exported.starts_with(":begin :model 2.\n") && exported.contains(":begin :features 4.\n")
    );
    let lines: Vec<&str> = exported.lines().filter(|line| line.starts_with('(')).collect();
    assert_eq!(lines[1], "(1) [1 (1) ^ s verb noun] -0.25 {0 0 0 0} [0 1]");
    assert_eq!(lines[2], "(2) [1 (0) noun \"Dogs\"] 0.0 {0 0 0 0} [0 1]");
    assert_eq!(lines[3], r##"(3) [1 (0) \#.\(x "a ] \" b"] 0.2 {0 0 0 0} [0 1]"##);
    assert_eq!(features(&exported)[3], features(&odd)[3]);

    let mut list = Vec::new();
    model.export_weights(&mut list).unwrap();
    let list = String::from_utf8(list).unwrap();
    assert_eq!(features(&list), features(&odd));
    let candidate = Candidate::with_derivation("", DOGS_BARK);
    assert_eq!(ranker(&list).score(&candidate).unwrap(), ranker(&odd).score(&candidate).unwrap());
}

#[test]
fn a_note_after_a_weight_is_a_comment_and_a_name_may_still_hold_a_hash() {
    assert_eq!(features("0.5 feature x # by hand"), features("0.5 feature x"));
    let scratch = Scratch::new();
    let list =
        scratch.write("a.weights", "1 feature \\#1\n2 feature a#b\n3 1 (0) noun \"a # b\"\n");
    let exported = run(&["model", "export", &list, "--format", "weights"]).out;
    let mut names: Vec<String> = features(&exported).into_iter().map(|(name, _)| name).collect();
    names.sort();
    assert_eq!(names, ["1 (0) noun \"a # b\"", "feature #1", "feature a#b"]);
}

#[test]
fn any_template_of_derivations_may_come_first_in_a_list() {
    let candidate = Candidate::with_derivation("", DOGS_BARK);
    assert_eq!(ranker("0.5 lengths left s 1\n2 1 (0) s noun verb").score(&candidate).unwrap(), 2.5);
}

#[test]
fn an_entry_finds_its_type_in_any_case_of_any_script() {
    let scratch = Scratch::new();
    let (model, items) = (scratch.write("m.mem", MEM), items().replace("dog_n1", "ΛΟΓΟΣ_N1"));
    for entry in ["ΛΟΓΟΣ_N1", "λογος_n1", "λογοσ_n1"] {
        let lexicon = scratch.write("types.tsv", LEXICON.replace("dog_n1", entry));
        let ranked = run_on(&["rank", "-", "--model", &model, "--lexicon", &lexicon], &items);
        assert!(
            ranked.out.contains("1.825") && ranked.notes.is_empty(),
            "{entry}: {}",
            ranked.notes
        );
    }
}
