//! Exports on disk as items.

mod folder;

use std::io::Read;
use std::path::{Path, PathBuf};

use rustc_hash::{FxHashMap, FxHashSet};

use self::folder::ExportPath;
use crate::base::files::{self, Encoding};
use crate::base::limits::{MAX_CANDIDATES, MAX_STRUCTURE_BYTES, MAX_UNPACKED_BYTES};
use crate::data::{Item, ItemCandidate, ItemId, ItemStructure};
use crate::lfg::packed_string::too_large;
use crate::lfg::xle::{Fingerprint, MeasuredTerm, too_long};
use crate::{Error, Result};

/// How to read exports.
#[derive(Clone, Debug, Default)]
pub struct XleOptions {
    /// The files' encoding, such as `iso-8859-1`. Without it they are UTF-8, whatever they declare.
    pub encoding: Encoding,
    /// The correct readings: a file for a file, or a folder with the same names for a folder.
    pub correct: Option<PathBuf>,
}

/// Reads a `.pl` file as one item, or a folder as one item for each file and each subfolder.
///
/// Items come in the order of their names, with numbers by value, and are read one at a time.
pub fn read_items(
    path: &Path,
    options: &XleOptions,
) -> Result<impl Iterator<Item = Result<Item>> + Send + use<>> {
    let encoding = options.encoding;
    let sources = ExportPath::find(path)?;
    let correct = match &options.correct {
        Some(correct) => counterparts(&sources, correct)?,
        None => Vec::new(),
    };
    let mut correct = correct.into_iter();
    Ok(sources.into_iter().map(move |source| {
        let correct = correct.next();
        let mut candidates = read_candidates(&source, encoding)?;
        if let Some(correct) = correct {
            mark_correct(&mut candidates, &read_candidates(&correct, encoding)?, &source.path)
                .map_err(|error| error.in_file(&correct.path))?;
        }
        let (id, file) = (ItemId::Text(source.id), Some(source.path.into()));
        let has_gold_marks = candidates.iter().any(|candidate| candidate.gold);
        Ok(Item { id, candidates, has_gold_marks, file, ..Item::default() })
    }))
}

/// The correct readings of each source.
fn counterparts(sources: &[ExportPath], correct: &Path) -> Result<Vec<ExportPath>> {
    let found = ExportPath::find(correct)?;
    if sources.len() == 1 && !correct.is_dir() {
        return Ok(found);
    }
    let mut by_id: FxHashMap<_, _> = found.into_iter().map(|it| (it.id.clone(), it)).collect();
    let missing = |source: &ExportPath| {
        Error::mismatch(format!("there are no correct readings named {}", source.id))
            .with_remedy("give a folder with a file of the same name for each item")
            .in_file(correct)
    };
    sources.iter().map(|source| by_id.remove(&source.id).ok_or_else(|| missing(source))).collect()
}

fn read_candidates(source: &ExportPath, encoding: Encoding) -> Result<Vec<ItemCandidate>> {
    let exports = read_exports(source, encoding)?;
    let terms = measure(&exports).map_err(|error| error.in_file(&source.path))?;
    let mut candidates = Vec::new();
    for (export, term) in exports.iter().zip(terms) {
        let readings = term.unpack().map_err(|error| export.locate(error))?;
        let file_name = if source.is_folder { export.file.id.as_str() } else { "" };
        candidates.extend(readings.into_iter().map(|reading| {
            let name = format!("{file_name} {}", reading.choices).trim().to_owned();
            ItemCandidate {
                string: Some(reading.string),
                structure: Some(ItemStructure::xle(reading.term)),
                gold: reading.selected,
                name: (!name.is_empty()).then_some(name),
                ..ItemCandidate::default()
            }
        }));
    }
    Ok(candidates)
}

struct Export {
    file: ExportPath,
    text: String,
}

impl Export {
    fn locate(&self, error: Error) -> Error {
        at_line(error, self.text.as_bytes()).in_file(&self.file.path)
    }
}

fn read_exports(source: &ExportPath, encoding: Encoding) -> Result<Vec<Export>> {
    let (mut exports, mut bytes) = (Vec::new(), 0);
    for file in source.files()? {
        let text = read_text(&file.path, encoding).map_err(|error| error.in_file(&file.path))?;
        bytes += text.len();
        exports.push(Export { file, text });
        if bytes > MAX_UNPACKED_BYTES {
            return Err(too_large(exports.len(), "files").in_file(&source.path));
        }
    }
    Ok(exports)
}

/// The limits hold for an item's files together, and are checked before any is unpacked.
fn measure(exports: &[Export]) -> Result<Vec<MeasuredTerm<'_>>> {
    let (mut terms, mut count, mut bytes) = (Vec::new(), 0, 0);
    for export in exports {
        let term = MeasuredTerm::read(&export.text).map_err(|error| export.locate(error))?;
        (count, bytes) = (count + term.count, bytes + term.bytes);
        if count > MAX_CANDIDATES {
            let cause = format!("the item has more readings than the limit of {MAX_CANDIDATES}");
            return Err(Error::limit(cause));
        }
        if bytes > MAX_UNPACKED_BYTES {
            return Err(too_large(count, "readings"));
        }
        terms.push(term);
    }
    Ok(terms)
}

fn read_text(path: &Path, encoding: Encoding) -> Result<String> {
    let mut bytes = Vec::new();
    files::open_encoded(path, encoding)?
        .take(MAX_STRUCTURE_BYTES as u64 + 1)
        .read_to_end(&mut bytes)?;
    if bytes.len() > MAX_STRUCTURE_BYTES {
        return Err(too_long());
    }
    files::utf8_lines(&bytes).map(str::to_owned).map_err(|error| at_line(error, &bytes))
}

fn at_line(error: Error, text: &[u8]) -> Error {
    match error.offset().and_then(|offset| text.get(..offset)) {
        Some(before) => error.at_line(memchr::memchr_iter(b'\n', before).count() as u64 + 1),
        None => error,
    }
}

/// Makes gold the candidates that are among `correct`, or among its selected ones if it has any.
fn mark_correct(all: &mut [ItemCandidate], correct: &[ItemCandidate], path: &Path) -> Result<()> {
    let fingerprint = |it: &ItemCandidate| Fingerprint::of(it.xle().unwrap_or_default());
    let has_selection = correct.iter().any(|reading| reading.gold);
    let correct = correct.iter().filter(|reading| reading.gold || !has_selection);
    let wanted = correct.map(fingerprint).collect::<Result<FxHashSet<_>>>()?;
    let mut unseen = wanted.clone();
    for candidate in all {
        let whole = fingerprint(candidate)?;
        candidate.gold = false;
        for form in [whole, whole.without_tree()] {
            candidate.gold |= wanted.contains(&form);
            unseen.remove(&form);
        }
    }
    if !unseen.is_empty() {
        let cause = format!("a correct reading is not among the readings of {}", path.display());
        return Err(Error::mismatch(cause).with_remedy("export both with the same grammar"));
    }
    Ok(())
}
