//! Order by what the phrases are like, which the paper leaves for future work.

use super::clauses::{Clauses, Constituent};
use super::phrases::Phrases;
use super::placement::Placement;
use super::tally::{ADD_PROP, Tally};
use crate::features::{Sink, Symbol};
use crate::structure::lfg::CStructure;

const PRECEDES_KIND: Symbol<'_> = Symbol::constant("PRECEDES_KIND");
const FIRST_KIND: Symbol<'_> = Symbol::constant("FIRST_KIND");

/// Each template with the form of its parameters.
pub(super) const FORMS: &[(Symbol<'_>, &str)] =
    &[(PRECEDES_KIND, "function kind function kind"), (FIRST_KIND, "function kind")];

#[derive(Default)]
pub(super) struct PhraseOrderCounter {
    clauses: Clauses,
}

impl PhraseOrderCounter {
    pub(super) fn count(
        &mut self,
        tree: &CStructure,
        phrases: &Phrases,
        placement: &Placement,
        tally: &mut Tally<'_, impl Sink>,
    ) {
        self.clauses.find(tree, phrases, placement, tally.symbols);
        let kind = |it: &Constituent| phrases.all[it.phrase].kind;
        for row in self.clauses.constituents.chunk_by(|one, other| one.host == other.host) {
            tally.count(&[ADD_PROP, FIRST_KIND], [row[0].function, kind(&row[0])]);
            for (index, one) in row.iter().enumerate() {
                for other in row[index + 1..].iter().take(8) {
                    let parameters = [one.function, kind(one), other.function, kind(other)];
                    tally.count(&[ADD_PROP, PRECEDES_KIND], parameters);
                }
            }
        }
    }
}
