//! How well the features could do at best, since candidates with the same ones always tie.

use rustc_hash::FxHashMap;

use super::corpus::Corpus;
use super::event::Event;

/// A few ties are usual, and no reason to change the features.
const LOW_CEILING: f64 = 90.0;

/// What to tell the user if no weights could give a high exact match on the training items.
pub(super) fn doubt(corpus: &Corpus) -> Option<String> {
    if corpus.has_gains() {
        return None;
    }
    // Under random weights, only candidates with the same features have the same score.
    let mut random = fastrand::Rng::with_seed(0);
    let kinds = corpus.kinds_in(&corpus.extractor.features);
    let weights: Vec<f64> = kinds.iter().map(|kind| kind.map_or(0.0, |_| random.f64())).collect();
    let events = corpus.events[corpus.training()].iter().filter(|event| event.is_informative());
    let best: Vec<f64> = events.map(|event| best_share_of_gold(event, &weights)).collect();
    let ceiling = 100.0 * best.iter().sum::<f64>() / best.len() as f64;
    let (tied, all) = (best.iter().filter(|&&share| share < 1.0).count(), best.len());
    let cause = match corpus.extractor.options.features.generator {
        Some(_) => "what the generator applies by itself",
        None => "these features",
    };
    (ceiling < LOW_CEILING).then(|| {
        format!(
            "in {tied} of {all} items, gold and a wrong candidate are the same to {cause}, so no \
             weights can give an exact match above {ceiling:.1} on them"
        )
    })
}

fn best_share_of_gold(event: &Event, weights: &[f64]) -> f64 {
    let mut ties: FxHashMap<u64, (f64, f64)> = FxHashMap::default();
    for (score, &is_gold) in event.scores_under(weights).into_iter().zip(&event.gold) {
        // Adding 0 turns -0 into 0.
        let (gold, all) = ties.entry((score + 0.0).to_bits()).or_default();
        (*gold, *all) = (*gold + f64::from(is_gold), *all + 1.0);
    }
    ties.values().map(|(gold, all)| gold / all).fold(0.0, f64::max)
}
