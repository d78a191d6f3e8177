//! Ranks the items of one input, and sums up what the ranker did not know of them.

use std::sync::{Mutex, OnceLock, PoisonError};

use super::builder::RankerBuilder;
use super::explanation::Explanation;
use super::ranker::Ranker;
use super::ranking::Ranking;
use super::starter;
use super::warnings::WarningLog;
use crate::data::Item;
use crate::{Error, ErrorKind, Model, Result};

const STARTER_NOTE: &str = "no --model or --lm, so ranking with the built-in starter (English; \
                            trees of the English Resource Grammar of July 2007)";
const STARTER_LM_NOTE: &str = "no --model or --lm, and no trees of the English Resource Grammar of \
    July 2007, so the built-in starter's English language model ranks alone; for a model of your \
    own, run `realrank train ITEMS -o MODEL`";
const MIXED_INPUT_REMEDY: &str = "the starter's model was chosen for the whole input by its first \
                                  item, so rank items of other kinds apart";

/// A ranker for whole items. Threads may share it.
pub struct ItemRanker {
    /// The ranker that was asked for, or the starter.
    first_choice: Ranker,
    /// The starter's language model alone, for input that its model does not fit.
    second_choice: Option<Ranker>,
    chosen: OnceLock<(Ranker, Mutex<WarningLog>)>,
    note: fn(&str),
}

impl ItemRanker {
    /// Builds the ranker, or the starter if `builder` has no parts. `note` hears what the user should.
    pub fn new(builder: RankerBuilder, note: fn(&str)) -> Result<Self> {
        let (first_choice, second_choice) = if builder.has_parts() {
            (builder.build()?, None)
        } else {
            let (model, lm) = std::thread::scope(|scope| {
                let model = scope.spawn(starter::model);
                let lm = starter::lm();
                (model.join().unwrap_or_else(|panic| Err(Error::from_panic(&*panic))), lm)
            });
            let lm_alone = builder.lm(lm?);
            (lm_alone.clone().model(model?).build()?, Some(lm_alone.build()?))
        };
        for warning in first_choice.warnings() {
            note(&warning.message);
        }
        Ok(Self { first_choice, second_choice, chosen: OnceLock::new(), note })
    }

    /// Whether items may now come in any order. The first one with candidates decides which part
    /// of the starter ranks them all.
    pub fn is_settled(&self) -> bool {
        self.second_choice.is_none() || self.chosen.get().is_some()
    }

    /// The model in use, if there is one.
    pub fn model(&self) -> Option<&Model> {
        self.ranker().model()
    }

    /// Lets `item` decide which part of the starter ranks, if it is the first that can.
    pub fn settle_on(&self, item: &Item) {
        if !item.candidates.is_empty() {
            self.chosen.get_or_init(|| {
                let ranker = self.choose(item);
                (ranker.clone(), Mutex::new(WarningLog::new(ranker)))
            });
        }
    }

    /// Ranks an item's candidates.
    pub fn rank(&self, item: &Item) -> Result<Ranking> {
        self.settle_on(item);
        let Some((_, log)) = self.chosen.get() else { return Ok(Ranking::default()) };
        let ranking = self.with_ranker(item, |ranker| ranker.rank(&item.borrowed()))?;
        log.lock().unwrap_or_else(PoisonError::into_inner).add(&ranking);
        Ok(ranking)
    }

    /// One explanation for each of `candidates`, in the `ranking` that [`Self::rank`] gave.
    pub fn explain(
        &self,
        item: &Item,
        ranking: &Ranking,
        candidates: &[usize],
    ) -> Result<Vec<Explanation>> {
        self.with_ranker(item, |ranker| {
            ranker.explain_ranking(&item.borrowed(), ranking, candidates)
        })
    }

    /// Reports what the ranker did not know. Fails if its model knew nothing of the whole input.
    pub fn finish(&self) -> Result<()> {
        let Some((_, log)) = self.chosen.get() else { return Ok(()) };
        let log = log.lock().unwrap_or_else(PoisonError::into_inner);
        if log.knew_nothing() {
            return Err(Error::mismatch(
                "the model knows no feature of any structure in the input",
            )
            .with_remedy("train a model for this grammar with `realrank train`"));
        }
        for warning in log.summary() {
            (self.note)(&warning.message);
        }
        Ok(())
    }

    fn choose(&self, first_item: &Item) -> &Ranker {
        let Some(lm_alone) = &self.second_choice else { return &self.first_choice };
        let model_fits = match self.first_choice.score_list(&first_item.borrowed()) {
            Ok(ranking) => ranking.fit.knows_a_rule.unwrap_or(ranking.unknown_entries.is_empty()),
            Err(error) => error.kind() != ErrorKind::Mismatch,
        };
        (self.note)(if model_fits { STARTER_NOTE } else { STARTER_LM_NOTE });
        if model_fits { &self.first_choice } else { lm_alone }
    }

    fn ranker(&self) -> &Ranker {
        self.chosen.get().map_or(&self.first_choice, |(ranker, _)| ranker)
    }

    fn with_ranker<Output>(
        &self,
        item: &Item,
        work: impl FnOnce(&Ranker) -> Result<Output>,
    ) -> Result<Output> {
        let ranker = self.ranker();
        let outcome = if item.tokenized { work(&ranker.for_tokenized()) } else { work(ranker) };
        outcome.map_err(|error| {
            let is_starters_model = self.second_choice.is_some() && ranker.model().is_some();
            match error.kind() {
                ErrorKind::Mismatch if is_starters_model => {
                    item.locate(error.with_remedy(MIXED_INPUT_REMEDY))
                }
                _ => item.locate(error),
            }
        })
    }
}
