//! Scores on disk. The file grows by one record for each score that was computed.

use std::fs;
use std::path::{Path, PathBuf};

use realrank::lm::neural::NeuralModel;
use realrank::train::ScoreCache;
use realrank::{Candidate, Ranker, Stop};

use crate::common::Scratch;
use crate::tiny::{CONTEXT, Tiny, borrowed, sentences};

const RECORD: u64 = 40;

struct Setup {
    scratch: Scratch,
    model: NeuralModel,
}

impl Setup {
    fn new() -> Self {
        Self::with(&Tiny::llama(), Scratch::new())
    }

    fn with(model: &Tiny, scratch: Scratch) -> Self {
        let _ = fs::remove_dir_all(scratch.path("model"));
        model.write(scratch.path("model"));
        Self { scratch, model: model.open() }
    }

    fn open_in(&self, folder: &str) -> realrank::Result<ScoreCache> {
        ScoreCache::open(Path::new(folder), Path::new(&self.scratch.path("model")))
    }

    fn open(&self) -> ScoreCache {
        self.open_in(&self.scratch.path("new/cache")).unwrap()
    }

    fn file(&self) -> PathBuf {
        fs::read_dir(self.scratch.path("new/cache")).unwrap().next().unwrap().unwrap().path()
    }

    /// Checks the scores of a new run, and returns how many it had to compute.
    fn computed(&self, sentences: &[&str]) -> u64 {
        let mut cache = self.open();
        let before = self.file().metadata().unwrap().len();
        assert_eq!(
            cache.ln_probs(sentences, None, &Stop::default()).unwrap(),
            self.model.ln_probs(sentences).unwrap()
        );
        (self.file().metadata().unwrap().len() - before) / RECORD
    }
}

#[test]
fn only_missing_scores_are_computed() {
    let setup = Setup::new();
    assert_eq!(setup.computed(&["b.", "a.", "b."]), 2);
    assert_eq!(setup.computed(&["a.", "c.", "b."]), 1);
    assert_eq!(setup.computed(&["c.", "b.", "a."]), 0);
}

#[test]
fn each_context_has_its_own_scores() {
    let setup = Setup::new();
    let ranker = Ranker::builder().neural(setup.model.clone()).neural_margin(f64::INFINITY);
    let ranker = ranker.build().unwrap();
    for context in ["", "Who?", "Why?", "Who?", " "] {
        let expected = ranker.in_context(context).score(&Candidate::from_string("a dog")).unwrap();
        assert_eq!(
            setup.open().ln_probs(&["a dog"], Some(context), &Stop::default()).unwrap(),
            [expected]
        );
    }
    assert_eq!(setup.file().metadata().unwrap().len(), 3 * RECORD);
}

#[test]
fn a_cut_or_damaged_record_costs_only_itself() {
    let setup = Setup::new();
    let sentences = ["a.", "b.", "c."];
    setup.computed(&sentences);
    let whole = fs::read(setup.file()).unwrap();
    for place in 0..whole.len() {
        fs::write(setup.file(), &whole[..place]).unwrap();
        assert_eq!(setup.computed(&sentences), 3 - place as u64 / RECORD);
        assert_eq!(setup.computed(&sentences), 0);

        let mut damaged = whole.clone();
        damaged[place] ^= 1;
        fs::write(setup.file(), damaged).unwrap();
        assert_eq!(setup.computed(&sentences), 1);
    }
}

#[test]
fn runs_at_the_same_time_keep_each_others_scores() {
    let setup = Setup::new();
    let sentences = Vec::from_iter(sentences(4, 90).into_iter().map(|words| words + "."));
    let sentences = borrowed(&sentences);
    std::thread::scope(|scope| {
        for part in [&sentences[..60], &sentences[30..]] {
            let mut cache = setup.open();
            scope.spawn(move || {
                part.chunks(3)
                    .for_each(|list| drop(cache.ln_probs(list, None, &Stop::default()).unwrap()))
            });
        }
    });
    assert_eq!(setup.computed(&sentences), 0);
}

#[test]
fn another_model_has_its_own_scores() {
    let setup = Setup::new();
    setup.computed(&["a."]);
    let other = Setup::with(&Tiny::qwen2(), setup.scratch);
    assert_eq!(
        other.open().ln_probs(&["a."], None, &Stop::default()).unwrap(),
        other.model.ln_probs(&["a."]).unwrap()
    );
}

#[test]
fn errors_name_the_callers_sentence() {
    let setup = Setup::new();
    setup.computed(&["b."]);
    let error = setup
        .open()
        .ln_probs(&["b.", "c.", &"a".repeat(CONTEXT)], None, &Stop::default())
        .unwrap_err();
    assert_eq!(error.candidate(), Some(2));
}

#[test]
fn a_folder_that_cannot_be_written_costs_only_a_warning() {
    let setup = Setup::new();
    assert_eq!(setup.open().warning(), None);
    let file = setup.scratch.write("file", "");
    let mut cache = setup.open_in(&file).unwrap();
    let found = cache.ln_probs(&["a."], None, &Stop::default()).unwrap();
    assert_eq!(found, setup.model.ln_probs(&["a."]).unwrap());
    assert!(cache.warning().unwrap().message.contains(&file));
}
