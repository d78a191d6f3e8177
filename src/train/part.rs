//! Trains on some of a trainer's items, without extracting their features again.

use std::mem::swap;

use super::corpus::{BYTES_PER_FEATURE, Corpus};
use super::event::Event;
use super::step::Step;
use super::trainer::Trainer;
use crate::base::memory;
use crate::data::Item;
use crate::features::Feature;
use crate::{Model, Result};

/// What a corpus would hold if it had been given only some of its items.
struct Part {
    events: Vec<Event>,
    items: Vec<Item>,
    first_held_out: Option<usize>,
    features: Vec<Feature>,
}

impl Trainer {
    /// Trains on the `training` events. Held-out items choose the penalty as ever.
    pub(super) fn train_on(
        &mut self,
        training: &[usize],
        progress: &(dyn Fn(Step) + Sync),
    ) -> Result<Model> {
        let mut part = Part::of(&self.corpus, training)?;
        part.swap_with(&mut self.corpus);
        let trained = self.train(progress);
        part.swap_with(&mut self.corpus);
        Ok(trained?.model)
    }
}

impl Part {
    fn of(corpus: &Corpus, training: &[usize]) -> Result<Self> {
        let held_out = corpus.training().end..corpus.events.len();
        let kept = training.iter().copied().chain(held_out);
        let bytes = kept.clone().map(|it| corpus.events[it].bytes() + corpus.items[it].bytes());
        memory::check_available(bytes.sum::<usize>() + corpus.features.len() * BYTES_PER_FEATURE)?;
        let mut events: Vec<Event> = kept.clone().map(|it| corpus.events[it].clone()).collect();
        // Features are numbered anew, since L1 keeps the first of several that are equal, and the
        // items that are left out must have no say in which that is.
        let (mut features, mut new_numbers) = (Vec::new(), vec![None; corpus.features.len()]);
        for member in events.iter_mut().flat_map(|event| event.patterns.members.cells_mut()) {
            let old_number = member.feature as usize;
            member.feature = *new_numbers[old_number].get_or_insert_with(|| {
                features.push(corpus.features[old_number].clone());
                features.len() as u32 - 1
            });
        }
        Ok(Self {
            events,
            items: kept.map(|it| corpus.items[it].clone()).collect(),
            first_held_out: corpus.first_held_out.map(|_| training.len()),
            features,
        })
    }

    fn swap_with(&mut self, corpus: &mut Corpus) {
        swap(&mut self.events, &mut corpus.events);
        swap(&mut self.items, &mut corpus.items);
        swap(&mut self.first_held_out, &mut corpus.first_held_out);
        swap(&mut self.features, &mut corpus.features);
    }
}
