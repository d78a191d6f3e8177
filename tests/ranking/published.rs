//! Scores from [incr tsdb()]'s own code, for published models and trees.

use realrank::files::read_text;
use realrank::tree::lexicon;
use realrank::{Candidate, ImportOptions, Model, Ranker};

use crate::common::{Scratch, assert_close, fails, json_lines, run, shared};

#[test]
#[ignore = "needs ../shared"]
fn six_norwegian_models_score_as_in_incr_tsdb() {
    let types = shared("delphin/norsource/types.tsv.gz");
    let mut options = ImportOptions::default();
    options.lexicon = lexicon::read(&[types.into()], Default::default()).unwrap();
    for name in ["norsource_90", "bon_51_box_classic", "bongram_776", "norsource", "bt", "robot"] {
        let (model, _) = Model::import(
            shared(&format!("delphin/norsource/models/{name}.mem.gz")).as_ref(),
            &options,
        )
        .unwrap();
        let ranker = Ranker::builder().model(model).build().unwrap();
        let scored =
            read_text(shared(&format!("delphin/norsource/lkb-scored/{name}.tsv.gz")).as_ref())
                .unwrap();
        assert!(scored.lines().count() >= 280);
        for line in scored.lines() {
            let fields: Vec<&str> = line.split('\t').collect();
            let expected: f64 = fields[1].parse().unwrap();
            let score = ranker.score(&Candidate::with_derivation("", fields[2])).unwrap();
            assert_close(score, expected, 1e-5 * expected.abs().max(1.0));
        }
    }
}

#[test]
#[ignore = "needs ../shared"]
fn the_generation_model_survives_export_and_refuses_a_later_grammar() {
    let scratch = Scratch::new();
    let (lexicon, items) =
        (shared("erg-generation/lexicon.tsv"), shared("erg-generation/test.jsonl.xz"));
    let (model, exported) = (scratch.path("erg.model"), scratch.path("erg.mem"));
    let scores_of = |mem: &str| {
        run(&["model", "import", mem, "--lexicon", &lexicon, "-o", &model]);
        json_lines(&run(&["rank", "--json", "--model", &model, &items]).out)
    };
    let first = scores_of(&shared("erg-generation/generation.mem.xz"));
    run(&["model", "export", &model, "-o", &exported]);
    assert_eq!((first.len(), &first), (312, &scores_of(&exported)));
    fails(
        &["rank", "--model", &model, &shared("delphin/erg/profiles/hike-fftb")],
        &["another grammar"],
    );
}
