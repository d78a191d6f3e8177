//! An encoder's states, remembered across runs if they can be written, and else for this one.

use std::fmt;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use parking_lot::Mutex;
use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::xxh3_128;

use super::records::Records;
use crate::base::memory;
use crate::features::{Encoder, States};
use crate::{Result, Stop, Warning};

const EXTENSION: &str = "states1";

/// An encoder that computes no string twice, as long as no other than its `kept` layers are wanted.
pub(super) struct StateCache {
    encoder: Arc<dyn Encoder>,
    /// The layers that training chooses from. The lowest know little beyond the words, and the
    /// highest serve the task of pretraining.
    pub(super) kept: Range<usize>,
    known: Mutex<Known>,
}

/// States by the hash of their string.
struct Known {
    records: Records,
    earlier: FxHashMap<u128, usize>,
    new: FxHashMap<u128, States>,
}

impl StateCache {
    pub(super) fn new(folder: Option<&Path>, encoder: Arc<dyn Encoder>) -> Self {
        let kept = encoder.layers() / 3..(5 * encoder.layers()).div_ceil(6);
        let value_bytes = kept.len() * encoder.width() * size_of::<f32>();
        let records = Records::open(folder, encoder.identity(), EXTENSION, value_bytes);
        let earlier = records.earlier_keys().collect();
        let known = Mutex::new(Known { records, earlier, new: FxHashMap::default() });
        Self { encoder, kept, known }
    }

    pub(super) fn warning(&self) -> Option<Warning> {
        self.known.lock().records.warning()
    }
}

impl Known {
    fn get(&self, string: &str, numbers: Range<usize>) -> Option<States> {
        let key = xxh3_128(string.as_bytes());
        let Some(&place) = self.earlier.get(&key) else {
            return Some(self.new.get(&key)?[numbers].to_vec());
        };
        let all = self.records.value(place).as_chunks().0;
        Some(all[numbers].iter().map(|&bytes| f32::from_le_bytes(bytes)).collect())
    }

    fn save(&mut self, new: Vec<(u128, States)>) {
        let bytes = |states: &States| Vec::from_iter(states.iter().flat_map(|it| it.to_le_bytes()));
        self.records.append(new.iter().map(|(key, states)| (*key, bytes(states))));
        self.new.extend(new);
    }
}

impl Encoder for StateCache {
    fn identity(&self) -> u64 {
        self.encoder.identity()
    }

    fn layers(&self) -> usize {
        self.encoder.layers()
    }

    fn width(&self) -> usize {
        self.encoder.width()
    }

    fn encode(
        &self,
        strings: &[&str],
        layers: Range<usize>,
        stop: &Stop,
    ) -> Result<Vec<Result<States>>> {
        let start_of = |layer: usize| (layer - self.kept.start) * self.width();
        let get =
            |string| self.known.lock().get(string, start_of(layers.start)..start_of(layers.end));
        let mut missing = strings.to_vec();
        missing.retain(|string| self.known.lock().get(string, 0..0).is_none());
        missing.sort_unstable();
        missing.dedup();
        let (mut new, mut refused) = (Vec::new(), FxHashMap::default());
        if !missing.is_empty() {
            memory::check_available(
                3 * missing.len() * start_of(self.kept.end) * size_of::<f32>(),
            )?;
            // Without the lock, since a thread of a pool runs other jobs while it waits.
            let encoded = self.encoder.encode(&missing, self.kept.clone(), stop)?;
            for (string, states) in missing.into_iter().zip(encoded) {
                match states {
                    Ok(states) => new.push((xxh3_128(string.as_bytes()), states)),
                    Err(error) => drop(refused.insert(string, error)),
                }
            }
            self.known.lock().save(new);
        }
        Ok(strings
            .iter()
            .map(|string| get(string).ok_or_else(|| refused[string].clone()))
            .collect())
    }
}

impl fmt::Debug for StateCache {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.encoder.fmt(out)
    }
}
