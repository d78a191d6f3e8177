//! The first state of a token: its row of a table, and perhaps its position's.

use super::activations::Activations;
use super::config::{Config, Positions};
use super::lanes::LANES;
use super::matrix::Matrix;
use super::tensors::Tensors;
use super::tokenizer::Token;
use crate::Result;

pub(super) struct Embeddings {
    tokens: Matrix,
    /// With the row of the first position.
    positions: Option<(Matrix, usize)>,
    segments: Option<Matrix>,
}

impl Embeddings {
    pub(super) fn open(tensors: &Tensors, config: &Config, tokens: Matrix) -> Result<Self> {
        let Positions::Learned { name, first_row, segments } = config.positions else {
            return Ok(Self { tokens, positions: None, segments: None });
        };
        let table = |(name, rows)| tensors.matrix(&format!("{name}.weight"), rows, config.hidden);
        let positions = Some((table((name, first_row + config.window))?, first_row));
        Ok(Self { tokens, positions, segments: segments.map(table).transpose()? })
    }

    /// A column for each token, which comes with its position.
    pub(super) fn states(
        &self,
        tokens: impl ExactSizeIterator<Item = (Token, usize)>,
    ) -> Activations {
        let mut states = Activations::zeros(self.tokens.columns, tokens.len().div_ceil(LANES));
        for (column, (token, position)) in tokens.enumerate() {
            let mut state = self.tokens.block(token as usize, 1).to_vec();
            let segment = self.segments.iter().map(|table| table.block(0, 1));
            let place =
                self.positions.iter().map(|(table, first)| table.block(first + position, 1));
            for row in segment.chain(place) {
                state.iter_mut().zip(row.to_vec()).for_each(|(sum, term)| *sum += term);
            }
            states.set_column(column, state);
        }
        states
    }
}
