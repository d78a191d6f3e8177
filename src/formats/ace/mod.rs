//! What the ACE generator and parser print, as text or under `--tsdb-stdout`.
//!
//! An item is handed over on the line that ends it, without looking ahead, so that a ranker at
//! the end of a pipe answers each input as it arrives.

mod messages;
mod text;
mod tsdb;

use std::io::BufRead;
use std::path::Path;

use self::messages::OutputLines;
use self::text::TextReader;
use self::tsdb::TsdbReader;
use crate::base::files::Lines;
use crate::base::limits::MAX_ITEM_BYTES;
use crate::data::{Item, ItemCandidate, check_item_bytes};
use crate::{Error, Result};

/// An item for each input that ACE answered, with results or without, numbered from 1.
/// Messages call the stream `path`. It may have ACE's standard error merged into it.
pub fn read_items(
    output: Box<dyn BufRead + Send>,
    path: &Path,
) -> impl Iterator<Item = Result<Item>> + Send + use<> {
    let lines = OutputLines::new(Lines::new(output, path).with_max_bytes(MAX_ITEM_BYTES));
    let mut reader = Reader { lines, text: TextReader::default(), tsdb: None, count: 0 };
    std::iter::from_fn(move || reader.next_item().transpose())
}

struct Reader {
    lines: OutputLines,
    text: TextReader,
    /// Present from the first line of pairs on.
    tsdb: Option<TsdbReader>,
    count: u64,
}

impl Reader {
    fn next_item(&mut self) -> Result<Option<Item>> {
        let mut item = Item { id: (self.count + 1).into(), ..Item::default() };
        let candidates = self.next_answer(&mut item.line);
        let candidates = candidates.map_err(|error| self.lines.locate(error).in_item(&item.id))?;
        let Some(candidates) = candidates else { return Ok(None) };
        self.count += 1;
        item.candidates = candidates;
        item.file = Some(self.lines.path());
        item.warning = self.lines.take_warning();
        item.check().map_err(|error| item.locate(error))?;
        Ok(Some(item))
    }

    fn next_answer(&mut self, first_line: &mut Option<u64>) -> Result<Option<Vec<ItemCandidate>>> {
        let mut bytes = 0;
        while let Some(line) = self.lines.next_line()? {
            bytes += line.len();
            check_item_bytes(bytes)?;
            if !line.is_empty() {
                first_line.get_or_insert(self.lines.number());
            }
            if tsdb::starts_with_pair(&line) {
                self.tsdb.get_or_insert_with(|| TsdbReader::new(self.text.take_input()));
            }
            let answer = match &mut self.tsdb {
                Some(tsdb) => tsdb.read(&line)?,
                None => self.text.read(&line, self.lines.last_message())?,
            };
            if answer.is_some() {
                return Ok(answer);
            }
        }
        match &mut self.tsdb {
            Some(tsdb) => tsdb.finish(),
            None => self.text.finish(),
        }
    }
}

/// The parser's input, if `line` announces it.
fn announced_input(line: &str) -> Option<String> {
    let input = line.strip_prefix("SENT:").or_else(|| line.strip_prefix("SKIP:"))?;
    Some(input.trim().to_owned())
}

/// Trims in place, since a line may be most of the memory that there is.
fn trimmed(mut text: String) -> String {
    text.truncate(text.trim_end().len());
    text.drain(..text.len() - text.trim_start().len());
    text
}

fn cut_off() -> Error {
    Error::syntax("ACE's output is cut off")
        .with_remedy("it may have been stopped by a time or memory limit")
}
