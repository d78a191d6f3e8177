//! Groups the lines of an n-best list into items.

use super::fields::{Fields, sentence_id};
use super::scores;
use crate::base::files::Lines;
use crate::data::{Item, ItemCandidate, Origin, check_candidate_count, check_item_bytes};
use crate::{Error, Result};

/// A longer run of sentences without a hypothesis is a wrong id.
const MAX_SKIPPED_IDS: u64 = 10_000;

/// An item for each sentence id, from `first_id` or else from the first line's. An id without
/// lines gives an item without candidates. The total is the base score, negated if it is a cost.
pub fn read_items(
    lines: Lines,
    first_id: Option<u64>,
) -> impl Iterator<Item = Result<Item>> + Send {
    let mut reader = Reader { lines, next_id: first_id, ahead: None, totals: None };
    std::iter::from_fn(move || reader.next_item().transpose())
}

struct Reader {
    lines: Lines,
    next_id: Option<u64>,
    /// The last line read, if no item has taken it.
    ahead: Option<Hypothesis>,
    totals: Option<Totals>,
}

struct Hypothesis {
    id: u64,
    number: u64,
    line: String,
}

#[derive(Clone, Copy, PartialEq)]
enum Totals {
    Scores,
    Costs,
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
            tokenized: true,
            is_nbest: true,
            file: Some(self.lines.path().clone()),
            line: Some(self.lines.number()),
            ..Item::default()
        };
        let hypotheses = self.take_sentence(id).map_err(|error| self.lines.locate(error))?;
        for Hypothesis { number, line, .. } in &hypotheses {
            let candidate =
                parse_line(line).map_err(|error| item.locate(error.at_line(*number)))?;
            item.candidates.push(candidate);
        }
        item.origin = Origin::Nbest { lines: hypotheses.into_iter().map(|one| one.line).collect() };
        let checked = item.check().and_then(|()| self.negate_costs(&mut item.candidates));
        checked.map_err(|error| item.locate(error))?;
        Ok(Some(item))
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

    /// Lists are best first, so the first one whose totals differ shows what a file's totals are.
    fn negate_costs(&mut self, candidates: &mut [ItemCandidate]) -> Result<()> {
        let totals: Vec<f64> = candidates.iter().filter_map(|candidate| candidate.base).collect();
        let rises = totals.is_sorted();
        let falls = totals.is_sorted_by(|one, next| one >= next);
        let has_negative = totals.iter().any(|&total| total < 0.0);
        // Nematus writes a bare cost, and its lists may have been reordered since.
        let is_bare = candidates.iter().all(|candidate| candidate.features.is_empty());
        if self.totals.is_none() && (has_negative || !(rises && falls)) {
            let are_costs = !has_negative && (rises || is_bare && !falls);
            self.totals = Some(if are_costs { Totals::Costs } else { Totals::Scores });
        }
        if self.totals != Some(Totals::Costs) {
            return Ok(());
        }
        if has_negative || !is_bare && !rises {
            let cause = "the totals of earlier lists rise like costs, but these do not";
            return Err(Error::syntax(cause).with_remedy("put each sentence's lines best first"));
        }
        for candidate in candidates {
            candidate.base = candidate.base.map(|cost| -cost);
        }
        Ok(())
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

fn parse_line(line: &str) -> Result<ItemCandidate> {
    let fields = Fields::split(line)?;
    Ok(ItemCandidate {
        string: Some(fields.sentence()),
        features: scores::parse(fields.scores.map_or("", |index| fields.all[index]))?,
        base: fields.total.map(|index| scores::number(fields.all[index])).transpose()?,
        ..ItemCandidate::default()
    })
}
