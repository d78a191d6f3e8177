//! A host's items, in memory or in files.

use std::ffi::OsStr;
use std::num::NonZero;
use std::path::{Path, PathBuf};

use super::monitor::Monitor;
use crate::base::error::excerpt;
use crate::base::files::write_file;
use crate::base::options::{find, parse, set_flag};
use crate::data::{Item, ItemCandidate, ItemId, ItemStructure};
use crate::formats::items::{ItemList, ItemSource, PendingItem, PendingItems, READING_OPTIONS};
use crate::formats::packing::PackedItem;
use crate::formats::{Warnings, jsonl};
use crate::{Candidate, Error, NamedValue, Result, Stop};

/// Either items in memory, or files that each job reads as it goes.
#[derive(Default)]
pub struct Items {
    pub(super) list: ItemList,
    source: ItemSource,
    has_reading_options: bool,
}

/// An item that any thread may make ready.
pub(super) enum Input<'a> {
    InMemory(&'a PackedItem, Purpose),
    Read(Result<PendingItem>),
}

/// What becomes of the items.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Purpose {
    /// They are trained or tested on.
    Use,
    /// They are ranked, and gold is worth finding only if references are named.
    Rank,
    /// They go to the host, with the user's own keys.
    Copy,
    /// They go to the host with new gold marks.
    Label,
}

impl Items {
    /// The items in some files. A job sets what `source` says of gold, own keys and warnings.
    pub fn in_files(source: ItemSource) -> Self {
        Self { source, ..Self::default() }
    }

    /// The number of threads that is asked for, or else one for each core. Live input gets one,
    /// because a thread that waits for the next item would hold back an error.
    pub(super) fn threads(&self, asked_for: Option<NonZero<usize>>) -> Option<NonZero<usize>> {
        asked_for.or(self.is_live().then_some(NonZero::<usize>::MIN))
    }

    pub(super) fn is_live(&self) -> bool {
        self.source.is_live()
    }

    /// Fails for a pipe, whose items can be read only once.
    pub(super) fn check_repeatable(&self) -> Result<()> {
        let is_pipe = |path: &&PathBuf| {
            *path == Path::new("-") || path.exists() && !path.is_file() && !path.is_dir()
        };
        match self.source.paths.iter().chain(&self.source.references).find(is_pipe) {
            Some(pipe) => Err(Error::argument(
                "the items are read twice, to keep them out of the language model",
            )
            .with_remedy("give them in a file")
            .in_file(pipe)),
            None => Ok(()),
        }
    }

    pub(crate) fn count(&self) -> usize {
        self.list.items.len()
    }

    /// Copies a list of candidates. `gold` has a mark for each, if the item has marks.
    pub(crate) fn add(&mut self, candidates: &[Candidate<'_>], gold: Option<&[u8]>) -> Result<()> {
        self.check_no_files()?;
        Candidate::check_list(candidates, &Stop::default())?;
        let copy = |(index, candidate)| {
            let is_gold = gold.is_some_and(|marks| marks[index] != 0);
            owned(candidate, is_gold).map_err(|error| error.in_candidate(index))
        };
        let candidates = candidates.iter().enumerate().map(copy).collect::<Result<_>>()?;
        self.list.push(Item { candidates, has_gold_marks: gold.is_some(), ..Item::default() })
    }

    pub(crate) fn add_json(&mut self, text: &str) -> Result<()> {
        self.check_no_files()?;
        self.list.push_json(text)
    }

    /// Sets a key of JSON Lines on the item that was added last.
    pub(crate) fn set(&mut self, key: &str, value: &str) -> Result<()> {
        let no_item = || Error::argument("no item has been added yet");
        let item = &mut self.list.items.last_mut().ok_or_else(no_item)?.item;
        set_key(item, key, value).map_err(|error| item.locate(error))
    }

    pub(crate) fn add_path(&mut self, path: &Path) -> Result<()> {
        if self.count() > 0 {
            return Err(mixed());
        }
        self.source.paths.push(path.to_owned());
        Ok(())
    }

    pub(crate) fn set_option(&mut self, name: &str, value: &OsStr) -> Result<()> {
        find(READING_OPTIONS, "the reader", name)?.apply(&mut self.source, value)?;
        self.has_reading_options = true;
        Ok(())
    }

    /// An item in memory as a line of JSON Lines.
    pub(crate) fn json(&self, index: usize) -> Result<String> {
        let Some(item) = self.list.items.get(index) else {
            let count = self.count();
            return Err(Error::argument(format!("there is no item {index} of {count} in memory")));
        };
        let mut line = Vec::new();
        write_unpacked(item, &mut line)?;
        Ok(String::from_utf8_lossy(&line).into_owned())
    }

    pub(crate) fn save(&self, path: &Path) -> Result<()> {
        if !self.source.paths.is_empty() {
            return Err(Error::argument("only items in memory can be saved"));
        }
        write_file(path, |out| self.list.items.iter().try_for_each(|it| write_unpacked(it, out)))
    }

    /// Every item, in order, for [`Input::read`].
    pub(super) fn inputs(
        &self,
        purpose: Purpose,
        monitor: &Monitor,
    ) -> Result<Box<dyn Iterator<Item = Input<'_>> + Send + '_>> {
        if self.source.paths.is_empty() {
            if self.has_reading_options {
                return Err(Error::argument("options of reading are only for items in files"));
            }
            self.list.doubts().for_each(|doubt| monitor.doubt(doubt));
            return Ok(Box::new(
                self.list.items.iter().map(move |item| Input::InMemory(item, purpose)),
            ));
        }
        let source = ItemSource {
            gold_from_references: match purpose {
                Purpose::Use | Purpose::Copy => true,
                Purpose::Rank => !self.source.references.is_empty(),
                Purpose::Label => false,
            },
            keeps_own_keys: matches!(purpose, Purpose::Copy | Purpose::Label),
            warnings: input_warnings(monitor),
            stop: monitor.stop.clone(),
            ..self.source.clone()
        };
        Ok(Box::new(PendingItems::open(source)?.map(Input::Read)))
    }

    fn check_no_files(&self) -> Result<()> {
        if self.source.paths.is_empty() { Ok(()) } else { Err(mixed()) }
    }
}

impl Input<'_> {
    /// Also counts the item, and fails if the job has been cancelled.
    pub(super) fn read(self, monitor: &Monitor) -> Result<PackedItem> {
        monitor.stop.check()?;
        monitor.count("items");
        match self {
            Self::InMemory(item, Purpose::Rank | Purpose::Label) => Ok(item.clone()),
            Self::InMemory(item, _) => item.clone().marked(&monitor.stop),
            Self::Read(pending) => pending?.parse_packed(),
        }
    }

    /// As [`Self::read`], with every candidate.
    pub(super) fn unpack(self, monitor: &Monitor) -> Result<Item> {
        self.read(monitor)?.unpack(&monitor.stop)
    }
}

pub(super) fn input_warnings(monitor: &Monitor) -> Warnings {
    let monitor = monitor.clone();
    Warnings::to(move |warning| monitor.warn(warning))
}

fn write_unpacked(read: &PackedItem, out: &mut dyn std::io::Write) -> Result<()> {
    match read.packing {
        None => jsonl::write_item(&read.item, out),
        Some(_) => jsonl::write_item(&read.clone().unpack(&Stop::default())?, out),
    }
}

fn mixed() -> Error {
    Error::argument("items are either all in memory or all in files")
}

fn owned(candidate: &Candidate<'_>, gold: bool) -> Result<ItemCandidate> {
    let mut structure = None;
    if let Some(given) = candidate.structure {
        let text = simdutf8::compat::from_utf8(given.bytes()).map_err(|error| {
            Error::syntax("invalid UTF-8 in its structure").at_offset(error.valid_up_to())
        })?;
        structure = Some(ItemStructure { kind: given.kind(), text: text.to_owned() });
    }
    let features = (candidate.features.iter()).map(|NamedValue { name, value }| NamedValue {
        name: name.to_string().into(),
        value: *value,
    });
    Ok(ItemCandidate {
        string: candidate.string.map(str::to_owned),
        structure,
        gold,
        features: features.collect(),
        base: candidate.base,
        ..ItemCandidate::default()
    })
}

fn set_key(item: &mut Item, key: &str, value: &str) -> Result<()> {
    match key {
        "id" => item.id = ItemId::Text(value.to_owned()),
        "group" => item.group = Some(value.to_owned()),
        "context" => item.context = Some(value.to_owned()),
        "reference" if value.trim().is_empty() => {}
        "reference" => item.references.push(value.to_owned()),
        "reference_derivation" => item.reference_derivation = Some(value.to_owned()),
        "references_tokenized" => set_flag(&mut item.references_tokenized, value.as_ref())?,
        "tokenized" => set_flag(&mut item.tokenized, value.as_ref())?,
        "nbest" => set_flag(&mut item.is_nbest, value.as_ref())?,
        "complete" => item.is_incomplete = !parse::<bool>(value.as_ref(), "true or false")?,
        _ => return Err(Error::argument(format!("an item has no key {:?}", excerpt(key)))),
    }
    Ok(())
}
