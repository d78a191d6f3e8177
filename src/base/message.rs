//! The text of errors and warnings.

/// How Rust spells an option, as a method of the builder.
const RUST_SPELLING: &str = "`option_name`";

/// `text` with its control characters written as escapes, so that no terminal obeys them.
pub fn printable(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for character in text.chars() {
        let reorders_text = matches!(character, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
        if character.is_control() || reorders_text {
            shown.extend(character.escape_default());
        } else {
            shown.push(character);
        }
    }
    shown
}

/// Replaces each `{lm-weight}` in `text` by that option, spelt as `example` spells "option name".
pub(super) fn spell_options(text: &str, example: &str) -> String {
    let mut pieces = text.split('{');
    let mut spelt = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let (option, rest) = piece.split_once('}').unwrap_or((piece, ""));
        let name = spell_option(option, example).or_else(|| spell_option(option, RUST_SPELLING));
        spelt.extend([name.as_deref().unwrap_or(option), rest]);
    }
    spelt
}

fn spell_option(option: &str, example: &str) -> Option<String> {
    let (prefix, rest) = example.rsplit_once("option")?;
    if let Some(suffix) = rest.strip_prefix("Name") {
        let mut words = option.split('-');
        let mut camel_case = words.next()?.to_owned();
        for word in words {
            let (first, others) = word.split_at(1);
            camel_case.extend([&first.to_uppercase(), others]);
        }
        return Some(format!("{prefix}{camel_case}{suffix}"));
    }
    let (joiner, suffix) = rest.split_once("name")?;
    Some(format!("{prefix}{}{suffix}", option.replace('-', joiner)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn options_are_spelt_like_the_example() {
        for (example, expected) in [
            ("--option-name", "give --lm-weight or --lm"),
            ("option_name=", "give lm_weight= or lm="),
            (":option-name", "give :lm-weight or :lm"),
            ("optionName()", "give lmWeight() or lm()"),
            ("", "give `lm_weight` or `lm`"),
        ] {
            assert_eq!(spell_options("give {lm-weight} or {lm}", example), expected);
        }
    }

    #[test]
    fn control_characters_become_escapes() {
        assert_eq!(printable("å\u{1b}[2J\n\u{9b}\\"), r"å\u{1b}[2J\n\u{9b}\");
    }
}
