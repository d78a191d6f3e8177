//! Writes a ranking into the `score` tables of profiles.

use std::collections::{HashMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};

use tempfile::TempDir;

use super::members::members;
use super::table::Database;
use crate::base::files::{self, Encoding};
use crate::data::Item;
use crate::{Error, Result};

const TABLE: &str = "score";

/// New `score` rows for all the profiles of a run, however often and by whatever path each is
/// named. Nothing on disk changes before [`commit`](Self::commit).
pub struct ScoreTables {
    tables: Vec<Table>,
    /// The index in `tables` for each path by which a profile's items may be read.
    by_path: HashMap<PathBuf, usize>,
}

struct Table {
    database: Database,
    /// The file to replace: the table's, or the one that it links to.
    target: PathBuf,
    rows: String,
    scored_parses: HashSet<i64>,
}

impl ScoreTables {
    /// Empty tables. Fails now if one of `profiles` is not a profile, or cannot be written.
    pub fn new(profiles: &[PathBuf], encoding: Encoding) -> Result<Self> {
        let mut all = Self { tables: Vec::new(), by_path: HashMap::new() };
        let (mut by_real_path, mut targets) = (HashMap::new(), HashSet::new());
        for profile in profiles {
            for folder in members(profile, encoding)? {
                let real =
                    fs::canonicalize(&folder).map_err(|e| Error::from(e).in_file(&folder))?;
                let index = *by_real_path.entry(real).or_insert(all.tables.len());
                if index == all.tables.len() {
                    let table = Table::open(&folder, encoding)?;
                    if !targets.insert(table.target.clone()) {
                        let cause = "two profiles share this file as their `score` table";
                        return Err(Error::argument(cause).in_file(&table.target));
                    }
                    all.tables.push(table);
                }
                all.by_path.insert(folder, index);
            }
        }
        Ok(all)
    }

    /// Adds a row for each candidate, unless the item has its rows. `scores` follows their order.
    pub fn add(&mut self, item: &Item, scores: &[f64]) -> Result<()> {
        let foreign = || item.locate(Error::mismatch("it is not from a profile being scored"));
        let index =
            item.file.as_deref().and_then(|file| self.by_path.get(file)).ok_or_else(foreign)?;
        let table = &mut self.tables[*index];
        match item.source_key {
            Some(parse_id) if table.scored_parses.insert(parse_id) => {
                table.add(parse_id, item, scores)
            }
            _ => Ok(()),
        }
    }

    /// Replaces the old tables. Every new one is whole and on disk before any takes its place.
    pub fn commit(self) -> Result<()> {
        let staged = self.tables.iter().map(Table::stage).collect::<Result<Vec<_>>>()?;
        staged.into_iter().try_for_each(Staged::install)
    }
}

/// Equal scores share a rank, and the next score takes the next integer.
fn dense_ranks(scores: &[f64]) -> impl Iterator<Item = usize> {
    let mut levels = scores.to_vec();
    levels.sort_by(|one, other| other.total_cmp(one));
    levels.dedup();
    scores.iter().map(move |score| levels.partition_point(|level| level > score) + 1)
}

impl Table {
    fn open(folder: &Path, encoding: Encoding) -> Result<Self> {
        let database = Database::open(folder, encoding)?;
        for column in ["parse-id", "result-id", "rank", "score"] {
            database.column(TABLE, column)?;
        }
        let file = database.file(TABLE);
        let irregular = || Error::argument("a table must be a regular file").in_file(&file);
        let target = files::writable_file(&file)?.ok_or_else(irregular)?;
        Ok(Self { database, target, rows: String::new(), scored_parses: HashSet::new() })
    }

    fn add(&mut self, parse_id: i64, item: &Item, scores: &[f64]) -> Result<()> {
        if item.candidates.iter().any(|candidate| candidate.name.is_none()) {
            let cause =
                "the trees of a forest have no `result-id`, so their scores cannot be written";
            return Err(item.locate(Error::argument(cause)));
        }
        let columns = self.database.columns(TABLE)?;
        let ranked = item.candidates.iter().zip(scores).zip(dense_ranks(scores));
        for ((candidate, score), rank) in ranked {
            let fields = columns.iter().map(|column| match column.name.as_str() {
                "parse-id" => parse_id.to_string(),
                "result-id" => candidate.name.clone().unwrap_or_default(),
                "rank" => rank.to_string(),
                "score" => score.to_string(),
                "learner" => "realrank".to_owned(),
                _ if column.is_integer => "-1".to_owned(),
                _ => String::new(),
            });
            self.rows += &fields.collect::<Vec<_>>().join("@");
            self.rows.push('\n');
        }
        Ok(())
    }

    fn stage(&self) -> Result<Staged> {
        self.database.each_row("parse", ["parse-id"], |[parse]| {
            if self.scored_parses.contains(&parse) {
                return Ok(());
            }
            Err(Error::mismatch(format!(
                "parse {parse} was not ranked, so the scores are not written"
            )))
        })?;
        let named = self.database.file(TABLE);
        let [plain, packed] = self.database.spellings(TABLE);
        let beside = self.target.parent().unwrap_or(&self.target);
        let folder = tempfile::Builder::new().prefix(".realrank-").tempdir_in(beside);
        let folder = folder.map_err(|error| Error::from(error).in_file(&named))?;
        // The name in the profile, not that of a link's target, says whether it is compressed.
        let file = folder.path().join(named.file_name().unwrap_or_default());
        files::write_file(&file, |out| Ok(out.write_all(self.rows.as_bytes())?))?;
        if let Ok(earlier) = fs::metadata(&self.target) {
            fs::set_permissions(&file, earlier.permissions())?;
        }
        let other = if named == plain { packed } else { plain };
        let stale = fs::canonicalize(&other).is_ok_and(|real| real != self.target).then_some(other);
        Ok(Staged { _folder: folder, file, target: self.target.clone(), stale })
    }
}

struct Staged {
    _folder: TempDir,
    file: PathBuf,
    target: PathBuf,
    /// The table's other spelling, which some programs would read instead.
    stale: Option<PathBuf>,
}

impl Staged {
    fn install(self) -> Result<()> {
        let renamed = fs::rename(&self.file, &self.target);
        renamed.map_err(|error| Error::from(error).in_file(&self.target))?;
        if let Some(stale) = &self.stale {
            fs::remove_file(stale).map_err(|error| Error::from(error).in_file(stale))?;
        }
        Ok(())
    }
}
