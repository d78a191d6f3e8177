//! What `fairseq-generate` and `fairseq-interactive` print: lines such as `H-7 -0.4 a house`, amid a
//! log. The first takes the sentences by length, so all are read before any is given out.

use std::collections::BTreeMap;
use std::f64::consts::LN_2;

use super::limits::{check_candidate_count, check_item_bytes, check_text_bytes};
use super::translations::{MAX_SKIPPED_IDS, are_tokenized, score, sentence};
use crate::base::error::excerpt;
use crate::base::files::Lines;
use crate::base::hash_text;
use crate::base::memory::Room;
use crate::data::{Item, ItemCandidate, rules_out};
use crate::{Error, Result};

/// The lines that have one id.
#[derive(Default)]
struct Sentence {
    first_line: u64,
    bytes: usize,
    source_hash: Option<u64>,
    target: Option<String>,
    hypotheses: Vec<ItemCandidate>,
    detokenized: Vec<ItemCandidate>,
}

/// An item for each id from 0, in their order. An id without lines gives one without candidates.
pub fn read_items(mut lines: Lines) -> Result<impl Iterator<Item = Result<Item>> + Send> {
    let mut sentences = read_sentences(&mut lines)?;
    let is_tokenized = are_tokenized(sentences.values().filter_map(|it| it.target.as_ref()));
    Ok((0..).map_while(move |id: u64| {
        let next = sentences.first_entry()?;
        let mut item = Item {
            id: id.into(),
            is_nbest: true,
            references_tokenized: is_tokenized,
            file: Some(lines.path().clone()),
            line: Some(next.get().first_line),
            ..Item::default()
        };
        let filled = match next.key() - id {
            0 => next.remove().fill(&mut item),
            1..=MAX_SKIPPED_IDS => Ok(()),
            _ => Err(Error::syntax(format!("expected sentence {id}, found {}", next.key()))),
        };
        Some(filled.map_err(|error| item.locate(error)).map(|()| item))
    }))
}

fn read_sentences(lines: &mut Lines) -> Result<BTreeMap<u64, Sentence>> {
    let (mut sentences, mut room) = (BTreeMap::new(), Room::default());
    let mut has_text = false;
    loop {
        let first_line = lines.number() + 1;
        let Some(line) = lines.next_line()? else { break };
        has_text |= !line.trim().is_empty();
        let Some((kind, id, text)) = split(line) else { continue };
        let sentence =
            sentences.entry(id).or_insert(Sentence { first_line, ..Sentence::default() });
        let added = room.take(size_of::<Sentence>() + text.len()).and(sentence.add(kind, text));
        added.map_err(|error| lines.locate(error.in_item(id)))?;
    }
    if has_text && sentences.values().all(|it| it.hypotheses.len() + it.detokenized.len() == 0) {
        return Err(Error::syntax(
            "no line is a hypothesis of fairseq's, such as `H-0 -0.4 a house`",
        )
        .in_file(lines.path()));
    }
    Ok(sentences)
}

/// The kind, id and text of a source, a target, a hypothesis or a detokenized one.
fn split(line: &str) -> Option<(&str, u64, &str)> {
    let (label, text) = first_field(line);
    let (kind, id) = label.split_once('-').filter(|(it, _)| ["S", "T", "H", "D"].contains(it))?;
    Some((kind, id.parse().ok()?, text))
}

fn first_field(text: &str) -> (&str, &str) {
    let text = text.trim();
    text.split_once(['\t', ' ']).unwrap_or((text, ""))
}

impl Sentence {
    fn add(&mut self, kind: &str, text: &str) -> Result<()> {
        self.bytes += text.len();
        check_text_bytes(text.len()).and(check_item_bytes(self.bytes))?;
        let candidates = match kind {
            "S" => return self.add_source(text),
            "T" => {
                self.target = Some(sentence(text.split_whitespace())).filter(|it| !it.is_empty());
                return Ok(());
            }
            "H" => &mut self.hypotheses,
            _ => &mut self.detokenized,
        };
        let (log2_score, words) = first_field(text);
        let log2_score = score(log2_score)?;
        let base = Some(if rules_out(log2_score) { log2_score } else { log2_score * LN_2 });
        candidates.push(ItemCandidate { base, ..sentence(words.split_whitespace()).into() });
        check_candidate_count(candidates.len())
    }

    /// Several runs on the same sentences may be joined, but not those on different ones.
    fn add_source(&mut self, text: &str) -> Result<()> {
        let hash = hash_text(text.as_bytes());
        if *self.source_hash.get_or_insert(hash) == hash {
            return Ok(());
        }
        let (found, line) = (excerpt(text), self.first_line);
        Err(Error::syntax(format!("the source {found:?} is not the one at line {line}"))
            .with_remedy("keep the output for each set of sentences in a file of its own"))
    }

    fn fill(self, item: &mut Item) -> Result<()> {
        item.references.extend(self.target);
        item.candidates = match (self.hypotheses.len(), self.detokenized.len()) {
            (_, 0) => self.hypotheses,
            (raw, detokenized) if raw == 0 || raw == detokenized => self.detokenized,
            (raw, detokenized) => {
                let cause = format!("it has {raw} H- lines and {detokenized} D- lines");
                return Err(Error::syntax(cause).with_remedy("check that the file is whole"));
            }
        };
        Ok(())
    }
}
