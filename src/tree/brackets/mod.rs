//! Bracketed trees, as the Penn Treebank and NLTK write them: `(S (NP (NN Dogs)) (VP (VB bark)))`.

mod reader;
mod tokens;

use std::mem;

pub(crate) use reader::Reader;
use tokens::{Token, Tokens, plain_word};

use super::graph::SharedTrees;
use super::labelling::Labelling;
use crate::Result;
use crate::data::TreeNode;

/// The label of the Penn Treebank's traces and other unspoken words.
const EMPTY_ELEMENT: &str = "-NONE-";

/// GF's marks for a word that joins the one before it, and for one that takes a capital.
const BIND: &str = "&+";
const CAPITALISE: &str = "&|";

/// A tree's words, with a space between each two.
pub fn sentence(text: &str) -> Result<String> {
    let (mut tokens, mut sentence) = (Tokens::new(text), String::with_capacity(text.len() / 3));
    let (mut is_unspoken, mut takes_space, mut takes_capital) = (false, false, false);
    while let Some(token) = tokens.next()? {
        match token {
            Token::Open(label) => is_unspoken = label.eq_ignore_ascii_case(EMPTY_ELEMENT),
            Token::Close => is_unspoken = false,
            Token::Word(_) if is_unspoken => {}
            Token::Word(place) => match &*plain_word(&text[place]) {
                BIND => takes_space = false,
                CAPITALISE => takes_capital = true,
                word => {
                    if mem::replace(&mut takes_space, true) {
                        sentence.push(' ');
                    }
                    let mut letters = word.chars();
                    if mem::take(&mut takes_capital) {
                        sentence.extend(letters.next().into_iter().flat_map(char::to_uppercase));
                    }
                    sentence.push_str(letters.as_str());
                }
            },
        }
    }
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
