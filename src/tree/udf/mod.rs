//! DELPH-IN derivations, in UDF and UDX, as the LKB, ACE, PET and FFTB write them.

mod reader;
mod repeats;
mod scanner;

pub(crate) use reader::{Labelling, Reader};

use crate::Result;
use crate::data::TreeNode;
use crate::tree::spelling::unescaped;

/// A derivation's nodes in pre-order. Labels are in lower case; a preterminal's is its entry.
pub fn outline(text: &str) -> Result<Vec<TreeNode>> {
    let labelling =
        Labelling { type_of: &|_| None, by_entry: true, fold_case: false, with_parts: false };
    let mut reader = Reader::default();
    let top = reader.read(0, |_| text.as_bytes(), &labelling)?;
    let forest = reader.forest();
    let mut outline = Vec::new();
    let mut pending = vec![(top, 0)];
    while let Some((id, depth)) = pending.pop() {
        let node = forest.node(id);
        let word = node.is_preterminal().then(|| {
            let quoted = forest.text(forest.first_word(node).form);
            unescaped(&quoted[1..quoted.len() - 1])
        });
        outline.push(TreeNode { depth, label: forest.text(node.label).to_owned(), word });
        pending.extend(forest.daughters(node).iter().rev().map(|&daughter| (daughter, depth + 1)));
    }
    Ok(outline)
}

#[cfg(test)]
mod tests;
