"""The forms in which callers give one candidate."""

import dataclasses
from collections.abc import Mapping
from importlib import import_module
from typing import Any, Protocol

from ._errors import NotAPairError


class Derivation(Protocol):
    """PyDelphin's derivation, or anything else that writes itself as UDX."""

    def to_udx(self, indent: Any = ...) -> str: ...


@dataclasses.dataclass(frozen=True, slots=True)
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
    # Any further field is a kind of structure, under the name that the library has for it.


CandidateLike = (
    str | Candidate | Derivation | tuple[str | None, str | Derivation | None] | Mapping[str, Any]
)
"""A sentence, a derivation, a pair of the two, or a mapping with `Candidate`'s fields as keys."""

FIELDS = tuple(field.name for field in dataclasses.fields(Candidate) if field.name != "name")
"""Those that bear on the score."""
STRUCTURE_KINDS = tuple(field for field in FIELDS if field not in ("string", "features", "base"))
PYDELPHIN_STRING_KEYS = ("surface", "SENT")
"""The second is what it says when it reads ACE's plain output."""


def as_mapping(candidate: Any, index: int) -> Mapping[str, Any]:
    """The candidate with `Candidate`'s fields as keys."""
    if isinstance(candidate, dict | Mapping):
        return _renamed_if_from_pydelphin(candidate)
    if isinstance(candidate, Candidate):
        return {field: getattr(candidate, field) for field in FIELDS}
    if isinstance(candidate, str):
        return {"string": candidate}
    # PyDelphin's derivations are tuples too.
    if hasattr(candidate, "to_udx"):
        return {"derivation": candidate}
    if not isinstance(candidate, tuple | list):
        raise TypeError(_wrong_form(index, type_name(candidate)))
    if len(candidate) != 2:
        found = f"a {type_name(candidate)} of {len(candidate)}"
        raise TypeError(f"{_wrong_form(index, found)}; {_REMEDY_FOR_WORDS}")
    string, derivation = candidate
    if isinstance(derivation, str) and derivation.lstrip()[:1] not in ("(", ""):
        error = NotAPairError(
            f"candidate {index}: {derivation[:40]!r} is not a derivation, which begins with '(', "
            f"so this is no (string, derivation) pair; {_REMEDY_FOR_WORDS}"
        )
        error.candidate, error.offset = index, 0
        raise error
    return {"string": string, "derivation": derivation}


_REMEDY_FOR_WORDS = 'join words with " ".join(words), and rank one list of sentences at a time'


def _wrong_form(index: int, found: str) -> str:
    return (
        f"candidate {index}: expected a string, a derivation, a (string, derivation) pair, "
        f"a mapping or a Candidate, not {found}"
    )


def type_name(value: object) -> str:
    """For messages. NaN has a name of its own, since it is how pandas fills an empty cell."""
    is_nan = isinstance(value, float) and value != value
    return "NaN" if is_nan else type(value).__name__


def _renamed_if_from_pydelphin(candidate: Mapping[str, Any]) -> Mapping[str, Any]:
    if "string" in candidate:
        return candidate
    string = string_of(candidate)
    if string is None and not hasattr(candidate, "derivation"):
        return candidate
    renamed = {**candidate, "string": string}
    # A result may hold other views of its derivation, such as a labelled "tree".
    if (derivation := renamed.get("derivation")) is not None:
        renamed.update(dict.fromkeys(STRUCTURE_KINDS), derivation=derivation)
    return renamed


def string_of(candidate: Mapping[str, Any]) -> Any:
    for key in ("string", *PYDELPHIN_STRING_KEYS):
        if key in candidate:
            return candidate[key]
    return None


def derivation_text(derivation: Any) -> Any:
    """UDX for PyDelphin's forms of a derivation, and anything else as it is."""
    if isinstance(derivation, dict):
        derivation = import_module("delphin.derivation").from_dict(derivation)
    # UDX keeps the lexical types, which UDF and str() drop.
    return derivation.to_udx(indent=None) if hasattr(derivation, "to_udx") else derivation
