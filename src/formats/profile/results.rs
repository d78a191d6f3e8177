//! The table `result`, which alone is large.
//!
//! A first pass counts each parse's rows, so that the second can hand a parse over as soon as it
//! is whole, in whatever order the rows come.

use std::collections::{HashMap, HashSet};

use super::table::{Database, Row, Rows};
use crate::data::{ItemCandidate, ItemStructure};
use crate::formats::limits::check_candidate_count;
use crate::tree::udf;
use crate::{Error, Result};

/// What the recorder `art` writes in a field for which it has no text.
const PLACEHOLDER: &str = "0";

pub(super) struct Results {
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
    pub(super) fn open(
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

    pub(super) fn take(&mut self, parse: i64) -> Result<Vec<ItemCandidate>> {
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
        let derivation = row.text(self.derivation).filter(|text| text != PLACEHOLDER);
        let is_sentence =
            |text: &String| text != PLACEHOLDER || derivation.as_deref().is_some_and(spells_zero);
        // Where a parser puts a labelled tree, the LKB's generator puts the sentence.
        let in_tree = || text(self.tree).filter(|tree| !tree.starts_with('(') && is_sentence(tree));
        let candidate = ItemCandidate {
            string: text(self.surface).filter(is_sentence).or_else(in_tree),
            structure: derivation.map(ItemStructure::derivation),
            gold: gold.contains(&(parse, result)),
            name: Some(result.to_string()),
            ..ItemCandidate::default()
        };
        Ok((parse, candidate))
    }
}

/// Whether the sentence really is "0".
fn spells_zero(derivation: &str) -> bool {
    let words = || udf::outline(derivation).into_iter().flatten().filter_map(|node| node.word);
    derivation.contains(r#"("0""#) && words().eq([PLACEHOLDER])
}
