//! Minimum Bayes risk (Kumar and Byrne 2004): a string is as good as its chrF against the others.

pub(crate) mod chrf;
pub(crate) mod ngrams;
pub(crate) mod overlap;

use chrf::{ORDERS, f_score, ngram_count};
use ngrams::{Ngrams, Texts};
use overlap::Overlap;

use crate::base::{Stop, memory};
use crate::{Candidate, Result};

/// A list with more different strings takes linear time, and its scores are approximate.
const MAX_PAIRED_STRINGS: usize = 2048;

/// Each candidate's expected chrF against the list, itself included, from 0 to 100.
///
/// A candidate's vote is in proportion to exp(`base_weight` × its base score). No bit depends on
/// the order of the list.
pub(crate) fn expected_chrf(
    list: &[Candidate<'_>],
    base_weight: f64,
    stop: &Stop,
) -> Result<Vec<f64>> {
    let (strings, votes) = (Candidate::strings(list, stop)?, votes(list, base_weight)?);
    let mut order = memory::with_capacity(list.len())?;
    order.extend(0..list.len());
    stop.sort_by(&mut order, &|&one: &usize, &other: &usize| {
        strings[one].cmp(strings[other]).then(votes[one].total_cmp(&votes[other]))
    })?;
    let repeats = || order.chunk_by(|&one, &other| strings[one] == strings[other]);
    let total: f64 = order.iter().map(|&index| votes[index]).sum();
    let mut shares = memory::with_capacity(list.len())?;
    shares.extend(repeats().map(|it| it.iter().map(|&index| votes[index]).sum::<f64>() / total));

    let texts = Texts::new(repeats().map(|indices| strings[indices[0]]), stop)?;
    let of_texts = match texts.len() {
        ..=MAX_PAIRED_STRINGS => by_pairs(&texts, &shares, stop)?,
        _ => by_summed_counts(&texts, &shares, stop)?,
    };
    let mut expected = memory::filled(0.0, list.len())?;
    for (indices, chrf) in repeats().zip(of_texts) {
        indices.iter().for_each(|&index| expected[index] = chrf);
    }
    Ok(expected)
}

/// From 0 to 1, and 1 for at least one candidate.
fn votes(list: &[Candidate<'_>], base_weight: f64) -> Result<Vec<f64>> {
    let mut votes = memory::with_capacity(list.len())?;
    votes.extend(list.iter().map(|candidate| match candidate.is_ruled_out() {
        true => f64::MIN,
        false => (base_weight * candidate.base.unwrap_or(0.0)).clamp(f64::MIN, f64::MAX),
    }));
    let best = votes.iter().copied().fold(f64::MIN, f64::max);
    votes.iter_mut().for_each(|vote| *vote = (*vote - best).exp());
    Ok(votes)
}

fn by_pairs(texts: &Texts, shares: &[f64], stop: &Stop) -> Result<Vec<f64>> {
    let mut overlap = Overlap::new(texts, texts.len(), stop)?;
    let lengths: Vec<usize> = (0..texts.len()).map(|text| texts.range(text).len()).collect();
    let per_ngram: Vec<[f64; ORDERS]> =
        lengths.iter().map(|&length| std::array::from_fn(|it| per_ngram(length, it))).collect();
    let mut expected = Vec::with_capacity(texts.len());
    for text in 0..texts.len() {
        stop.check()?;
        let matches = overlap.matches(text);
        let chrf = |other: usize| {
            let (mut precisions, mut recalls) = (0.0, 0.0);
            for order in 0..ORDERS {
                let matched = f64::from(matches[order][other]);
                precisions += matched * per_ngram[text][order];
                recalls += matched * per_ngram[other][order];
            }
            f_score(precisions, recalls, lengths[text].min(lengths[other]).min(ORDERS))
        };
        expected.push(shares.iter().enumerate().map(|(other, share)| share * chrf(other)).sum());
    }
    Ok(expected)
}

/// The F-score of the expected precision and recall, which are exact, in place of the expected
/// F-score. After Vamvas and Sennrich (2024), whose summed counts approximate those two as well.
fn by_summed_counts(texts: &Texts, shares: &[f64], stop: &Stop) -> Result<Vec<f64>> {
    let mut ngrams = Ngrams::new(texts)?;
    let mut sums = memory::filled([0.0; 2], texts.len())?;
    for order in 0..ORDERS {
        let numbered = ngrams.next_order(stop)?;
        // What a match of each occurrence adds to the matches and to the recall.
        let mut gains = memory::filled([0.0; 2], numbered.count)?;
        for (text, share) in shares.iter().enumerate() {
            stop.check_at(text)?;
            let recall = share * per_ngram(texts.range(text).len(), order);
            for &occurrence in numbered.of(text) {
                gains[occurrence as usize][0] += share;
                gains[occurrence as usize][1] += recall;
            }
        }
        for (text, [precisions, recalls]) in sums.iter_mut().enumerate() {
            stop.check_at(text)?;
            let per_match = per_ngram(texts.range(text).len(), order);
            for &occurrence in numbered.of(text) {
                let [matches, recall] = gains[occurrence as usize];
                *precisions += matches * per_match;
                *recalls += recall;
            }
        }
    }
    let mut expected = memory::with_capacity(texts.len())?;
    expected.extend(sums.iter().enumerate().map(|(text, &[precisions, recalls])| {
        f_score(precisions, recalls, texts.range(text).len().min(ORDERS))
    }));
    Ok(expected)
}

/// The share of one n-gram in a text of `length` characters, or 0 if it is too short to have any.
fn per_ngram(length: usize, order: usize) -> f64 {
    match ngram_count(length, order) {
        0 => 0.0,
        count => (count as f64).recip(),
    }
}
