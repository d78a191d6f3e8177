//! The stream of items. One thread cuts the input, and any number parse the pieces.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fs, iter, vec};

use super::references::References;
use super::{Format, ItemSource};
use crate::base::files::{self, Lines, utf8};
use crate::base::limits::MAX_ITEM_BYTES;
use crate::data::Item;
use crate::formats::xle::{self, XleOptions};
use crate::formats::{ace, jsonl, moses, packed, profile};
use crate::{Error, Result};

/// An item that has been cut from its input, but perhaps not parsed.
pub struct PendingItem {
    piece: Piece,
    /// Counted from 1 over all the inputs.
    position: u64,
}

enum Piece {
    Json { text: Vec<u8>, file: Arc<Path>, line: u64 },
    Parsed(Box<Item>),
}

type Pieces = Box<dyn Iterator<Item = Result<Piece>> + Send>;

impl Piece {
    fn parse(self, position: u64) -> Result<Item> {
        match self {
            Self::Json { text, file, line } => {
                let item = utf8(&text).and_then(|text| jsonl::parse_item(text, position));
                let item = item.map_err(|error| error.in_file(&file).at_line(line))?;
                Ok(Item { file: Some(file), line: Some(line), ..item })
            }
            Self::Parsed(item) => Ok(*item),
        }
    }
}

impl PendingItem {
    /// Does the work that was put off. Any thread may call it.
    pub fn parse(self) -> Result<Item> {
        self.piece.parse(self.position)
    }
}

/// The items of an [`ItemSource`], in order, read as they are asked for. An error ends it.
pub struct PendingItems {
    source: ItemSource,
    unopened: vec::IntoIter<PathBuf>,
    pieces: Pieces,
    references: Option<References>,
    count: u64,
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
        let is_xle = |path: &PathBuf| source.format_of(path) == Format::Xle;
        if source.correct.is_some() && !source.paths.iter().any(is_xle) {
            return Err(Error::argument("--correct is for XLE files, and no input is one"));
        }
        Ok(Self {
            references: References::read(&source)?,
            unopened: source.paths.clone().into_iter(),
            pieces: Box::new(iter::empty()),
            source,
            count: 0,
            finished: false,
        })
    }

    fn advance(&mut self) -> Result<Option<PendingItem>> {
        loop {
            if let Some(mut piece) = self.pieces.next().transpose()? {
                self.count += 1;
                if let Some(references) = &mut self.references {
                    // Joining on the id needs the item now.
                    let mut item = piece.parse(self.count)?;
                    references.attach(&mut item, self.count)?;
                    piece = Piece::Parsed(Box::new(item));
                }
                return Ok(Some(PendingItem { piece, position: self.count }));
            }
            let Some(path) = self.unopened.next() else {
                self.references.as_ref().map_or(Ok(()), |all| all.finish(self.count))?;
                return Ok(None);
            };
            self.pieces = self.cut(&path)?;
        }
    }

    fn cut(&self, path: &Path) -> Result<Pieces> {
        Ok(match self.source.format_of(path) {
            Format::Jsonl => json_lines(Lines::open(path)?.with_max_bytes(MAX_ITEM_BYTES)),
            Format::Profile => self.parsed(profile::read_items(path)?),
            Format::Ace => self.parsed(ace::read_items(files::open(path)?, path)),
            Format::Moses => {
                // Line n of a reference file belongs to sentence n.
                let first_id = self.references.is_some().then_some(0);
                self.parsed(moses::read_items(Lines::open(path)?, first_id))
            }
            Format::Xle => {
                let ItemSource { encoding, correct, .. } = self.source.clone();
                self.parsed(xle::read_items(path, &XleOptions { encoding, correct })?)
            }
            Format::Packed => self.parsed(packed::read_items(Lines::open(path)?)),
        })
    }

    fn parsed(&self, items: impl Iterator<Item = Result<Item>> + Send + 'static) -> Pieces {
        let warn = self.source.warn;
        Box::new(items.map(move |item| {
            let item = item?;
            if let (Some(warn), Some(warning)) = (warn, &item.warning) {
                warn(item.locate(Error::limit(warning)));
            }
            Ok(Piece::Parsed(Box::new(item)))
        }))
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

fn json_lines(mut lines: Lines) -> Pieces {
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
