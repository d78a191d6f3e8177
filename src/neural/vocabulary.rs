//! What a language model reads before a sentence, and after it.

use super::config::Config;
use super::ending;
use super::tokenizer::{MAX_SENTENCE_BYTES, Prefix, Token, Tokenizer};
use crate::{Error, Result};

/// Follows the tokens of a string that has no final mark. No tokenizer has this number.
pub(super) const END: Token = Token::MAX;

/// Of a longer context the end is read. Each token takes time, and memory until its list is done.
const MAX_CONTEXT_TOKENS: usize = 2048;
/// Text that ends in one of these is not followed by a space.
const NO_SPACE_AFTER: [char; 5] = ['\n', '。', '？', '！', '：'];

pub(super) struct Vocabulary {
    pub(super) tokenizer: Tokenizer,
    newline: Prefix,
    /// What every sentence follows: the start token, if the tokenizer adds one, and a newline.
    start: Vec<Token>,
    /// The tokens that [`END`] stands for.
    pub(super) ends: Vec<Token>,
    /// The most tokens that the network reads.
    window: usize,
}

/// What comes before each sentence of a list.
pub(super) struct Opening {
    /// At least one.
    pub(super) tokens: Vec<Token>,
    /// Its last character.
    end: Prefix,
    /// A space goes with the word after it, so it is part of each sentence.
    needs_space: bool,
}

impl Vocabulary {
    pub(super) fn new(tokenizer: Tokenizer, config: &Config) -> Result<Self> {
        let newline = tokenizer.prefix("\n")?;
        let mut start = [tokenizer.start()?, newline.tokens.clone()].concat();
        if start.is_empty() {
            let cause = "the tokenizer has no token for a newline, and the model no start token";
            start.push(config.start_token.ok_or_else(|| Error::bad_file(cause))?);
        }
        let ends = ends(&tokenizer, &newline)?;
        Ok(Self { tokenizer, newline, start, ends, window: config.window })
    }

    /// A context gets at most half of the window, however short the sentences are, so that no
    /// sentence changes another's score.
    pub(super) fn opening(&self, context: Option<&str>) -> Result<Opening> {
        let context = context.unwrap_or_default().replace("\r\n", "\n");
        let context = context.trim_end_matches([' ', '\t']);
        let cut = context.ceil_char_boundary(context.len().saturating_sub(MAX_SENTENCE_BYTES));
        let own = self.tokens_after(&self.newline, &context[cut..])?;
        let kept = own.len().min(MAX_CONTEXT_TOKENS).min(self.window / 2);
        let tokens = self.tokenizer.checked([&self.start, &own[own.len() - kept..]].concat())?;
        let last = context.chars().next_back().filter(|_| kept > 0).unwrap_or('\n');
        let end = self.tokenizer.prefix(&last.to_string())?;
        Ok(Opening { tokens, end, needs_space: !NO_SPACE_AFTER.contains(&last) })
    }

    /// With `scores_end`, a sentence without a final mark is followed by [`END`].
    pub(super) fn encode(
        &self,
        sentence: &str,
        opening: &Opening,
        scores_end: bool,
    ) -> Result<Vec<Token>> {
        let space = if opening.needs_space && !sentence.starts_with(' ') { " " } else { "" };
        let room = self.window.saturating_sub(opening.tokens.len());
        let tokenize = || self.tokens_after(&opening.end, &[space, sentence].concat());
        let mut own = self.tokenizer.sentence(sentence, room, tokenize)?;
        own.extend((scores_end && !ending::has_final_mark(sentence)).then_some(END));
        Ok(own)
    }

    /// What has been read cannot change, so text that would share a token with it stands alone.
    fn tokens_after(&self, before: &Prefix, text: &str) -> Result<Vec<Token>> {
        self.tokenizer.after(before, text)?.map_or_else(|| self.tokenizer.tokens(text), Ok)
    }
}

/// Each ending that is one token after a word, and the last token of a newline.
fn ends(tokenizer: &Tokenizer, newline: &Prefix) -> Result<Vec<Token>> {
    let word = tokenizer.prefix("a")?;
    let single_token = |spelling: String| match tokenizer.after(&word, &spelling).ok()??[..] {
        [token] => Some(token),
        _ => None,
    };
    let mut ends: Vec<Token> = ending::spellings().into_iter().filter_map(single_token).collect();
    ends.extend(newline.tokens.last());
    ends.retain(|&token| (token as usize) < tokenizer.size);
    ends.sort_unstable();
    ends.dedup();
    if ends.is_empty() {
        return Err(Error::bad_file("the tokenizer has no token that ends a sentence"));
    }
    Ok(ends)
}
