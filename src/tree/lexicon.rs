//! Lexicons: the lexical type of each lexical entry, from a table or from a grammar's TDL.

use std::collections::{BTreeMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};

use super::spelling::Matching;
use super::tdl::{self, Statement};
use crate::base::error::excerpt;
use crate::base::files::{self, Encoding};
use crate::{Error, ErrorKind, Result};

/// Maps each entry, in lower case, to its type. A later definition replaces an earlier one.
///
/// Each path is a table, a TDL lexicon, or a grammar's top file, of which only the
/// blocks of lexical entries are read, with the files that they include.
pub fn read(paths: &[PathBuf], encoding: Encoding) -> Result<BTreeMap<String, String>> {
    let mut types = BTreeMap::new();
    for path in paths {
        let text = files::read_text_encoded(path, encoding)?;
        let entries =
            if is_tdl(path, &text) { read_tdl(path, &text, encoding) } else { parse_table(&text) };
        let entries = entries.map_err(|error| error.in_file(path))?;
        if entries.is_empty() {
            return Err(Error::syntax("it defines no lexical entry").in_file(path));
        }
        types.extend(entries);
    }
    Ok(types)
}

type Entry = (String, String);

/// A type keeps its case, which ACE matches in an exported model.
fn entry(name: &str, lexical_type: &str) -> Entry {
    (Matching::NAMES.canonical_name(name).into_owned(), lexical_type.to_owned())
}

fn is_tdl(path: &Path, text: &str) -> bool {
    files::plain_extension(path).as_deref() == Some("tdl")
        || [":=", ":<", ":include"].iter().any(|sign| text.contains(sign))
}

/// The entries and types in the first two columns of a table.
pub fn parse_table(text: &str) -> Result<Vec<(String, String)>> {
    let (mut entries, mut has_further_column, mut first_gap) = (Vec::new(), false, None);
    for (line, number) in text.lines().zip(1..) {
        if line.trim_start().starts_with(['#', ';']) {
            continue;
        }
        // No TDL name holds any of these, so a spreadsheet's separators and quotes are safe.
        let cells = line.split(|c: char| c.is_whitespace() || matches!(c, ',' | ';' | '"'));
        let mut cells = cells.filter(|cell| !cell.is_empty());
        let Some(name) = cells.next() else { continue };
        let lexical_type = cells.next().ok_or_else(|| no_type(line, number))?;
        has_further_column |= cells.next().is_some();
        if first_gap.is_none() && has_empty_second_cell(line) {
            first_gap = Some((line, number));
        }
        entries.push(entry(name, lexical_type));
    }
    // Two columns may be lined up with several tabs. Among more, a later one would pass for the type.
    match first_gap.filter(|_| has_further_column) {
        Some((line, number)) => Err(no_type(line, number)),
        None => check_column_order(&entries).map(|()| entries),
    }
}

fn has_empty_second_cell(line: &str) -> bool {
    let second = line.trim_start().split(['\t', ',', ';']).nth(1);
    second.is_some_and(|cell| cell.trim_matches([' ', '"']).is_empty())
}

fn no_type(line: &str, number: u64) -> Error {
    let cause = format!("expected a lexical entry and its type, found {:?}", excerpt(line));
    Error::syntax(cause).at_line(number)
}

/// Each entry has one type, so there cannot be more types than entries.
fn check_column_order(entries: &[Entry]) -> Result<()> {
    let (names, types): (HashSet<_>, HashSet<_>) =
        entries.iter().map(|(name, lexical_type)| (name, lexical_type.to_lowercase())).unzip();
    let numbers = names.iter().filter(|name| name.bytes().all(|byte| byte.is_ascii_digit()));
    let cause = if types.len() > names.len() {
        format!("the table has {} types for {} entries", types.len(), names.len())
    } else if 2 * numbers.count() > names.len() {
        "the table's first column numbers its rows".to_owned()
    } else {
        return Ok(());
    };
    Err(Error::syntax(cause).with_remedy("put the entry first, and then its type"))
}

enum Part {
    Entry(Entry),
    File(PathBuf),
}

fn read_tdl(path: &Path, text: &str, encoding: Encoding) -> Result<Vec<Entry>> {
    let mut entries = Vec::new();
    let mut seen: HashSet<PathBuf> = fs::canonicalize(path).into_iter().collect();
    let mut open_files = vec![lexical_parts(path, text)?.into_iter()];
    while let Some(parts) = open_files.last_mut() {
        match parts.next() {
            None => drop(open_files.pop()),
            Some(Part::Entry(entry)) => entries.push(entry),
            Some(Part::File(included)) => {
                if seen.insert(fs::canonicalize(&included)?) {
                    let parts =
                        lexical_parts(&included, &files::read_text_encoded(&included, encoding)?);
                    open_files.push(parts.map_err(|error| error.in_file(&included))?.into_iter());
                }
            }
        }
    }
    Ok(entries)
}

/// What stands in a block of lexical entries, or in no block at all.
fn lexical_parts(path: &Path, text: &str) -> Result<Vec<Part>> {
    let mut parts = Vec::new();
    let mut blocks = Vec::new();
    for statement in tdl::statements(text)? {
        match statement {
            Statement::Begin { lexical } => blocks.push(lexical),
            Statement::End => drop(blocks.pop()),
            _ if blocks.last() == Some(&false) => {}
            Statement::Definition { name, supertype } => {
                parts.push(Part::Entry(entry(name, supertype)));
            }
            Statement::Include { name, line } => {
                parts.push(Part::File(included_file(path, name).map_err(|e| e.at_line(line))?));
            }
        }
    }
    Ok(parts)
}

fn included_file(including: &Path, name: &str) -> Result<PathBuf> {
    let folder = including.parent().unwrap_or(Path::new(""));
    let stem = name.strip_suffix(".tdl").unwrap_or(name);
    [".tdl", ".tdl.gz", ".tdl.xz", ".tdl.zst", ""]
        .iter()
        .map(|extension| folder.join(format!("{stem}{extension}")))
        .find(|path| path.is_file())
        .ok_or_else(|| {
            let missing = folder.join(format!("{}.tdl", excerpt(stem)));
            Error::new(
                ErrorKind::Io,
                format!("it includes {}, which is missing", missing.display()),
            )
        })
}
