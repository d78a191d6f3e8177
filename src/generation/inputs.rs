//! The sentences to generate again: the lines of a text, or the items of a profile.

use std::collections::HashSet;
use std::path::Path;

use super::outcome::{Outcome, Trouble};
use crate::base::files::{Encoding, Lines};
use crate::base::{hash_text, mix};
use crate::data::{Item, ItemCandidate, ItemId, ItemStructure, Meaning};
use crate::formats::{Warnings, profile};
use crate::{Error, Result};

pub(crate) struct Input {
    /// Its line, or its `i-id`.
    pub(super) id: ItemId,
    pub(super) sentence: String,
    /// Those of a treebank's gold reading.
    pub(super) mrs: Option<String>,
    derivation: Option<String>,
}

impl Input {
    fn new(id: ItemId, sentence: &str) -> Self {
        Self { id, sentence: sentence.trim().to_owned(), mrs: None, derivation: None }
    }

    /// The same for inputs to which ACE gives the same answer, under the options with `identity`.
    pub(crate) fn key(&self, identity: u64) -> u64 {
        mix(identity, hash_text(self.mrs.as_ref().unwrap_or(&self.sentence).as_bytes()))
    }

    /// The item, without gold marks. It takes the outcome's realisations.
    pub(crate) fn item(&self, outcome: &mut Outcome) -> Item {
        let candidate = |(string, derivation): (String, String)| ItemCandidate {
            structure: Some(ItemStructure::derivation(derivation)),
            ..string.into()
        };
        Item {
            id: self.id.clone(),
            references: vec![self.sentence.clone()],
            reference_derivation: self.derivation.clone(),
            is_incomplete: matches!(outcome.trouble, Some(Trouble::Limit(_) | Trouble::Crash(_))),
            candidates: outcome.realisations.drain(..).map(candidate).collect(),
            meaning: Some(Meaning { index: 0, count: 1 }),
            ..Item::default()
        }
    }
}

/// Fails if there are none. Of a treebank, only the sentences with a gold reading count.
pub(crate) fn read_inputs(path: &Path, encoding: Encoding) -> Result<Vec<Input>> {
    let inputs = if path.is_dir() { of_profile(path, encoding)? } else { of_text(path, encoding)? };
    match inputs.is_empty() {
        true => Err(Error::argument("it has no sentences").in_file(path)),
        false => Ok(inputs),
    }
}

fn of_text(path: &Path, encoding: Encoding) -> Result<Vec<Input>> {
    let (mut lines, mut inputs, mut number) = (Lines::open_encoded(path, encoding)?, Vec::new(), 0);
    while let Some(line) = lines.next_line()? {
        number += 1;
        if !line.trim().is_empty() {
            inputs.push(Input::new(ItemId::from(number), line));
        }
    }
    Ok(inputs)
}

fn of_profile(path: &Path, encoding: Encoding) -> Result<Vec<Input>> {
    let (mut inputs, mut seen) = (Vec::new(), HashSet::new());
    for item in profile::read_items(path, encoding, Warnings::default())? {
        let Item { id, references, candidates, file, .. } = item?;
        let gold = candidates.into_iter().find(|reading| reading.gold);
        if let Some((gold, sentence)) = gold.zip(references.first())
            && seen.insert((file, id.clone()))
        {
            let derivation = gold.structure.map(|tree| tree.text);
            inputs.push(Input { mrs: gold.mrs, derivation, ..Input::new(id, sentence) });
        }
    }
    if inputs.is_empty() {
        profile::read_sentences(path, encoding, |id, sentence| {
            inputs.push(Input::new(ItemId::Number(id.into()), &sentence));
            Ok(())
        })?;
    }
    Ok(inputs)
}
