//! The probabilities of the texts that a search extends. Each prefix is computed once.

use rayon::prelude::*;

use super::causal_model::CausalModel;
use super::passes::Passes;
use super::prefix_tree::PrefixTree;
use super::sequences::Sequences;
use super::vocabulary::Opening;
use crate::Result;
use crate::base::Stop;
use crate::features::PrefixScorer;

pub(super) struct Prefixes<'a> {
    model: &'a CausalModel,
    opening: Opening,
    tree: PrefixTree,
    passes: Passes<'a>,
    stop: &'a Stop,
}

impl<'a> Prefixes<'a> {
    pub(super) fn new(
        model: &'a CausalModel,
        context: Option<&str>,
        stop: &'a Stop,
    ) -> Result<Self> {
        let opening = model.loaded.run(|| model.vocabulary.opening(context))?;
        let tree = PrefixTree::new(&opening.tokens, &Sequences::default(), stop)?;
        let passes = Passes::new(&model.loaded.network, &model.vocabulary.ends, stop);
        Ok(Self { model, opening, tree, passes, stop })
    }

    fn compute(&mut self, texts: &[&str]) -> Result<Vec<f64>> {
        // A last space belongs to the token that is still to come.
        let encode = |text: &&str| {
            self.stop.check()?;
            self.model.vocabulary.encode(text.trim_end(), &self.opening, false)
        };
        let (mut last_nodes, mut longest) = (Vec::new(), 0);
        let known = self.tree.nodes.len();
        // Collected in order, so that the error does not depend on which thread was first.
        for tokens in texts.par_iter().map(encode).collect::<Vec<_>>() {
            let tokens = tokens?;
            longest = longest.max(tokens.len());
            last_nodes.push(self.tree.add(&tokens)?);
        }
        self.passes.compute_from(&mut self.tree, known, longest)?;
        Ok(last_nodes.into_iter().map(|node| self.tree.ln_prob_up_to(node)).collect())
    }
}

impl PrefixScorer for Prefixes<'_> {
    fn ln_probs(&mut self, texts: &[&str]) -> Result<Vec<f64>> {
        let loaded = &self.model.loaded;
        let ln_probs = loaded.run(|| self.compute(texts))?;
        if ln_probs.iter().all(|it| it.is_finite()) { Ok(ln_probs) } else { Err(loaded.damaged()) }
    }

    fn check_length(&self, text: &str) -> Result<()> {
        self.model.loaded.run(|| self.model.vocabulary.encode(text, &self.opening, false)).map(drop)
    }
}
