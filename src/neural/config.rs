//! A description of a transformer, from which the one network computes any architecture.

use super::nonlinearity::Nonlinearity;

#[derive(Clone)]
pub(super) struct Config {
    /// A hash of the settings that change scores and that the weights' shapes do not imply.
    pub(super) identity: u64,
    pub(super) task: Task,
    pub(super) names: Names,
    pub(super) vocabulary: usize,
    /// What a text starts with, for a tokenizer that has no way to start one.
    pub(super) start_token: Option<u32>,
    /// The most tokens that the network reads.
    pub(super) window: usize,
    pub(super) layers: usize,
    pub(super) hidden: usize,
    pub(super) intermediate: usize,
    pub(super) heads: usize,
    pub(super) key_heads: usize,
    pub(super) head_size: usize,
    pub(super) norm: NormKind,
    pub(super) norm_epsilon: f32,
    pub(super) biases: Biases,
    pub(super) nonlinearity: Nonlinearity,
    pub(super) positions: Positions,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Task {
    /// A token sees those before it, and each step of a layer reads a normalized copy of the states.
    /// With `is_tied`, the embeddings may serve as the output layer.
    Predicting { is_tied: bool },
    /// A token sees its whole sentence, and each step of a layer ends by normalizing the states.
    Encoding,
}

/// The names of the tensors, without `.weight` and `.bias`.
#[derive(Clone)]
pub(super) struct Names {
    /// A name may follow one of these, as it does in a model that was saved with a head.
    pub(super) prefixes: &'static [&'static str],
    pub(super) tokens: &'static str,
    /// After the last layer if the network predicts, and before the first if it encodes.
    pub(super) outer_norm: &'static str,
    /// The names below follow this and a layer's number.
    pub(super) layers: &'static str,
    pub(super) attention_norm: &'static str,
    pub(super) projections: Projections,
    /// For each head of the queries, and of the keys.
    pub(super) head_norms: Option<[&'static str; 2]>,
    pub(super) attention_output: &'static str,
    pub(super) feed_forward_norm: &'static str,
    pub(super) gate: Option<&'static str>,
    pub(super) up: &'static str,
    pub(super) down: &'static str,
    /// Whether a layer's matrices have a row for each input, and not for each output.
    pub(super) is_transposed: bool,
}

/// For the queries, the keys and the values.
#[derive(Clone, Copy)]
pub(super) enum Projections {
    Apart([&'static str; 3]),
    Together(&'static str),
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum NormKind {
    /// Zhang and Sennrich (2019).
    RootMeanSquare,
    /// It also takes away the mean, and adds a bias (Ba, Kiros and Hinton 2016).
    Standard,
}

/// Which of a layer's matrices have one.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Biases {
    None,
    OfProjections,
    All,
}

#[derive(Clone)]
pub(super) enum Positions {
    /// Radians per position, for each pair of a head's dimensions (Su et al. 2021).
    Rotary(Vec<f64>),
    /// A table whose rows are added to the tokens'. So is the first row of `segments`, which is
    /// another table's name and height.
    Learned { name: &'static str, first_row: usize, segments: Option<(&'static str, usize)> },
}

impl Config {
    /// Empty unless positions are rotary.
    pub(super) fn frequencies(&self) -> &[f64] {
        match &self.positions {
            Positions::Rotary(frequencies) => frequencies,
            Positions::Learned { .. } => &[],
        }
    }
}
