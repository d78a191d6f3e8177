//! The tokens of a bracketed tree, checked to make up exactly one tree.

use std::borrow::Cow;
use std::ops::Range;

use crate::base::error::excerpt;
use crate::base::limits::MAX_DEPTH;
use crate::words::known::PENN_BRACKETS;
use crate::{Error, Result};

/// The characters that a backslash protects: NLTK's two, and the Penn Treebank's.
const ESCAPES: [(&str, &str); 4] = [(r"\(", "("), (r"\)", ")"), (r"\/", "/"), (r"\*", "*")];
const BRACKET_REMEDY: &str = "write a word that is a bracket as -LRB- or -RRB-";

pub(super) enum Token<'a> {
    /// An opening bracket with its label, which may be empty.
    Open(&'a str),
    /// The bytes of one word.
    Word(Range<usize>),
    Close,
}

pub(super) struct Tokens<'a> {
    text: &'a str,
    at: usize,
    depth: usize,
    has_begun: bool,
}

impl<'a> Tokens<'a> {
    pub(super) fn new(text: &'a str) -> Self {
        Self { text, at: 0, depth: 0, has_begun: false }
    }

    /// `None` after the tree's last bracket.
    pub(super) fn next(&mut self) -> Result<Option<Token<'a>>> {
        let is_complete = self.has_begun && self.depth == 0;
        let token = match self.peek() {
            None if is_complete => return Ok(None),
            Some(_) if is_complete => return Err(self.expected("nothing after the last `)`")),
            Some(b'(') => Token::Open(self.open()?),
            _ if !self.has_begun => return Err(self.expected("`(`")),
            None => return Err(self.expected("`)`")),
            Some(b')') => {
                self.at += 1;
                self.depth -= 1;
                Token::Close
            }
            Some(_) => Token::Word(self.word()),
        };
        Ok(Some(token))
    }

    /// The first byte of the next token.
    fn peek(&mut self) -> Option<u8> {
        let rest = self.text[self.at..].trim_start();
        self.at = self.text.len() - rest.len();
        rest.bytes().next()
    }

    fn open(&mut self) -> Result<&'a str> {
        if self.depth == MAX_DEPTH {
            let cause = format!("the tree is nested deeper than the limit of {MAX_DEPTH} levels");
            return Err(Error::limit(cause).at_offset(self.at));
        }
        self.at += 1;
        self.depth += 1;
        self.has_begun = true;
        if self.peek() == Some(b')') {
            return Err(self.expected("a label").with_remedy(BRACKET_REMEDY));
        }
        let start = self.word().start;
        let label = &self.text[start..self.at];
        if let Some(features) = label.find('[').filter(|&features| features > 0) {
            self.pass_features(start + features)?;
        }
        Ok(&self.text[start..self.at])
    }

    /// NLTK's feature structures, as in `NP[NUM='sg', SEM=<dog(x)>]`, hold spaces and brackets.
    fn pass_features(&mut self, start: usize) -> Result<()> {
        let mut depth = 0;
        let closes = |byte: u8| {
            depth += i32::from(byte == b'[') - i32::from(byte == b']');
            depth == 0
        };
        let Some(length) = self.text[start..].bytes().position(closes) else {
            return Err(Error::syntax("broken tree: the label's `[` never closes").at_offset(start));
        };
        self.at = self.at.max(start + length);
        self.word();
        Ok(())
    }

    fn word(&mut self) -> Range<usize> {
        let start = self.at;
        let mut is_escaped = false;
        let ends_word = |character: char| {
            let is_bracket = matches!(character, '(' | ')') && !is_escaped;
            is_escaped = character == '\\';
            is_bracket || character.is_whitespace()
        };
        self.at = self.text[start..].find(ends_word).map_or(self.text.len(), |end| start + end);
        start..self.at
    }

    fn expected(&self, what: &str) -> Error {
        let found = match &self.text[self.at..] {
            "" => "the end".to_owned(),
            rest => format!("`{}`", excerpt(rest)),
        };
        Error::syntax(format!("broken tree: expected {what}, found {found}")).at_offset(self.at)
    }
}

/// The word that a tree spells in this way.
pub(super) fn plain_word(spelt: &str) -> Cow<'_, str> {
    if let Some((_, bracket)) =
        PENN_BRACKETS.iter().find(|(name, _)| spelt.eq_ignore_ascii_case(name))
    {
        return Cow::Borrowed(bracket);
    }
    let mut word = Cow::Borrowed(spelt);
    if spelt.contains('\\') {
        for (escape, character) in ESCAPES {
            word = word.replace(escape, character).into();
        }
    }
    word
}
