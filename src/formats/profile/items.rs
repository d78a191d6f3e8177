//! Joins `item`, `parse` and `result` into items.
//!
//! Only `result` is large. A first pass counts each parse's rows, so that the second can hand an
//! item over as soon as it is whole, in whatever order the rows come.

use std::collections::{HashMap, HashSet};
use std::path::Path;
use std::sync::Arc;

use super::gold::gold_results;
use super::table::{Database, Row, Rows};
use crate::data::{Item, ItemCandidate, ItemId, Origin, check_candidate_count, check_item_bytes};
use crate::{Error, Result};

pub(super) struct ProfileItems {
    /// Items that still lack their candidates.
    heads: Box<dyn Iterator<Item = Item> + Send>,
    results: Option<Results>,
}

impl ProfileItems {
    pub(super) fn open(folder: &Path) -> Result<Self> {
        let database = Database::open(folder)?;
        let gold = gold_results(&database)?;
        let heads = read_heads(&database, !gold.is_empty())?;
        let parses: HashMap<_, _> =
            heads.iter().flat_map(|(_, parses)| parses).map(|&id| (id, 0)).collect();
        let unprocessed = parses.is_empty() && !database.has("result");
        let results = (!unprocessed).then(|| Results::open(&database, parses, gold)).transpose()?;
        Ok(Self { heads: Box::new(heads.into_iter().flat_map(one_for_each_parse)), results })
    }

    fn complete(&mut self, mut item: Item) -> Result<Item> {
        if let (Some(results), Some(parse)) = (&mut self.results, parse_id(&item)) {
            item.candidates = results.take(parse)?;
        }
        // A parser's results are analyses of the input.
        if item.candidates.iter().all(|candidate| candidate.string.is_none()) {
            let copies = item.candidates.len() * item.references.first().map_or(0, String::len);
            check_item_bytes(copies).map_err(|error| item.locate(error))?;
            for candidate in &mut item.candidates {
                candidate.string = item.references.first().cloned();
            }
        }
        item.check().map_err(|error| item.locate(error))?;
        Ok(item)
    }
}

impl Iterator for ProfileItems {
    type Item = Result<Item>;

    fn next(&mut self) -> Option<Result<Item>> {
        let head = self.heads.next()?;
        Some(self.complete(head))
    }
}

fn parse_id(item: &Item) -> Option<i64> {
    match item.origin {
        Origin::Profile { parse_id } => Some(parse_id),
        _ => None,
    }
}

fn one_for_each_parse((head, parses): (Item, Vec<i64>)) -> impl Iterator<Item = Item> {
    let unprocessed = parses.is_empty().then_some(Origin::Unspecified);
    let origins = parses.into_iter().map(|parse_id| Origin::Profile { parse_id });
    origins.chain(unprocessed).map(move |origin| Item { origin, ..head.clone() })
}

/// Each input as an item, with its `parse-id`s.
fn read_heads(database: &Database, has_gold_marks: bool) -> Result<Vec<(Item, Vec<i64>)>> {
    let inputs = read_inputs(database)?;
    let mut parses: HashMap<_, _> = inputs.iter().map(|(id, _)| (*id, Vec::new())).collect();
    let mut seen = HashSet::new();
    database.each_row("parse", ["parse-id", "i-id"], |[parse, id]| {
        if !seen.insert(parse) {
            return Err(Error::syntax(format!("parse-id {parse} occurs twice")));
        }
        let unknown = || Error::syntax(format!("i-id {id} is not in the table `item`"));
        parses.get_mut(&id).map(|parses| parses.push(parse)).ok_or_else(unknown)
    })?;

    let folder: Arc<Path> = database.folder.as_path().into();
    let mut heads = Vec::new();
    for (id, input) in inputs {
        let parses = parses.remove(&id).unwrap_or_default();
        let head = Item {
            id: ItemId::Number(id.into()),
            // Generating from each of several gold meanings gives one sentence several parses.
            group: (parses.len() > 1).then(|| id.to_string()),
            references: Vec::from_iter(input),
            has_gold_marks,
            file: Some(folder.clone()),
            ..Item::default()
        };
        heads.push((head, parses));
    }
    Ok(heads)
}

fn read_inputs(database: &Database) -> Result<Vec<(i64, Option<String>)>> {
    let (id, input) = (database.column("item", "i-id")?, database.column("item", "i-input")?);
    let mut rows = database.rows("item")?;
    let mut seen = HashSet::new();
    let mut read = |row: &Row| match row.integer(id)? {
        id if seen.insert(id) => Ok((id, row.text(input))),
        id => Err(Error::syntax(format!("i-id {id} occurs twice"))),
    };
    std::iter::from_fn(|| rows.next(&mut read).transpose()).collect()
}

struct Results {
    rows: Rows,
    columns: ResultColumns,
    counts: HashMap<i64, usize>,
    gold: HashSet<(i64, i64)>,
    waiting: HashMap<i64, Vec<ItemCandidate>>,
}

struct ResultColumns {
    parse: usize,
    result: usize,
    derivation: usize,
    surface: Option<usize>,
    tree: Option<usize>,
}

impl Results {
    /// `counts` has a zero for each parse.
    fn open(
        database: &Database,
        mut counts: HashMap<i64, usize>,
        gold: HashSet<(i64, i64)>,
    ) -> Result<Self> {
        database.each_row("result", ["parse-id"], |[parse]| {
            let unknown = || Error::syntax(format!("parse-id {parse} is not in the table `parse`"));
            let count = counts.get_mut(&parse).ok_or_else(unknown)?;
            *count += 1;
            check_candidate_count(*count)
        })?;
        let column = |name| database.column("result", name);
        let columns = ResultColumns {
            parse: column("parse-id")?,
            result: column("result-id")?,
            derivation: column("derivation")?,
            surface: column("surface").ok(),
            tree: column("tree").ok(),
        };
        Ok(Self { rows: database.rows("result")?, columns, counts, gold, waiting: HashMap::new() })
    }

    fn take(&mut self, parse: i64) -> Result<Vec<ItemCandidate>> {
        while self.waiting.get(&parse).map_or(0, Vec::len) < self.counts[&parse] {
            let row = self.rows.next(|row| self.columns.read(row, &self.gold))?;
            let changed = || Error::mismatch("the table `result` changed while it was being read");
            let (owner, candidate) = row.ok_or_else(changed)?;
            self.waiting.entry(owner).or_default().push(candidate);
        }
        Ok(self.waiting.remove(&parse).unwrap_or_default())
    }
}

impl ResultColumns {
    fn read(&self, row: &Row, gold: &HashSet<(i64, i64)>) -> Result<(i64, ItemCandidate)> {
        let (parse, result) = (row.integer(self.parse)?, row.integer(self.result)?);
        let text = |column: Option<usize>| row.text(column?);
        // Where a parser puts a labelled tree, the LKB's generator puts the sentence.
        let sentence_in_tree = || text(self.tree).filter(|tree| !tree.starts_with('('));
        let candidate = ItemCandidate {
            string: text(self.surface).or_else(sentence_in_tree),
            structure: row.text(self.derivation).map(crate::data::ItemStructure::derivation),
            gold: gold.contains(&(parse, result)),
            name: Some(result.to_string()),
            ..ItemCandidate::default()
        };
        Ok((parse, candidate))
    }
}
