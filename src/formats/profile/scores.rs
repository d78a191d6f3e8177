//! Writes a ranking into a profile's `score` table.

use std::fs;
use std::path::{Path, PathBuf};

use tempfile::TempDir;

use super::members;
use super::table::Database;
use crate::base::files;
use crate::data::{Item, Origin};
use crate::{Error, Result};

const TABLE: &str = "score";

/// New `score` rows for a profile, or for each member of a virtual one.
/// Nothing on disk changes before [`commit`](Self::commit).
pub struct ScoreTable {
    members: Vec<Member>,
}

struct Member {
    database: Database,
    rows: String,
}

impl ScoreTable {
    /// An empty table. Fails now if `profile` is not one, or cannot be written.
    pub fn new(profile: &Path) -> Result<Self> {
        let open = |folder: &PathBuf| {
            let database = Database::open(folder)?;
            for column in ["parse-id", "result-id", "rank", "score"] {
                database.column(TABLE, column)?;
            }
            files::check_writable(&database.file(TABLE))?;
            Ok(Member { database, rows: String::new() })
        };
        Ok(Self { members: members(profile)?.iter().map(open).collect::<Result<_>>()? })
    }

    /// Whether `item` was read from this profile, by the same path.
    pub fn holds(&self, item: &Item) -> bool {
        self.members.iter().any(|member| member.holds(item))
    }

    /// Adds a row for each candidate. `scores` follows the candidates' order.
    pub fn add(&mut self, item: &Item, scores: &[f64]) -> Result<()> {
        let foreign = || item.locate(Error::mismatch("it is not from the profile being scored"));
        let member = self.members.iter_mut().find(|one| one.holds(item)).ok_or_else(foreign)?;
        let Origin::Profile { parse_id } = item.origin else { return Ok(()) };
        let columns = member.database.columns(TABLE)?;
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
            member.rows += &fields.collect::<Vec<_>>().join("@");
            member.rows.push('\n');
        }
        Ok(())
    }

    /// Replaces the old table. Every member's new table is on disk before any takes its place.
    pub fn commit(self) -> Result<()> {
        let staged = self.members.iter().map(Member::stage).collect::<Result<Vec<_>>>()?;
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

impl Member {
    fn holds(&self, item: &Item) -> bool {
        item.file.as_deref() == Some(&self.database.folder)
    }

    fn stage(&self) -> Result<Staged> {
        let target = self.database.file(TABLE);
        let [plain, packed] = self.database.spellings(TABLE);
        let stale = if target == plain { packed } else { plain };
        let folder =
            tempfile::Builder::new().prefix(".realrank-").tempdir_in(&self.database.folder);
        let folder = folder.map_err(|error| Error::from(error).in_file(&target))?;
        let file = folder.path().join(target.file_name().unwrap_or_default());
        files::write_file(&file, |out| Ok(out.write_all(self.rows.as_bytes())?))?;
        if let Ok(earlier) = fs::metadata(&target) {
            fs::set_permissions(&file, earlier.permissions())?;
        }
        Ok(Staged { _folder: folder, file, target, stale })
    }
}

struct Staged {
    _folder: TempDir,
    file: PathBuf,
    target: PathBuf,
    /// The table's other spelling, which some programs would read instead.
    stale: PathBuf,
}

impl Staged {
    fn install(self) -> Result<()> {
        let renamed = fs::rename(&self.file, &self.target);
        renamed.map_err(|error| Error::from(error).in_file(&self.target))?;
        if self.stale.exists() {
            fs::remove_file(&self.stale)
                .map_err(|error| Error::from(error).in_file(&self.stale))?;
        }
        Ok(())
    }
}
