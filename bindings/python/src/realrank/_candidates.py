"""The forms in which callers give candidates, and their conversion to columns."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from importlib import import_module
from itertools import repeat
from operator import attrgetter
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


def columns(candidates: Sequence[Any]) -> Sequence[Sequence[Any]]:
    """A column for each of the fields. One that no candidate has may be empty.

    The usual lists are converted without running Python code for each candidate.
    """
    kinds = set(map(type, candidates))
    if kinds <= {str}:
        return candidates, (), (), (), ()
    if kinds == {tuple} and set(map(len, candidates)) == {2}:
        return *zip(*candidates, strict=True), (), (), ()
    if kinds == {Candidate}:
        return [list(map(attrgetter(field), candidates)) for field in _FIELDS]
    if kinds == {dict} and (keys := set().union(*candidates)).isdisjoint(_STRING_KEYS[1:]):
        return [
            list(map(dict.get, candidates, repeat(key))) if key in keys else () for key in _FIELDS
        ]
    return list(zip(*map(fields, candidates, range(len(candidates))), strict=True))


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
