//! DELPH-IN derivations, in UDF and UDX, as the LKB, ACE, PET and FFTB write them.

mod reader;
mod repeats;
mod scanner;

pub(crate) use reader::{Labelling, Reader};

use super::spelling::Matching;
use crate::Result;
use crate::data::TreeNode;
use crate::features::{LexicalTypes, unescaped};

/// A derivation's nodes in pre-order. Labels are in lower case; a preterminal's is its entry.
pub fn outline(text: &str) -> Result<Vec<TreeNode>> {
    let (lexicon, matching) = (LexicalTypes::NONE, Matching::NAMES);
    let labelling = Labelling { lexicon, by_entry: true, matching, with_parts: false };
    let mut reader = Reader::default();
    let top = reader.read(text.as_bytes(), &labelling)?;
    let trees = reader.trees();
    let mut outline = Vec::new();
    let mut pending = vec![(top, 0)];
    while let Some((id, depth)) = pending.pop() {
        let node = trees.node(id);
        let word = node.is_preterminal().then(|| {
            let quoted = trees.symbol(trees.first_word(node).form).text;
            unescaped(&quoted[1..quoted.len() - 1])
        });
        let label = matching.canonical_name(trees.symbol(node.label).text).into_owned();
        outline.push(TreeNode { depth, label, word });
        pending.extend(trees.daughters(node).iter().rev().map(|&daughter| (daughter, depth + 1)));
    }
    Ok(outline)
}

#[cfg(test)]
mod tests;
