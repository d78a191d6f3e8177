//! Strings with alternatives, as XLE's generator prints them: `Kim { slept | was sleeping }.`

use rustc_hash::FxHashSet;
use xxhash_rust::xxh3::xxh3_128;

use crate::base::limits::{MAX_CANDIDATES, MAX_DEPTH, MAX_STRUCTURE_BYTES, MAX_UNPACKED_BYTES};
use crate::base::memory;
use crate::{Error, Result};

/// What a string takes beside its text, in the list and the set of hashes while they grow.
const BYTES_PER_STRING: usize = 160;

/// The different strings that a packed string stands for, the last alternation turning fastest.
///
/// White space becomes one space, or none between a brace or bar and punctuation. The strings are
/// counted and measured first, and too many or too large ones are refused.
pub fn expand(text: &str) -> Result<Vec<String>> {
    let steps = compile(text.trim_start_matches('\u{feff}'))?;
    let (mut strings, mut seen) = (Vec::new(), FxHashSet::default());
    let mut string = String::new();
    // Where to go on: the step, the length of the string so far, and whether a space is due.
    let mut pending = vec![(0, 0, false)];
    while let Some((mut at, length, mut space_is_due)) = pending.pop() {
        string.truncate(length);
        while let Some(step) = steps.get(at) {
            at += 1;
            match *step {
                Step::Text(text) => space_is_due = append(&mut string, text, space_is_due),
                Step::Alternative { next } => {
                    pending.extend(next.map(|next| (next, string.len(), space_is_due)));
                }
                Step::Jump(to) => at = to,
            }
        }
        if seen.insert(xxh3_128(string.as_bytes())) {
            strings.push(string.clone());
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

/// Whether print has a space between the text `before` and the next `token`.
pub(crate) fn needs_space(before: &str, token: &str) -> bool {
    let closes = token.starts_with(['.', ',', ';', ':', '!', '?', ')', ']', '…'])
        && !token.contains(char::is_alphanumeric);
    let is_clitic = matches!(token, "'s" | "’s" | "n't" | "n’t");
    !(before.is_empty() || before.ends_with(['(', '[', '¿', '¡']) || closes || is_clitic)
}

enum Step<'a> {
    Text(&'a str),
    /// Starts an alternative, and knows the step at which the next one starts.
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
struct Open {
    offset: usize,
    /// The step at which its current alternative starts.
    alternative: usize,
    jumps: Vec<usize>,
    before: Size,
    finished: Size,
}

fn compile(text: &str) -> Result<Vec<Step<'_>>> {
    if text.len() > MAX_STRUCTURE_BYTES {
        return Err(too_long());
    }
    memory::check_for_text(text.len())?;
    let (mut steps, mut open) = (Vec::new(), Vec::<Open>::new());
    let (mut size, mut start) = (Size::of_text(0), 0);
    for offset in memchr::memchr3_iter(b'{', b'|', b'}', text.as_bytes()) {
        steps.extend((start < offset).then(|| Step::Text(&text[start..offset])));
        size = size.then(Size::of_text(offset + 1 - start));
        start = offset + 1;
        size = mark(text.as_bytes()[offset], offset, size, &mut steps, &mut open)?;
    }
    if let Some(unclosed) = open.last() {
        return Err(Error::syntax("this `{` is never closed").at_offset(unclosed.offset));
    }
    steps.push(Step::Text(&text[start..]));
    size = size.then(Size::of_text(text.len() - start));
    if size.bytes > MAX_UNPACKED_BYTES as f64 {
        return Err(too_large(size.strings as usize, "strings"));
    }
    memory::check_available(size.bytes as usize + size.strings as usize * BYTES_PER_STRING)?;
    Ok(steps)
}

/// Compiles a brace or bar. `size` is that of the current alternative, before it and after it.
fn mark(
    byte: u8,
    offset: usize,
    mut size: Size,
    steps: &mut Vec<Step<'_>>,
    open: &mut Vec<Open>,
) -> Result<Size> {
    let mut current = if byte == b'{' {
        Open { offset, alternative: 0, jumps: Vec::new(), before: size, finished: Size::NONE }
    } else {
        let stray = || Error::syntax(format!("this `{}` has no `{{` before it", char::from(byte)));
        let current = open.pop().ok_or_else(|| stray().at_offset(offset))?;
        Open { finished: current.finished.or(size), ..current }
    };
    size = current.before.then(current.finished);
    if size.strings > MAX_CANDIDATES as f64 {
        let cause =
            format!("the packed string has more strings than the limit of {MAX_CANDIDATES}");
        return Err(Error::limit(cause));
    }
    if byte == b'}' {
        current.jumps.iter().for_each(|&jump| steps[jump] = Step::Jump(steps.len()));
        return Ok(size);
    }
    if byte == b'|' {
        current.jumps.push(steps.len());
        steps.push(Step::Jump(0));
        steps[current.alternative] = Step::Alternative { next: Some(steps.len()) };
    }
    open.push(Open { alternative: steps.len(), ..current });
    steps.push(Step::Alternative { next: None });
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
