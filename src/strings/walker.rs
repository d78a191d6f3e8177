//! Runs the templates over an item's strings.

use super::splitter::WordSplitter;
use super::templates::{StringTemplate, StringTemplates};
use super::vocabulary::{Vocabulary, Word};
use crate::Result;
use crate::base::{StoredSymbol, Symbol, hash_text, memory, mix};
use crate::features::{END, START, Sink, Suffix};

pub(crate) const LONGEST_NGRAM: usize = 3;
/// From this many words on, all distances look the same to the templates of marks.
pub(super) const FAR: usize = 9;
/// The most that a word or a mark takes, with its features.
const BYTES_PER_WORD: usize = 640;
/// The words of a string this short are not counted beforehand.
const SHORT_BYTES: usize = 2048;

const WORD_NGRAMS: Symbol<'static> = Symbol::constant(StringTemplate::WordNgrams.name());
const WORD_SHAPES: Symbol<'static> = Symbol::constant(StringTemplate::WordShapes.name());
const MARKS: Symbol<'static> = Symbol::constant(StringTemplate::Marks.name());

/// Keeps these blocks apart from those of n-grams and marks.
const WHOLE_STRING: u64 = Symbol::constant("string").hash;

const AFTER: Symbol<'static> = Symbol::constant("after");
const BEFORE_END: Symbol<'static> = Symbol::constant("before-end");
const CLOSES: Symbol<'static> = Symbol::constant("closes");
const IN_SENTENCE: Symbol<'static> = Symbol::constant("in-sentence");

pub(crate) struct StringWalker {
    has_word_ngrams: bool,
    has_word_shapes: bool,
    has_marks: bool,
    splitter: WordSplitter,
    vocabulary: Vocabulary,
    /// The current string, with a marker at each end.
    words: Vec<Word>,
}

impl StringWalker {
    pub(crate) fn new(templates: &StringTemplates) -> Self {
        Self {
            has_word_ngrams: templates.contains(&StringTemplate::WordNgrams),
            has_word_shapes: templates.contains(&StringTemplate::WordShapes),
            has_marks: templates.contains(&StringTemplate::Marks),
            splitter: WordSplitter::default(),
            vocabulary: Vocabulary::default(),
            words: Vec::new(),
        }
    }

    pub(crate) fn forget(&mut self) {
        self.vocabulary.clear();
    }

    /// A rough count of the things that it holds.
    pub(crate) fn size(&self) -> usize {
        self.vocabulary.size() + self.words.len()
    }

    /// Fails unless there is the memory to walk `string`.
    #[inline]
    pub(crate) fn check_memory(string: &str) -> Result<()> {
        if string.len() <= SHORT_BYTES {
            return Ok(());
        }
        memory::check_available(
            string.split(|it: char| !it.is_alphanumeric()).count() * BYTES_PER_WORD,
        )
    }

    pub(crate) fn walk(&mut self, string: &str, tokenized: bool, sink: &mut impl Sink) {
        // Many candidates differ only in their structures.
        if !sink.open(mix(WHOLE_STRING + u64::from(tokenized), hash_text(string.as_bytes()))) {
            return;
        }
        self.words.clear();
        self.words.push(self.vocabulary.marker(START));
        for word in self.splitter.split(string, tokenized).split_ascii_whitespace() {
            self.words.push(self.vocabulary.word(word));
        }
        self.words.push(self.vocabulary.marker(END));

        for end in 2..=self.words.len() {
            let window = &self.words[end.saturating_sub(LONGEST_NGRAM)..end];
            let forms = window.iter().map(|word| word.form.hash);
            if sink.open(forms.fold(WORD_NGRAMS.hash, mix)) {
                self.count_ngrams(window, sink);
                sink.close();
            }
        }
        if self.has_marks {
            self.count_marks(sink);
        }
        sink.close();
    }

    /// The n-grams that end with the last word of `window`.
    #[inline(never)]
    fn count_ngrams(&self, window: &[Word], sink: &mut impl Sink) {
        if self.has_word_ngrams {
            sink.set_template(StringTemplate::WordNgrams.id());
            self.count_endings(WORD_NGRAMS, window.iter().map(|word| word.form), sink);
        }
        if self.has_word_shapes {
            sink.set_template(StringTemplate::WordShapes.id());
            self.count_endings(WORD_SHAPES, window.iter().map(|word| word.shape), sink);
        }
    }

    #[inline]
    fn count_endings(
        &self,
        group: Symbol<'_>,
        symbols: impl DoubleEndedIterator<Item = StoredSymbol>,
        sink: &mut impl Sink,
    ) {
        let mut ending = Suffix::EMPTY;
        for symbol in symbols.rev() {
            ending = sink.prepend(self.vocabulary.symbol(symbol), ending);
            sink.count_before(&[group], ending, 1);
        }
    }

    fn count_marks(&self, sink: &mut impl Sink) {
        sink.set_template(StringTemplate::Marks.id());
        let form = |place: usize| self.vocabulary.symbol(self.words[place].form);
        let length = self.words.len();
        let mut last_mark = 0;
        for place in (0..length).filter(|&place| self.words[place].is_mark) {
            let (mark, earlier, first_word) = (form(place), form(last_mark), form(last_mark + 1));
            let [since, to_end, half] = [place - last_mark, length - place, length / 2].map(bin);
            let seen = [mark, earlier, first_word, since, to_end, half];
            if sink.open(seen.iter().map(|symbol| symbol.hash).fold(MARKS.hash, mix)) {
                sink.count_symbols(&[MARKS, AFTER, earlier, since, mark], 1);
                sink.count_symbols(&[MARKS, BEFORE_END, to_end, mark], 1);
                sink.count_symbols(&[MARKS, CLOSES, first_word, mark], 1);
                sink.count_symbols(&[MARKS, IN_SENTENCE, half, mark], 1);
                sink.close();
            }
            last_mark = place;
        }
    }
}

/// A distance in words, roughly.
fn bin(words: usize) -> Symbol<'static> {
    match words {
        ..=1 => const { Symbol::constant("1") },
        2 => const { Symbol::constant("2") },
        3 => const { Symbol::constant("3") },
        4..=5 => const { Symbol::constant("4-5") },
        6..=8 => const { Symbol::constant("6-8") },
        FAR.. => const { Symbol::constant("9+") },
    }
}
