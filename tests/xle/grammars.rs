//! Files with a grammar's data.

use crate::common::{Scratch, fails, project, run};

#[test]
fn a_name_or_test_that_could_never_match_is_refused() {
    let folder = Scratch::new();
    let (items, model) = (project("examples/binoculars.pl"), folder.path("xle.model"));
    for (json, key, cause) in [
        (r#"{"functions": ["SUBJ, OBJ"]}"#, "`functions`", "several in one"),
        (r#"{"adjuncts": [" ADJUNCT"]}"#, "`adjuncts`", "without spaces"),
        (r#"{"preposition": ["PTYPE, PFORM"]}"#, "`preposition`", "several in one"),
        (r#"{"verb": [""]}"#, "`verb`", "no attribute"),
        (r#"{"passive": ["PASSIVE="]}"#, "`passive`", "no value"),
        (r#"{"passive": ["PASSIVE==+"]}"#, "`passive`", "more than one `=`"),
        (r#"{"verb": ["VTYPE."]}"#, "`verb`", "not plain"),
        (r#"{"frame": "(^ FRAME)"}"#, "`frame`", "not plain"),
        (r#"{"noun_phrases": [{"name": "A", "tests": ["B!=c"]}]}"#, "`noun_phrases`", "not plain"),
    ] {
        let grammar = folder.write("grammar.json", json);
        let args = ["train", &items, "--variance", "1", "--lfg-grammar", &grammar, "-o", &model];
        fails(&args, &["grammar.json", key, cause]);
    }
}

#[test]
fn the_defaults_written_out_are_a_valid_file() {
    let folder = Scratch::new();
    let json = serde_json::to_string(&realrank::LfgGrammar::default()).unwrap();
    let (items, grammar) = (project("examples/binoculars.pl"), folder.write("grammar.json", json));
    let [with, without] = ["with.model", "without.model"].map(|name| folder.path(name));
    run(&["train", &items, "--variance", "1", "--lfg-grammar", &grammar, "-o", &with]);
    run(&["train", &items, "--variance", "1", "-o", &without]);
    assert_eq!(std::fs::read(with).unwrap(), std::fs::read(without).unwrap());
}
