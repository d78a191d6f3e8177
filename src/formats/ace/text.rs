//! ACE's plain output: a block of results for each input, ended by an empty line.

use std::mem;

use super::lines::{Answer, announced_input, cut_off, forest_output, mixed_up};
use super::messages::OutputLines;
use crate::base::error::excerpt;
use crate::data::{ItemCandidate, ItemStructure};
use crate::formats::limits::{check_candidate_count, check_item_bytes, check_text_bytes};
use crate::tree::udf;
use crate::{Error, Result};

#[derive(Default)]
pub(super) struct TextReader {
    candidates: Vec<ItemCandidate>,
    /// Present inside a block of the parser's.
    parse: Option<Parse>,
    /// The parser ends a block with two empty lines. After the generator's, one more is a failure.
    follows_parse: bool,
    /// Whether the generator prints trees, as far as its last block shows.
    shows_trees: bool,
    /// Open square brackets of a realisation's MRS, which may span lines.
    mrs_depth: isize,
}

#[derive(Default)]
struct Parse {
    input: Option<String>,
    /// Whether the input was announced as one with readings.
    has_readings: bool,
    /// The MRS so far of a reading whose derivation has not come yet.
    mrs: String,
    /// Whether a line in the block, or just before it, was passed over.
    has_other_lines: bool,
}

impl TextReader {
    /// Takes the line that `output` just gave, and gives an input's results if it is their last.
    pub(super) fn read(&mut self, line: &str, output: &OutputLines) -> Result<Answer> {
        if line.is_empty() {
            let failed = self.is_idle() && !self.follows_parse;
            return if failed { Ok(Some(Vec::new())) } else { self.end_block(output) };
        }
        if starts_forest(line) {
            return Err(forest_output("-O"));
        }
        // The generator ends its blocks, so lines that run into the parser's are messages.
        if let Some(input) = announced_input(line) {
            let earlier = if self.parse.is_some() { self.end_block(output)? } else { None };
            self.parse = Some(Parse {
                input: Some(input),
                has_readings: line.starts_with("SENT:"),
                has_other_lines: !self.candidates.is_empty(),
                mrs: String::new(),
            });
            self.candidates.clear();
            return Ok(earlier);
        }
        // Under `-q` no line announces the input.
        if self.parse.is_none() && self.mrs_depth <= 0 && starts_reading(line) {
            self.candidates.clear();
            self.parse = Some(Parse::default());
        }
        match &mut self.parse {
            Some(parse) => {
                self.candidates.extend(parse.read(line)?);
                // Each reading has a copy of the input.
                check_item_bytes(
                    self.candidates.len() * parse.input.as_ref().map_or(0, String::len),
                )?;
            }
            None => self.read_realisation(line, output.last_message.as_deref())?,
        }
        check_candidate_count(self.candidates.len()).map(|()| None)
    }

    /// The results that the end of the stream left without their empty line.
    pub(super) fn end_of_output(&mut self, output: &OutputLines) -> Result<Answer> {
        let is_cut = match (&self.parse, self.candidates.last()) {
            (Some(parse), last) => {
                parse.awaits_derivation() || parse.has_readings && last.is_none()
            }
            (None, Some(last)) if last.structure.is_none() => {
                self.shows_trees || self.has_trees() || !output.lines.has_line_feed()
            }
            (None, _) => self.mrs_depth > 0,
        };
        if is_cut { Err(cut_off()) } else { self.end_block(output) }
    }

    pub(super) fn take_input(&mut self) -> Option<String> {
        self.parse.take()?.input
    }

    fn is_idle(&self) -> bool {
        self.parse.is_none() && self.candidates.is_empty()
    }

    fn has_trees(&self) -> bool {
        self.candidates.iter().any(|candidate| candidate.structure.is_some())
    }

    fn end_block(&mut self, output: &OutputLines) -> Result<Answer> {
        if self.is_idle() {
            return Ok(None);
        }
        match self.parse.take() {
            Some(parse) if parse.awaits_derivation() => {
                let remedy = "run the ACE parser without -T";
                return Err(Error::syntax("a reading has no derivation").with_remedy(remedy));
            }
            // Sentences that only start as the parser's lines do would be lost.
            Some(Parse { has_readings, has_other_lines, .. })
                if (has_readings || has_other_lines)
                    && self.candidates.is_empty()
                    && !output.is_merged =>
            {
                return Err(Error::syntax(
                    "these lines look like the parser's, but hold no reading",
                ));
            }
            Some(_) => self.follows_parse = true,
            // Between the parser's blocks, lines without a tree are messages.
            None if self.follows_parse && output.is_merged && !self.has_trees() => {
                self.candidates.clear();
                return Ok(None);
            }
            None => self.drop_messages(output.notes.realisations)?,
        }
        self.mrs_depth = 0;
        Ok(Some(mem::take(&mut self.candidates)))
    }

    /// Some messages have no marker, and so look like sentences. Trees tell them apart, and the
    /// `count` of sentences that ACE announced at least shows whether there are any.
    fn drop_messages(&mut self, count: Option<usize>) -> Result<()> {
        self.follows_parse = false;
        let first_tree = self.candidates.iter().position(|candidate| candidate.structure.is_some());
        match (first_tree, count) {
            (Some(first), _) => {
                self.shows_trees = true;
                self.candidates.drain(..first);
                if let Some(stray) = self.candidates.iter().find(|one| one.structure.is_none()) {
                    let line = excerpt(stray.string.as_deref().unwrap_or_default());
                    return Err(mixed_up(&format!(
                        "the line {line:?} has no DTREE, as the others do"
                    )));
                }
            }
            (None, Some(0)) => self.candidates.clear(),
            (None, Some(count)) if self.candidates.len() > count => {
                let lines = self.candidates.len();
                return Err(mixed_up(&format!(
                    "ACE counts {count} sentences, but {lines} lines look like one"
                )));
            }
            (None, _) => self.shows_trees = false,
        }
        Ok(())
    }

    fn read_realisation(&mut self, line: &str, message_before: Option<&str>) -> Result<()> {
        let sentence =
            |text: &str| ItemCandidate { string: Some(text.into()), ..Default::default() };
        if self.mrs_depth > 0 || line.starts_with("MRS =") {
            // A predicate's name may have a bracket of its own, but only the last list ends so.
            let is_last = line.ends_with("> ]");
            self.mrs_depth = if is_last { 0 } else { self.mrs_depth + depth(line, b'[', b']') };
        } else if let Some(tree) = line.strip_prefix("DTREE =") {
            let mut candidate = match self.candidates.pop_if(|last| last.structure.is_none()) {
                Some(candidate) => candidate,
                // So the line that looked like a message was the sentence.
                None => message_before
                    .map(sentence)
                    .ok_or_else(|| Error::syntax("the DTREE line has no sentence before it"))?,
            };
            candidate.structure = Some(derivation(tree)?);
            self.candidates.push(candidate);
        } else {
            self.candidates.push(sentence(line));
        }
        Ok(())
    }
}

fn starts_reading(line: &str) -> bool {
    ["probability = ", "[ LTOP:", "[ TOP:"].iter().any(|start| line.starts_with(start))
}

/// A root's id, span, edge and name, or a token's id, span, use and feature structure.
fn starts_forest(line: &str) -> bool {
    let Some((kind @ ("root" | "token"), rest)) = line.split_once(' ') else { return false };
    let mut fields = rest.splitn(5, ' ');
    fields.by_ref().take(4).all(|field| field.parse::<u32>().is_ok())
        && fields.next().is_some_and(|last| last.contains(" [ ") == (kind == "token"))
}

impl Parse {
    /// A reading is `MRS ; derivation`, and the MRS may span lines.
    fn read(&mut self, line: &str) -> Result<Option<ItemCandidate>> {
        let reading = line.match_indices(';').find_map(|(at, _)| {
            let (mrs, tree) = (line[..at].trim_end(), line[at + 1..].trim_start());
            ((mrs.is_empty() || mrs.ends_with(']')) && tree.starts_with('(')).then_some((mrs, tree))
        });
        let Some((end_of_mrs, tree)) = reading else {
            if self.awaits_derivation() || line.contains('[') {
                self.mrs.extend([line, " "]);
            }
            self.has_other_lines = true;
            return Ok(None);
        };
        // With both streams merged, a message without a marker may have come before it.
        if starts_reading(end_of_mrs) {
            self.mrs.clear();
        }
        let mrs = Some(mem::take(&mut self.mrs) + end_of_mrs).filter(|mrs| !mrs.is_empty());
        let (string, structure) = (self.input.clone(), Some(derivation(tree)?));
        Ok(Some(ItemCandidate { string, structure, mrs, ..ItemCandidate::default() }))
    }

    fn awaits_derivation(&self) -> bool {
        !self.mrs.is_empty()
    }
}

fn derivation(text: &str) -> Result<ItemStructure> {
    let text = text.trim();
    check_text_bytes(text.len())?;
    if text.starts_with("(\"") {
        let remedy = "run ACE without --report-labels";
        return Err(Error::syntax("a tree of labels stands for the derivation").with_remedy(remedy));
    }
    // Counting is quick, but a bracket or quote in an entry's name upsets it.
    if text.is_empty() || depth(text, b'(', b')') > 0 && udf::outline(text).is_err() {
        return Err(cut_off());
    }
    Ok(ItemStructure::derivation(text.to_owned()))
}

/// The brackets that `text` opens and does not close, outside strings.
fn depth(text: &str, open: u8, close: u8) -> isize {
    let (mut depth, mut in_string) = (0, false);
    let mut bytes = text.bytes();
    while let Some(byte) = bytes.next() {
        match byte {
            b'\\' => drop(bytes.next()),
            b'"' => in_string = !in_string,
            _ if !in_string => depth += isize::from(byte == open) - isize::from(byte == close),
            _ => {}
        }
    }
    depth
}
