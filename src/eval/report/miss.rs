//! Whether a system gets an item wrong, and in which way.

use serde::Serialize;

use crate::data::Item;
use crate::eval::bleu::{BleuCounts, bleu_counts};
use crate::eval::strings::largest;
use crate::eval::ties::winners;

/// Which candidates are gold. A translation seldom equals a reference, so in an n-best list those
/// with the best sentence BLEU count as gold.
pub(super) fn right_candidates(item: &Item) -> Vec<bool> {
    if !item.is_nbest {
        return item.candidates.iter().map(|candidate| candidate.gold).collect();
    }
    let bleu: Vec<f64> = bleu_counts(item).iter().map(BleuCounts::sentence_bleu).collect();
    let best = largest(bleu.iter().copied());
    bleu.into_iter().map(|own| own == best).collect()
}

/// Why an item earns less than full credit.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum MissKind {
    Outranked,
    Tie,
    NoGold,
    NoCandidates,
}

/// A wrong winner, and what it should have been.
#[derive(Clone, Copy)]
pub(super) struct Miss {
    pub kind: MissKind,
    pub chosen: Option<usize>,
    /// The best-scoring gold candidate.
    pub gold: Option<usize>,
}

impl Miss {
    pub fn find(item: &Item, right: &[bool], scores: &[f64]) -> Option<Self> {
        if item.candidates.is_empty() {
            return Some(Self { kind: MissKind::NoCandidates, chosen: None, gold: None });
        }
        let gold = (0..scores.len()).filter(|&index| right[index]);
        let gold = gold.min_by(|&a, &b| scores[b].total_cmp(&scores[a]));
        // Of several wrong winners, one with other words than gold's shows the most.
        let string = |index: usize| &item.candidates[index].string;
        let wrong_winners = winners(scores).into_iter().filter(|&index| !right[index]);
        let chosen = wrong_winners.min_by_key(|&index| gold.map(string) == Some(string(index)))?;
        let kind = match gold {
            None => MissKind::NoGold,
            Some(gold) if scores[gold] == scores[chosen] => MissKind::Tie,
            Some(_) => MissKind::Outranked,
        };
        Some(Self { kind, chosen: Some(chosen), gold })
    }
}
