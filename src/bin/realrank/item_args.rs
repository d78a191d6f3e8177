//! Arguments that name items.

use std::io::{IsTerminal, stdin};
use std::num::NonZero;
use std::path::PathBuf;

use realrank::files::Encoding;
use realrank::formats::items::{Format, ItemSource};
use realrank::formats::moses::Totals;
use realrank::job::Items;

use crate::choices;

#[derive(Clone, clap::Args)]
pub struct ItemArgs {
    /// Files or folders of items; - is standard input, which is the default in a pipe
    #[arg(value_name = "ITEMS", required = stdin().is_terminal(), hide_default_value = true)]
    #[arg(default_value = (!stdin().is_terminal()).then_some("-"))]
    items: Vec<PathBuf>,
    /// The items' format [default: by extension, or by what a folder holds, else jsonl; in a pipe, jsonl or ace]
    #[arg(long, value_parser = choices::formats(), ignore_case = true, help_heading = "Input")]
    format: Option<Format>,
    /// A text file with a sentence for each item, or a profile to join on i-id; may be repeated
    #[arg(long, value_name = "FILE", help_heading = "Input")]
    references: Vec<PathBuf>,
    /// The encoding of all text that is read, such as latin1 [default: utf-8]
    #[arg(long, value_name = "NAME", help_heading = "Input")]
    encoding: Option<Encoding>,
    /// What an n-best list's totals are [default: as their signs and order show]
    #[arg(long, value_parser = choices::totals(), ignore_case = true, value_name = "KIND", help_heading = "Input")]
    totals: Option<Totals>,
    /// XLE files that hold only the correct readings of the items
    #[arg(long, value_name = "PATH", help_heading = "Input")]
    correct: Option<PathBuf>,
}

impl ItemArgs {
    pub fn paths(&self) -> &[PathBuf] {
        &self.items
    }

    /// The encoding of every text file that is read.
    pub fn encoding(&self) -> Encoding {
        self.encoding.unwrap_or_default()
    }

    /// The format of the first input.
    pub fn format(&self) -> Format {
        let first = self.items.first();
        first.map_or(Format::Jsonl, |path| self.source().format_of(path))
    }

    /// Other items, such as a held-out set, read in the same way.
    pub fn with_paths(&self, items: Vec<PathBuf>, references: Vec<PathBuf>) -> Self {
        Self { items, references, correct: None, ..self.clone() }
    }

    pub fn items(&self) -> Items {
        Items::in_files(self.source())
    }

    pub fn source(&self) -> ItemSource {
        ItemSource {
            paths: self.items.clone(),
            format: self.format,
            references: self.references.clone(),
            totals: self.totals,
            encoding: self.encoding(),
            correct: self.correct.clone(),
            ..ItemSource::default()
        }
    }
}

/// The arguments of a subcommand that ranks items.
#[derive(clap::Args)]
pub struct RankedItemArgs {
    /// How many threads rank items, and how many a neural model has [default: one for each core]
    #[arg(long, value_name = "N")]
    pub threads: Option<NonZero<usize>>,
    #[command(flatten)]
    pub input: ItemArgs,
}
