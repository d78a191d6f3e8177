//! The ARPA text format of back-off n-gram models, read as liberally as toolkits write it.

use std::io::Write;

use crate::base::error::excerpt;
use crate::base::files::Lines;
use crate::base::limits::MAX_ORDER;
use crate::{Error, Result};

/// No real logarithm comes near this, and sums of smaller ones cannot overflow.
const MAX_MAGNITUDE: f32 = 1e6;

/// One line of a section.
pub(crate) struct Entry<'a> {
    /// Finite, or minus infinity.
    pub log10_prob: f32,
    pub words: &'a [&'a str],
    /// Finite, or minus infinity. Zero if the line has none.
    pub log10_backoff: f32,
}

/// Hands every entry to `visit`, order by order, and returns the model's order.
pub(crate) fn read(lines: &mut Lines, mut visit: impl FnMut(Entry) -> Result<()>) -> Result<usize> {
    skip_preamble(lines)?;
    let mut reader = Reader::default();
    loop {
        let outcome = match lines.next_line_with_nuls()? {
            Some(line) => reader.line(line.trim_matches(is_blank), &mut visit),
            None => Err(Error::syntax("the file is cut short: it has no `\\end\\` line")),
        };
        if let Progress::Finished = outcome.map_err(|error| lines.locate(error))? {
            return Ok(reader.declared.len());
        }
    }
}

fn skip_preamble(lines: &mut Lines) -> Result<()> {
    let mut cause = "not an ARPA file or a realrank language model: it has no `\\data\\` line";
    while let Some(line) = lines.next_line()? {
        match line.trim() {
            line if line.eq_ignore_ascii_case("\\data\\") => return Ok(()),
            "iARPA" | "qARPA" => {
                cause = "this is one of IRSTLM's own formats; `compile-lm --text=yes` writes ARPA";
                break;
            }
            _ => {}
        }
    }
    Err(Error::syntax(cause).in_file(lines.path()))
}

enum Progress {
    Reading,
    Finished,
}

#[derive(Default)]
struct Reader {
    declared: Vec<u64>,
    /// The order of the current section, or 0 among the counts.
    section: usize,
    entries: u64,
}

impl Reader {
    fn line(&mut self, line: &str, visit: impl FnMut(Entry) -> Result<()>) -> Result<Progress> {
        if line.eq_ignore_ascii_case("\\end\\") {
            self.advance_to(self.declared.len() + 1)?;
            return Ok(Progress::Finished);
        } else if line.starts_with('\\') {
            self.advance_to(self.heading(line)?)?;
        } else if !line.is_empty() && self.section == 0 {
            self.count(line)?;
        } else if !line.is_empty() {
            self.entries += 1;
            entry(line, self.section, visit)?;
        }
        Ok(Progress::Reading)
    }

    fn count(&mut self, line: &str) -> Result<()> {
        let order = self.declared.len() + 1;
        let compact = line.replace(is_blank, "").to_ascii_lowercase();
        let count = compact.strip_prefix(&format!("ngram{order}=")).and_then(|n| n.parse().ok());
        let count = count.ok_or_else(|| unexpected(&format!("`ngram {order}=COUNT`"), line))?;
        if order > MAX_ORDER {
            return Err(Error::limit(format!("the order is above the limit of {MAX_ORDER}")));
        }
        self.declared.push(count);
        Ok(())
    }

    fn heading(&self, line: &str) -> Result<usize> {
        let lower = line[1..].to_ascii_lowercase();
        let order = lower.strip_suffix("-grams:").and_then(|order| order.parse().ok());
        let is_next = |order: &usize| (self.section + 1..=self.declared.len()).contains(order);
        order.filter(is_next).ok_or_else(|| match self.section {
            _ if self.declared.is_empty() => unexpected("`ngram 1=COUNT`", line),
            section if section == self.declared.len() => unexpected("`\\end\\`", line),
            section => unexpected(&format!("`\\{}-grams:`", section + 1), line),
        })
    }

    /// Closes the sections before `order`. One with no entries may lack its heading.
    fn advance_to(&mut self, order: usize) -> Result<()> {
        if self.declared.is_empty() {
            return Err(Error::syntax("no `ngram 1=COUNT` line follows `\\data\\`"));
        }
        for closed in self.section.max(1)..order {
            let (declared, found) = (self.declared[closed - 1], std::mem::take(&mut self.entries));
            if declared != found {
                return Err(Error::syntax(format!(
                    "the header says `ngram {closed}={declared}`, but that section has {found} entries"
                )));
            }
        }
        self.section = order;
        Ok(())
    }
}

/// Words can look like numbers, so only the count of fields tells whether there is a back-off.
fn entry(line: &str, order: usize, mut visit: impl FnMut(Entry) -> Result<()>) -> Result<()> {
    let mut fields = [""; MAX_ORDER + 3];
    let found = line.split(is_blank).filter(|field| !field.is_empty());
    let count = fields.iter_mut().zip(found).map(|(place, field)| *place = field).count();
    if count != order + 1 && count != order + 2 {
        let shape = format!("a log probability, a {order}-gram and perhaps a back-off weight");
        return Err(unexpected(&shape, line));
    }
    let log10_prob = number(fields[0])?;
    let log10_backoff = if count == order + 2 { number(fields[order + 1])? } else { 0.0 };
    visit(Entry { log10_prob, words: &fields[1..=order], log10_backoff })
}

fn number(field: &str) -> Result<f32> {
    // Some toolkits write the decimal mark of their locale. A logarithm has no thousands.
    match field.parse::<f32>().or_else(|_| field.replace(',', ".").parse()) {
        Ok(value) if value < -MAX_MAGNITUDE => Ok(f32::NEG_INFINITY),
        // Adding zero turns -0 into 0, so that equal models have equal bits.
        Ok(value) if value <= MAX_MAGNITUDE => Ok(value + 0.0),
        _ => Err(unexpected("a base-10 logarithm", field)),
    }
}

/// Other white space occurs as words.
fn is_blank(character: char) -> bool {
    matches!(character, ' ' | '\t' | '\r')
}

fn unexpected(expected: &str, found: &str) -> Error {
    Error::syntax(format!("expected {expected}, found `{}`", excerpt(found)))
}

/// Writes a file from top to bottom.
pub(crate) struct Writer<'a>(&'a mut dyn Write);

impl<'a> Writer<'a> {
    /// Starts a file with this many n-grams of each order.
    pub fn new(out: &'a mut dyn Write, counts: &[u64]) -> Result<Self> {
        writeln!(out, "\\data\\")?;
        for (order, count) in (1..).zip(counts) {
            writeln!(out, "ngram {order}={count}")?;
        }
        Ok(Self(out))
    }

    pub fn section(&mut self, order: usize) -> Result<()> {
        Ok(writeln!(self.0, "\n\\{order}-grams:")?)
    }

    /// Writes each number with the fewest digits that read back as the same bits.
    pub fn entry(&mut self, entry: Entry) -> Result<()> {
        write!(self.0, "{}\t{}", entry.log10_prob, entry.words.join(" "))?;
        if entry.log10_backoff != 0.0 {
            write!(self.0, "\t{}", entry.log10_backoff)?;
        }
        Ok(writeln!(self.0)?)
    }

    pub fn finish(self) -> Result<()> {
        Ok(writeln!(self.0, "\n\\end\\")?)
    }
}
