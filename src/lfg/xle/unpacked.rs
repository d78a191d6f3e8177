//! A term with one reading, read part by part so that a known f-structure can be skipped.

use super::cursor::Cursor;
use super::facts::{Constraints, open_fact, read_tree_fact};
use crate::lfg::structure::{Atoms, CStructure, FStructure, TreeFacts};
use crate::{Error, Result};

/// Reads up to the term's first argument.
pub(super) fn open_term(text: &str) -> Result<Cursor<'_>> {
    let mut cursor = Cursor::new(text)?;
    if cursor.peek().is_none() {
        return Err(Error::syntax("there is no XLE term, only white space or comments"));
    }
    if !(cursor.eat("fstructure") && cursor.eat("(")) {
        return Err(cursor.unexpected("an XLE term, which starts with `fstructure(`"));
    }
    Ok(cursor)
}

/// Reads from the end of the term's last argument to its full stop.
///
/// Other text may follow, such as the footer of the web page that the term was copied from.
pub(super) fn close_term(cursor: &mut Cursor<'_>) -> Result<()> {
    cursor.expect(")")?;
    if cursor.peek().is_some() {
        cursor.expect(".")?;
    }
    if cursor.seek("fstructure(") {
        let second =
            Error::syntax("a second XLE term follows the first").at_offset(cursor.offset());
        return Err(second.with_remedy("put each in a file of its own"));
    }
    Ok(())
}

/// Call `open`, then `skip_f_structure` or `read_f_structure`, then `read_c_structure`.
pub(crate) struct UnpackedTerm<'a>(Cursor<'a>);

impl<'a> UnpackedTerm<'a> {
    pub(crate) fn open(text: &'a str) -> Result<Self> {
        let mut cursor = open_term(text)?;
        let _sentence = cursor.skip_term()?;
        let _properties = cursor.then(Cursor::skip_term)?;
        cursor.expect(",")?;
        cursor.list(|cursor| match cursor.clone().atom()? {
            functor if functor == "choice" => refuse_packing(cursor),
            _ => cursor.skip_term().map(drop),
        })?;
        let _equivalences = cursor.then(Cursor::skip_term)?;
        cursor.expect(",")?;
        cursor.peek();
        Ok(Self(cursor))
    }

    /// Passes over the f-structure if it is `known`, a text that [`Self::read_f_structure`] gave.
    pub(crate) fn skip_f_structure(&mut self, known: &str) -> bool {
        !known.is_empty() && self.0.eat(known)
    }

    /// Returns the f-structure's text.
    pub(crate) fn read_f_structure(
        &mut self,
        atoms: &mut Atoms,
        graph: &mut FStructure,
    ) -> Result<&'a str> {
        let start = self.0.offset();
        graph.clear();
        let mut constraints = Constraints { atoms, graph };
        self.read_facts(|cursor| constraints.read(cursor))?;
        graph.finish(atoms);
        Ok(self.0.since(start))
    }

    pub(crate) fn read_c_structure(
        mut self,
        atoms: &mut Atoms,
        facts: &mut TreeFacts,
        tree: &mut CStructure,
    ) -> Result<()> {
        self.0.expect(",")?;
        let start = self.0.offset();
        facts.clear();
        self.read_facts(|cursor| read_tree_fact(cursor, atoms, facts))?;
        close_term(&mut self.0)?;
        tree.build(facts, atoms).map_err(|error| error.at_offset(start))
    }

    fn read_facts(&mut self, mut fact: impl FnMut(&mut Cursor<'_>) -> Result<()>) -> Result<()> {
        self.0.list(|cursor| {
            open_fact(cursor, refuse_packing)?;
            fact(cursor)?;
            cursor.expect(")")
        })
    }
}

fn refuse_packing(cursor: &mut Cursor<'_>) -> Result<()> {
    let offset = cursor.offset();
    cursor.atom()?;
    let remedy = "expand it into its readings first, with `realrank convert` or the library";
    Err(Error::argument("the XLE term is packed").with_remedy(remedy).at_offset(offset))
}

/// Both structures of a term with one reading.
#[derive(Default)]
pub(super) struct Analysis {
    pub(super) atoms: Atoms,
    pub(super) graph: FStructure,
    pub(super) tree: CStructure,
}

impl Analysis {
    pub(super) fn read(text: &str) -> Result<Self> {
        let mut term = UnpackedTerm::open(text)?;
        let Self { mut atoms, mut graph, mut tree } = Self::default();
        term.read_f_structure(&mut atoms, &mut graph)?;
        term.read_c_structure(&mut atoms, &mut TreeFacts::default(), &mut tree)?;
        Ok(Self { atoms, graph, tree })
    }
}
