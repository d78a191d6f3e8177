//! Choosing and shuffling the questions, and writing the page that asks them.

use fastrand::Rng;
use minijinja::context;
use minijinja::value::Serde;
use unicode_normalization::UnicodeNormalization;
use xxhash_rust::xxh3::xxh3_64;

use super::key::{FormKey, Question};
use crate::data::Item;
use crate::eval::page::{self, Page};
use crate::{Error, Result};

const REFERENCE: &str = "reference";
const RANDOM: &str = "random";

const PAGE: Page = Page {
    template: include_str!("form.html"),
    includes: &[("form.css", include_str!("form.css"))],
    scripts: &[include_str!("storage.js"), include_str!("form.js"), include_str!("keyboard.js")],
};

/// Collects the items on which systems disagree.
pub struct FormBuilder {
    systems: Vec<String>,
    rng: Rng,
    disputes: Vec<Dispute>,
}

struct Dispute {
    item: String,
    reference: Option<String>,
    /// The sentence of each system, and then a random one.
    chosen: Vec<String>,
}

/// A form with its key.
#[non_exhaustive]
pub struct Prepared {
    /// The page for the judges.
    pub html: String,
    /// What the page hides.
    pub key: FormKey,
    /// Items left out because they lack the reference that others have.
    pub without_reference: usize,
}

impl FormBuilder {
    /// Starts a form for the named systems. The same `seed` and items give the same form.
    pub fn new(systems: Vec<String>, seed: u64) -> Result<Self> {
        if let Some(name) = systems.iter().find(|&name| name == REFERENCE || name == RANDOM) {
            let cause = format!("the form adds a system called {name} itself");
            return Err(Error::argument(cause).with_remedy("give yours another name"));
        }
        Ok(Self { systems, rng: Rng::with_seed(seed), disputes: Vec::new() })
    }

    /// Keeps `item` if the `scores` of the systems, one per candidate, pick different sentences.
    pub fn add(&mut self, item: &Item, scores: &[Vec<f64>]) -> Result<()> {
        let count = item.candidates.len();
        if count == 0 {
            return Ok(());
        }
        // All systems break ties in one random order, so a shared tie is no disagreement.
        let mut order: Vec<usize> = (0..count).collect();
        self.rng.shuffle(&mut order);
        let winner = |scores: &Vec<f64>| {
            order.iter().copied().max_by(|&a, &b| scores[a].total_cmp(&scores[b]))
        };
        let sentence = |index: usize| {
            let missing = || Error::argument("judges need a string to read").in_candidate(index);
            let string = item.candidates[index].printed();
            string.as_deref().map(as_displayed).ok_or_else(|| item.locate(missing()))
        };
        let mut chosen =
            scores.iter().filter_map(winner).map(sentence).collect::<Result<Vec<_>>>()?;
        if chosen.iter().any(|sentence| *sentence != chosen[0]) {
            chosen.push(sentence(self.rng.usize(..count))?);
            let mut gold = item.candidates.iter().filter(|candidate| candidate.gold);
            let reference =
                item.references.first().map(Into::into).or_else(|| gold.next()?.printed());
            let reference = reference.as_deref().map(as_displayed);
            self.disputes.push(Dispute { item: item.id.to_string(), reference, chosen });
        }
        Ok(())
    }

    /// Shuffles the questions and their sentences, and keeps at most `limit` questions.
    pub fn finish(mut self, limit: Option<usize>) -> Result<Prepared> {
        let disputed = self.disputes.len();
        if disputed == 0 {
            let cause = "the systems choose the same sentence on every item: nothing to judge";
            return Err(Error::argument(cause));
        }
        self.systems.push(RANDOM.to_owned());
        if self.disputes.iter().any(|dispute| dispute.reference.is_some()) {
            // Sums of ranks compare only if every system is in every question.
            self.disputes.retain(|dispute| dispute.reference.is_some());
            self.systems.push(REFERENCE.to_owned());
        }
        let without_reference = disputed - self.disputes.len();
        self.rng.shuffle(&mut self.disputes);
        self.disputes.truncate(limit.unwrap_or(usize::MAX));
        let questions: Vec<_> =
            self.disputes.into_iter().map(|dispute| dispute.ask(&mut self.rng)).collect();

        let shown: Vec<_> = questions.iter().map(|question| &question.sentences).collect();
        let form = format!("{:016x}", xxh3_64(page::json(&shown).as_bytes()));
        let values = context! { form => form.as_str(), questions => Serde(&shown) };
        let html = PAGE.render(values)?;
        let key = FormKey { form, systems: self.systems, questions };
        Ok(Prepared { html, key, without_reference })
    }
}

impl Dispute {
    fn ask(mut self, rng: &mut Rng) -> Question {
        self.chosen.extend(self.reference);
        let mut sentences = self.chosen.clone();
        sentences.sort();
        sentences.dedup();
        rng.shuffle(&mut sentences);
        let place = |chosen| sentences.iter().position(|shown| shown == chosen);
        let choices = self.chosen.iter().filter_map(place).collect();
        Question { item: self.item, sentences, choices }
    }
}

/// Strings that differ only in white space, or in how accents are encoded, look like one sentence.
fn as_displayed(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ").nfc().collect()
}
