//! Lays out a model file from named weights.

use std::collections::hash_map::Entry;

use bytemuck::cast_slice;
use rustc_hash::{FxHashMap, FxHashSet};

use super::file::Header;
use super::settings::Settings;
use super::{Lexicon, Model};
use crate::base::error::excerpt;
use crate::base::{Bucket, Container, Table, hash_text};
use crate::features::{Key, Measure, Templates};
use crate::tree::spelling::push_folded;
use crate::tree::templates::{RedwoodsName, Template};
use crate::{Error, FileKind, Result};

/// Beyond this, one weight would cost the others their precision.
const MAX_COUNT_WEIGHT: f64 = 1e10;

impl Model {
    /// Of two weights for one name the later holds, as in the LKB.
    pub(crate) fn assemble(
        settings: Settings,
        features: &[(String, f64)],
        lexicon: &Lexicon,
    ) -> Result<Self> {
        let features = distinct(features)?;
        let counted = || features.iter().filter(|feature| !feature.is_measure);
        let weight_unit = unit_for(counted().map(|feature| feature.weight));
        let in_units = |weight: f64| ((weight / weight_unit).round() as i64).cast_unsigned();
        let counts: Vec<_> =
            counted().map(|feature| (feature.key, in_units(feature.weight))).collect();
        // A table cannot hold the bits of 0.0, and a name with no effect is still a known name.
        let bits = |weight: f64| if weight == 0.0 { -0.0 } else { weight }.to_bits();
        let measures = features.iter().filter(|feature| feature.is_measure);
        let measures: Vec<_> =
            measures.map(|feature| (feature.key, bits(feature.weight))).collect();

        let grammar = Grammar::of(&settings.templates, counted().map(|feature| feature.name));
        let rules: Vec<_> = grammar.rules.iter().map(|&hash| (hash, 1)).collect();
        let (lexicon_table, lexicon_text) = lay_out_lexicon(lexicon)?;
        let names: String = features.iter().flat_map(|feature| [feature.name, "\n"]).collect();
        let weights: Vec<f64> = features.iter().map(|feature| feature.weight).collect();
        let header = Header {
            settings,
            weight_unit,
            rule_names: rules.len() as u64,
            lexical_entries: lexicon.len() as u64,
            needs_lexical_types: grammar.needs_lexical_types,
        };
        let tables = [
            Table::build(&counts)?,
            Table::build(&measures)?,
            Table::build(&rules)?,
            lexicon_table,
        ];
        let mut sections: Vec<&[u8]> = tables.iter().map(|table| cast_slice(table)).collect();
        sections.extend([lexicon_text.as_bytes(), names.as_bytes(), cast_slice(&weights)]);
        Self::new(Container::build(FileKind::Model, &header, &sections)?)
    }
}

struct Weighted<'a> {
    name: &'a str,
    key: u64,
    weight: f64,
    is_measure: bool,
}

fn distinct(features: &[(String, f64)]) -> Result<Vec<Weighted<'_>>> {
    let mut distinct: Vec<Weighted<'_>> = Vec::with_capacity(features.len());
    let mut place_of = FxHashMap::with_capacity_and_hasher(features.len(), Default::default());
    for &(ref name, weight) in features {
        let measure = Measure::named(name);
        let largest = if measure.is_some() { f64::MAX } else { MAX_COUNT_WEIGHT };
        if !weight.is_finite() || weight.abs() > largest {
            let cause =
                format!("the weight {weight:e} of {:?} is beyond ±{largest:e}", excerpt(name));
            return Err(Error::limit(cause));
        }
        if name.contains(['\n', '\r']) {
            return Err(Error::argument(format!(
                "the name {:?} holds a line break",
                excerpt(name)
            )));
        }
        let key = measure.map_or_else(|| Key::of_name(name).0, Measure::key);
        match place_of.entry(key) {
            Entry::Occupied(place) => {
                let earlier: &mut Weighted<'_> = &mut distinct[*place.get()];
                earlier.weight = weight;
            }
            Entry::Vacant(place) => {
                place.insert(distinct.len());
                distinct.push(Weighted { name, key, weight, is_measure: measure.is_some() });
            }
        }
    }
    Ok(distinct)
}

/// The power of two that leaves the largest weight about 62 bits.
fn unit_for(weights: impl Iterator<Item = f64>) -> f64 {
    const EXPONENT_BITS: u64 = 0x7ff << 52;
    let largest = weights.fold(1e-200, |largest: f64, weight| largest.max(weight.abs()));
    f64::from_bits(largest.to_bits() & EXPONENT_BITS) / (1u64 << 61) as f64
}

/// What the features' names show of the grammar that they came from.
#[derive(Default)]
struct Grammar {
    rules: Vec<u64>,
    needs_lexical_types: bool,
}

impl Grammar {
    fn of<'a>(templates: &Templates, names: impl Iterator<Item = &'a str>) -> Self {
        let Templates::Derivation(templates) = templates else { return Self::default() };
        let mut rules = FxHashSet::default();
        let mut names_words = false;
        for name in names.filter_map(|name| RedwoodsName::parse(name).ok()) {
            rules.extend(name.rules());
            names_words |= matches!(name.template, Template::LocalTree { .. }) && name.has_form();
        }
        // A name does not say whether a daughter is a rule or a type, but in a grammar's worth of
        // local trees some are types.
        let has_preterminals = names_words
            || !templates.extras.is_empty()
            || rules.len() as u64 >= crate::rank::coverage::MANY_RULES;
        let mut rules: Vec<u64> = rules.iter().map(|rule| hash_text(rule.as_bytes())).collect();
        rules.sort_unstable();
        let needs_lexical_types =
            templates.type_ngrams > 0 || (has_preterminals && !templates.by_entry);
        Self { rules, needs_lexical_types }
    }
}

/// The lexicon as `entry TAB type` lines, and a table from each entry to its type in them.
fn lay_out_lexicon(lexicon: &Lexicon) -> Result<(Vec<Bucket>, String)> {
    let mut text = String::new();
    let mut entries = Vec::with_capacity(lexicon.len());
    for (entry, lexical_type) in lexicon {
        let line = text.len();
        push_folded(entry, &mut text);
        let hash = hash_text(&text.as_bytes()[line..]);
        text.push('\t');
        let start = text.len();
        push_folded(lexical_type, &mut text);
        entries.push((hash, (start as u64) << 32 | (text.len() - start) as u64));
        text.push('\n');
    }
    if u32::try_from(text.len()).is_err() {
        return Err(Error::limit("the lexicon is larger than 4 GiB"));
    }
    // Two spellings of one entry may fold alike.
    entries.sort_by_key(|&(hash, _)| hash);
    entries.dedup_by_key(|&mut (hash, _)| hash);
    Ok((Table::build(&entries)?, text))
}
