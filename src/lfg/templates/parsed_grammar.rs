//! A grammar's data with its paths and tests taken apart, once for all f-structures.

use super::catalog::NOUN_PHRASE;
use super::grammar::{LfgClass, LfgGrammar};

/// What a grammatical function is to the templates.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    Adjunct,
    CompoundPart,
    OpenComplement,
    Conjunct,
    Other,
}

/// A path that must exist, and perhaps the value that it must lead to.
pub(super) struct PathTest {
    pub(super) path: Vec<String>,
    pub(super) value: Option<String>,
}

impl PathTest {
    /// Any text is a test, because a model must open whatever it holds. A faulty one fits nothing.
    pub(super) fn parse(text: &str) -> Self {
        let (path, value) = match text.split_once('=') {
            Some((path, value)) => (path, Some(value.trim().to_owned())),
            None => (text, None),
        };
        Self { path: path.split_ascii_whitespace().map(str::to_owned).collect(), value }
    }
}

pub(super) struct ParsedClass {
    /// As features spell it.
    pub(super) name: String,
    pub(super) tests: Vec<PathTest>,
}

/// The fields are those of [`LfgGrammar`].
pub(super) struct ParsedGrammar {
    /// Each once, in the grammar's order.
    pub(super) functions: Vec<(String, Role)>,
    pub(super) displaced: Vec<String>,
    pub(super) frame: PathTest,
    pub(super) marker: Vec<PathTest>,
    pub(super) verb: Vec<PathTest>,
    pub(super) passive: Vec<PathTest>,
    pub(super) preposition: Vec<PathTest>,
    pub(super) relative_clause: Vec<PathTest>,
    pub(super) parts_of_speech: Vec<ParsedClass>,
    pub(super) noun_phrases: Vec<ParsedClass>,
    pub(super) phrase_kinds: Vec<ParsedClass>,
}

impl ParsedGrammar {
    pub(super) fn new(grammar: &LfgGrammar) -> Self {
        let mut functions: Vec<(String, Role)> = Vec::new();
        for name in &grammar.functions {
            if functions.iter().all(|(earlier, _)| earlier != name) {
                functions.push((name.clone(), role_of(name, grammar)));
            }
        }
        Self {
            functions,
            displaced: grammar.displaced.clone(),
            frame: PathTest::parse(&grammar.frame),
            marker: parse_tests(&grammar.marker),
            verb: parse_tests(&grammar.verb),
            passive: parse_tests(&grammar.passive),
            preposition: parse_tests(&grammar.preposition),
            relative_clause: parse_tests(&grammar.relative_clause),
            parts_of_speech: parse_classes(&grammar.parts_of_speech, ""),
            noun_phrases: parse_classes(&grammar.noun_phrases, NOUN_PHRASE.name.text),
            phrase_kinds: parse_classes(&grammar.phrase_kinds, ""),
        }
    }
}

fn role_of(function: &String, grammar: &LfgGrammar) -> Role {
    if grammar.adjuncts.contains(function) {
        Role::Adjunct
    } else if grammar.compound_parts.contains(function) {
        Role::CompoundPart
    } else if grammar.open_complements.contains(function) {
        Role::OpenComplement
    } else {
        Role::Other
    }
}

fn parse_tests(texts: &[String]) -> Vec<PathTest> {
    texts.iter().map(|text| PathTest::parse(text)).collect()
}

fn parse_classes(classes: &[LfgClass], prefix: &str) -> Vec<ParsedClass> {
    let parse = |class: &LfgClass| ParsedClass {
        name: format!("{prefix}{}", class.name),
        tests: parse_tests(&class.tests),
    };
    classes.iter().map(parse).collect()
}
