//! Neural models by name, from the Hugging Face Hub through the cache that its tools share.

use std::error::Error as _;
use std::path::{Path, PathBuf};
use std::{env, fs, iter};

use hf_hub::progress::{DownloadEvent, ProgressEvent, ProgressHandler};
use hf_hub::repository::RepoTypeModel;
use hf_hub::{HFClientSync, HFError, HFRepositorySync};
use indicatif::ProgressBar;
use realrank::lm::neural::{
    self, CONFIG_FILE, INDEX_FILE, NeuralModel, TOKENIZER_FILE, WEIGHTS_FILE,
};
use realrank::{Error, ErrorKind, Result};

use crate::console;

type Repository = HFRepositorySync<RepoTypeModel>;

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
    if let Some(folder) = cached(owner, name) {
        return Ok(folder);
    }
    // With a folder `models` here, `models/smol` is a mistyped path and none of the Hub's business.
    if Path::new(owner).is_dir() {
        return Err(no_such_folder());
    }
    let offline = env::var("HF_HUB_OFFLINE").unwrap_or_default().to_lowercase();
    if matches!(offline.as_str(), "1" | "true" | "yes" | "on") {
        let cause = "no such folder or cached model, and HF_HUB_OFFLINE forbids a download";
        return Err(Error::new(ErrorKind::Io, cause));
    }
    download(&HFClientSync::new().map_err(download_failed)?.model(owner, name))
}

fn is_name(part: &str) -> bool {
    part.starts_with(|first: char| first.is_ascii_alphanumeric())
        && part.chars().all(|letter| letter.is_ascii_alphanumeric() || "-_.".contains(letter))
}

fn no_such_folder() -> Error {
    Error::new(ErrorKind::Io, "no such folder")
        .with_remedy("give a neural model's folder, or a name such as HuggingFaceTB/SmolLM2-135M")
}

fn download_failed(error: HFError) -> Error {
    // An HTTP error keeps what matters, such as a refused connection, in its innermost source.
    let reason = iter::successors(error.source(), |&outer| outer.source()).last();
    let reason = reason.map(|reason| format!(": {reason}")).unwrap_or_default();
    let cause = "no such folder, and the download from the Hugging Face Hub failed";
    Error::new(ErrorKind::Io, format!("{cause}: {error}{reason}"))
}

/// The cached snapshot, if it is whole. The Hub's client is not asked, since it does not even
/// start on a machine without root certificates.
fn cached(owner: &str, name: &str) -> Option<PathBuf> {
    let repository = hf_hub::resolve_cache_dir().join(format!("models--{owner}--{name}"));
    let commit = fs::read_to_string(repository.join("refs/main")).ok()?;
    let folder = repository.join("snapshots").join(commit.trim());
    let weights = neural::weight_files(&folder).ok()?;
    let mut needed = weights.iter().map(String::as_str).chain([CONFIG_FILE, TOKENIZER_FILE]);
    needed.all(|file| folder.join(file).exists()).then_some(folder)
}

fn download(repository: &Repository) -> Result<PathBuf> {
    let mut folder = fetch(repository, CONFIG_FILE, None).map_err(download_failed)?;
    folder.pop();
    NeuralModel::check_supported(&folder)?;
    // The folder is named for its commit, and the other files must be of the same one.
    let commit = folder.file_name().and_then(|name| name.to_str());
    fetch(repository, TOKENIZER_FILE, commit).map_err(download_failed)?;
    if let Err(error) = fetch(repository, WEIGHTS_FILE, commit) {
        fetch(repository, INDEX_FILE, commit).map_err(|_| download_failed(error))?;
        for file in neural::weight_files(&folder)? {
            fetch(repository, &file, commit).map_err(download_failed)?;
        }
    }
    Ok(folder)
}

fn fetch(repository: &Repository, file: &str, commit: Option<&str>) -> Result<PathBuf, HFError> {
    let task = format!("downloading {file} of {}", repository.repo_path());
    let meter = Meter { task, bar: console::progress(file, "MB") };
    repository.download_file().filename(file).maybe_revision(commit).progress(meter).send()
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
