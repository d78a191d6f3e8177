//! The two files of a human evaluation: the experimenter's key and each judge's answers.

use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::base::files::read_text;
use crate::{Error, Result};

/// Which system chose which sentence of a form. Judges must not see it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FormKey {
    /// A hash of the form's sentences, which its answer files repeat.
    pub(super) form: String,
    pub(super) systems: Vec<String>,
    pub(super) questions: Vec<Question>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Question {
    pub item: String,
    /// In the order shown.
    pub sentences: Vec<String>,
    /// For each system, the index of its sentence.
    pub choices: Vec<usize>,
}

impl FormKey {
    /// Whether the file at `path`, which is about to be written, holds this very key.
    pub fn is_in(&self, path: &Path) -> bool {
        let Ok(json) = std::fs::read(path) else { return false };
        serde_json::from_slice::<Self>(&json).is_ok_and(|stored| stored == *self)
    }

    /// Reads a key that `realrank judge prepare` wrote.
    pub fn open(path: &Path) -> Result<Self> {
        let key: Self = parse(path, "a key from `realrank judge prepare`")?;
        let is_whole = |question: &Question| {
            question.choices.len() == key.systems.len()
                && question.choices.iter().all(|&choice| choice < question.sentences.len())
        };
        if key.questions.is_empty() || !key.questions.iter().all(is_whole) {
            let cause = "the key is damaged: its questions do not give each system a sentence";
            return Err(Error::syntax(cause).in_file(path));
        }
        Ok(key)
    }

    /// The number of items on the form.
    pub fn questions(&self) -> usize {
        self.questions.len()
    }
}

/// One judge's complete answers to a form.
#[derive(Clone, Debug)]
pub struct Answers {
    pub(super) judge: String,
    pub(super) file: PathBuf,
    /// By question and sentence; lower is better.
    pub(super) ranks: Vec<Vec<f64>>,
}

#[derive(Deserialize)]
struct AnswerFile {
    form: String,
    judge: String,
    ranks: Vec<Vec<Option<usize>>>,
}

impl Answers {
    /// Reads a file that the form saved, and checks that it answers all of `key`'s form.
    pub fn open(path: &Path, key: &FormKey) -> Result<Self> {
        let file: AnswerFile = parse(path, "an answer file saved by the form")?;
        file.check(key).map_err(|error| error.in_file(path))?;
        let numbers = |ranks: &Vec<Option<usize>>| {
            ranks.iter().flatten().map(|&rank| rank as f64).collect::<Vec<_>>()
        };
        let judge = match file.judge.trim() {
            "" => path.display().to_string(),
            name => name.to_owned(),
        };
        Ok(Self { judge, file: path.to_owned(), ranks: file.ranks.iter().map(numbers).collect() })
    }
}

impl AnswerFile {
    fn check(&self, key: &FormKey) -> Result<()> {
        if self.form != key.form {
            return Err(Error::mismatch("these are answers to another form than the key's"));
        }
        let (found, expected) = (self.ranks.len(), key.questions.len());
        if found != expected {
            let cause = format!("the file has {found} questions and the form has {expected}");
            return Err(Error::mismatch(cause));
        }
        let mut open = Vec::new();
        for (number, (ranks, question)) in (1..).zip(self.ranks.iter().zip(&key.questions)) {
            let count = question.sentences.len();
            if ranks.len() != count || ranks.iter().flatten().any(|it| !(1..=count).contains(it)) {
                let cause = format!("question {number} needs {count} ranks from 1 to {count}");
                return Err(Error::mismatch(cause));
            }
            if ranks.contains(&None) {
                open.push(number);
            }
        }
        match open.first() {
            Some(first) => Err(Error::argument(format!(
                "the answers are incomplete: ranks are missing in {} of {expected} questions, \
                 first in question {first}",
                open.len()
            ))
            .with_remedy("ask the judge to finish the form and save again, or leave the file out")),
            None => Ok(()),
        }
    }
}

fn parse<T: DeserializeOwned>(path: &Path, expected: &str) -> Result<T> {
    serde_json::from_str(&read_text(path)?)
        .map_err(|error| Error::syntax(format!("this is not {expected}: {error}")).in_file(path))
}
