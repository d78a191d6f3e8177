//! TDL, the language of DELPH-IN grammars, read only as far as a lexicon needs.

use crate::base::error::excerpt;
use crate::{Error, Result};

const PUNCTUATION: &str = "!\"#$%&'(),./:;<=>[]^|";

/// What a file says, up to a full stop. Names keep their case.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Statement<'a> {
    /// `name := supertype & …`, with the first type outside all brackets.
    Definition {
        /// The entry or type being defined.
        name: &'a str,
        /// Its first type.
        supertype: &'a str,
    },
    /// `:begin …`.
    Begin {
        /// Whether the block holds lexical entries, native or generic.
        lexical: bool,
    },
    /// `:end …`.
    End,
    /// `:include "name"`.
    Include {
        /// The file, perhaps without its `.tdl`.
        name: &'a str,
        /// The line of the statement.
        line: u64,
    },
}

/// The statements of a file, less those that give no name a type.
///
/// ACE's configuration file looks like TDL; it reads as an inclusion of its `grammar-top`.
pub fn statements(text: &str) -> Result<Vec<Statement<'_>>> {
    let mut tokens = Tokens { rest: text, line: 1 };
    let mut statements = Vec::new();
    while let Some(first) = tokens.next()? {
        let line = tokens.line;
        let statement = match first {
            Token::Mark(':') => tokens.directive().map(Some),
            Token::Name("grammar-top") => match (tokens.next()?, tokens.next()?) {
                (Some(Token::Define), Some(Token::Text(name))) => {
                    return Ok(vec![Statement::Include { name, line }]);
                }
                _ => Err(Error::syntax("expected a quoted file name after `grammar-top :=`")),
            },
            Token::Name(name) => tokens.definition(name),
            _ => Err(Error::syntax("expected a definition, such as `dog_n1 := n_-_c_le & […].`")),
        };
        statements.extend(statement.map_err(|error| error.at_line(line))?);
    }
    Ok(statements)
}

#[derive(Clone, Copy, PartialEq)]
enum Token<'a> {
    Name(&'a str),
    /// A string, docstring, pattern, `#tag` or `'symbol`.
    Text(&'a str),
    /// `:=` or `:<`.
    Define,
    /// `:+`.
    Extend,
    Mark(char),
}

struct Tokens<'a> {
    rest: &'a str,
    line: u64,
}

impl<'a> Tokens<'a> {
    fn directive(&mut self) -> Result<Statement<'a>> {
        let line = self.line;
        let mut words = Vec::new();
        loop {
            match self.next()? {
                Some(Token::Mark('.')) => break,
                Some(Token::Mark(':')) => {}
                Some(Token::Name(word) | Token::Text(word)) => words.push(word),
                _ => return Err(Error::syntax("the directive does not end with a full stop")),
            }
        }
        let is = |word: &str, keyword: &str| word.eq_ignore_ascii_case(keyword);
        match *words.as_slice() {
            [word, name] if is(word, "include") => Ok(Statement::Include { name, line }),
            [word, _] if is(word, "end") => Ok(Statement::End),
            [word, _] if is(word, "begin") => Ok(Statement::Begin { lexical: false }),
            [word, _, _, status] if is(word, "begin") => {
                let lexical = is(status, "lex-entry") || is(status, "generic-lex-entry");
                Ok(Statement::Begin { lexical })
            }
            _ => Err(Error::syntax("expected `:begin`, `:end` or `:include`, up to a full stop")),
        }
    }

    fn definition(&mut self, name: &'a str) -> Result<Option<Statement<'a>>> {
        let broken = |cause: &str| Error::syntax(format!("`{}` {cause}", excerpt(name)));
        let operator = self.next()?;
        if !matches!(operator, Some(Token::Define | Token::Extend)) {
            return Err(broken("is not followed by `:=`"));
        }
        let mut depth = 0_usize;
        let mut supertype = None;
        loop {
            match self.next()? {
                Some(Token::Mark('.')) if depth == 0 => break,
                Some(Token::Mark('[' | '<')) => depth += 1,
                Some(Token::Mark(']' | '>')) if depth == 0 => {
                    return Err(broken("closes a bracket that it did not open"));
                }
                Some(Token::Mark(']' | '>')) => depth -= 1,
                Some(Token::Name(found)) if depth == 0 => supertype = supertype.or(Some(found)),
                None | Some(Token::Define | Token::Extend) if depth > 0 => {
                    return Err(broken("leaves a bracket open"));
                }
                None | Some(Token::Define | Token::Extend) => {
                    return Err(broken("does not end with a full stop"));
                }
                _ => {}
            }
        }
        let supertype = supertype.filter(|_| operator == Some(Token::Define));
        Ok(supertype.map(|supertype| Statement::Definition { name, supertype }))
    }

    fn next(&mut self) -> Result<Option<Token<'a>>> {
        self.skip_blanks()?;
        let token = match self.rest.as_bytes() {
            [] => return Ok(None),
            [b'"', b'"', b'"', ..] => Token::Text(self.delimited(3, "\"\"\"")?),
            [b'"', ..] => Token::Text(self.delimited(1, "\"")?),
            [b'^', ..] => Token::Text(self.delimited(1, "$")?),
            [b':', b'=' | b'<' | b'+', ..] => {
                if self.take(2) == ":+" {
                    Token::Extend
                } else {
                    Token::Define
                }
            }
            [b'#' | b'\'', ..] => {
                self.take(1);
                Token::Text(self.name())
            }
            [mark, ..] if PUNCTUATION.as_bytes().contains(mark) => {
                self.take(1);
                Token::Mark(char::from(*mark))
            }
            _ => Token::Name(self.name()),
        };
        Ok(Some(token))
    }

    /// Spelling patterns (`%suffix …`) count as comments, since their brackets need not balance.
    fn skip_blanks(&mut self) -> Result<()> {
        loop {
            self.take(self.rest.len() - self.rest.trim_start().len());
            let length = match self.rest.as_bytes() {
                [b';' | b'%', ..] => self.rest.find('\n').unwrap_or(self.rest.len()),
                [b'#', b'|', ..] => {
                    self.rest[2..].find("|#").ok_or_else(|| self.unclosed("|#"))? + 4
                }
                _ => return Ok(()),
            };
            self.take(length);
        }
    }

    fn name(&mut self) -> &'a str {
        // ACE takes a bar inside a name as part of it.
        let ends = |next: char| next.is_whitespace() || (next != '|' && PUNCTUATION.contains(next));
        let end = self.rest.find(ends);
        self.take(end.unwrap_or(self.rest.len()))
    }

    fn delimited(&mut self, opening_bytes: usize, closing: &str) -> Result<&'a str> {
        let bytes = self.rest.as_bytes();
        let mut end = opening_bytes;
        while end < bytes.len() {
            if bytes[end..].starts_with(closing.as_bytes()) {
                return Ok(&self.take(end + closing.len())[opening_bytes..end]);
            }
            end += if bytes[end] == b'\\' { 2 } else { 1 };
        }
        Err(self.unclosed(closing))
    }

    fn unclosed(&self, closing: &str) -> Error {
        Error::syntax(format!("the file ends before the closing `{closing}`")).at_line(self.line)
    }

    fn take(&mut self, length: usize) -> &'a str {
        let (taken, rest) = self.rest.split_at(length);
        self.line += taken.bytes().filter(|&byte| byte == b'\n').count() as u64;
        self.rest = rest;
        taken
    }
}
