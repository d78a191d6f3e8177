//! The scores of the string: language models, word counts and the templates of strings.

use super::budget::Budget;
use super::pieces::{Ends, Measure, PieceScorer, Pieces};
use super::scoring::Scoring;
use super::weigher::Weigher;
use crate::data::forest::TextSpan;
use crate::features::{LexicalTypes, StringScore};
use crate::model::{EMPTY_STRING_PENALTY, Model};
use crate::strings::{
    LONGEST_NGRAM, Skeletons, StringTemplate, StringTemplates, StringWalker, Unpaired, WordSplitter,
};
use crate::tree::templates::Position;
use crate::words::reach::{self, End};
use crate::{Alternative, Forest, ForestWord, Result};

/// What the scores of the string see of a phrase from outside.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(super) struct Text {
    ngrams: Ends,
    marks: Ends,
    pairs: Ends,
    /// Counted only where scores are per word.
    words: i32,
    is_penalised: bool,
}

impl Text {
    /// The score of a whole sentence with this text, from the sum of its parts.
    pub(super) fn final_score(self, sum: f64) -> f64 {
        let penalty = if self.is_penalised { EMPTY_STRING_PENALTY } else { 0.0 };
        (sum + penalty) / f64::from(self.words.max(1))
    }
}

pub(super) struct TextScorer<'a> {
    ngrams: Option<Pieces<Ngrams<'a>>>,
    marks: Option<Pieces<Marks<'a>>>,
    pairs: Option<Pieces<Pairs<'a>>>,
    penalises_blanks: bool,
}

impl<'a> TextScorer<'a> {
    pub(super) fn new(scoring: Scoring<'a>, forest: &Forest) -> Self {
        let has_ngrams = scoring.extractor.reads_strings() || scoring.per_word;
        let has = |template| scoring.extractor.string_templates.contains(&template);
        let has_marks = has(StringTemplate::Marks);
        let has_pairs = has(StringTemplate::PairedMarks)
            && texts_of(forest).any(|text| !Unpaired::of(text).is_empty());
        Self {
            ngrams: has_ngrams.then(|| Pieces::new(Ngrams::new(scoring, forest), forest)),
            marks: has_marks.then(|| Pieces::new(Marks::new(scoring, forest), forest)),
            pairs: has_pairs.then(|| {
                Pieces::new(
                    Pairs(Counter::new(scoring, [StringTemplate::PairedMarks].into())),
                    forest,
                )
            }),
            penalises_blanks: scoring.penalises_blanks,
        }
    }

    pub(super) fn word(
        &mut self,
        word: TextSpan<'_>,
        position: Position,
        budget: &mut Budget,
    ) -> Result<(Text, f64)> {
        let ngrams = self.ngrams.as_mut().map(|pieces| pieces.word(word, position, budget));
        let marks = self.marks.as_mut().map(|pieces| pieces.word(word, position, budget));
        let pairs = self.pairs.as_mut().map(|pieces| pieces.word(word, position, budget));
        let is_penalised = self.penalises_blanks && word.text.trim_start().is_empty();
        with_parts(Text { is_penalised, ..Text::default() }, ngrams, marks, pairs)
    }

    /// Two phrases together, which stand at `position`, and what joining them adds to the score.
    #[inline]
    pub(super) fn join(
        &mut self,
        left: Text,
        right: Text,
        position: Position,
        budget: &mut Budget,
    ) -> Result<(Text, f64)> {
        let ngrams =
            self.ngrams.as_mut().map(|it| it.join(left.ngrams, right.ngrams, position, budget));
        let marks =
            self.marks.as_mut().map(|it| it.join(left.marks, right.marks, position, budget));
        let pairs =
            self.pairs.as_mut().map(|it| it.join(left.pairs, right.pairs, position, budget));
        let (words, is_penalised) =
            (left.words + right.words, left.is_penalised && right.is_penalised);
        with_parts(Text { words, is_penalised, ..Text::default() }, ngrams, marks, pairs)
    }
}

/// What one scorer of pieces gives, if it is in use.
type Part = Option<Result<(Ends, Measure)>>;

#[inline]
fn with_parts(text: Text, ngrams: Part, marks: Part, pairs: Part) -> Result<(Text, f64)> {
    let (ngrams, by_ngrams) = ngrams.transpose()?.unwrap_or_default();
    let (marks, by_marks) = marks.transpose()?.unwrap_or_default();
    let (pairs, by_pairs) = pairs.transpose()?.unwrap_or_default();
    let Measure { score, words } = by_ngrams + by_marks + by_pairs;
    Ok((Text { ngrams, marks, pairs, words: text.words + words, ..text }, score))
}

/// Some of the templates of strings, with their weights.
struct Counter<'a> {
    tokenized: bool,
    lexicon: LexicalTypes<'a>,
    walker: StringWalker,
    weigher: Weigher<'a>,
}

impl<'a> Counter<'a> {
    fn new(scoring: Scoring<'a>, templates: StringTemplates) -> Self {
        Self {
            tokenized: scoring.tokenized,
            lexicon: scoring.model.map_or(LexicalTypes::NONE, Model::lexical_types),
            walker: StringWalker::new(&templates),
            weigher: Weigher::new(scoring.model),
        }
    }

    fn score(&mut self, sentence: &str) -> f64 {
        self.walker.walk(sentence, self.tokenized, self.lexicon, &mut self.weigher.tally);
        self.weigher.weigh_step()
    }
}

/// Everything that sees only a few words at a time.
struct Ngrams<'a> {
    scoring: Scoring<'a>,
    /// How many words they see from outside a phrase.
    reach: usize,
    /// Whether they may take a run of letters without spaces for one word, whatever is known.
    sees_whole_runs: bool,
    lm_scores: Vec<StringScore>,
    templates: Option<Counter<'a>>,
    word_counter: Option<WordSplitter>,
}

impl<'a> Ngrams<'a> {
    fn new(scoring: Scoring<'a>, forest: &Forest) -> Self {
        let mut templates = scoring.extractor.string_templates.clone();
        templates.retain(|it| ![StringTemplate::Marks, StringTemplate::PairedMarks].contains(it));
        let by_templates = if templates.is_empty() { 1 } else { LONGEST_NGRAM - 1 };
        let by_lms =
            scoring.extractor.lms.iter().map(|lm| lm.context_words().unwrap_or(usize::MAX));
        let context_words = by_lms.fold(by_templates, usize::max);
        Self {
            scoring,
            // A word that a neighbour changes needs a whole context of its own.
            reach: context_words.saturating_add(words_of(forest).any(joins).into()),
            sees_whole_runs: scoring.tokenized
                || templates.contains(&StringTemplate::Typography) && has_name_or_tag(forest),
            lm_scores: vec![StringScore::default(); scoring.extractor.lms.len()],
            templates: (!templates.is_empty()).then(|| Counter::new(scoring, templates)),
            word_counter: scoring.per_word.then(WordSplitter::default),
        }
    }
}

fn words_of(forest: &Forest) -> impl Iterator<Item = &ForestWord> {
    forest.nodes().iter().flatten().filter_map(|alternative| match alternative {
        Alternative::Word(word) => Some(word),
        Alternative::Rule { .. } => None,
    })
}

fn texts_of(forest: &Forest) -> impl Iterator<Item = &str> {
    words_of(forest).flat_map(|word| [true, false].map(|is_first| word.spelt(is_first).text))
}

/// Whether a capital may follow a space, or a tag may open. Typography reads all the letters after it.
fn has_name_or_tag(forest: &Forest) -> bool {
    let may_be_spaced = words_of(forest).any(|word| !word.no_space_after);
    let has_own_spaces = texts_of(forest).any(|text| text.contains(' '));
    let is_name = |word: &ForestWord| {
        word.spelt(false).text.contains(char::is_uppercase)
            && may_be_spaced
            && !word.no_space_before
    };
    words_of(forest).any(is_name)
        || texts_of(forest)
            .any(|text| text.contains('<') || has_own_spaces && text.contains(char::is_uppercase))
}

fn joins(word: &ForestWord) -> bool {
    word.no_space_before || word.no_space_after || reach::may_be_clitic(word.spelt(false).text)
}

impl PieceScorer for Ngrams<'_> {
    fn measure(&mut self, sentence: &str) -> Result<Measure> {
        let Scoring { extractor, weight_of, tokenized, .. } = self.scoring;
        for (lm, score) in extractor.lms.iter().zip(self.lm_scores.chunks_mut(1)) {
            lm.score(&[sentence], tokenized, score)?;
        }
        let mut score = 0.0;
        extractor.for_each_number_of(
            sentence,
            |lm| self.lm_scores[lm],
            |feature, value| score += weight_of(feature).unwrap_or(0.0) * value,
        );
        if let Some(templates) = &mut self.templates {
            score += templates.score(sentence);
        }
        let words = self.word_counter.as_mut().map_or(0, |it| it.count(sentence, tokenized));
        Ok(Measure { score, words: words as i32 })
    }

    fn push_seen(&mut self, text: &str, end: End, out: &mut String) -> bool {
        let lms = &self.scoring.extractor.lms;
        let may_join = |letters| self.sees_whole_runs || lms.iter().any(|lm| lm.may_join(letters));
        let seen = reach::seen_from(end, text, self.reach, may_join);
        out.push_str(seen);
        seen.len() < text.len()
    }
}

/// The templates of punctuation marks, which see from one mark to the next.
struct Marks<'a> {
    counter: Counter<'a>,
    skeletons: Skeletons,
}

impl<'a> Marks<'a> {
    fn new(scoring: Scoring<'a>, forest: &Forest) -> Self {
        let may_have_markers = texts_of(forest).any(|text| text.contains('<'));
        let words_may_change = may_have_markers || words_of(forest).any(joins);
        Self {
            counter: Counter::new(scoring, [StringTemplate::Marks].into()),
            skeletons: Skeletons::new(scoring.tokenized, words_may_change),
        }
    }
}

impl PieceScorer for Marks<'_> {
    fn measure(&mut self, sentence: &str) -> Result<Measure> {
        Ok(Measure { score: self.counter.score(sentence), words: 0 })
    }

    fn push_seen(&mut self, text: &str, end: End, out: &mut String) -> bool {
        self.skeletons.push(text, end, out)
    }
}

/// The template of paired marks, which sees any distance but only those that are left over.
struct Pairs<'a>(Counter<'a>);

impl PieceScorer for Pairs<'_> {
    fn measure(&mut self, sentence: &str) -> Result<Measure> {
        Ok(Measure { score: self.0.score(sentence), words: 0 })
    }

    fn push_seen(&mut self, text: &str, _: End, out: &mut String) -> bool {
        Unpaired::of(text).push_stand_in(out);
        false
    }
}
