//! The model and language model that the command ranks with when it is given none.

use crate::{LanguageModel, Model, Result};

/// Where the starter comes from, and under which licences.
pub const CREDIT: &str = "the model comes from the LOGON corpus and the English Resource Grammar (MIT \
    licence), and the language model from Wikipedia, Wikivoyage and the OANC (CC BY-SA)";

/// The model, which was trained with [`lm`].
pub fn model() -> Result<Model> {
    Model::from_bytes(&liblzma::decode_all(&include_bytes!("starter.model.xz")[..])?)
}

/// The English language model.
pub fn lm() -> Result<LanguageModel> {
    LanguageModel::from_bytes(&liblzma::decode_all(&include_bytes!("starter.lm.xz")[..])?)
}
