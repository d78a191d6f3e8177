//! References that come apart from their items.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::vec;

use super::{Format, ItemSource};
use crate::base::files;
use crate::data::{Item, same_words};
use crate::formats::profile;
use crate::{Error, Result};

pub(super) struct References {
    texts: Vec<TextFile>,
    treebanks: Vec<Treebank>,
    marks_gold: bool,
}

impl References {
    pub(super) fn read(source: &ItemSource) -> Result<Option<Self>> {
        if source.references.is_empty() {
            return Ok(None);
        }
        let is_stdin = |path: &&PathBuf| *path == Path::new("-");
        if source.paths.iter().chain(&source.references).filter(is_stdin).count() > 1 {
            return Err(Error::argument("standard input can be named only once"));
        }
        let (folders, files): (Vec<_>, Vec<_>) = source.references.iter().partition(|p| p.is_dir());
        let lacks_ids = |path: &&PathBuf| {
            matches!(source.format_of(path), Format::Ace | Format::Moses | Format::Packed)
        };
        if let Some(path) = source.paths.iter().find(lacks_ids).filter(|_| !folders.is_empty()) {
            return Err(Error::argument("its items have no i-id to join a profile on")
                .with_remedy("give the references as a text file")
                .in_file(path));
        }
        Ok(Some(Self {
            texts: files.into_iter().map(|path| TextFile::read(path)).collect::<Result<_>>()?,
            treebanks: folders
                .into_iter()
                .map(|path| Treebank::read(path))
                .collect::<Result<_>>()?,
            marks_gold: source.gold_from_references,
        }))
    }

    /// Replaces the references of the item at `position`, counted from 1, if there are any for it.
    pub(super) fn attach(&mut self, item: &mut Item, position: u64) -> Result<()> {
        let mut sentences = Vec::new();
        for text in &mut self.texts {
            sentences.extend(text.next(position)?);
        }
        let id = item.id.to_string();
        for original in self.treebanks.iter_mut().filter_map(|treebank| treebank.find(&id)) {
            sentences.extend(original.sentence);
            item.reference_derivation = original.derivation.or(item.reference_derivation.take());
        }
        if !sentences.is_empty() {
            item.references = sentences;
            if self.marks_gold && !item.is_nbest && !item.has_gold_marks {
                mark_gold(item);
            }
        }
        Ok(())
    }

    /// Fails if the references cannot have belonged to these items.
    pub(super) fn finish(&self, items: u64) -> Result<()> {
        self.texts.iter().try_for_each(|text| text.finish(items))?;
        match self.treebanks.first() {
            Some(first) if items > 0 && !self.treebanks.iter().any(|one| one.was_used) => {
                Err(Error::mismatch("none of its i-ids is the id of an item").in_file(&first.path))
            }
            _ => Ok(()),
        }
    }
}

/// Case and punctuation count only if some candidate gets them right.
fn mark_gold(item: &mut Item) {
    let same_tokens = |one: &str, other: &str| one.split_whitespace().eq(other.split_whitespace());
    for same in [same_tokens, same_words] {
        if !item.has_gold() {
            item.mark_references(same);
        }
    }
}

/// A sentence a line. A blank line is an item without one.
struct TextFile {
    path: PathBuf,
    unread: vec::IntoIter<String>,
}

impl TextFile {
    fn read(path: &Path) -> Result<Self> {
        let text = files::read_text(path)?;
        let lines: Vec<String> = text.lines().map(|line| line.trim().to_owned()).collect();
        Ok(Self { path: path.to_owned(), unread: lines.into_iter() })
    }

    fn next(&mut self, position: u64) -> Result<Option<String>> {
        let line = self.unread.next().ok_or_else(|| self.misaligned(position - 1, "more"))?;
        Ok(Some(line).filter(|line| !line.is_empty()))
    }

    fn finish(&self, items: u64) -> Result<()> {
        match self.unread.as_slice().iter().rposition(|line| !line.is_empty()) {
            Some(last) => Err(self.misaligned(items + last as u64 + 1, &items.to_string())),
            None => Ok(()),
        }
    }

    fn misaligned(&self, lines: u64, items: &str) -> Error {
        Error::mismatch(format!("it has {lines} lines, but there are {items} items"))
            .with_remedy("references need one line for each item")
            .in_file(&self.path)
    }
}

/// A profile's sentences with their gold trees, by `i-id`.
struct Treebank {
    path: PathBuf,
    originals: HashMap<String, Original>,
    was_used: bool,
}

#[derive(Clone)]
struct Original {
    sentence: Option<String>,
    derivation: Option<String>,
}

impl Treebank {
    fn read(path: &Path) -> Result<Self> {
        let mut originals = HashMap::new();
        for item in profile::read_items(path)? {
            let mut item = item?;
            let original = Original { sentence: item.references.pop(), derivation: None };
            let original = originals.entry(item.id.to_string()).or_insert(original);
            let gold = item.candidates.into_iter().find(|candidate| candidate.gold);
            original.derivation =
                original.derivation.take().or_else(|| Some(gold?.structure?.text));
        }
        Ok(Self { path: path.to_owned(), originals, was_used: false })
    }

    fn find(&mut self, id: &str) -> Option<Original> {
        let original = self.originals.get(id)?;
        self.was_used = true;
        Some(original.clone())
    }
}
