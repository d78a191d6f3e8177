//! A packed string as the list of its strings.

use rustc_hash::FxHashSet;
use xxhash_rust::xxh3::xxh3_128;

use super::program::{Instruction, Size, append, compile};
use crate::base::limits::{MAX_CANDIDATES, MAX_UNPACKED_BYTES};
use crate::base::{Stop, memory};
use crate::lfg::spelling::without_marks;
use crate::{Error, Result};

/// What a string takes beside its text, in the list and the set of hashes while they grow.
const BYTES_PER_STRING: usize = 160;

/// The different strings that a packed string stands for, the last alternation turning fastest.
///
/// White space becomes one space, or none between a brace or bar and punctuation, and the
/// tokenizer's marks are applied. The strings are counted and measured first, and too many or too
/// large ones are refused.
pub fn expand(text: &str) -> Result<Vec<String>> {
    expand_until(text, &Stop::default())
}

pub(crate) fn expand_until(text: &str, stop: &Stop) -> Result<Vec<String>> {
    let (program, size) = compile(text)?;
    check_size(size)?;
    // Ending a string in NUL for a host may double its buffer.
    memory::check_available(2 * size.bytes as usize + size.strings as usize * BYTES_PER_STRING)?;
    let has_marks = text.contains(['^', '_']);
    let (mut strings, mut seen) = (Vec::new(), FxHashSet::default());
    let mut string = String::new();
    // Where to go on: the instruction, the length of the string so far, and whether a space is due.
    let mut pending = vec![(0, 0, false)];
    while let Some((mut at, length, mut space_is_due)) = pending.pop() {
        stop.check()?;
        string.truncate(length);
        while let Some(instruction) = program.get(at) {
            at += 1;
            match *instruction {
                Instruction::Text(text) => space_is_due = append(&mut string, text, space_is_due),
                Instruction::Alternative { next } => {
                    pending.extend(next.map(|next| (next, string.len(), space_is_due)));
                }
                Instruction::Jump(to) => at = to,
            }
        }
        let spelt = if has_marks { without_marks(&string) } else { string.clone() };
        if seen.insert(xxh3_128(spelt.as_bytes())) {
            strings.push(spelt);
        }
    }
    Ok(strings)
}

/// How many strings a packed string stands for, repeated ones included.
pub fn count(text: &str) -> Result<f64> {
    compile(text).map(|(_, size)| size.strings)
}

/// Whether its strings are within the limits of a list, whatever memory is free.
#[cfg(feature = "formats")]
pub(crate) fn can_expand(text: &str) -> Result<bool> {
    compile(text).map(|(_, size)| check_size(size).is_ok())
}

fn check_size(size: Size) -> Result<()> {
    if size.strings > MAX_CANDIDATES as f64 {
        let cause =
            format!("the packed string has more strings than the limit of {MAX_CANDIDATES}");
        return Err(Error::limit(cause));
    }
    if size.bytes > MAX_UNPACKED_BYTES as f64 {
        return Err(too_large(size.strings as usize, "strings"));
    }
    Ok(())
}

pub(crate) fn too_large(count: usize, things: &str) -> Error {
    let limit = MAX_UNPACKED_BYTES >> 20;
    Error::limit(format!("unpacked, the {count} {things} are larger than the limit of {limit} MiB"))
}
