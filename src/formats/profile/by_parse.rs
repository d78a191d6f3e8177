//! The large tables, a parse at a time.
//!
//! A first pass counts each parse's rows, so that the second can hand a parse over as soon as it
//! is whole, in whatever order the rows come.

use std::collections::HashMap;

use super::table::{Database, Row, Rows};
use crate::{Error, Result};

pub(super) struct RowsByParse<Value> {
    table: &'static str,
    rows: Rows,
    parse_column: usize,
    counts: HashMap<i64, usize>,
    waiting: HashMap<i64, Vec<Value>>,
}

impl<Value> RowsByParse<Value> {
    /// `check_count` refuses too many rows for one of the `parses`.
    pub(super) fn open(
        database: &Database,
        table: &'static str,
        parses: &[i64],
        check_count: fn(usize) -> Result<()>,
    ) -> Result<Self> {
        let mut counts: HashMap<_, _> = parses.iter().map(|&parse| (parse, 0)).collect();
        database.each_row(table, ["parse-id"], |[parse]| {
            let unknown = || Error::syntax(format!("parse-id {parse} is not in the table `parse`"));
            let count = counts.get_mut(&parse).ok_or_else(unknown)?;
            *count += 1;
            check_count(*count)
        })?;
        let (parse_column, rows) = (database.column(table, "parse-id")?, database.rows(table)?);
        Ok(Self { table, rows, parse_column, counts, waiting: HashMap::new() })
    }

    /// What `read` makes of each row of `parse`. It is also given the row's own parse.
    pub(super) fn take(
        &mut self,
        parse: i64,
        read: impl Fn(i64, &Row) -> Result<Value>,
    ) -> Result<Vec<Value>> {
        while self.waiting.get(&parse).map_or(0, Vec::len) < self.counts[&parse] {
            let row = self.rows.next(|row| {
                let owner = row.integer(self.parse_column)?;
                Ok((owner, read(owner, row)?))
            })?;
            let table = self.table;
            let changed =
                || Error::mismatch(format!("the table `{table}` changed while it was being read"));
            let (owner, value) = row.ok_or_else(changed)?;
            self.waiting.entry(owner).or_default().push(value);
        }
        Ok(self.waiting.remove(&parse).unwrap_or_default())
    }
}
