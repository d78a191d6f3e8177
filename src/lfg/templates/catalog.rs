//! Every property template, with its group and parameters. Counting and import both go by this.

use std::fmt;

use self::Parameter::{
    Attribute, Comparison, Depth, Displaced, Frame, Function, Kind, Label, Lemma, Length, List,
    Numeric, PartOfSpeech, Value, Word,
};
use super::group::LfgGroup::{self, CStructure, Dependencies, FStructure, Order, PhraseOrder};
use crate::base::Symbol;
use crate::features::symbols_of;

/// Starts the name of each property that is not built into XLE.
pub(super) const ADD_PROP: Symbol<'_> = Symbol::constant("ADD-PROP");
/// Marks a feature that is a measure, not a count.
pub(super) const NUMERIC: Symbol<'_> = Symbol::constant("%X");

/// Each range of lengths, with its least number of words.
pub(super) const LENGTHS: [(u32, Symbol<'_>); 8] = [
    (0, Symbol::constant("0")),
    (1, Symbol::constant("1")),
    (2, Symbol::constant("2")),
    (3, Symbol::constant("3")),
    (4, Symbol::constant("4-5")),
    (6, Symbol::constant("6-8")),
    (9, Symbol::constant("9-13")),
    (14, Symbol::constant("14+")),
];

pub(super) const SHORTER: Symbol<'_> = Symbol::constant("shorter");
pub(super) const EQUAL: Symbol<'_> = Symbol::constant("equal");
pub(super) const LONGER: Symbol<'_> = Symbol::constant("longer");

/// What a word after a template's name stands for.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Parameter {
    Attribute,
    /// [`SHORTER`], [`EQUAL`] or [`LONGER`].
    Comparison,
    /// A number of levels of a tree.
    Depth,
    /// An attribute that starts a long-distance path.
    Displaced,
    Frame,
    Function,
    /// A kind of phrase.
    Kind,
    Label,
    Lemma,
    /// One of [`LENGTHS`].
    Length,
    /// The length of a list of attributes, or one of them.
    List,
    /// [`NUMERIC`].
    Numeric,
    PartOfSpeech,
    Value,
    Word,
}

impl Parameter {
    /// What a message calls it.
    fn name(self) -> &'static str {
        match self {
            Attribute => "attribute",
            Comparison => "comparison",
            Depth => "n",
            Displaced => "displaced",
            Frame => "frame",
            Function => "function",
            Kind => "kind",
            Label => "label",
            Lemma => "lemma",
            Length => "length",
            List => "list",
            Numeric => NUMERIC.text,
            PartOfSpeech => "pos",
            Value => "value",
            Word => "word",
        }
    }
}

pub(super) struct PropertyTemplate {
    pub(super) name: Symbol<'static>,
    /// Whether [`ADD_PROP`] comes before the name.
    pub(super) is_added: bool,
    pub(super) group: LfgGroup,
    pub(super) parameters: &'static [Parameter],
    repeats_last: bool,
}

const fn built_in(
    name: &'static str,
    group: LfgGroup,
    parameters: &'static [Parameter],
) -> PropertyTemplate {
    let name = Symbol::constant(name);
    PropertyTemplate { name, is_added: false, group, parameters, repeats_last: false }
}

const fn added(
    name: &'static str,
    group: LfgGroup,
    parameters: &'static [Parameter],
) -> PropertyTemplate {
    PropertyTemplate { is_added: true, ..built_in(name, group, parameters) }
}

/// Declares a constant for each template, and `ALL`.
macro_rules! catalog {
    ($($constant:ident = $template:expr;)*) => {
        $(pub(super) const $constant: &PropertyTemplate = &$template;)*
        const ALL: &[&PropertyTemplate] = &[$($constant),*];
    };
}

catalog! {
    CS_LABEL = built_in("cs_label", CStructure, &[Label]);
    CS_NUM_CHILDREN = built_in("cs_num_children", CStructure, &[Label]);
    CS_ADJACENT_LABEL = built_in("cs_adjacent_label", CStructure, &[Label, Label]);
    CS_SUB_LABEL = built_in("cs_sub_label", CStructure, &[Label, Label]);
    CS_EMBEDDED = built_in("cs_embedded", CStructure, &[Label, Depth]);
    CS_RIGHT_BRANCH = built_in("cs_right_branch", CStructure, &[]);
    CS_CONJ_NONPAR = built_in("cs_conj_nonpar", CStructure, &[Depth]);
    CS_SUB_RULE = built_in("cs_sub_rule", CStructure, &[Label, Label]).repeating_last();

    FS_ATTRS = built_in("fs_attrs", FStructure, &[Attribute]).repeating_last();
    FS_ATTR_VAL = built_in("fs_attr_val", FStructure, &[Attribute, Value]);
    FS_ADJ_ATTRS = built_in("fs_adj_attrs", FStructure, &[Attribute, Attribute]);
    FS_SUB_ATTRS = built_in("fs_sub_attrs", FStructure, &[Attribute, Attribute]);
    FS_AUNT_SUB_ATTRS = built_in("fs_auntsubattrs", FStructure, &[List]).repeating_last();
    LEX_SUBCAT = built_in("lex_subcat", FStructure, &[Lemma, Frame]).repeating_last();
    VERB_ARG = built_in("verb_arg", FStructure, &[Lemma, Function]);

    DISTANCE_TO_ANTECEDENT = built_in("DISTANCE-TO-ANTECEDENT", Order, &[Numeric]);
    PRECEDES = added("PRECEDES", Order, &[Function, Function]);
    PRECEDES_FOR_LEMMA = added("PRECEDES", Order, &[Lemma, Function, Function]);
    VADJUNCT_PRECEDES = added("VADJUNCT_PRECEDES", Order, &[Lemma, Lemma]);
    PATH = added("PATH", Order, &[Displaced, Function]).repeating_last();

    ACTIVE = added("ACTIVE", Dependencies, &[Lemma]);
    PASSIVE = added("PASSIVE", Dependencies, &[Lemma]);
    F2 = added("F2", Dependencies, &[Lemma, PartOfSpeech]);
    MOD1 = added("MOD1", Dependencies, &[Lemma]);
    MOD2 = added("MOD2", Dependencies, &[Lemma, Lemma]);
    DEP11 = added("DEP11", Dependencies, &[PartOfSpeech, Function, PartOfSpeech]);
    DEP12 = added("DEP12", Dependencies, &[PartOfSpeech, Function, PartOfSpeech, Lemma]);
    DEP21 = added("DEP21", Dependencies, &[PartOfSpeech, Lemma, Function, PartOfSpeech]);
    DEP22 = added("DEP22", Dependencies, &[PartOfSpeech, Lemma, Function, PartOfSpeech, Lemma]);

    FIRST_KIND = added("FIRST_KIND", PhraseOrder, &[Function, Kind]);
    FIRST_IN_MAIN = added("FIRST_IN_MAIN", PhraseOrder, &[Function, Kind]);
    FIRST_WORD = added("FIRST_WORD", PhraseOrder, &[Function, Word]);
    FIRST_DIGITS = added("FIRST_DIGITS", PhraseOrder, &[Function, Kind]);
    FIRST_LENGTH = added("FIRST_LENGTH", PhraseOrder, &[Function, Length]);
    FIRST_WITH = added("FIRST_WITH", PhraseOrder, &[Function, Attribute, Value]);
    LAST_LENGTH = added("LAST_LENGTH", PhraseOrder, &[Length]);
    EARLY_KIND = added("EARLY_KIND", PhraseOrder, &[Function, Kind]);
    EARLY_WORD = added("EARLY_WORD", PhraseOrder, &[Function, Word]);
    EARLY_OBJECT = added("EARLY_OBJECT", PhraseOrder, &[Function, Word]);
    EARLY_DIGITS = added("EARLY_DIGITS", PhraseOrder, &[Function, Kind]);
    EARLY_LENGTH = added("EARLY_LENGTH", PhraseOrder, &[Length]);
    BEFORE_KIND = added("BEFORE_KIND", PhraseOrder, &[Function, Kind, Function]);
    BEFORE_WORD = added("BEFORE_WORD", PhraseOrder, &[Function, Word, Function]);
    PRECEDES_KIND = added("PRECEDES_KIND", PhraseOrder, &[Function, Kind, Function, Kind]);
    PRECEDES_LENGTH = added("PRECEDES_LENGTH", PhraseOrder, &[Function, Comparison, Function]);
    NEXT_KIND = added("NEXT_KIND", PhraseOrder, &[Function, Kind, Function, Kind]);
    DISPLACED = added("DISPLACED", PhraseOrder, &[Function, Length]);
}

/// Stands for `isCommon`, `isDef` and the like: its name goes on with a class of the grammar's.
pub(super) const NOUN_PHRASE: &PropertyTemplate = &added("is", Dependencies, &[Function]);

/// The start of a property's name, up to its parameters.
pub(super) struct PropertyHead<'a> {
    pub(super) is_added: bool,
    pub(super) name: &'a str,
}

impl<'a> PropertyHead<'a> {
    pub(super) fn take(symbols: &mut impl Iterator<Item = &'a str>) -> Option<Self> {
        let first = symbols.next()?;
        let is_added = first == ADD_PROP.text;
        Some(Self { is_added, name: if is_added { symbols.next()? } else { first } })
    }

    /// The `Def` of `ADD-PROP isDef`.
    pub(super) fn noun_phrase_class(&self) -> Option<&'a str> {
        if self.is_added { self.name.strip_prefix(NOUN_PHRASE.name.text) } else { None }
    }

    /// The templates of this name. They are in one group, and differ in their parameters.
    pub(super) fn templates(&self) -> impl Iterator<Item = &'static PropertyTemplate> {
        let named = ALL.iter().copied().filter(|template| {
            template.is_added == self.is_added && template.name.text == self.name
        });
        named.chain(self.noun_phrase_class().map(|_| NOUN_PHRASE))
    }
}

/// The group whose templates give the feature `name`.
pub(super) fn group_of(name: &str) -> Option<LfgGroup> {
    let head = PropertyHead::take(&mut symbols_of(name))?;
    head.templates().next().map(|template| template.group)
}

impl PropertyTemplate {
    const fn repeating_last(self) -> Self {
        Self { repeats_last: true, ..self }
    }

    pub(super) fn takes(&self, count: usize) -> bool {
        count == self.parameters.len() || (self.repeats_last && count > self.parameters.len())
    }

    /// What the word at `index` stands for, among as many as the template [takes](Self::takes).
    pub(super) fn parameter(&self, index: usize) -> Parameter {
        self.parameters[index.min(self.parameters.len() - 1)]
    }
}

/// Its parameters, as in `lemma frame...`.
impl fmt::Display for PropertyTemplate {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let names: Vec<_> = self.parameters.iter().map(|parameter| parameter.name()).collect();
        write!(out, "{}{}", names.join(" "), if self.repeats_last { "..." } else { "" })
    }
}
