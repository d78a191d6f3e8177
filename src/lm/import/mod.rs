//! Reads ARPA files into language models.

mod ngrams;

use std::io::{BufRead, Cursor, Read};
use std::path::Path;

use ngrams::Ngrams;

use super::compile::compile;
use super::model::LanguageModel;
use super::vocabulary::MARKERS;
use crate::base::files::{self, Lines};
use crate::lm::arpa;
use crate::words::inference::{settings_for, splitting_for};
use crate::words::tokenizer::TokenizerSettings;
use crate::{Error, FileKind, Result};

/// How both of realrank's binary formats start.
const OUR_MAGIC: &[u8] = b"\x89RR";
/// How other toolkits' binary formats start.
const FOREIGN_MAGIC: [(&[u8], &str); 4] = [
    (b"mmap lm ", "KenLM"),
    (b"SRILM_BINARY", "SRILM"),
    (b"blmt", "IRSTLM"),
    (b"Trie Language", "CMU Sphinx"),
];

impl LanguageModel {
    /// Opens a language model file or reads an ARPA file, either of them perhaps compressed.
    /// `tokenized` and the warnings are those of [`Self::from_arpa`]; a language model file
    /// keeps its own settings.
    pub fn open_any(path: &Path, tokenized: bool) -> Result<(Self, Vec<String>)> {
        if FileKind::of(path).is_some() {
            return Ok((Self::open(path)?, Vec::new()));
        }
        Self::from_stream(files::open(path)?, path, tokenized).map_err(|error| error.in_file(path))
    }

    fn from_stream(
        mut stream: Box<dyn BufRead + Send>,
        path: &Path,
        tokenized: bool,
    ) -> Result<(Self, Vec<String>)> {
        let mut bytes = Vec::new();
        stream.by_ref().take(16).read_to_end(&mut bytes)?;
        if bytes.starts_with(OUR_MAGIC) {
            stream.read_to_end(&mut bytes)?;
            return Ok((Self::from_bytes(&bytes)?, Vec::new()));
        }
        if let Some((_, toolkit)) = FOREIGN_MAGIC.iter().find(|(magic, _)| bytes.starts_with(magic))
        {
            let cause = format!("this is a binary file of {toolkit}; give the model's ARPA file");
            return Err(Error::bad_file(cause));
        }
        Self::from_arpa(Lines::new(Box::new(Cursor::new(bytes).chain(stream)), path), tokenized)
    }

    /// Reads an ARPA file, and says what in it was mended. If `tokenized`, the model splits
    /// sentences at white space only; if not, its vocabulary decides case and splitting.
    pub fn from_arpa(mut lines: Lines, tokenized: bool) -> Result<(Self, Vec<String>)> {
        let mut ngrams = Ngrams::new();
        let order = arpa::read(&mut lines, |entry| ngrams.add(entry))?;
        let (words, orders, warnings) = ngrams.finish(order);
        let words: Vec<&str> = words.iter().map(|word| &**word).collect();
        let settings = match tokenized {
            true => TokenizerSettings { tokenized, ..Default::default() },
            false => settings_for(&words),
        };
        let splitting = splitting_for(&words[MARKERS.len()..]);
        let model = compile(&words, orders, settings, splitting)
            .map_err(|error| error.in_file(lines.path()))?;
        Ok((model, warnings))
    }
}
