//! The model and language model that the command ranks with when it is given none.

use std::sync::Once;

use realrank::{Error, ErrorKind, LanguageModel, Model, Ranker, Result};

use crate::console;

pub const CREDIT: &str = "the model comes from the LOGON corpus and the English Resource Grammar (MIT \
    licence), and the language model from Wikipedia, Wikivoyage and the OANC (CC BY-SA)";

pub fn model() -> Result<Model> {
    Model::from_bytes(&liblzma::decode_all(&include_bytes!("starter.model.xz")[..])?)
}

pub fn lm() -> Result<LanguageModel> {
    LanguageModel::from_bytes(&liblzma::decode_all(&include_bytes!("starter.lm.xz")[..])?)
}

/// The starter's language model alone, for items that its model does not fit.
pub struct Fallback {
    ranker: Ranker,
    announced: Once,
}

/// The starter's ranker, and what stands in for it. Says on standard error that it is in use.
pub fn open(tokenized: bool) -> Result<(Ranker, Fallback)> {
    console::note(
        "no --model or --lm, so ranking with the built-in starter (English; trees of the English \
         Resource Grammar of July 2007)",
    );
    let (model, lm) = rayon::join(model, lm);
    let lm_alone = Ranker::builder().lm(lm?).tokenized(tokenized);
    let fallback = Fallback { ranker: lm_alone.clone().build()?, announced: Once::new() };
    Ok((lm_alone.model(model?).build()?, fallback))
}

impl Fallback {
    /// Does `work` again if `error` says that the item does not fit the starter's model.
    pub fn retry<Output>(
        &self,
        error: Error,
        work: impl Fn(&Ranker) -> Result<Output>,
    ) -> Result<Output> {
        if error.kind() != ErrorKind::Mismatch {
            return Err(error);
        }
        let output = work(&self.ranker)?;
        self.announced.call_once(|| {
            console::note(
                "some items have no trees of that grammar, so the starter's English language model \
                 ranks them alone; for a model of your own, run `realrank train ITEMS -o MODEL`",
            );
        });
        Ok(output)
    }
}
