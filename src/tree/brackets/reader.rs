//! Reads bracketed trees into the graph that derivations have, without recursion.
//!
//! A node with nothing but words is a preterminal, and its label is their lexical type. A word
//! beside a subtree, as in `(PP to (NP Kim))`, is its own type.

use super::tokens::{Token, Tokens, plain_word};
use crate::Result;
use crate::base::StoredSymbol;
use crate::features::quote;
use crate::tree::graph::{NodeId, SharedTrees, Word};
use crate::tree::labelling::Labelling;

/// Stands for a label or a word that is not there.
const NO_NAME: &str = "_";

/// A node whose closing bracket is still to come.
struct Open {
    label: StoredSymbol,
    /// The Penn Treebank puts brackets without a label round each tree.
    has_label: bool,
    first_daughter: usize,
    first_position: usize,
}

#[derive(Default)]
pub(crate) struct Reader {
    open: Vec<Open>,
    /// Nodes that wait for their mother to close.
    finished: Vec<NodeId>,
    words: String,
    quoted: String,
}

impl Reader {
    /// Adds a tree to `trees`, and returns its top node.
    pub(crate) fn read(
        &mut self,
        text: &str,
        trees: &mut SharedTrees,
        labelling: &Labelling<'_>,
    ) -> Result<NodeId> {
        self.open.clear();
        self.finished.clear();
        let mut tokens = Tokens::new(text);
        // The words since the last bracket.
        let mut words = 0..0;
        while let Some(token) = tokens.next()? {
            match token {
                Token::Word(word) if words.is_empty() => words = word,
                Token::Word(word) => words.end = word.end,
                Token::Open(label) => {
                    self.add_lone_words(&text[std::mem::take(&mut words)], trees, labelling);
                    self.open.push(Open {
                        label: add_name(label, trees, labelling),
                        has_label: !label.is_empty(),
                        first_daughter: self.finished.len(),
                        first_position: trees.next_position(),
                    });
                }
                Token::Close => self.close(&text[std::mem::take(&mut words)], trees, labelling),
            }
        }
        Ok(self.finished[0])
    }

    fn close(&mut self, last_words: &str, trees: &mut SharedTrees, labelling: &Labelling<'_>) {
        let node = self.open.pop().expect("the tokens are balanced");
        let is_top = matches!(self.open[..], [] | [Open { has_label: false, .. }]);
        // As one preterminal, a whole sentence would have no features.
        let is_flat_sentence = is_top && last_words.split_whitespace().nth(1).is_some();
        if self.finished.len() == node.first_daughter && !is_flat_sentence {
            return self.add_preterminal(node.label, last_words, trees, labelling);
        }
        self.add_lone_words(last_words, trees, labelling);
        let daughters = &self.finished[node.first_daughter..];
        if node.has_label || daughters.len() > 1 {
            let rule = trees.add_rule(node.label, daughters, node.first_position, None);
            self.finished.truncate(node.first_daughter);
            self.finished.push(rule);
        }
    }

    fn add_lone_words(&mut self, words: &str, trees: &mut SharedTrees, labelling: &Labelling<'_>) {
        for word in words.split_whitespace() {
            self.add_preterminal(add_name(word, trees, labelling), word, trees, labelling);
        }
    }

    /// The words themselves serve as the lexical entry.
    fn add_preterminal(
        &mut self,
        lexical_type: StoredSymbol,
        spelt_words: &str,
        trees: &mut SharedTrees,
        labelling: &Labelling<'_>,
    ) {
        self.words.clear();
        let mut length = 0;
        for word in spelt_words.split_whitespace() {
            self.words.extend([if length == 0 { "" } else { " " }, &plain_word(word)]);
            length += 1;
        }
        self.quoted.clear();
        quote(&self.words, &mut self.quoted);
        let matching = labelling.matching;
        let form = trees.symbols.add_written(
            |out| _ = matching.push_symbol(&self.quoted, out),
            |form| matching.form_hash(form),
        );
        let entry = add_name(spelt_words, trees, labelling);
        let (label, parts) = labelling.label_and_parts(trees, entry, lexical_type, form);
        let word = Word { entry, lexical_type, is_typed: true, form, parts };
        self.finished.push(trees.add_preterminal(label, word, length.max(1)));
    }
}

/// A name is one symbol of a feature, so it can hold neither spaces nor double quotes.
fn add_name(name: &str, trees: &mut SharedTrees, labelling: &Labelling<'_>) -> StoredSymbol {
    let write = |out: &mut String| {
        let mut parts = name.split_whitespace();
        push_without_quotes(parts.next().unwrap_or(NO_NAME), out);
        for part in parts {
            out.push('_');
            push_without_quotes(part, out);
        }
    };
    trees.symbols.add_written(write, |name| labelling.matching.name_hash(name))
}

fn push_without_quotes(text: &str, out: &mut String) {
    out.extend(text.chars().map(|character| if character == '"' { '\'' } else { character }));
}
