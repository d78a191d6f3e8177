//! A file of XLE's packed strings.

use crate::Result;
use crate::base::files::Lines;
use crate::base::limits::MAX_STRUCTURE_BYTES;
use crate::data::{Item, ItemCandidate, ItemId};
use crate::lfg::packed_string::{expand, too_long};

/// Reads one item for each packed string.
///
/// A string starts on a new line, and goes on while a brace is open or the next line is
/// indented further than its first.
pub fn read_items(lines: Lines) -> impl Iterator<Item = Result<Item>> + Send + 'static {
    let mut reader = Some(Reader { lines, ahead: None, count: 0 });
    std::iter::from_fn(move || {
        let item = reader.as_mut()?.next_item().transpose();
        reader.take_if(|_| !matches!(item, Some(Ok(_))));
        item
    })
}

struct Reader {
    lines: Lines,
    /// The line last read, if it belongs to the next item.
    ahead: Option<String>,
    count: u64,
}

impl Reader {
    fn next_item(&mut self) -> Result<Option<Item>> {
        let mut text = self.ahead.take().unwrap_or_default();
        while text.trim().is_empty() {
            let Some(line) = self.lines.next_line()? else { return Ok(None) };
            line.clone_into(&mut text);
        }
        self.count += 1;
        let mut item = Item {
            id: ItemId::Number(self.count.into()),
            file: Some(self.lines.path().clone()),
            line: Some(self.lines.number()),
            ..Item::default()
        };
        self.read_rest(&mut text).map_err(|error| item.locate(error))?;
        let strings = expand(&text).map_err(|error| item.locate(error))?.into_iter();
        item.candidates.extend(
            strings.map(|it| ItemCandidate { string: Some(it), ..ItemCandidate::default() }),
        );
        Ok(Some(item))
    }

    fn read_rest(&mut self, text: &mut String) -> Result<()> {
        let indent = |line: &str| line.len() - line.trim_start().len();
        let opened =
            |line: &str| line.matches('{').count() as i64 - line.matches('}').count() as i64;
        let (first_indent, mut depth) = (indent(text), opened(text));
        while let Some(line) = self.lines.next_line()? {
            if depth <= 0 && (line.trim().is_empty() || indent(line) <= first_indent) {
                self.ahead = Some(line.to_owned());
                break;
            }
            if text.len() + line.len() > MAX_STRUCTURE_BYTES {
                return Err(too_long().with_remedy("look for a `{` that is never closed"));
            }
            depth += opened(line);
            text.extend(["\n", line]);
        }
        Ok(())
    }
}
