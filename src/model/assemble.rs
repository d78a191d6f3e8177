//! Lays out a model file from weighted features.

use bytemuck::cast_slice;
use rustc_hash::FxHashMap;

use super::file::Model;
use super::settings::{Header, Settings};
use super::stored_lexicon::{Lexicon, StoredLexicon};
use crate::base::error::excerpt;
use crate::base::{Container, Table};
use crate::features::Feature;
use crate::{Error, FileKind, Result};

/// Beyond this, one weight would cost the others their precision.
const MAX_COUNT_WEIGHT: f64 = 1e10;

impl Model {
    /// Of two weights for one feature the later holds, as in the LKB. `rules` are the hashes of the
    /// grammar's rule names, as far as they are known.
    pub(crate) fn assemble(
        settings: Settings,
        features: &[(Feature, f64)],
        mut rules: Vec<u64>,
        lexicon: &Lexicon,
    ) -> Result<Self> {
        let features = distinct(features)?;
        let (counts, numeric): (Vec<_>, Vec<_>) =
            features.iter().partition(|(feature, _)| feature.kind.is_count());
        let weight_unit = unit_for(counts.iter().map(|&(_, weight)| weight));
        let in_units = |weight: f64| ((weight / weight_unit).round() as i64).cast_unsigned();
        // A table cannot hold the bits of 0.0, and a name with no effect is still a known name.
        let as_bits = |weight: f64| if weight == 0.0 { -0.0 } else { weight }.to_bits();
        rules.sort_unstable();
        rules.dedup();
        let lexicon =
            StoredLexicon::new(lexicon, settings.templates.set(), &settings.string_templates)?;
        let header = Header {
            settings,
            weight_unit,
            rule_names: rules.len() as u64,
            lexical_entries: lexicon.entries as u64,
        };

        let count_table = weight_table(&counts, in_units)?;
        let numeric_table = weight_table(&numeric, as_bits)?;
        let rule_table = Table::build(&rules.iter().map(|&rule| (rule, 1)).collect::<Vec<_>>())?;
        let names: String =
            features.iter().flat_map(|(feature, _)| [&feature.name, "\n"]).collect();
        let weights: Vec<f64> = features.iter().map(|&(_, weight)| weight).collect();
        let sections: [&[u8]; _] = [
            cast_slice(&count_table),
            cast_slice(&numeric_table),
            cast_slice(&rule_table),
            cast_slice(&lexicon.places),
            lexicon.text.as_bytes(),
            names.as_bytes(),
            cast_slice(&weights),
        ];
        Self::new(Container::build(FileKind::Model, &header, &sections)?)
    }
}

fn weight_table(
    features: &[(&Feature, f64)],
    encode: impl Fn(f64) -> u64,
) -> Result<Vec<crate::base::Bucket>> {
    let entries = features.iter().map(|&(feature, weight)| (feature.key.0, encode(weight)));
    Table::build(&entries.collect::<Vec<_>>())
}

/// Each feature once, in the order of first mention.
fn distinct(features: &[(Feature, f64)]) -> Result<Vec<(&Feature, f64)>> {
    let mut distinct = Vec::with_capacity(features.len());
    let mut place_of = FxHashMap::default();
    for (feature, weight) in features {
        check(feature, *weight)?;
        let place = *place_of.entry(feature.key).or_insert(distinct.len());
        match distinct.get_mut(place) {
            Some((_, earlier_weight)) => *earlier_weight = *weight,
            None => distinct.push((feature, *weight)),
        }
    }
    Ok(distinct)
}

fn check(feature: &Feature, weight: f64) -> Result<()> {
    let largest = if feature.kind.is_count() { MAX_COUNT_WEIGHT } else { f64::MAX };
    let name = || excerpt(&feature.name);
    if !weight.is_finite() || weight.abs() > largest {
        Err(Error::limit(format!("the weight {weight:e} of {:?} is beyond ±{largest:e}", name())))
    } else if feature.name.contains(['\n', '\r']) {
        Err(Error::argument(format!("the name {:?} holds a line break", name())))
    } else {
        Ok(())
    }
}

/// The power of two that leaves the largest weight about 62 bits.
fn unit_for(weights: impl Iterator<Item = f64>) -> f64 {
    const EXPONENT_BITS: u64 = 0x7ff << 52;
    let largest = weights.fold(1e-200, |largest: f64, weight| largest.max(weight.abs()));
    f64::from_bits(largest.to_bits() & EXPONENT_BITS) / (1u64 << 61) as f64
}
