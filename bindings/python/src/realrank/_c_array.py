"""Lays candidates out as the C library reads them.

Each field is filled for a whole list at once. Setting ctypes fields candidate by candidate would
take longer than the ranking.
"""

import ctypes
import sys
from array import array
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import accumulate, chain
from typing import Any, ClassVar, Literal

from ._candidates import columns, derivation_text
from ._library import CCandidate, CFeature, encode

WORD: Literal["I", "Q"] = "Q" if ctypes.sizeof(ctypes.c_size_t) == 8 else "I"
_WORD_SIZE = array(WORD).itemsize
_ZERO = array(WORD, [0])


def _word_slices(struct: type[ctypes.Structure]) -> dict[str, slice]:
    """Where each field lies in an array of the struct, taken as words."""
    step = ctypes.sizeof(struct) // _WORD_SIZE
    offsets = {name: getattr(struct, name).offset for name, *_ in struct._fields_}
    return {name: slice(offset // _WORD_SIZE, None, step) for name, offset in offsets.items()}


class _Structs:
    """An array of C structs, with the memory that they point to."""

    STRUCT: ClassVar[type[ctypes.Structure]]
    SLICES: ClassVar[dict[str, slice]]

    def __init__(self, count: int) -> None:
        self._words = _ZERO * (count * ctypes.sizeof(self.STRUCT) // _WORD_SIZE)
        self._pointees: list[object] = []
        self.address = self._words.buffer_info()[0]

    def put_words(self, field: str, values: list[int]) -> None:
        self._words[self.SLICES[field]] = array(WORD, values)

    def put_64_bits(self, field: str, code: Literal["q", "d"], values: Iterable[Any]) -> None:
        view: Any = memoryview(self._words).cast("B").cast(code)
        first, step = getattr(self.STRUCT, field).offset // 8, ctypes.sizeof(self.STRUCT) // 8
        view[first::step] = array(code, values)

    def put_texts(self, field: str, texts: Sequence[bytes]) -> list[int]:
        """Returns the address of each text."""
        joined, lengths = ctypes.c_char_p(b"".join(texts)), list(map(len, texts))
        self._pointees.append(joined)
        addresses = list(accumulate(lengths, initial=int.from_bytes(joined, sys.byteorder)))
        del addresses[-1]
        self.put_words(field, addresses)
        self.put_words(field + "_len", lengths)
        return addresses


class _FeatureArray(_Structs):
    STRUCT, SLICES = CFeature, _word_slices(CFeature)


class CandidateArray(_Structs):
    """`realrank_candidate[]`. Its address is valid for as long as this object lives."""

    STRUCT, SLICES = CCandidate, _word_slices(CCandidate)
    feature_names: Iterable[str] = ()

    def __init__(self, candidates: Sequence[Any]) -> None:
        super().__init__(len(candidates))
        for field, column in columns(candidates).items():
            if field == "features":
                self._put_features(column)
            elif field == "base":
                self._put_bases(column)
            else:
                self._put_optional_texts(field, column)

    def _put_optional_texts(self, field: str, column: Sequence[Any]) -> None:
        try:
            # Plain strings need no Python code for each candidate.
            self.put_texts(field, list(map(str.encode, column)))
            return
        except (TypeError, UnicodeEncodeError):
            pass
        texts = _converted(field, column, _derivation if field == "derivation" else _text)
        addresses = self.put_texts(field, [text or b"" for text in texts])
        pairs = zip(texts, addresses, strict=True)
        self.put_words(field, [0 if text is None else address for text, address in pairs])

    def _put_bases(self, column: Sequence[Any]) -> None:
        self.put_64_bits("base", "d", [base or 0.0 for base in _converted("base", column, _number)])
        self.put_64_bits("has_base", "q", [base is not None for base in column])

    def _put_features(self, column: Sequence[Any]) -> None:
        lists = [features or [] for features in _converted("features", column, _features)]
        counts = list(map(len, lists))
        if not any(counts):
            return
        names, values = zip(*chain.from_iterable(lists), strict=True)
        structs = _FeatureArray(len(names))
        structs.put_texts("name", names)
        structs.put_64_bits("value", "d", values)
        self._pointees.append(structs)
        sizes = [count * ctypes.sizeof(CFeature) for count in counts[:-1]]
        self.put_words("features", list(accumulate(sizes, initial=structs.address)))
        self.put_words("feature_count", counts)
        self.feature_names = dict.fromkeys(chain.from_iterable(filter(None, column)))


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
