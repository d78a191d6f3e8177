//! A model as a plain list: on each line a weight and a feature's name.
//!
//! `#` starts a comment, at the start of a line or after a space and outside quotes. Where a name
//! has one in such a place, it is written `\#`.

use std::io::Write;

use crate::base::error::excerpt;
use crate::base::files::Lines;
use crate::{Error, Result};

/// Starts the comment that holds, as JSON, what a list of weights cannot say.
const SETTINGS_MARK: &str = "# realrank settings:";
const BLANKS: [char; 2] = [' ', '\t'];

pub(super) enum Line<'a> {
    Settings(&'a str),
    Weight(String, f64),
}

pub(super) fn read(lines: &mut Lines, mut visit: impl FnMut(Line<'_>) -> Result<()>) -> Result<()> {
    while let Some(line) = lines.next_line()? {
        let line = line.trim_matches(BLANKS);
        let outcome = match line.strip_prefix(SETTINGS_MARK) {
            Some(settings) => visit(Line::Settings(settings)),
            None if line.is_empty() || line.starts_with('#') => Ok(()),
            None => read_weight(line).and_then(&mut visit),
        };
        outcome.map_err(|error| lines.locate(error))?;
    }
    Ok(())
}

fn read_weight(line: &str) -> Result<Line<'_>> {
    let (weight, rest) = line.split_once(BLANKS).unwrap_or((line, ""));
    let name = without_comment(rest);
    match weight.parse::<f64>() {
        Ok(weight) if weight.is_finite() && !name.is_empty() && !name.contains('\r') => {
            Ok(Line::Weight(name, weight))
        }
        _ => Err(Error::syntax(format!(
            "expected a weight such as -0.42 and then a feature's name, found {:?}",
            excerpt(line)
        ))),
    }
}

fn without_comment(text: &str) -> String {
    let mut name = String::new();
    let mut copied = 0;
    for start in hash_marks(text) {
        name.push_str(&text[copied..start]);
        if text[start..].starts_with('#') {
            return name.trim_matches(BLANKS).to_owned();
        }
        copied = start + 1;
    }
    name.push_str(&text[copied..]);
    name.trim_matches(BLANKS).to_owned()
}

/// Where the words outside quotes start that open with `#`, perhaps after backslashes.
fn hash_marks(text: &str) -> Vec<usize> {
    let mut marks = Vec::new();
    let (mut in_quotes, mut starts_word) = (false, true);
    let mut characters = text.char_indices();
    while let Some((at, character)) = characters.next() {
        match character {
            '\\' if in_quotes => _ = characters.next(),
            '"' => in_quotes = !in_quotes && starts_word,
            _ if starts_word && text[at..].trim_start_matches('\\').starts_with('#') => {
                marks.push(at);
            }
            _ => {}
        }
        starts_word = !in_quotes && BLANKS.contains(&character);
    }
    marks
}

pub(super) fn write<'a>(
    out: &mut dyn Write,
    settings: &str,
    features: impl Iterator<Item = (&'a str, f64)>,
) -> Result<()> {
    writeln!(out, "{SETTINGS_MARK} {settings}")?;
    for (name, weight) in features {
        write!(out, "{weight:?} ")?;
        let mut written = 0;
        for start in hash_marks(name) {
            write!(out, "{}\\", &name[written..start])?;
            written = start;
        }
        writeln!(out, "{}", &name[written..])?;
    }
    Ok(())
}
