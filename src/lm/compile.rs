//! Lays out n-grams as a language model file. The same n-grams give the same bytes in any order.

use bytemuck::cast_slice;

use super::layout::Header;
use super::model::LanguageModel;
use super::respellings;
use super::table::{self, NgramKey, NgramWeights, Slot};
use super::vocabulary::{MARKERS, VocabularySections, WordId};
use crate::Result;
use crate::base::{Container, FileKind, hash_text, memory, mix};
use crate::words::splitting::Splitting;
use crate::words::tokenizer::TokenizerSettings;

/// The log10 that ARPA files write for a probability of zero.
pub(super) const LOG10_ZERO: f32 = -99.0;
/// The most that the tables of words take for each, beside its letters.
const BYTES_PER_WORD: usize = 256;

/// The n-grams of one order. A key's context is an index into the order below, and its word is an
/// index into the unigrams, which have no keys. Every n-gram's suffix is in the order below too.
#[derive(Default)]
pub(super) struct Order {
    pub keys: Vec<NgramKey>,
    pub weights: Vec<NgramWeights>,
}

/// Builds a model from its `words`, which start with the markers, and its `orders` from unigrams up.
pub(super) fn compile(
    words: &[&str],
    mut orders: Vec<Order>,
    tokenizer: TokenizerSettings,
    splitting: Splitting,
) -> Result<LanguageModel> {
    if let Some(top) = orders.last_mut() {
        top.weights.iter_mut().for_each(|weights| weights.log10_backoff = 0.0);
    }
    memory::check_available(words.iter().map(|word| 2 * word.len() + BYTES_PER_WORD).sum())?;
    let counts: Vec<u64> = orders.iter().map(|order| order.weights.len() as u64).collect();
    let identity = mix(hash_ngrams(words, &orders)?, hash_settings(&tokenizer));

    let unigrams = orders.remove(0).weights;
    let by_id = most_probable_first(words, &unigrams);
    let sorted_words: Vec<&str> = by_id.iter().map(|&word| words[word]).collect();
    let vocabulary = VocabularySections::new(&sorted_words)?;
    let with_ids = (0..).zip(sorted_words.iter().copied()).skip(MARKERS.len());
    let respellings = respellings::table(with_ids, tokenizer.case);
    let unigrams: Vec<NgramWeights> = by_id.iter().map(|&word| unigrams[word]).collect();
    let mut ids = vec![0; words.len()];
    by_id.iter().zip(0..).for_each(|(&word, id)| ids[word] = id);
    let tables = build_tables(orders, &ids)?;

    let mut sections = vec![
        cast_slice(&vocabulary.rows),
        cast_slice(&vocabulary.offsets),
        vocabulary.text.as_bytes(),
        cast_slice(&unigrams),
    ];
    sections.extend(tables.iter().map(|table| cast_slice::<_, u8>(table)));
    sections.push(cast_slice(&respellings));
    let header = Header { identity, counts, tokenizer, splitting: Some(splitting) };
    LanguageModel::new(Container::build(FileKind::LanguageModel, &header, &sections)?)
}

fn most_probable_first(words: &[&str], unigrams: &[NgramWeights]) -> Vec<usize> {
    let mut order: Vec<usize> = (0..words.len()).collect();
    order[MARKERS.len()..].sort_unstable_by(|&one, &other| {
        let by_probability = unigrams[other].log10_prob.total_cmp(&unigrams[one].log10_prob);
        by_probability.then_with(|| words[one].cmp(words[other]))
    });
    order
}

fn build_tables(orders: Vec<Order>, ids: &[WordId]) -> Result<Vec<Vec<table::Bucket>>> {
    let count = orders.len();
    let mut tables = Vec::new();
    let mut context_slots: Vec<Slot> = ids.to_vec();
    for Order { mut keys, weights } in orders {
        for key in &mut keys {
            *key = NgramKey::new(context_slots[key.context() as usize], ids[key.word() as usize]);
        }
        let buckets;
        (buckets, context_slots) = table::build(&keys, &weights, tables.len() + 1 == count)?;
        tables.push(buckets);
    }
    Ok(tables)
}

/// A sum over the n-grams, so that their order and their ids do not matter.
fn hash_ngrams(words: &[&str], orders: &[Order]) -> Result<u64> {
    let word_hashes: Vec<u64> = words.iter().map(|word| hash_text(word.as_bytes())).collect();
    let mut hashes = word_hashes.clone();
    let mut sum = 0u64;
    for (index, order) in orders.iter().enumerate() {
        if index > 0 {
            let extend = |key: &NgramKey| {
                mix(hashes[key.context() as usize], word_hashes[key.word() as usize])
            };
            memory::check_available(order.keys.len() * size_of::<u64>())?;
            hashes = order.keys.iter().map(extend).collect();
        }
        for (&hash, &weights) in hashes.iter().zip(&order.weights) {
            sum = sum.wrapping_add(mix(hash, bytemuck::cast(weights)));
        }
    }
    Ok(sum)
}

fn hash_settings(settings: &TokenizerSettings) -> u64 {
    let TokenizerSettings { tokenized, case, clitics, normalize_numbers, spelling } = settings;
    let numbers =
        [*tokenized as u64, *case as u64, *normalize_numbers as u64, clitics.len() as u64];
    let pairs = clitics.iter().map(|(ending, word)| (ending, word)).chain(spelling);
    let texts = pairs.flat_map(|(from, to)| [from, to]).map(|text| hash_text(text.as_bytes()));
    numbers.into_iter().chain(texts).fold(1, mix)
}
