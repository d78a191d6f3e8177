use std::f64::consts::LN_10;

use realrank::{Candidate, ImportOptions, Model, NamedValue, Ranker, Structure};

use crate::common::{Scratch, assert_close};
use crate::fixtures::*;

fn pair() -> [Candidate<'static>; 2] {
    [
        Candidate::with_derivation("Bark dogs", BARK_DOGS),
        Candidate::with_derivation("Dogs bark", DOGS_BARK),
    ]
}

#[test]
fn a_model_an_lm_or_both() {
    let with = |parts: realrank::RankerBuilder| parts.build().unwrap().rank(&pair()).unwrap();
    let model = || Ranker::builder().model(import(MEM).unwrap());
    let ranking = with(model());
    assert_eq!(ranking.order, [1, 0]);
    assert_close(ranking.scores[0], -0.25, 1e-15);
    assert_close(ranking.scores[1], 1.825, 1e-15);
    assert_close(ranking.probabilities[1], 1.0 / (1.0 + (-2.075f64).exp()), 1e-15);
    assert_close(with(Ranker::builder().lm(lm(ARPA))).scores[1], -1.75 * LN_10, 1e-6);
    assert_close(with(model().lm(lm(ARPA)).lm_weight(0.5)).scores[0], -0.25 - 1.5 * LN_10, 1e-6);
}

#[test]
fn ties_keep_their_order_and_nothing_ranks_as_nothing() {
    let [worse, better] = pair();
    assert_eq!(ranker(MEM).rank(&[worse, better, worse, better]).unwrap().order, [1, 3, 0, 2]);
    assert_eq!(ranker(MEM).rank(&[]).unwrap(), Default::default());
}

#[test]
fn base_scores_and_features_count_and_are_explained() {
    let ranker = ranker("2 feature transfer\n1.5 1 (0) s noun verb\n-0.5 word-count");
    let features = [
        NamedValue { name: "transfer".into(), value: -1.5 },
        NamedValue { name: "typo".into(), value: 9.0 },
    ];
    let list = [pair()[1].features(&features).base(0.25)];
    let ranking = ranker.rank(&list).unwrap();
    assert_eq!(ranking.scores, [0.25 + 1.5 - 1.0 - 3.0]);
    assert_eq!(ranking.unknown_features, ["typo"]);
    let explanation = ranker.explain(&list, &[0]).unwrap().remove(0);
    let rows: Vec<_> = explanation
        .features
        .iter()
        .map(|row| (row.name.as_str(), row.value, row.weight, row.contribution))
        .collect();
    assert_eq!(
        rows,
        [
            ("feature transfer", -1.5, 2.0, -3.0),
            ("1 (0) s noun verb", 1.0, 1.5, 1.5),
            ("word-count", 2.0, -0.5, -1.0),
            ("base", 0.25, 1.0, 0.25)
        ]
    );
    assert_eq!(explanation.score, ranking.scores[0]);
}

#[test]
fn a_type_in_the_tree_beats_the_lexicon_and_an_unknown_entry_stands_for_itself() {
    let tree = r#"(3 s 0 0 2 (1 bark_v1@NOUN 0 0 1 ("x")) (2 verb 0 1 2 ("y")))"#;
    let ranking = ranker(MEM).rank(&[Candidate::with_derivation("", tree)]).unwrap();
    assert_close(ranking.scores[0], 1.7, 1e-15);
    assert_eq!(ranking.unknown_entries, ["verb"]);
}

#[test]
fn a_bad_candidate_is_named_and_the_ranker_goes_on() {
    let ranker =
        Ranker::builder().model(import(MEM).unwrap()).lm(lm(ARPA)).lm_weight(1.0).build().unwrap();
    let [good, other] = pair();
    let expected = ranker.rank(&pair()).unwrap();
    let not_a_number = [NamedValue { name: "x".into(), value: f64::NAN }];
    for (bad, cause) in [
        (
            Candidate::with_derivation("", &DOGS_BARK[..31]),
            "candidate 1, byte 28: broken derivation",
        ),
        (Candidate::from_string("x"), "candidate 1: the model needs a derivation"),
        (other.structure(Structure::Xle("")), "has an XLE structure"),
        (
            Candidate::default().structure(other.structure.unwrap()),
            "candidate 1: the ranker needs a string",
        ),
        (other.base(0.0), "candidate 1: it has a base score, but candidate 0 has none"),
        (other.features(&not_a_number), "candidate 1: the feature \"x\" is NaN"),
    ] {
        assert_fails(ranker.rank(&[good, bad]), cause);
        assert_eq!(ranker.rank(&pair()).unwrap(), expected);
    }
}

#[test]
fn a_score_that_overflows_is_an_error() {
    let huge = [NamedValue { name: "x".into(), value: 1e300 }];
    assert_fails(
        ranker("1e300 feature x").score(&Candidate::default().features(&huge)),
        "too large",
    );
}

#[test]
fn parts_that_do_not_belong_together_are_refused() {
    let scratch = Scratch::new();
    let mut options = ImportOptions::default();
    options.lms = vec![("first.lm".into(), lm(ARPA))];
    let trained =
        Model::import(scratch.write("m.weights", "0.5 lm ln-prob").as_ref(), &options).unwrap().0;
    let parts = || Ranker::builder().model(trained.clone());
    let other = || lm(&ARPA.replace("-0.25", "-0.26"));
    assert_fails(parts().build(), "first.lm (identity");
    assert_fails(parts().lm(other()).build(), "but was given another");
    assert_fails(parts().lm(lm(ARPA)).lm(other()).build(), "`lm_weight`");
    assert_fails(parts().lm(lm(ARPA)).lm_weight(1.0).build(), "no language model takes the weight");
    assert_fails(Ranker::builder().build(), "needs a model");
    let both = parts().lm(other()).lm(lm(ARPA)).lm_weight(2.0).build().unwrap();
    assert_close(both.score(&pair()[1]).unwrap(), (0.5 * -1.75 + 2.0 * -1.76) * LN_10, 1e-6);

    let untyped =
        Model::import(scratch.write("m.mem", MEM).as_ref(), &Default::default()).unwrap().0;
    assert_fails(
        Ranker::builder().model(untyped).build().unwrap().rank(&pair()),
        "needs lexical types",
    );
}

#[test]
fn a_large_model_refuses_five_rules_that_it_has_never_seen() {
    let model = |rules: usize| {
        ranker(&(0..rules).map(|rule| format!("1 1 (0) rule{rule} noun\n")).collect::<String>())
    };
    let tree = |rules: usize| {
        (0..rules).fold(r#"(0 dog_n1 0 0 1 ("x"))"#.to_owned(), |below, rule| {
            format!("(0 new{rule} 0 0 1 {below})")
        })
    };
    let rank = |known, new| model(known).rank(&[Candidate::with_derivation("", &tree(new))]);
    assert_fails(rank(50, 5), "another grammar");
    assert!(rank(49, 5).is_ok() && rank(50, 4).is_ok());
}
