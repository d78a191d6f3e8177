//! Single facts of the two structures. Facts of an unknown kind are passed over.

use super::cursor::Cursor;
use crate::Result;
use crate::lfg::structure::{Atoms, FStructure, TreeFacts, Value};

/// Reads `cf(Context,` and calls `context` at the context unless it is `1`.
#[inline]
pub(super) fn open_fact<'a, T>(
    cursor: &mut Cursor<'a>,
    context: impl FnOnce(&mut Cursor<'a>) -> Result<T>,
) -> Result<Option<T>> {
    if cursor.eat("cf(1,") {
        return Ok(None);
    }
    cursor.expect("cf")?;
    cursor.expect("(")?;
    let context = if cursor.eat("1") { None } else { Some(context(cursor)?) };
    cursor.expect(",")?;
    Ok(context)
}

pub(super) fn read_tree_fact(
    cursor: &mut Cursor<'_>,
    atoms: &mut Atoms,
    facts: &mut TreeFacts,
) -> Result<()> {
    let Some(functor) = cursor.functor()? else { return Ok(()) };
    match &*functor {
        "phi" => facts.add_phi(cursor.number()?, cursor.then(variable)?),
        "subtree" => {
            let (id, label) = (cursor.number()?, atoms.intern(&cursor.then(Cursor::atom)?));
            facts.add_subtree(id, label, [cursor.then(daughter)?, cursor.then(daughter)?]);
        }
        "terminal" => {
            facts.add_terminal(cursor.number()?, atoms.intern(&cursor.then(Cursor::atom)?));
            cursor.expect(",")?;
            cursor.list(|cursor| cursor.number().map(|token| facts.add_token(token)))?;
        }
        "surfaceform" => {
            let (token, form) = (cursor.number()?, atoms.intern(&cursor.then(Cursor::atom)?));
            let has_width = cursor.then(Cursor::atom)? != cursor.then(Cursor::atom)?;
            facts.add_surface_form(token, form, has_width);
        }
        _ => return cursor.skip_arguments(),
    }
    cursor.expect(")")
}

#[inline]
fn daughter(cursor: &mut Cursor<'_>) -> Result<Option<u64>> {
    if cursor.eat("-") { Ok(None) } else { cursor.number().map(Some) }
}

#[inline]
fn variable(cursor: &mut Cursor<'_>) -> Result<u64> {
    cursor.expect("var")?;
    cursor.expect("(")?;
    let number = cursor.number()?;
    cursor.expect(")")?;
    Ok(number)
}

/// Adds the facts of an f-structure to a graph.
pub(super) struct Constraints<'a> {
    pub(super) atoms: &'a mut Atoms,
    pub(super) graph: &'a mut FStructure,
}

impl Constraints<'_> {
    pub(super) fn read(&mut self, cursor: &mut Cursor<'_>) -> Result<()> {
        let Some(functor) = cursor.functor()? else { return Ok(()) };
        if !matches!(&*functor, "eq" | "in_set") {
            return cursor.skip_arguments();
        }
        let (left, right) = (self.value(cursor)?, cursor.then(|cursor| self.value(cursor))?);
        match &*functor {
            "eq" => self.graph.add_equality(left, right),
            _ => self.graph.add_member(right, left),
        }
        cursor.expect(")")
    }

    fn value(&mut self, cursor: &mut Cursor<'_>) -> Result<Value> {
        let start = cursor.clone();
        let functor = cursor.atom()?;
        let value = match &*functor {
            "attr" if cursor.eat("(") => {
                let owner = self.simple_value(cursor)?;
                let attribute = self.atoms.intern(&cursor.then(Cursor::atom)?);
                let value = self.graph.add_value(None);
                self.graph.add_attribute(owner, attribute, value);
                value
            }
            "semform" if cursor.eat("(") => self.predicate(cursor)?,
            _ => {
                *cursor = start;
                return self.simple_value(cursor);
            }
        };
        cursor.expect(")")?;
        Ok(value)
    }

    fn predicate(&mut self, cursor: &mut Cursor<'_>) -> Result<Value> {
        let predicate = self.simple_value(cursor)?;
        cursor.then(Cursor::skip_term)?;
        for _thematic_or_not in 0..2 {
            cursor.expect(",")?;
            cursor.list(|cursor| {
                let argument = self.simple_value(cursor)?;
                self.graph.add_argument(predicate, argument);
                Ok(())
            })?;
        }
        Ok(predicate)
    }

    /// A variable or an atom. Anything else, such as a projection, is a value that nothing reaches.
    fn simple_value(&mut self, cursor: &mut Cursor<'_>) -> Result<Value> {
        let name = cursor.atom()?;
        if !cursor.eat("(") {
            return Ok(self.graph.add_value(Some(self.atoms.intern(&name))));
        }
        if name != "var" {
            cursor.skip_arguments()?;
            return Ok(self.graph.add_value(None));
        }
        let number = cursor.number()?;
        cursor.expect(")")?;
        Ok(self.graph.add_variable(number))
    }
}
