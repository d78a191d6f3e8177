//! The classes of characters that splitting tells apart.

use unicode_properties::{GeneralCategoryGroup, UnicodeGeneralCategory};

/// What separates tokenized words. Other white space can be part of a word in ARPA.
#[inline]
pub(crate) fn is_separator(byte: u8) -> bool {
    (byte == b' ') | (byte == b'\t') | (byte == b'\n') | (byte == b'\r')
}

/// The words of tokenized text.
pub(crate) fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|character| u8::try_from(character).is_ok_and(is_separator))
        .filter(|word| !word.is_empty())
}

/// Whether splitting copies this byte as it is: an ASCII word character or the space.
#[inline]
pub(super) fn is_plain(byte: u8) -> bool {
    // Written without branches, for testing a block at once.
    let is_letter = (byte | 0x20).wrapping_sub(b'a') < 26;
    is_letter | (byte.wrapping_sub(b'0') < 10) | (byte == b'_') | (byte == b' ')
}

pub(super) fn is_apostrophe(character: char) -> bool {
    matches!(character, '\'' | '’')
}

/// A letter, a number or `_`: Python's `\w`.
#[inline]
pub(crate) fn is_word_char(character: char) -> bool {
    if character.is_ascii() {
        return character.is_ascii_alphanumeric() || character == '_';
    }
    // The accented Latin letters, without a search of Unicode's tables.
    if matches!(character, 'À'..='Ö' | 'Ø'..='ö' | 'ø'..='ˁ') {
        return true;
    }
    let group = character.general_category_group();
    matches!(group, GeneralCategoryGroup::Letter | GeneralCategoryGroup::Number)
}

/// Python's `\s`.
pub(super) fn is_space(character: char) -> bool {
    character.is_whitespace() || ('\x1c'..='\x1f').contains(&character)
}

/// An accent, a vowel sign or the like, or one of the two joiners that shape letters in Persian
/// and Indic words.
pub(crate) fn is_mark(character: char) -> bool {
    matches!(character, '\u{200c}' | '\u{200d}')
        || unicode_normalization::char::is_combining_mark(character)
}

/// Whether the character's script is written without spaces between words.
#[inline]
pub(crate) fn is_unspaced(character: char) -> bool {
    character >= '\u{e00}'
        && matches!(
            character,
            '\u{e00}'..='\u{eff}' // Thai, Lao
                | '\u{1000}'..='\u{109f}' // Myanmar
                | '\u{1780}'..='\u{17ff}' // Khmer
                | '\u{1950}'..='\u{19df}' // Tai Le, New Tai Lue
                | '\u{1a20}'..='\u{1aaf}' // Tai Tham
                | '\u{1b00}'..='\u{1b7f}' // Balinese
                | '\u{3000}'..='\u{312f}' // Iteration signs, kana, Bopomofo
                | '\u{31a0}'..='\u{31ff}' // More Bopomofo and kana
                | '\u{3400}'..='\u{a4cf}' // Han, Yi
                | '\u{a980}'..='\u{a9ff}' // Javanese, more Myanmar
                | '\u{aa60}'..='\u{aadf}' // More Myanmar, Tai Viet
                | '\u{f900}'..='\u{faff}' // Compatibility Han
                | '\u{ff66}'..='\u{ff9f}' // Half-width kana
                | '\u{1aff0}'..='\u{1b16f}' // Old kana
                | '\u{20000}'..='\u{3ffff}' // Rare Han
        )
}
