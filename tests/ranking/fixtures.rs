//! A model and a language model small enough to score by hand.

use std::path::Path;

use realrank::{ImportOptions, LanguageModel, Model, Ranker};

use crate::common::Scratch;

pub const MEM: &str = r#";;; a comment
:begin :model 2.
*feature-grandparenting* := 1.
:begin :features 9.
(0) [1 (0) s noun verb] 1.5 {1 1 1 1} [0 1]
(1) [1 (1) ^ s verb noun] -0.25 {1 1 1 1} [0 1]
(2) [1 (0) noun "Dogs"] 0.125 {1 1 1 1} [0 1]
(3) [11 (2 1) verb $] 2.0e-1 {1 1 1 1} [0 1]
:end :features.
:end :model.
"#;
pub const LEXICON: &str = "dog_n1\tnoun\nbark_v1\tverb\n";
/// Scores 1.5 + 0.125 + 0.2.
pub const DOGS_BARK: &str = r#"(3 S 0 0 2 (1 dog_n1 0 0 1 ("Dogs")) (2 bark_v1 0 1 2 ("bark")))"#;
/// Scores -0.25.
pub const BARK_DOGS: &str = r#"(4 S 0 0 2 (2 bark_v1 0 0 1 ("Bark")) (1 dog_n1 0 1 2 ("dogs")))"#;
/// "Dogs bark" has log10 probability -0.5 - 0.25 - 1, and "Bark dogs" -3.
pub const ARPA: &str = "\\data\\\nngram 1=5\nngram 2=2\n\n\\1-grams:\n-99\t<s>\t0\n-1\t</s>\n-4\t<unk>\n\
    -1\tdogs\t0\n-1\tbark\t0\n\n\\2-grams:\n-0.5\t<s> dogs\n-0.25\tdogs bark\n\n\\end\\\n";

pub fn import(text: &str) -> realrank::Result<Model> {
    let lexicon = LEXICON
        .lines()
        .filter_map(|line| line.split_once('\t'))
        .map(|(entry, kind)| (entry.into(), kind.into()));
    let mut options = ImportOptions::default();
    options.lexicon = lexicon.collect();
    Ok(Model::import_from(
        Box::new(std::io::Cursor::new(text.to_owned())),
        Path::new("m.mem"),
        &options,
    )?
    .0)
}

pub fn ranker(text: &str) -> Ranker {
    Ranker::builder().model(import(text).unwrap()).build().unwrap()
}

pub fn lm(arpa: &str) -> LanguageModel {
    LanguageModel::open_any(Path::new(&Scratch::new().write("lm.arpa", arpa)), false).unwrap().0
}

pub fn items() -> String {
    let candidates = serde_json::json!([
        {"string": "Bark dogs", "derivation": BARK_DOGS},
        {"string": "Dogs bark", "derivation": DOGS_BARK, "gold": true},
    ]);
    format!("{}\n", serde_json::json!({"id": "one", "candidates": candidates}))
}

#[track_caller]
pub fn assert_fails<Value: std::fmt::Debug>(result: realrank::Result<Value>, expected: &str) {
    let message = result.unwrap_err().to_string();
    assert!(message.contains(expected), "{expected:?} is not in {message:?}");
}
