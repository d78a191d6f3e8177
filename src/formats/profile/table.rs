//! A profile's schema, and the rows of its tables. Columns are found by name.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};

use crate::base::error::excerpt;
use crate::base::files::{self, Encoding, Lines};
use crate::base::guard;
use crate::{Error, ErrorKind, Result};

pub(super) struct Column {
    pub(super) name: String,
    pub(super) is_integer: bool,
}

/// A profile that is not virtual.
pub(super) struct Database {
    pub(super) folder: PathBuf,
    schema: HashMap<String, Vec<Column>>,
    encoding: Encoding,
}

impl Database {
    pub(super) fn open(folder: &Path, encoding: Encoding) -> Result<Self> {
        let relations = folder.join("relations");
        if !relations.is_file() {
            let cause = "the folder has no `relations` file, so it is not a profile";
            return Err(Error::new(ErrorKind::Io, cause).in_file(folder));
        }
        let schema = parse_schema(&files::read_text_encoded(&relations, encoding)?);
        let database = Self { folder: folder.to_owned(), schema, encoding };
        // The tables that are not read belong to the input too.
        for table in database.schema.keys() {
            guard::check_input(&database.file(table))?;
        }
        Ok(database)
    }

    pub(super) fn columns(&self, table: &str) -> Result<&[Column]> {
        let missing = || self.schema_error(format!("it does not describe the table `{table}`"));
        self.schema.get(table).map(Vec::as_slice).ok_or_else(missing)
    }

    pub(super) fn column(&self, table: &str, name: &str) -> Result<usize> {
        let found = self.columns(table)?.iter().position(|column| column.name == name);
        found.ok_or_else(|| self.schema_error(format!("`{table}` has no column `{name}`")))
    }

    fn schema_error(&self, cause: String) -> Error {
        Error::syntax(cause).in_file(self.folder.join("relations"))
    }

    /// The plain file or the gzipped one. Of both the newer counts, as in PyDelphin.
    pub(super) fn file(&self, table: &str) -> PathBuf {
        let [plain, packed] = self.spellings(table);
        let modified = |path| fs::metadata(path).and_then(|found| found.modified()).ok();
        if modified(&packed) > modified(&plain) { packed } else { plain }
    }

    pub(super) fn spellings(&self, table: &str) -> [PathBuf; 2] {
        [self.folder.join(table), self.folder.join(format!("{table}.gz"))]
    }

    pub(super) fn has(&self, table: &str) -> bool {
        self.file(table).exists()
    }

    pub(super) fn rows(&self, table: &str) -> Result<Rows> {
        let width = self.columns(table)?.len();
        Ok(Rows { lines: Lines::open_encoded(&self.file(table), self.encoding)?, width })
    }

    /// Visits the named integer columns of each row. A table without a file has no rows.
    pub(super) fn each_row<const N: usize>(
        &self,
        table: &str,
        names: [&str; N],
        mut visit: impl FnMut([i64; N]) -> Result<()>,
    ) -> Result<()> {
        if !self.has(table) {
            return Ok(());
        }
        let columns = names.iter().map(|name| self.column(table, name));
        let columns = columns.collect::<Result<Vec<_>>>()?;
        let mut rows = self.rows(table)?;
        let mut read = |row: &Row| {
            let mut values = [0; N];
            for (value, &column) in values.iter_mut().zip(&columns) {
                *value = row.integer(column)?;
            }
            visit(values)
        };
        while rows.next(&mut read)?.is_some() {}
        Ok(())
    }
}

fn parse_schema(text: &str) -> HashMap<String, Vec<Column>> {
    let mut tables: Vec<(String, Vec<Column>)> = Vec::new();
    for line in text.lines() {
        let line = line.split('#').next().unwrap_or_default().to_ascii_lowercase();
        let Some(word) = line.split_whitespace().next() else { continue };
        match (word.strip_suffix(':'), tables.last_mut()) {
            (Some(table), _) => tables.push((table.to_owned(), Vec::new())),
            (None, Some((_, columns))) => {
                let is_integer = line.contains(":integer");
                columns.push(Column { name: word.to_owned(), is_integer });
            }
            (None, None) => {}
        }
    }
    tables.into_iter().collect()
}

pub(super) struct Rows {
    lines: Lines,
    width: usize,
}

impl Rows {
    /// Passes the next row to `read`, and adds the place to any error.
    pub(super) fn next<T>(&mut self, read: impl FnOnce(&Row) -> Result<T>) -> Result<Option<T>> {
        while let Some(line) = self.lines.next_line()? {
            if !line.trim_ascii().is_empty() {
                let value = Row::split(line, self.width).and_then(|row| read(&row));
                return value.map(Some).map_err(|error| self.lines.locate(error));
            }
        }
        Ok(None)
    }
}

pub(super) struct Row<'a>(Vec<&'a str>);

impl<'a> Row<'a> {
    fn split(line: &'a str, width: usize) -> Result<Self> {
        let fields: Vec<&str> = line.split('@').take(width + 1).collect();
        if fields.len() != width {
            let found = line.split('@').count();
            let cause = format!("the row has {found} fields, but `relations` lists {width}");
            return Err(Error::syntax(cause));
        }
        Ok(Self(fields))
    }

    /// An empty field is -1, the other spelling of "none".
    pub(super) fn integer(&self, column: usize) -> Result<i64> {
        match self.0[column].trim() {
            "" => Ok(-1),
            field => field.parse().map_err(|_| {
                let found = excerpt(field);
                Error::syntax(format!("field {} should be an integer: {found:?}", column + 1))
            }),
        }
    }

    /// The unescaped text, unless the field is blank.
    pub(super) fn text(&self, column: usize) -> Option<String> {
        Some(self.0[column]).filter(|field| !field.trim().is_empty()).map(unescape)
    }
}

/// Escapes that the format lacks, such as FFTB's `\t`, stay as they are.
fn unescape(mut field: &str) -> String {
    let mut text = String::with_capacity(field.len());
    while let Some((before, after)) = field.split_once('\\') {
        let (character, rest) = match after.as_bytes().first() {
            Some(b's') => ('@', &after[1..]),
            Some(b'n') => ('\n', &after[1..]),
            Some(b'\\') => ('\\', &after[1..]),
            _ => ('\\', after),
        };
        text.push_str(before);
        text.push(character);
        field = rest;
    }
    text + field
}
