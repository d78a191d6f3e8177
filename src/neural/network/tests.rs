//! Every kernel on a random forest of prefixes, through a tiny random network.

use std::fs;

use safetensors::Dtype;
use safetensors::tensor::TensorView;
use serde_json::json;

use super::*;
use crate::base::Stop;
use crate::neural::architectures::read_config;
use crate::neural::store::Store;
use crate::neural::tokenizer::Token;

/// None of these fills its last tile.
const VOCABULARY: usize = 203;
const HIDDEN: usize = 26;
const INTERMEDIATE: usize = 30;
const HEAD_SIZE: usize = 10;

fn network() -> Network {
    let mut shapes = vec![
        ("model.embed_tokens.weight".to_owned(), vec![VOCABULARY, HIDDEN]),
        ("model.norm.weight".to_owned(), vec![HIDDEN]),
    ];
    for layer in 0..2 {
        let parts = [
            ("input_layernorm", vec![HIDDEN]),
            ("self_attn.q_proj", vec![2 * HEAD_SIZE, HIDDEN]),
            ("self_attn.k_proj", vec![HEAD_SIZE, HIDDEN]),
            ("self_attn.v_proj", vec![HEAD_SIZE, HIDDEN]),
            ("self_attn.q_norm", vec![HEAD_SIZE]),
            ("self_attn.k_norm", vec![HEAD_SIZE]),
            ("self_attn.o_proj", vec![HIDDEN, 2 * HEAD_SIZE]),
            ("post_attention_layernorm", vec![HIDDEN]),
            ("mlp.gate_proj", vec![INTERMEDIATE, HIDDEN]),
            ("mlp.up_proj", vec![INTERMEDIATE, HIDDEN]),
            ("mlp.down_proj", vec![HIDDEN, INTERMEDIATE]),
        ];
        let name = |part| format!("model.layers.{layer}.{part}.weight");
        shapes.extend(parts.map(|(part, shape)| (name(part), shape)));
    }
    let mut random = fastrand::Rng::with_seed(1);
    let mut bf16 = |_| ((random.f32() - 0.5).to_bits() >> 16) as u16;
    let mut bytes = |count: usize| (0..count).map(&mut bf16).flat_map(u16::to_le_bytes).collect();
    let data: Vec<Vec<u8>> =
        shapes.iter().map(|(_, shape)| bytes(shape.iter().product())).collect();
    let views = shapes.iter().zip(&data).map(|((name, shape), data)| {
        (name, TensorView::new(Dtype::BF16, shape.clone(), data).unwrap())
    });
    let config = json!({
        "model_type": "qwen3", "vocab_size": VOCABULARY, "max_position_embeddings": 512,
        "hidden_size": HIDDEN, "intermediate_size": INTERMEDIATE, "num_hidden_layers": 2,
        "num_attention_heads": 2, "num_key_value_heads": 1, "head_dim": HEAD_SIZE,
        "rms_norm_eps": 0.001, "tie_word_embeddings": true,
    });
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    fs::write(folder.join("config.json"), config.to_string()).unwrap();
    safetensors::serialize_to_file(views, None, &folder.join("model.safetensors")).unwrap();
    Network::open(folder, &read_config(folder).unwrap()).unwrap()
}

/// More than one pass, with several roots, and none, one or two next tokens for each node.
fn forest(seed: u64) -> Vec<Node<'static>> {
    const NEXT: [Token; 4] = [0, 202, 77, 191];
    let mut random = fastrand::Rng::with_seed(seed);
    let node = |index: usize| Node {
        token: random.u32(..VOCABULARY as u32),
        parent: index.checked_sub(random.usize(1..6)).filter(|_| random.u8(..20) > 0),
        next: &NEXT[random.usize(..3)..][..random.usize(..3)],
    };
    (0..MAX_PANELS * LANES + 21).map(node).collect()
}

fn extend(network: &Network, store: &mut Store, nodes: &[Node<'_>]) -> Vec<f64> {
    network.extend(store, nodes, &Stop::default()).unwrap()
}

/// The results of one node, from its path alone.
fn alone(network: &Network, forest: &[Node<'_>], index: usize) -> Vec<f64> {
    let path: Vec<usize> = std::iter::successors(Some(index), |&at| forest[at].parent).collect();
    let node = |(position, &at): (usize, &usize)| Node {
        token: forest[at].token,
        parent: position.checked_sub(1),
        next: if at == index { forest[at].next } else { &[] },
    };
    let nodes: Vec<_> = path.iter().rev().enumerate().map(node).collect();
    extend(network, &mut network.new_store(), &nodes)
}

#[test]
fn every_kernel_agrees_with_the_portable_one() {
    let (mut network, forest) = (network(), forest(1));
    let kernels = AnyKernel::available(true);
    network.kernel = kernels[kernels.len() - 1];
    let expected = extend(&network, &mut network.new_store(), &forest);
    for any in kernels {
        network.kernel = any;
        let rounds_to_bf16 = with_kernel!(any, |kernel| kernel.packing() == 2);
        let tolerance = if rounds_to_bf16 { 0.01 } else { 1e-5 };
        let found = extend(&network, &mut network.new_store(), &forest);
        assert_eq!(found.len(), forest.iter().map(|node| node.next.len()).sum::<usize>());
        for (found, expected) in found.iter().zip(&expected) {
            assert!((found - expected).abs() < tolerance, "{any:?}: {found}, {expected}");
        }
    }
}

#[test]
fn no_bit_depends_on_other_nodes_on_passes_or_on_threads() {
    let (mut network, other, forest) = (network(), forest(2), forest(3));
    let pool = |threads| rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
    for any in AnyKernel::available(true) {
        network.kernel = any;
        let together = pool(3).install(|| extend(&network, &mut network.new_store(), &forest));

        let mut store = network.new_store();
        let in_steps = pool(1).install(|| {
            let mut results = extend(&network, &mut store, &forest[..7]);
            extend(&network, &mut store, &other[7..40]);
            store.truncate(7);
            results
                .extend(forest[7..].chunks(37).flat_map(|step| extend(&network, &mut store, step)));
            results
        });
        assert_eq!(in_steps, together, "{any:?}");

        let last = forest.len() - 10..forest.len();
        let apart: Vec<f64> = last.flat_map(|index| alone(&network, &forest, index)).collect();
        assert!(!apart.is_empty() && together.ends_with(&apart), "{any:?}");
    }
}

#[test]
fn the_probabilities_of_all_tokens_add_up_to_one() {
    let network = network();
    let next: Vec<Token> = (0..VOCABULARY as Token).collect();
    let root = Node { token: 5, parent: None, next: &next };
    let ln_probs = extend(&network, &mut network.new_store(), &[root]);
    assert!((ln_probs.iter().map(|ln_prob| ln_prob.exp()).sum::<f64>() - 1.0).abs() < 1e-5);
}
