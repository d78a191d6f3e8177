//! Order by what the phrases are like, which the paper leaves for future work.
//!
//! A *row* is the constituents of one host. Its head cuts it into two *fields*, because what
//! comes before a verb or a noun is chosen for other reasons than the order of what follows.

use super::clauses::{Clauses, Constituent};
use super::phrases::Phrases;
use super::placement::Placement;
use super::tally::{ADD_PROP, Symbols, Tally};
use crate::base::Symbol;
use crate::features::Sink;
use crate::lfg::structure::{CStructure, FStructure};

/// A constituent is paired with so many after it, which keeps the work linear.
const WINDOW: usize = 8;

/// A template's name, and the form of its parameters.
type Template = (Symbol<'static>, &'static str);

const fn template(name: &'static str, form: &'static str) -> Template {
    (Symbol::constant(name), form)
}

const FIRST_KIND: Template = template("FIRST_KIND", "function kind");
const FIRST_IN_MAIN: Template = template("FIRST_IN_MAIN", "function kind");
const FIRST_WORD: Template = template("FIRST_WORD", "function word");
const FIRST_DIGITS: Template = template("FIRST_DIGITS", "function kind");
const FIRST_LENGTH: Template = template("FIRST_LENGTH", "function length");
const FIRST_WITH: Template = template("FIRST_WITH", "function attribute value");
const LAST_LENGTH: Template = template("LAST_LENGTH", "length");
const EARLY_KIND: Template = template("EARLY_KIND", "function kind");
const EARLY_WORD: Template = template("EARLY_WORD", "function word");
const EARLY_OBJECT: Template = template("EARLY_OBJECT", "function word");
const EARLY_DIGITS: Template = template("EARLY_DIGITS", "function kind");
const EARLY_LENGTH: Template = template("EARLY_LENGTH", "length");
const BEFORE_KIND: Template = template("BEFORE_KIND", "function kind function");
const BEFORE_WORD: Template = template("BEFORE_WORD", "function word function");
const PRECEDES_KIND: Template = template("PRECEDES_KIND", "function kind function kind");
const PRECEDES_LENGTH: Template = template("PRECEDES_LENGTH", "function comparison function");
const NEXT_KIND: Template = template("NEXT_KIND", "function kind function kind");
const DISPLACED: Template = template("DISPLACED", "function length");

pub(super) const TEMPLATES: [Template; 18] = [
    FIRST_KIND,
    FIRST_IN_MAIN,
    FIRST_WORD,
    FIRST_DIGITS,
    FIRST_LENGTH,
    FIRST_WITH,
    LAST_LENGTH,
    EARLY_KIND,
    EARLY_WORD,
    EARLY_OBJECT,
    EARLY_DIGITS,
    EARLY_LENGTH,
    BEFORE_KIND,
    BEFORE_WORD,
    PRECEDES_KIND,
    PRECEDES_LENGTH,
    NEXT_KIND,
    DISPLACED,
];

/// Each range of lengths, with its least number of words.
pub(super) const LENGTHS: [(u32, Symbol<'_>); 8] = [
    (0, Symbol::constant("0")),
    (1, Symbol::constant("1")),
    (2, Symbol::constant("2")),
    (3, Symbol::constant("3")),
    (4, Symbol::constant("4-5")),
    (6, Symbol::constant("6-8")),
    (9, Symbol::constant("9-13")),
    (14, Symbol::constant("14+")),
];

pub(super) const COMPARISONS: [Symbol<'_>; 3] =
    [Symbol::constant("shorter"), Symbol::constant("equal"), Symbol::constant("longer")];

fn length(words: u32) -> Symbol<'static> {
    LENGTHS[LENGTHS.partition_point(|range| range.0 <= words) - 1].1
}

/// Counts the features of one candidate's rows.
struct Rows<'a, S> {
    graph: &'a FStructure,
    phrases: &'a Phrases,
    symbols: &'a Symbols,
    sink: &'a mut S,
}

pub(super) fn count(
    (tree, graph): (&CStructure, &FStructure),
    phrases: &Phrases,
    placement: &Placement,
    clauses: &mut Clauses,
    tally: &mut Tally<'_, impl Sink>,
) {
    clauses.find(tree, phrases, placement, tally.symbols);
    let mut rows = Rows { graph, phrases, symbols: tally.symbols, sink: tally.sink };
    for row in clauses.constituents.chunk_by(|a, b| a.position.host == b.position.host) {
        let host = row[0].position.host;
        if phrases.all[host].is_verb {
            rows.count_first(&row[0], placement.phrase_of[0] == Some(host));
            rows.add(LAST_LENGTH, [length(row[row.len() - 1].words)], 1);
        }
        rows.count_row(row);
        row.chunk_by(|a, b| a.position.follows_head == b.position.follows_head)
            .for_each(|field| rows.count_field(field));
    }
}

impl<'a, S: Sink> Rows<'a, S> {
    fn add<const N: usize>(&mut self, template: Template, parameters: [Symbol<'_>; N], value: i32) {
        let mut feature = crate::features::Suffix::EMPTY;
        for &symbol in parameters.iter().rev().chain(&[template.0, ADD_PROP]) {
            feature = self.sink.prepend(symbol, feature);
        }
        self.sink.count(feature, value);
    }

    fn function_and_kind(&self, it: &Constituent) -> [Symbol<'a>; 2] {
        [it.function, self.phrases.all[it.phrase].kind].map(|atom| self.symbols.of(atom))
    }

    fn word(&self, it: &Constituent) -> Option<Symbol<'a>> {
        self.phrases.all[it.phrase].marker.map(|atom| self.symbols.of(atom))
    }

    fn count_first(&mut self, first: &Constituent, is_main_clause: bool) {
        if first.position.follows_head {
            return;
        }
        let [function, kind] = self.function_and_kind(first);
        self.add(FIRST_KIND, [function, kind], 1);
        self.add(FIRST_LENGTH, [function, length(first.words)], 1);
        if is_main_clause {
            self.add(FIRST_IN_MAIN, [function, kind], 1);
        }
        if first.has_digits {
            self.add(FIRST_DIGITS, [function, kind], 1);
        }
        if let Some(word) = self.word(first) {
            self.add(FIRST_WORD, [function, word], 1);
        }
        let (phrase, symbols) = (&self.phrases.all[first.phrase], self.symbols);
        for (attribute, value) in self.graph.attributes(phrase.value) {
            let is_word = |atom| [phrase.lemma, phrase.marker].contains(&Some(atom));
            if let Some(atom) = self.graph.atom(value).filter(|&atom| !is_word(atom)) {
                self.add(FIRST_WITH, [function, symbols.of(attribute), symbols.of(atom)], 1);
            }
        }
    }

    fn count_row(&mut self, row: &[Constituent]) {
        for (index, one) in row.iter().enumerate() {
            let [function, kind] = self.function_and_kind(one);
            if let Some(words) = one.displacement {
                self.add(DISPLACED, [function, length(words)], 1);
            }
            if let Some(next) = row.get(index + 1) {
                let [next_function, next_kind] = self.function_and_kind(next);
                self.add(NEXT_KIND, [function, kind, next_function, next_kind], 1);
            }
            for other in row[index + 1..].iter().take(WINDOW) {
                self.count_before(one, other, 1);
                self.count_before(other, one, -1);
            }
        }
    }

    fn count_before(&mut self, one: &Constituent, other: &Constituent, sign: i32) {
        let ([function, kind], other) =
            (self.function_and_kind(one), self.symbols.of(other.function));
        self.add(BEFORE_KIND, [function, kind, other], sign);
        if let Some(word) = self.word(one) {
            self.add(BEFORE_WORD, [function, word, other], sign);
        }
    }

    fn count_field(&mut self, field: &[Constituent]) {
        for (index, one) in field.iter().enumerate() {
            let later = &field[index + 1..field.len().min(index + 1 + WINDOW)];
            self.count_early(one, later.len() as i32 - index.min(WINDOW) as i32);
            let [function, kind] = self.function_and_kind(one);
            for other in later {
                let [other_function, other_kind] = self.function_and_kind(other);
                self.add(PRECEDES_KIND, [function, kind, other_function, other_kind], 1);
                let comparison = COMPARISONS[(one.words.cmp(&other.words) as isize + 1) as usize];
                self.add(PRECEDES_LENGTH, [function, comparison, other_function], 1);
            }
        }
    }

    /// `lead` is how many more of its field come after it than before it.
    fn count_early(&mut self, it: &Constituent, lead: i32) {
        if lead == 0 {
            return;
        }
        let [function, kind] = self.function_and_kind(it);
        self.add(EARLY_KIND, [function, kind], lead);
        self.add(EARLY_LENGTH, [length(it.words)], lead);
        if it.has_digits {
            self.add(EARLY_DIGITS, [function, kind], lead);
        }
        if let Some(word) = self.word(it) {
            self.add(EARLY_WORD, [function, word], lead);
        }
        if let Some(object) = self.phrases.object_of_preposition(it.phrase) {
            self.add(EARLY_OBJECT, [function, self.symbols.of(object)], lead);
        }
    }
}
