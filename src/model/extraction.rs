//! The one loop from a list of candidates to their features, for ranking, explaining and training.

use std::ops::Range;
use std::sync::Arc;

use crate::base::cancellation::STEPS_PER_CHECK;
use crate::base::limits::check_text_bytes;
use crate::base::{Stop, memory};
use crate::data::rules_out;
use crate::features::{
    AnyTally, AnyWalker, LexicalTypes, NumericFeature, StringScore, StringScorer, Tally,
    TemplateSet,
};
use crate::kinds::Templates;
use crate::strings::{StringTemplates, StringWalker};
use crate::{Candidate, Error, Result};

/// What a string of nothing but white space loses. Every word costs something, so it would
/// otherwise win. This is more than the longest sentence can cost, and yet a fixed amount, so that
/// a score does not depend on the list.
pub(crate) const EMPTY_STRING_PENALTY: f64 = -1e10;
/// What a candidate with a number of −∞ loses in place of that number, so that scores stay finite.
/// It comes after an empty string too.
pub(crate) const RULED_OUT_PENALTY: f64 = 1e4 * EMPTY_STRING_PENALTY;

/// Shared work is forgotten once this much is stored, so that it stays in the processor's cache
/// and memory does not grow with the list.
const CHUNK_SIZE: usize = 1 << 15;
/// The same for lists of one candidate, whose work is kept because the next is likely to be for
/// the same input. It is less, because the work of earlier inputs stays until then too.
const LONE_CHUNK_SIZE: usize = 1 << 14;

/// Buffers that have grown beyond this are not kept.
const MAX_KEPT_SIZE: usize = 1 << 18;

/// Where a word count comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum WordCount {
    NotNeeded,
    FirstLm,
    WhiteSpace,
}

impl WordCount {
    /// Only a language model from training counts the words, so that adding one later does not
    /// change the count.
    pub(crate) fn new(is_needed: bool, trained_lms: usize) -> Self {
        match (is_needed, trained_lms) {
            (false, _) => Self::NotNeeded,
            (true, 0) => Self::WhiteSpace,
            (true, _) => Self::FirstLm,
        }
    }
}

/// Everything that decides which features a candidate has, but for the lexicon.
#[derive(Debug)]
pub(crate) struct Extractor {
    pub(crate) templates: Templates,
    pub(crate) string_templates: StringTemplates,
    pub(crate) lms: Vec<Arc<dyn StringScorer>>,
    pub(crate) word_count: WordCount,
    pub(crate) uses_base: bool,
}

/// One thread's buffers for one [`Extractor`]. With `NAMES`, counts come with their names.
#[derive(Default)]
pub(crate) struct Workspace<const NAMES: bool> {
    walker: Option<Box<dyn AnyWalker>>,
    string_walker: Option<StringWalker>,
    tally: Tally<NAMES>,
    /// The scores of every candidate by the first language model, then by the second, and so on.
    string_scores: Vec<StringScore>,
    /// A rough count of the most things that it has held.
    largest_size: usize,
    /// Whether a list of one candidate may add to what `walker` and `tally` hold.
    is_chunk_open: bool,
}

impl<const NAMES: bool> Workspace<NAMES> {
    /// False once one giant list or structure has grown its buffers.
    pub(crate) fn is_worth_keeping(&self) -> bool {
        self.largest_size <= MAX_KEPT_SIZE
    }
}

/// The features of some neighbouring candidates.
pub(crate) struct Chunk<'a, 'list, const NAMES: bool> {
    /// Their indices in the list.
    pub(crate) candidates: Range<usize>,
    /// How many candidates of earlier lists come before them in `tally`. With `NAMES`, none.
    pub(crate) earlier_candidates: usize,
    /// Their counts.
    pub(crate) tally: &'a Tally<NAMES>,
    /// Holds their structures, if the model looks at any.
    pub(crate) walker: Option<&'a dyn AnyWalker>,
    extractor: &'a Extractor,
    list: &'a [Candidate<'list>],
    string_scores: &'a [StringScore],
}

impl Extractor {
    pub(crate) fn reads_strings(&self) -> bool {
        !self.lms.is_empty()
            || self.word_count != WordCount::NotNeeded
            || !self.string_templates.is_empty()
    }

    /// Whether any template fills the tally.
    pub(crate) fn counts_something(&self) -> bool {
        self.templates.set().is_some() || !self.string_templates.is_empty()
    }

    /// Fails if a language model's file has been cut or overwritten.
    #[inline]
    pub(crate) fn check_unchanged(&self) -> Result<()> {
        self.lms.iter().try_for_each(|lm| lm.check_unchanged())
    }

    /// Hands `consume` the features of the whole list, chunk by chunk.
    pub(crate) fn extract<'list, const NAMES: bool>(
        &self,
        list: &[Candidate<'list>],
        lexicon: LexicalTypes<'_>,
        tokenized: bool,
        stop: &Stop,
        workspace: &mut Workspace<NAMES>,
        mut consume: impl FnMut(&Chunk<'_, 'list, NAMES>) -> Result<()>,
    ) -> Result<()>
    where
        for<'tally> &'tally mut Tally<NAMES>: Into<AnyTally<'tally>>,
    {
        Candidate::check_list(list, stop)?;
        let Workspace { walker, string_walker, tally, string_scores, largest_size, is_chunk_open } =
            workspace;
        // A name keeps the spelling that it first had, which an earlier list must not decide.
        let is_lone = list.len() == 1 && !NAMES;
        let continues_chunk = std::mem::take(is_chunk_open) && is_lone;
        *largest_size = list.len().max(*largest_size);
        self.score_strings(list, tokenized, stop, string_scores)?;
        let templates = self.templates.set();
        if walker.is_none() {
            *walker = templates.map(TemplateSet::walker).transpose()?;
        }
        if string_walker.is_none() && !self.string_templates.is_empty() {
            *string_walker = Some(StringWalker::new(&self.string_templates));
        }
        let mut first = 0;
        for index in 0..list.len() {
            stop.check_at(index - first)?;
            if index == first && !continues_chunk {
                tally.clear();
                walker.iter_mut().for_each(|walker| walker.forget());
                string_walker.iter_mut().for_each(StringWalker::forget);
            }
            let mut held_by_walkers = 0;
            if let (Some(walker), Some(string)) = (&mut *string_walker, list[index].string) {
                StringWalker::check_memory(string)?;
                walker.walk(string, tokenized, lexicon, tally);
                held_by_walkers += walker.size();
            }
            let mut counted = Ok(());
            if let (Some(templates), Some(walker)) = (templates, walker.as_deref_mut()) {
                counted = check_structure(templates, &list[index])
                    .and_then(|()| walker.count(list, index, lexicon, (&mut *tally).into()));
                held_by_walkers += walker.size();
            }
            let size = tally.size() + held_by_walkers;
            *largest_size = size.max(*largest_size);
            counted.map_err(|error| error.in_candidate(index))?;
            tally.end_candidate();
            if size > CHUNK_SIZE || index + 1 == list.len() {
                let (candidates, walker) = (first..index + 1, walker.as_deref());
                let earlier_candidates = tally.candidate_count() - candidates.len();
                consume(&Chunk {
                    candidates,
                    earlier_candidates,
                    tally,
                    walker,
                    extractor: self,
                    list,
                    string_scores,
                })?;
                *is_chunk_open = is_lone
                    && size <= LONE_CHUNK_SIZE
                    && walker.is_some_and(AnyWalker::outlasts_its_list);
                first = index + 1;
            }
        }
        Ok(())
    }

    /// Shows `visit` the numeric features of a string, given what each language model makes of it.
    #[inline]
    pub(crate) fn for_each_number_of<'name>(
        &self,
        string: &str,
        score_by: impl Fn(usize) -> StringScore,
        mut visit: impl FnMut(NumericFeature<'name>, f64),
    ) {
        for lm in 0..self.lms.len() {
            let score = score_by(lm);
            visit(NumericFeature::LnProb(lm), score.ln_prob);
            visit(NumericFeature::UnknownWords(lm), score.unknown_words.into());
            if lm == 0 && self.word_count == WordCount::FirstLm {
                visit(NumericFeature::WordCount, score.words.into());
            }
        }
        if self.word_count == WordCount::WhiteSpace {
            visit(NumericFeature::WordCount, string.split_whitespace().count() as f64);
        }
    }

    fn score_strings(
        &self,
        list: &[Candidate<'_>],
        tokenized: bool,
        stop: &Stop,
        scores: &mut Vec<StringScore>,
    ) -> Result<()> {
        scores.clear();
        if !self.reads_strings() || list.is_empty() {
            return Ok(());
        }
        let strings = Candidate::strings(list, stop)?;
        memory::check_for_text(strings.iter().map(|string| string.len()).max().unwrap_or(0))?;
        memory::reserve(scores, self.lms.len() * list.len())?;
        for lm in &self.lms {
            for strings in strings.chunks(STEPS_PER_CHECK) {
                stop.check()?;
                let first = scores.len();
                scores.resize(first + strings.len(), StringScore::default());
                lm.score(strings, tokenized, &mut scores[first..])?;
            }
        }
        Ok(())
    }
}

impl<'list, const NAMES: bool> Chunk<'_, 'list, NAMES> {
    /// The base score of a candidate of the list, if it has one and that counts.
    #[inline]
    pub(crate) fn base(&self, index: usize) -> Option<f64> {
        self.list[index].base.filter(|&base| self.extractor.uses_base && !rules_out(base))
    }

    /// What language model `lm` makes of a candidate of the list.
    #[inline]
    pub(crate) fn string_score(&self, lm: usize, index: usize) -> StringScore {
        self.string_scores[lm * self.list.len() + index]
    }

    /// Shows `visit` each numeric feature of a candidate of the list, with its value.
    #[inline]
    pub(crate) fn for_each_numeric(
        &self,
        index: usize,
        mut visit: impl FnMut(NumericFeature<'list>, f64),
    ) {
        let candidate = &self.list[index];
        let string = candidate.string.unwrap_or_default();
        self.extractor.for_each_number_of(string, |lm| self.string_score(lm, index), &mut visit);
        for feature in candidate.features.iter().filter(|feature| !rules_out(feature.value)) {
            visit(NumericFeature::Caller(&feature.name), feature.value);
        }
    }
}

#[inline]
fn check_structure(templates: &dyn TemplateSet, candidate: &Candidate<'_>) -> Result<()> {
    let given = match candidate.structure {
        Some(structure) if templates.kinds().contains(&structure.kind()) => {
            check_text_bytes(structure.bytes().len())?;
            return memory::check_for_text(structure.bytes().len());
        }
        Some(other) => other.kind().noun(),
        None => "none",
    };
    let needed = templates.kinds().iter().map(|kind| kind.noun()).collect::<Vec<_>>().join(" or ");
    Err(Error::mismatch(format!("the model needs {needed}, but the candidate has {given}")))
}
