//! What the plain output and the pairs have in common.

use crate::Error;
use crate::data::ItemCandidate;

/// An input's results, once the last of them has been read.
pub(super) type Answer = Option<Vec<ItemCandidate>>;

/// The parser's input, if `line` announces it.
pub(super) fn announced_input(line: &str) -> Option<String> {
    let input = line.strip_prefix("SENT:").or_else(|| line.strip_prefix("SKIP:"))?;
    Some(input.trim().to_owned())
}

/// Trims in place, since a line may be most of the memory that there is.
pub(super) fn trimmed(mut text: String) -> String {
    text.truncate(text.trim_end().len());
    text.drain(..text.len() - text.trim_start().len());
    text
}

pub(super) fn cut_off() -> Error {
    Error::syntax("ACE's output is cut off")
        .with_remedy("it may have been stopped by a time or memory limit")
}

/// The error for a line that may be a result or a message.
pub(super) fn mixed_up(cause: &str) -> Error {
    Error::syntax(cause).with_remedy("do not merge ACE's standard error into its output")
}

/// The error for a packed forest, as `option` makes the parser print it.
pub(super) fn forest_output(option: &str) -> Error {
    Error::syntax(format!(
        "this is a packed forest from ACE's {option}, which is read only from a profile"
    ))
    .with_remedy(format!(
        "run ACE without {option}, or record it with `delphin process --full-forest`"
    ))
}
