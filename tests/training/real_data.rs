use crate::common::shared;
use crate::*;

fn erg(name: &str) -> String {
    shared(&format!("erg-generation/{name}"))
}

#[test]
#[ignore = "needs ../shared"]
fn the_objective_is_the_one_that_scipy_reaches() {
    let published = [
        &erg("train.jsonl.xz"),
        "--lexicon",
        &erg("lexicon.tsv"),
        "--features",
        "published",
        "--keep-case",
        "--variance",
        "1",
    ];
    let (_, notes) = train(&Scratch::new(), "model", &published);
    assert_eq!(figure(&notes, "trained"), 151_712.0);
    common::assert_close(figure(&notes, ": objective"), 339.7, 0.2);
}

#[test]
#[ignore = "needs ../shared"]
fn a_parse_treebank_trains() {
    let (scratch, profile) = (Scratch::new(), shared("delphin/norsource/profiles/igtest-ace"));
    let (model, notes) = train(
        &scratch,
        "model",
        &[&profile, "--lexicon", &shared("delphin/norsource/types.tsv.gz")],
    );
    assert!(notes.contains("not in the lexicon"), "{notes}");
    assert!(exact_match(&[&profile, "--model", &model]) > 85.0);
    common::fails(&["train", &shared("delphin/erg/profiles/mrs-fftb"), "-o", &model], &["thinned"]);
}

#[test]
#[ignore = "needs ../shared"]
fn grafting_reaches_the_objective_of_a_full_l1_run() {
    let objective = |options: &[&str]| {
        let fixed = [&shared("german/dev.jsonl.xz"), "--standardize", "--l1", "8"];
        figure(&train(&Scratch::new(), "model", &[&fixed, options].concat()).1, ": objective")
    };
    common::assert_close(objective(&["--graft"]) / objective(&[]), 1.0, 0.005);
}

#[test]
#[ignore = "needs ../shared"]
fn reranking_gains_on_europarl_and_does_no_harm_on_hansard() {
    for (set, least) in [("europarl", 13.8), ("hansard", 15.0)] {
        let file = |name: &str| shared(&format!("mt/{set}/{name}"));
        let scratch = Scratch::new();
        let (model, _) = train(
            &scratch,
            "model",
            &[&file("train.nbest.xz"), "--references", &file("train.ref")],
        );
        let bleu = &evaluate(&[
            &file("test.nbest.xz"),
            "--references",
            &file("test.ref"),
            "--model",
            &model,
        ])["bleu"];
        assert!(bleu.as_f64().unwrap() >= least, "{set}: {bleu}");
    }
}
