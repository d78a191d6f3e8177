"""Bracketed trees: NLTK's as the text that the library reads, and the words of such a text."""

import re
from collections.abc import Iterator
from typing import Any, Protocol

from ._library import c, encode, written_text

_BRACKET_NAMES = {"(": "-LRB-", ")": "-RRB-", "[": "-LSB-"}
_ESCAPES = str.maketrans({"(": r"\(", ")": r"\)"})
# Unicode's white space is Python's but for four control characters.
_UNSPACED = re.compile(r"[\S\x1c-\x1f]+")
_SQUARE_BRACKET = re.compile(r"[\[\]]")
_NO_LABEL = "_"


class Tree(Protocol):
    """An `nltk.Tree`, or one of its subclasses."""

    def label(self) -> Any: ...
    def leaves(self) -> Any: ...
    def __iter__(self) -> Iterator[Any]: ...


def is_tree(value: object) -> bool:
    return isinstance(value, list) and hasattr(value, "label") and hasattr(value, "leaves")


def tree_text(tree: Any) -> Any:
    """Brackets for an NLTK tree, and anything else as it is.

    NLTK's own printing recurses, and cannot be read back if a label has a space or a bracket.
    """
    if not is_tree(tree):
        return tree
    parts = [_opening(tree)]
    # The daughters to come of each open node, by its identity, innermost last.
    open_nodes = {id(tree): iter(tree)}
    while open_nodes:
        for daughter in next(reversed(open_nodes.values())):
            if not is_tree(daughter):
                parts.append(_leaf(daughter))
                continue
            if id(daughter) in open_nodes:
                raise TypeError("the tree contains itself")
            parts.append(_opening(daughter))
            open_nodes[id(daughter)] = iter(daughter)
            break
        else:
            open_nodes.popitem()
            parts.append(")")
    # With a space before each bracket, a final backslash escapes nothing.
    return " ".join(parts)


def _opening(node: Any) -> str:
    # The Penn Treebank's outermost brackets have no label. Before a word, that would be misread.
    if node.label() == "" and len(node) > 0 and is_tree(node[0]):
        return "("
    return "(" + _label(node.label())


def _label(label: object) -> str:
    # As NLTK prints it: str() would spread a feature structure over several lines.
    text = "_".join(_UNSPACED.findall(label if isinstance(label, str) else repr(label)))
    start = text.find("[")
    if start <= 0:
        return text.translate(_ESCAPES) or _NO_LABEL
    end = _end_of_features(text, start)
    if end is None:
        return text.replace("[", _BRACKET_NAMES["["]).translate(_ESCAPES)
    return text[:start].translate(_ESCAPES) + text[start:end] + text[end:].translate(_ESCAPES)


def _leaf(leaf: object) -> str:
    # A chunk tree's leaves are words with their tags.
    if isinstance(leaf, tuple) and len(leaf) >= 2:
        return f"({_label(leaf[1])} {_word(leaf[0])} )"
    return _word(leaf)


def _word(word: object) -> str:
    text = word if isinstance(word, str) else repr(word)
    return _BRACKET_NAMES[text] if text in ("(", ")") else text.translate(_ESCAPES)


def _end_of_features(text: str, start: int) -> int | None:
    """The place after the `]` that closes the `[` at `start`."""
    depth = 0
    for bracket in _SQUARE_BRACKET.finditer(text, start):
        depth += 1 if bracket[0] == "[" else -1
        if depth == 0:
            return bracket.end()
    return None


def words_of(tree: Any) -> str:
    """The string that stands for a missing one, spelt as in print."""
    text = encode(tree_text(tree))
    return written_text(c.realrank_text_from_tree, text, len(text))
