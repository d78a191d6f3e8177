//! All that an evaluation found, in each form that it is given out in.

use std::io::{self, Write};

use serde::{Serialize, Serializer};

use super::report::Report;
use super::searched::UNSCORED;
use super::summary::{Comparison, CrossValidation, Figures, SystemSummary};
use super::tables::Tables;
use super::ties::winners;
use crate::data::{Item, ItemId};
use crate::{Error, Result, Warning};

/// The results of one or more systems. It serialises to what the command prints as JSON.
pub struct Results {
    /// The figures and the tests.
    pub comparison: Comparison,
    /// Present if the one system's scores are those of cross-validation.
    pub cross_validation: Option<CrossValidation>,
    /// For each item, the result of each system, if that was asked for.
    pub items: Vec<ItemResult>,
    /// What the user should hear.
    pub warnings: Vec<Warning>,
    pub(super) report: Option<Report>,
}

/// What one system made of one item.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct ItemResult {
    /// The item's name.
    pub id: ItemId,
    /// The system's name.
    pub system: String,
    /// The fold in which the item was tested, from 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fold: Option<usize>,
    /// The number of candidates.
    pub candidates: usize,
    /// The indices of the gold candidates.
    pub gold: Vec<usize>,
    /// The indices of the candidates with the best score.
    pub best: Vec<usize>,
    /// The string of the first of those.
    pub string: Option<String>,
    /// What the item earns, in percent. BLEU is sentence BLEU.
    #[serde(flatten)]
    pub figures: Figures,
    /// Each candidate's score.
    pub scores: Vec<f64>,
}

impl ItemResult {
    /// `count` is the number of candidates, of which a searched forest's `item` has only some.
    pub(super) fn new(
        item: &Item,
        count: usize,
        system: &str,
        scores: &[f64],
        figures: Figures,
    ) -> Self {
        let scored = item.candidates.iter().zip(scores).filter(|&(_, &score)| score != UNSCORED);
        let (candidates, scores): (Vec<_>, Vec<f64>) = scored.unzip();
        let best = winners(&scores);
        Self {
            id: item.id.clone(),
            system: system.to_owned(),
            fold: None,
            candidates: count,
            gold: (0..candidates.len()).filter(|&index| candidates[index].gold).collect(),
            string: best.first().and_then(|&index| candidates[index].printed().map(Into::into)),
            best,
            figures,
            scores,
        }
    }
}

impl Results {
    /// The tables that the command prints.
    pub fn tables(&self) -> Tables {
        Tables::of(&self.comparison, self.cross_validation.as_ref())
    }

    /// Writes [`Self::items`] as JSON Lines.
    pub fn write_items(&self, out: &mut dyn Write) -> Result<()> {
        for item in &self.items {
            serde_json::to_writer(&mut *out, item).map_err(io::Error::from)?;
            writeln!(out)?;
        }
        Ok(())
    }

    /// The HTML report, a whole page. Fails unless the options asked for it.
    pub fn report(&self, title: &str) -> Result<String> {
        let not_collected = || Error::argument("the evaluation was not asked for a report");
        let report = self.report.as_ref().ok_or_else(not_collected)?;
        report.html(title, &self.comparison, self.cross_validation.as_ref())
    }
}

impl Serialize for Results {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct OneSystem<'a> {
            #[serde(flatten)]
            system: &'a SystemSummary,
            #[serde(flatten)]
            cross_validation: &'a Option<CrossValidation>,
        }
        match &self.comparison.systems[..] {
            [system] => {
                OneSystem { system, cross_validation: &self.cross_validation }.serialize(serializer)
            }
            _ => self.comparison.serialize(serializer),
        }
    }
}
