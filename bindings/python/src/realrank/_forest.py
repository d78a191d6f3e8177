"""Packed forests, and the trees that a search offers."""

import operator
from array import array
from collections.abc import Iterable, Iterator, Mapping
from ctypes import c_size_t, sizeof
from dataclasses import dataclass, field
from numbers import Number
from typing import Any, NamedTuple, NoReturn

from ._abi import CAlternative, CSlot
from ._c_array import WORD
from ._candidates import attributes, field_text, is_empty_cell, type_name
from ._columns import warn_of_slips
from ._errors import ArgumentError
from ._library import Handle, c, create, encode, lent_text
from ._resource import Resource

# Each key of an alternative in JSON Lines, with its field in C.
_TEXTS = {key: key for key in ("rule", "entry", "form", "surface", "initial")}
_TEXTS["type"] = "lexical_type"
_FLAGS = ("no_space_before", "no_space_after")
_KEYS = (*_TEXTS, *_FLAGS, "daughters")

Nodes = Iterable[Iterable[Any]]
"""For each node its alternatives: mappings or objects with the keys that JSON Lines has."""


class Forest(Resource):
    """Many trees in one graph. A tree takes one alternative at each node that it reaches."""

    def __init__(self, nodes: Nodes) -> None:
        """Copies and checks the nodes. Daughters come first, and the root is last."""
        plain = plain_nodes(nodes)
        counts = array(WORD, map(len, plain))
        structs = (CAlternative * sum(counts))()
        alternatives = (alternative for node in plain for alternative in node)
        for struct, alternative in zip(structs, alternatives, strict=True):
            _fill(struct, alternative)
        arguments = counts.buffer_info()[0], len(counts), structs, sizeof(CAlternative)
        self._handle = create(c.realrank_forest_new, c.realrank_forest_free, *arguments)

    @classmethod
    def from_packed_string(cls, packed: str) -> "Forest":
        """The sentences of XLE's `Kim { gave Lee a book | gave a book to Lee }.`"""
        forest, text = cls.__new__(cls), encode(packed)
        constructor = c.realrank_forest_from_packed_string
        forest._handle = create(constructor, c.realrank_forest_free, text, len(text))
        return forest

    @classmethod
    def from_template(cls, template: str, slots: Mapping[str, object] | None = None) -> "Forest":
        """The strings of `{Hello|Hi} {name}!`. A slot is a string or a number, and stays text."""
        forest, text = cls.__new__(cls), encode(template)
        pairs = [(encode(name), encode(value)) for name, value in slot_texts(slots or {}).items()]
        filled = (CSlot(name, len(name), value, len(value)) for name, value in pairs)
        structs = (CSlot * len(pairs))(*filled)
        arguments = text, len(text), structs, len(pairs)
        forest._handle = create(c.realrank_forest_from_template, c.realrank_forest_free, *arguments)
        return forest

    @property
    def tree_count(self) -> float:
        """How many trees it stands for, exactly up to 2**53."""
        count: float = c.realrank_forest_tree_count(self._live())
        return count

    def __reduce__(self) -> NoReturn:
        raise TypeError("cannot pickle a Forest; send its nodes, which a search takes too")


class Subtree(NamedTuple):
    """The choice that a tree makes at one node."""

    id: int
    """The same in every tree of one search, so that you can keep what you know of it."""
    node: int
    alternative: int


@dataclass(frozen=True, slots=True)
class ForestTree:
    """One tree of a forest. It is also a candidate for `Ranker.rank`."""

    score: float
    """From a search, it is that before any neural model."""
    string: str
    derivation: str | None = field(repr=False)
    """In UDX, if the forest's words have entries."""
    subtrees: tuple[Subtree, ...] = field(repr=False)
    """Daughters come before their mother, so the last is the whole tree."""


def as_forest(given: Any) -> Forest | None:
    """None if there are no nodes, as for an input that the generator failed on."""
    if isinstance(given, Forest):
        return given
    if isinstance(given, str):
        return Forest.from_template(given)
    if is_template_item(given):
        return Forest.from_template(given["template"], given.get("slots"))
    nodes = given["forest"] if hasattr(given, "keys") and "forest" in given else given
    return None if isinstance(nodes, list | tuple) and not nodes else Forest(nodes)


def is_template_item(given: Any) -> bool:
    """Beside candidates or a forest, "template" is the user's own key."""
    keys = given.keys() if hasattr(given, "keys") else ()
    return "template" in keys and "candidates" not in keys and "forest" not in keys


def slot_texts(slots: Mapping[str, object]) -> dict[str, str]:
    """A slot whose value is None is not given."""
    for name, value in slots.items():
        if not isinstance(value, str | Number | None):
            raise TypeError(f"slot {name!r}: expected a string or a number, not {type_name(value)}")
    return {name: str(value) for name, value in slots.items() if value is not None}


def trees(search: Handle) -> Iterator[ForestTree]:
    """As a generator, it also keeps two threads from advancing one search at once."""
    while (tree := create(c.realrank_search_next, c.realrank_tree_free, search)).pointer:
        yield forest_tree(tree)


def forest_tree(tree: Handle) -> ForestTree:
    columns = [array(WORD, [0]) * c.realrank_tree_subtree_count(tree) for _ in Subtree._fields]
    c.realrank_tree_subtrees(tree, *(column.buffer_info()[0] for column in columns))
    return ForestTree(
        c.realrank_tree_score(tree),
        lent_text(c.realrank_tree_string, tree) or "",
        lent_text(c.realrank_tree_derivation, tree),
        tuple(map(Subtree, *columns)),
    )


def plain_nodes(nodes: Any) -> list[list[dict[str, Any]]]:
    """The nodes in Python's own types, without the user's own keys."""
    if not _is_a_list(nodes):
        raise TypeError(f"expected a forest's list of nodes, not {type_name(nodes)}")
    plain: list[list[dict[str, Any]]] = []
    for index, node in enumerate(nodes):
        if not _is_a_list(node):
            raise TypeError(f"node {index}: expected a list of alternatives, not {type_name(node)}")
        plain.append([])
        for alternative in node:
            try:
                plain[-1].append(_plain_alternative(alternative))
            except (TypeError, ArgumentError) as error:
                raise type(error)(f"node {index}, alternative {len(plain[-1])}: {error}") from None
    return plain


def _is_a_list(value: object) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, str | bytes | Mapping)


def _plain_alternative(alternative: Any) -> dict[str, Any]:
    if isinstance(alternative, Mapping):
        warn_of_slips(alternative.keys(), _KEYS)
        for key in ("base", "features", "gold"):
            if (value := alternative.get(key)) is not None and not is_empty_cell(value):
                raise ArgumentError(f'only a candidate in a list can have "{key}"')
    elif not (alternative := attributes(given := alternative, _KEYS)):
        raise TypeError(f"expected a mapping for a word or a rule, not {type_name(given)}")
    plain: dict[str, Any] = {}
    for key in _KEYS:
        if (value := alternative.get(key)) is None or is_empty_cell(value):
            continue
        try:
            plain[key] = _plain_value(key, value)
        except TypeError as error:
            raise TypeError(f"{key}: {error}") from None
    return plain


def _plain_value(key: str, value: Any) -> Any:
    if key in _TEXTS:
        return field_text("string", value)
    if key in _FLAGS:
        if value not in (True, False):
            raise TypeError(f"expected True or False, not {value!r:.40}")
        return bool(value)
    daughters = list(map(operator.index, value))
    for daughter in daughters:
        if c_size_t(daughter).value != daughter:
            raise ArgumentError(f"its daughter {daughter} is not the index of an earlier node")
    return daughters


def _fill(struct: CAlternative, alternative: dict[str, Any]) -> None:
    """ctypes keeps what the fields point to for as long as the array of structs."""
    for key, value in alternative.items():
        if key in _TEXTS:
            text = encode(value)
            setattr(struct, _TEXTS[key], text)
            setattr(struct, _TEXTS[key] + "_len", len(text))
        elif key in _FLAGS:
            setattr(struct, key, value)
        else:
            struct.daughters, struct.daughter_count = (c_size_t * len(value))(*value), len(value)
