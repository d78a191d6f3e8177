//! A profile as text.

use std::path::Path;

use super::members::members;
use super::table::{Database, Row};
use crate::Result;
use crate::base::files::Encoding;

/// The `i-wf` of a test item that the grammar should reject.
const UNGRAMMATICAL: i64 = 0;

/// Gives `take` the `i-id` and the sentence of each item, but for the ungrammatical ones.
pub(crate) fn read_sentences(
    profile: &Path,
    encoding: Encoding,
    mut take: impl FnMut(i64, String) -> Result<()>,
) -> Result<()> {
    for member in members(profile, encoding)? {
        let database = Database::open(&member, encoding)?;
        let column = |name| database.column("item", name);
        let (id, input, well_formed) = (column("i-id")?, column("i-input")?, column("i-wf").ok());
        let mut read = |row: &Row| {
            let well_formed = well_formed.map(|column| row.integer(column)).transpose()?;
            match row.text(input).filter(|_| well_formed != Some(UNGRAMMATICAL)) {
                Some(sentence) => take(row.integer(id)?, sentence),
                None => Ok(()),
            }
        };
        let mut rows = database.rows("item")?;
        while rows.next(&mut read)?.is_some() {}
    }
    Ok(())
}
