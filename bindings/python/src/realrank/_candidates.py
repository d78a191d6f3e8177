"""The forms in which callers give candidates, and their conversion to columns."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from importlib import import_module
from itertools import repeat
from operator import countOf
from typing import Any, Protocol


class Derivation(Protocol):
    """PyDelphin's derivation, or anything else that writes itself as UDX."""

    def to_udx(self, indent: Any = ...) -> str: ...


@dataclass(frozen=True, slots=True)
class Candidate:
    """One realisation, reading or translation. Give the parts that the ranker needs."""

    string: str | None = None
    """The sentence. Language models need it."""
    derivation: str | Derivation | None = None
    """A DELPH-IN derivation, in UDF or UDX."""
    xle: str | None = None
    """Or else an XLE term with one reading."""
    features: Mapping[str, float] | None = None
    """Your own numbers, which the model weights by name."""
    base: float | None = None
    """A natural-log score that is added as it is. All of a list have one, or none."""
    name: str | None = None
    """A label, which has no effect on the score."""


CandidateLike = (
    str | Candidate | Derivation | tuple[str | None, str | Derivation | None] | Mapping[str, Any]
)
"""A sentence, a derivation, a pair of the two, or a mapping with `Candidate`'s fields as keys."""

CandidateList = Iterable[CandidateLike] | Mapping[str, Any]
"""Candidates, PyDelphin's response from ACE, or an item of realrank's JSON Lines."""

_FIELDS = ("string", "derivation", "xle", "features", "base")
# PyDelphin says `surface`, or `SENT` when it reads ACE's plain output.
_STRING_KEYS = ("string", "surface", "SENT")


def listed(candidates: CandidateList) -> list[Any]:
    """The candidates in a list of their own, which no other thread can change."""
    if type(candidates) is list:
        return candidates.copy()
    if isinstance(candidates, Mapping):
        if "results" in candidates:
            return _results(candidates)
        if "candidates" in candidates:
            return list(candidates["candidates"])
    elif not isinstance(candidates, str | bytes) and not hasattr(candidates, "to_udx"):
        return list(candidates)
    raise TypeError(f"expected a list of candidates, not one {type(candidates).__name__}")


def _results(response: Any) -> list[Any]:
    results = response.results() if hasattr(response, "results") else response["results"]
    # A parser's readings share the input as their sentence.
    sentence = response.get("surface") or response.get("input")
    return [
        type(result)(result, surface=sentence)
        if "derivation" in result and _string(result) is None
        else result
        for result in results
    ]


def columns(candidates: Sequence[Any]) -> dict[str, Sequence[Any]]:
    """A column for each field that some candidate has.

    The usual lists are converted without a call of a Python function for each candidate.
    """
    if not candidates:
        return {}
    kind = type(candidates[0])
    found: dict[str, Sequence[Any]] | None = None
    if countOf(map(type, candidates), kind) == len(candidates):
        found = _uniform_columns(candidates, kind)
    if found is None:
        rows = map(fields, candidates, range(len(candidates)))
        found = dict(zip(_FIELDS, zip(*rows, strict=True), strict=True))
    for field, column in list(found.items()):
        if column[0] is None and _is_all_none(column):
            del found[field]
    return found


def _uniform_columns(candidates: Sequence[Any], kind: type) -> dict[str, Sequence[Any]] | None:
    if kind is str:
        return {"string": candidates}
    if kind is tuple:
        try:
            strings, derivations = zip(*candidates, strict=True)
        except ValueError:
            return None
        return {"string": strings, "derivation": derivations}
    if kind is Candidate:
        # For slots, comprehensions are faster than attrgetter.
        return {
            "string": [one.string for one in candidates],
            "derivation": [one.derivation for one in candidates],
            "xle": [one.xle for one in candidates],
            "features": [one.features for one in candidates],
            "base": [one.base for one in candidates],
        }
    if kind is dict and (keys := set().union(*candidates)).isdisjoint(_STRING_KEYS[1:]):
        return {key: list(map(dict.get, candidates, repeat(key))) for key in _FIELDS if key in keys}
    return None


def _is_all_none(column: Sequence[Any]) -> bool:
    # Not count(None), which would compare, and a numpy array's answer is no truth value.
    return not [value for value in column if value is not None]


def fields(candidate: Any, index: int) -> tuple[Any, ...]:
    if isinstance(candidate, dict | Mapping):
        get = candidate.get
        return _string(candidate), get("derivation"), get("xle"), get("features"), get("base")
    if isinstance(candidate, Candidate):
        return tuple(getattr(candidate, field) for field in _FIELDS)
    if isinstance(candidate, str):
        return candidate, None, None, None, None
    # PyDelphin's derivations are tuples too.
    if hasattr(candidate, "to_udx"):
        return None, candidate, None, None, None
    if isinstance(candidate, tuple | list) and len(candidate) == 2:
        return candidate[0], candidate[1], None, None, None
    raise TypeError(
        f"candidate {index}: expected a string, a derivation, a (string, derivation) pair, "
        f"a mapping or a Candidate, not {type(candidate).__name__}"
    )


def _string(candidate: Mapping[str, Any]) -> Any:
    for key in _STRING_KEYS:
        if key in candidate:
            return candidate[key]
    return None


def derivation_text(derivation: Any) -> Any:
    """UDX for PyDelphin's forms of a derivation, and anything else as it is."""
    if isinstance(derivation, dict):
        derivation = import_module("delphin.derivation").from_dict(derivation)
    # UDX keeps the lexical types, which UDF and str() drop.
    return derivation.to_udx(indent=None) if hasattr(derivation, "to_udx") else derivation
