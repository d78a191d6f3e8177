//! The beam against plain enumeration, with a language model that is quick to compute.

use std::sync::Arc;

use fastrand::Rng;
use xxhash_rust::xxh3::xxh3_64;

use super::{forests, models, seeds};
use crate::base::Stop;
use crate::features::{Neural, PrefixScorer, RescoreRequest, Rescored, Rescorer};
use crate::{Exactness, Forest, ForestTree, Result};

const WIDTH: usize = 4;

/// Each byte has a cost that is random, given the one before it.
#[derive(Debug)]
struct ByteBigrams;

fn ln_prob(text: &str) -> f64 {
    -text.as_bytes().windows(2).map(|pair| (xxh3_64(pair) % 180) as f64 / 100.0).sum::<f64>()
}

impl PrefixScorer for ByteBigrams {
    fn ln_probs(&mut self, texts: &[&str]) -> Result<Vec<f64>> {
        Ok(texts.iter().map(|text| ln_prob(text)).collect())
    }

    fn check_length(&self, _: &str) -> Result<()> {
        Ok(())
    }
}

impl Rescorer for ByteBigrams {
    fn identity(&self) -> u64 {
        0
    }

    fn rescore(&self, requests: &[&RescoreRequest], _: &Stop) -> Vec<Result<Vec<Rescored>>> {
        let of_request = |request: &&RescoreRequest| {
            let ln_probs = request.hypotheses.iter().map(|it| ln_prob(request.string(it)));
            Ok(ln_probs.map(|ln_prob| Rescored { ln_prob, estimated_tokens: 0 }).collect())
        };
        requests.iter().map(of_request).collect()
    }

    fn prefix_scorer<'a>(
        &'a self,
        _: Option<&str>,
        _: &'a Stop,
    ) -> Result<Option<Box<dyn PrefixScorer + 'a>>> {
        Ok(Some(Box::new(Self)))
    }
}

/// Whether the beam finds the best of all strings, and whether rescoring as many as it keeps does.
/// `None` if the forest needs no beam.
fn check(seed: u64, make_forest: fn(&mut Rng) -> Forest) -> Option<[bool; 2]> {
    let rng = &mut Rng::with_seed(seed);
    let forest = make_forest(rng);
    let trees: Vec<ForestTree> = forest.unpack().unwrap().collect();
    let list: Vec<_> = trees.iter().map(ForestTree::candidate).collect();
    let builder = models::random_ranker(rng, &list).neural_margin(f64::INFINITY);
    let builder = builder.rescorer(Neural::LanguageModel(Arc::new(ByteBigrams))).neural_weight(3.0);
    let [narrow, wide] =
        [WIDTH, list.len()].map(|it| builder.clone().neural_best(it).build().unwrap());
    let found = narrow.best(&forest, WIDTH).unwrap();
    if found.exactness(0) != Exactness::Beam {
        return None;
    }
    let (all, listed) = (wide.rank(&list).unwrap(), narrow.rank(&list).unwrap());
    let is_close = |one: f64, other: f64| (one - other).abs() < 1e-9 * one.abs().max(1.0);
    for place in (0..found.trees.len()).filter(|&it| found.exactness(it) == Exactness::Beam) {
        let mut best_first = all.order.iter().copied();
        let best_tree = best_first.find(|&it| trees[it].string == found.trees[place].string);
        assert!(is_close(found.scores[place], all.scores[best_tree.unwrap()]), "seed {seed}");
    }
    let best = all.scores[all.order[0]];
    Some([found.scores[0], listed.scores[listed.order[0]]].map(|score| is_close(score, best)))
}

#[test]
fn each_string_comes_with_its_best_tree_and_few_winners_are_missed() {
    for make_forest in [forests::with_derivations, forests::of_words, forests::without_spaces] {
        let results = Vec::from_iter(seeds().filter_map(|seed| check(seed, make_forest)));
        let missed = |way: usize| results.iter().filter(|found| !found[way]).count();
        assert!(2 * missed(0) < missed(1), "{} and {} of {}", missed(0), missed(1), results.len());
    }
}
