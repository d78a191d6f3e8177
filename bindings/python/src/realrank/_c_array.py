"""Lays candidates out as the C library reads them.

Each field is filled for a whole list at once. Setting ctypes fields candidate by candidate would
take longer than the ranking.
"""

import ctypes
from array import array
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from itertools import accumulate, chain
from typing import Any, Literal

from ._candidates import columns, derivation_text
from ._library import CCandidate, CFeature, encode

_Code = Literal["I", "Q", "q", "d"]
WORD: Literal["I", "Q"] = "Q" if ctypes.sizeof(ctypes.c_size_t) == 8 else "I"


def zeros(code: _Code, count: int) -> "array[Any]":
    return array(code, [0]) * count


def address_of(values: "array[Any]") -> int:
    return values.buffer_info()[0]


class _Structs:
    """An array of C structs, with the memory that they point to."""

    def __init__(self, struct: type[ctypes.Structure], count: int) -> None:
        self._struct, self._size = struct, ctypes.sizeof(struct)
        memory = zeros("Q", count * self._size // 8)
        self._bytes = memoryview(memory).cast("B")
        self._pointees: list[object] = []
        self.address = address_of(memory)

    def put(self, field: str, code: _Code, values: Iterable[Any]) -> None:
        view: Any = self._bytes.cast(code)
        first = getattr(self._struct, field).offset // view.itemsize
        view[first :: self._size // view.itemsize] = array(code, values)

    def put_texts(self, field: str, texts: Sequence[bytes]) -> list[int]:
        """Returns the address of each text."""
        joined, lengths = b"".join(texts), list(map(len, texts))
        self._pointees.append(joined)
        start = ctypes.c_void_p.from_buffer(ctypes.c_char_p(joined)).value
        addresses = list(accumulate(lengths[:-1], initial=start or 0))
        self.put(field, WORD, addresses)
        self.put(f"{field}_len", WORD, lengths)
        return addresses


class CandidateArray(_Structs):
    """`realrank_candidate[]`. Its address is valid for as long as this object lives."""

    def __init__(self, candidates: Sequence[Any]) -> None:
        super().__init__(CCandidate, len(candidates))
        self.feature_names: Iterable[str] = ()
        strings, derivations, terms, features, bases = columns(candidates)
        self._put_optional_texts("string", strings, _text)
        self._put_optional_texts("derivation", derivations, _derivation)
        self._put_optional_texts("xle", terms, _text)
        if _has_any(features):
            self._put_features(_converted("features", features, _features))
            self.feature_names = dict.fromkeys(chain.from_iterable(filter(None, features)))
        if _has_any(bases):
            self.put("base", "d", [base or 0.0 for base in _converted("base", bases, _number)])
            self.put("has_base", "q", [base is not None for base in bases])

    def _put_optional_texts(
        self, field: str, column: Sequence[Any], convert: Callable[[Any], bytes]
    ) -> None:
        if not _has_any(column):
            return
        # Plain strings need no Python code for each candidate.
        with suppress(TypeError, UnicodeEncodeError):
            self.put_texts(field, list(map(str.encode, column)))
            return
        texts = _converted(field, column, convert)
        addresses = self.put_texts(field, [text or b"" for text in texts])
        pairs = zip(texts, addresses, strict=True)
        self.put(field, WORD, [0 if text is None else address for text, address in pairs])

    def _put_features(self, column: Sequence[list[tuple[bytes, float]] | None]) -> None:
        lists = [features or [] for features in column]
        counts = list(map(len, lists))
        if not any(counts):
            return
        names, values = zip(*chain.from_iterable(lists), strict=True)
        structs = _Structs(CFeature, len(names))
        structs.put_texts("name", names)
        structs.put("value", "d", values)
        self._pointees.append(structs)
        sizes = [count * structs._size for count in counts[:-1]]
        self.put("features", WORD, accumulate(sizes, initial=structs.address))
        self.put("feature_count", WORD, counts)


def _has_any(column: Sequence[Any]) -> bool:
    return bool(column) and (column[0] is not None or set(map(type, column)) != {type(None)})


def _converted(field: str, column: Sequence[Any], convert: Callable[[Any], Any]) -> list[Any]:
    """Converts all but None, and says which candidate has a value of the wrong type."""
    values: list[Any] = []
    try:
        for value in column:
            values.append(None if value is None else convert(value))
    except TypeError as error:
        raise TypeError(f"candidate {len(values)}, {field}: {error}") from None
    return values


def _text(value: Any) -> bytes:
    if not isinstance(value, str):
        raise TypeError(f"expected str, not {type(value).__name__}")
    return encode(value)


def _derivation(value: Any) -> bytes:
    return _text(derivation_text(value))


def _number(value: Any) -> float:
    # Unlike float(), this refuses text.
    return ctypes.c_double(value).value


def _features(value: Any) -> list[tuple[bytes, float]]:
    if not isinstance(value, Mapping):
        raise TypeError(f"expected a mapping from names to numbers, not {type(value).__name__}")
    return [(_text(name), _number(number)) for name, number in value.items()]
