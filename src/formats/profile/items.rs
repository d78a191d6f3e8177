//! Joins `item`, `parse`, `result` and `edge` into items.

use std::collections::{HashMap, HashSet};
use std::path::Path;
use std::sync::Arc;

use super::edges::{self, Edges};
use super::gold::gold_results;
use super::members::members;
use super::results::Results;
use super::table::{Database, Row};
use crate::base::files::Encoding;
use crate::data::{Item, ItemId, Meaning};
use crate::formats::limits::{check_item_bytes, check_texts};
use crate::formats::packing::{PackedItem, Packing};
use crate::formats::{Warnings, search_limit};
use crate::{Error, Result};

/// An item for each row of `parse`, in the order of the `item` table, named by its `i-id`.
/// A row of `item` that was never processed gives an item without candidates.
pub fn read_items(
    profile: &Path,
    encoding: Encoding,
    warnings: Warnings,
) -> Result<impl Iterator<Item = Result<Item>> + Send + use<>> {
    Ok(read(profile, encoding, warnings, false)?.map(|read| Ok(read?.item)))
}

/// As [`read_items`], but a parse with a forest in `edge` gives that, unless `result` has more
/// than its gold tree. That tree is then the item's reference derivation.
pub fn read_packed_items(
    profile: &Path,
    encoding: Encoding,
    warnings: Warnings,
) -> Result<impl Iterator<Item = Result<PackedItem>> + Send + use<>> {
    read(profile, encoding, warnings, true)
}

fn read(
    profile: &Path,
    encoding: Encoding,
    warnings: Warnings,
    with_forests: bool,
) -> Result<impl Iterator<Item = Result<PackedItem>> + Send + use<>> {
    Ok(members(profile, encoding)?.into_iter().flat_map(move |member| {
        let (items, error) = match read_member(&member, encoding, warnings.clone(), with_forests) {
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
    readings: i64,
    /// The report of a limit, if it met one.
    limit: Option<String>,
}

/// What the items of one profile are completed from.
struct Member {
    folder: Arc<Path>,
    has_gold_marks: bool,
    results: Option<Results>,
    edges: Option<Edges>,
    warnings: Warnings,
    /// The generator's results so far.
    realisations: usize,
    /// Those of the last parse. ACE's generator counts them over the whole run.
    earlier_readings: i64,
}

fn read_member(
    folder: &Path,
    encoding: Encoding,
    warnings: Warnings,
    with_forests: bool,
) -> Result<impl Iterator<Item = Result<PackedItem>> + Send + use<>> {
    let database = Database::open(folder, encoding)?;
    let gold = gold_results(&database)?;
    let has_gold_marks = !gold.is_empty();
    let mut inputs = read_inputs(&database)?;
    add_parses(&database, &mut inputs)?;
    let parses = Vec::from_iter(inputs.iter().flat_map(|input| &input.parses).map(|it| it.id));
    let is_processed = !parses.is_empty() || database.has("result");
    let mut member = Member {
        folder: folder.into(),
        has_gold_marks,
        results: is_processed.then(|| Results::open(&database, &parses, gold)).transpose()?,
        edges: if with_forests { Edges::open(&database, &parses)? } else { None },
        warnings,
        realisations: 0,
        earlier_readings: 0,
    };
    let places = inputs
        .into_iter()
        .map(Arc::new)
        .flat_map(|input| (0..input.parses.len().max(1)).map(move |index| (input.clone(), index)));
    Ok(places.map(move |(input, index)| member.packed_item(&input, index)))
}

impl Member {
    fn packed_item(&mut self, input: &Input, index: usize) -> Result<PackedItem> {
        let mut item = self.item(input, index)?;
        let Some((table, parse)) = self.edges.as_mut().zip(item.source_key) else {
            return Ok(item.into());
        };
        let edges = table.take(parse)?;
        if item.candidates.iter().any(|result| !result.gold) || item.candidates.len() > 1 {
            return Ok(item.into());
        }
        let forest = edges::forest(&edges, input.sentence.as_deref().unwrap_or_default());
        let Some(forest) = forest.map_err(|error| item.locate(error))? else {
            return Ok(item.into());
        };
        let gold = item.candidates.pop().and_then(|gold| gold.structure);
        item.reference_derivation = gold.map(|tree| tree.text);
        (item.has_gold_marks, item.meaning) = (true, None);
        Ok(PackedItem { item, packing: Some(Packing::Forest(forest)) })
    }

    /// Fails if the generator counts new results for a parse that has none.
    fn check_nothing_withheld(&mut self, parse: &Parse, item: &Item) -> Result<()> {
        let earlier = std::mem::replace(&mut self.earlier_readings, parse.readings);
        let is_running_count = (1..=earlier).contains(&(self.realisations as i64));
        self.realisations += item.candidates.iter().filter(|it| it.string.is_some()).count();
        if is_running_count
            && parse.readings > earlier
            && item.candidates.is_empty()
            && !self.has_gold_marks
        {
            return Err(item.locate(search_limit::withheld_results(parse.readings - earlier, 0)));
        }
        Ok(())
    }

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
            self.check_nothing_withheld(parse, &item)?;
            if let Some(report) = &parse.limit {
                search_limit::mark(&mut item, report, &self.warnings);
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
    let readings_column = database.column("parse", "readings").ok();
    let mut by_id: HashMap<_, _> = inputs.iter_mut().map(|input| (input.id, input)).collect();
    let mut seen = HashSet::new();
    let mut read = |row: &Row| {
        let (id, input_id) = (row.integer(parse_column)?, row.integer(input_column)?);
        if !seen.insert(id) {
            return Err(Error::syntax(format!("parse-id {id} occurs twice")));
        }
        let unknown = || Error::syntax(format!("i-id {input_id} is not in the table `item`"));
        let error = error_column.and_then(|column| row.text(column));
        let limit = error.filter(|error| search_limit::is_reported_by(error));
        let readings = readings_column.and_then(|column| row.integer(column).ok()).unwrap_or(0);
        by_id.get_mut(&input_id).ok_or_else(unknown)?.parses.push(Parse { id, readings, limit });
        Ok(())
    };
    let mut rows = database.rows("parse")?;
    while rows.next(&mut read)?.is_some() {}
    Ok(())
}
