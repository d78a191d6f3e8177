//! What the report and the judges' form share: one offline page, on which users' text stays text.

use minijinja::{Environment, Value};
use serde::Serialize;

use super::significance::format_p_value;
use crate::{Error, ErrorKind, Result};

/// Fills `template`, which extends `page.html`, and adds `script` to the page.
pub(super) fn render(template: &str, script: &str, values: Value) -> Result<String> {
    let mut environment = Environment::new();
    environment.add_global("script", Value::from_safe_string(script.to_owned()));
    environment.add_filter("json", |value: Value| Value::from_safe_string(json(&value)));
    environment.add_filter("p_value", format_p_value);
    // Names that end in .html turn escaping on.
    environment
        .add_template("page.html", include_str!("page.html"))
        .and_then(|()| environment.render_named_str("content.html", template, values))
        .map_err(|error| Error::new(ErrorKind::Internal, format!("{error:#}")))
}

/// JSON that cannot close the `script` element around it.
pub(super) fn json(value: &impl Serialize) -> String {
    let json = serde_json::to_string(value).expect("the data has string keys only");
    json.replace('<', "\\u003c")
}
