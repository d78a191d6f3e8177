//! Profiles of `[incr tsdb()]`: a folder with a schema and a text file for each table.

mod gold;
mod items;
mod scores;
mod table;

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

pub use scores::ScoreTable;

use crate::base::files;
use crate::data::Item;
use crate::{Error, Result};

/// An item for each row of `parse`, in the order of the `item` table, named by its `i-id`.
/// A row of `item` that was never processed gives an item without candidates.
pub fn read_items(profile: &Path) -> Result<impl Iterator<Item = Result<Item>> + Send + use<>> {
    Ok(members(profile)?.into_iter().flat_map(|member| {
        let (items, error) = match items::ProfileItems::open(&member) {
            Ok(items) => (Some(items), None),
            Err(error) => (None, Some(Err(error))),
        };
        items.into_iter().flatten().chain(error)
    }))
}

/// The profiles that a virtual profile unites, or the profile itself.
fn members(profile: &Path) -> Result<Vec<PathBuf>> {
    let mut members = Vec::new();
    let mut seen = HashSet::new();
    let mut unvisited = vec![profile.to_owned()];
    while let Some(folder) = unvisited.pop() {
        let real =
            fs::canonicalize(&folder).map_err(|error| Error::from(error).in_file(&folder))?;
        if !real.is_dir() {
            return Err(
                Error::argument("a profile is a folder, and this is a file").in_file(folder)
            );
        }
        let list = folder.join("virtual");
        if !seen.insert(real.clone()) {
            continue;
        } else if list.is_file() {
            let named = if folder.file_name().is_some() { &folder } else { &real };
            let text = files::read_text(&list)?;
            let names = text.lines().map(str::trim).filter(|line| !line.starts_with(';'));
            let names = names.map(|line| line.trim_matches('"')).filter(|name| !name.is_empty());
            unvisited.extend(names.rev().map(|name| named.with_file_name(name)));
        } else {
            members.push(folder);
        }
    }
    if members.is_empty() {
        return Err(Error::syntax("it names no profile").in_file(profile.join("virtual")));
    }
    Ok(members)
}
