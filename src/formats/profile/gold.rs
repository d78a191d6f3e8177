//! Which results the annotators chose.

use std::collections::{HashMap, HashSet};

use super::table::Database;
use crate::Result;

/// The `parse-id` and `result-id` of each gold result. Only a parse's last annotation counts.
pub(super) fn gold_results(database: &Database) -> Result<HashSet<(i64, i64)>> {
    let mut preferences = Vec::new();
    let mut last_version: HashMap<i64, i64> = HashMap::new();
    database.each_row("preference", ["parse-id", "t-version", "result-id"], |row| {
        let [parse, version, _] = row;
        let last = last_version.entry(parse).or_insert(version);
        *last = version.max(*last);
        preferences.push(row);
        Ok(())
    })?;
    if preferences.is_empty() {
        return Ok(HashSet::new());
    }
    // An annotation that accepts no tree has no preference row, but it overrules earlier ones.
    database.each_row(
        "tree",
        ["parse-id", "t-version", "t-active"],
        |[parse, version, active]| {
            if active <= 0 && last_version.get(&parse).is_some_and(|&last| version > last) {
                last_version.remove(&parse);
            }
            Ok(())
        },
    )?;
    preferences.retain(|[parse, version, _]| last_version.get(parse) == Some(version));
    Ok(preferences.into_iter().map(|[parse, _, result]| (parse, result)).collect())
}
