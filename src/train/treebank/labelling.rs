//! Labels a stream of items, keeps those that teach something, and gives an account of it.

use super::census::Census;
use super::label::{Labeller, MatchRule};
use super::stats::Counts;
use crate::base::options::{Choice, NamedOption, OptionValue, set, set_flag};
use crate::data::Item;
use crate::{Result, Stop};

const BLOCKING_ENTRIES_SHOWN: usize = 10;

/// The options of [`Labelling`].
#[derive(Clone, Copy, Debug, Default)]
pub struct LabellingOptions {
    /// The one rule to use. By default entries and, where they match no candidate, the string.
    pub by: Option<MatchRule>,
    /// Whether items that teach nothing are kept.
    pub keep_all: bool,
}

/// Those options by name.
pub const LABELLING_OPTIONS: &[NamedOption<LabellingOptions>] = &[
    NamedOption {
        name: "by",
        value: OptionValue::OneOf("RULE", MatchRule::names),
        help: "Use one rule alone [default: entries, then the string where they match no candidate]",
        set: |options, name| set(&mut options.by, MatchRule::named(name)?),
    },
    NamedOption {
        name: "keep-all",
        value: OptionValue::Flag,
        help: "Keep items with one candidate, no gold or nothing but gold, as a test set should",
        set: |options, flag| set_flag(&mut options.keep_all, flag),
    },
];

impl Choice for MatchRule {
    const CHOICES: &[(Self, &str, &str)] = &[
        (
            Self::Entries,
            "entries",
            "The reference derivation's lexical entries, then the closest punctuation",
        ),
        (Self::String, "string", "The reference sentence's words, then the closest punctuation"),
    ];
}

/// The labelling of one input.
#[derive(Debug)]
pub struct Labelling {
    labeller: Labeller,
    keep_all: bool,
    census: Census,
    kept: Counts,
    /// Those of the kept items whose search stopped at a limit.
    incomplete: usize,
}

impl Labelling {
    /// Starts with no items.
    pub fn new(LabellingOptions { by, keep_all }: LabellingOptions) -> Self {
        let (census, kept) = Default::default();
        Self { labeller: Labeller::new(by), keep_all, census, kept, incomplete: 0 }
    }

    /// Replaces the item's gold marks, and says whether it is to be kept.
    pub fn add(&mut self, item: &mut Item, stop: &Stop) -> Result<bool> {
        self.labeller.label(item, stop)?;
        let is_kept = self.census.add(item) || self.keep_all;
        if is_kept {
            self.kept.add(item);
            self.incomplete += usize::from(item.is_incomplete);
        }
        Ok(is_kept)
    }

    /// Gives `note` the account and `warn` what is doubtful. Fails if no item was kept.
    pub fn finish(&self, note: impl Fn(String), warn: impl Fn(String)) -> Result<()> {
        self.labeller.check_references()?;
        self.report(note, warn);
        if self.has_kept_any() { Ok(()) } else { self.census.check_usable() }
    }

    pub(crate) fn report(&self, note: impl Fn(String), warn: impl Fn(String)) {
        self.report_matches(&note, warn);
        self.report_census(&note);
    }

    pub(crate) fn has_kept_any(&self) -> bool {
        self.kept.items > 0
    }

    fn report_matches(&self, note: impl Fn(String), warn: impl Fn(String)) {
        let Labeller {
            by_tree, by_entries, by_string, unreferenced, from_unjudged_readings, ..
        } = self.labeller;
        if by_tree > 0 {
            note(format!("matched {by_tree} items of parses by their tree"));
        }
        if by_tree == 0 || by_entries + by_string > 0 {
            note(format!(
                "matched {by_entries} items by lexical entries and {by_string} by string"
            ));
        }
        if unreferenced > 0 {
            note(format!("{unreferenced} items have no reference to match"));
        }
        if from_unjudged_readings > 0 {
            warn(format!(
                "{from_unjudged_readings} items come from one of several readings of their \
                 sentence; name the treebank as the references to keep only the gold readings"
            ));
        }
        let blockers = self.labeller.blocking_entries().into_iter().take(BLOCKING_ENTRIES_SHOWN);
        let blockers: Vec<_> =
            blockers.map(|(entry, items)| format!("{entry} ({items})")).collect();
        if !blockers.is_empty() {
            note(format!("entries that most often blocked a match: {}", blockers.join(", ")));
        }
    }

    fn report_census(&self, note: impl Fn(String)) {
        let Counts { items, candidates, gold, .. } = self.kept;
        let Census { no_candidates, one_candidate, no_gold, only_gold, .. } = self.census;
        note(format!("kept {items} items with {candidates} candidates, {gold} of them gold"));
        if self.incomplete > 0 {
            note(format!(
                "{} of those items are not complete, and training skips them",
                self.incomplete
            ));
        }
        let fate = if self.keep_all { "these include" } else { "dropped" };
        let empty = (no_candidates > 0).then(|| format!("{no_candidates} with no candidates, "));
        note(format!(
            "{fate} {} items: {}{one_candidate} with one candidate, {no_gold} with no gold, \
             {only_gold} with nothing but gold",
            self.census.unusable(),
            empty.unwrap_or_default(),
        ));
    }
}
