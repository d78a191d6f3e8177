"""Estimating an n-gram language model."""

import os
import re
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from ctypes import c_char_p
from typing import Any

from ._candidates import type_name
from ._item_sources import ItemsLike, c_items, take_reading_options
from ._job import Job, OnProgress
from ._keywords import option_values
from ._library import StrPath, c, encode, encode_path
from ._models import InMemory, LanguageModel, reopen

TextLike = Iterable[str] | Iterable[Iterable[str]] | StrPath | Iterable[StrPath]
"""Sentences, each a str or a list of words; or files with a sentence a line, or profiles."""

_FILE_NAME = re.compile(r"\S+\.[a-z][a-z0-9]{0,4}")


def build_lm(
    text: TextLike,
    *,
    order: int | None = None,
    leave_out: ItemsLike | None = None,
    progress: OnProgress | None = None,
    **options: Any,
) -> LanguageModel:
    """Estimates a language model, in memory. Its `save` writes the file that the command would.

    Args:
        text: Sentences, each a str or a list of words; or files with a sentence a line.
        order: The number of words in the longest n-grams; 4 by default.
        leave_out: Items, as for `train`, whose references and gold strings the model must not
            see. Training and evaluation refuse a model that has seen theirs.
        progress: As for `train`.
        options: Any other option of `realrank lm build`, such as `prune=[0, 1]`.
    """
    reading = {} if leave_out is None else take_reading_options(options)
    job = Job({"order": order, "encoding": reading.get("encoding"), **options}, progress)
    job.check("build_lm")
    inputs = c_text(text)
    left_out = None if leave_out is None else c_items(leave_out, reading)
    return unsaved_lm(job, c.realrank_job_build_lm_without, *inputs, left_out)


def unsaved_lm(job: Job, function: Callable[..., int], *inputs: object) -> LanguageModel:
    handle = job.run(function, c.realrank_lm_free, *inputs)
    return reopen(LanguageModel, InMemory("lm", handle, is_unsaved=True))


def c_text(text: TextLike) -> tuple[object, ...]:
    """The lines and the paths, each with its length, as the library takes them."""
    if isinstance(text, Mapping) or hasattr(text, "columns"):
        raise TypeError(f"expected sentences or a path, not a {type_name(text)}")
    given = option_values(text)
    are_files = isinstance(text, str | bytes) or all(map(_names_a_file, given))
    for path in given if are_files else []:
        # Raises Python's own FileNotFoundError, which is what callers expect.
        os.stat(path)
    paths = list(map(encode_path, given)) if are_files else []
    lines = b"" if are_files else b"\n".join(map(line_of, given, range(len(given))))
    return lines, len(lines), (c_char_p * len(paths))(*paths), len(paths)


def _names_a_file(value: object) -> bool:
    """One that is missing too, or a slip in a name would give a model of the names."""
    if isinstance(value, str):
        return bool(_FILE_NAME.fullmatch(value)) or os.path.isfile(value)
    return isinstance(value, os.PathLike)


def line_of(sentence: Any, index: int) -> bytes:
    if isinstance(sentence, str):
        return encode(sentence.replace("\n", " "))
    if isinstance(sentence, Iterable) and not isinstance(sentence, Mapping):
        with suppress(TypeError):
            return line_of(" ".join(sentence), index)
    expected = "expected a str or a list of words"
    raise TypeError(f"sentence {index}: {expected}, not this {type_name(sentence)}")
