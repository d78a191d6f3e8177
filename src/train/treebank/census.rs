//! Which items can teach a ranker something, and why the others cannot.

use crate::data::Item;
use crate::{Error, Result};

/// Counts of items. Each item falls under the first heading that fits it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Census {
    /// Items without candidates.
    pub no_candidates: usize,
    /// Those of them that are in a profile and were never given to a generator or parser.
    pub unprocessed: usize,
    /// Items that leave no choice.
    pub one_candidate: usize,
    /// Items with no right choice.
    pub no_gold: usize,
    /// Items with no wrong choice.
    pub only_gold: usize,
    /// Items with a right and a wrong choice.
    pub usable: usize,
}

impl Census {
    /// Counts an item, and says whether it is usable.
    pub fn add(&mut self, item: &Item) -> bool {
        let gold = item.candidates.iter().filter(|candidate| candidate.gold).count();
        let (count, usable) = match item.candidates.len() {
            0 => (&mut self.no_candidates, false),
            1 => (&mut self.one_candidate, false),
            _ if gold == 0 => (&mut self.no_gold, false),
            all if gold == all => (&mut self.only_gold, false),
            _ => (&mut self.usable, true),
        };
        *count += 1;
        let is_in_profile = || item.file.as_ref().is_some_and(|file| file.is_dir());
        self.unprocessed +=
            usize::from(item.candidates.is_empty() && item.source_key.is_none() && is_in_profile());
        usable
    }

    /// The items that are not usable.
    pub fn unusable(&self) -> usize {
        self.no_candidates + self.one_candidate + self.no_gold + self.only_gold
    }

    /// Fails, with the likely cause, if no item is usable.
    pub fn check_usable(&self) -> Result<()> {
        let settled = self.one_candidate + self.only_gold;
        let (cause, remedy) = match self {
            Self { usable: 1.., .. } => return Ok(()),
            _ if self.unusable() == 0 => ("there are no items", "check the input"),
            // A few items of a thinned treebank keep several trees that were never judged.
            _ if settled > 10 * self.no_gold => (
                "no item has both a gold and another candidate, as in a treebank that was thinned \
                 to its gold trees",
                "give each item its wrong candidates too. To rank parses, parse again with \
                 `delphin process -g G.dat -s GOLD OUT`, and give OUT with GOLD as {references}. To \
                 rank realisations, run `realrank treebank generate GOLD`",
            ),
            Self { no_gold: 0, .. } if self.unprocessed == self.no_candidates => {
                ("the profile has only its sentences", "run the generator or parser first")
            }
            Self { no_gold: 0, .. } => (
                "no item has candidates: the generator or parser found nothing for any input",
                "see its own messages, or those of `realrank treebank generate --failures`",
            ),
            _ => (
                "no item with a choice has a gold candidate",
                "mark the right ones as gold, or give each item a reference that one of its \
                 candidates reproduces; for items in files, {references} can name the original \
                 sentences",
            ),
        };
        Err(Error::argument(cause).with_option_remedy(remedy))
    }
}
