"""A ranker's options. They go to the library by name, and it alone knows which there are."""

import os
from collections.abc import Iterable, Mapping
from ctypes import c_void_p
from pathlib import Path
from typing import Any, NamedTuple

from ._keywords import option_name, option_path, option_text, option_values
from ._library import Handle, c, call, create, encode_terminated
from ._models import InMemory, LanguageModel, MappedFile, Model, reopen
from ._origin import Origin

_FILE_OPTIONS = ("model", "lm", "lexicon")
_SCORING_OPTIONS = (
    "per_word",
    "tokenized",
    "neural_weight",
    "neural_best",
    "neural_margin",
    "consensus_weight",
    "base_weight",
)
_OPEN_PARTS: dict[str, type[MappedFile]] = {"model": Model, "lm": LanguageModel}


class Options(NamedTuple):
    """All that is needed to make a ranker, or to make it again in another process."""

    texts: list[tuple[str, str]]
    """Each keyword with a value as the command takes it. Paths are absolute."""
    files: list[Origin]
    """Those among `texts` that must not change."""
    parts: list[tuple[type[MappedFile], Origin | InMemory]]
    """What was given already open."""

    @classmethod
    def of(cls, pairs: Iterable[tuple[str, Any]]) -> "Options":
        """Takes each keyword with one value."""
        options = cls([], [], [])
        for keyword, value in pairs:
            if _is_open_part(keyword, value):
                options.parts.append((type(value), value._source()))
            elif keyword == "model" and _names_the_starter(value):
                options.texts.append(("starter", "true"))
            elif keyword in _FILE_OPTIONS:
                options.files.append(Origin.of(option_path(keyword, value)))
                options.texts.append((keyword, str(options.files[-1].path)))
            else:
                options.texts.append((keyword, option_text(keyword, value)))
        return options

    def has_neural_model(self) -> bool:
        return "neural" in dict(self.texts)

    def beyond_the_model(self) -> list[str]:
        """The keywords that change scores, and that reopening a model would not ask for."""
        return [it for it, text in self.texts if it in _SCORING_OPTIONS and text != "false"]

    def lms_in_memory(self) -> list[InMemory]:
        sources = [source for kind, source in self.parts if issubclass(kind, LanguageModel)]
        return [source for source in sources if isinstance(source, InMemory)]

    def lm_paths(self) -> list[Path]:
        """The files that the language models were read from, or last saved to."""
        sources = [source for kind, source in self.parts if issubclass(kind, LanguageModel)]
        paths = [it.saved_at if isinstance(it, InMemory) else it.path for it in sources]
        paths += [Path(text) for keyword, text in self.texts if keyword == "lm"]
        return [path for path in paths if path is not None]

    def check_picklable(self) -> None:
        for origin in [*self.files, *(source for _, source in self.parts)]:
            if isinstance(origin, Origin):
                origin.check_picklable()

    def reopen(self) -> Handle:
        parts = [reopen(kind, source) for kind, source in self.parts]
        for origin in self.files:
            origin.check_unchanged(Origin.of(origin.path))
        return _new_ranker(self.texts, parts)


def open_ranker(single: Mapping[str, Any], repeatable: Mapping[str, Any]) -> tuple[Handle, Options]:
    """Takes options by their keywords. A value of None is left out."""
    pairs = [(keyword, value) for keyword, value in single.items() if value is not None]
    for keyword, given in repeatable.items():
        values = option_values(given)
        if keyword == "lm" and any(isinstance(one, LanguageModel) for one in values):
            # The library would put those that it opens itself first.
            values = [it if isinstance(it, LanguageModel) else LanguageModel(it) for it in values]
        pairs += [(keyword, value) for value in values]
    options = Options.of(pairs)
    parts = [value for keyword, value in pairs if _is_open_part(keyword, value)]
    return _new_ranker(options.texts, parts), options


def _is_open_part(keyword: str, value: object) -> bool:
    return keyword in _OPEN_PARTS and isinstance(value, _OPEN_PARTS[keyword])


def _names_the_starter(model: object) -> bool:
    # Decided here, so that a pickle means the same in any working directory.
    return isinstance(model, str) and model == "starter" and not os.path.isfile(model)


def _new_ranker(texts: list[tuple[str, str]], parts: list[MappedFile]) -> Handle:
    options = Handle(c.realrank_options_free, c.realrank_options_new())
    for keyword, text in texts:
        call(c.realrank_options_set, options, option_name(keyword), encode_terminated(text))
    model = next((part._live() for part in parts if isinstance(part, Model)), None)
    lms = [part._live() for part in parts if isinstance(part, LanguageModel)]
    pointers = (c_void_p * len(lms))(*(lm.pointer for lm in lms))
    return create(c.realrank_ranker_new, c.realrank_ranker_free, model, pointers, len(lms), options)
