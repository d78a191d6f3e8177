//! What the user should hear of an input that is read all the same.

use std::collections::HashSet;
use std::fmt;
use std::path::Path;
use std::sync::Arc;

use parking_lot::Mutex;

use crate::data::Item;
use crate::{Warning, WarningKind};

/// Where readers send their warnings, from any thread. The default drops them.
#[derive(Clone, Default)]
pub struct Warnings(Option<Arc<Listener>>);

struct Listener {
    hear: Box<dyn Fn(Warning) + Send + Sync>,
    /// The topics that are not to be repeated.
    said: Mutex<HashSet<String>>,
}

impl Warnings {
    /// Passes each warning to `hear`.
    pub fn to(hear: impl Fn(Warning) + Send + Sync + 'static) -> Self {
        Self(Some(Arc::new(Listener { hear: Box::new(hear), said: Mutex::default() })))
    }

    pub(super) fn about_file(&self, file: &Path, message: impl fmt::Display) {
        self.send(file_name(file), message.to_string());
    }

    pub(super) fn about_item(&self, item: &Item, message: impl fmt::Display) {
        let file = item.file.as_deref().map(file_name);
        let line = item.line.map(|line| format!("line {line}"));
        let place: Vec<_> =
            file.into_iter().chain(line).chain([format!("item {}", item.id)]).collect();
        self.send(place.join(", "), message.to_string());
    }

    /// Says nothing if another item has raised the same `topic`.
    pub(super) fn once_about_item(&self, item: &Item, topic: &str, message: &str) {
        let Some(listener) = &self.0 else { return };
        let mut said = listener.said.lock();
        if !said.contains(topic) {
            self.about_item(item, message);
            said.insert(topic.to_owned());
        }
    }

    fn send(&self, place: String, message: String) {
        if let Some(listener) = &self.0 {
            (listener.hear)(Warning::new(WarningKind::Job, format!("{place}: {message}")));
        }
    }
}

fn file_name(file: &Path) -> String {
    if file == Path::new("-") { "standard input".to_owned() } else { file.display().to_string() }
}
