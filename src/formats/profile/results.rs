//! The table `result`.

use std::collections::HashSet;

use super::by_parse::RowsByParse;
use super::table::{Database, Row};
use crate::Result;
use crate::data::{ItemCandidate, ItemStructure};
use crate::formats::limits::check_candidate_count;
use crate::tree::udf;

/// What the recorder `art` writes in a field for which it has no text.
const PLACEHOLDER: &str = "0";

pub(super) struct Results {
    rows: RowsByParse<ItemCandidate>,
    columns: ResultColumns,
    gold: HashSet<(i64, i64)>,
}

struct ResultColumns {
    result: usize,
    derivation: usize,
    surface: Option<usize>,
    tree: Option<usize>,
    mrs: Option<usize>,
}

impl Results {
    pub(super) fn open(
        database: &Database,
        parses: &[i64],
        gold: HashSet<(i64, i64)>,
    ) -> Result<Self> {
        let rows = RowsByParse::open(database, "result", parses, check_candidate_count)?;
        let column = |name| database.column("result", name);
        let columns = ResultColumns {
            result: column("result-id")?,
            derivation: column("derivation")?,
            surface: column("surface").ok(),
            tree: column("tree").ok(),
            mrs: column("mrs").ok(),
        };
        Ok(Self { rows, columns, gold })
    }

    pub(super) fn take(&mut self, parse: i64) -> Result<Vec<ItemCandidate>> {
        self.rows.take(parse, |owner, row| self.columns.read(owner, row, &self.gold))
    }
}

impl ResultColumns {
    fn read(&self, parse: i64, row: &Row, gold: &HashSet<(i64, i64)>) -> Result<ItemCandidate> {
        let result = row.integer(self.result)?;
        let text = |column: Option<usize>| row.text(column?);
        let derivation = row.text(self.derivation).filter(|text| text != PLACEHOLDER);
        let is_sentence =
            |text: &String| text != PLACEHOLDER || derivation.as_deref().is_some_and(spells_zero);
        // Where a parser puts a labelled tree, the LKB's generator puts the sentence.
        let in_tree = || text(self.tree).filter(|tree| !tree.starts_with('(') && is_sentence(tree));
        let string = text(self.surface).filter(is_sentence).or_else(in_tree);
        Ok(ItemCandidate {
            // A generator's results all have the meaning that it was given.
            mrs: text(self.mrs.filter(|_| string.is_none())).filter(|mrs| mrs != PLACEHOLDER),
            string,
            structure: derivation.map(ItemStructure::derivation),
            gold: gold.contains(&(parse, result)),
            name: Some(result.to_string()),
            ..ItemCandidate::default()
        })
    }
}

/// Whether the sentence really is "0".
fn spells_zero(derivation: &str) -> bool {
    let words = || udf::outline(derivation).into_iter().flatten().filter_map(|node| node.word);
    derivation.contains(r#"("0""#) && words().eq([PLACEHOLDER])
}
