//! A c-structure as a reader sees it: a sentence, or a tree with words for leaves.

use super::unpacked::Analysis;
use crate::Result;
use crate::data::TreeNode;
use crate::lfg::packed_string::needs_space;
use crate::lfg::structure::{Atoms, CStructure};

/// XLE appends this to the categories of stems and tags, before any parameters.
const SUBLEXICAL_MARK: &str = "_BASE";

/// The tokens of the tree, spaced as in print. `None` if there are none.
pub(super) fn sentence(tree: &CStructure, atoms: &Atoms) -> Option<String> {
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
        if needs_space(&sentence, form) {
            sentence.push(' ');
        }
        sentence.push_str(form);
    }
    (!sentence.is_empty()).then_some(sentence)
}

/// The c-structure of a term with one reading, with each word in place of its stem and tags.
pub fn outline(text: &str) -> Result<Vec<TreeNode>> {
    let Analysis { atoms, tree, .. } = Analysis::read(text)?;
    let is_part_of_word = |index: usize| {
        let node = &tree.nodes[index];
        node.is_leaf || atoms.text(node.label).contains(SUBLEXICAL_MARK)
    };
    let (mut outline, mut index) = (Vec::new(), 0);
    while let Some(node) = tree.nodes.get(index) {
        let is_word = tree.daughters(index).all(is_part_of_word);
        let word = is_word.then(|| {
            let forms: Vec<_> =
                tree.tokens_of(index).iter().map(|it| atoms.text(it.form)).collect();
            forms.join(" ")
        });
        outline.push(TreeNode {
            depth: node.depth,
            label: atoms.text(node.label).to_owned(),
            word,
        });
        index = if is_word { node.end } else { index + 1 };
    }
    Ok(outline)
}
