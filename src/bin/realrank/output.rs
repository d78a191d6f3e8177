//! The check that a subcommand makes of its output's path before it starts work.

use std::path::{Path, PathBuf};

use realrank::files::check_writable;
use realrank::{Error, Result};

/// Fails if the output cannot be written, or would replace an input.
pub fn check_output<'a>(
    output: &Path,
    inputs: impl IntoIterator<Item = &'a PathBuf>,
) -> Result<()> {
    if let Ok(target) = output.canonicalize()
        && target.is_file()
        && inputs.into_iter().any(|input| input.canonicalize().is_ok_and(|input| input == target))
    {
        return Err(Error::argument("this is also an input; write to another file").in_file(output));
    }
    check_writable(output)
}
