//! What the report and the judges' form share: one offline page, on which users' text stays text.

use minijinja::{Environment, Value};
use serde::Serialize;

use super::significance::format_p_value;
use crate::{Error, ErrorKind, Result};

/// The sources of a page.
pub(super) struct Page {
    /// Extends `page.html`.
    pub template: &'static str,
    /// The name and text of each file that the template includes.
    pub includes: &'static [(&'static str, &'static str)],
    /// Run in this order, in one scope.
    pub scripts: &'static [&'static str],
}

impl Page {
    pub fn render(&self, values: Value) -> Result<String> {
        let failure = |error| Error::new(ErrorKind::Internal, format!("{error:#}"));
        let mut environment = Environment::new();
        environment.add_global("script", Value::from_safe_string(self.scripts.join("\n")));
        environment.add_filter("json", |value: Value| Value::from_safe_string(json(&value)));
        environment.add_filter("p_value", format_p_value);
        // Names that end in .html turn escaping on.
        environment.add_template("page.html", include_str!("page.html")).map_err(failure)?;
        for &(name, text) in self.includes {
            environment.add_template(name, text).map_err(failure)?;
        }
        environment.render_named_str("content.html", self.template, values).map_err(failure)
    }
}

/// JSON that cannot close the `script` element around it.
pub(super) fn json(value: &impl Serialize) -> String {
    let json = serde_json::to_string(value).expect("the data has string keys only");
    json.replace('<', "\\u003c")
}
