//! A model as a plain list: on each line a weight and a feature's name. `#` starts a comment.

use std::io::Write;

use crate::base::error::excerpt;
use crate::base::files::Lines;
use crate::{Error, Result};

/// Starts the comment that holds, as JSON, what a list of weights cannot say.
const SETTINGS_MARK: &str = "# realrank settings:";

pub(crate) enum Line<'a> {
    Settings(&'a str),
    Weight(&'a str, f64),
}

pub(crate) fn read(lines: &mut Lines, mut found: impl FnMut(Line<'_>) -> Result<()>) -> Result<()> {
    while let Some(line) = lines.next_line()? {
        let line = line.trim_matches([' ', '\t']);
        let outcome = match line.strip_prefix(SETTINGS_MARK) {
            Some(settings) => found(Line::Settings(settings)),
            None if line.is_empty() || line.starts_with('#') => Ok(()),
            None => read_weight(line).and_then(&mut found),
        };
        outcome.map_err(|error| lines.locate(error))?;
    }
    Ok(())
}

fn read_weight(line: &str) -> Result<Line<'_>> {
    let (weight, name) = line.split_once([' ', '\t']).unwrap_or((line, ""));
    match weight.parse::<f64>() {
        Ok(weight) if weight.is_finite() && !name.is_empty() && !name.contains('\r') => {
            Ok(Line::Weight(name.trim_start(), weight))
        }
        _ => Err(Error::syntax(format!(
            "expected a weight such as -0.42 and then a feature's name, found {:?}",
            excerpt(line)
        ))),
    }
}

pub(crate) fn write<'a>(
    out: &mut dyn Write,
    settings: &str,
    features: impl Iterator<Item = (&'a str, f64)>,
) -> Result<()> {
    writeln!(out, "{SETTINGS_MARK} {settings}")?;
    for (name, weight) in features {
        writeln!(out, "{weight:?} {name}")?;
    }
    Ok(())
}
