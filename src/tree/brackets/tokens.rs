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
/// Bounds the search for the end of brackets inside a label or a word.
const MAX_GROUP_BYTES: usize = 256;

pub(super) enum Token<'a> {
    /// An opening bracket with its label, which may be empty.
    Open(&'a str),
    /// The bytes of one word.
    Word(Range<usize>),
    Close,
}

/// What an open node has held so far.
#[derive(Clone, Copy)]
enum Contents {
    Nothing,
    /// Only nodes such as `(dog)`, of which the last starts at this byte.
    BareLabels(usize),
    More,
}

#[derive(Clone)]
pub(super) struct Tokens<'a> {
    text: &'a str,
    at: usize,
    depth: usize,
    has_begun: bool,
    /// Whether `\)` is part of a word, or else a backslash and the end of a node.
    escapes_closing: bool,
    /// Of the innermost open node.
    contents: Contents,
    /// If the last token opened a node such as `(dog)`, what its mother holds with it.
    after_bare_label: Option<Contents>,
}

impl<'a> Tokens<'a> {
    pub(super) fn new(text: &'a str) -> Self {
        let escaping = Self {
            text,
            at: 0,
            depth: 0,
            has_begun: false,
            escapes_closing: true,
            contents: Contents::Nothing,
            after_bare_label: None,
        };
        // Most writers escape nothing, so that a word's last backslash stands before its bracket.
        let literal = Self { escapes_closing: false, ..escaping.clone() };
        let mut backslashes = memchr::memchr_iter(b'\\', text.as_bytes());
        let is_ambiguous = backslashes.any(|at| text[at + 1..].starts_with(')'));
        if is_ambiguous && !escaping.is_one_tree() && literal.is_one_tree() {
            return literal;
        }
        escaping
    }

    fn is_one_tree(&self) -> bool {
        let mut tokens = self.clone();
        std::iter::from_fn(|| tokens.next().transpose()).all(|token| token.is_ok())
    }

    /// `None` after the tree's last bracket.
    pub(super) fn next(&mut self) -> Result<Option<Token<'a>>> {
        let is_complete = self.has_begun && self.depth == 0;
        let token = match self.peek() {
            None if is_complete => return Ok(None),
            Some(_) if is_complete => {
                return Err(self
                    .expected("nothing after the last `)`")
                    .with_remedy(BRACKET_REMEDY));
            }
            Some(b'(') => self.open()?,
            _ if !self.has_begun => return Err(self.expected("`(`")),
            None => return Err(self.expected("`)`").with_remedy(BRACKET_REMEDY)),
            Some(b')') => self.close()?,
            Some(_) => self.word(),
        };
        Ok(Some(token))
    }

    /// The first byte of the next token.
    #[inline]
    fn peek(&mut self) -> Option<u8> {
        let bytes = self.text.as_bytes();
        self.at += usize::from(bytes.get(self.at) == Some(&b' '));
        if !bytes.get(self.at).is_some_and(u8::is_ascii_graphic) {
            self.at = self.text.len() - self.text[self.at..].trim_start().len();
        }
        bytes.get(self.at).copied()
    }

    fn open(&mut self) -> Result<Token<'a>> {
        let bracket = self.at;
        if self.depth == MAX_DEPTH {
            let cause = format!("the tree is nested deeper than the limit of {MAX_DEPTH} levels");
            return Err(Error::limit(cause).at_offset(bracket));
        }
        self.at += 1;
        if self.peek() == Some(b')') {
            return Err(self.expected("a label").with_remedy(BRACKET_REMEDY));
        }
        let label = match self.plain_name() {
            Some(name) => &self.text[name],
            None => self.label()?,
        };
        if matches!(label, "<T" | "<L") {
            return Err(Error::syntax("the tree is in CCGbank's AUTO notation")
                .with_remedy("write each node as (CATEGORY daughters) or (CATEGORY word)")
                .at_offset(bracket));
        }
        if self.text.as_bytes().get(self.at) == Some(&b')') {
            // As in `(s)he`.
            if name_length(&self.text[self.at + 1..]) > 0
                && self.has_begun
                && self.group_end(bracket).is_some()
            {
                self.at = bracket;
                return Ok(self.word());
            }
            self.after_bare_label = Some(match self.contents {
                Contents::More => Contents::More,
                _ => Contents::BareLabels(bracket),
            });
        }
        self.depth += 1;
        (self.has_begun, self.contents) = (true, Contents::Nothing);
        Ok(Token::Open(label))
    }

    fn close(&mut self) -> Result<Token<'a>> {
        if let Contents::BareLabels(start) = self.contents {
            let found = excerpt(&self.text[start..self.at]);
            return Err(Error::syntax(format!("`{found}` seems to be a word in brackets"))
                .with_remedy("write a word as in (NN dog), and an empty node with a space: (Det )")
                .at_offset(start));
        }
        self.contents = self.after_bare_label.take().unwrap_or(Contents::More);
        self.at += 1;
        self.depth -= 1;
        Ok(Token::Close)
    }

    /// A shortcut for the usual label or word: ASCII without `[` or `\`, before a space or a `)`.
    #[inline]
    fn plain_name(&mut self) -> Option<Range<usize>> {
        let rest = &self.text.as_bytes()[self.at..];
        let is_plain =
            |byte: &u8| byte.is_ascii_graphic() && !matches!(byte, b'(' | b')' | b'[' | b'\\');
        let length = rest.iter().position(|byte| !is_plain(byte))?;
        let name = self.at..self.at + length;
        matches!(rest[length], b' ' | b')').then(|| {
            self.at = name.end;
            name
        })
    }

    fn label(&mut self) -> Result<&'a str> {
        let start = self.at;
        self.pass_name(Self::category_end);
        let label = &self.text[start..self.at];
        if let Some((name, rest)) = label.split_once('[') {
            // The German tag `$[` has no features.
            let is_last = rest.is_empty() && self.text[self.at..].starts_with(char::is_whitespace);
            let is_tag = is_last && !name.ends_with(char::is_alphanumeric);
            if !name.is_empty() && !is_tag {
                self.at = self.at.max(self.features_end(start + name.len())?);
                self.pass_name(Self::category_end);
            }
        }
        Ok(&self.text[start..self.at])
    }

    /// NLTK's feature structures, as in `NP[NUM='sg', SEM=<dog(x)>]`, hold spaces and brackets.
    fn features_end(&self, start: usize) -> Result<usize> {
        let (bytes, mut square, mut round, mut has_space) = (self.text.as_bytes(), 0, 0, false);
        for (at, &byte) in bytes.iter().enumerate().skip(start) {
            square += i32::from(byte == b'[') - i32::from(byte == b']');
            round += i32::from(byte == b'(') - i32::from(byte == b')');
            has_space |= byte.is_ascii_whitespace();
            if square == 0 {
                return Ok(at);
            }
            // The node has ended, and a later `]` is a word.
            if has_space && round < 0 && bytes[at..].starts_with(b") (") {
                break;
            }
        }
        Err(Error::syntax("broken tree: the label's `[` never closes").at_offset(start))
    }

    fn word(&mut self) -> Token<'a> {
        let start = self.at;
        if self.plain_name().is_none() {
            self.pass_name(Self::unescaped_group_end);
        }
        self.contents = Contents::More;
        Token::Word(start..self.at)
    }

    /// Goes to the end of a label or a word. `own_brackets` finds the end of those that it holds.
    fn pass_name(&mut self, own_brackets: impl Fn(&Self, usize) -> Option<usize>) {
        loop {
            self.at += name_length(&self.text[self.at..]);
            let is_escaped = self.text.as_bytes()[..self.at].ends_with(b"\\");
            self.at = match self.text.as_bytes().get(self.at) {
                Some(b'(') => match own_brackets(self, self.at) {
                    Some(end) => end,
                    None if is_escaped => self.at + 1,
                    None => return,
                },
                Some(b')') if is_escaped && self.escapes_closing => self.at + 1,
                _ => return,
            };
        }
    }

    /// The end of brackets beside a slash, as in CCG's `(S\NP)/NP` and `S/(S\NP)`.
    fn category_end(&self, bracket: usize) -> Option<usize> {
        let (end, before, slashes) = (self.group_end(bracket)?, &self.text[..bracket], ['/', '\\']);
        let starts_label = before.ends_with('(') && self.text[end..].starts_with(slashes);
        (starts_label || before.ends_with(slashes)).then_some(end)
    }

    fn unescaped_group_end(&self, bracket: usize) -> Option<usize> {
        if self.text[..bracket].ends_with('\\') { None } else { self.group_end(bracket) }
    }

    /// The byte after the partner of this `(`, if no white space comes first.
    fn group_end(&self, bracket: usize) -> Option<usize> {
        let mut depth = 0;
        let (last, _) = (self.text[bracket..].char_indices())
            .take_while(|&(at, character)| at < MAX_GROUP_BYTES && !character.is_whitespace())
            .find(|&(_, character)| {
                depth += i32::from(character == '(') - i32::from(character == ')');
                depth == 0
            })?;
        Some(bracket + last + 1)
    }

    fn expected(&self, what: &str) -> Error {
        let found = match &self.text[self.at..] {
            "" => "the end".to_owned(),
            rest => format!("`{}`", excerpt(rest)),
        };
        Error::syntax(format!("broken tree: expected {what}, found {found}")).at_offset(self.at)
    }
}

/// The bytes before the first bracket or white space.
fn name_length(text: &str) -> usize {
    let ends_name = |character: char| matches!(character, '(' | ')') || character.is_whitespace();
    text.find(ends_name).unwrap_or(text.len())
}

/// The word that a tree spells in this way.
pub(super) fn plain_word(spelt: &str) -> Cow<'_, str> {
    if spelt.starts_with('-')
        && let Some((_, bracket)) =
            PENN_BRACKETS.iter().find(|(name, _)| spelt.eq_ignore_ascii_case(name))
    {
        return Cow::Borrowed(bracket);
    }
    let mut word = Cow::Borrowed(spelt);
    if spelt.bytes().any(|byte| byte == b'\\') {
        for (escape, character) in ESCAPES {
            word = word.replace(escape, character).into();
        }
    }
    word
}
