"""realrank.h in ctypes, which releases the interpreter lock for each call."""

import ctypes
import os
import sys
from collections.abc import Callable
from ctypes import byref, c_char_p, c_double, c_int32, c_int64, c_size_t, c_void_p
from pathlib import Path
from typing import Any

from ._errors import BY_STATUS, Error

StrPath = str | os.PathLike[str]


class CFeature(ctypes.Structure):
    _fields_ = [("name", c_void_p), ("name_len", c_size_t), ("value", c_double)]


class CCandidate(ctypes.Structure):
    _fields_ = [
        ("string", c_void_p),
        ("string_len", c_size_t),
        ("derivation", c_void_p),
        ("derivation_len", c_size_t),
        ("xle", c_void_p),
        ("xle_len", c_size_t),
        ("features", c_void_p),
        ("feature_count", c_size_t),
        ("base", c_double),
        ("has_base", c_int64),
        ("structure_kind", c_void_p),
        ("structure", c_void_p),
        ("structure_len", c_size_t),
    ]


CANDIDATE_SIZE = ctypes.sizeof(CCandidate)

_TEXT = [c_char_p, c_size_t]
_CANDIDATES = [c_void_p, c_size_t, c_size_t]

# These return a status, and take an error pointer after the parameters listed.
FALLIBLE: dict[str, list[Any]] = {
    "list_candidates": [c_void_p, c_void_p, c_size_t],
    "list_from_packed_string": [*_TEXT, c_void_p],
    "list_from_packed_xle": [*_TEXT, c_void_p],
    "lm_from_bytes": [*_TEXT, c_void_p],
    "lm_log10_prob": [c_void_p, *_TEXT, c_void_p],
    "lm_open": [c_char_p, c_void_p],
    "lm_verify": [c_void_p],
    "model_from_bytes": [*_TEXT, c_void_p],
    "model_open": [c_char_p, c_void_p],
    "model_verify": [c_void_p],
    "model_weight": [c_void_p, *_TEXT, c_void_p, c_void_p],
    "options_set": [c_void_p, c_char_p, c_char_p],
    "ranker_explain": [c_void_p, *_CANDIDATES, c_size_t, c_void_p],
    "ranker_explain_difference": [c_void_p, *_CANDIDATES, c_size_t, c_size_t, c_void_p],
    "ranker_new": [c_void_p, c_void_p, c_size_t, c_void_p, c_void_p],
    "ranker_rank": [c_void_p, *_CANDIDATES, c_void_p, c_void_p, c_void_p],
    "ranker_score": [c_void_p, c_void_p, c_size_t, c_void_p],
}

# The result, then the parameters.
SIGNATURES: dict[str, list[Any]] = {
    "error_candidate": [c_int64, c_void_p],
    "error_free": [None, c_void_p],
    "error_message": [c_char_p, c_void_p],
    "error_offset": [c_int64, c_void_p],
    "error_spell_options_like": [None, c_void_p, c_char_p],
    "explanation_count": [c_size_t, c_void_p],
    "explanation_feature": [c_void_p, c_void_p, c_size_t, c_void_p, c_void_p, c_void_p, c_void_p],
    "explanation_free": [None, c_void_p],
    "explanation_score": [c_double, c_void_p],
    "list_choices": [c_void_p, c_void_p, c_size_t, c_void_p],
    "list_count": [c_size_t, c_void_p],
    "list_free": [None, c_void_p],
    "list_string": [c_void_p, c_void_p, c_size_t, c_void_p],
    "lm_free": [None, c_void_p],
    "model_free": [None, c_void_p],
    "options_free": [None, c_void_p],
    "options_new": [c_void_p],
    "ranker_free": [None, c_void_p],
    "ranker_knows_feature": [c_int32, c_void_p, *_TEXT],
    "ranker_next_warning": [c_void_p, c_void_p],
    "version": [c_char_p],
    "warning_about": [c_int32, c_void_p],
    "warning_feature": [c_void_p, c_void_p, c_void_p],
    "warning_free": [None, c_void_p],
    "warning_message": [c_char_p, c_void_p],
    **{name: [c_int32, *parameters, c_void_p] for name, parameters in FALLIBLE.items()},
}


def _load() -> ctypes.CDLL:
    names = {"darwin": "librealrank.dylib", "win32": "realrank.dll"}
    bundled = Path(__file__).with_name(names.get(sys.platform, "librealrank.so"))
    try:
        library = ctypes.CDLL(os.environ.get("REALRANK_LIBRARY") or str(bundled))
    except OSError as error:
        remedy = "install realrank with pip, or name the library's file in REALRANK_LIBRARY"
        raise ImportError(f"{error}; {remedy}") from error
    for name, (result, *parameters) in SIGNATURES.items():
        function = getattr(library, f"realrank_{name}")
        function.restype, function.argtypes = result, parameters
    return library


c = _load()


class Handle:
    """Owns a C object, and frees it with the last reference.

    A call holds a reference to each handle that it is given. Closing only drops another one, so it
    needs no lock and cannot free what some thread is using.
    """

    def __init__(self, free: Callable[[c_void_p], None], address: int | None = None) -> None:
        self._as_parameter_ = c_void_p(address)
        self._free = free

    def __del__(self) -> None:
        self._free(self._as_parameter_)

    @property
    def pointer(self) -> c_void_p:
        return self._as_parameter_


def call(function: Callable[..., int], *arguments: object) -> None:
    """Calls a function that can fail, and raises its error."""
    error = c_void_p()
    status = function(*arguments, byref(error))
    if status:
        # A traceback that someone keeps must not keep the handles open.
        del arguments
        raise exception(status, error)


def create(function: Callable[..., int], free: Callable[..., None], *arguments: object) -> Handle:
    """Calls a constructor."""
    handle = Handle(free)
    call(function, *arguments, byref(handle.pointer))
    return handle


def exception(status: int, pointer: c_void_p) -> Error:
    """Converts a failed call's error, and frees it."""
    error = Handle(c.realrank_error_free, pointer.value)
    c.realrank_error_spell_options_like(error, b"option_name=")
    converted = BY_STATUS.get(status, Error)(c.realrank_error_message(error).decode())
    candidate, offset = c.realrank_error_candidate(error), c.realrank_error_offset(error)
    converted.candidate = candidate if candidate >= 0 else None
    converted.offset = offset if offset >= 0 else None
    return converted


def encode(text: str) -> bytes:
    """UTF-8. A lone surrogate is left for the library to refuse, which names its place."""
    return str.encode(text, "utf-8", "surrogatepass")


def decode(address: int, length: int) -> str:
    return ctypes.string_at(address, length).decode()


def encode_terminated(text: StrPath) -> bytes:
    """A path or an option, which C reads up to the first null byte."""
    encoded = os.fsencode(text)
    if b"\0" in encoded:
        raise ValueError(f"{text!r} has a null byte")
    return encoded
