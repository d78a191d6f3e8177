"""From the forms in which callers give one item, to its line of JSON Lines."""

import json
import math
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from itertools import chain
from numbers import Integral, Real
from operator import countOf
from typing import Any

from ._candidates import (
    FIELDS,
    LABELS,
    STRUCTURE_KINDS,
    as_mapping,
    attributes,
    field_text,
    has_named_fields,
    is_empty_cell,
    number,
    type_name,
)
from ._errors import ArgumentError, Error, ItemTypeError, ParseError
from ._forest import is_template_item, plain_nodes, slot_texts
from ._keywords import option_values
from ._lists import listed

OwnValue = Callable[[Any], Any]
"""What is written for the value of a key that is the user's own."""


def no_own_value(_: object) -> None:
    """The key alone is enough for the library to notice a slip in it."""


def item_json(item: Any, index: int, own_value: OwnValue) -> bytes:
    with in_item(index):
        all_fields = _item_fields(item)
        keys = TEMPLATE_ITEM_KEYS if is_template_item(all_fields) else ITEM_KEYS
        fields = _converted(all_fields, keys, own_value)
        if "candidates" in fields:
            fields["candidates"] = given = listed(fields["candidates"])
            if not _are_plain(given):
                fields["candidates"] = [
                    _candidate(one, at, own_value) for at, one in enumerate(given)
                ]
        return _ENCODER.encode(fields).encode()


def _are_plain(candidates: list[Any]) -> bool:
    """Whether they need no converting, which would take longer than training on them."""
    if countOf(map(type, candidates), dict) < len(candidates):
        return False
    values = chain.from_iterable(map(dict.values, candidates))
    return _PLAIN_FIELDS.issuperset(
        zip(chain.from_iterable(candidates), map(type, values), strict=True)
    )


@contextmanager
def in_item(index: int) -> Iterator[None]:
    """Makes any fault in the values an `Error` with the item's index."""
    try:
        yield
    except UnicodeEncodeError as error:
        around = error.object[max(error.start - 20, 0) : error.end + 20]
        raise _located(ParseError(f"{around!a} has a lone surrogate"), index) from None
    except (TypeError, ValueError, OverflowError) as error:
        raise _located(error, index) from None


def _located(error: Exception, index: int) -> Error:
    usual = ItemTypeError if isinstance(error, TypeError) else ArgumentError
    separator = ", " if str(error).startswith("candidate ") else ": "
    located = (type(error) if isinstance(error, Error) else usual)(
        f"item {index}{separator}{error}"
    )
    located.item, located.candidate = index, getattr(error, "candidate", None)
    return located


def _item_fields(item: Any) -> Mapping[Any, Any]:
    if hasattr(item, "columns"):
        return {"candidates": item}
    # A row of a data frame has keys too, without being a mapping.
    if hasattr(item, "keys"):
        if "results" in item:
            return {key: item[key] for key in ITEM_KEYS if key in item} | {"candidates": item}
        return dict(item)
    if hasattr(item, "candidates") or hasattr(item, "forest"):
        return attributes(item, ITEM_KEYS)
    # What iterating over a data frame's groups gives.
    if isinstance(item, tuple) and len(item) == 2 and hasattr(item[1], "columns"):
        name = item[0][0] if isinstance(item[0], tuple) and len(item[0]) == 1 else item[0]
        return {**of_rows(listed(item[1])), "id": str(name) if isinstance(name, tuple) else name}
    if isinstance(item, str | bytes) or not hasattr(item, "__iter__"):
        raise TypeError(
            f"expected a mapping or an object with candidates, or a list, not {type_name(item)}"
        )
    return {"candidates": item}


def of_rows(rows: list[dict[Any, Any]]) -> dict[Any, Any]:
    """The item whose candidates are these rows of a table. Any of them may have its keys."""
    fields: dict[Any, Any] = {}
    for row in rows:
        for key in ITEM_KEYS.keys() & row.keys():
            if (value := row.pop(key)) is not None:
                fields.setdefault(key, value)
    return fields | {"candidates": rows}


def _candidate(candidate: Any, index: int, own_value: OwnValue) -> dict[str, Any]:
    try:
        return _converted(_candidate_fields(candidate, index), CANDIDATE_KEYS, own_value)
    except (TypeError, ValueError) as error:
        if not str(error).startswith("candidate "):
            error.args = (f"candidate {index}, {error}",)
        error.candidate = index  # type: ignore[union-attr]
        raise


def _candidate_fields(candidate: Any, index: int) -> Mapping[Any, Any]:
    if hasattr(candidate, "keys"):
        return as_mapping(candidate if isinstance(candidate, Mapping) else dict(candidate), index)
    if has_named_fields(candidate):
        return {**as_mapping(candidate, index), **attributes(candidate, LABELS)}
    is_pair = type(candidate) in (tuple, list) and len(candidate) == 2
    if is_pair and isinstance(_scalar(candidate[1]), int):
        return {**as_mapping(candidate[0], index), "gold": candidate[1]}
    return as_mapping(candidate, index)


def _converted(
    fields: Mapping[Any, Any], converters: Mapping[str, Callable[[Any], Any]], own_value: OwnValue
) -> dict[str, Any]:
    converted = {}
    for key, value in fields.items():
        if key not in converters:
            converted[str(key)] = own_value(value)
        # A base score that is NaN is more likely a failed computation than an empty cell.
        elif value is not None and (key == "base" or not is_empty_cell(value)):
            try:
                converted[key] = converters[key](value)
            except (TypeError, ValueError) as error:
                raise (TypeError if isinstance(error, TypeError) else ValueError)(
                    f"{key}: {error}"
                ) from None
    return converted


def _scalar(value: Any) -> Any:
    """Python's own type for a scalar of NumPy's."""
    return value.item() if getattr(value, "ndim", None) == 0 else value


def _plain(value: Any) -> Any:
    if hasattr(value, "tolist"):
        return value.tolist()
    if isinstance(value, Mapping):
        return dict(value)
    raise TypeError(f"a {type_name(value)} cannot be written as JSON")


def _name(value: Any) -> str | int | float:
    if isinstance(value, Integral):
        return int(value)
    return _finite(value) if isinstance(value, Real) else str(value)


def _flag(value: Any) -> bool:
    if _scalar(value) not in (True, False):
        raise TypeError(f"expected True or False, not {value!r:.40}")
    return bool(value)


def _finite(value: Any) -> float:
    if not math.isfinite(converted := number(value)):
        raise ValueError(f"expected a finite number, not {converted}")
    return converted


def _score(value: Any) -> float:
    """The lowest finite number stands for -inf, which JSON lacks."""
    return _finite(max(number(value), -sys.float_info.max))


def _features(value: Any) -> dict[str, float]:
    if not hasattr(value, "items"):
        raise TypeError(f"expected a mapping from names to numbers, not {type_name(value)}")
    # Parquet gives each candidate every name, with None for those that it lacks.
    return {_string(name): _score(one) for name, one in value.items() if one is not None}


def _sentences(value: Any) -> list[str]:
    return [_string(one) for one in option_values(value) if one is not None]


def _text_of(field: str) -> Callable[[Any], str]:
    return lambda value: field_text(field, value)


_string = _text_of("string")
_ENCODER = json.JSONEncoder(ensure_ascii=False, allow_nan=False, default=_plain)
_PLAIN_FIELDS = {("gold", bool), *((key, str) for key in ("string", "name", *STRUCTURE_KINDS))}

ITEM_KEYS: dict[str, Callable[[Any], Any]] = {
    "id": _name,
    "group": _name,
    "context": _sentences,
    "reference": _sentences,
    "references": _sentences,
    "reference_derivation": _text_of("derivation"),
    "references_tokenized": _flag,
    "tokenized": _flag,
    "nbest": _flag,
    "complete": _flag,
    "candidates": lambda candidates: candidates,
    "forest": plain_nodes,
}
TEMPLATE_ITEM_KEYS = {**ITEM_KEYS, "template": _string, "slots": slot_texts}
CANDIDATE_KEYS: dict[str, Callable[[Any], Any]] = {
    **{field: _text_of(field) for field in FIELDS},
    "features": _features,
    "base": _score,
    "name": _name,
    "gold": _flag,
}
