//! The lexical dependency templates, which need no tree.

use super::catalog::{ACTIVE, ADD_PROP, DEP11, DEP12, DEP21, DEP22, F2, MOD1, MOD2, PASSIVE};
use super::emitter::Emitter;
use super::parsed_grammar::Role;
use super::phrase::{Link, Phrase};
use super::phrases::Phrases;
use crate::features::Sink;

pub(super) fn count(phrases: &Phrases, out: &mut Emitter<'_, impl Sink>) {
    for head in &phrases.all {
        if let Some(lemma) = head.lemma {
            out.count(F2, [lemma, head.part_of_speech]);
            if head.is_verb {
                out.count(if head.is_passive { PASSIVE } else { ACTIVE }, [lemma]);
            }
        }
        for link in phrases.links(head) {
            count_link(head, link, &phrases.all[link.phrase], out);
            for kind in phrases.noun_phrase_kinds(link.phrase) {
                let name = [ADD_PROP, out.symbol(kind), out.symbol(link.function)];
                out.sink.count_symbols(&name, 1);
            }
        }
    }
}

fn count_link(head: &Phrase, link: &Link, dependent: &Phrase, out: &mut Emitter<'_, impl Sink>) {
    let (upper, function, lower) = (head.part_of_speech, link.function, dependent.part_of_speech);
    out.count(DEP11, [upper, function, lower]);
    if let Some(head) = head.lemma {
        out.count(DEP21, [upper, head, function, lower]);
    }
    let Some(lemma) = dependent.lemma else { return };
    out.count(DEP12, [upper, function, lower, lemma]);
    if link.role == Role::CompoundPart {
        out.count(MOD1, [lemma]);
    }
    let Some(head) = head.lemma else { return };
    out.count(DEP22, [upper, head, function, lower, lemma]);
    if link.role == Role::CompoundPart {
        out.count(MOD2, [head, lemma]);
    }
}
