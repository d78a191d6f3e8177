//! Neural models by name, from the Hugging Face Hub through the cache that its tools share.
//!
//! This is the only code that uses the network, and only a host's explicit download calls it.

mod cache;
mod client;
mod contents;
mod download;
mod environment;
mod name;
mod remote_file;
mod retries;

use std::path::{Path, PathBuf};

use super::architectures::read_config;
use super::folder::{self, CONFIG_FILE, INDEX_FILE, TOKENIZER_FILE, WEIGHTS_FILE};
use crate::{Error, ErrorKind, Result};
use cache::ModelCache;
use client::{Client, Failure};
pub use download::Progress;
use name::Name;
use remote_file::RemoteFile;
use retries::Retries;

/// The folder of a model: `name_or_folder` itself if it exists, and otherwise the cached copy of
/// the Hub's model of that name. Files that the copy lacks, or that are damaged, are downloaded.
/// An error from `on_progress` ends the download.
pub fn resolve(
    name_or_folder: &str,
    mut on_progress: impl FnMut(Progress<'_>) -> Result<()>,
) -> Result<PathBuf> {
    let path = Path::new(name_or_folder);
    if path.exists() {
        return Ok(path.to_owned());
    }
    resolve_name(name_or_folder, &mut on_progress).map_err(|error| error.in_file(path))
}

fn resolve_name(
    model: &str,
    on_progress: &mut dyn FnMut(Progress<'_>) -> Result<()>,
) -> Result<PathBuf> {
    let Name { owner, name, revision } = Name::parse(model).ok_or_else(no_such_folder)?;
    let cache = ModelCache::new(&environment::cache_folder()?, owner, name);
    let mut lack = "no such folder or cached model".to_owned();
    if let Some(snapshot) = cache.snapshot_at(revision) {
        match first_unusable_file(&snapshot) {
            Some(file) => lack = format!("the cached model's {file} is missing or damaged"),
            None => return Ok(snapshot),
        }
    } else if Path::new(owner).is_dir() {
        // With a folder `models` here, `models/smol` is a mistyped path and not the Hub's business.
        return Err(no_such_folder());
    }
    if let Some(variable) = environment::offline_variable() {
        let cause = format!("{lack}, and {variable} forbids a download");
        return Err(Error::new(ErrorKind::Io, cause));
    }
    Fetcher { client: Client::new(owner, name)?, cache, on_progress }.fetch_model(revision)
}

fn no_such_folder() -> Error {
    Error::new(ErrorKind::Io, "no such folder")
        .with_remedy("give a neural model's folder, or a name such as HuggingFaceTB/SmolLM2-135M")
}

fn first_unusable_file(snapshot: &Path) -> Option<String> {
    let Ok(weights) = folder::weight_files(snapshot) else {
        return Some(INDEX_FILE.to_owned());
    };
    let mut needed = [CONFIG_FILE, TOKENIZER_FILE].map(str::to_owned).into_iter().chain(weights);
    needed.find(|name| !contents::suit_name(&snapshot.join(name), name))
}

struct Fetcher<'a> {
    client: Client,
    cache: ModelCache,
    on_progress: &'a mut dyn FnMut(Progress<'_>) -> Result<()>,
}

impl Fetcher<'_> {
    fn fetch_model(&mut self, revision: &str) -> Result<PathBuf> {
        let config = self.describe(revision, CONFIG_FILE).map_err(failed(CONFIG_FILE))?;
        // The other files must be of the same commit, even if the branch moves meanwhile.
        let commit = &config.commit;
        let snapshot = self.cache.snapshot(commit);
        self.store(&config).map_err(failed(CONFIG_FILE))?;
        // Refuses an unsupported model before its weights are fetched in vain.
        read_config(&snapshot)?;

        self.fetch(commit, TOKENIZER_FILE).map_err(failed(TOKENIZER_FILE))?;
        match self.fetch(commit, WEIGHTS_FILE) {
            Err(Failure::NotFound) => self.fetch_shards(commit)?,
            fetched => fetched.map_err(failed(WEIGHTS_FILE))?,
        }
        // Last, so that an earlier snapshot stays in use until this one is whole.
        self.cache.set_commit(revision, commit)?;
        Ok(snapshot)
    }

    fn fetch_shards(&mut self, commit: &str) -> Result<()> {
        match self.fetch(commit, INDEX_FILE) {
            Err(Failure::NotFound) => return Err(failed(WEIGHTS_FILE)(Failure::NotFound)),
            fetched => fetched.map_err(failed(INDEX_FILE))?,
        }
        for name in folder::weight_files(&self.cache.snapshot(commit))? {
            self.fetch(commit, &name).map_err(failed(&name))?;
        }
        Ok(())
    }

    fn fetch(&mut self, commit: &str, name: &str) -> Result<(), Failure> {
        if self.cache.has(commit, name) {
            return Ok(());
        }
        let file = self.describe(commit, name)?;
        self.store(&RemoteFile { commit: commit.to_owned(), ..file })
    }

    fn describe(&mut self, revision: &str, name: &str) -> Result<RemoteFile, Failure> {
        let mut retries = Retries::default();
        loop {
            let failure = match self.client.describe(revision, name) {
                Ok(file) => return Ok(file),
                Err(failure) => failure,
            };
            let progress = Progress { file: name, bytes: 0, total_bytes: None };
            retries.wait_after(failure, || (self.on_progress)(progress))?;
        }
    }

    fn store(&mut self, file: &RemoteFile) -> Result<(), Failure> {
        let _lock = self.cache.lock(file)?;
        if self.cache.has(&file.commit, &file.name) {
            return Ok(());
        }
        let blob = self.cache.blob(file);
        if file.check(&blob).is_err() {
            download::download(&self.client, file, &blob, self.on_progress)?;
        }
        Ok(self.cache.link(file)?)
    }
}

fn failed(name: &str) -> impl Fn(Failure) -> Error {
    move |failure| {
        let cause = format!("the download of {name} from the Hugging Face Hub failed: {failure}");
        let error = Error::new(ErrorKind::Io, format!("no such folder, and {cause}"));
        if matches!(failure, Failure::NotFound) { error.with_remedy(folder::REMEDY) } else { error }
    }
}
