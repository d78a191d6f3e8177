//! References as a text file: a line for each item.

use std::path::{Path, PathBuf};

use crate::base::files::{self, Encoding};
use crate::formats::Warnings;
use crate::formats::translations::are_tokenized;
use crate::{Error, Result};

pub(super) struct SentenceFile {
    path: PathBuf,
    lines: Vec<String>,
}

impl SentenceFile {
    pub(super) fn read(path: &Path, encoding: Encoding) -> Result<Self> {
        let text = files::read_text_encoded(path, encoding)?;
        let lines = text.lines().map(|line| line.trim().to_owned()).collect();
        Ok(Self { path: path.to_owned(), lines })
    }

    pub(super) fn len(&self) -> usize {
        self.lines.len()
    }

    pub(super) fn is_tokenized(&self) -> bool {
        are_tokenized(self.lines.iter())
    }

    /// The sentence of the item at `index`, from 0, unless its line is empty.
    pub(super) fn sentence(&self, index: usize) -> Result<Option<String>> {
        let line = self.lines.get(index).ok_or_else(|| self.misaligned(index, "more"))?;
        Ok((!line.is_empty()).then(|| line.clone()))
    }

    /// Fails if sentences are left over after so many `items`, and reports the empty lines.
    pub(super) fn finish(&self, items: usize, warnings: &Warnings) -> Result<()> {
        let last = self.lines.iter().rposition(|line| !line.is_empty());
        if let Some(last) = last.filter(|&last| last >= items) {
            return Err(self.misaligned(last + 1, &items.to_string()));
        }
        let mut empty = (1..=items).zip(&self.lines).filter(|(_, line)| line.is_empty());
        if let Some((first, _)) = empty.next() {
            let message = match 1 + empty.count() {
                1 => format!("1 line is empty (line {first}), and gives its item no reference"),
                count => format!(
                    "{count} lines are empty (the first is line {first}), and give their items no reference"
                ),
            };
            warnings.about_file(&self.path, message);
        }
        Ok(())
    }

    fn misaligned(&self, lines: usize, items: &str) -> Error {
        Error::mismatch(format!("it has {lines} lines, but there are {items} items"))
            .with_remedy("references need one line for each item")
            .in_file(&self.path)
    }
}
