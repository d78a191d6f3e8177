//! The derivations of one item, as a graph in which a subtree that recurs is stored once.

use std::ops::Range;

use crate::base::{hash_text, mix};

/// A stretch of one of the forest's arrays.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Span {
    pub(crate) start: u32,
    pub(crate) end: u32,
}

impl Span {
    #[inline]
    pub(crate) fn new(start: usize, end: usize) -> Self {
        Self { start: start as u32, end: end as u32 }
    }

    #[inline]
    pub(crate) fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

/// A rule, entry, lexical type or quoted form, spelt as [`super::spelling`] says.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Name {
    pub(crate) hash: u64,
    text: Span,
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct NodeId(pub(crate) u32);

#[derive(Clone, Copy, Debug, bytemuck::NoUninit)]
#[repr(transparent)]
pub(crate) struct WordId(u32);

/// A use of a lexical entry.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Word {
    pub(crate) entry: Name,
    /// The entry itself, where neither the tree nor the lexicon gives a type.
    pub(crate) lexical_type: Name,
    pub(crate) is_typed: bool,
    pub(crate) form: Name,
    /// Default names, unless the reader was asked for them.
    pub(crate) parts: WordParts,
}

/// What realrank's own templates see of a word.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct WordParts {
    /// The preterminal's label.
    pub(crate) tag: Name,
    /// The label up to its first underscore, which by convention is the part of speech.
    pub(crate) class: Name,
    /// The form without punctuation at its ends: `"hut"` for `"(hut),"`.
    pub(crate) bare: Name,
    /// The punctuation at its end: `"),"`.
    pub(crate) punctuation: Name,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Node {
    /// A hash of everything in the subtree that a feature can see.
    pub(crate) identity: u64,
    /// A hash of the rule and its daughters' labels.
    pub(crate) shape: u64,
    /// The rule; for a preterminal, the entry or its type.
    pub(crate) label: Name,
    /// In tokens.
    pub(crate) length: u32,
    /// Levels in the subtree: 1 for a preterminal.
    pub(crate) height: u32,
    daughters: Span,
    words: Span,
}

impl Node {
    #[inline]
    pub(crate) fn is_preterminal(&self) -> bool {
        self.height == 1
    }
}

#[derive(Default)]
pub(crate) struct Forest {
    nodes: Vec<Node>,
    words: Vec<Word>,
    daughters: Vec<NodeId>,
    /// Every derivation's words from left to right, one derivation after another.
    yields: Vec<WordId>,
    text: String,
}

impl Forest {
    pub(crate) fn clear(&mut self) {
        self.nodes.clear();
        self.words.clear();
        self.daughters.clear();
        self.yields.clear();
        self.text.clear();
    }

    /// A rough count of the things stored.
    pub(crate) fn size(&self) -> usize {
        self.nodes.len() + self.yields.len() + self.text.len() / 16
    }

    pub(crate) fn nodes(&self) -> &[Node] {
        &self.nodes
    }

    pub(crate) fn words(&self) -> &[Word] {
        &self.words
    }

    #[inline]
    pub(crate) fn node(&self, id: NodeId) -> &Node {
        &self.nodes[id.0 as usize]
    }

    #[inline]
    pub(crate) fn word(&self, id: WordId) -> &Word {
        &self.words[id.0 as usize]
    }

    #[inline]
    pub(crate) fn daughters(&self, node: &Node) -> &[NodeId] {
        &self.daughters[node.daughters.range()]
    }

    /// The words under a node, of which there is at least one.
    #[inline]
    pub(crate) fn words_under(&self, node: &Node) -> &[WordId] {
        &self.yields[node.words.range()]
    }

    #[inline]
    pub(crate) fn first_word(&self, node: &Node) -> &Word {
        self.word(self.yields[node.words.start as usize])
    }

    #[inline]
    pub(crate) fn last_word(&self, node: &Node) -> &Word {
        self.word(self.yields[node.words.end as usize - 1])
    }

    /// This cannot panic, so it costs nothing where only the hash is used.
    #[inline]
    pub(crate) fn text(&self, name: Name) -> &str {
        self.text.get(name.text.range()).unwrap_or_default()
    }

    /// Stores the name that `spell` appends.
    #[inline]
    pub(crate) fn add_name(&mut self, spell: impl FnOnce(&mut String)) -> Name {
        let start = self.text.len();
        spell(&mut self.text);
        let hash = hash_text(&self.text.as_bytes()[start..]);
        Name { hash, text: Span::new(start, self.text.len()) }
    }

    pub(crate) fn add_parts(&mut self, tag: Name, form: Name) -> WordParts {
        let label = self.text(tag);
        let class = label.split('_').next().filter(|class| !class.is_empty()).unwrap_or(label);
        let class_text = Span { end: tag.text.start + class.len() as u32, ..tag.text };
        let class = Name { hash: hash_text(class.as_bytes()), text: class_text };

        let (start, end) = (form.text.start as usize + 1, form.text.end as usize - 1);
        let is_mark = |character: char| !character.is_alphanumeric();
        let unmarked = self.text[start..end].trim_end_matches(is_mark);
        let word_end = start + unmarked.len();
        let word_start = word_end - unmarked.trim_start_matches(is_mark).len();
        let [bare, punctuation] = [word_start..word_end, word_end..end].map(|part| {
            self.add_name(|text| {
                text.push('"');
                text.extend_from_within(part);
                text.push('"');
            })
        });
        WordParts { tag, class, bare, punctuation }
    }

    /// Where the next word will stand; [`Self::add_rule`] wants this from before its daughters.
    #[inline]
    pub(crate) fn next_position(&self) -> usize {
        self.yields.len()
    }

    pub(crate) fn add_preterminal(&mut self, label: Name, word: Word, length: u32) -> NodeId {
        let position = self.next_position();
        self.yields.push(WordId(self.words.len() as u32));
        self.words.push(word);
        let seen = [word.entry.hash, word.lexical_type.hash, word.form.hash];
        self.push(Node {
            identity: seen.into_iter().fold(length.into(), mix),
            shape: label.hash,
            label,
            length,
            height: 1,
            daughters: Span::default(),
            words: Span::new(position, position + 1),
        })
    }

    /// Without a `length` of its own the node has the sum of its daughters'.
    #[inline]
    pub(crate) fn add_rule(
        &mut self,
        label: Name,
        daughters: &[NodeId],
        first_position: usize,
        length: Option<u32>,
    ) -> NodeId {
        let (mut identity, mut summed, mut height) = (label.hash, 0u32, 0);
        let (start, mut shape) = (self.daughters.len(), label.hash);
        for &id in daughters {
            let daughter = self.node(id);
            identity = mix(identity, daughter.identity);
            shape = mix(shape, daughter.label.hash);
            summed = summed.saturating_add(daughter.length);
            height = height.max(daughter.height);
            self.daughters.push(id);
        }
        let length = length.unwrap_or(summed);
        self.push(Node {
            identity: mix(identity, length.into()),
            shape,
            label,
            length,
            height: height + 1,
            daughters: Span::new(start, self.daughters.len()),
            words: Span::new(first_position, self.next_position()),
        })
    }

    /// Puts a stored subtree at the next position of the derivation being added.
    #[inline]
    pub(crate) fn repeat(&mut self, id: NodeId) {
        self.yields.extend_from_within(self.node(id).words.range());
    }

    #[inline]
    fn push(&mut self, node: Node) -> NodeId {
        self.nodes.push(node);
        NodeId(self.nodes.len() as u32 - 1)
    }
}
