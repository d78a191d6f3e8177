//! Templates: literal text with choices and slots, as in `{Hello|Hi} {name}!`

use std::mem::take;

use rustc_hash::{FxHashMap, FxHashSet};

use super::nodes::{Alternative, Forest, ForestWord};
use crate::base::error::excerpt;
use crate::base::limits::{MAX_FOREST_ALTERNATIVES, MAX_STRUCTURE_BYTES};
use crate::base::memory;
use crate::{Error, Result};

/// What a backslash escapes. Before anything else it is itself.
const SPECIAL: &[u8] = b"{|}\\";
/// The most that a brace or a bar adds to the forest.
const BYTES_PER_MARK: usize = 1024;

/// A choice whose closing brace is still to come, or the whole template.
#[derive(Default)]
struct Open {
    alternatives: Vec<Alternative>,
    /// The nodes of the alternative that is being read, before its latest text.
    parts: Vec<usize>,
}

#[derive(Default)]
struct Builder {
    nodes: Vec<Vec<Alternative>>,
    current: Open,
    outer: Vec<Open>,
    text: String,
    all_bytes: usize,
}

impl Forest {
    /// The forest of words of a template, such as `{Hello|Hi} {name}!`, with the name and the value
    /// of each slot.
    ///
    /// Braces with a bar are a choice. Braces around a slot's name stand for its value, which is
    /// never read as a template. All else is literal, and a backslash makes a brace or bar so too.
    pub fn from_template(template: &str, slots: &[(&str, &str)]) -> Result<Self> {
        check_length(template.len())?;
        let values = values_by_name(slots)?;
        let choices = marks_of_choices(template)?;
        memory::check_available(choices.len() * BYTES_PER_MARK)?;
        let (mut builder, mut read) = (Builder::default(), 0);
        let mut marks = marks(template).peekable();
        while let Some((at, mark)) = marks.next() {
            builder.add_text(&template[read..at])?;
            read = at + 1;
            match mark {
                b'\\' => {}
                b'{' if choices.contains(&at) => builder.open_choice(),
                b'|' if choices.contains(&at) => builder.end_alternative(),
                b'}' if choices.contains(&at) => builder.close_choice(),
                _ => {
                    let closing = marks.peek().filter(|&&(_, next)| (mark, next) == (b'{', b'}'));
                    let slot = closing
                        .and_then(|&(end, _)| Some((values.get(&template[read..end])?, end)));
                    if let Some((value, end)) = slot {
                        builder.add_text(value)?;
                        read = end + 1;
                        marks.next();
                    } else {
                        read = at;
                    }
                }
            }
        }
        builder.add_text(&template[read..])?;
        builder.close_choice();
        Self::new(builder.nodes)
    }
}

impl Builder {
    fn add_text(&mut self, text: &str) -> Result<()> {
        self.all_bytes += text.len();
        check_length(self.all_bytes)?;
        self.text.push_str(text);
        Ok(())
    }

    fn open_choice(&mut self) {
        self.end_text();
        self.outer.push(take(&mut self.current));
    }

    fn end_alternative(&mut self) {
        let alternative = if self.current.parts.is_empty() {
            literal(take(&mut self.text))
        } else {
            self.end_text();
            Alternative::Rule { name: None, daughters: take(&mut self.current.parts) }
        };
        self.current.alternatives.push(alternative);
    }

    fn close_choice(&mut self) {
        self.end_alternative();
        let closed = std::mem::replace(&mut self.current, self.outer.pop().unwrap_or_default());
        self.add_part(closed.alternatives);
    }

    fn end_text(&mut self) {
        if !self.text.is_empty() {
            let word = literal(take(&mut self.text));
            self.add_part(vec![word]);
        }
    }

    fn add_part(&mut self, node: Vec<Alternative>) {
        self.current.parts.push(self.nodes.len());
        self.nodes.push(node);
    }
}

/// Its text has its own spaces, so it takes none from its neighbours.
fn literal(text: String) -> Alternative {
    let surface = Some(text);
    let word = ForestWord {
        surface,
        no_space_before: true,
        no_space_after: true,
        ..ForestWord::default()
    };
    Alternative::Word(word)
}

/// The place of each backslash that escapes, and of each brace and bar that is not escaped.
fn marks(template: &str) -> impl Iterator<Item = (usize, u8)> {
    let mut bytes = template.bytes().enumerate().peekable();
    std::iter::from_fn(move || {
        loop {
            let (at, mark) = bytes.find(|(_, byte)| SPECIAL.contains(byte))?;
            if mark != b'\\' || bytes.next_if(|(_, byte)| SPECIAL.contains(byte)).is_some() {
                return Some((at, mark));
            }
        }
    })
}

/// The places of the braces and bars that make choices. Fails unless all braces are balanced.
fn marks_of_choices(template: &str) -> Result<FxHashSet<usize>> {
    let (mut open, mut choices) = (Vec::new(), FxHashSet::default());
    for (at, mark) in marks(template) {
        match mark {
            b'{' => open.push(at),
            b'|' => choices.extend(open.last().into_iter().flat_map(|&start| [start, at])),
            b'}' => {
                let start = open.pop().ok_or_else(|| unbalanced("`}` has no `{` before it", at))?;
                choices.extend(choices.contains(&start).then_some(at));
            }
            _ => {}
        }
        if choices.len().max(open.len()) > MAX_FOREST_ALTERNATIVES {
            let cause = format!(
                "the template has more than the limit of {MAX_FOREST_ALTERNATIVES} braces and bars"
            );
            return Err(Error::limit(cause));
        }
    }
    open.pop().map_or(Ok(choices), |at| Err(unbalanced("`{` is never closed", at)))
}

fn unbalanced(fault: &str, at: usize) -> Error {
    let error = Error::syntax(format!("this {fault}")).at_offset(at);
    error.with_remedy("if it is meant as text, put a backslash before it")
}

fn values_by_name<'a>(slots: &[(&'a str, &'a str)]) -> Result<FxHashMap<&'a str, &'a str>> {
    let mut values = FxHashMap::default();
    for &(name, value) in slots {
        if values.insert(name, value).is_some() {
            return Err(Error::argument(format!("the slot `{}` is given twice", excerpt(name))));
        }
    }
    Ok(values)
}

fn check_length(bytes: usize) -> Result<()> {
    if bytes > MAX_STRUCTURE_BYTES {
        let limit = MAX_STRUCTURE_BYTES >> 20;
        return Err(Error::limit(format!("the template is longer than the limit of {limit} MiB")));
    }
    Ok(())
}
