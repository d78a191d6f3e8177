//! Virtual profiles, which list others.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use crate::base::files::{self, Encoding};
use crate::{Error, Result};

/// The profiles that a virtual profile unites, or the profile itself.
pub(super) fn members(profile: &Path, encoding: Encoding) -> Result<Vec<PathBuf>> {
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
            let text = files::read_text_encoded(&list, encoding)?;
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
