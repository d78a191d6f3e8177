//! References as a parse treebank: each sentence with its readings, by `i-id`.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use crate::Result;
use crate::base::files::Encoding;
use crate::data::{Item, Meaning};
use crate::formats::{Warnings, profile};

pub(super) struct Treebank {
    pub(super) path: PathBuf,
    sentences: HashMap<String, Sentence>,
    /// Whether annotators have chosen among the readings.
    is_judged: bool,
    pub(super) was_used: bool,
    wrong_readings: usize,
    unknown_readings: usize,
}

#[derive(Default)]
struct Sentence {
    text: Option<String>,
    readings: usize,
    gold: Vec<GoldReading>,
}

struct GoldReading {
    /// Among all the sentence's readings, from 0.
    index: usize,
    derivation: Option<String>,
}

/// What a treebank knows of an item.
pub(super) enum Lookup {
    Absent,
    /// The item was generated from a reading that the annotators did not accept.
    WrongReading,
    Found {
        sentence: Option<String>,
        derivation: Option<String>,
    },
}

impl Treebank {
    pub(super) fn read(path: &Path, encoding: Encoding) -> Result<Self> {
        let mut sentences: HashMap<_, Sentence> = HashMap::new();
        let mut is_judged = false;
        // A limit that the parser met says nothing about the generator's candidates.
        for item in profile::read_items(path, encoding, Warnings::default())? {
            let mut item = item?;
            is_judged |= item.has_gold();
            let sentence = sentences.entry(item.id.to_string()).or_default();
            sentence.text = sentence.text.take().or(item.references.pop());
            for candidate in item.candidates {
                if candidate.gold {
                    let derivation = candidate.structure.map(|structure| structure.text);
                    sentence.gold.push(GoldReading { index: sentence.readings, derivation });
                }
                sentence.readings += 1;
            }
        }
        Ok(Self {
            path: path.to_owned(),
            sentences,
            is_judged,
            was_used: false,
            wrong_readings: 0,
            unknown_readings: 0,
        })
    }

    /// `delphin process -e` generates from each row of `result` in turn, gold or not, and records
    /// nothing but their order.
    pub(super) fn look_up(&mut self, item: &Item) -> Lookup {
        let Some(sentence) = self.sentences.get(&item.id.to_string()) else {
            return Lookup::Absent;
        };
        self.was_used = true;
        let reading = match item.meaning {
            Some(Meaning { index, count }) if self.is_judged && count == sentence.readings => {
                let Some(gold) = sentence.gold.iter().find(|gold| gold.index == index) else {
                    self.wrong_readings += 1;
                    return Lookup::WrongReading;
                };
                Some(gold)
            }
            Some(Meaning { index, count }) if count == sentence.gold.len() => {
                sentence.gold.get(index)
            }
            meaning => {
                self.unknown_readings += usize::from(meaning.is_some_and(|one| one.count > 1));
                sentence.gold.first()
            }
        };
        let derivation = reading.and_then(|reading| reading.derivation.clone());
        Lookup::Found { sentence: sentence.text.clone(), derivation }
    }

    pub(super) fn report(&self, warnings: &Warnings) {
        let Self { path, wrong_readings: wrong, unknown_readings: unknown, .. } = self;
        if *wrong > 0 {
            let message = "were generated from readings that are not gold here, and are left out";
            warnings.about_file(path, format_args!("{wrong} items {message}"));
        }
        if *unknown > 0 {
            let message = "come from one of several readings of their sentence, and this profile \
                           does not show which are gold; name the treebank that they were generated from";
            warnings.about_file(path, format_args!("{unknown} items {message}"));
        }
    }
}
