//! Strings with alternatives, as XLE's generator prints them: `Kim { slept | was sleeping }.`

use rustc_hash::FxHashSet;
use xxhash_rust::xxh3::xxh3_128;

use super::spelling::{needs_space, without_marks};
use crate::base::limits::{MAX_CANDIDATES, MAX_DEPTH, MAX_STRUCTURE_BYTES, MAX_UNPACKED_BYTES};
use crate::base::memory;
use crate::{Error, Result};

/// What a string takes beside its text, in the list and the set of hashes while they grow.
const BYTES_PER_STRING: usize = 160;

/// The different strings that a packed string stands for, the last alternation turning fastest.
///
/// White space becomes one space, or none between a brace or bar and punctuation, and the
/// tokenizer's marks are applied. The strings are counted and measured first, and too many or too
/// large ones are refused.
pub fn expand(text: &str) -> Result<Vec<String>> {
    let program = compile(text.trim_start_matches('\u{feff}'))?;
    let has_marks = text.contains(['^', '_']);
    let (mut strings, mut seen) = (Vec::new(), FxHashSet::default());
    let mut string = String::new();
    // Where to go on: the instruction, the length of the string so far, and whether a space is due.
    let mut pending = vec![(0, 0, false)];
    while let Some((mut at, length, mut space_is_due)) = pending.pop() {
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

/// Returns whether a space is due after `text`.
fn append(string: &mut String, text: &str, space_is_due: bool) -> bool {
    let mut words = text.split_whitespace();
    let Some(first) = words.next() else { return space_is_due || !text.is_empty() };
    if (space_is_due || !text.starts_with(first)) && needs_space(string, first) {
        string.push(' ');
    }
    string.push_str(first);
    string.extend(words.flat_map(|word| [" ", word]));
    text.ends_with(char::is_whitespace)
}

/// A packed string is compiled into a program that is run once for each string.
enum Instruction<'a> {
    Text(&'a str),
    /// Starts an alternative, and knows the instruction at which the next one starts.
    Alternative {
        next: Option<usize>,
    },
    /// Ends an alternative that is not the last.
    Jump(usize),
}

/// A number of strings and their bytes in all, braces and bars included. Floats cannot overflow.
#[derive(Clone, Copy)]
struct Size {
    strings: f64,
    bytes: f64,
}

impl Size {
    const NONE: Self = Self { strings: 0.0, bytes: 0.0 };

    fn of_text(bytes: usize) -> Self {
        Self { strings: 1.0, bytes: bytes as f64 }
    }

    fn or(self, other: Self) -> Self {
        Self { strings: self.strings + other.strings, bytes: self.bytes + other.bytes }
    }

    fn then(self, next: Self) -> Self {
        let bytes = self.bytes * next.strings + next.bytes * self.strings;
        Self { strings: self.strings * next.strings, bytes }
    }
}

/// An alternation whose closing brace is still to come.
struct OpenAlternation {
    offset: usize,
    /// The instruction at which its current alternative starts.
    alternative: usize,
    jumps: Vec<usize>,
    before: Size,
    finished: Size,
}

fn compile(text: &str) -> Result<Vec<Instruction<'_>>> {
    if text.len() > MAX_STRUCTURE_BYTES {
        return Err(too_long());
    }
    memory::check_for_text(text.len())?;
    let (mut program, mut open) = (Vec::new(), Vec::<OpenAlternation>::new());
    let (mut size, mut start) = (Size::of_text(0), 0);
    for offset in memchr::memchr3_iter(b'{', b'|', b'}', text.as_bytes()) {
        if start < offset {
            program.push(Instruction::Text(&text[start..offset]));
        }
        size = size.then(Size::of_text(offset + 1 - start));
        start = offset + 1;
        size = compile_delimiter(text.as_bytes()[offset], offset, size, &mut program, &mut open)?;
    }
    if let Some(unclosed) = open.last() {
        return Err(Error::syntax("this `{` is never closed").at_offset(unclosed.offset));
    }
    program.push(Instruction::Text(&text[start..]));
    size = size.then(Size::of_text(text.len() - start));
    if size.bytes > MAX_UNPACKED_BYTES as f64 {
        return Err(too_large(size.strings as usize, "strings"));
    }
    // Ending a string in NUL for a host may double its buffer.
    memory::check_available(2 * size.bytes as usize + size.strings as usize * BYTES_PER_STRING)?;
    Ok(program)
}

/// Compiles a brace or bar. It takes the size of the alternative that is being read, and returns
/// that of the one in which reading goes on.
fn compile_delimiter(
    byte: u8,
    offset: usize,
    mut size: Size,
    program: &mut Vec<Instruction<'_>>,
    open: &mut Vec<OpenAlternation>,
) -> Result<Size> {
    let mut current = if byte == b'{' {
        OpenAlternation {
            offset,
            alternative: 0,
            jumps: Vec::new(),
            before: size,
            finished: Size::NONE,
        }
    } else {
        let stray = || Error::syntax(format!("this `{}` has no `{{` before it", char::from(byte)));
        let current = open.pop().ok_or_else(|| stray().at_offset(offset))?;
        OpenAlternation { finished: current.finished.or(size), ..current }
    };
    size = current.before.then(current.finished);
    if size.strings > MAX_CANDIDATES as f64 {
        let cause =
            format!("the packed string has more strings than the limit of {MAX_CANDIDATES}");
        return Err(Error::limit(cause));
    }
    if byte == b'}' {
        current.jumps.iter().for_each(|&jump| program[jump] = Instruction::Jump(program.len()));
        return Ok(size);
    }
    if byte == b'|' {
        current.jumps.push(program.len());
        program.push(Instruction::Jump(0));
        program[current.alternative] = Instruction::Alternative { next: Some(program.len()) };
    }
    open.push(OpenAlternation { alternative: program.len(), ..current });
    program.push(Instruction::Alternative { next: None });
    if open.len() > MAX_DEPTH {
        let cause = format!("braces are nested deeper than the limit of {MAX_DEPTH} levels");
        return Err(Error::limit(cause).at_offset(offset));
    }
    Ok(Size::of_text(0))
}

pub(crate) fn too_long() -> Error {
    Error::limit(format!(
        "the packed string is longer than the limit of {MAX_STRUCTURE_BYTES} bytes"
    ))
}

pub(crate) fn too_large(count: usize, things: &str) -> Error {
    let limit = MAX_UNPACKED_BYTES >> 20;
    Error::limit(format!("unpacked, the {count} {things} are larger than the limit of {limit} MiB"))
}
