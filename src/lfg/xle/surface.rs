//! A c-structure as a reader sees it: a sentence, or a tree with words for leaves.

use super::unpacked::{Analysis, open_term};
use crate::Result;
use crate::data::TreeNode;
use crate::lfg::spelling::{Orthography, needs_space, with_capitals};
use crate::lfg::structure::{Atoms, CStructure};

/// XLE appends this to the categories of stems and tags, before any parameters.
const SUBLEXICAL_MARK: &str = "_BASE";

/// The tokens of the tree, spelt and spaced as in print. `None` if there are none.
pub(super) fn sentence(
    tree: &CStructure,
    atoms: &Atoms,
    orthography: &Orthography,
) -> Option<String> {
    tree.nodes.first()?;
    let tokens = tree.tokens_of(0);
    let widths_are_known = tokens.iter().any(|token| token.has_width);
    let mut sentence = String::new();
    for token in tokens {
        let form = atoms.text(token.form);
        // Tokenizers invent commas so that a clause can end in one before a full stop.
        if form.is_empty() || (form == "," && widths_are_known && !token.has_width) {
            continue;
        }
        let form = with_capitals(form);
        if needs_space(&sentence, &form) {
            sentence.push(' ');
        }
        sentence.push_str(&form);
    }
    orthography.apply(&mut sentence);
    (!sentence.is_empty()).then_some(sentence)
}

/// The c-structure of a term with one reading, with each word in place of its stem and tags.
pub fn outline(text: &str) -> Result<Vec<TreeNode>> {
    let Analysis { atoms, tree, .. } = Analysis::read(text)?;
    let orthography = Orthography::of(&open_term(text)?.atom().unwrap_or_default());
    let is_part_of_word = |index: usize| {
        let node = &tree.nodes[index];
        node.is_leaf || atoms.text(node.label).contains(SUBLEXICAL_MARK)
    };
    let (mut outline, mut index) = (Vec::new(), 0);
    while let Some(node) = tree.nodes.get(index) {
        let is_word = tree.daughters(index).all(is_part_of_word);
        let word = is_word.then(|| {
            let tokens = tree.tokens_of(index).iter();
            let forms: Vec<_> = tokens.map(|token| with_capitals(atoms.text(token.form))).collect();
            forms.join(" ")
        });
        outline.push(TreeNode {
            depth: node.depth,
            label: atoms.text(node.label).to_owned(),
            word,
        });
        index = if is_word { node.end } else { index + 1 };
    }
    let mut next_word = String::new();
    for word in outline.iter_mut().rev().filter_map(|node| node.word.as_mut()) {
        orthography.spell_last_article(word, &next_word);
        if word.contains(char::is_alphanumeric) {
            next_word.clone_from(word);
        }
    }
    Ok(outline)
}
