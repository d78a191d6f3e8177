//! Runs the templates over an item's strings.

use super::pairs::Unpaired;
use super::splitter::WordSplitter;
use super::templates::{StringTemplate, StringTemplates};
use super::typography::Typography;
use super::vocabulary::{Vocabulary, Word};
use crate::Result;
use crate::base::{StoredSymbol, Symbol, hash_text, memory, mix};
use crate::features::{END, LexicalTypes, START, Sink, Suffix};
use crate::words::blocks::run_length;
use crate::words::unicode::composed;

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
const WORD_CLASSES: Symbol<'static> = Symbol::constant(StringTemplate::WordClasses.name());
const ONSETS: Symbol<'static> = Symbol::constant(StringTemplate::Onsets.name());

/// Keeps these blocks apart from those of n-grams and marks.
const WHOLE_STRING: u64 = Symbol::constant("string").hash;

const ANY_WORD: Symbol<'static> = Symbol::constant("_");
const AFTER: Symbol<'static> = Symbol::constant("after");
const BEFORE_END: Symbol<'static> = Symbol::constant("before-end");
const CLOSES: Symbol<'static> = Symbol::constant("closes");
const IN_SENTENCE: Symbol<'static> = Symbol::constant("in-sentence");

pub(crate) struct StringWalker {
    /// Whether each template is on.
    is_on: [bool; StringTemplate::ALL.len()],
    splitter: WordSplitter,
    vocabulary: Vocabulary,
    /// The current string, with a marker at each end.
    words: Vec<Word>,
}

impl StringWalker {
    pub(crate) fn new(templates: &StringTemplates) -> Self {
        Self {
            is_on: StringTemplate::ALL.map(|template| templates.contains(&template)),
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

    pub(crate) fn walk(
        &mut self,
        string: &str,
        tokenized: bool,
        lexicon: LexicalTypes<'_>,
        sink: &mut impl Sink,
    ) {
        // Many candidates differ only in their structures.
        if !sink.open(mix(WHOLE_STRING + u64::from(tokenized), hash_text(string.as_bytes()))) {
            return;
        }
        self.words.clear();
        self.words.push(self.vocabulary.marker(START));
        let (split, mut start) = (self.splitter.split(string, tokenized), 0);
        while start < split.len() {
            let is_inside =
                |byte: u8| b" \t\n\x0c\r".iter().fold(true, |so_far, &gap| so_far & (byte != gap));
            let end = start + run_length(split.as_bytes(), start, is_inside);
            if end > start {
                self.words.push(self.vocabulary.word(&split[start..end], lexicon));
            }
            start = end + 1;
        }
        self.words.push(self.vocabulary.marker(END));

        for end in 2..=self.words.len() {
            let window = &self.words[end.saturating_sub(LONGEST_NGRAM)..end];
            let forms = window.iter().map(|word| word.form.hash);
            if sink.open(forms.fold(WORD_NGRAMS.hash, mix)) {
                self.count_ngrams(end, sink);
                sink.close();
            }
        }
        if self.has(StringTemplate::Marks) {
            self.count_marks(sink);
        }
        // Whoever split the string has decided its spaces.
        if self.has(StringTemplate::Typography) && !tokenized {
            Typography { vocabulary: &mut self.vocabulary, lexicon, sink }.count(&composed(string));
        }
        if self.has(StringTemplate::PairedMarks) {
            Unpaired::of(string).count(sink);
        }
        sink.close();
    }

    #[inline]
    fn has(&self, template: StringTemplate) -> bool {
        self.is_on[template as usize]
    }

    /// The n-grams of the words just before `end`.
    #[inline(never)]
    fn count_ngrams(&mut self, end: usize, sink: &mut impl Sink) {
        let window = &self.words[end.saturating_sub(LONGEST_NGRAM)..end];
        if self.has(StringTemplate::WordNgrams) {
            sink.set_template(StringTemplate::WordNgrams.id());
            self.count_endings(WORD_NGRAMS, window.iter().map(|word| word.form), sink);
        }
        if self.has(StringTemplate::WordShapes) {
            sink.set_template(StringTemplate::WordShapes.id());
            self.count_endings(WORD_SHAPES, window.iter().map(|word| word.shape), sink);
        }
        if self.has(StringTemplate::WordClasses) {
            sink.set_template(StringTemplate::WordClasses.id());
            self.count_endings(WORD_CLASSES, window.iter().map(|word| word.class), sink);
            if let [first, _, last] = window {
                let [first, last] = [first, last].map(|word| self.vocabulary.symbol(word.class));
                sink.count_symbols(&[WORD_CLASSES, first, ANY_WORD, last], 1);
            }
        }
        if let &[.., word, next] = window
            && word.may_lean
            && !next.is_mark
            && self.has(StringTemplate::Onsets)
        {
            sink.set_template(StringTemplate::Onsets.id());
            let symbols = [word.form, self.vocabulary.onset(next)];
            let [word, onset] = symbols.map(|it| self.vocabulary.symbol(it));
            sink.count_symbols(&[ONSETS, word, onset], 1);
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
