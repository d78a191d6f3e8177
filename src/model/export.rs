//! Models as text: `.mem` files and plain lists of weights.

use std::io::Write;

use super::file::Model;
use super::{mem, weight_list};
use crate::features::symbols_of;
use crate::kinds::Templates;
use crate::tree::templates::{DerivationTemplates, RedwoodsName};
use crate::{Error, Result};

impl Model {
    /// Writes every feature as a weight and a name. Importing the list restores all but the lexicon.
    pub fn export_weights(&self, out: &mut dyn Write) -> Result<()> {
        let settings = serde_json::to_string(self.settings()).map_err(std::io::Error::from)?;
        weight_list::write(out, &settings, self.features())
    }

    /// Writes a `.mem` file that the LKB and ACE load. Returns what they will lose, in sentences.
    pub fn export_mem(&self, out: &mut dyn Write) -> Result<Vec<String>> {
        let Templates::Derivation(templates) = self.templates() else {
            return Err(Error::mismatch(
                "only a model of derivations fits a .mem file; export a list of weights",
            ));
        };
        let (kept, left_out): (Vec<_>, Vec<_>) =
            self.features().partition(|(name, _)| RedwoodsName::parse(name).is_some());
        let preamble = mem::Preamble {
            training_items: self.settings().training_items,
            by_entry: templates.by_entry,
            fold_case: templates.fold_case,
        };
        let features = kept.iter().map(|&(name, weight)| (symbols_of(name).collect(), weight));
        mem::write(out, &preamble, &mem_options(templates), features)?;
        Ok(losses(templates, &kept, &left_out))
    }
}

fn mem_options(templates: &DerivationTemplates) -> Vec<(&'static str, String)> {
    let yes_no = |is_on: bool| if is_on { "yes" } else { "no" }.to_owned();
    let (tag, ngram_size) = match templates.type_ngrams {
        0 if templates.entry_ngrams > 0 => ("id", templates.entry_ngrams),
        size => ("type", size),
    };
    vec![
        ("grandparenting", templates.grandparenting.to_string()),
        ("lexicalization-p", yes_no(false)),
        ("constituent-weight", templates.constituent_weight.to_string()),
        ("active-edges-p", yes_no(templates.active_edges)),
        ("ngram-size", ngram_size.to_string()),
        ("ngram-tag", tag.to_owned()),
        ("ngram-back-off-p", yes_no(true)),
        ("lm-p", yes_no(false)),
    ]
}

fn losses(
    templates: &DerivationTemplates,
    kept: &[(&str, f64)],
    left_out: &[(&str, f64)],
) -> Vec<String> {
    let mut losses = Vec::new();
    if !left_out.is_empty() {
        let kinds: std::collections::BTreeSet<&str> =
            left_out.iter().filter_map(|(name, _)| name.split(' ').next()).collect();
        let kinds = Vec::from_iter(kinds).join(", ");
        losses.push(format!(
            "left out {} features that a .mem file cannot hold ({kinds})",
            left_out.len()
        ));
    }
    let names: Vec<_> = kept.iter().filter_map(|(name, _)| RedwoodsName::parse(name)).collect();
    let count =
        |test: &dyn Fn(&RedwoodsName<'_>) -> bool| names.iter().filter(|name| test(name)).count();
    if templates.fold_case && count(&|name| name.has_form()) > 0 {
        losses.push(
            "word forms are in lower case, and only realrank matches them in any case".to_owned(),
        );
    }
    let (lkb, ace) =
        (count(&|name| name.is_applied_by_lkb()), count(&|name| name.is_applied_by_ace()));
    if lkb.min(ace) < names.len() {
        losses.push(format!(
            "of the {} features written, the LKB applies {lkb} while unpacking and ACE {ace} while \
             generating; `realrank train --for lkb` or `--for ace` fits only what each applies",
            names.len()
        ));
    }
    losses
}
