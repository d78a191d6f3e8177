//! Templates over DELPH-IN derivations.

#[cfg(feature = "formats")]
mod applied;
mod extras;
mod junctions;
mod local_trees;
mod names;
mod ngrams;
mod templates;
mod word_pairs;

#[cfg(feature = "formats")]
pub(crate) use applied::RedwoodsName;
pub use extras::ExtraTemplate;
pub(crate) use names::{Template, respell};
pub use templates::DerivationTemplates;

use self::extras::Extras;
use self::local_trees::{LocalTrees, Walk};
use self::ngrams::Ngrams;
use crate::Result;
use crate::base::{hash_text, prefetch};
use crate::features::{Sink, Symbol};
use crate::tree::graph::{Forest, Name};
use crate::tree::udf::{Labelling, Reader};

const PREFETCHED_BYTES: usize = 2048;
/// Stands above the top node, and before the first word.
const START: Symbol<'static> = Symbol::constant("^");
/// Stands after the last word.
const END: Symbol<'static> = Symbol::constant("$");

/// [`DerivationTemplates`], ready to run.
pub(crate) struct DerivationExtractor {
    local_trees: LocalTrees,
    ngrams: [Ngrams; 2],
    extras: Extras,
    by_entry: bool,
    fold_case: bool,
}

#[derive(Default)]
pub(crate) struct DerivationScratch {
    reader: Reader,
    walk: Walk,
}

impl DerivationScratch {
    pub(crate) fn forest(&self) -> &Forest {
        self.reader.forest()
    }

    pub(crate) fn clear(&mut self) {
        self.reader.clear();
    }
}

impl DerivationExtractor {
    pub(crate) fn new(templates: &DerivationTemplates) -> Result<Self> {
        templates.check()?;
        Ok(Self {
            local_trees: LocalTrees::new(templates),
            ngrams: [
                Ngrams::new(templates.type_ngrams, true),
                Ngrams::new(templates.entry_ngrams, false),
            ],
            extras: Extras::new(&templates.extras),
            by_entry: templates.by_entry,
            fold_case: templates.fold_case,
        })
    }

    /// Emits the features of the derivation `text_of(candidate)`, which is empty past the list's end.
    #[inline]
    pub(crate) fn emit<'a, 'b>(
        &self,
        candidate: usize,
        text_of: impl Fn(usize) -> &'a [u8],
        type_of: &'b dyn Fn(u64) -> Option<&'b str>,
        scratch: &mut DerivationScratch,
        sink: &mut impl Sink,
    ) -> Result<()> {
        let labelling = Labelling {
            type_of,
            by_entry: self.by_entry,
            fold_case: self.fold_case,
            with_parts: self.extras.any(),
        };
        let top = scratch.reader.read(candidate, &text_of, &labelling)?;
        // The next text arrives while this one's features are found.
        let next = text_of(candidate + 1);
        (0..next.len().min(PREFETCHED_BYTES)).step_by(64).for_each(|line| prefetch(next, line));
        let forest = scratch.reader.forest();
        // [incr tsdb()] finds no features in a tree that is one word.
        if forest.node(top).is_preterminal() {
            return Ok(());
        }
        self.local_trees.emit(forest, top, &mut scratch.walk, sink);
        // Many candidates differ only in how they bracket the same words.
        let words = forest.words_under(forest.node(top));
        if sink.open(hash_text(bytemuck::cast_slice(words))) {
            self.ngrams.iter().for_each(|ngrams| ngrams.emit(forest, words, sink));
            word_pairs::emit(self.extras, forest, words, sink);
            sink.close();
        }
        Ok(())
    }
}

#[inline]
fn symbol(forest: &Forest, name: Name) -> Symbol<'_> {
    Symbol { hash: name.hash, text: forest.text(name) }
}

/// The first symbol of a Redwoods feature, such as `10 (3 1)`.
struct Head {
    hash: u64,
    text: String,
}

impl Head {
    fn new(template: Template) -> Self {
        let text = template.to_string();
        Self { hash: Symbol::new(&text).hash, text }
    }

    /// Counts the feature that is this head before `rest`.
    #[inline]
    fn count<S: Sink>(&self, rest: S::Feature, sink: &mut S) {
        let feature = sink.prepend(Symbol { hash: self.hash, text: &self.text }, rest);
        sink.count(feature, 1);
    }
}

#[cfg(all(test, feature = "train"))]
mod tests;
