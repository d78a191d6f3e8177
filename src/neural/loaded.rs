//! A network from a model's folder, with the threads that run it.

use std::fmt;
use std::num::NonZero;
use std::path::{Path, PathBuf};

use super::architectures::read_config;
use super::network::Network;
use super::tokenizer::Tokenizer;
use super::workers::Workers;
use crate::{Error, Result};

pub(super) struct Loaded {
    folder: PathBuf,
    pub(super) network: Network,
    workers: Workers,
    tokenizer_identity: u64,
}

impl Loaded {
    pub(super) fn open(
        folder: &Path,
        threads: Option<NonZero<usize>>,
    ) -> Result<(Self, Tokenizer)> {
        let workers = Workers::start(threads)?;
        let (tokenizer, network) = workers.run(|| {
            let config = read_config(folder)?;
            let read_tokenizer = || Tokenizer::read(folder, config.vocabulary);
            let (tokenizer, network) =
                rayon::join(read_tokenizer, || Network::open(folder, &config));
            Ok((tokenizer?, network?))
        })?;
        let (folder, tokenizer_identity) = (folder.to_owned(), tokenizer.identity);
        Ok((Self { folder, network, workers, tokenizer_identity }, tokenizer))
    }

    pub(super) fn identity(&self) -> u64 {
        self.network.identity(self.tokenizer_identity, &self.workers)
    }

    /// Runs `work` on the model's threads, and fails if its weights change meanwhile.
    pub(super) fn run<T: Send>(&self, work: impl FnOnce() -> Result<T> + Send) -> Result<T> {
        self.network.check_unchanged()?;
        let result = self.workers.run(work)?;
        self.network.check_unchanged().map(|()| result)
    }

    /// For a result that is not a finite number.
    pub(super) fn damaged(&self) -> Error {
        let cause = "the model gives a score that is not a number, so its weights are damaged";
        Error::bad_file(cause).in_file(&self.folder)
    }
}

impl fmt::Debug for Loaded {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.folder.fmt(out)
    }
}
