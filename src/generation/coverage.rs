//! How far the sentences got, and why the others stopped.

use std::fmt::Write;

use super::inputs::Input;
use super::outcome::{Outcome, Trouble};
use crate::base::message::printable;
use crate::data::Item;

#[derive(Default)]
pub(crate) struct Coverage {
    sentences: usize,
    parsed: usize,
    generated: usize,
    came_back: usize,
    limited: usize,
    crashed: usize,
    /// A line for each sentence that did not come back, or hit a limit.
    pub(crate) failures: String,
}

impl Coverage {
    /// `item` has its gold marks.
    pub(crate) fn add(&mut self, input: &Input, outcome: &Outcome, item: &Item) {
        self.sentences += 1;
        self.parsed += usize::from(outcome.is_parsed);
        self.generated += usize::from(!item.candidates.is_empty());
        self.came_back += usize::from(item.has_gold());
        self.limited += usize::from(matches!(outcome.trouble, Some(Trouble::Limit(_))));
        self.crashed += usize::from(matches!(outcome.trouble, Some(Trouble::Crash(_))));
        let failure = match () {
            _ if !outcome.is_parsed => "not parsed",
            _ if item.candidates.is_empty() => "not generated",
            _ if !item.has_gold() => "not among the candidates",
            _ if item.is_incomplete => "not complete",
            _ => return,
        };
        let cause = outcome.trouble.as_ref().map(|trouble| format!(" ({})", trouble.cause()));
        let line =
            format!("{}: {failure}{}: {}", input.id, cause.unwrap_or_default(), input.sentence);
        let _ = writeln!(self.failures, "{}", printable(&line));
    }

    pub(crate) fn account(&self) -> String {
        let Self { sentences, parsed, generated, came_back, limited, crashed, .. } = self;
        let crashes = (*crashed > 0).then(|| format!(", and ACE crashed on {crashed}"));
        format!(
            "of {sentences} sentences, {parsed} parsed, {generated} generated and {came_back} came \
             back among the candidates; {limited} hit a limit{}",
            crashes.unwrap_or_default()
        )
    }
}
