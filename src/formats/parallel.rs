//! Parallel files, one for each system: line n of each is a translation of sentence n.

use std::path::Path;

use super::limits::{check_item_bytes, check_text_bytes};
use crate::base::files::Lines;
use crate::data::{Item, ItemCandidate};
use crate::{Error, NamedValue, Result};

/// Starts the name of the feature that is 1 for a system's candidates.
pub(crate) const SYSTEM_PREFIX: &str = "system ";
/// What the parts of a path lie between.
const SEPARATORS: [char; 5] = ['/', '\\', '.', '_', '-'];

/// An item for each line number. Where all the lines are empty, it has no candidates and no `line`.
pub fn read_items(mut files: Vec<Lines>) -> impl Iterator<Item = Result<Item>> + Send {
    let systems = system_names(&Vec::from_iter(files.iter().map(|file| &**file.path())));
    (1..).map_while(move |number| next_item(&mut files, &systems, number).transpose())
}

fn next_item(files: &mut [Lines], systems: &[String], number: u64) -> Result<Option<Item>> {
    let mut item = Item { id: number.into(), is_nbest: true, ..Item::default() };
    let mut bytes = 0;
    for (place, system) in systems.iter().enumerate() {
        let file = &mut files[place];
        let Some(string) = file.next_line()?.map(|line| line.trim().to_owned()) else {
            return check_ended(files, &item, place).map(|()| None);
        };
        bytes += string.len();
        check_text_bytes(string.len())
            .and(check_item_bytes(bytes))
            .map_err(|it| file.locate(it))?;
        let name = format!("{SYSTEM_PREFIX}{system}").into();
        let features = vec![NamedValue { name, value: 1.0 }];
        item.candidates.push(ItemCandidate {
            name: Some(system.clone()),
            features,
            ..string.into()
        });
    }
    if item.candidates.iter().all(|candidate| candidate.borrowed().is_blank()) {
        item.candidates.clear();
    } else {
        (item.file, item.line) = (Some(files[0].path().clone()), Some(number));
    }
    Ok(files.first().map(|_| item))
}

/// Fails unless only empty lines are left of the other files, now that one has `ended`. Those before
/// it have given a line to `item`.
fn check_ended(files: &mut [Lines], item: &Item, ended: usize) -> Result<()> {
    let cause = format!(
        "{} has only {} lines, and this file has more",
        files[ended].path().display(),
        files[ended].number()
    );
    for (place, file) in files.iter_mut().enumerate().filter(|&(place, _)| place != ended) {
        let mut has_text = item.candidates.get(place).is_some_and(|it| !it.borrowed().is_blank());
        while !has_text && let Some(line) = file.next_line()? {
            has_text = !line.trim().is_empty();
        }
        if has_text {
            let remedy = "parallel files need one line for each sentence";
            return Err(file.locate(Error::mismatch(cause).with_remedy(remedy)));
        }
    }
    Ok(())
}

/// Each path without the first and last parts that all have, so that the systems of `dev.a.txt` and
/// `dev.b.txt` are those of `test/a` and `test/b`.
fn system_names(paths: &[&Path]) -> Vec<String> {
    let paths: Vec<_> = paths.iter().map(|path| path.to_string_lossy()).collect();
    let mut names: Vec<&str> = paths.iter().map(AsRef::as_ref).collect();
    let without_shared = |names: &mut Vec<&str>, split: fn(&str) -> Option<(&str, &str)>| {
        while let Some(halves) = names.iter().map(|name| split(name)).collect::<Option<Vec<_>>>()
            && let Some((first, _)) = halves.first()
            && halves.iter().all(|(part, _)| part == first)
        {
            *names = halves.into_iter().map(|(_, rest)| rest).collect();
        }
    };
    without_shared(&mut names, |name| {
        name.rsplit_once(SEPARATORS).map(|(rest, last)| (last, rest))
    });
    without_shared(&mut names, |name| name.split_once(SEPARATORS));
    names.into_iter().map(str::to_owned).collect()
}
