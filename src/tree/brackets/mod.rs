//! Bracketed trees, as the Penn Treebank and NLTK write them: `(S (NP (NN Dogs)) (VP (VB bark)))`.

mod reader;
mod tokens;

pub(crate) use reader::Reader;
use tokens::{Token, Tokens, plain_word};

use super::graph::SharedTrees;
use super::labelling::Labelling;
use crate::Result;
use crate::data::TreeNode;

/// The label of the Penn Treebank's traces and other unspoken words.
const EMPTY_ELEMENT: &str = "-NONE-";

/// A tree's words, with a space between each two.
pub fn sentence(text: &str) -> Result<String> {
    let (mut tokens, mut sentence) = (Tokens::new(text), String::new());
    let mut is_unspoken = false;
    while let Some(token) = tokens.next()? {
        match token {
            Token::Open(label) => is_unspoken = label.eq_ignore_ascii_case(EMPTY_ELEMENT),
            Token::Close => is_unspoken = false,
            Token::Word(_) if is_unspoken => {}
            Token::Word(word) => sentence.extend([&plain_word(&text[word]), " "]),
        }
    }
    sentence.pop();
    Ok(sentence)
}

/// A tree's nodes in pre-order.
pub fn outline(text: &str) -> Result<Vec<TreeNode>> {
    let mut trees = SharedTrees::default();
    let top = Reader::default().read(text, &mut trees, &Labelling::BY_TYPE)?;
    Ok(trees.outline(top))
}

#[cfg(test)]
mod tests;
