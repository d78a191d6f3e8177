//! Order by what the phrases are like, which the paper leaves for future work.
//!
//! A *row* is the constituents of one clause or phrase. Its head cuts it into two *fields*,
//! because what comes before a verb or a noun is chosen for other reasons than the order of what
//! follows.

use std::cmp::Ordering;

use super::catalog::{
    BEFORE_KIND, BEFORE_WORD, DISPLACED, EARLY_DIGITS, EARLY_KIND, EARLY_LENGTH, EARLY_OBJECT,
    EARLY_WORD, EQUAL, FIRST_DIGITS, FIRST_IN_MAIN, FIRST_KIND, FIRST_LENGTH, FIRST_WITH,
    FIRST_WORD, LAST_LENGTH, LENGTHS, LONGER, NEXT_KIND, PRECEDES_KIND, PRECEDES_LENGTH, SHORTER,
};
use super::clauses::{Clauses, Constituent};
use super::emitter::Emitter;
use super::phrases::Phrases;
use super::placement::Placement;
use crate::base::Symbol;
use crate::features::Sink;
use crate::lfg::structure::FStructure;

/// A constituent is paired with so many after it, which keeps the work linear.
const WINDOW: usize = 8;

fn length(words: u32) -> Symbol<'static> {
    let (_, range) = LENGTHS[LENGTHS.partition_point(|&(least, _)| least <= words) - 1];
    range
}

/// Counts the features of one candidate's rows.
struct RowCounter<'a, 'out, S> {
    graph: &'a FStructure,
    phrases: &'a Phrases,
    out: &'a mut Emitter<'out, S>,
}

pub(super) fn count(
    graph: &FStructure,
    phrases: &Phrases,
    placement: &Placement,
    clauses: &Clauses,
    out: &mut Emitter<'_, impl Sink>,
) {
    let mut counter = RowCounter { graph, phrases, out };
    for row in clauses.constituents.chunk_by(|a, b| a.position.container == b.position.container) {
        let container = row[0].position.container;
        if phrases.all[container].is_verb {
            counter.count_first(&row[0], placement.phrase_of[0] == Some(container));
            counter.out.add_symbols(LAST_LENGTH, [length(row[row.len() - 1].words)], 1);
        }
        counter.count_row(row);
        for field in row.chunk_by(|a, b| a.position.follows_head == b.position.follows_head) {
            counter.count_field(field);
        }
    }
}

impl<'out, S: Sink> RowCounter<'_, 'out, S> {
    fn function_and_kind(&self, it: &Constituent) -> [Symbol<'out>; 2] {
        [it.function, self.phrases.all[it.phrase].kind].map(|atom| self.out.symbol(atom))
    }

    fn word(&self, it: &Constituent) -> Option<Symbol<'out>> {
        self.phrases.all[it.phrase].marker.map(|atom| self.out.symbol(atom))
    }

    fn count_first(&mut self, first: &Constituent, is_main_clause: bool) {
        if first.position.follows_head {
            return;
        }
        let [function, kind] = self.function_and_kind(first);
        self.out.add_symbols(FIRST_KIND, [function, kind], 1);
        self.out.add_symbols(FIRST_LENGTH, [function, length(first.words)], 1);
        if is_main_clause {
            self.out.add_symbols(FIRST_IN_MAIN, [function, kind], 1);
        }
        if first.has_digits {
            self.out.add_symbols(FIRST_DIGITS, [function, kind], 1);
        }
        if let Some(word) = self.word(first) {
            self.out.add_symbols(FIRST_WORD, [function, word], 1);
        }
        let phrase = &self.phrases.all[first.phrase];
        for (attribute, value) in self.graph.attributes(phrase.value) {
            let is_word = |atom| [phrase.lemma, phrase.marker].contains(&Some(atom));
            if let Some(atom) = self.graph.atom(value).filter(|&atom| !is_word(atom)) {
                self.out.count(FIRST_WITH, [first.function, attribute, atom]);
            }
        }
    }

    fn count_row(&mut self, row: &[Constituent]) {
        for (index, one) in row.iter().enumerate() {
            let [function, kind] = self.function_and_kind(one);
            if let Some(words) = one.displacement {
                self.out.add_symbols(DISPLACED, [function, length(words)], 1);
            }
            if let Some(next) = row.get(index + 1) {
                let [next_function, next_kind] = self.function_and_kind(next);
                self.out.add_symbols(NEXT_KIND, [function, kind, next_function, next_kind], 1);
            }
            for other in row[index + 1..].iter().take(WINDOW) {
                self.count_before(one, other, 1);
                self.count_before(other, one, -1);
            }
        }
    }

    fn count_before(&mut self, one: &Constituent, other: &Constituent, sign: i32) {
        let ([function, kind], other) =
            (self.function_and_kind(one), self.out.symbol(other.function));
        self.out.add_symbols(BEFORE_KIND, [function, kind, other], sign);
        if let Some(word) = self.word(one) {
            self.out.add_symbols(BEFORE_WORD, [function, word, other], sign);
        }
    }

    fn count_field(&mut self, field: &[Constituent]) {
        for (index, one) in field.iter().enumerate() {
            let later = &field[index + 1..field.len().min(index + 1 + WINDOW)];
            self.count_early(one, later.len() as i32 - index.min(WINDOW) as i32);
            let [function, kind] = self.function_and_kind(one);
            for other in later {
                let [other_function, other_kind] = self.function_and_kind(other);
                self.out.add_symbols(
                    PRECEDES_KIND,
                    [function, kind, other_function, other_kind],
                    1,
                );
                let comparison = match one.words.cmp(&other.words) {
                    Ordering::Less => SHORTER,
                    Ordering::Equal => EQUAL,
                    Ordering::Greater => LONGER,
                };
                self.out.add_symbols(PRECEDES_LENGTH, [function, comparison, other_function], 1);
            }
        }
    }

    /// `lead` is how many more of its field come after it than before it.
    fn count_early(&mut self, it: &Constituent, lead: i32) {
        if lead == 0 {
            return;
        }
        let [function, kind] = self.function_and_kind(it);
        self.out.add_symbols(EARLY_KIND, [function, kind], lead);
        self.out.add_symbols(EARLY_LENGTH, [length(it.words)], lead);
        if it.has_digits {
            self.out.add_symbols(EARLY_DIGITS, [function, kind], lead);
        }
        if let Some(word) = self.word(it) {
            self.out.add_symbols(EARLY_WORD, [function, word], lead);
        }
        if let Some(object) = self.phrases.object_of_preposition(it.phrase) {
            self.out.add_symbols(EARLY_OBJECT, [function, self.out.symbol(object)], lead);
        }
    }
}
