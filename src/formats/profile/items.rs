//! Joins `item`, `parse` and `result` into items.

use std::collections::{HashMap, HashSet};
use std::path::Path;
use std::sync::Arc;

use super::gold::gold_results;
use super::members::members;
use super::results::Results;
use super::table::{Database, Row};
use crate::base::files::Encoding;
use crate::data::{Item, ItemId, Meaning};
use crate::formats::limits::{check_item_bytes, check_texts};
use crate::formats::{Warnings, search_limit};
use crate::{Error, Result};

/// An item for each row of `parse`, in the order of the `item` table, named by its `i-id`.
/// A row of `item` that was never processed gives an item without candidates.
pub fn read_items(
    profile: &Path,
    encoding: Encoding,
    warnings: Warnings,
) -> Result<impl Iterator<Item = Result<Item>> + Send + use<>> {
    Ok(members(profile, encoding)?.into_iter().flat_map(move |member| {
        let (items, error) = match read_member(&member, encoding, warnings.clone()) {
            Ok(items) => (Some(items), None),
            Err(error) => (None, Some(Err(error))),
        };
        items.into_iter().flatten().chain(error)
    }))
}

/// A row of `item`, with its rows of `parse`.
struct Input {
    id: i64,
    sentence: Option<String>,
    parses: Vec<Parse>,
}

struct Parse {
    id: i64,
    warning: Option<String>,
}

/// What the items of one profile are completed from.
struct Member {
    folder: Arc<Path>,
    has_gold_marks: bool,
    results: Option<Results>,
    warnings: Warnings,
}

fn read_member(
    folder: &Path,
    encoding: Encoding,
    warnings: Warnings,
) -> Result<impl Iterator<Item = Result<Item>> + Send + use<>> {
    let database = Database::open(folder, encoding)?;
    let gold = gold_results(&database)?;
    let has_gold_marks = !gold.is_empty();
    let mut inputs = read_inputs(&database)?;
    add_parses(&database, &mut inputs)?;
    let parses = inputs.iter().flat_map(|input| &input.parses);
    let counts: HashMap<_, _> = parses.map(|parse| (parse.id, 0)).collect();
    let is_processed = !counts.is_empty() || database.has("result");
    let results = is_processed.then(|| Results::open(&database, counts, gold)).transpose()?;
    let mut member = Member { folder: folder.into(), has_gold_marks, results, warnings };
    let places = inputs
        .into_iter()
        .map(Arc::new)
        .flat_map(|input| (0..input.parses.len().max(1)).map(move |index| (input.clone(), index)));
    Ok(places.map(move |(input, index)| member.item(&input, index)))
}

impl Member {
    /// The item for the parse at `index`, or for an input that has none.
    fn item(&mut self, input: &Input, index: usize) -> Result<Item> {
        let count = input.parses.len();
        let mut item = Item {
            id: ItemId::Number(input.id.into()),
            group: (count > 1).then(|| input.id.to_string()),
            references: Vec::from_iter(input.sentence.clone()),
            has_gold_marks: self.has_gold_marks,
            file: Some(self.folder.clone()),
            ..Item::default()
        };
        if let (Some(results), Some(parse)) = (&mut self.results, input.parses.get(index)) {
            item.source_key = Some(parse.id);
            item.candidates = results.take(parse.id)?;
            if let Some(warning) = &parse.warning {
                self.warnings.about_item(&item, warning);
            }
        }
        let has_strings = item.candidates.iter().any(|candidate| candidate.string.is_some());
        if has_strings || item.candidates.is_empty() && count > 1 {
            item.meaning = Some(Meaning { index, count });
        } else {
            // A parser's results are analyses of the input.
            let copies = item.candidates.len() * input.sentence.as_ref().map_or(0, String::len);
            check_item_bytes(copies).map_err(|error| item.locate(error))?;
            for candidate in &mut item.candidates {
                candidate.string.clone_from(&input.sentence);
            }
            // So they all reproduce it, and that must make none of them gold.
            item.has_gold_marks |= !item.candidates.is_empty();
        }
        check_texts(&item).map_err(|error| item.locate(error))?;
        Ok(item)
    }
}

fn read_inputs(database: &Database) -> Result<Vec<Input>> {
    let (id, input) = (database.column("item", "i-id")?, database.column("item", "i-input")?);
    let mut rows = database.rows("item")?;
    let mut seen = HashSet::new();
    let mut read = |row: &Row| match row.integer(id)? {
        id if seen.insert(id) => Ok(Input { id, sentence: row.text(input), parses: Vec::new() }),
        id => Err(Error::syntax(format!("i-id {id} occurs twice"))),
    };
    std::iter::from_fn(|| rows.next(&mut read).transpose()).collect()
}

fn add_parses(database: &Database, inputs: &mut [Input]) -> Result<()> {
    if !database.has("parse") {
        return Ok(());
    }
    let parse_column = database.column("parse", "parse-id")?;
    let input_column = database.column("parse", "i-id")?;
    let error_column = database.column("parse", "error").ok();
    let mut by_id: HashMap<_, _> = inputs.iter_mut().map(|input| (input.id, input)).collect();
    let mut seen = HashSet::new();
    let mut read = |row: &Row| {
        let (id, input_id) = (row.integer(parse_column)?, row.integer(input_column)?);
        if !seen.insert(id) {
            return Err(Error::syntax(format!("parse-id {id} occurs twice")));
        }
        let unknown = || Error::syntax(format!("i-id {input_id} is not in the table `item`"));
        let error = error_column.and_then(|column| row.text(column));
        let warning = error.as_deref().and_then(search_limit::warning_for_error);
        by_id.get_mut(&input_id).ok_or_else(unknown)?.parses.push(Parse { id, warning });
        Ok(())
    };
    let mut rows = database.rows("parse")?;
    while rows.next(&mut read)?.is_some() {}
    Ok(())
}
