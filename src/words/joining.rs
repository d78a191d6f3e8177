//! Divides text without white space into the words of a vocabulary.
//!
//! The text is cut into pieces: its atoms, less any clitics that the vocabulary lists. Of all ways
//! to join them, the best has the fewest unknown words, then the fewest words, then the likeliest.

use super::atoms::is_spaced_letter;
use super::characters::is_apostrophe;
use super::known::Finder;

/// A longer text is joined in parts, which bounds the memory.
const MAX_PIECES: usize = 1024;

/// The place after a piece, and the best way to get there.
#[derive(Clone, Copy, Default)]
struct Cut {
    offset: usize,
    /// The piece is a clitic or the sentence's full stop.
    is_ending: bool,
    cost: Cost,
    /// The cut at which the last word starts.
    previous: usize,
    /// The cut at which the next word ends, once the best way is known.
    next: usize,
}

/// Compared field by field.
#[derive(Clone, Copy, Default, PartialEq, PartialOrd)]
struct Cost {
    unknown_words: u32,
    words: u32,
    /// Wide enough for exact sums, so that earlier words have no say in a tie.
    minus_log10_prob: f64,
}

impl Cost {
    /// With one more word, which has no probability if it is unknown.
    fn plus(self, log10_prob: Option<f32>) -> Self {
        Self {
            unknown_words: self.unknown_words + u32::from(log10_prob.is_none()),
            words: self.words + 1,
            minus_log10_prob: self.minus_log10_prob - f64::from(log10_prob.unwrap_or(0.0)),
        }
    }
}

#[derive(Default)]
pub(super) struct Cuts(Vec<Cut>);

pub(super) struct Joiner<'a> {
    /// The whole sentence.
    pub text: &'a str,
    /// Where the punctuation that ends the sentence starts.
    pub closing: usize,
    /// No word of several pieces has more bytes.
    pub longest_compound: usize,
    pub finder: Finder<'a>,
    pub cuts: &'a mut Cuts,
}

impl Joiner<'_> {
    /// Appends the words of `atoms`, which follow each other from `start` on, each after a space.
    pub fn join<'t>(
        &mut self,
        start: usize,
        atoms: impl Iterator<Item = &'t str>,
        out: &mut String,
    ) {
        let mut offset = start;
        self.restart(offset);
        for atom in atoms {
            if self.cuts.0.len() > MAX_PIECES {
                self.write_words(out);
                self.restart(offset);
            }
            if self.longest_compound > 0 && atom.contains(is_apostrophe) {
                self.cut_clitics(offset, atom);
            } else {
                self.cut(offset + atom.len(), atom == "." && offset >= self.closing);
            }
            offset += atom.len();
        }
        self.write_words(out);
    }

    fn restart(&mut self, offset: usize) {
        self.cuts.0.clear();
        self.cut(offset, false);
    }

    fn cut(&mut self, offset: usize, is_ending: bool) {
        self.cuts.0.push(Cut { offset, is_ending, ..Cut::default() });
    }

    /// Cuts an atom into a stem and the known clitics around it: `should n't 've`, `l' homme`.
    fn cut_clitics(&mut self, offset: usize, atom: &str) {
        const MAX_ENDINGS: usize = 3;
        let first_cut = self.cuts.0.len();
        let mut stem = atom;
        for _ in 0..MAX_ENDINGS {
            let Some(start) = self.ending_of(stem) else { break };
            self.cut(offset + stem.len(), true);
            stem = &stem[..start];
        }
        self.cut(offset + stem.len(), false);
        if let Some(elided) = stem.split_inclusive(is_apostrophe).next()
            && elided.len() < stem.len()
            && self.finder.find(elided).is_some()
        {
            self.cut(offset + elided.len(), false);
        }
        self.cuts.0[first_cut..].reverse();
    }

    /// Where a known clitic starts that ends `word`. Some tokenizers write `do n't` and others
    /// `don 't`, so the likelier ending counts.
    fn ending_of(&mut self, word: &str) -> Option<usize> {
        let apostrophe = word.rfind(is_apostrophe)?;
        let with_n = word[..apostrophe].strip_suffix(['n', 'N']).map(str::len);
        let starts = [Some(apostrophe), with_n].into_iter().flatten().filter(|&start| start > 0);
        let known =
            starts.filter_map(|start| Some((start, self.finder.log10_prob(&word[start..])?)));
        known.max_by(|(_, one), (_, other)| one.total_cmp(other)).map(|(start, _)| start)
    }

    fn write_words(&mut self, out: &mut String) {
        let last = self.cuts.0.len() - 1;
        if last > 1 {
            self.find_best_ways();
        }
        let mut end = last;
        while end > 0 {
            let start = self.cuts.0[end].previous;
            self.cuts.0[start].next = end;
            end = start;
        }
        let mut start = 0;
        while start < last {
            let end = self.cuts.0[start].next;
            let word = &self.text[self.cuts.0[start].offset..self.cuts.0[end].offset];
            out.push(' ');
            out.push_str(self.finder.find(word).map_or(word, |known| known.spelling));
            start = end;
        }
    }

    fn find_best_ways(&mut self) {
        let mut linked_from = 0;
        for end in 1..self.cuts.0.len() {
            let piece = self.log10_prob(end - 1, end);
            let mut best = (self.cuts.0[end - 1].cost.plus(piece), end - 1);
            let mut offer = |cost: Cost, start: usize| {
                if cost < best.0 {
                    best = (cost, start);
                }
            };
            for start in (0..end - 1).rev() {
                if self.span(start, end).len() > self.longest_compound {
                    break;
                }
                if let Some(log10_prob) = self.log10_prob(start, end)
                    && !self.is_likelier_apart(start, end, log10_prob)
                {
                    offer(self.cuts.0[start].cost.plus(Some(log10_prob)), start);
                }
            }
            if self.is_link(end - 1) {
                offer(self.cuts.0[linked_from].cost.plus(None), linked_from);
            } else if !self.is_link(end) {
                linked_from = end - 1;
            }
            (self.cuts.0[end].cost, self.cuts.0[end].previous) = best;
        }
    }

    /// Large vocabularies hold their tokenizer's slips, such as a rare `night.` or `don't`.
    fn is_likelier_apart(&mut self, start: usize, end: usize, joined: f32) -> bool {
        end - start == 2
            && self.cuts.0[end].is_ending
            && (self.log10_prob(start, start + 1).zip(self.log10_prob(start + 1, end)))
                .is_some_and(|(stem, ending)| stem + ending > joined)
    }

    /// Whether the piece before this cut makes one word of its neighbours, even an unknown one, as
    /// in `little-known` and `4.5`.
    fn is_link(&self, cut: usize) -> bool {
        if cut < 2 || cut + 1 >= self.cuts.0.len() {
            return false;
        }
        let (before, after) = (self.span(cut - 2, cut - 1), self.span(cut, cut + 1));
        match self.span(cut - 1, cut) {
            "-" => before.starts_with(is_spaced_letter) && after.starts_with(is_spaced_letter),
            "." | "," | ":" => {
                before.ends_with(char::is_numeric) && after.starts_with(char::is_numeric)
            }
            _ => false,
        }
    }

    fn span(&self, start: usize, end: usize) -> &str {
        &self.text[self.cuts.0[start].offset..self.cuts.0[end].offset]
    }

    fn log10_prob(&mut self, start: usize, end: usize) -> Option<f32> {
        self.finder.log10_prob(&self.text[self.cuts.0[start].offset..self.cuts.0[end].offset])
    }
}
