//! Groups the lines of an n-best list into items.

use super::fields::{Fields, sentence_id};
use super::scores;
use super::totals::{Belief, Evidence, Totals};
use crate::base::files::Lines;
use crate::data::{Item, ItemCandidate};
use crate::formats::Warnings;
use crate::formats::limits::{check_candidate_count, check_item_bytes, check_texts};
use crate::formats::translations::MAX_SKIPPED_IDS;
use crate::{Error, Result};

/// How to read an n-best list.
#[derive(Clone, Default)]
pub struct NbestOptions {
    /// The first sentence's id. Without it, that is the first line's.
    pub first_id: Option<u64>,
    /// What the totals are. Without it, the list must show it.
    pub totals: Option<Totals>,
    /// Hears if the totals are taken for costs.
    pub warnings: Warnings,
}

/// An item for each sentence id. An id without lines gives an item without candidates.
/// The total is the base score, negated if it is a cost.
pub fn read_items(
    lines: Lines,
    options: NbestOptions,
) -> impl Iterator<Item = Result<Item>> + Send {
    let mut reader = Reader {
        lines,
        next_id: options.first_id,
        ahead: None,
        belief: options.totals.map_or(Belief::Unknown, Belief::Certain),
        has_totals: false,
        warnings: options.warnings,
    };
    std::iter::from_fn(move || reader.next_item().transpose())
}

struct Reader {
    lines: Lines,
    next_id: Option<u64>,
    /// The last line read, if no item has taken it.
    ahead: Option<Hypothesis>,
    belief: Belief,
    /// Whether any line so far has had a total.
    has_totals: bool,
    warnings: Warnings,
}

struct Hypothesis {
    id: u64,
    number: u64,
    line: String,
}

impl Reader {
    fn next_item(&mut self) -> Result<Option<Item>> {
        self.look_ahead()?;
        let Some(first) = &self.ahead else { return Ok(None) };
        let id = self.next_id.unwrap_or(first.id);
        check_order(id, first.id).map_err(|error| self.lines.locate(error))?;
        self.next_id = Some(id.saturating_add(1));

        let mut item = Item {
            id: id.into(),
            is_nbest: true,
            file: Some(self.lines.path().clone()),
            line: Some(self.lines.number()),
            ..Item::default()
        };
        let hypotheses = self.take_sentence(id).map_err(|error| self.lines.locate(error))?;
        for Hypothesis { number, line, .. } in &hypotheses {
            let candidate =
                self.parse_line(line).map_err(|error| item.locate(error.at_line(*number)))?;
            item.candidates.push(candidate);
        }
        item.source_lines = hypotheses.into_iter().map(|one| one.line).collect();
        let checked = check_texts(&item).and_then(|()| self.negate_costs(&mut item));
        checked.map_err(|error| item.locate(error))?;
        Ok(Some(item))
    }

    fn parse_line(&mut self, line: &str) -> Result<ItemCandidate> {
        let fields = Fields::split(line)?;
        if self.has_totals && fields.total.is_none() {
            return Err(Error::syntax("expected a number as the total, as on the lines before"));
        }
        self.has_totals = fields.total.is_some();
        if let Some(stated) = fields.stated_totals() {
            self.belief = self.belief.after_statement(stated)?;
        }
        Ok(ItemCandidate {
            string: Some(fields.sentence()),
            features: scores::parse(fields.scores.map_or("", |index| fields.all[index]))?,
            base: fields.total()?,
            ..ItemCandidate::default()
        })
    }

    /// Lines are far smaller than their scores, so the limits are checked before any is parsed.
    fn take_sentence(&mut self, id: u64) -> Result<Vec<Hypothesis>> {
        let mut hypotheses = Vec::new();
        let mut bytes = 0;
        while let Some(hypothesis) = self.ahead.take_if(|hypothesis| hypothesis.id == id) {
            bytes += hypothesis.line.len();
            hypotheses.push(hypothesis);
            check_candidate_count(hypotheses.len()).and(check_item_bytes(bytes))?;
            self.look_ahead()?;
        }
        Ok(hypotheses)
    }

    fn look_ahead(&mut self) -> Result<()> {
        while self.ahead.is_none() {
            let Some(line) = self.lines.next_line()?.map(str::to_owned) else { break };
            if !line.trim().is_empty() {
                let id = sentence_id(&line).map_err(|error| self.lines.locate(error))?;
                self.ahead = Some(Hypothesis { id, number: self.lines.number(), line });
            }
        }
        Ok(())
    }

    fn negate_costs(&mut self, item: &mut Item) -> Result<()> {
        let totals: Vec<f64> =
            item.candidates.iter().filter_map(|candidate| candidate.base).collect();
        let belief = self.belief.after_evidence(Evidence::of(&totals))?;
        if belief != self.belief && belief == Belief::Inferred(Totals::Costs) {
            let message = "the totals rise, so they are read as costs; the option `totals` states what they are";
            self.warnings.about_item(item, message);
        }
        self.belief = belief;
        if belief.totals() == Some(Totals::Costs) {
            for candidate in &mut item.candidates {
                candidate.base = candidate.base.map(|cost| -cost);
            }
        }
        match item.candidates.iter().position(|candidate| candidate.base == Some(f64::MAX)) {
            Some(index) => Err(Error::syntax("its total is infinitely good")
                .with_option_remedy(
                    "check whether the totals are `scores` or `costs`, as {totals} says",
                )
                .in_candidate(index)),
            None => Ok(()),
        }
    }
}

fn check_order(expected: u64, found: u64) -> Result<()> {
    match found.checked_sub(expected) {
        Some(0..=MAX_SKIPPED_IDS) => Ok(()),
        Some(_) => Err(Error::syntax(format!("expected sentence {expected}, found {found}"))),
        None => {
            let cause = format!("sentence {found} comes after sentence {}", expected - 1);
            Err(Error::syntax(cause).with_remedy("order the lines by id, as `sort -s -n` does"))
        }
    }
}
