//! Arguments that name items.

use std::io::{IsTerminal, stdin};
use std::path::PathBuf;

use realrank::Result;
use realrank::files::Encoding;
use realrank::formats::items::{Format, ItemSource, PendingItems};

use crate::console;

#[derive(Clone, clap::Args)]
pub struct ItemArgs {
    /// Files or folders of items; - is standard input, which is the default in a pipe
    #[arg(value_name = "ITEMS", required = stdin().is_terminal(), hide_default_value = true)]
    #[arg(default_value = (!stdin().is_terminal()).then_some("-"))]
    items: Vec<PathBuf>,
    /// The items' format [default: by extension, or by what a folder holds, else jsonl]
    #[arg(long, value_enum, ignore_case = true, help_heading = "Input")]
    format: Option<Format>,
    /// A text file with a sentence for each item, or a profile to join on i-id; may be repeated
    #[arg(long, value_name = "FILE", help_heading = "Input")]
    references: Vec<PathBuf>,
    /// The encoding of XLE files, such as latin1
    #[arg(long, value_name = "NAME", help_heading = "Input")]
    encoding: Option<Encoding>,
    /// XLE files that hold only the correct readings of the items
    #[arg(long, value_name = "PATH", help_heading = "Input")]
    correct: Option<PathBuf>,
}

impl ItemArgs {
    pub fn paths(&self) -> &[PathBuf] {
        &self.items
    }

    /// Every path that is read.
    pub fn inputs(&self) -> impl Iterator<Item = &PathBuf> {
        self.items.iter().chain(&self.references).chain(&self.correct)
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

    pub fn pending(&self) -> Result<PendingItems> {
        PendingItems::open(self.source())
    }

    /// Items whose references have not been used to mark gold.
    pub fn pending_unmarked(&self) -> Result<PendingItems> {
        PendingItems::open(ItemSource { gold_from_references: false, ..self.source() })
    }

    fn source(&self) -> ItemSource {
        ItemSource {
            paths: self.items.clone(),
            format: self.format,
            references: self.references.clone(),
            gold_from_references: true,
            encoding: self.encoding(),
            correct: self.correct.clone(),
            warn: Some(|warning| console::note(format_args!("warning: {warning}"))),
        }
    }
}
