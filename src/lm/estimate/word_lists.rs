//! The user's lists of words: those to keep, and those to respell.

use std::collections::BTreeMap;

use crate::base::error::excerpt;
use crate::base::files::Lines;
use crate::words::characters::words;
use crate::words::known::NoWords;
use crate::words::tokenizer::{Tokenizer, TokenizerScratch};
use crate::words::unicode::composed;
use crate::{Error, Result};

/// The map has to fit in the file's header.
const MAX_SPELLING_BYTES: usize = 1_000_000;

pub(super) fn read_lines(
    mut lines: Lines,
    mut visit: impl FnMut(&str) -> Result<()>,
) -> Result<()> {
    while let Some(line) = lines.next_line()? {
        visit(line).map_err(|error| lines.locate(error))?;
    }
    Ok(())
}

/// Reads pairs of a word and its replacement, both as `tokenizer` would write them.
pub(super) fn read_spelling(
    lines: Lines,
    tokenizer: &Tokenizer,
) -> Result<BTreeMap<String, String>> {
    let mut map = BTreeMap::new();
    let mut bytes = 0;
    read_lines(lines, |line| {
        let Some((from, to)) = spelling_pair(&composed(line), tokenizer)? else { return Ok(()) };
        bytes += from.len() + to.len() + 2;
        if bytes > MAX_SPELLING_BYTES {
            return Err(Error::limit("the spelling map is larger than the limit of 1 MB"));
        }
        match map.insert(from.clone(), to.clone()) {
            Some(other) if other != to => {
                Err(Error::syntax(format!("`{from}` is mapped to both `{other}` and `{to}`")))
            }
            _ => Ok(()),
        }
    })?;
    Ok(map)
}

fn spelling_pair(line: &str, tokenizer: &Tokenizer) -> Result<Option<(String, String)>> {
    let tokenized = |field: &str| {
        let mut text = String::new();
        tokenizer.tokenize(field, false, &NoWords, &mut TokenizerScratch::default(), &mut text);
        words(&text).collect::<Vec<_>>().join(" ")
    };
    let (from, to) = match words(line).collect::<Vec<_>>()[..] {
        [] => return Ok(None),
        [first, ..] if first.starts_with('#') => return Ok(None),
        [from, to] => (tokenized(from), tokenized(to)),
        _ => {
            let found = excerpt(line);
            let shape = "a word, a tab or a space, and its replacement";
            return Err(Error::syntax(format!("expected {shape}, found `{found}`")));
        }
    };
    if from.contains(' ') {
        let from = excerpt(&from);
        return Err(Error::syntax(format!(
            "`{from}` is split into several words, so never matches"
        )));
    }
    Ok(Some((from, to)))
}
