//! The variables that Hugging Face's own tools obey, with their defaults.

use std::path::PathBuf;
use std::time::Duration;
use std::{env, fs};

use crate::{Error, ErrorKind, Result};

const DEFAULT_TIMEOUT: Duration = Duration::from_secs(10);

pub(super) fn cache_folder() -> Result<PathBuf> {
    let folder = path("HF_HUB_CACHE")
        .or_else(|| path("HUGGINGFACE_HUB_CACHE"))
        .or_else(|| Some(hugging_face_home()?.join("hub")));
    folder.ok_or_else(|| {
        Error::new(ErrorKind::Io, "no such folder, and no home folder to cache a download in")
            .with_remedy("set HF_HOME")
    })
}

/// The Hub's address, without a final slash.
pub(super) fn endpoint() -> String {
    let address = text("HF_ENDPOINT");
    address.as_deref().unwrap_or("https://huggingface.co").trim_end_matches('/').to_owned()
}

/// The variable that forbids downloads, if one does.
pub(super) fn offline_variable() -> Option<&'static str> {
    ["HF_HUB_OFFLINE", "TRANSFORMERS_OFFLINE"].into_iter().find(|variable| is_on(variable))
}

pub(super) fn token() -> Option<String> {
    if is_on("HF_HUB_DISABLE_IMPLICIT_TOKEN") {
        return None;
    }
    text("HF_TOKEN").or_else(|| text("HUGGING_FACE_HUB_TOKEN")).or_else(|| {
        let file = path("HF_TOKEN_PATH").or_else(|| Some(hugging_face_home()?.join("token")))?;
        trimmed(&fs::read_to_string(file).ok()?)
    })
}

/// How long the Hub may stay silent, by `variable`.
pub(super) fn timeout(variable: &str) -> Result<Duration> {
    let Some(value) = text(variable) else { return Ok(DEFAULT_TIMEOUT) };
    match value.parse::<u64>() {
        Ok(0) => Ok(DEFAULT_TIMEOUT),
        // Capped, since a deadline much further off overflows the clock.
        Ok(seconds) => Ok(Duration::from_secs(seconds.min(i32::MAX as u64))),
        Err(_) => Err(Error::argument(format!(
            "{variable} is {value:?}, which is not a whole number of seconds"
        ))),
    }
}

fn hugging_face_home() -> Option<PathBuf> {
    path("HF_HOME").or_else(|| {
        let caches = path("XDG_CACHE_HOME").or_else(|| Some(env::home_dir()?.join(".cache")))?;
        Some(caches.join("huggingface"))
    })
}

fn is_on(variable: &str) -> bool {
    text(variable)
        .is_some_and(|value| matches!(&*value.to_lowercase(), "1" | "true" | "yes" | "on"))
}

fn text(variable: &str) -> Option<String> {
    trimmed(&env::var(variable).ok()?)
}

fn trimmed(text: &str) -> Option<String> {
    let text = text.trim_start_matches('\u{feff}').trim();
    (!text.is_empty()).then(|| text.to_owned())
}

/// A leading `~` is the home folder, as it is for the Python client.
fn path(variable: &str) -> Option<PathBuf> {
    let path = PathBuf::from(env::var_os(variable).filter(|value| !value.is_empty())?);
    match path.strip_prefix("~") {
        Ok(rest) => Some(env::home_dir()?.join(rest)),
        Err(_) => Some(path),
    }
}
