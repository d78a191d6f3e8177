//! The kinds of analysis that a candidate may have, and their text.

/// A kind of analysis.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum StructureKind {
    /// A DELPH-IN derivation.
    Derivation,
    /// XLE's c- and f-structure.
    Xle,
    /// A bracketed tree, as the Penn Treebank and NLTK write them.
    Tree,
}

impl StructureKind {
    /// Every kind.
    pub const ALL: &[Self] = &[Self::Derivation, Self::Xle, Self::Tree];

    /// What JSON Lines, the C ABI and the bindings call it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Derivation => "derivation",
            Self::Xle => "xle",
            Self::Tree => "tree",
        }
    }

    /// The kind with this [`name`](Self::name).
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|kind| kind.name() == name)
    }

    /// What a message calls one.
    pub(crate) fn noun(self) -> &'static str {
        match self {
            Self::Derivation => "a derivation",
            Self::Xle => "an XLE structure",
            Self::Tree => "a bracketed tree",
        }
    }
}

/// The text of a candidate's analysis.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Structure<'a> {
    /// A DELPH-IN derivation, in UDF or UDX.
    Derivation(&'a str),
    /// The same, as bytes that are checked for UTF-8 as they are read. That is faster, because
    /// most of a list's text repeats an earlier candidate's.
    DerivationBytes(&'a [u8]),
    /// An XLE Prolog term, `fstructure(…).`, with one reading.
    Xle(&'a str),
    /// A bracketed tree: `(S (NP (NN Dogs)) (VP (VB bark)))`. Its words stand for a missing string.
    Tree(&'a str),
}

impl<'a> Structure<'a> {
    /// The structure of this kind that `text` spells.
    pub fn new(kind: StructureKind, text: &'a str) -> Self {
        match kind {
            StructureKind::Derivation => Self::Derivation(text),
            StructureKind::Xle => Self::Xle(text),
            StructureKind::Tree => Self::Tree(text),
        }
    }

    /// Its kind.
    #[inline]
    pub fn kind(self) -> StructureKind {
        match self {
            Self::Derivation(_) | Self::DerivationBytes(_) => StructureKind::Derivation,
            Self::Xle(_) => StructureKind::Xle,
            Self::Tree(_) => StructureKind::Tree,
        }
    }

    #[inline]
    pub(crate) fn bytes(self) -> &'a [u8] {
        match self {
            Self::Derivation(text) | Self::Xle(text) | Self::Tree(text) => text.as_bytes(),
            Self::DerivationBytes(bytes) => bytes,
        }
    }
}

/// A node of a derivation, a c-structure or a bracketed tree. A tree is a list of them in pre-order.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TreeNode {
    /// The number of nodes above it.
    pub depth: usize,
    /// A rule, a lexical entry or a category.
    pub label: String,
    /// The word under it, if it is a preterminal.
    pub word: Option<String>,
}
