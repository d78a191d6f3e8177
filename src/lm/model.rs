//! An open n-gram language model.

use std::fmt;
use std::path::Path;
use std::sync::{Arc, OnceLock};

use super::layout::{Header, Sections, Version1Header};
use super::respellings::{self, Respelling};
use super::scoring::{LmScratch, Scoring, SentenceScore};
use super::vocabulary::{MARKERS, UNKNOWN, WordId};
use crate::Result;
use crate::base::{Container, FileKind, Pool};
use crate::words::case::Case;
use crate::words::characters::words;
use crate::words::known::{Known, KnownWords};
use crate::words::reach::JoinedPairs;
use crate::words::splitting::Splitting;
use crate::words::tokenizer::{Tokenizer, TokenizerScratch};

/// A back-off n-gram language model with its tokenizer. Threads may share it, and a clone is cheap.
#[derive(Clone)]
pub struct LanguageModel(Arc<Shared>);

struct Shared {
    container: Container,
    identity: u64,
    counts: Vec<u64>,
    splitting: Option<Splitting>,
    tokenizer: Tokenizer,
    /// For a file of format version 1, which has none, under a model that was trained with the
    /// same n-grams from a later file.
    late_respellings: OnceLock<Vec<Respelling>>,
    joined_pairs: OnceLock<JoinedPairs>,
    pool: Pool<LmScratch>,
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

    pub(crate) fn new(container: Container) -> Result<Self> {
        let Header { identity, counts, tokenizer, splitting } =
            container.settings::<Header, Version1Header>()?;
        Sections { container: &container, order: counts.len() }.check()?;
        Ok(Self(Arc::new(Shared {
            container,
            identity,
            counts,
            tokenizer: Tokenizer::new(tokenizer, splitting.as_ref()),
            splitting,
            late_respellings: OnceLock::new(),
            joined_pairs: OnceLock::new(),
            pool: Pool::new(),
        })))
    }

    /// Writes the model's file, whole or not at all.
    #[cfg(feature = "formats")]
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        self.check_unchanged()?;
        let bytes = self.0.container.as_bytes();
        crate::base::files::write_file(path.as_ref(), |out| Ok(out.write_all(bytes)?))
    }

    #[inline]
    pub(crate) fn check_unchanged(&self) -> Result<()> {
        self.0.container.check_unchanged()
    }

    pub(crate) fn as_bytes(&self) -> &[u8] {
        self.0.container.as_bytes()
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
    #[doc(hidden)]
    pub fn describe(&self) -> Vec<(&'static str, String)> {
        let settings = &self.0.tokenizer.settings;
        let counts: Vec<String> = self.0.counts.iter().map(u64::to_string).collect();
        let splitting = match self.splitting() {
            _ if settings.tokenized => "at white space",
            None => "words and punctuation, as in format version 1",
            Some(splitting) if splitting.longest_compound == 0 => "words and punctuation",
            Some(_) => "words and punctuation, joined as the vocabulary has them",
        };
        let case = match settings.case {
            Case::Keep => "kept",
            Case::Lower => "folded to lower",
            Case::Upper => "folded to upper",
        };
        let numbers = if settings.normalize_numbers { "normalised" } else { "kept" };
        let mut rows = self.0.container.describe();
        rows.extend([
            ("identity", format!("{:016x}", self.identity())),
            ("order", counts.len().to_string()),
            ("n-grams", counts.join(" + ")),
            ("splitting", splitting.to_owned()),
            ("case", case.to_owned()),
            ("numbers", numbers.to_owned()),
            ("spellings mapped", settings.spelling.len().to_string()),
        ]);
        rows
    }

    /// The words that the model sees in a raw sentence.
    pub fn tokenize(&self, sentence: &str) -> Vec<String> {
        let mut text = String::new();
        let mut scratch = TokenizerScratch::default();
        self.tokenizer().tokenize(sentence, false, &*self.0, &mut scratch, &mut text);
        words(&text).map(str::to_owned).collect()
    }

    /// Scores a raw sentence, with sentence markers around it. An unknown word is `<unk>`.
    pub fn score(&self, sentence: &str) -> SentenceScore {
        let mut score = SentenceScore::default();
        self.score_with(&self.scoring(false), &[sentence], &mut |batch| score = batch[0]);
        score
    }

    /// Replaces `out` by the score of each sentence: the same bits as it gets alone, but what the
    /// sentences share is looked up once. `tokenized` splits them at white space only.
    pub fn score_all(&self, sentences: &[&str], tokenized: bool, out: &mut Vec<SentenceScore>) {
        out.clear();
        self.score_with(&self.scoring(tokenized), sentences, &mut |batch| out.extend(batch));
    }

    /// A known word's place among all, the most probable first.
    pub(crate) fn frequency_rank(&self, word: &str) -> Option<usize> {
        let id = self.sections().vocabulary().id(word.as_bytes());
        (id as usize).checked_sub(super::vocabulary::MARKERS.len())
    }

    /// Those of its vocabulary, which is read through the first time.
    pub(super) fn joined_pairs(&self) -> &JoinedPairs {
        let ids = 0..self.sections().unigrams().len() as WordId;
        self.0
            .joined_pairs
            .get_or_init(|| JoinedPairs::of(ids.filter_map(|id| self.0.spelling(id))))
    }

    /// The model's own way to read and score text.
    pub(super) fn scoring(&self, tokenized: bool) -> Scoring<'_> {
        let (sections, tokenizer) = (self.sections(), self.tokenizer());
        Scoring { sections, known: &*self.0, tokenizer, tokenized, unknown_log10_prob: None }
    }

    /// Hands `take` the scores of `sentences`, in order and a batch at a time.
    pub(super) fn score_with(
        &self,
        scoring: &Scoring,
        sentences: &[&str],
        take: &mut dyn FnMut(&[SentenceScore]),
    ) {
        // The scratch space shrinks by itself after a huge sentence, so it is always worth keeping.
        self.0.pool.with(|scratch| scratch.score(scoring, sentences, take), |_| true);
    }

    pub(super) fn sections(&self) -> Sections<'_> {
        self.0.sections()
    }

    pub(super) fn tokenizer(&self) -> &Tokenizer {
        &self.0.tokenizer
    }

    /// `None` for a file of format version 1.
    pub(super) fn splitting(&self) -> Option<&Splitting> {
        self.0.splitting.as_ref()
    }
}

impl Shared {
    fn sections(&self) -> Sections<'_> {
        Sections { container: &self.container, order: self.counts.len() }
    }

    fn spelling(&self, id: WordId) -> Option<&str> {
        str::from_utf8(self.sections().vocabulary().word(id)?).ok()
    }

    fn log10_prob(&self, id: WordId) -> Option<f32> {
        Some(self.sections().unigrams().get(id as usize)?.log10_prob)
    }

    fn respellings(&self) -> &[Respelling] {
        self.sections().respellings().unwrap_or_else(|| {
            self.late_respellings.get_or_init(|| {
                let ids = MARKERS.len() as WordId..self.sections().unigrams().len() as WordId;
                let words = ids.filter_map(|id| Some((id, self.spelling(id)?)));
                respellings::table(words, self.tokenizer.settings.case)
            })
        })
    }
}

impl KnownWords for Shared {
    fn exact<'a>(&'a self, word: &'a str) -> Option<Known<'a>> {
        match self.sections().vocabulary().id(word.as_bytes()) {
            UNKNOWN => None,
            id => Some(Known { spelling: word, log10_prob: self.log10_prob(id)? }),
        }
    }

    fn respelt(&self, plain: &str) -> Option<Known<'_>> {
        let id = respellings::find(self.respellings(), plain)?;
        Some(Known { spelling: self.spelling(id)?, log10_prob: self.log10_prob(id)? })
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
