use super::grafting::fit;
use super::problem::Problem;
use super::*;
use crate::data::{Item, ItemCandidate, ItemStructure};
use crate::{LfgGrammar, NamedValue, Ranker};

fn random_item(random: &mut fastrand::Rng, number: usize) -> Item {
    let candidate = |_| {
        let words: Vec<u8> = (0..random.usize(2..5)).map(|_| random.u8(..6)).collect();
        let leaves: String = words
            .iter()
            .map(|word| format!("(1 e{word}@t{} 0 -1 -1 (\"w{word}\"))", word % 3))
            .collect();
        ItemCandidate {
            string: Some(words.iter().map(|word| format!("w{word} ")).collect()),
            structure: Some(ItemStructure::derivation(format!(
                "(1 r{} 0 -1 0 {leaves})",
                random.u8(..3)
            ))),
            gold: words[0] + random.u8(..3) < 3,
            features: vec![NamedValue { name: "x".into(), value: 100.0 * random.f64() }],
            base: Some(random.f64()),
            ..Default::default()
        }
    };
    let candidates = (0..2 + number % 7).map(candidate).collect();
    Item {
        group: Some(format!("g{}", number / 3)),
        references: vec!["w0 w1 w2".into()],
        candidates,
        ..Default::default()
    }
}

fn items() -> Vec<Item> {
    let mut random = fastrand::Rng::with_seed(7);
    (0..60).map(|number| random_item(&mut random, number)).collect()
}

fn observer(objective: Objective, lexicon: crate::Lexicon) -> Observer {
    let features = FeatureSet::new(Preset::Published, LfgGrammar::default());
    let setup = Setup {
        features,
        lexicon,
        lms: Vec::new(),
        tokenized: false,
        uses_base: true,
        objective: Some(objective),
        reports_bleu: false,
    };
    Observer::new(setup).unwrap()
}

fn corpus(observer: &Observer, items: Vec<Item>) -> Corpus<'_> {
    let mut corpus = Corpus::new(observer);
    items.into_iter().for_each(|item| corpus.push(observer.observe(item).unwrap()).unwrap());
    corpus
}

fn problem<'a>(corpus: &'a Corpus<'_>, regime: &Regime) -> Problem<'a> {
    Problem::new(
        corpus.events.iter(),
        &corpus.names,
        &corpus.covered_by(&corpus.setup.features),
        regime,
    )
}

#[test]
fn the_gradient_matches_finite_differences() {
    for (objective, standardize) in
        [(Objective::Likelihood, false), (Objective::Likelihood, true), (Objective::Bleu, false)]
    {
        let observer = observer(objective, Default::default());
        let corpus = corpus(&observer, items());
        let problem = problem(&corpus, &Regime { standardize, ..Regime::default() });
        let mut random = fastrand::Rng::with_seed(3);
        let point: Vec<f64> =
            (0..problem.dimensions()).map(|_| 0.1 * (random.f64() - 0.5)).collect();
        let (mut gradient, mut unused) = (point.clone(), point.clone());
        problem.evaluate(&point, 2.0, &mut gradient);
        for index in (0..point.len()).step_by(7) {
            let mut value_at = |shift: f64| {
                let mut moved = point.clone();
                moved[index] += shift;
                problem.evaluate(&moved, 2.0, &mut unused)
            };
            let slope = (value_at(1e-5) - value_at(-1e-5)) / 2e-5;
            assert!(
                (slope - gradient[index]).abs() < 1e-5 * slope.abs().max(1.0),
                "{slope} {}",
                gradient[index]
            );
        }
    }
}

#[test]
fn the_ranker_gives_the_loss_that_training_saw() {
    let observer = observer(Objective::Likelihood, Default::default());
    let corpus = corpus(&observer, items());
    let regime = Regime { variances: vec![0.5], ..Regime::default() };
    let ranker = Ranker::builder()
        .model(train(&corpus, &regime, &|| {}).unwrap().model().unwrap())
        .build()
        .unwrap();
    let ranked_loss: f64 = (items().iter().filter(|item| item.has_gold()))
        .map(|item| {
            let probabilities = ranker.rank(&item.borrowed()).unwrap().probabilities;
            -item
                .candidates
                .iter()
                .zip(probabilities)
                .filter(|(candidate, _)| candidate.gold)
                .map(|(_, share)| share)
                .sum::<f64>()
                .ln()
        })
        .sum();
    let (problem, mut parameters) = (problem(&corpus, &regime), Vec::new());
    fit(&problem, Penalty { variance: 0.5, l1: 0.0 }, &regime, &mut parameters);
    let trained_loss = problem.evaluate(&parameters, f64::INFINITY, &mut parameters.clone());
    assert!((ranked_loss - trained_loss).abs() < 1e-8, "{ranked_loss} {trained_loss}");
}

#[test]
fn l1_ends_where_no_weight_can_improve_with_or_without_grafting() {
    let observer = observer(Objective::Likelihood, Default::default());
    let corpus = corpus(&observer, items());
    let penalty = Penalty { variance: f64::INFINITY, l1: 0.5 };
    let objectives = [false, true].map(|graft| {
        let regime = Regime { l1: Some(vec![0.5]), graft, tolerance: 1e-11, ..Regime::default() };
        let (problem, mut parameters) = (problem(&corpus, &regime), Vec::new());
        let objective = fit(&problem, penalty, &regime, &mut parameters).objective;
        let mut gradient = parameters.clone();
        problem.evaluate(&parameters, penalty.variance, &mut gradient);
        for (&weight, slope) in parameters.iter().zip(gradient) {
            let excess = if weight == 0.0 {
                slope.abs() - 0.5
            } else {
                (slope + 0.5f64.copysign(weight)).abs()
            };
            assert!(excess < 2e-3, "weight {weight}, slope {slope}");
        }
        assert!(parameters.iter().filter(|&&weight| weight != 0.0).count() * 3 < parameters.len());
        objective
    });
    assert!((objectives[0] / objectives[1] - 1.0).abs() < 0.005, "{objectives:?}");
}

#[test]
fn a_group_stays_in_one_fold_and_every_item_is_tested_once() {
    let observer = observer(Objective::Likelihood, Default::default());
    let corpus = corpus(&observer, items());
    let splits = folds::splits(&corpus, 7, 0);
    assert_eq!(splits.len(), 7);
    for split in &splits {
        assert_eq!(split.train.len() + split.test.len(), 60);
        assert!(
            split
                .test
                .iter()
                .all(|tested| split.train.iter().all(|trained| trained / 3 != tested / 3))
        );
    }
    assert_eq!(splits.iter().map(|split| split.test.len()).sum::<usize>(), 60);
}

#[test]
fn held_out_items_change_no_weight() {
    let observer = observer(Objective::Likelihood, Default::default());
    let regime =
        Regime { variances: vec![1.0], standardize: true, min_items: 2, ..Regime::default() };
    let alone = corpus(&observer, items()[..40].to_vec());
    let mut with_held_out = corpus(&observer, items()[..40].to_vec());
    with_held_out.hold_out_the_rest();
    items()
        .drain(40..)
        .for_each(|item| with_held_out.push(observer.observe(item).unwrap()).unwrap());
    let features = |corpus| train(corpus, &regime, &|| {}).unwrap().features;
    assert_eq!(features(&alone), features(&with_held_out));
}
