//! A grammar's data from a user's JSON file.

use std::path::Path;

use super::grammar::LfgGrammar;
use super::parsed_grammar::PathTest;
use crate::base::error::excerpt;
use crate::base::files::read_text;
use crate::{Error, Result};

impl LfgGrammar {
    /// ParGram's conventions, but for what the JSON file at `path` says.
    #[doc(hidden)]
    pub fn read(path: Option<&Path>) -> Result<Self> {
        let Some(path) = path else { return Ok(Self::default()) };
        let grammar: Self = serde_json::from_str(&read_text(path)?)
            .map_err(|error| Error::syntax(error).in_file(path))?;
        grammar.check().map_err(|error| error.in_file(path))?;
        Ok(grammar)
    }

    /// Refuses a name, path or test that no f-structure could match.
    fn check(&self) -> Result<()> {
        check_each("functions", &self.functions, attribute_fault)?;
        check_each("adjuncts", &self.adjuncts, attribute_fault)?;
        check_each("compound_parts", &self.compound_parts, attribute_fault)?;
        check_each("open_complements", &self.open_complements, attribute_fault)?;
        check_each("displaced", &self.displaced, attribute_fault)?;
        // An empty path says that the grammar records no frames.
        if !self.frame.is_empty() {
            check_each("frame", std::slice::from_ref(&self.frame), test_fault)?;
        }
        check_each("marker", &self.marker, test_fault)?;
        check_each("verb", &self.verb, test_fault)?;
        check_each("passive", &self.passive, test_fault)?;
        check_each("preposition", &self.preposition, test_fault)?;
        check_each("relative_clause", &self.relative_clause, test_fault)?;
        for (key, classes) in [
            ("parts_of_speech", &self.parts_of_speech),
            ("noun_phrases", &self.noun_phrases),
            ("phrase_kinds", &self.phrase_kinds),
        ] {
            classes.iter().try_for_each(|class| check_each(key, &class.tests, test_fault))?;
        }
        Ok(())
    }
}

fn check_each(key: &str, texts: &[String], fault: fn(&str) -> Option<&'static str>) -> Result<()> {
    for text in texts {
        if let Some(fault) = fault(text) {
            return Err(Error::syntax(format!("in `{key}`, \"{}\" {fault}", excerpt(text))));
        }
    }
    Ok(())
}

const SEVERAL: &str = "is several in one: give each as a string of its own";

fn attribute_fault(attribute: &str) -> Option<&'static str> {
    if attribute.contains(',') {
        Some(SEVERAL)
    } else if attribute.is_empty() || attribute.contains(char::is_whitespace) {
        Some("must be one attribute, without spaces")
    } else if attribute.contains(['=', '!', '~', '(', ')', '^']) || attribute.ends_with('.') {
        Some("is not plain: write attributes with spaces between them, and `=value` only in a test")
    } else {
        None
    }
}

fn test_fault(text: &str) -> Option<&'static str> {
    let test = PathTest::parse(text);
    match test.value.as_deref() {
        _ if test.path.is_empty() => Some("names no attribute"),
        Some("") => Some("has no value after `=`"),
        Some(value) if value.contains('=') => Some("has more than one `=`"),
        Some(value) if value.contains(", ") => Some(SEVERAL),
        _ => test.path.iter().find_map(|attribute| attribute_fault(attribute)),
    }
}
