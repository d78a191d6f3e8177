//! Properties from a list of weights: checks each name, and switches on what makes it fire.

use super::catalog::{
    ADD_PROP, EQUAL, FS_ATTRS, FS_AUNT_SUB_ATTRS, LENGTHS, LEX_SUBCAT, LONGER, NUMERIC, Parameter,
    PropertyHead, PropertyTemplate, SHORTER,
};
use super::grammar::{LfgClass, LfgGrammar, OTHER};
use super::settings::{LfgTemplates, ListedProperty, Lists};
use crate::base::error::excerpt;
use crate::features::{symbols_of, unescaped};
use crate::lfg::structure::write_symbol;
use crate::{Error, Result};

/// The largest `n` of `cs_embedded` and `cs_conj_nonpar`. Each level is a pass over the tree.
const MAX_LEVELS: u32 = 32;

impl LfgTemplates {
    /// Switches on whatever makes the property `name` fire, and returns its canonical name.
    pub(super) fn include(&mut self, name: &str) -> Result<String> {
        self.try_include(name).map_err(|fault| {
            Error::mismatch(format!("cannot compute the property `{}`: {fault}", excerpt(name)))
        })
    }

    fn try_include(&mut self, name: &str) -> Result<String, String> {
        let mut symbols = symbols_of(name);
        let head = PropertyHead::take(&mut symbols).filter(|head| head.templates().count() > 0);
        let head = head.ok_or("there is no such template")?;
        if let Some(class) = head.noun_phrase_class() {
            check_class(&self.grammar.noun_phrases, class, "noun_phrases")?;
        }
        let mut words: Vec<String> = symbols.map(unquoted).collect();
        let is_numeric = head.templates().any(|it| it.parameters == [Parameter::Numeric]);
        if is_numeric && words.is_empty() {
            words.push(NUMERIC.text.to_owned());
        }
        let Some(template) = head.templates().find(|template| template.takes(words.len())) else {
            let forms: Vec<_> = head.templates().map(|template| format!("`{template}`")).collect();
            return Err(format!("its parameters must be {}", forms.join(" or ")));
        };
        for (index, word) in words.iter_mut().enumerate() {
            self.admit(template.parameter(index), word)?;
        }

        let name = canonical_name(&head, &words);
        if let Some(lists) = lists_of(template, &words, &self.grammar)? {
            self.listed.insert(ListedProperty { name: name.clone(), lists });
        }
        self.groups.insert(template.group);
        Ok(name)
    }

    /// Checks a parameter's word. A depth is also switched on, and spelt as the templates spell it.
    fn admit(&mut self, parameter: Parameter, word: &mut String) -> Result<(), String> {
        let grammar = &self.grammar;
        match parameter {
            Parameter::Depth => {
                let depth = word.parse().ok().filter(|depth| (1..=MAX_LEVELS).contains(depth));
                let depth = depth.ok_or(format!("n must be from 1 to {MAX_LEVELS}"))?;
                self.depths.insert(depth);
                *word = depth.to_string();
                Ok(())
            }
            Parameter::Numeric if word != NUMERIC.text => {
                Err("its parameter must be `%X`".to_owned())
            }
            Parameter::Function if !grammar.is_function(word) => Err(unlisted(word, "functions")),
            Parameter::Displaced if !grammar.displaced.contains(word) => {
                Err(unlisted(word, "displaced"))
            }
            Parameter::PartOfSpeech if word != OTHER => {
                check_class(&grammar.parts_of_speech, word, "parts_of_speech")
            }
            Parameter::Kind if word != OTHER => {
                check_class(&grammar.phrase_kinds, word, "phrase_kinds")
            }
            Parameter::Length => check_among(&LENGTHS.map(|(_, range)| range.text), word),
            Parameter::Comparison => check_among(&[SHORTER.text, EQUAL.text, LONGER.text], word),
            _ => Ok(()),
        }
    }
}

fn canonical_name(head: &PropertyHead<'_>, words: &[String]) -> String {
    let mut name = String::new();
    if head.is_added {
        name.extend([ADD_PROP.text, " "]);
    }
    name.push_str(head.name);
    for word in words {
        name.push(' ');
        write_symbol(word, &mut name);
    }
    name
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

/// The lists of a property that must be counted on its own. `None` where each list has a single
/// item, as in the properties that the template counts in any case.
fn lists_of(
    template: &PropertyTemplate,
    words: &[String],
    grammar: &LfgGrammar,
) -> Result<Option<Lists>, String> {
    let is = |other: &PropertyTemplate| template.name.text == other.name.text;
    if is(FS_ATTRS) && words.len() > 1 {
        return Ok(Some(Lists::Attributes(words.to_vec())));
    }
    if is(LEX_SUBCAT) && words.len() > 2 {
        return Ok(Some(Lists::Frames { lemma: words[0].clone(), frames: words[1..].to_vec() }));
    }
    if is(FS_AUNT_SUB_ATTRS) {
        let lists = counted_lists(words).ok_or("it needs three lists, each after its length")?;
        let is_one_function =
            |list: &&[String]| matches!(list, [only] if grammar.functions.contains(only));
        if !lists.iter().all(is_one_function) {
            let [aunts, parents, descendants] = lists.map(<[String]>::to_vec);
            return Ok(Some(Lists::Aunts { aunts, parents, descendants }));
        }
    }
    Ok(None)
}

/// Splits `2 A B 1 C 1 D` into `A B`, `C` and `D`.
fn counted_lists(mut rest: &[String]) -> Option<[&[String]; 3]> {
    let mut next = || {
        let written = rest.split_off_first()?;
        let length: usize = written.parse().ok()?;
        // With `01` or `+1`, the name would not be the one that is counted.
        if length == 0 || length.to_string() != *written {
            return None;
        }
        rest.split_off(..length)
    };
    let lists = [next()?, next()?, next()?];
    rest.is_empty().then_some(lists)
}

fn unquoted(symbol: &str) -> String {
    match symbol.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) {
        Some(inside) => unescaped(inside),
        None => symbol.to_owned(),
    }
}
