//! Items whose candidates are still packed.

use crate::base::{Stop, memory};
use crate::data::{Item, ItemCandidate, gold};
use crate::lfg::packed_string;
use crate::tree::parses;
use crate::{Error, ErrorKind, Forest, Result};

/// The most that a subtree takes in the table of their ids, while that grows.
const BYTES_PER_SUBTREE: usize = 200;

/// An item as it was read. If it has a `packing`, that holds all its candidates.
#[derive(Clone, Default)]
pub struct PackedItem {
    /// Everything but the packed candidates.
    pub item: Item,
    /// `None` if the candidates are in the item already.
    pub packing: Option<Packing>,
}

/// Candidates that share their parts.
#[derive(Clone)]
pub enum Packing {
    /// Each tree is a candidate.
    Forest(Forest),
    /// XLE's packed string. Each different string is a candidate.
    String(String),
}

impl From<Item> for PackedItem {
    fn from(item: Item) -> Self {
        Self { item, packing: None }
    }
}

/// An item as a ranker takes it.
pub struct ReadyItem {
    /// It has no candidates yet if there is a forest.
    pub item: Item,
    /// What is searched.
    pub forest: Option<Forest>,
    /// Whether the forest is that of a packed string, whose candidates are its different strings.
    pub is_packed_string: bool,
    /// The forest whose trees the candidates are, which a neural model's beam still searches.
    #[cfg_attr(not(feature = "train"), expect(dead_code, reason = "only evaluation unpacks"))]
    pub(crate) unpacked: Option<Forest>,
}

impl From<Item> for ReadyItem {
    fn from(item: Item) -> Self {
        Self { item, forest: None, is_packed_string: false, unpacked: None }
    }
}

impl PackedItem {
    /// Lets the references of a list without marks say what is gold. Packed candidates get their
    /// marks when they are unpacked.
    pub(crate) fn marked(mut self, stop: &Stop) -> Result<Self> {
        if self.packing.is_none() {
            mark(&mut self.item, stop)?;
        }
        Ok(self)
    }

    /// See [`Forest::warning`].
    pub(super) fn forest_warning(&self) -> Option<String> {
        let Some(Packing::Forest(forest)) = &self.packing else { return None };
        forest.warning().map(|warning| warning.message)
    }

    /// The item with all its candidates, of which those that reproduce its references are gold.
    pub fn unpack(self, stop: &Stop) -> Result<Item> {
        let candidates = match &self.packing {
            None => return Ok(self.item),
            Some(Packing::Forest(forest)) => trees(forest, true, stop),
            Some(Packing::String(text)) => strings(text, stop),
        };
        with_candidates(self.item, candidates, stop)
    }

    /// As a list, in which the same candidate wins as after [`Self::ready`].
    #[cfg(feature = "train")]
    pub(crate) fn ready_as_list(self, stop: &Stop) -> Result<ReadyItem> {
        let unpacked = match &self.packing {
            Some(Packing::Forest(forest)) => Some(forest.clone()),
            _ => None,
        };
        Ok(ReadyItem { unpacked, ..self.unpack(stop)?.into() })
    }

    /// A forest is searched, and so is a packed string that is beyond the limits of a list.
    pub fn ready(self, stop: &Stop) -> Result<ReadyItem> {
        let locate = |error| self.item.locate(error);
        let (forest, is_packed_string) = match &self.packing {
            Some(Packing::Forest(forest)) => (forest.clone(), false),
            Some(Packing::String(text)) if !packed_string::can_expand(text).map_err(locate)? => {
                (packed_string::forest(text).map_err(locate)?, true)
            }
            _ => return self.unpack(stop).map(ReadyItem::from),
        };
        Ok(ReadyItem { forest: Some(forest), is_packed_string, ..self.item.into() })
    }
}

/// Lets the references say what is gold, unless the item has marks. Those of a profile that
/// chooses no tree give way to a reference derivation.
fn mark(item: &mut Item, stop: &Stop) -> Result<()> {
    let is_open = !item.has_gold_marks || item.source_key.is_some() && !item.has_gold();
    if is_open && item.reference_derivation.is_some() && parses::are_parses(item) {
        return parses::mark_reference_tree(item, stop);
    }
    gold::mark_if_unmarked(item, stop)
}

/// Gives the item of a profile's forest `count` random trees, and then the treebank's as gold.
#[cfg(feature = "train")]
pub(crate) fn sample_parses(
    item: &mut Item,
    forest: &Forest,
    count: usize,
    stop: &Stop,
) -> Result<()> {
    forest.check_listable(count)?;
    memory::check_available(forest.bytes_of(count))?;
    for tree in forest.random_trees(0).take(count) {
        stop.check()?;
        item.candidates.push(tree.into());
    }
    let gold = item.reference_derivation.clone().map(|derivation| ItemCandidate {
        string: item.candidates[0].string.clone(),
        structure: Some(crate::data::ItemStructure::derivation(derivation)),
        ..ItemCandidate::default()
    });
    item.candidates.extend(gold);
    parses::mark_reference_tree(item, stop)
}

/// As [`PackedItem::unpack`], but without the derivations, which take most of the memory, unless
/// the forest is a profile's, where they say what is gold.
pub(super) fn unpack_strings(item: Item, forest: &Forest) -> Result<Item> {
    let stop = &Stop::default();
    let trees = trees(forest, item.source_key.is_some(), stop);
    with_candidates(item, trees, stop)
}

fn trees(forest: &Forest, with_derivations: bool, stop: &Stop) -> Result<Vec<ItemCandidate>> {
    let (trees, count) = (forest.unpack()?, forest.tree_count() as usize);
    let mut candidates = memory::with_capacity(count)?;
    let (mut room, mut subtrees) = (memory::Room::default(), 0);
    for mut tree in trees {
        stop.check()?;
        // A copy has no spare capacity.
        tree.derivation =
            tree.derivation.filter(|_| with_derivations).as_deref().map(str::to_owned);
        let text_bytes = tree.string.capacity() + tree.derivation.as_ref().map_or(0, String::len);
        // Ids count up, and each new one is that of a subtree of this tree.
        let so_far = tree.subtrees.iter().map(|it| it.id + 1).fold(subtrees, usize::max);
        room.take(
            text_bytes + BYTES_PER_SUBTREE * (so_far - std::mem::replace(&mut subtrees, so_far)),
        )?;
        candidates.push(tree.into());
    }
    Ok(candidates)
}

fn strings(text: &str, stop: &Stop) -> Result<Vec<ItemCandidate>> {
    let strings = packed_string::expand_until(text, stop)?;
    let mut candidates = memory::with_capacity(strings.len())?;
    candidates.extend(strings.into_iter().map(ItemCandidate::from));
    Ok(candidates)
}

fn with_candidates(
    mut item: Item,
    unpacked: Result<Vec<ItemCandidate>>,
    stop: &Stop,
) -> Result<Item> {
    let advised = |error: Error| {
        match error.kind() {
        ErrorKind::Limit => {
            error.with_remedy("`realrank rank` searches a forest, or a packed string beyond the limits of a list, without unpacking")
        }
        _ => error,
    }
    };
    item.candidates = unpacked.map_err(|error| item.locate(advised(error)))?;
    mark(&mut item, stop)?;
    Ok(item)
}
