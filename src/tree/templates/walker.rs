//! Reads an item's derivations, and runs the templates over each.

use std::ops::ControlFlow;

use super::extras::Extras;
use super::local_trees::{Ancestors, LocalTrees};
use super::ngrams::Ngrams;
use super::settings::DerivationTemplates;
use super::word_pairs;
use crate::base::{Symbol, hash_text, prefetch};
use crate::features::{LexicalTypes, Sink, Walker};
use crate::tree::graph::NodeId;
use crate::tree::spelling::Matching;
use crate::tree::udf::{Labelling, Reader};
use crate::{Candidate, Result, Structure};

const PREFETCHED_BYTES: usize = 2048;
const CACHE_LINE_BYTES: usize = 64;

pub(super) struct DerivationWalker {
    local_trees: LocalTrees,
    ngrams: [Ngrams; 2],
    extras: Extras,
    by_entry: bool,
    matching: Matching,
    reader: Reader,
    ancestors: Ancestors,
}

impl DerivationWalker {
    pub(super) fn new(templates: &DerivationTemplates) -> Self {
        Self {
            local_trees: LocalTrees::new(templates),
            ngrams: [
                Ngrams::new(templates.type_ngrams, true),
                Ngrams::new(templates.entry_ngrams, false),
            ],
            extras: Extras::new(&templates.extras),
            by_entry: templates.by_entry,
            matching: templates.matching(),
            reader: Reader::default(),
            ancestors: Ancestors::default(),
        }
    }
}

impl Walker for DerivationWalker {
    /// The top node.
    type Structure = NodeId;

    #[inline]
    fn read(
        &mut self,
        list: &[Candidate<'_>],
        index: usize,
        lexicon: LexicalTypes<'_>,
    ) -> Result<NodeId> {
        let text_of = |index: usize| {
            let structure = list.get(index).and_then(|candidate| candidate.structure);
            structure.map(Structure::bytes).unwrap_or_default()
        };
        let labelling = Labelling {
            lexicon,
            by_entry: self.by_entry,
            matching: self.matching,
            with_parts: self.extras.any(),
        };
        let top = self.reader.read(index, text_of, &labelling)?;
        // The next text arrives while this one's features are found.
        let next = text_of(index + 1);
        for offset in (0..next.len().min(PREFETCHED_BYTES)).step_by(CACHE_LINE_BYTES) {
            prefetch(next, offset);
        }
        Ok(top)
    }

    #[inline]
    fn walk(&mut self, top: NodeId, sink: &mut impl Sink) -> Result<()> {
        let trees = self.reader.trees();
        // [incr tsdb()] finds no features in a tree that is one word.
        if trees.node(top).is_preterminal() {
            return Ok(());
        }
        self.local_trees.emit(trees, top, &mut self.ancestors, sink);
        // Many candidates differ only in how they bracket the same words.
        let words = trees.words_under(trees.node(top));
        if sink.open(hash_text(bytemuck::cast_slice(words))) {
            for ngrams in &self.ngrams {
                ngrams.emit(trees, words, sink);
            }
            word_pairs::emit(self.extras, trees, words, sink);
            sink.close();
        }
        Ok(())
    }

    fn forget(&mut self) {
        self.reader.clear();
    }

    fn size(&self) -> usize {
        self.reader.trees().size()
    }

    fn for_each_rule(&self, visit: &mut dyn FnMut(Symbol<'_>) -> ControlFlow<()>) {
        let trees = self.reader.trees();
        for node in trees.nodes().iter().filter(|node| !node.is_preterminal()) {
            if visit(trees.symbol(node.label)).is_break() {
                return;
            }
        }
    }

    fn for_each_untyped_entry(&self, visit: &mut dyn FnMut(&str)) -> bool {
        let trees = self.reader.trees();
        for word in trees.words().iter().filter(|word| !word.is_typed) {
            visit(&self.matching.canonical_name(trees.symbol(word.entry).text));
        }
        trees.words().iter().any(|word| word.is_typed)
    }
}
