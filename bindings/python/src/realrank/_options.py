"""A ranker's options. They go to the library by name, and it alone knows which there are."""

import os
from collections.abc import Iterable, Mapping
from ctypes import c_void_p
from numbers import Integral
from pathlib import Path
from typing import Any, NamedTuple, SupportsFloat

from ._library import Handle, c, call, create, encode_terminated
from ._models import LanguageModel, MappedFile, Model, reopen
from ._origin import Origin, for_pickle

_FILE_OPTIONS = ("model", "lm", "lexicon")
_OPEN_PARTS: dict[str, type[MappedFile]] = {"model": Model, "lm": LanguageModel}


class Options(NamedTuple):
    """All that is needed to make a ranker, or to make it again in another process."""

    texts: list[tuple[str, str]]
    """Each keyword with a value as the command takes it. Paths are absolute."""
    files: list[Origin]
    """Those among `texts` that must not change."""
    parts: list[tuple[type[MappedFile], Origin | None]]
    """What was given already open."""

    def check_picklable(self) -> None:
        for origin in [*self.files, *(origin for _, origin in self.parts)]:
            for_pickle(origin)

    def reopen(self) -> Handle:
        parts = [reopen(kind, for_pickle(origin)) for kind, origin in self.parts]
        for origin in self.files:
            origin.check_unchanged(Origin.of(origin.path))
        return _new_ranker(self.texts, parts)


def open_ranker(single: Mapping[str, Any], repeatable: Mapping[str, Any]) -> tuple[Handle, Options]:
    """Takes options by their keywords. A value of None is left out."""
    pairs = [(keyword, value) for keyword, value in single.items() if value is not None]
    for keyword, given in repeatable.items():
        pairs += [(keyword, value) for value in _values(keyword, given)]
    texts, files, parts = [], [], []
    for keyword, value in pairs:
        if keyword in _OPEN_PARTS and isinstance(value, _OPEN_PARTS[keyword]):
            parts.append(value)
        elif keyword == "model" and _names_the_starter(value):
            texts.append(("starter", "true"))
        elif keyword in _FILE_OPTIONS:
            files.append(Origin.of(_path(keyword, value)))
            texts.append((keyword, str(files[-1].path)))
        else:
            texts.append((keyword, _text(keyword, value)))
    options = Options(texts, files, [(type(part), part._origin) for part in parts])
    return _new_ranker(texts, parts), options


def _names_the_starter(model: object) -> bool:
    # Decided here, so that a pickle means the same in any working directory.
    return isinstance(model, str) and model == "starter" and not os.path.isfile(model)


def _new_ranker(texts: list[tuple[str, str]], parts: list[MappedFile]) -> Handle:
    options = Handle(c.realrank_options_free, c.realrank_options_new())
    for keyword, text in texts:
        name = encode_terminated(keyword.replace("_", "-"))
        call(c.realrank_options_set, options, name, encode_terminated(text))
    model = next((part._live() for part in parts if isinstance(part, Model)), None)
    lms = [part._live() for part in parts if isinstance(part, LanguageModel)]
    pointers = (c_void_p * len(lms))(*(lm.pointer for lm in lms))
    return create(c.realrank_ranker_new, c.realrank_ranker_free, model, pointers, len(lms), options)


def _values(keyword: str, given: Any) -> list[Any]:
    """An option may be given no value, one or several."""
    if given is None:
        return []
    is_scalar = isinstance(given, str | bytes) or getattr(given, "ndim", None) == 0
    if is_scalar or not isinstance(given, Iterable):
        return [given]
    values = list(given)
    if keyword == "lm" and any(isinstance(one, LanguageModel) for one in values):
        # The library would put those that it opens itself first.
        return [one if isinstance(one, LanguageModel) else LanguageModel(one) for one in values]
    return values


def _path(keyword: str, value: object) -> str:
    if not isinstance(value, str | bytes | os.PathLike):
        raise TypeError(f"{keyword}= takes a path, not {type(value).__name__}")
    return os.fsdecode(value)


def _text(keyword: str, value: object) -> str:
    """The value as the command would take it."""
    if isinstance(value, os.PathLike):
        return str(Path(value).absolute())
    if isinstance(value, str):
        return value
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, Integral):
        return str(int(value))
    if isinstance(value, SupportsFloat):
        return repr(float(value))
    raise TypeError(
        f"{keyword}= takes text, a path, a number or a bool, not {type(value).__name__}"
    )
