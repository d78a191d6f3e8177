//! An item's right sentences, which nothing that is tested on the item may have learnt from.

use unicode_properties::{GeneralCategoryGroup, UnicodeGeneralCategory};

use super::item::Item;
use crate::base::hash_text;
use crate::words::unicode::composed;

impl Item {
    /// Its references, and then its gold strings.
    pub(crate) fn right_sentences(&self) -> impl Iterator<Item = &str> {
        let gold = self.candidates.iter().filter(|candidate| candidate.gold);
        let strings = gold.filter_map(|candidate| candidate.string.as_deref());
        self.references.iter().map(String::as_str).chain(strings)
    }
}

/// The same for sentences that differ only in case, spacing and punctuation. `None` if it is blank.
pub(crate) fn sentence_key(sentence: &str) -> Option<u64> {
    let is_kept = |character: &char| {
        character.is_alphanumeric()
            || !(character.is_whitespace()
                || character.general_category_group() == GeneralCategoryGroup::Punctuation)
    };
    let letters: String = composed(sentence).chars().filter(is_kept).collect();
    // In capitals, a letter does not depend on its place in a word, as the small sigma does.
    let text = if letters.is_empty() { sentence.trim().to_owned() } else { letters.to_uppercase() };
    (!text.is_empty()).then(|| hash_text(text.as_bytes()))
}
