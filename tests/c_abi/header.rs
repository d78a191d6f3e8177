use realrank::eval::EVALUATION_OPTIONS;
use realrank::formats::items::READING_OPTIONS;
use realrank::generation::GENERATION_OPTIONS;
use realrank::lm::ESTIMATE_OPTIONS;
use realrank::rank::RANKER_OPTIONS;
use realrank::train::treebank::LABELLING_OPTIONS;
use realrank::train::{CROSS_VALIDATION_OPTIONS, training_options};

use crate::common::project;

#[test]
fn header_is_what_cbindgen_writes() {
    let config = cbindgen::Config::from_file(project("cbindgen.toml")).unwrap();
    let builder = cbindgen::Builder::new().with_config(config);
    let mut generated = Vec::new();
    builder.with_src(project("src/ffi/mod.rs")).generate().unwrap().write(&mut generated);
    let path = project("include/realrank.h");
    if std::env::var_os("UPDATE_HEADER").is_some() {
        std::fs::write(&path, &generated).unwrap();
    }
    let is_current = std::fs::read(&path).unwrap() == generated;
    assert!(is_current, "run UPDATE_HEADER=1 cargo test --test c_abi header");
}

#[test]
fn header_names_every_option() {
    let header = std::fs::read_to_string(project("include/realrank.h")).unwrap();
    let mut names = Vec::from_iter(RANKER_OPTIONS.iter().map(|option| option.name));
    names.extend(READING_OPTIONS.iter().map(|option| option.name));
    names.extend(training_options().map(|option| option.name));
    names.extend(CROSS_VALIDATION_OPTIONS.iter().map(|option| option.name));
    names.extend(EVALUATION_OPTIONS.iter().map(|option| option.name));
    names.extend(LABELLING_OPTIONS.iter().map(|option| option.name));
    names.extend(ESTIMATE_OPTIONS.iter().map(|option| option.name));
    names.extend(GENERATION_OPTIONS.iter().map(|option| option.name));
    names.retain(|name| !header.contains(&format!("{name:?}")));
    assert!(names.is_empty(), "{names:?}");
}
