//! Models as [incr tsdb()] writes them, and as the LKB, ACE and PET read them.

use std::io::Write;

use crate::base::error::excerpt;
use crate::base::files::Lines;
use crate::tree::spelling::{unquote_lisp_symbol, without_package};
use crate::{Error, Result};

/// Tells realrank, and no other reader, that the forms are to be matched in any case.
const FOLDED_MARK: &str = ";;; realrank matches these word forms in any letter case";
const TYPES_OPTION: &str = "*feature-use-preterminal-types-p*";

/// What a line of a file says.
pub(super) enum Line {
    TrainingItems(u64),
    /// Whether preterminals are named by their entries rather than their types.
    ByEntry(bool),
    FoldsCase,
    /// A feature's name and its weight.
    Weight(String, f64),
}

/// What a file says before its features.
pub(super) struct Preamble {
    pub(super) training_items: u64,
    pub(super) by_entry: bool,
    pub(super) fold_case: bool,
}

/// Shows `visit` each line that matters to a score.
pub(super) fn read(lines: &mut Lines, mut visit: impl FnMut(Line) -> Result<()>) -> Result<()> {
    let (mut has_begun, mut has_ended) = (false, false);
    while let Some(line) = lines.next_line()? {
        let line = line.trim();
        let parsed = match line.as_bytes().first() {
            None | Some(b';') => Ok((line == FOLDED_MARK).then_some(Line::FoldsCase)),
            Some(b':') => {
                let keywords = line.to_ascii_lowercase();
                has_begun |= keywords.starts_with(":begin");
                has_ended = keywords.starts_with(":end");
                Ok(read_training_items(&keywords))
            }
            _ if !has_begun => Err(not_a_model()),
            Some(b'*') => Ok(read_option(&line.to_ascii_lowercase())),
            _ => read_feature(line),
        };
        match parsed {
            Ok(Some(parsed)) => visit(parsed).map_err(|error| lines.locate(error))?,
            Ok(None) => {}
            Err(error) => return Err(lines.locate(error)),
        }
    }
    match (has_begun, has_ended) {
        (false, _) => Err(lines.locate(not_a_model())),
        (_, false) => {
            Err(lines.locate(Error::syntax("the file is cut short: `:end :model.` is missing")))
        }
        _ => Ok(()),
    }
}

/// `:begin :model 1683.`
fn read_training_items(line: &str) -> Option<Line> {
    let (_, count) = line.split_once(":model")?;
    count.trim_matches([' ', '\t', '.']).parse().ok().map(Line::TrainingItems)
}

/// `*feature-use-preterminal-types-p* := yes.` The features themselves show the other options.
fn read_option(line: &str) -> Option<Line> {
    let value = line.strip_prefix(TYPES_OPTION)?.trim_matches([' ', '\t', ':', '=', '.']);
    Some(Line::ByEntry(matches!(value, "no" | "nil" | "0")))
}

fn not_a_model() -> Error {
    Error::syntax("not a model: expected a realrank model file, or a .mem file's `:begin :model`")
}

/// `(7) [1 (0) a b] 0.5 {1 1 1 1} [0 1]`, or `[1 a b] 0.5` from before September 2006.
/// `None` for a line that adds nothing to a score.
fn read_feature(line: &str) -> Result<Option<Line>> {
    let expected = |what: &str| Error::syntax(format!("expected {what} in {:?}", excerpt(line)));
    let (_, rest) = line.split_once('[').ok_or_else(|| expected("a feature in square brackets"))?;
    let rest = rest.trim_start();
    let (kind, rest) = rest.split_at(rest.find([' ', '\t', '(']).unwrap_or(0));
    kind.parse::<i32>().map_err(|_| expected("a number as the feature's type"))?;
    let (parameters, mut rest) = match rest.trim_start().strip_prefix('(') {
        Some(rest) => rest.split_once(')').ok_or_else(|| expected("`)` after the parameters"))?,
        None => ("0", rest),
    };
    let parameters: Vec<&str> = parameters.split_whitespace().collect();
    let mut name = format!("{kind} ({})", parameters.join(" "));
    let after = loop {
        rest = rest.trim_start_matches([' ', '\t']);
        if let Some(after) = rest.strip_prefix(']') {
            break after;
        }
        let symbol;
        (symbol, rest) = split_symbol(rest).ok_or_else(|| expected("`]` after the feature"))?;
        name.push(' ');
        match symbol.starts_with('"') {
            true => name.push_str(symbol),
            false => name.push_str(&unquote_lisp_symbol(symbol)),
        }
    };
    let weight = after.split_whitespace().next().unwrap_or_default().to_ascii_lowercase();
    // Type -1 is the trainer's bookkeeping, and a feature cache has `null` for no weight.
    if kind == "-1" || weight == "null" {
        return Ok(None);
    }
    let weight =
        weight.replace(['d', 'f'], "e").parse().ok().filter(|weight: &f64| weight.is_finite());
    let weight = weight.ok_or_else(|| expected("a finite weight after the feature"))?;
    Ok(Some(Line::Weight(name, weight)))
}

/// The Lisp symbol or string at the start of `text`, and what follows it.
fn split_symbol(text: &str) -> Option<(&str, &str)> {
    let is_string = text.starts_with('"');
    let mut in_bars = false;
    let mut characters = text.char_indices().skip(usize::from(is_string));
    loop {
        match characters.next()? {
            (_, '\\') => drop(characters.next()),
            (at, '"') if is_string => return Some(text.split_at(at + 1)),
            (at, '|') => in_bars = !in_bars && without_package(&text.as_bytes()[..at]).is_empty(),
            (at, ' ' | '\t' | ']') if !is_string && !in_bars => return Some(text.split_at(at)),
            _ => {}
        }
    }
}

/// Writes a file in the layout that both the LKB and ACE insist on: indices without gaps, counts
/// in braces and a final range. `options` are the `*feature-…*` switches, and each feature is its
/// symbols with its weight.
pub(super) fn write<'a>(
    out: &mut dyn Write,
    preamble: &Preamble,
    options: &[(&str, String)],
    features: impl ExactSizeIterator<Item = (Vec<&'a str>, f64)>,
) -> Result<()> {
    if preamble.fold_case {
        writeln!(out, "{FOLDED_MARK}\n")?;
    }
    writeln!(out, ":begin :model {}.\n", preamble.training_items)?;
    writeln!(out, "{TYPES_OPTION} := {}.\n", if preamble.by_entry { "no" } else { "yes" })?;
    for (option, value) in options {
        writeln!(out, "*feature-{option}* := {value}.\n")?;
    }
    writeln!(out, ":begin :features {}.\n", features.len())?;
    for (index, (symbols, weight)) in features.enumerate() {
        let (head, symbols) = symbols.split_first().unwrap_or((&"", &[]));
        let symbols: String =
            symbols.iter().map(|symbol| format!(" {}", for_lisp(symbol))).collect();
        // Lisp refuses to read a single float that underflows.
        let weight = if weight.abs() < f64::from(f32::MIN_POSITIVE) { 0.0 } else { weight };
        writeln!(out, "({index}) [{head}{symbols}] {weight:?} {{0 0 0 0}} [0 1]")?;
    }
    Ok(writeln!(out, "\n:end :features.\n\n:end :model.")?)
}

/// Escapes what Lisp's reader would take for syntax, or run as code.
fn for_lisp(symbol: &str) -> String {
    if symbol.starts_with('"') {
        return symbol.to_owned();
    }
    let mut escaped = String::new();
    for (at, character) in symbol.char_indices() {
        if "()[]{}\"';,`|\\:".contains(character) || (at == 0 && matches!(character, '#' | '.')) {
            escaped.push('\\');
        }
        escaped.push(character);
    }
    escaped
}
