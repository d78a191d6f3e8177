//! Brackets and quotation marks that lack their partner.

use super::templates::StringTemplate;
use crate::base::Symbol;
use crate::features::Sink;
use crate::words::blocks::run_length;

const GROUP: Symbol<'static> = Symbol::constant(StringTemplate::PairedMarks.name());
const UNCLOSED: Symbol<'static> = Symbol::constant("unclosed");
const UNOPENED: Symbol<'static> = Symbol::constant("unopened");

/// Single quotation marks are left out, since they are also apostrophes.
const PAIRS: [(char, char, Symbol<'static>); 6] = [
    ('"', '"', Symbol::constant("straight-quote")),
    ('(', ')', Symbol::constant("parenthesis")),
    ('[', ']', Symbol::constant("bracket")),
    ('{', '}', Symbol::constant("brace")),
    ('“', '”', Symbol::constant("quote")),
    ('«', '»', Symbol::constant("guillemet")),
];

/// How many marks of each pair are left over in a text.
#[derive(Default)]
pub(crate) struct Unpaired {
    unclosed: [i32; PAIRS.len()],
    unopened: [i32; PAIRS.len()],
}

impl Unpaired {
    #[inline]
    pub(crate) fn of(text: &str) -> Self {
        let mut unpaired = Self::default();
        let is_plain = |byte: u8| {
            let is_mark = b"\"()[]{}".iter().fold(false, |found, &mark| found | (byte == mark));
            byte.is_ascii() & !is_mark
        };
        let rest = &text[run_length(text.as_bytes(), 0, is_plain)..];
        rest.chars()
            .filter(|it| !it.is_alphanumeric() && *it != ' ')
            .for_each(|it| unpaired.add(it));
        unpaired
    }

    fn add(&mut self, character: char) {
        for (pair, &(opening, closing, _)) in PAIRS.iter().enumerate() {
            if character == closing && self.unclosed[pair] > 0 {
                self.unclosed[pair] -= 1;
            } else if character == opening {
                self.unclosed[pair] += 1;
            } else if character == closing {
                self.unopened[pair] += 1;
            }
        }
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.unclosed.iter().chain(&self.unopened).all(|&count| count == 0)
    }

    /// Appends the shortest text that pairs with its neighbours as the real one does.
    pub(crate) fn push_stand_in(&self, out: &mut String) {
        for (pair, &(opening, closing, _)) in PAIRS.iter().enumerate() {
            out.extend((0..self.unopened[pair]).map(|_| closing));
            out.extend((0..self.unclosed[pair]).map(|_| opening));
        }
    }

    #[inline]
    pub(super) fn count(&self, sink: &mut impl Sink) {
        if self.is_empty() {
            return;
        }
        sink.set_template(StringTemplate::PairedMarks.id());
        for (fault, counts) in [(UNCLOSED, self.unclosed), (UNOPENED, self.unopened)] {
            for (&(.., name), count) in PAIRS.iter().zip(counts).filter(|&(_, count)| count > 0) {
                sink.count_symbols(&[GROUP, fault, name], count);
            }
        }
    }
}
