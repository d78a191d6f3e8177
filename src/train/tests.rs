use super::corpus::Corpus;
use super::event_extractor::EventExtractor;
use super::fitting::fit;
use super::problem::Problem;
use super::*;
use crate::data::{Item, ItemCandidate, ItemStructure};
use crate::{NamedValue, Ranker};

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
    let mut candidates: Vec<ItemCandidate> = (0..2 + number % 7).map(candidate).collect();
    // Items with a right sentence in common would share a fold.
    candidates.iter_mut().flat_map(|it| &mut it.string).for_each(|it| *it += &number.to_string());
    Item {
        group: Some(format!("g{}", number / 3)),
        references: vec![format!("w0 w1 w2 {number}")],
        candidates,
        ..Default::default()
    }
}

fn items() -> Vec<Item> {
    let mut random = fastrand::Rng::with_seed(7);
    (0..60).map(|number| random_item(&mut random, number)).collect()
}

fn options(objective: Objective, fit: &FitOptions) -> TrainingOptions {
    let features = FeatureOptions { preset: Preset::Published, ..Default::default() };
    TrainingOptions { features, objective: Some(objective), fit: fit.clone(), ..Default::default() }
}

fn corpus(objective: Objective, items: Vec<Item>) -> Corpus {
    let (extractor, _) = EventExtractor::new(options(objective, &FitOptions::default())).unwrap();
    let mut corpus = Corpus::new(extractor);
    for item in items {
        corpus.push(corpus.extractor.extract(item).unwrap()).unwrap();
    }
    corpus
}

fn trainer(fit: &FitOptions, items: &[Item]) -> Trainer {
    let mut trainer = Trainer::new(options(Objective::Likelihood, fit)).unwrap();
    trainer.add_items(items.iter().cloned(), Ok).unwrap();
    trainer
}

fn problem<'a>(corpus: &'a Corpus, options: &FitOptions) -> Problem<'a> {
    Problem::new(corpus.events.iter(), &corpus.kinds_in(&corpus.extractor.features), options)
        .unwrap()
}

#[test]
fn the_gradient_matches_finite_differences() {
    for (objective, standardize) in
        [(Objective::Likelihood, false), (Objective::Likelihood, true), (Objective::Bleu, false)]
    {
        let corpus = corpus(objective, items());
        let problem = problem(&corpus, &FitOptions { standardize, ..FitOptions::default() });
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
    let corpus = corpus(Objective::Likelihood, items());
    let options = FitOptions { variances: vec![0.5], ..FitOptions::default() };
    let ranker = Ranker::builder()
        .model(trainer(&options, &items()).train(&|_| {}).unwrap().model)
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
    let (problem, mut parameters) = (problem(&corpus, &options), Vec::new());
    fit(&problem, Penalty { variance: 0.5, l1: 0.0 }, &options, &mut parameters).unwrap();
    let trained_loss = problem.evaluate(&parameters, f64::INFINITY, &mut parameters.clone());
    assert!((ranked_loss - trained_loss).abs() < 1e-8, "{ranked_loss} {trained_loss}");
}

#[test]
fn l1_ends_where_no_weight_can_improve_with_or_without_grafting() {
    let corpus = corpus(Objective::Likelihood, items());
    let penalty = Penalty { variance: f64::INFINITY, l1: 0.5 };
    let objectives = [false, true].map(|graft| {
        let options =
            FitOptions { l1: Some(vec![0.5]), graft, tolerance: 1e-11, ..FitOptions::default() };
        let (problem, mut parameters) = (problem(&corpus, &options), Vec::new());
        let objective = fit(&problem, penalty, &options, &mut parameters).unwrap().objective;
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
    let corpus = corpus(Objective::Likelihood, items());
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
fn equal_items_share_a_fold_whatever_their_groups_and_order() {
    let mut twins = items();
    for (number, twin) in twins.iter_mut().enumerate() {
        twin.group = (number % 2 == 0).then(|| format!("other {number}"));
        twin.candidates.reverse();
    }
    let splits = folds::splits(&corpus(Objective::Likelihood, [items(), twins].concat()), 7, 0);
    assert_eq!(splits.len(), 7);
    for split in &splits {
        let group = |event: &usize| event % 60 / 3;
        assert!(
            split.test.iter().all(|tested| split.train.iter().all(|it| group(it) != group(tested)))
        );
    }
}

#[test]
fn held_out_items_change_no_weight() {
    let fit = FitOptions {
        variances: vec![1.0],
        standardize: true,
        min_items: 2,
        ..FitOptions::default()
    };
    let items = items();
    let mut with_held_out = trainer(&fit, &items[..40]);
    with_held_out.hold_out_the_rest();
    with_held_out.add_items(items[40..].iter().cloned(), Ok).unwrap();
    let [alone, beside] =
        [trainer(&fit, &items[..40]), with_held_out].map(|mut it| it.train(&|_| {}).unwrap().model);
    assert!(alone.features().eq(beside.features()));
}

#[test]
fn an_objective_that_is_not_a_number_is_an_error() {
    for l1 in [0.0, 1.0] {
        for first_bad_call in [0, 3] {
            let calls = std::cell::Cell::new(0);
            let function = |x: &[f64], gradient: &mut [f64]| {
                gradient.copy_from_slice(&[4.0 * (x[0] - 5.0).powi(3), 2.0 * (x[1] + 9.0)]);
                let is_bad = calls.replace(calls.get() + 1) >= first_bad_call;
                if is_bad { f64::NAN } else { (x[0] - 5.0).powi(4) + (x[1] + 9.0).powi(2) }
            };
            let outcome =
                optimiser::minimise(function, &mut vec![0.0; 2], l1, &FitOptions::default());
            assert!(outcome.unwrap_err().to_string().contains("not a finite number"));
        }
    }
}
