//! A packed string as a program, each of whose runs spells one string. Every jump goes forward.

use crate::base::limits::{MAX_DEPTH, MAX_STRUCTURE_BYTES};
use crate::base::memory;
use crate::lfg::spelling::needs_space;
use crate::{Error, Result};

/// Runs an [`Instruction::Text`]. Returns whether a space is due after it.
pub(super) fn append(string: &mut String, text: &str, space_is_due: bool) -> bool {
    let mut words = text.split_whitespace();
    let Some(first) = words.next() else { return space_is_due || !text.is_empty() };
    if (space_is_due || !text.starts_with(first)) && needs_space(string, first) {
        string.push(' ');
    }
    string.push_str(first);
    string.extend(words.flat_map(|word| [" ", word]));
    text.ends_with(char::is_whitespace)
}

pub(super) enum Instruction<'a> {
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
pub(super) struct Size {
    pub(super) strings: f64,
    pub(super) bytes: f64,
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

pub(super) fn compile(text: &str) -> Result<(Vec<Instruction<'_>>, Size)> {
    let text = text.trim_start_matches('\u{feff}');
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
    Ok((program, size))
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
    if byte == b'}' {
        if current.jumps.is_empty() {
            let error = Error::syntax("these braces hold no choice").at_offset(current.offset);
            return Err(
                error.with_remedy("text with slots is a template, whose format is `template`")
            );
        }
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
