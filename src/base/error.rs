//! The one error type: a kind, a cause and as much of the place as is known.

use std::fmt;
use std::path::Path;

use super::message::{printable, spell_options};

/// The result of anything that can fail in this crate.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What kind of thing went wrong. The C ABI has one status for each.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A value that the call cannot use, such as a NaN or a missing string.
    Argument,
    /// The operating system refused a read or a write.
    Io,
    /// Text that does not follow its format.
    Syntax,
    /// A model or LM file that is cut, damaged, foreign or too new.
    BadFile,
    /// Things that do not belong together, such as a model and another grammar's trees.
    Mismatch,
    /// Input beyond one of the [`limits`](crate::limits), or beyond the memory that there is.
    Limit,
    /// The reader of the output went away.
    ClosedPipe,
    /// A fault in realrank.
    Internal,
    /// The caller stopped the work.
    Cancelled,
    /// The caller's deadline passed.
    TimedOut,
}

/// A failure with its place. Inner code states the cause, and each caller adds what it knows.
#[derive(Clone, Debug)]
pub struct Error(Box<Details>);

#[derive(Clone, Debug)]
struct Details {
    kind: ErrorKind,
    cause: String,
    file: Option<String>,
    line: Option<u64>,
    item: Option<String>,
    item_index: Option<usize>,
    candidate: Option<usize>,
    offset: Option<usize>,
    /// Remedies in which `{name}` stands for an option.
    option_remedies: Vec<String>,
    option_spelling: String,
}

impl Error {
    /// An error with no place yet. `cause` starts in lower case and has no final full stop.
    #[cold]
    pub fn new(kind: ErrorKind, cause: impl fmt::Display) -> Self {
        Self(Box::new(Details {
            kind,
            cause: cause.to_string(),
            file: None,
            line: None,
            item: None,
            item_index: None,
            candidate: None,
            offset: None,
            option_remedies: Vec::new(),
            option_spelling: String::new(),
        }))
    }

    /// An error of kind [`ErrorKind::Argument`].
    pub fn argument(cause: impl fmt::Display) -> Self {
        Self::new(ErrorKind::Argument, cause)
    }

    pub(crate) fn syntax(cause: impl fmt::Display) -> Self {
        Self::new(ErrorKind::Syntax, cause)
    }

    pub(crate) fn bad_file(cause: impl fmt::Display) -> Self {
        Self::new(ErrorKind::BadFile, cause)
    }

    pub(crate) fn mismatch(cause: impl fmt::Display) -> Self {
        Self::new(ErrorKind::Mismatch, cause)
    }

    pub(crate) fn limit(cause: impl fmt::Display) -> Self {
        Self::new(ErrorKind::Limit, cause)
    }

    /// What a caught panic is reported as.
    pub(crate) fn from_panic(panic: &(dyn std::any::Any + Send)) -> Self {
        let formatted = panic.downcast_ref::<String>().map(String::as_str);
        let text = formatted.or(panic.downcast_ref().copied()).unwrap_or("no message");
        Self::new(ErrorKind::Internal, format!("a fault in realrank, please report it: {text}"))
    }

    /// The same error, where text that breaks its format was meant to be a model's file.
    pub(crate) fn about_a_model_file(mut self) -> Self {
        if self.0.kind == ErrorKind::Syntax {
            self.0.kind = ErrorKind::BadFile;
        }
        self
    }

    /// Names the file, unless one is named already. `-` is standard input.
    pub fn in_file(mut self, path: impl AsRef<Path>) -> Self {
        let path = path.as_ref();
        self.0.file.get_or_insert_with(|| match path.to_str() {
            Some("-") => "standard input".to_owned(),
            _ => path.display().to_string(),
        });
        self
    }

    /// Names the line, counted from 1, unless one is named already.
    pub fn at_line(mut self, line: u64) -> Self {
        self.0.line.get_or_insert(line);
        self
    }

    /// Names the item, unless one is named already.
    pub fn in_item(mut self, id: impl fmt::Display) -> Self {
        self.0.item.get_or_insert_with(|| id.to_string());
        self
    }

    /// Names the item by its index among the caller's, unless one is named already, or the work was
    /// only told to stop.
    pub fn at_item_index(mut self, index: usize) -> Self {
        if !matches!(self.kind(), ErrorKind::Cancelled | ErrorKind::TimedOut) {
            self.0.item_index.get_or_insert(index);
        }
        self
    }

    /// Names the candidate by its index in the caller's list.
    pub fn in_candidate(mut self, index: usize) -> Self {
        self.0.candidate = Some(index);
        self
    }

    /// Names the byte of a candidate's text, counted from 0, unless one is named already.
    pub fn at_offset(mut self, offset: usize) -> Self {
        self.0.offset.get_or_insert(offset);
        self
    }

    /// Names an alternative of a forest, by its node's index and its own.
    pub(crate) fn at_alternative(mut self, node: usize, alternative: usize) -> Self {
        self.0.cause = format!("node {node}, alternative {alternative}: {}", self.0.cause);
        self
    }

    /// Appends what the user can do about it.
    pub fn with_remedy(mut self, remedy: impl fmt::Display) -> Self {
        self.0.cause = format!("{}; {remedy}", self.0.cause);
        self
    }

    /// Appends a remedy that names options, as in `give it with {lm}`. It must hold
    /// no text of the user's.
    pub(crate) fn with_option_remedy(mut self, remedy: impl Into<String>) -> Self {
        self.0.option_remedies.push(remedy.into());
        self
    }

    /// Makes the message spell options as `example` spells one called "option name":
    /// `--option-name`, `option_name=` or `optionName()`, say.
    pub fn spelling_options_like(mut self, example: &str) -> Self {
        example.clone_into(&mut self.0.option_spelling);
        self
    }

    /// What kind of thing went wrong.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// The index of the item at fault, among items that the caller gave from memory.
    pub fn item_index(&self) -> Option<usize> {
        self.0.item_index
    }

    /// The index of the candidate at fault.
    pub fn candidate(&self) -> Option<usize> {
        self.0.candidate
    }

    /// The byte at fault in that candidate's text.
    pub fn offset(&self) -> Option<usize> {
        self.0.offset
    }
}

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let details = &self.0;
        let item = match (details.item_index.map(|index| index.to_string()), &details.item) {
            (Some(index), Some(id)) if index != *id => Some(format!("{index} (id {id})")),
            (index, id) => index.or(id.clone()),
        };
        let place: Vec<String> = [
            details.file.clone(),
            details.line.map(|line| format!("line {line}")),
            item.map(|item| format!("item {item}")),
            details.candidate.map(|index| format!("candidate {index}")),
            details.offset.map(|offset| format!("byte {offset}")),
        ]
        .into_iter()
        .flatten()
        .collect();
        if !place.is_empty() {
            write!(out, "{}: ", printable(&place.join(", ")))?;
        }
        out.write_str(&printable(&details.cause))?;
        for remedy in &details.option_remedies {
            write!(out, "; {}", spell_options(remedy, &details.option_spelling))?;
        }
        Ok(())
    }
}

impl std::error::Error for Error {}

impl From<std::io::Error> for Error {
    fn from(error: std::io::Error) -> Self {
        match error.kind() {
            std::io::ErrorKind::BrokenPipe => Self::new(ErrorKind::ClosedPipe, error),
            _ => Self::new(ErrorKind::Io, error),
        }
    }
}

/// The start of `text`, short enough to quote in a message.
pub(crate) fn excerpt(text: &str) -> String {
    match text.char_indices().nth(60) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}
