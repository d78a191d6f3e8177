//! DELPH-IN derivations, in UDF and UDX, as the LKB, ACE, PET and FFTB write them.

mod reader;
mod repeats;
mod scanner;

pub(crate) use reader::Reader;

use super::labelling::Labelling;
use super::spelling::Matching;
use crate::Result;
use crate::data::TreeNode;

/// A derivation's nodes in pre-order. Labels are in lower case; a preterminal's is its entry.
pub fn outline(text: &str) -> Result<Vec<TreeNode>> {
    let mut reader = Reader::default();
    let top = reader.read(text.as_bytes(), &Labelling { by_entry: true, ..Labelling::BY_TYPE })?;
    let mut nodes = reader.trees().outline(top);
    for node in &mut nodes {
        node.label = Matching::NAMES.canonical_name(&node.label).into_owned();
    }
    Ok(nodes)
}

#[cfg(test)]
mod tests;
