//! From a sentence to the tokens that the network reads.

use std::path::Path;
use std::str::FromStr;

use tokenizers::Tokenizer;
use xxhash_rust::xxh3::xxh3_64;

use super::config::Config;
use super::folder::{self, TOKENIZER_FILE};
use crate::{Error, Result};

pub(super) type Token = u32;

/// Longer text is refused without the cost of tokenizing it.
const MAX_SENTENCE_BYTES: usize = 64 << 10;

pub(super) struct Vocabulary {
    tokenizer: Tokenizer,
    /// What every sentence follows: the start token, if the tokenizer adds one, and a newline.
    opening: Vec<Token>,
    size: usize,
    context: usize,
    identity: u64,
}

impl Vocabulary {
    pub(super) fn read(folder: &Path, config: &Config) -> Result<Self> {
        folder::read(folder, TOKENIZER_FILE, |text| {
            let mut tokenizer = Tokenizer::from_str(text).map_err(Error::bad_file)?;
            tokenizer.with_padding(None).with_truncation(None).map_err(Error::bad_file)?;
            // "<|endoftext|>" in a sentence is then spelled out like any other text.
            tokenizer.set_encode_special_tokens(true);
            Ok(Self {
                opening: opening(&tokenizer)?,
                tokenizer,
                size: config.vocabulary,
                context: config.context,
                // Git changes line ends on Windows.
                identity: xxh3_64(text.trim().replace('\r', "").as_bytes()),
            })
        })
    }

    pub(super) fn identity(&self) -> u64 {
        self.identity
    }

    /// How many tokens [`Self::encode`] puts before a sentence's own: at least one.
    pub(super) fn opening_len(&self) -> usize {
        self.opening.len()
    }

    pub(super) fn encode(&self, sentence: &str) -> Result<Vec<Token>> {
        if sentence.len() > MAX_SENTENCE_BYTES {
            return Err(Error::limit(format!(
                "the sentence has {} bytes, but a neural model takes at most {MAX_SENTENCE_BYTES}",
                sentence.len()
            )));
        }
        let own = self.tokenizer.encode_fast(sentence, false).map_err(|error| {
            Error::argument(format!("the neural model cannot tokenize the sentence: {error}"))
        })?;
        let room = self.context.saturating_sub(self.opening.len());
        if own.len() > room {
            return Err(Error::limit(format!(
                "the sentence has {} tokens, but the neural model's context has room for {room}",
                own.len()
            )));
        }
        let tokens = [&self.opening, own.get_ids()].concat();
        match tokens.iter().find(|&&token| token as usize >= self.size) {
            Some(token) => Err(Error::mismatch(format!(
                "{TOKENIZER_FILE} gives token {token}, but the neural model knows only {} tokens",
                self.size
            ))),
            None => Ok(tokens),
        }
    }
}

fn opening(tokenizer: &Tokenizer) -> Result<Vec<Token>> {
    let newline = tokenizer.encode("\n", true).map_err(Error::bad_file)?;
    // Some tokenizers also add an end token.
    match newline.get_special_tokens_mask().iter().rposition(|&special| special == 0) {
        Some(last) => Ok(newline.get_ids()[..=last].to_vec()),
        None => Err(Error::bad_file("the tokenizer has no token for a newline")),
    }
}
