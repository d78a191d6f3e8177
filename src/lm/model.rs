//! An open n-gram language model.

use std::fmt;
use std::path::Path;
use std::sync::Arc;

use super::layout::{Header, Sections};
use super::scoring::{LmScratch, SentenceScore};
use crate::Result;
use crate::base::{Container, FileKind, Pool};
use crate::words::tokenizer::{Case, Tokenizer};

/// A back-off n-gram language model with its tokenizer. Threads may share it, and a clone is cheap.
#[derive(Clone)]
pub struct LanguageModel(Arc<Shared>);

struct Shared {
    container: Container,
    identity: u64,
    counts: Vec<u64>,
    tokenizer: Tokenizer,
    pool: Pool<Workspace>,
}

#[derive(Default)]
struct Workspace {
    scratch: LmScratch,
    one_score: Vec<SentenceScore>,
}

impl LanguageModel {
    /// Maps a language model file. This takes the same time at any size.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let opened = Container::open(path, FileKind::LanguageModel).and_then(Self::new);
        opened.map_err(|error| error.in_file(path))
    }

    /// Copies the bytes of a language model file.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        Self::new(Container::from_bytes(bytes, FileKind::LanguageModel)?)
    }

    pub(super) fn new(container: Container) -> Result<Self> {
        let Header { identity, counts, tokenizer } = container.settings::<Header, Header>()?;
        Sections { container: &container, order: counts.len() }.check()?;
        let tokenizer = Tokenizer::new(tokenizer);
        let pool = Pool::new();
        Ok(Self(Arc::new(Shared { container, identity, counts, tokenizer, pool })))
    }

    /// Writes the model's file, whole or not at all.
    #[cfg(feature = "formats")]
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        let bytes = self.0.container.as_bytes();
        crate::base::files::write_file(path.as_ref(), |out| Ok(out.write_all(bytes)?))
    }

    /// Reads the whole file and compares its checksum.
    pub fn verify(&self) -> Result<()> {
        self.0.container.verify()
    }

    /// A hash of the n-grams, their values and the tokenizer settings, whatever the file's layout.
    pub fn identity(&self) -> u64 {
        self.0.identity
    }

    /// The number of n-grams of each order, from unigrams up.
    pub fn ngram_counts(&self) -> &[u64] {
        &self.0.counts
    }

    /// Named facts about the model, for people to read.
    pub fn describe(&self) -> Vec<(&'static str, String)> {
        let settings = &self.0.tokenizer.settings;
        let counts: Vec<String> = self.0.counts.iter().map(u64::to_string).collect();
        let splitting = if settings.tokenized { "at white space" } else { "words and punctuation" };
        let case = match settings.case {
            Case::Keep => "kept",
            Case::Lower => "folded to lower",
            Case::Upper => "folded to upper",
        };
        let clitics: Vec<&str> = settings.clitics.iter().map(|(ending, _)| &**ending).collect();
        let numbers = if settings.normalize_numbers { "normalised" } else { "kept" };
        let mut rows = self.0.container.describe();
        rows.extend([
            ("identity", format!("{:016x}", self.identity())),
            ("order", counts.len().to_string()),
            ("n-grams", counts.join(" + ")),
            ("splitting", splitting.to_owned()),
            ("case", case.to_owned()),
            ("clitics", if clitics.is_empty() { "kept".to_owned() } else { clitics.join(" ") }),
            ("numbers", numbers.to_owned()),
            ("spellings mapped", settings.spelling.len().to_string()),
        ]);
        rows
    }

    /// The words that the model sees in a raw sentence.
    pub fn tokenize(&self, sentence: &str) -> Vec<String> {
        let mut text = String::new();
        self.tokenizer().tokenize(sentence, false, &mut String::new(), &mut text);
        crate::words::tokenizer::words(&text).map(str::to_owned).collect()
    }

    /// Scores a raw sentence, with sentence markers around it.
    pub fn score(&self, sentence: &str) -> SentenceScore {
        self.with_workspace(|Workspace { scratch, one_score }| {
            self.score_batch(&[sentence], false, scratch, one_score);
            one_score[0]
        })
    }

    /// Replaces `out` by the score of each sentence: the same bits as it gets alone, but what the
    /// sentences share is looked up once. `tokenized` splits them at white space only.
    pub fn score_all(&self, sentences: &[&str], tokenized: bool, out: &mut Vec<SentenceScore>) {
        self.with_workspace(|space| {
            self.score_batch(sentences, tokenized, &mut space.scratch, out)
        });
    }

    /// [`Self::score_all`] in the caller's scratch space.
    pub(crate) fn score_batch(
        &self,
        sentences: &[&str],
        tokenized: bool,
        scratch: &mut LmScratch,
        out: &mut Vec<SentenceScore>,
    ) {
        scratch.score(self.sections(), self.tokenizer(), sentences, tokenized, out);
    }

    /// The scratch space shrinks by itself after a huge list, so it is always worth keeping.
    fn with_workspace<T>(&self, work: impl FnOnce(&mut Workspace) -> T) -> T {
        self.0.pool.with(work, |_| true)
    }

    pub(super) fn sections(&self) -> Sections<'_> {
        Sections { container: &self.0.container, order: self.0.counts.len() }
    }

    pub(super) fn tokenizer(&self) -> &Tokenizer {
        &self.0.tokenizer
    }
}

impl fmt::Debug for LanguageModel {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("LanguageModel")
            .field("identity", &format_args!("{:016x}", self.identity()))
            .field("ngram_counts", &self.0.counts)
            .finish_non_exhaustive()
    }
}
