//! The scores of the string: language models, word counts and the templates of strings.

use super::budget::Budget;
use super::pieces::{Ends, Measure, PieceScorer, Pieces};
use super::scoring::Scoring;
use super::weigher::Weigher;
use crate::data::forest::TextSpan;
use crate::features::StringScore;
use crate::model::EMPTY_STRING_PENALTY;
use crate::strings::{LONGEST_NGRAM, Skeletons, StringTemplate, StringWalker, WordSplitter};
use crate::tree::templates::Position;
use crate::words::reach::{self, End};
use crate::{Alternative, Forest, ForestWord, Result};

/// What the scores of the string see of a phrase from outside.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(super) struct Text {
    ngrams: Ends,
    marks: Ends,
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
    penalises_blanks: bool,
}

impl<'a> TextScorer<'a> {
    pub(super) fn new(scoring: Scoring<'a>, forest: &Forest) -> Self {
        let has_ngrams = scoring.extractor.reads_strings() || scoring.per_word;
        let has_marks = scoring.extractor.string_templates.contains(&StringTemplate::Marks);
        Self {
            ngrams: has_ngrams.then(|| Pieces::new(Ngrams::new(scoring, forest), forest)),
            marks: has_marks.then(|| Pieces::new(Marks::new(scoring, forest), forest)),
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
        let is_penalised = self.penalises_blanks && word.text.trim_start().is_empty();
        with_parts(Text { is_penalised, ..Text::default() }, ngrams, marks)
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
        let (words, is_penalised) =
            (left.words + right.words, left.is_penalised && right.is_penalised);
        with_parts(Text { words, is_penalised, ..Text::default() }, ngrams, marks)
    }
}

/// What one scorer of pieces gives, if it is in use.
type Part = Option<Result<(Ends, Measure)>>;

#[inline]
fn with_parts(text: Text, ngrams: Part, marks: Part) -> Result<(Text, f64)> {
    let (ngrams, by_ngrams) = ngrams.transpose()?.unwrap_or_default();
    let (marks, by_marks) = marks.transpose()?.unwrap_or_default();
    let Measure { score, words } = by_ngrams + by_marks;
    Ok((Text { ngrams, marks, words: text.words + words, ..text }, score))
}

/// Everything that sees only a few words at a time.
struct Ngrams<'a> {
    scoring: Scoring<'a>,
    /// How many words they see from outside a phrase.
    reach: usize,
    lm_scores: Vec<StringScore>,
    templates: Option<(StringWalker, Weigher<'a>)>,
    word_counter: Option<WordSplitter>,
}

impl<'a> Ngrams<'a> {
    fn new(scoring: Scoring<'a>, forest: &Forest) -> Self {
        let mut templates = scoring.extractor.string_templates.clone();
        templates.remove(&StringTemplate::Marks);
        let by_templates = if templates.is_empty() { 1 } else { LONGEST_NGRAM - 1 };
        let by_lms =
            scoring.extractor.lms.iter().map(|lm| lm.context_words().unwrap_or(usize::MAX));
        let context_words = by_lms.fold(by_templates, usize::max);
        Self {
            scoring,
            // A word that a neighbour changes needs a whole context of its own.
            reach: context_words.saturating_add(words_of(forest).any(joins).into()),
            lm_scores: vec![StringScore::default(); scoring.extractor.lms.len()],
            templates: (!templates.is_empty())
                .then(|| (StringWalker::new(&templates), Weigher::new(scoring.model))),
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
        if let Some((walker, weigher)) = &mut self.templates {
            walker.walk(sentence, tokenized, &mut weigher.tally);
            score += weigher.weigh_step();
        }
        let words = self.word_counter.as_mut().map_or(0, |it| it.count(sentence, tokenized));
        Ok(Measure { score, words: words as i32 })
    }

    fn push_seen(&mut self, text: &str, end: End, out: &mut String) -> bool {
        let seen = reach::seen_from(end, text, self.reach);
        out.push_str(seen);
        seen.len() < text.len()
    }
}

/// The templates of punctuation marks, which see from one mark to the next.
struct Marks<'a> {
    tokenized: bool,
    walker: StringWalker,
    weigher: Weigher<'a>,
    skeletons: Skeletons,
}

impl<'a> Marks<'a> {
    fn new(scoring: Scoring<'a>, forest: &Forest) -> Self {
        let may_be_marker = |word: &ForestWord| {
            [true, false].iter().any(|&is_first| word.spelt(is_first).text.contains('<'))
        };
        let words_may_change = words_of(forest).any(|word| joins(word) || may_be_marker(word));
        Self {
            tokenized: scoring.tokenized,
            walker: StringWalker::new(&[StringTemplate::Marks].into()),
            weigher: Weigher::new(scoring.model),
            skeletons: Skeletons::new(scoring.tokenized, words_may_change),
        }
    }
}

impl PieceScorer for Marks<'_> {
    fn measure(&mut self, sentence: &str) -> Result<Measure> {
        self.walker.walk(sentence, self.tokenized, &mut self.weigher.tally);
        Ok(Measure { score: self.weigher.weigh_step(), words: 0 })
    }

    fn push_seen(&mut self, text: &str, end: End, out: &mut String) -> bool {
        self.skeletons.push(text, end, out)
    }
}
