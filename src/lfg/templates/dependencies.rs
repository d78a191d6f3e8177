//! The lexical dependency templates, which need no tree.

use super::phrases::{Link, Phrase, Phrases, Role};
use super::tally::{ADD_PROP, Tally};
use crate::base::Symbol;
use crate::features::Sink;

const ACTIVE: Symbol<'_> = Symbol::constant("ACTIVE");
const PASSIVE: Symbol<'_> = Symbol::constant("PASSIVE");
const F2: Symbol<'_> = Symbol::constant("F2");
const MOD1: Symbol<'_> = Symbol::constant("MOD1");
const MOD2: Symbol<'_> = Symbol::constant("MOD2");
const DEP11: Symbol<'_> = Symbol::constant("DEP11");
const DEP12: Symbol<'_> = Symbol::constant("DEP12");
const DEP21: Symbol<'_> = Symbol::constant("DEP21");
const DEP22: Symbol<'_> = Symbol::constant("DEP22");

pub(super) fn count(phrases: &Phrases, tally: &mut Tally<'_, impl Sink>) {
    for head in &phrases.all {
        if let Some(lemma) = head.lemma {
            tally.count(&[ADD_PROP, F2], [lemma, head.part_of_speech]);
            if head.is_verb {
                tally.count(&[ADD_PROP, if head.is_passive { PASSIVE } else { ACTIVE }], [lemma]);
            }
        }
        for link in phrases.links(head) {
            count_link(head, link, &phrases.all[link.phrase], tally);
            for kind in phrases.noun_phrase_kinds(link.phrase) {
                tally.count(&[ADD_PROP], [kind, link.function]);
            }
        }
    }
}

fn count_link(head: &Phrase, link: &Link, dependent: &Phrase, tally: &mut Tally<'_, impl Sink>) {
    let (upper, function, lower) = (head.part_of_speech, link.function, dependent.part_of_speech);
    tally.count(&[ADD_PROP, DEP11], [upper, function, lower]);
    if let Some(head) = head.lemma {
        tally.count(&[ADD_PROP, DEP21], [upper, head, function, lower]);
    }
    let Some(lemma) = dependent.lemma else { return };
    tally.count(&[ADD_PROP, DEP12], [upper, function, lower, lemma]);
    if link.role == Role::CompoundPart {
        tally.count(&[ADD_PROP, MOD1], [lemma]);
    }
    let Some(head) = head.lemma else { return };
    tally.count(&[ADD_PROP, DEP22], [upper, head, function, lower, lemma]);
    if link.role == Role::CompoundPart {
        tally.count(&[ADD_PROP, MOD2], [head, lemma]);
    }
}
