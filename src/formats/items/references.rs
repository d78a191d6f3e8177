//! References that come apart from their items.

use std::path::{Path, PathBuf};

use super::format::Format;
use super::sentence_file::SentenceFile;
use super::source::ItemSource;
use super::treebank::{Lookup, Treebank};
use crate::data::Item;
use crate::formats::Warnings;
use crate::{Error, Result};

pub(super) struct References {
    texts: Vec<SentenceFile>,
    are_tokenized: bool,
    treebanks: Vec<Treebank>,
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
            use Format::{Ace, Fairseq, Moses, Packed, Parallel};
            matches!(source.format_of(path), Ace | Fairseq | Moses | Packed | Parallel)
        };
        if let Some(path) = source.paths.iter().find(lacks_ids).filter(|_| !folders.is_empty()) {
            return Err(Error::argument("its items have no i-id to join a profile on")
                .with_remedy("give the references as a text file")
                .in_file(path));
        }
        let texts = files.into_iter().map(|path| SentenceFile::read(path, source.encoding));
        let texts = texts.collect::<Result<Vec<_>>>()?;
        let treebanks = folders.into_iter().map(|path| Treebank::read(path, source.encoding));
        Ok(Some(Self {
            are_tokenized: !texts.is_empty() && texts.iter().all(SentenceFile::is_tokenized),
            texts,
            treebanks: treebanks.collect::<Result<_>>()?,
        }))
    }

    /// How many items there can be, if a text file says so.
    pub(super) fn line_count(&self) -> Option<usize> {
        self.texts.iter().map(SentenceFile::len).min()
    }

    /// Replaces the references of the item at `index`, from 0, if there are any for it.
    /// Gives `None` for an item that a treebank shows to be generated from a wrong reading.
    pub(super) fn attach(&mut self, mut item: Item, index: usize) -> Result<Option<Item>> {
        let mut sentences = Vec::new();
        for text in &self.texts {
            sentences.extend(text.sentence(index)?);
        }
        for treebank in &mut self.treebanks {
            match treebank.look_up(&item) {
                Lookup::Absent => {}
                Lookup::WrongReading => return Ok(None),
                Lookup::Found { sentence, derivation } => {
                    sentences.extend(sentence);
                    item.reference_derivation = derivation.or(item.reference_derivation.take());
                }
            }
        }
        if !sentences.is_empty() {
            item.references = sentences;
            item.references_tokenized = item.is_nbest && self.are_tokenized;
        }
        Ok(Some(item))
    }

    /// Fails if the references cannot have belonged to these items.
    pub(super) fn finish(&self, items: usize, warnings: &Warnings) -> Result<()> {
        self.texts.iter().try_for_each(|text| text.finish(items, warnings))?;
        self.treebanks.iter().for_each(|treebank| treebank.report(warnings));
        match self.treebanks.first() {
            Some(first) if items > 0 && !self.treebanks.iter().any(|one| one.was_used) => {
                Err(Error::mismatch("none of its i-ids is the id of an item").in_file(&first.path))
            }
            _ => Ok(()),
        }
    }
}
