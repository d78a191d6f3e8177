//! References that come apart from their items.

use std::path::{Path, PathBuf};
use std::vec;

use super::ItemSource;
use crate::item::{Item, same_words};
use crate::{Error, Result, files};

pub(super) struct References {
    texts: Vec<TextFile>,
    marks_gold: bool,
}

/// A sentence a line. A blank line is an item without one.
struct TextFile {
    path: PathBuf,
    unread: vec::IntoIter<String>,
}

/// What one item needs of the references.
pub(super) struct Reference {
    sentences: Vec<String>,
    marks_gold: bool,
}

impl References {
    pub(super) fn read(source: &ItemSource) -> Result<Option<Self>> {
        if source.references.is_empty() {
            return Ok(None);
        }
        let texts = source.references.iter().map(|path| TextFile::read(path));
        let texts = texts.collect::<Result<_>>()?;
        Ok(Some(Self { texts, marks_gold: source.gold_from_references }))
    }

    /// The share of the item at `position`, which counts from 1.
    pub(super) fn next(&mut self, position: u64) -> Result<Reference> {
        let mut sentences = Vec::new();
        for text in &mut self.texts {
            let missing = || format!("it has {} lines, but there are more items", position - 1);
            let sentence = text.unread.next().ok_or_else(|| misaligned(&text.path, missing()))?;
            sentences.extend(Some(sentence).filter(|sentence| !sentence.is_empty()));
        }
        Ok(Reference { sentences, marks_gold: self.marks_gold })
    }

    /// Fails if the references cannot have belonged to these items.
    pub(super) fn finish(&self, items: u64) -> Result<()> {
        for text in &self.texts {
            if let Some(last) = text.unread.as_slice().iter().rposition(|line| !line.is_empty()) {
                let lines = items + last as u64 + 1;
                let cause = format!("it has {lines} lines, but there are {items} items");
                return Err(misaligned(&text.path, cause));
            }
        }
        Ok(())
    }
}

fn misaligned(path: &Path, cause: String) -> Error {
    Error::mismatch(cause).with_remedy("references need one line for each item").in_file(path)
}

impl TextFile {
    fn read(path: &Path) -> Result<Self> {
        let text = files::read_text(path)?;
        let lines: Vec<String> = text.lines().map(|line| line.trim().to_owned()).collect();
        Ok(Self { path: path.to_owned(), unread: lines.into_iter() })
    }
}

impl Reference {
    pub(super) fn attach(self, item: &mut Item) {
        if self.sentences.is_empty() {
            return;
        }
        item.references = self.sentences;
        if self.marks_gold && !item.is_nbest && !item.has_gold_marks {
            mark_gold(item);
        }
    }
}

/// Case and punctuation count only if some candidate gets them right.
fn mark_gold(item: &mut Item) {
    let same_tokens = |one: &str, other: &str| one.split_whitespace().eq(other.split_whitespace());
    for same in [same_tokens, same_words] {
        if item.candidates.iter().any(|candidate| candidate.gold) {
            break;
        }
        for candidate in &mut item.candidates {
            let Some(string) = &candidate.string else { continue };
            candidate.gold = item.references.iter().any(|reference| same(string, reference));
        }
    }
    item.has_gold_marks = true;
}
