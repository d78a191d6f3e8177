//! What a score may and may not depend on, and the sentences that are refused.

use realrank::ErrorKind;
use serde_json::json;

use crate::tiny::{CONTEXT, Tiny, borrowed, sentences};

#[test]
fn sharing_prefixes_changes_no_bit() {
    for tiny in [Tiny::llama(), Tiny::llama3()] {
        let model = tiny.open();
        // Several passes' worth.
        let sentences = sentences(1, 150);
        let together = model.ln_probs(&borrowed(&sentences)).unwrap();
        for (sentence, together) in sentences.iter().zip(together) {
            assert_eq!(model.ln_probs(&[sentence]).unwrap(), [together], "{sentence:?}");
        }
    }
}

#[test]
fn nothing_to_score_is_no_error() {
    let model = Tiny::llama().open();
    assert!(model.ln_probs(&[]).unwrap().is_empty());
    assert_eq!(model.ln_probs(&["", ""]).unwrap(), [0.0, 0.0]);
}

#[test]
fn text_does_not_turn_into_special_tokens() {
    let mut without = Tiny::llama();
    without.tokenizer["added_tokens"] = json!([]);
    let score = |tiny: Tiny| tiny.open().ln_probs(&["a <s> b"]).unwrap();
    assert_eq!(score(Tiny::llama()), score(without));
}

#[test]
fn a_tokenizer_neither_cuts_nor_pads() {
    let mut tiny = Tiny::llama();
    tiny.tokenizer["truncation"] =
        json!({"max_length": 4, "strategy": "LongestFirst", "stride": 0});
    tiny.tokenizer["padding"] = json!({
        "strategy": {"Fixed": 4}, "direction": "Right", "pad_id": 0, "pad_type_id": 0,
        "pad_token": "<s>",
    });
    let score = |tiny: Tiny| tiny.open().ln_probs(&["a", "a long sentence"]).unwrap();
    assert_eq!(score(tiny), score(Tiny::llama()));
}

#[test]
fn a_sentence_beyond_the_context_is_named() {
    let model = Tiny::llama().open();
    assert!(model.ln_probs(&[&"a".repeat(CONTEXT - 1)]).unwrap()[0] < 0.0);
    for (length, cause) in [(CONTEXT, "has 400 tokens"), (16 << 20, "has 16777216 bytes")] {
        let long = "a".repeat(length);
        let error = model.ln_probs(&["z", "y", &long, &long]).unwrap_err();
        assert_eq!((error.kind(), error.candidate()), (ErrorKind::Limit, Some(2)));
        assert!(error.to_string().contains(cause), "{error}");
    }
}

#[test]
fn a_token_that_the_network_lacks_is_an_error() {
    let mut tiny = Tiny::llama();
    tiny.tokenizer["model"]["vocab"]["z"] = json!(5000);
    let error = tiny.open().ln_probs(&["a", "z"]).unwrap_err();
    assert_eq!((error.kind(), error.candidate()), (ErrorKind::Mismatch, Some(1)));
}

#[test]
fn weights_that_are_not_numbers_give_an_error() {
    let mut tiny = Tiny::llama();
    let down = tiny.tensors.get_mut("model.layers.0.mlp.down_proj.weight").unwrap();
    down.values.fill(f32::NAN);
    assert_eq!(tiny.open().ln_probs(&["a dog"]).unwrap_err().kind(), ErrorKind::BadFile);
}
