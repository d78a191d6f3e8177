//! Works out from a vocabulary how its text was tokenized.

use crate::words::tokenizer::{Case, TokenizerSettings};

const CLITICS: [&str; 2] = ["'s", "n't"];

pub(in crate::lm) fn settings_for(words: &[&str]) -> TokenizerSettings {
    let case = case_of(words);
    TokenizerSettings { case, clitics: clitics_of(words, case), ..Default::default() }
}

fn case_of(words: &[&str]) -> Case {
    let letters = || words.iter().filter(|word| !is_marker(word)).flat_map(|word| word.chars());
    let has_upper = letters().any(|letter| !letter.to_lowercase().eq([letter]));
    let has_lower = letters().any(|letter| !letter.to_uppercase().eq([letter]));
    match (has_upper, has_lower) {
        (false, true) => Case::Lower,
        (true, false) => Case::Upper,
        _ => Case::Keep,
    }
}

/// Such as `<s>`, `<NUM>` and the `[noise]` of speech models.
fn is_marker(word: &str) -> bool {
    matches!(word.as_bytes(), [b'<', .., b'>'] | [b'[', .., b']'])
}

/// A clitic that is listed with one kind of apostrophe is split off with either.
fn clitics_of(words: &[&str], case: Case) -> Vec<(String, String)> {
    let mut clitics = Vec::new();
    for clitic in CLITICS {
        let mut straight = String::new();
        case.fold(clitic, &mut straight);
        let curly = straight.replace('\'', "’");
        for forms in [[&straight, &curly], [&curly, &straight]] {
            if let Some(listed) = forms.into_iter().find(|form| words.contains(&form.as_str())) {
                clitics.push((forms[0].clone(), listed.clone()));
            }
        }
    }
    clitics
}
