//! Neural models by name, from the Hugging Face Hub through the cache that its tools share.

use std::env;
use std::path::{Path, PathBuf};

use hf_hub::progress::{DownloadEvent, Progress, ProgressEvent, ProgressHandler};
use hf_hub::repository::RepoTypeModel;
use hf_hub::{HFClientSync, HFError, HFRepositorySync};
use indicatif::ProgressBar;
use realrank::lm::neural::{self, NeuralModel};
use realrank::{Error, ErrorKind, Result};

use crate::console;

/// The folder of a model: `name_or_folder` itself if it exists, and otherwise the cached copy of
/// the Hub's model of that name, which is downloaded if it is not whole.
pub fn resolve(name_or_folder: &str) -> Result<PathBuf> {
    let path = Path::new(name_or_folder);
    if path.exists() {
        return Ok(path.to_owned());
    }
    from_hub(name_or_folder).map_err(|error| error.in_file(path))
}

fn from_hub(full_name: &str) -> Result<PathBuf> {
    let parts = full_name.split_once('/').filter(|(owner, name)| is_name(owner) && is_name(name));
    let Some((owner, name)) = parts else {
        return Err(no_such_folder());
    };
    let repository = HFClientSync::new().map_err(hub_error)?.model(owner, name);
    if let Ok(folder) = (Source { repository: &repository, online: false }).snapshot() {
        return Ok(folder);
    }
    // With a folder `models` here, `models/smol` is a mistyped path and none of the Hub's business.
    if Path::new(owner).is_dir() {
        return Err(no_such_folder());
    }
    let offline = env::var("HF_HUB_OFFLINE").unwrap_or_default().to_lowercase();
    let online = !matches!(offline.as_str(), "1" | "true" | "yes" | "on");
    Source { repository: &repository, online }.snapshot()
}

fn is_name(part: &str) -> bool {
    part.starts_with(|first: char| first.is_ascii_alphanumeric())
        && part.chars().all(|letter| letter.is_ascii_alphanumeric() || "-_.".contains(letter))
}

fn no_such_folder() -> Error {
    Error::new(ErrorKind::Io, "no such folder")
        .with_remedy("give a neural model's folder, or a name such as HuggingFaceTB/SmolLM2-135M")
}

fn hub_error(error: HFError) -> Error {
    let cause = match error {
        HFError::LocalEntryNotFound { .. } => "HF_HUB_OFFLINE forbids a download".to_owned(),
        other => format!("the download from the Hugging Face Hub failed: {other}"),
    };
    Error::new(ErrorKind::Io, format!("no such folder, and {cause}"))
}

struct Source<'a> {
    repository: &'a HFRepositorySync<RepoTypeModel>,
    online: bool,
}

impl Source<'_> {
    /// The folder in the cache, once it has all that the model needs.
    fn snapshot(&self) -> Result<PathBuf> {
        let mut folder = self.fetch(neural::CONFIG_FILE, None).map_err(hub_error)?;
        folder.pop();
        NeuralModel::check_supported(&folder)?;
        // The folder is named for its commit, and the other files must be of the same one.
        let commit = folder.file_name().and_then(|name| name.to_str());
        self.fetch(neural::TOKENIZER_FILE, commit).map_err(hub_error)?;
        if let Err(error) = self.fetch(neural::WEIGHTS_FILE, commit) {
            self.fetch(neural::INDEX_FILE, commit).map_err(|_| hub_error(error))?;
            for file in neural::weight_files(&folder)? {
                self.fetch(&file, commit).map_err(hub_error)?;
            }
        }
        Ok(folder)
    }

    fn fetch(&self, file: &str, commit: Option<&str>) -> Result<PathBuf, HFError> {
        let progress = self.online.then(|| {
            let task = format!("downloading {file} of {}", self.repository.repo_path());
            Progress::new(Meter { bar: console::progress(file, "MB"), task })
        });
        self.repository
            .download_file()
            .filename(file)
            .maybe_revision(commit)
            .local_files_only(!self.online)
            .maybe_progress(progress)
            .send()
    }
}

struct Meter {
    task: String,
    bar: ProgressBar,
}

impl ProgressHandler for Meter {
    fn on_progress(&self, event: &ProgressEvent) {
        const MEGABYTE: u64 = 1_000_000;
        let ProgressEvent::Download(event) = event else { return };
        match event {
            DownloadEvent::Start { total_bytes, .. } if *total_bytes >= MEGABYTE => {
                console::note(format_args!("{} ({} MB)", self.task, total_bytes / MEGABYTE));
            }
            DownloadEvent::Progress { files } if let Some(file) = files.last() => {
                self.bar.set_position(file.bytes_completed / MEGABYTE);
            }
            DownloadEvent::AggregateProgress { bytes_completed, .. } => {
                self.bar.set_position(bytes_completed / MEGABYTE);
            }
            _ => {}
        }
    }
}
