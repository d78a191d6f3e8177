use crate::common::fails;
use crate::*;

/// Forty sentences with two translations each. The decoder prefers the first, `hint` marks the
/// second, and the second is the reference wherever `second_is_right` says so.
fn lists(scratch: &Scratch, second_is_right: fn(usize) -> bool) -> [String; 2] {
    let translations = ["a b c d e", "v w x y z"];
    let list = |id| {
        format!(
            "{id} ||| {} ||| hint= 0 ||| -1\n{id} ||| {} ||| hint= 1 ||| -2\n",
            translations[0], translations[1]
        )
    };
    let reference = |id| format!("{}\n", translations[usize::from(second_is_right(id))]);
    [
        scratch.write("lists.nbest", (0..40).map(list).collect::<String>()),
        scratch.write("references", (0..40).map(reference).collect::<String>()),
    ]
}

fn best(lists: &str, model: &str) -> String {
    run(&["rank", lists, "--format", "moses", "--model", model, "--best"]).out
}

#[test]
fn a_reranker_overrules_the_decoder_and_then_needs_its_features() {
    let scratch = Scratch::new();
    let [lists, references] = lists(&scratch, |_| true);
    let (model, _) =
        train(&scratch, "model", &[&lists, "--format", "moses", "--references", &references]);
    assert_eq!(best(&lists, &model), "v w x y z\n".repeat(40));
    let reordered = run(&["rank", &lists, "--format", "moses", "--model", &model]).out;
    assert!(reordered.starts_with("0 ||| v w x y z ||| hint= 1 ||| -2\n0 ||| a b"));
    let renamed = scratch.write("renamed", "0 ||| a ||| clue= 0 ||| -1\n");
    fails(&["rank", &renamed, "--format", "moses", "--model", &model], &["\"hint\" is missing"]);
    let extended = scratch.write("extended", "0 ||| a ||| hint= 0 clue= 1 ||| -1\n");
    assert!(
        run(&["rank", &extended, "--format", "moses", "--model", &model])
            .notes
            .contains("1 (clue)")
    );
}

#[test]
fn the_decoders_order_is_kept_when_nothing_is_better() {
    let scratch = Scratch::new();
    let [lists, references] = lists(&scratch, |id| id % 2 == 0);
    let (model, notes) =
        train(&scratch, "model", &[&lists, "--format", "moses", "--references", &references]);
    assert!(notes.contains("keeps the decoder's order"), "{notes}");
    assert_eq!(best(&lists, &model), "a b c d e\n".repeat(40));
    fails(&["train", &lists, "--format", "moses", "-o", &model], &["--references"]);
}
