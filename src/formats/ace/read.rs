//! Turns ACE's answers into items, with what its messages said of each.

use super::empty_lines::{Found, without_last_doubtful};
use super::lines::{Answer, mixed_up};
use super::messages::OutputLines;
use super::text::TextReader;
use super::tsdb::{self, TsdbReader};
use crate::Result;
use crate::base::files::Lines;
use crate::base::limits::MAX_ITEM_BYTES;
use crate::data::Item;
use crate::formats::limits::{check_item_bytes, check_texts};
use crate::formats::{Warnings, search_limit};

/// An item for each input that ACE answered, with results or without, numbered from 1.
/// One that is nothing but an empty line has no `line`. ACE's standard error may be merged in.
pub fn read_items(lines: Lines, warnings: Warnings) -> impl Iterator<Item = Result<Item>> + Send {
    let output = OutputLines::new(lines.with_max_bytes(MAX_ITEM_BYTES));
    let mut reader = Reader {
        output,
        text: TextReader::default(),
        tsdb: None,
        count: 0,
        notes_each_input: false,
        warnings,
    };
    without_last_doubtful(move || reader.next_item())
}

struct Reader {
    output: OutputLines,
    text: TextReader,
    /// Present from the first line of pairs on.
    tsdb: Option<TsdbReader>,
    count: u64,
    /// Whether ACE closes each input with a message here, so that a bare empty line is none.
    notes_each_input: bool,
    warnings: Warnings,
}

impl Reader {
    fn next_item(&mut self) -> Result<Option<Found>> {
        let mut item = self.empty_item(self.count + 1);
        let answer = self.next_answer(&mut item.line);
        let answer = answer.map_err(|error| self.output.lines.locate(error).in_item(&item.id))?;
        let notes = self.output.take_notes();
        if let Some(line) = notes.doubtful_line.filter(|_| self.output.is_merged) {
            let error = mixed_up("a message may have broken into this line");
            return Err(item.locate(error.at_line(line)));
        }
        if let Some(report) = notes.limit {
            search_limit::mark(&mut item, &report, &self.warnings);
        }
        let Some(candidates) = answer else { return Ok(None) };
        self.count += 1;
        item.candidates = candidates;
        if notes.exist || !item.candidates.is_empty() {
            item.line.get_or_insert(self.output.lines.number());
        }
        self.notes_each_input |= notes.close_input;
        if item.line.is_none() && self.notes_each_input {
            return Ok(Some(Found::Doubtful));
        }
        check_texts(&item).map_err(|error| item.locate(error))?;
        Ok(Some(Found::Item(Box::new(item))))
    }

    fn empty_item(&self, number: u64) -> Item {
        Item { id: number.into(), file: Some(self.output.lines.path().clone()), ..Item::default() }
    }

    fn next_answer(&mut self, first_line: &mut Option<u64>) -> Result<Answer> {
        let mut bytes = 0;
        while let Some(line) = self.output.next_line()? {
            bytes += line.len();
            check_item_bytes(bytes)?;
            if !line.is_empty() {
                first_line.get_or_insert(self.output.lines.number());
            }
            if let Some(answer) = self.read_line(&line)? {
                return Ok(Some(answer));
            }
        }
        if let Some(tsdb) = &mut self.tsdb {
            return tsdb.end_of_output();
        }
        let answer = self.text.end_of_output(&self.output)?;
        if answer.is_some() {
            let message = "the output ends without the empty line that closes an input's results, \
                           so it may be cut off";
            self.warnings.about_item(&self.empty_item(self.count + 1), message);
        }
        Ok(answer)
    }

    fn read_line(&mut self, line: &str) -> Result<Answer> {
        if tsdb::starts_with_pair(line) {
            self.tsdb.get_or_insert_with(|| TsdbReader::new(self.text.take_input()));
        }
        let Some(tsdb) = &mut self.tsdb else { return self.text.read(line, &self.output) };
        // Between pairs, whatever a message broke into is skipped whole.
        self.output.notes.doubtful_line = None;
        let answer = tsdb.read(line)?;
        if let Some(report) = tsdb.take_error().filter(|it| search_limit::is_reported_by(it)) {
            if answer.is_none() && tsdb.has_answered() {
                // The item has gone, so only the warning is left.
                search_limit::mark(&mut self.empty_item(self.count), &report, &self.warnings);
            } else {
                self.output.notes.limit = Some(report);
            }
        }
        Ok(answer)
    }
}
