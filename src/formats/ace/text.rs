//! ACE's plain output: a block of results for each input, ended by an empty line.

use std::mem;

use super::{announced_input, cut_off};
use crate::data::{
    ItemCandidate, ItemStructure, check_candidate_count, check_item_bytes, check_text_bytes,
};
use crate::{Error, Result};

#[derive(Default)]
pub(super) struct TextReader {
    candidates: Vec<ItemCandidate>,
    /// Present inside a block of the parser's.
    parse: Option<Parse>,
    /// The parser ends a block with two empty lines. After the generator's, one more is a failure.
    follows_parse: bool,
    /// Open square brackets of a realisation's MRS, which may span lines.
    mrs_depth: isize,
}

#[derive(Default)]
struct Parse {
    input: Option<String>,
    /// Whether a reading has begun whose derivation has not come yet.
    awaits_derivation: bool,
}

type Answer = Option<Vec<ItemCandidate>>;

impl TextReader {
    /// Takes a line, and gives an input's results if it is their last.
    pub(super) fn read(&mut self, line: &str, message_before: Option<&str>) -> Result<Answer> {
        if line.is_empty() {
            let failed = self.is_idle() && !self.follows_parse;
            return if failed { Ok(Some(Vec::new())) } else { self.end_block() };
        }
        if let Some(input) = announced_input(line) {
            let earlier = self.end_block()?;
            self.parse = Some(Parse { input: Some(input), ..Parse::default() });
            return Ok(earlier);
        }
        // Under `-q` no line announces the input.
        if self.is_idle() && starts_reading(line) {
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
            None => self.read_realisation(line, message_before)?,
        }
        check_candidate_count(self.candidates.len()).map(|()| None)
    }

    /// The results that the end of the stream left without their empty line.
    pub(super) fn finish(&mut self) -> Result<Answer> {
        let has_tree = |candidate: &ItemCandidate| candidate.structure.is_some();
        let lacks_last_tree = self.candidates.first().is_some_and(has_tree)
            && !self.candidates.last().is_some_and(has_tree);
        let awaits_reading = self.parse.as_ref().is_some_and(|parse| parse.awaits_derivation);
        if lacks_last_tree || awaits_reading {
            return Err(cut_off());
        }
        self.end_block()
    }

    pub(super) fn take_input(&mut self) -> Option<String> {
        self.parse.take()?.input
    }

    fn is_idle(&self) -> bool {
        self.parse.is_none() && self.candidates.is_empty()
    }

    fn end_block(&mut self) -> Result<Answer> {
        if self.is_idle() {
            return Ok(None);
        }
        let parse = self.parse.take();
        self.follows_parse = parse.is_some();
        self.mrs_depth = 0;
        if parse.is_some_and(|parse| parse.awaits_derivation) {
            let remedy = "run the ACE parser without -T";
            return Err(Error::syntax("a reading has no derivation").with_remedy(remedy));
        }
        Ok(Some(mem::take(&mut self.candidates)))
    }

    fn read_realisation(&mut self, line: &str, message_before: Option<&str>) -> Result<()> {
        let sentence =
            |text: &str| ItemCandidate { string: Some(text.into()), ..Default::default() };
        if self.mrs_depth > 0 || line.starts_with("MRS =") {
            self.mrs_depth += depth(line, b'[', b']');
        } else if let Some(tree) = line.strip_prefix("DTREE =") {
            let mut candidate = match self.candidates.pop_if(|last| last.structure.is_none()) {
                Some(candidate) => candidate,
                // So the line that looked like a message was the sentence.
                None => message_before
                    .map(sentence)
                    .ok_or_else(|| Error::syntax("the DTREE line has no sentence before it"))?,
            };
            candidate.structure = Some(ItemStructure::derivation(derivation(tree)?));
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

impl Parse {
    /// A reading is `MRS ; derivation`, and the MRS may span lines.
    fn read(&mut self, line: &str) -> Result<Option<ItemCandidate>> {
        let tree = line.match_indices(';').find_map(|(at, _)| {
            let (mrs, tree) = (line[..at].trim_end(), line[at + 1..].trim_start());
            ((mrs.is_empty() || mrs.ends_with(']')) && tree.starts_with('(')).then_some(tree)
        });
        let Some(tree) = tree else {
            self.awaits_derivation |= line.contains('[');
            return Ok(None);
        };
        self.awaits_derivation = false;
        let (string, structure) =
            (self.input.clone(), Some(ItemStructure::derivation(derivation(tree)?)));
        Ok(Some(ItemCandidate { string, structure, ..ItemCandidate::default() }))
    }
}

fn derivation(text: &str) -> Result<String> {
    let text = text.trim();
    check_text_bytes(text.len())?;
    if text.starts_with("(\"") {
        let remedy = "run ACE without --report-labels";
        return Err(Error::syntax("a tree of labels stands for the derivation").with_remedy(remedy));
    }
    if text.is_empty() || depth(text, b'(', b')') > 0 {
        return Err(cut_off());
    }
    Ok(text.to_owned())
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
