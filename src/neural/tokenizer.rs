//! From text to the tokens that the network reads.

use std::path::Path;
use std::str::FromStr;

use tokenizers::models::bpe::BPE;
use tokenizers::{
    DecoderWrapper, Encoding, NormalizerWrapper, PostProcessorWrapper, PreTokenizerWrapper,
    TokenizerImpl,
};
use xxhash_rust::xxh3::xxh3_64;

use super::folder::{self, TOKENIZER_FILE};
use crate::{Error, Result};

pub(super) type Token = u32;

/// Longer text is refused without the cost of tokenizing it.
pub(super) const MAX_SENTENCE_BYTES: usize = 64 << 10;

pub(super) struct Tokenizer {
    rules: tokenizers::Tokenizer,
    /// How many tokens the network knows.
    pub(super) size: usize,
    pub(super) identity: u64,
}

impl Tokenizer {
    pub(super) fn read(folder: &Path, size: usize) -> Result<Self> {
        folder::read(folder, TOKENIZER_FILE, |text| {
            let mut rules = parse(text)?;
            rules.with_padding(None).with_truncation(None).map_err(Error::bad_file)?;
            // "<|endoftext|>" in a sentence is then spelled out like any other text.
            rules.set_encode_special_tokens(true);
            // Git changes line ends on Windows.
            Ok(Self { rules, size, identity: xxh3_64(text.trim().replace('\r', "").as_bytes()) })
        })
    }

    /// Those of the text alone.
    pub(super) fn tokens(&self, text: &str) -> Result<Vec<Token>> {
        Ok(self.encode(text, false)?.get_ids().to_vec())
    }

    /// With the tokens that the model has around every text.
    pub(super) fn framed(&self, text: &str) -> Result<Vec<Token>> {
        Ok(self.encode(text, true)?.get_ids().to_vec())
    }

    /// The tokens that the model has before every text.
    pub(super) fn start(&self) -> Result<Vec<Token>> {
        let framed = self.encode("a", true)?;
        let count = framed.get_special_tokens_mask().iter().take_while(|&&it| it == 1).count();
        Ok(framed.get_ids()[..count].to_vec())
    }

    /// The tokens that `text` has after `before`, or `None` if a token spans the two.
    pub(super) fn after(&self, before: &Prefix, text: &str) -> Result<Option<Vec<Token>>> {
        let both = self.encode(&[&before.text, text].concat(), false)?;
        Ok(both.get_ids().strip_prefix(&before.tokens[..]).map(<[_]>::to_vec))
    }

    pub(super) fn prefix(&self, text: &str) -> Result<Prefix> {
        Ok(Prefix { text: text.to_owned(), tokens: self.tokens(text)? })
    }

    /// Fails unless `tokenize` makes of `sentence` at most `room` tokens, which the network knows.
    pub(super) fn sentence(
        &self,
        sentence: &str,
        room: usize,
        tokenize: impl FnOnce() -> Result<Vec<Token>>,
    ) -> Result<Vec<Token>> {
        if sentence.len() > MAX_SENTENCE_BYTES {
            return Err(Error::limit(format!(
                "the sentence has {} bytes, but a neural model takes at most {MAX_SENTENCE_BYTES}",
                sentence.len()
            )));
        }
        let tokens = tokenize()?;
        if tokens.len() > room {
            return Err(Error::limit(format!(
                "the sentence has {} tokens, but the neural model's window has room for {room}",
                tokens.len()
            )));
        }
        self.checked(tokens)
    }

    pub(super) fn checked(&self, tokens: Vec<Token>) -> Result<Vec<Token>> {
        match tokens.iter().find(|&&token| token as usize >= self.size) {
            Some(token) => Err(Error::mismatch(format!(
                "{TOKENIZER_FILE} gives token {token}, but the neural model knows only {} tokens",
                self.size
            ))),
            None => Ok(tokens),
        }
    }

    fn encode(&self, text: &str, is_framed: bool) -> Result<Encoding> {
        self.rules.encode_fast(text, is_framed).map_err(|error| {
            Error::argument(format!("the neural model cannot tokenize the text: {error}"))
        })
    }
}

/// Text that other text follows. Many tokenizers treat the start of a text in a way of its own.
pub(super) struct Prefix {
    text: String,
    pub(super) tokens: Vec<Token>,
}

/// Most models have a byte-pair tokenizer, which parses much faster when its kind is known.
fn parse(text: &str) -> Result<tokenizers::Tokenizer> {
    type BytePairs = TokenizerImpl<
        BPE,
        NormalizerWrapper,
        PreTokenizerWrapper,
        PostProcessorWrapper,
        DecoderWrapper,
    >;
    let of_any_kind = |_| tokenizers::Tokenizer::from_str(text);
    BytePairs::from_str(text).map(Into::into).or_else(of_any_kind).map_err(Error::bad_file)
}
