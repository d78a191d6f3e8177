//! Files that change while a ranker has them mapped.

use std::fs;

use realrank::lfg::packed_string;
use realrank::{Candidate, ErrorKind, Ranker};

use crate::common::{Scratch, run_on};

const MODELS: [&str; 3] = ["1 word-count", "2 word-count", "1 word-count\n1 word-ngrams \"a\""];

fn file_of(command: [&str; 2], text: &str) -> Vec<u8> {
    let scratch = Scratch::new();
    run_on(&[command[0], command[1], "-", "-o", &scratch.path("file")], text);
    fs::read(scratch.path("file")).unwrap()
}

#[test]
fn a_file_that_is_overwritten_in_place_fails_every_later_call() {
    let [model, as_long, longer] = MODELS.map(|text| file_of(["model", "import"], text));
    let [lm, other_lm] = ["a b c d e f", "b a"].map(|text| file_of(["lm", "build"], text));
    assert_eq!(model.len(), as_long.len());
    let (list, forest) = ([Candidate::from_string("a")], packed_string::forest("a").unwrap());
    for (option, first, second) in [
        ("model", &model, &as_long[..]),
        ("model", &model, &longer),
        ("model", &longer, &longer[..100]),
        ("lm", &lm, &other_lm),
        ("lm", &lm, &[]),
    ] {
        let scratch = Scratch::new();
        let path = scratch.write("file", first);
        let ranker = Ranker::builder().option(option, &path).unwrap().build().unwrap();
        let before = ranker.rank(&list).unwrap();
        fs::write(&path, second).unwrap();
        // Calls that follow each other at once share one look at the file's length.
        std::thread::sleep(std::time::Duration::from_millis(1));
        let errors = [
            ranker.rank(&list).err(),
            ranker.score(&list[0]).err(),
            ranker.explain_ranking(&list, &before, &[0]).err(),
            ranker.best(&forest, 1).err(),
        ];
        for error in errors.map(Option::unwrap) {
            assert_eq!(error.kind(), ErrorKind::BadFile);
            assert!(error.to_string().starts_with(&format!("{path}: the file has changed")));
        }
    }
}

#[test]
fn the_same_content_a_rename_and_a_deletion_do_no_harm() {
    let [model, _, longer] = MODELS.map(|text| file_of(["model", "import"], text));
    let scratch = Scratch::new();
    let path = scratch.write("file", &model);
    let ranker = Ranker::builder().option("model", &path).unwrap().build().unwrap();
    let changes: [&dyn Fn(); 3] = [
        &|| fs::write(&path, &model).unwrap(),
        &|| fs::rename(scratch.write("new", &longer), &path).unwrap(),
        &|| fs::remove_file(&path).unwrap(),
    ];
    for change in changes {
        change();
        std::thread::sleep(std::time::Duration::from_millis(1));
        assert_eq!(ranker.score(&Candidate::from_string("a b")).unwrap(), 2.0);
    }
}
