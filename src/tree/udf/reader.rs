//! Reads an item's derivations into one forest, without recursion.
//!
//! ```text
//! node     = "(" ID NAME SCORE START END ( node+ | terminal+ ) ")" | "(" ROOT node ")"
//! terminal = "(" FORM ( atom | string )* ")"
//! ```

use super::repeats::Repeats;
use super::scanner::Scanner;
use crate::base::Recent;
use crate::base::limits::{MAX_DEPTH, MAX_STRUCTURE_BYTES};
use crate::tree::graph::{Forest, Name, NodeId, Span, Word};
use crate::tree::spelling::{push_folded, push_form, undressed};
use crate::{Error, Result};

/// How preterminals are named.
pub(crate) struct Labelling<'a> {
    /// The lexical type of the entry with this hash, for trees that do not say.
    pub(crate) type_of: &'a dyn Fn(u64) -> Option<&'a str>,
    /// Whether a preterminal's label is its entry rather than the entry's type.
    pub(crate) by_entry: bool,
    pub(crate) fold_case: bool,
    /// Whether to fill in [`Word::parts`].
    pub(crate) with_parts: bool,
}

/// A node whose closing bracket is still to come.
struct Open {
    /// `None` for a root, which is looked through.
    rule: Option<Name>,
    length: Option<u32>,
    offset: usize,
    prefix: u64,
    first_daughter: usize,
    first_position: usize,
}

#[derive(Default)]
pub(crate) struct Reader {
    forest: Forest,
    repeats: Repeats,
    /// Each name and declared type, by a hash of how the text spelt them.
    names: Recent<(Name, Option<Name>), 512>,
    open: Vec<Open>,
    /// Nodes that wait for their mother to close.
    finished: Vec<NodeId>,
}

impl Reader {
    pub(crate) fn forest(&self) -> &Forest {
        &self.forest
    }

    /// Forgets every derivation. It must be called before `text_of` or the labelling changes.
    pub(crate) fn clear(&mut self) {
        self.forest.clear();
        self.repeats.clear();
        self.names.clear();
    }

    /// Adds the derivation `text_of(candidate)` and returns its top node.
    pub(crate) fn read<'a>(
        &mut self,
        candidate: usize,
        text_of: impl Fn(usize) -> &'a [u8],
        labelling: &Labelling<'_>,
    ) -> Result<NodeId> {
        let text = text_of(candidate);
        if text.len() > MAX_STRUCTURE_BYTES {
            return Err(Error::limit("the derivation is larger than the limit of 16 MiB"));
        }
        self.open.clear();
        self.finished.clear();
        self.repeats.begin(text.len());
        let mut scanner = Scanner { text, at: 0 };
        loop {
            match scanner.peek() {
                Some(b'(') => self.begin_node(&mut scanner, candidate, &text_of, labelling)?,
                Some(b')') if !self.open.is_empty() => self.end_node(&mut scanner, candidate)?,
                _ if self.open.is_empty() => return Err(scanner.expected("`(`")),
                _ => return Err(scanner.expected("`(` or `)`")),
            }
            if self.open.is_empty() {
                return match scanner.peek() {
                    None => Ok(self.finished[0]),
                    Some(_) => Err(scanner.expected("nothing after the last `)`")),
                };
            }
        }
    }

    #[inline]
    fn begin_node<'a>(
        &mut self,
        scanner: &mut Scanner<'_>,
        candidate: usize,
        text_of: impl Fn(usize) -> &'a [u8],
        labelling: &Labelling<'_>,
    ) -> Result<()> {
        let offset = scanner.at;
        let rest = &scanner.text[offset..];
        let prefix = Repeats::prefix_of(rest);
        if let Some((id, bytes)) = self.repeats.find(prefix, rest, text_of) {
            self.check_depth(self.forest.node(id).height as usize, offset)?;
            self.forest.repeat(id);
            self.finished.push(id);
            scanner.at += bytes;
            return Ok(());
        }
        self.check_depth(1, offset)?;
        scanner.at += 1;
        scanner.atom("a node's id")?;
        let (mut rule, mut length) = (None, None);
        if scanner.peek() != Some(b'(') {
            let (name, declared_type) = self.read_name(scanner)?;
            length = read_span(scanner)?;
            if at_terminal(scanner) {
                let id = self.read_preterminal(scanner, name, declared_type, length, labelling)?;
                self.repeats.record(prefix, candidate, Span::new(offset, scanner.at));
                self.finished.push(id);
                return Ok(());
            }
            rule = Some(name);
        }
        let (first_daughter, first_position) = (self.finished.len(), self.forest.next_position());
        self.open.push(Open { rule, length, offset, prefix, first_daughter, first_position });
        Ok(())
    }

    #[inline(always)]
    fn read_name(&mut self, scanner: &mut Scanner<'_>) -> Result<(Name, Option<Name>)> {
        let (start, spelling) = (scanner.at, scanner.hash_to_space());
        if let Some((hash, len)) = spelling
            && let Some((_, &known)) = self.names.find(hash)
        {
            scanner.at += len;
            return Ok(known);
        }
        let new = self.read_new_name(scanner)?;
        if let Some((hash, _)) = spelling.filter(|&(_, len)| scanner.at == start + len) {
            self.names.push(hash, new);
        }
        Ok(new)
    }

    fn read_new_name(&mut self, scanner: &mut Scanner<'_>) -> Result<(Name, Option<Name>)> {
        let (name, is_dressed) = scanner.name()?;
        let tidied = is_dressed.then(|| undressed(&without_surface(name)));
        let (name, declared_type) = split_udx(tidied.as_deref().unwrap_or(name));
        if name.is_empty() {
            return Err(scanner.fault("the node has no name"));
        }
        let mut add = |name| self.forest.add_name(|out| push_folded(name, out));
        Ok((add(name), declared_type.map(add)))
    }

    #[inline]
    fn end_node(&mut self, scanner: &mut Scanner<'_>, candidate: usize) -> Result<()> {
        let Some(node) = self.open.pop() else { return Ok(()) };
        let daughters = &self.finished[node.first_daughter..];
        match (node.rule, daughters.len()) {
            (_, 0) => return Err(scanner.expected("a daughter or a quoted word")),
            (None, 1) => {}
            (None, _) => return Err(scanner.fault("a root holds exactly one node")),
            (Some(rule), _) => {
                let id = self.forest.add_rule(rule, daughters, node.first_position, node.length);
                let bytes = Span::new(node.offset, scanner.at + 1);
                self.repeats.record(node.prefix, candidate, bytes);
                self.finished.truncate(node.first_daughter);
                self.finished.push(id);
            }
        }
        scanner.at += 1;
        Ok(())
    }

    fn read_preterminal(
        &mut self,
        scanner: &mut Scanner<'_>,
        entry: Name,
        declared_type: Option<Name>,
        length: Option<u32>,
        labelling: &Labelling<'_>,
    ) -> Result<NodeId> {
        let mut terminals = Ok(());
        let form = self.forest.add_name(|out| terminals = read_terminals(scanner, labelling, out));
        terminals?;
        let mut add = |name| self.forest.add_name(|out| push_folded(name, out));
        let known_type = declared_type.or_else(|| (labelling.type_of)(entry.hash).map(&mut add));
        let lexical_type = known_type.unwrap_or(entry);
        let spaces = || self.forest.text(form).bytes().filter(|&byte| byte == b' ').count();
        let length = length.unwrap_or_else(|| spaces() as u32 + 1);
        let label = if labelling.by_entry { entry } else { lexical_type };
        let parts = if labelling.with_parts {
            self.forest.add_parts(label, form)
        } else {
            Default::default()
        };
        let word = Word { entry, lexical_type, is_typed: known_type.is_some(), form, parts };
        Ok(self.forest.add_preterminal(label, word, length))
    }

    #[inline]
    fn check_depth(&self, levels_below: usize, offset: usize) -> Result<()> {
        if self.open.len() + levels_below <= MAX_DEPTH {
            return Ok(());
        }
        let cause = format!("the derivation is nested deeper than the limit of {MAX_DEPTH} levels");
        Err(Error::limit(cause).at_offset(offset))
    }
}

/// Skips the score and returns the span's length, if there is a span.
#[inline(always)]
fn read_span(scanner: &mut Scanner<'_>) -> Result<Option<u32>> {
    scanner.atom("the node's score")?;
    let start = scanner.position("the node's start position")?;
    let end = scanner.position("the node's end position")?;
    Ok(start.zip(end).filter(|(start, end)| end > start).map(|(start, end)| end - start))
}

#[inline]
fn at_terminal(scanner: &mut Scanner<'_>) -> bool {
    scanner.peek() == Some(b'(')
        && Scanner { text: scanner.text, at: scanner.at + 1 }.peek() == Some(b'"')
}

/// Appends the quoted form, with several terminals as one, and passes the preterminal's `)`.
fn read_terminals(
    scanner: &mut Scanner<'_>,
    labelling: &Labelling<'_>,
    out: &mut String,
) -> Result<()> {
    let mut separator = '"';
    while at_terminal(scanner) {
        scanner.at += 1;
        scanner.peek();
        out.push(std::mem::replace(&mut separator, ' '));
        push_form(scanner.string()?, labelling.fold_case, out);
        loop {
            match scanner.peek() {
                Some(b')') => break,
                Some(b'"') => drop(scanner.string()?),
                _ => drop(scanner.position("a position, a token or the word's `)`")?),
            }
        }
        scanner.at += 1;
    }
    out.push('"');
    if scanner.peek() != Some(b')') {
        return Err(scanner.expected("`)` after the word"));
    }
    scanner.at += 1;
    Ok(())
}

/// `generic[text]@type` without the `[text]`.
fn without_surface(name: &str) -> String {
    match (name.find('['), name.rfind(']')) {
        (Some(open @ 1..), Some(close)) if open < close => {
            [&name[..open], &name[close + 1..]].concat()
        }
        _ => name.to_owned(),
    }
}

/// `^name@type` as name and type. `^` marks a head, and a bare `@type` is its own name.
#[inline]
fn split_udx(name: &str) -> (&str, Option<&str>) {
    let name = name.strip_prefix('^').unwrap_or(name);
    match name.bytes().position(|byte| byte == b'@') {
        None => (name, None),
        Some(0) => (&name[1..], Some(&name[1..])),
        Some(at) => (&name[..at], Some(&name[at + 1..]).filter(|declared| !declared.is_empty())),
    }
}
