//! Property names: which template each belongs to, and what makes an imported one fire.

use serde::{Deserialize, Serialize};

use super::LfgGroup::{self, CStructure, Dependencies, FStructure, Order, PhraseOrder};
use super::grammar::OTHER;
use super::tally::{ADD_PROP, NUMERIC, spell};
use super::{LfgClass, LfgGrammar, LfgTemplates, phrase_order};
use crate::base::error::excerpt;
use crate::features::symbols_of;
use crate::{Error, Result};

/// The largest `n` of `cs_embedded` and `cs_conj_nonpar`. Each level is a pass over the tree.
const MAX_LEVELS: u32 = 32;

/// A property whose parameters are lists.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) struct ListedProperty {
    /// The canonical name.
    pub(super) name: String,
    pub(super) lists: Lists,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) enum Lists {
    Attributes(Vec<String>),
    Frames { lemma: String, frames: Vec<String> },
    Aunts { aunts: Vec<String>, parents: Vec<String>, descendants: Vec<String> },
}

#[derive(Clone, Copy)]
pub(super) struct Template {
    name: &'static str,
    pub(super) group: LfgGroup,
    /// The forms of its parameters, with `|` between them, and `...` after one that can repeat.
    forms: &'static str,
}

const fn template(name: &'static str, group: LfgGroup, forms: &'static str) -> Template {
    Template { name, group, forms }
}

const PLAIN: &[Template] = &[
    template("cs_label", CStructure, "label"),
    template("cs_num_children", CStructure, "label"),
    template("cs_adjacent_label", CStructure, "label label"),
    template("cs_sub_label", CStructure, "label label"),
    template("cs_embedded", CStructure, "label n"),
    template("cs_right_branch", CStructure, ""),
    template("cs_conj_nonpar", CStructure, "n"),
    template("cs_sub_rule", CStructure, "label label..."),
    template("fs_attrs", FStructure, "attribute..."),
    template("fs_attr_val", FStructure, "attribute value"),
    template("fs_adj_attrs", FStructure, "attribute attribute"),
    template("fs_sub_attrs", FStructure, "attribute attribute"),
    template("fs_auntsubattrs", FStructure, "list..."),
    template("lex_subcat", FStructure, "lemma frame..."),
    template("verb_arg", FStructure, "lemma function"),
    template("DISTANCE-TO-ANTECEDENT", Order, "%X"),
];

/// The templates whose names follow `ADD-PROP`.
const ADDED: &[Template] = &[
    template("PRECEDES", Order, "function function|lemma function function"),
    template("VADJUNCT_PRECEDES", Order, "lemma lemma"),
    template("PATH", Order, "displaced function..."),
    template("ACTIVE", Dependencies, "lemma"),
    template("PASSIVE", Dependencies, "lemma"),
    template("F2", Dependencies, "lemma pos"),
    template("MOD1", Dependencies, "lemma"),
    template("MOD2", Dependencies, "lemma lemma"),
    template("DEP11", Dependencies, "pos function pos"),
    template("DEP12", Dependencies, "pos function pos lemma"),
    template("DEP21", Dependencies, "pos lemma function pos"),
    template("DEP22", Dependencies, "pos lemma function pos lemma"),
];

/// Stands for `isCommon`, `isDef` and the other kinds that a grammar names.
const NOUN_PHRASE: Template = template("is", Dependencies, "function");

impl Template {
    /// Takes a template's name from the front of `symbols`, and returns its last word too.
    pub(super) fn find<'a>(symbols: &mut impl Iterator<Item = &'a str>) -> Option<(Self, &'a str)> {
        let first = symbols.next()?;
        if first != ADD_PROP.text {
            return PLAIN.iter().find(|it| it.name == first).map(|&it| (it, first));
        }
        let name = symbols.next()?;
        let own =
            phrase_order::TEMPLATES.iter().map(|(it, forms)| template(it.text, PhraseOrder, forms));
        let found = ADDED.iter().copied().chain(own).find(|it| it.name == name);
        Some((found.or(name.starts_with(NOUN_PHRASE.name).then_some(NOUN_PHRASE))?, name))
    }

    /// Pairs each parameter with what it stands for.
    fn roles(self, count: usize) -> Option<Vec<&'static str>> {
        self.forms.split('|').find_map(|form| {
            let mut roles: Vec<_> = form.trim_end_matches("...").split_whitespace().collect();
            if form.ends_with("...") && count > roles.len() {
                roles.resize(count, *roles.last()?);
            }
            (roles.len() == count).then_some(roles)
        })
    }
}

impl LfgTemplates {
    /// Switches on whatever makes the property `name` fire, and returns its canonical name.
    pub fn include(&mut self, name: &str) -> Result<String> {
        self.try_include(name).map_err(|fault| {
            Error::mismatch(format!("cannot compute the property `{}`: {fault}", excerpt(name)))
        })
    }

    fn try_include(&mut self, name: &str) -> Result<String, String> {
        let mut symbols = symbols_of(name);
        let (template, word) = Template::find(&mut symbols).ok_or("there is no such template")?;
        let mut parameters: Vec<String> = symbols.map(unquote).collect();
        if template.forms == NUMERIC.text && parameters.is_empty() {
            parameters.push(NUMERIC.text.to_owned());
        }
        if template.name == NOUN_PHRASE.name {
            check_class(&self.grammar.noun_phrases, &word[template.name.len()..], "noun_phrases")?;
        }
        let roles = template.roles(parameters.len()).ok_or_else(|| {
            format!("its parameters must be `{}`", template.forms.replace('|', "` or `"))
        })?;
        for (role, parameter) in roles.into_iter().zip(&mut parameters) {
            self.admit(role, parameter)?;
        }

        let is_added = symbols_of(name).next() == Some(ADD_PROP.text);
        let mut name = if is_added { format!("{} {word}", ADD_PROP.text) } else { word.to_owned() };
        for parameter in &parameters {
            name.push(' ');
            spell(parameter, &mut name);
        }
        if let Some(lists) = lists_of(word, &parameters, &self.grammar)? {
            self.listed.insert(ListedProperty { name: name.clone(), lists });
        }
        self.groups.insert(template.group);
        Ok(name)
    }

    fn admit(&mut self, role: &str, parameter: &mut String) -> Result<(), String> {
        let grammar = &self.grammar;
        match role {
            "n" => {
                let depth = parameter.parse().ok().filter(|it| (1..=MAX_LEVELS).contains(it));
                let depth = depth.ok_or(format!("n must be from 1 to {MAX_LEVELS}"))?;
                self.depths.insert(depth);
                *parameter = depth.to_string();
                Ok(())
            }
            "%X" if parameter != NUMERIC.text => Err("its parameter must be `%X`".to_owned()),
            "function" if !grammar.is_function(parameter) => Err(unlisted(parameter, "functions")),
            "displaced" if !grammar.displaced.contains(parameter) => Err(unlisted(parameter, role)),
            "pos" if parameter != OTHER => {
                check_class(&grammar.parts_of_speech, parameter, "parts_of_speech")
            }
            "kind" if parameter != OTHER => {
                check_class(&grammar.phrase_kinds, parameter, "phrase_kinds")
            }
            "length" => check_among(&phrase_order::LENGTHS.map(|it| it.1.text), parameter),
            "comparison" => check_among(&phrase_order::COMPARISONS.map(|it| it.text), parameter),
            _ => Ok(()),
        }
    }
}

fn check_among(values: &[&str], value: &str) -> Result<(), String> {
    let fault = || format!("{} is none of {}", excerpt(value), values.join(", "));
    if values.contains(&value) { Ok(()) } else { Err(fault()) }
}

fn check_class(classes: &[LfgClass], name: &str, field: &str) -> Result<(), String> {
    if classes.iter().any(|class| class.name == name) { Ok(()) } else { Err(unlisted(name, field)) }
}

fn unlisted(name: &str, field: &str) -> String {
    format!("`{field}` in the grammar's data does not list {}", excerpt(name))
}

/// The lists of a property, unless the data instantiates it anyway.
fn lists_of(
    template: &str,
    items: &[String],
    grammar: &LfgGrammar,
) -> Result<Option<Lists>, String> {
    Ok(match (template, items) {
        ("fs_attrs", [_, _, ..]) => Some(Lists::Attributes(items.to_vec())),
        ("lex_subcat", [lemma, frames @ ..]) if frames.len() > 1 => {
            Some(Lists::Frames { lemma: lemma.clone(), frames: frames.to_vec() })
        }
        ("fs_auntsubattrs", _) => {
            let lists =
                counted_lists(items).ok_or("it needs three lists, each after its length")?;
            let is_instantiated =
                lists.iter().all(|list| matches!(list, [only] if grammar.functions.contains(only)));
            let [aunts, parents, descendants] = lists.map(<[String]>::to_vec);
            (!is_instantiated).then_some(Lists::Aunts { aunts, parents, descendants })
        }
        _ => None,
    })
}

fn counted_lists(mut rest: &[String]) -> Option<[&[String]; 3]> {
    let mut next = || {
        let written = rest.split_off_first()?;
        let length =
            written.parse::<usize>().ok().filter(|it| *it > 0 && it.to_string() == *written);
        rest.split_off(..length?)
    };
    let lists = [next()?, next()?, next()?];
    rest.is_empty().then_some(lists)
}

/// The text that `features::quote` made a symbol of.
fn unquote(symbol: &str) -> String {
    let Some(inner) = symbol.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) else {
        return symbol.to_owned();
    };
    let mut characters = inner.chars();
    std::iter::from_fn(|| match characters.next()? {
        '\\' => characters.next(),
        plain => Some(plain),
    })
    .collect()
}
