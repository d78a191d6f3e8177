//! What a run of the generator is told.

use std::fs;
use std::num::NonZero;
use std::path::{Path, PathBuf};

use crate::base::files::Encoding;
use crate::base::options::{NamedOption, OptionValue, parse, set, set_flag};
use crate::base::{guard, hash_text};
use crate::{Error, Result};

const POSITIVE: &str = "a whole number from 1 to 65535";

/// The options of [`job::generate`](crate::job::generate).
#[derive(Clone, Debug)]
pub struct GenerationOptions {
    pub(super) grammar: Option<PathBuf>,
    pub(super) ace: PathBuf,
    pub(super) seconds: NonZero<u16>,
    pub(super) megabytes: NonZero<u16>,
    pub(super) results: NonZero<u16>,
    pub(crate) failures: Option<PathBuf>,
    pub(crate) keep_all: bool,
    pub(crate) threads: Option<NonZero<usize>>,
    pub(crate) encoding: Encoding,
}

impl Default for GenerationOptions {
    fn default() -> Self {
        Self {
            grammar: None,
            ace: "ace".into(),
            seconds: const { NonZero::new(10).unwrap() },
            megabytes: const { NonZero::new(1000).unwrap() },
            results: const { NonZero::new(1000).unwrap() },
            failures: None,
            keep_all: false,
            threads: None,
            encoding: Encoding::default(),
        }
    }
}

/// Those options by name.
pub const GENERATION_OPTIONS: &[NamedOption<GenerationOptions>] = &[
    NamedOption {
        name: "grammar",
        value: OptionValue::One("FILE"),
        help: "The grammar, as `ace -G` has compiled it",
        set: |options, path| set(&mut options.grammar, path.into()),
    },
    NamedOption {
        name: "ace",
        value: OptionValue::One("PROGRAM"),
        help: "The ACE to run [default: ace, on the PATH]",
        set: |options, path| {
            options.ace = path.into();
            Ok(())
        },
    },
    NamedOption {
        name: "timeout",
        value: OptionValue::One("SECONDS"),
        help: "The time for parsing a sentence, and again for generating [default: 10]",
        set: |options, number| parse(number, POSITIVE).map(|it| options.seconds = it),
    },
    NamedOption {
        name: "max-megabytes",
        value: OptionValue::One("N"),
        help: "The memory in which each ACE searches [default: 1000]",
        set: |options, number| parse(number, POSITIVE).map(|it| options.megabytes = it),
    },
    NamedOption {
        name: "max-results",
        value: OptionValue::One("N"),
        help: "The most candidates of an item [default: 1000]",
        set: |options, number| parse(number, POSITIVE).map(|it| options.results = it),
    },
    NamedOption {
        name: "failures",
        value: OptionValue::One("FILE"),
        help: "List each sentence that did not come back or hit a limit, with the cause",
        set: |options, path| set(&mut options.failures, path.into()),
    },
    NamedOption {
        name: "keep-all",
        value: OptionValue::Flag,
        help: "Write an item for every sentence, even one that teaches nothing, as a test set should",
        set: |options, flag| set_flag(&mut options.keep_all, flag),
    },
    NamedOption {
        name: "threads",
        value: OptionValue::One("N"),
        help: "How many sentences are worked on at once [default: one for each core]",
        set: |options, number| set(&mut options.threads, parse(number, "a whole number above 0")?),
    },
    NamedOption {
        name: "encoding",
        value: OptionValue::One("NAME"),
        help: "The encoding of the sentences, such as latin1 [default: utf-8]",
        set: |options, name| name.to_string_lossy().parse().map(|it| options.encoding = it),
    },
];

impl GenerationOptions {
    pub(crate) fn grammar(&self) -> Result<&Path> {
        let missing = || {
            Error::argument("generating needs a compiled grammar")
                .with_option_remedy("name it with {grammar}")
        };
        self.grammar.as_deref().ok_or_else(missing)
    }

    /// A hash of all that decides ACE's answers. Compiling the grammar again changes it.
    pub(crate) fn identity(&self) -> Result<u64> {
        let Self { ace, seconds, megabytes, results, .. } = self;
        let grammar = self.grammar()?;
        guard::check_input(grammar)?;
        let file = fs::metadata(grammar).map_err(|error| Error::from(error).in_file(grammar))?;
        let all = (ace, seconds, megabytes, results, file.len(), file.modified().ok());
        Ok(hash_text(format!("{all:?}").as_bytes()))
    }
}
