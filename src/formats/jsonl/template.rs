//! An item's `template` and `slots`.

use std::collections::BTreeMap;

use serde_json::value::RawValue;

use crate::base::error::excerpt;
use crate::{Error, Forest, Result};

/// The two values as they were spelt. Beside candidates or a forest they are the user's own keys,
/// and may hold anything.
#[derive(Default)]
pub(super) struct TemplateDraft<'de> {
    pub(super) template: Option<&'de RawValue>,
    pub(super) slots: Option<&'de RawValue>,
}

impl TemplateDraft<'_> {
    pub(super) fn finish(&self) -> Result<Option<Forest>> {
        let Some(template) = self.template else { return Ok(None) };
        let template: String = serde_json::from_str(template.get())
            .map_err(|_| Error::syntax(r#"the "template" is not a string"#))?;
        let slots: Option<BTreeMap<String, &RawValue>> =
            serde_json::from_str(self.slots.map_or("null", RawValue::get)).map_err(|_| {
                Error::syntax(r#"the "slots" are not an object of names and values"#)
            })?;
        let mut texts = Vec::new();
        // Data frames give every item all the keys, with null for those that it lacks.
        for (name, value) in slots.iter().flatten().filter(|(_, value)| value.get() != "null") {
            texts.push((name, text_of(name, value.get())?));
        }
        let slots = Vec::from_iter(texts.iter().map(|(name, text)| (name.as_str(), text.as_str())));
        Forest::from_template(&template, &slots).map(Some)
    }
}

/// A number stays as it was spelt, so that 1.50 keeps its zero.
fn text_of(name: &str, json: &str) -> Result<String> {
    if !json.starts_with(['"', '[', '{']) {
        return Ok(json.to_owned());
    }
    let wrong =
        |_| Error::syntax(format!("the slot `{}` is not a string or a number", excerpt(name)));
    serde_json::from_str(json).map_err(wrong)
}
