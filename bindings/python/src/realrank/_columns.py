"""Turns a list of candidates into a column for each field.

The usual lists are converted without a call of a Python function for each candidate.
"""

from collections.abc import Sequence, Set
from difflib import get_close_matches
from functools import lru_cache
from itertools import count, repeat
from operator import attrgetter, countOf, itemgetter
from typing import Any

from ._candidates import (
    DERIVATION_NODE,
    FIELDS,
    PYDELPHIN_STRING_KEYS,
    STRUCTURE_KINDS,
    Candidate,
    as_mapping,
)
from ._lists import SETTING_KEYS, ListInContext
from ._warnings import IgnoredKeyWarning, warn

Columns = dict[str, Sequence[Any]]

_FIRST_CHARACTER = itemgetter(0)
_FIELD_GETTERS = {field: attrgetter(field) for field in FIELDS}
_KNOWN_KEYS = frozenset([*FIELDS, "name"])


def columns(candidates: Sequence[Any]) -> Columns:
    """A column for each field that some candidate has."""
    if not candidates:
        return {}
    form = type(candidates[0])
    found = None
    if countOf(map(type, candidates), form) == len(candidates):
        found = _of_one_form(candidates, form)
    if found is None:
        mappings = list(map(as_mapping, candidates, count()))
        keys = _checked(set().union(*mappings), candidates)
        found = {field: [one.get(field) for one in mappings] for field in FIELDS if field in keys}
    return _without_spares(found)


def _without_spares(found: Columns) -> Columns:
    for field, column in list(found.items()):
        if column[0] is None and _is_all_none(column):
            del found[field]
    if "tree" in found:
        _drop_spare_trees(found)
    return found


def _drop_spare_trees(found: Columns) -> None:
    """DELPH-IN's tools give a tree beside each derivation, and the derivation says more."""
    for kind in STRUCTURE_KINDS:
        if kind != "tree" and kind in found:
            pairs = zip(found["tree"], found[kind], strict=True)
            found["tree"] = [tree if other is None else None for tree, other in pairs]
    if _is_all_none(found["tree"]):
        del found["tree"]


def _of_one_form(candidates: Sequence[Any], form: type) -> Columns | None:
    """None if the candidates need a closer look."""
    if form is str:
        return {"string": candidates}
    if form is tuple:
        try:
            strings, derivations = zip(*candidates, strict=True)
            are_bracketed = countOf(map(_FIRST_CHARACTER, derivations), "(") == len(candidates)
            if are_bracketed and all(map(DERIVATION_NODE.search, derivations)):
                return {"string": strings, "derivation": derivations}
        except (LookupError, TypeError, ValueError):
            return None
    if form is Candidate:
        return {field: list(map(get, candidates)) for field, get in _FIELD_GETTERS.items()}
    if form is dict and (keys := set().union(*candidates)).isdisjoint(PYDELPHIN_STRING_KEYS):
        _checked(keys, candidates)
        return {key: list(map(dict.get, candidates, repeat(key))) for key in FIELDS if key in keys}
    return None


def _is_all_none(column: Sequence[Any]) -> bool:
    # Not count(None), which would compare, and a numpy array's answer is no truth value.
    return not [value for value in column if value is not None]


def _checked(keys: set[Any], candidates: Sequence[Any]) -> set[Any]:
    """Users may have keys of their own, but not only those."""
    if keys and keys.isdisjoint(_KNOWN_KEYS):
        found = ", ".join(sorted(map(repr, keys))[:10])
        raise TypeError(
            f"the candidates have none of the keys or columns {', '.join(map(repr, FIELDS))}, "
            f"only {found}; rename them"
        )
    warn_of_slips(keys, FIELDS)
    for key in () if isinstance(candidates, ListInContext) else keys.intersection(SETTING_KEYS):
        warn(IgnoredKeyWarning(f"the key {key!r} of a candidate is ignored; give it to the item"))
    return keys


def warn_of_slips(keys: Set[Any], fields: tuple[str, ...]) -> None:
    for key in keys:
        if key not in fields and (field := _resembled_field(key, fields)) and field not in keys:
            warn(IgnoredKeyWarning(f"the key {key!r} is ignored; is it {field!r}?"))


@lru_cache(maxsize=256)
def _resembled_field(key: object, fields: tuple[str, ...]) -> str | None:
    return next(iter(get_close_matches(str(key).strip().lower(), fields, cutoff=0.85)), None)
