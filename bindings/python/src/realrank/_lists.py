"""The forms in which callers give a list of candidates."""

import re
from collections.abc import Iterable, Mapping
from typing import Any, Protocol

from ._candidates import FIELDS, CandidateLike, is_empty_cell, string_of, type_name
from ._keywords import option_values
from ._trees import is_tree


class Table(Protocol):
    """A data frame of pandas or Polars, or a table of PyArrow, with a candidate in each row."""

    @property
    def columns(self) -> Any: ...


CandidateList = Iterable[CandidateLike] | Mapping[str, Any] | Table
"""Candidates, a table of them, PyDelphin's response from ACE, or an item of JSON Lines."""

# No sentence begins with a bracket and ends with two, and has a bracketed quotation or opens a
# second bracket after one word.
_STRUCTURE = re.compile(r'\s*\((?=.*\(\s*"|[^\s()]*\s*\().*\)\s*\)\s*', re.DOTALL)
# What pandas.json_normalize makes of {"features": {"transfer": …}}.
_FEATURE_COLUMN = "features."


SETTING_KEYS = ("context", "tokenized")
"""The keys of an item that bear on its scores."""


class ListInContext(list[Any]):
    """Candidates that remember their setting, so that they are explained as they were ranked."""

    def __init__(self, candidates: Iterable[Any], setting: Mapping[str, Any], context: Any) -> None:
        super().__init__(candidates)
        known = {key: value for key, value in setting.items() if not is_empty_cell(value)}
        self.context = _context_text(known.get("context") if context is None else context)
        self.tokenized = bool(known.get("tokenized"))


def listed(candidates: Any) -> list[Any]:
    """The candidates in a list of their own, which no other thread can change."""
    if type(candidates) is list:
        return candidates.copy()
    if _is_one_candidate(candidates):
        raise TypeError(
            f"expected a list of candidates, not one {type(candidates).__name__}; "
            "put a single candidate in a list"
        )
    if hasattr(candidates, "columns"):
        return [with_features_gathered(row) for row in rows(candidates)]
    # A row of a data frame has keys too, without being a mapping.
    if hasattr(candidates, "keys"):
        if "results" in candidates:
            return _results(candidates)
        if "candidates" in candidates:
            return listed(candidates["candidates"])
        for key in {"forest", "template"}.intersection(candidates.keys()):
            raise TypeError(f"the item has a {key}; its best trees come from ranker.best(item)")
        if isinstance(candidates, Mapping) or any(field in candidates for field in FIELDS):
            raise TypeError(
                f"expected a list of candidates, not one {type(candidates).__name__} without the "
                'key "candidates"; give a list that has a string or a mapping for each candidate'
            )
    # The elements of an array are of its library's own types.
    return list(candidates.tolist() if hasattr(candidates, "tolist") else candidates)


def in_context(candidates: Any, context: Any) -> list[Any]:
    """As `listed`, and in a `ListInContext` if anything but they bears on their scores.

    A `context` that is not None overrules that of an item, a table or an earlier ranking.
    """
    given = listed(candidates)
    if type(candidates) is list and context is None:
        return given
    if hasattr(candidates, "columns"):
        setting = {key: _first_cell(given, key) for key in SETTING_KEYS}
    else:
        setting = setting_of(candidates)
    return ListInContext(given, setting, context) if setting or context is not None else given


def setting_of(item: Any) -> dict[str, Any]:
    if isinstance(item, ListInContext):
        return {"context": item.context, "tokenized": item.tokenized}
    return {key: item[key] for key in SETTING_KEYS if hasattr(item, "keys") and key in item}


def _first_cell(table: list[dict[Any, Any]], column: str) -> Any:
    return next((row[column] for row in table if row.get(column) is not None), None)


def _context_text(context: Any) -> str:
    sentences = option_values(context)
    for sentence in sentences:
        if not isinstance(sentence, str):
            raise TypeError(f"context: expected a str or a list of them, not {type_name(sentence)}")
    return " ".join(sentences)


def _is_one_candidate(value: Any) -> bool:
    if isinstance(value, str | bytes | bytearray) or hasattr(value, "to_udx") or is_tree(value):
        return True
    if isinstance(value, tuple) and len(value) == 2 and isinstance(value[1], str):
        return _STRUCTURE.fullmatch(value[1]) is not None
    if isinstance(value, tuple) and len(value) == 2 and is_tree(value[1]):
        return isinstance(value[0], str | None)
    is_iterable = isinstance(value, Iterable) or hasattr(value, "__getitem__")
    return not is_iterable or getattr(value, "ndim", None) == 0


def rows(table: Any) -> Any:
    """A dict for each row, with None in the empty cells."""
    if hasattr(table, "to_dicts"):
        return table.to_dicts()
    if hasattr(table, "to_pylist"):
        return table.to_pylist()
    if hasattr(table, "notna"):
        return table.astype(object).where(table.notna(), None).to_dict("records")
    raise TypeError(f"cannot read the rows of a {type(table).__name__}; give a list of them")


def with_features_gathered(row: dict[Any, Any]) -> dict[Any, Any]:
    features = {
        column.removeprefix(_FEATURE_COLUMN): value
        for column, value in row.items()
        if isinstance(column, str) and column.startswith(_FEATURE_COLUMN) and value is not None
    }
    return row | {"features": {**(row.get("features") or {}), **features}} if features else row


def _results(response: Any) -> list[Any]:
    results = response.results() if hasattr(response, "results") else response["results"]
    # A parser's readings share the input as their sentence.
    sentence = response.get("surface") or response.get("input")
    return [
        type(result)(result, surface=sentence)
        if isinstance(result, dict) and "derivation" in result and string_of(result) is None
        else result
        for result in listed(results)
    ]
