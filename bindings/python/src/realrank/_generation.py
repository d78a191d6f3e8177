"""Making a generation treebank with ACE."""

import os
import tempfile
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from ._items import Items, read_items
from ._job import Job, OnProgress
from ._library import StrPath, c, encode_path
from ._lm_building import line_of


def generate_treebank(
    sentences: Iterable[str] | StrPath,
    grammar: StrPath,
    *,
    output: StrPath | None = None,
    progress: OnProgress | None = None,
    **options: Any,
) -> Items:
    """Has ACE parse each sentence and generate from its meaning, and marks the original as gold.

    The items' `notes` say how many sentences parsed, generated, came back and hit a limit.

    Args:
        sentences: The sentences, or the path of a file with one a line or of a profile.
        grammar: The grammar, as `ace -G` has compiled it.
        output: A file to write the items to. With it, the same call goes on after an interruption.
        progress: As for `train`.
        options: Any other option of `realrank treebank generate`, such as `ace="/opt/ace"`.
    """
    # Raises Python's own FileNotFoundError, which is what callers expect.
    os.stat(grammar)
    job = Job({"grammar": grammar, **options}, progress)
    job.check("generate")
    with tempfile.TemporaryDirectory(prefix="realrank-") as folder:
        if isinstance(sentences, str | os.PathLike):
            os.stat(source := Path(sentences))
        else:
            if options.get("encoding") is not None:
                raise TypeError("encoding= is for sentences in a file")
            lines = (line_of(sentence, index) for index, sentence in enumerate(sentences))
            (source := Path(folder, "sentences.txt")).write_bytes(b"\n".join(lines))
        target = Path(folder, "items.jsonl") if output is None else Path(output).absolute()
        paths = encode_path(source), encode_path(target)
        job.run(c.realrank_job_generate, c.realrank_items_free, *paths)
        items = read_items(target, format="jsonl")
    items.notes = job.notes
    return items
