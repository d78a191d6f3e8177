//! The stream of items. One thread cuts the input, and any number parse the pieces.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fs, iter, mem, vec};

use super::format::Format;
use super::references::References;
use super::source::ItemSource;
use super::unnamed;
use crate::base::files::{self, Lines, utf8};
use crate::base::limits::MAX_ITEM_BYTES;
use crate::base::memory;
use crate::data::Item;
use crate::formats::moses::NbestOptions;
use crate::formats::packing::PackedItem;
use crate::formats::xle::{self, XleOptions};
use crate::formats::{
    ace, fairseq, jsonl, moses, packed, parallel, plain_lines, profile, templates,
};
use crate::{Error, Result};

/// An item that has been cut from its input, but perhaps not parsed.
pub struct PendingItem {
    piece: Piece,
    /// Counted from 1 over all the inputs.
    position: u64,
    source: Arc<ItemSource>,
}

enum Piece {
    Json {
        text: Vec<u8>,
        file: Arc<Path>,
        line: u64,
    },
    Parsed(Box<PackedItem>),
    /// What a generator prints for an input without results, and an editor may add at the end.
    EmptyLine(Box<PackedItem>),
}

type Pieces = Box<dyn Iterator<Item = Result<Piece>> + Send>;

/// What a line of JSON takes once it is parsed, if its candidates are short.
const PARSED_BYTES_PER_BYTE: usize = 4;

impl PendingItem {
    /// Does the work that was put off. Any thread may call it.
    pub fn parse(self) -> Result<Item> {
        let source = self.source.clone();
        self.parse_packed()?.unpack(&source.stop)
    }

    /// As [`Self::parse`], but a forest or a packed string is not unpacked.
    pub fn parse_packed(self) -> Result<PackedItem> {
        let source = self.source.clone();
        let read = self.parse_unmarked()?;
        if source.gold_from_references { read.marked(&source.stop) } else { Ok(read) }
    }

    fn parse_unmarked(self) -> Result<PackedItem> {
        match self.piece {
            Piece::Json { text, file, line } => {
                let parse =
                    |text| jsonl::parse_line(text, self.position, self.source.keeps_own_keys);
                let (mut read, misspellings) =
                    memory::check_for_item(PARSED_BYTES_PER_BYTE * text.len())
                        .and_then(|()| utf8(&text))
                        .and_then(parse)
                        .map_err(|error| error.in_file(&file).at_line(line))?;
                (read.item.file, read.item.line) = (Some(file), Some(line));
                for doubt in misspellings.iter().map(|misspelling| misspelling.describe()) {
                    self.source.warnings.once_about_item(&read.item, &doubt, &doubt);
                }
                if let Some(doubt) = read.forest_warning() {
                    self.source.warnings.once_about_item(&read.item, "forests", &doubt);
                }
                Ok(read)
            }
            Piece::Parsed(item) | Piece::EmptyLine(item) => Ok(*item),
        }
    }
}

/// The items of an [`ItemSource`], in order, read as they are asked for. An error ends it.
pub struct PendingItems {
    source: Arc<ItemSource>,
    unopened: vec::IntoIter<PathBuf>,
    /// The input being read, and what is left of it.
    path: PathBuf,
    pieces: Pieces,
    references: Option<References>,
    count: usize,
    /// How many of the last items were nothing but an empty line.
    empty_lines: usize,
    finished: bool,
}

impl PendingItems {
    /// Reads the references, and fails now if an input is missing.
    pub fn open(source: ItemSource) -> Result<Self> {
        for path in source.paths.iter().filter(|path| *path != Path::new("-")) {
            let found = fs::metadata(path).map_err(|error| Error::from(error).in_file(path))?;
            if found.is_dir() && !matches!(source.format_of(path), Format::Profile | Format::Xle) {
                return Err(Error::argument("only a profile or XLE's files are read as a folder")
                    .with_remedy("name the files or profiles inside it")
                    .in_file(path));
            }
        }
        let has_input_in =
            |format| source.paths.iter().any(|path| source.format_of(path) == format);
        if source.correct.is_some() && !has_input_in(Format::Xle) {
            return Err(Error::argument("no input is XLE's")
                .with_option_remedy("{correct} is for XLE files"));
        }
        let stdins = source.paths.iter().filter(|path| *path == Path::new("-")).count();
        if has_input_in(Format::Parallel) && stdins > 1 {
            return Err(Error::argument("standard input can be named only once"));
        }
        Ok(Self {
            references: References::read(&source)?,
            unopened: source.paths.clone().into_iter(),
            path: PathBuf::new(),
            pieces: Box::new(iter::empty()),
            source: Arc::new(source),
            count: 0,
            empty_lines: 0,
            finished: false,
        })
    }

    fn advance(&mut self) -> Result<Option<PendingItem>> {
        loop {
            while let Some(piece) = self.pieces.next().transpose()? {
                if let Some(item) = self.accept(piece)? {
                    return Ok(Some(item));
                }
            }
            self.report_empty_lines();
            let Some(path) = self.unopened.next() else { break };
            self.pieces = self.cut(&path)?;
            self.path = path;
        }
        if let Some(references) = &self.references {
            references.finish(self.count, &self.source.warnings)?;
        }
        Ok(None)
    }

    /// Numbers a piece and gives it its references, unless those show that it is no item.
    fn accept(&mut self, piece: Piece) -> Result<Option<PendingItem>> {
        let expected = self.references.as_ref().and_then(References::line_count);
        match (&piece, expected) {
            (Piece::EmptyLine(_), Some(expected)) if self.count >= expected => return Ok(None),
            (Piece::EmptyLine(_), None) => self.empty_lines += 1,
            _ => self.empty_lines = 0,
        }
        self.count += 1;
        let position = self.count as u64;
        let pending = |piece| PendingItem { piece, position, source: self.source.clone() };
        let Some(references) = &mut self.references else { return Ok(Some(pending(piece))) };
        // Joining on the id needs the item now.
        let PackedItem { item, packing } = pending(piece).parse_unmarked()?;
        let item = references.attach(item, self.count - 1)?;
        Ok(item.map(|item| pending(Piece::Parsed(Box::new(PackedItem { item, packing })))))
    }

    /// No editor has touched a pipe, so its empty lines are the generator's.
    fn report_empty_lines(&mut self) {
        let message = match mem::take(&mut self.empty_lines) {
            0 => return,
            1 => "the empty line at its end counts as an input without results".to_owned(),
            count => format!("the {count} empty lines at its end count as inputs without results"),
        };
        if self.path.is_file() {
            self.source.warnings.about_file(&self.path, message);
        }
    }

    fn cut(&mut self, path: &Path) -> Result<Pieces> {
        let ItemSource { encoding, totals, .. } = *self.source;
        let (lines, warnings) =
            (|| Lines::open_encoded(path, encoding), self.source.warnings.clone());
        if self.source.format.is_none() && path == Path::new("-") {
            let peeked = unnamed::starts_as_json(files::open_encoded(path, encoding)?);
            let (is_json, input) = peeked.map_err(|error| Error::from(error).in_file(path))?;
            let lines = Lines::new(input, path);
            return Ok(match is_json {
                true => json_lines(lines),
                false => {
                    generator_output(ace::read_items(lines, warnings).map(unnamed::confirm_ace))
                }
            });
        }
        Ok(match self.source.format_of(path) {
            Format::Jsonl => json_lines(lines()?),
            Format::Profile => parsed(profile::read_packed_items(path, encoding, warnings)?),
            Format::Ace => generator_output(ace::read_items(lines()?, warnings)),
            Format::Moses => {
                // Line n of a reference file belongs to sentence n.
                let first_id = self.references.is_some().then_some(0);
                parsed(moses::read_items(lines()?, NbestOptions { first_id, totals, warnings }))
            }
            Format::Fairseq => parsed(fairseq::read_items(lines()?)?),
            Format::Parallel => {
                let others = self.unopened.by_ref().map(|it| Lines::open_encoded(&it, encoding));
                let files = iter::once(lines()).chain(others).collect::<Result<_>>()?;
                generator_output(parallel::read_items(files))
            }
            Format::Xle => {
                let correct = self.source.correct.clone();
                parsed(xle::read_items(path, &XleOptions { encoding, correct })?)
            }
            Format::Lines => parsed(plain_lines::read_items(lines()?)),
            Format::Template => generator_output(templates::read_items(lines()?)),
            Format::Packed => generator_output(packed::read_items(lines()?)),
        })
    }
}

impl Iterator for PendingItems {
    type Item = Result<PendingItem>;

    fn next(&mut self) -> Option<Self::Item> {
        if self.finished {
            return None;
        }
        let next = self.advance().transpose();
        self.finished = !matches!(next, Some(Ok(_)));
        next
    }
}

fn parsed(items: impl Iterator<Item = Result<impl Into<PackedItem>>> + Send + 'static) -> Pieces {
    Box::new(items.map(|item| Ok(Piece::Parsed(Box::new(item?.into())))))
}

/// For the readers that give no `line` to an item that is only an empty line.
fn generator_output(
    items: impl Iterator<Item = Result<impl Into<PackedItem>>> + Send + 'static,
) -> Pieces {
    Box::new(items.map(|item| {
        let read: Box<PackedItem> = Box::new(item?.into());
        Ok(if read.item.line.is_none() { Piece::EmptyLine(read) } else { Piece::Parsed(read) })
    }))
}

fn json_lines(lines: Lines) -> Pieces {
    let mut lines = lines.with_max_bytes(MAX_ITEM_BYTES);
    Box::new(iter::from_fn(move || {
        let mut texts = iter::from_fn(|| lines.next_bytes().transpose());
        let text = texts.find(|text| !text.as_ref().is_ok_and(|t| t.trim_ascii().is_empty()))?;
        Some(text.map(|text| Piece::Json {
            text,
            file: lines.path().clone(),
            line: lines.number(),
        }))
    }))
}
