//! The expected counts were worked out from each template's definition, not from its output.

mod imports;
#[path = "../../../../tests/xle/notation.rs"]
mod notation;
mod phrase_order;
mod published;
mod samples;
mod structures;

use std::collections::{BTreeMap, HashMap};

use super::grammar::LfgGrammar;
use super::settings::LfgTemplates;
use super::walker::LfgWalker;
use crate::Result;
use crate::base::Symbol;
use crate::features::{Key, Sink, Suffix, TemplateId, Walker};

type Counts = BTreeMap<String, i32>;

/// Collects features by name, and checks that each name gives its key.
#[derive(Default)]
struct Names {
    parts: Vec<String>,
    counted: Vec<(String, i32)>,
    open: Vec<(u64, usize)>,
    groups: HashMap<u64, Vec<(String, i32)>>,
}

impl Sink for Names {
    fn set_template(&mut self, _: TemplateId) {}

    fn prepend(&mut self, symbol: Symbol<'_>, rest: Suffix) -> Suffix {
        let name = match self.parts.get(rest.name as usize) {
            Some(rest) => format!("{} {rest}", symbol.text),
            None => symbol.text.to_owned(),
        };
        self.parts.push(name);
        Suffix { key: rest.key.prepend(symbol), name: self.parts.len() as u32 - 1 }
    }

    fn count(&mut self, feature: Suffix, value: i32) {
        let name = self.parts[feature.name as usize].clone();
        assert_eq!(Key::of_name(&name), feature.key, "{name}");
        self.counted.push((name, value));
    }

    fn open(&mut self, identity: u64) -> bool {
        match self.groups.get(&identity) {
            Some(group) => self.counted.extend(group.iter().cloned()),
            None => self.open.push((identity, self.counted.len())),
        }
        !self.groups.contains_key(&identity)
    }

    fn close(&mut self) {
        let (identity, start) = self.open.pop().unwrap();
        self.groups.insert(identity, self.counted[start..].to_vec());
    }
}

impl Names {
    fn of(&mut self, term: &str, walker: &mut LfgWalker) -> Result<Counts> {
        walker.read_term(term)?;
        walker.walk(term.len(), self)?;
        self.parts.clear();
        let mut counts = Counts::new();
        self.counted.drain(..).for_each(|(name, value)| *counts.entry(name).or_default() += value);
        Ok(counts)
    }
}

fn all_templates() -> LfgTemplates {
    LfgTemplates::recommended(LfgGrammar::default())
}

fn counts(templates: &LfgTemplates, term: &str) -> Counts {
    Names::default().of(term, &mut LfgWalker::new(templates)).unwrap()
}

/// `expected` lists all the features of `template`, as `parameters=count` with `;` between them.
#[track_caller]
fn assert_counts(term: &str, template: &str, expected: &str) {
    let mut found = counts(&all_templates(), term);
    found.retain(|name, _| format!("{name} ").starts_with(&format!("{template} ")));
    let expected = expected.split(';').filter_map(|it| it.rsplit_once('=')).map(|(name, count)| {
        (format!("{template} {}", name.trim()).trim().to_owned(), count.parse().unwrap())
    });
    assert_eq!(found, expected.collect());
}
