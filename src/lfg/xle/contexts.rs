//! The choices and contexts of a packed term, as a circuit whose gates are true or false.

use std::borrow::Cow;

use rustc_hash::FxHashMap;

use super::cursor::Cursor;
use crate::base::error::excerpt;
use crate::{Error, Result};

/// The index of a [`Gate`].
pub(super) type Context = usize;

pub(super) const ALWAYS: Context = 0;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Gate {
    True,
    Not(Context),
    And(Context, Context),
    Or(Context, Context),
    /// Picks one of `size` alternatives where `context` holds.
    Choice {
        context: Context,
        size: u32,
    },
    /// Holds where `choice` picks `number`, from 1.
    Alternative {
        choice: Context,
        number: u32,
    },
    /// A name that is used, at this offset, and not defined so far.
    Undefined(usize),
}

impl Gate {
    fn inputs(self) -> [Context; 2] {
        match self {
            Self::True | Self::Undefined(_) => [ALWAYS; 2],
            Self::And(one, other) | Self::Or(one, other) => [one, other],
            Self::Not(input)
            | Self::Choice { context: input, .. }
            | Self::Alternative { choice: input, .. } => [input; 2],
        }
    }
}

pub(super) struct Contexts<'a> {
    pub(super) gates: Vec<Gate>,
    /// The alternatives of all choices, in the file's order.
    pub(super) alternatives: Vec<(Cow<'a, str>, Context)>,
    /// Where all of the `select` terms hold, if there are any.
    pub(super) selection: Option<Context>,
    named: FxHashMap<Cow<'a, str>, Context>,
    /// Packed terms repeat their contexts many times.
    shared: FxHashMap<Gate, Context>,
}

impl<'a> Contexts<'a> {
    pub(super) fn new() -> Self {
        Self {
            gates: vec![Gate::True],
            alternatives: Vec::new(),
            selection: None,
            named: FxHashMap::default(),
            shared: FxHashMap::default(),
        }
    }

    /// Reads an element of the list of choices or of equivalences.
    pub(super) fn read_declaration(&mut self, cursor: &mut Cursor<'a>) -> Result<()> {
        let functor = cursor.atom()?;
        cursor.expect("(")?;
        match &*functor {
            "choice" => self.read_choice(cursor)?,
            "define" => {
                let (offset, name) = (cursor.offset(), cursor.atom()?);
                let context = cursor.then(|cursor| self.read(cursor))?;
                self.define(name, Gate::And(context, ALWAYS), offset)?;
            }
            "select" => {
                let mut picked = self.read(cursor)?;
                if cursor.then(Cursor::skip_term)? == "0" {
                    picked = self.share(Gate::Not(picked));
                }
                let earlier = self.selection.unwrap_or(ALWAYS);
                self.selection = Some(self.share(Gate::And(earlier, picked)));
            }
            _ => return cursor.skip_arguments(),
        }
        cursor.expect(")")
    }

    fn read_choice(&mut self, cursor: &mut Cursor<'a>) -> Result<()> {
        let (choice, start, mut size) = (self.gates.len(), cursor.offset(), 0);
        self.gates.push(Gate::Undefined(start));
        cursor.list(|cursor| {
            let (offset, name) = (cursor.offset(), cursor.atom()?);
            size += 1;
            let gate =
                self.define(name.clone(), Gate::Alternative { choice, number: size }, offset)?;
            self.alternatives.push((name, gate));
            Ok(())
        })?;
        if size == 0 {
            return Err(Error::syntax("a choice has no alternatives").at_offset(start));
        }
        self.gates[choice] = Gate::Choice { context: cursor.then(|it| self.read(it))?, size };
        Ok(())
    }

    /// Reads a context: `1`, a name, or `or`, `and` or `not` of contexts.
    pub(super) fn read(&mut self, cursor: &mut Cursor<'a>) -> Result<Context> {
        let mut open: Vec<(Cow<'_, str>, Option<Context>)> = Vec::new();
        loop {
            let (mut start, name) = (cursor.clone(), cursor.atom()?);
            if cursor.eat("(") {
                if !matches!(&*name, "or" | "and" | "not") {
                    return Err(start.unexpected("a choice name, `or`, `and` or `not`"));
                }
                open.push((name, None));
                cursor.check_depth(open.len())?;
                continue;
            }
            let mut context = self.mention(name, start.offset());
            loop {
                let Some((operator, so_far)) = open.pop() else { return Ok(context) };
                context = match (&*operator, so_far) {
                    ("not", _) => self.share(Gate::Not(context)),
                    ("or", Some(earlier)) => self.share(Gate::Or(earlier, context)),
                    (_, Some(earlier)) => self.share(Gate::And(earlier, context)),
                    (_, None) => context,
                };
                if operator != "not" && cursor.eat(",") {
                    open.push((operator, Some(context)));
                    break;
                }
                cursor.expect(")")?;
            }
        }
    }

    fn share(&mut self, gate: Gate) -> Context {
        *self.shared.entry(gate).or_insert_with(|| {
            self.gates.push(gate);
            self.gates.len() - 1
        })
    }

    fn mention(&mut self, name: Cow<'a, str>, offset: usize) -> Context {
        match &*name {
            "1" => ALWAYS,
            "0" => self.share(Gate::Not(ALWAYS)),
            _ => *self.named.entry(name).or_insert_with(|| {
                self.gates.push(Gate::Undefined(offset));
                self.gates.len() - 1
            }),
        }
    }

    fn define(&mut self, name: Cow<'a, str>, gate: Gate, offset: usize) -> Result<Context> {
        let context = self.mention(name.clone(), offset);
        if !matches!(self.gates[context], Gate::Undefined(_)) {
            let cause = format!("the context {} is defined twice", excerpt(&name));
            return Err(Error::syntax(cause).at_offset(offset));
        }
        self.gates[context] = gate;
        Ok(context)
    }

    /// The gates, each after its inputs. The choices and what they depend on come first.
    pub(super) fn order(&self) -> Result<Vec<Context>> {
        let all = 0..self.gates.len();
        let choices = all.clone().filter(|&gate| matches!(self.gates[gate], Gate::Choice { .. }));
        let (mut is_open, mut is_done) = (vec![false; all.len()], vec![false; all.len()]);
        let (mut order, mut path) = (vec![ALWAYS], Vec::new());
        is_done[ALWAYS] = true;
        for start in choices.chain(all) {
            if !is_done[start] {
                path.push(start);
            }
            while let Some(&gate) = path.last() {
                is_open[gate] = true;
                if let Gate::Undefined(offset) = self.gates[gate] {
                    return Err(self.undefined(gate).at_offset(offset));
                }
                match self.gates[gate].inputs().into_iter().find(|&input| !is_done[input]) {
                    Some(input) if is_open[input] => {
                        return Err(Error::syntax("the choices and definitions form a cycle"));
                    }
                    Some(input) => path.push(input),
                    None => {
                        is_done[gate] = true;
                        order.extend(path.pop());
                    }
                }
            }
        }
        Ok(order)
    }

    fn undefined(&self, gate: Context) -> Error {
        let name =
            self.named.iter().find(|(_, known)| **known == gate).map_or("", |(name, _)| name);
        Error::syntax(format!("no choice or definition names the context {}", excerpt(name)))
    }
}
