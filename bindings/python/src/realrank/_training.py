"""Training a ranker."""

import os
from collections.abc import Callable, Iterable
from typing import Any

from ._errors import Error
from ._hub import neural_folder
from ._item_sources import ItemsLike, c_items, take_reading_options
from ._job import Job, OnProgress
from ._keywords import option_path, option_values
from ._library import Handle, StrPath, c, call, encode_terminated
from ._lm_building import TextLike, c_text, unsaved_lm
from ._models import InMemory, LanguageModel
from ._options import Options
from ._ranker import LmLike, Ranker


def train(
    items: ItemsLike,
    lm: LmLike | Iterable[LmLike] | None = None,
    *,
    corpus: TextLike | None = None,
    lexicon: StrPath | Iterable[StrPath] | None = None,
    neural: StrPath | None = None,
    dev: ItemsLike | None = None,
    progress: OnProgress | None = None,
    **options: Any,
) -> Ranker:
    """Trains a ranker. Its `save` writes the model file that `realrank train` would.

    Args:
        items: Dicts as in JSON Lines, objects with those attributes, or lists of candidates; a
            data frame; a path or a PyDelphin test suite, or a list of them.
        lm: One language model or several, open or by path.
        corpus: Text, as for `build_lm`, from which a language model is built without the items'
            sentences. The ranker's `save` writes it beside the model: `a.lm` for `a.model`.
        lexicon: One file of lexical types or several, for derivations without `entry@type`.
        neural: A neural model that rescores the best strings, as for `Ranker`.
        dev: Held-out items, which choose the penalty in place of cross-validation.
        progress: Called on this thread with a `Progress`, up to twenty times a second. An
            exception from it stops the work, as Ctrl-C does.
        options: Any other option of the command: `by_entry=True` is `--by-entry`, `with_=` is
            `--with`, and a list sets an option repeatedly.
    """
    given = {"lexicon": lexicon, "corpus": corpus, **options}
    training = Training("train", items, dev, lm, neural, progress, given)
    ranker = Ranker.__new__(Ranker)
    ranker._handle = training.run(c.realrank_ranker_free)
    model = ranker.model
    assert model is not None
    # A model that was trained `without="lm"` has no weight for those that it was given.
    uses_lms = c.realrank_model_lm_count(model._live()) > 0
    parts = [("model", model), *(("lm", one) for one in training.lms if uses_lms)]
    if training.neural:
        parts.append(("neural", training.neural))
    if options.get("threads") is not None:
        parts.append(("threads", options["threads"]))
    ranker._options = Options.of(parts)
    ranker._saves_lm_beside = corpus is not None and uses_lms
    ranker.notes = training.corpus_notes + training.job.notes
    return ranker


class Training:
    """A job with the options and items that training and cross-validation share."""

    def __init__(
        self,
        work: str,
        items: Any,
        dev: Any,
        lm: Any,
        neural: StrPath | None,
        progress: OnProgress | None,
        options: dict[str, Any],
    ) -> None:
        reading, corpus = take_reading_options(options), options.pop("corpus", None)
        dev_reading = reading | {"references": options.pop("dev_references", None), "correct": None}
        if dev is None and dev_reading["references"] is not None:
            raise TypeError("dev_references= needs dev=")
        for path in option_values(options["lexicon"]):
            # Raises Python's own FileNotFoundError, which is what callers expect.
            os.stat(option_path("lexicon", path))
        self.job = Job({**options, "encoding": reading["encoding"]}, progress)
        self.lms = option_values(lm)
        for one in self.lms:
            self._add_lm(one)
        self.neural = None if neural is None else neural_folder(neural, progress)
        if neural is not None:
            self.job.set("neural", self.neural)
            self.job.set("neural_name", options.get("neural_name") or os.fspath(neural))
        self.job.check(work)
        self._function = getattr(c, f"realrank_job_{work}")
        self._items = c_items(items, reading)
        try:
            self._held_out = None if dev is None else c_items(dev, dev_reading)
        except Error as error:
            if error.item is not None:
                error.args = (f"the held-out items, {error}",)
            raise
        self.corpus_notes: tuple[str, ...] = ()
        if corpus is not None:
            inputs = *c_text(corpus), self._items, self._held_out
            self.lms.append(unsaved_lm(self.job, c.realrank_job_build_training_lm, *inputs))
            self._add_lm(self.lms[-1])
            self.corpus_notes = self.job.notes

    def run(self, free: Callable[..., None]) -> Handle:
        return self.job.run(self._function, free, self._items, self._held_out)

    def _add_lm(self, lm: Any) -> None:
        if isinstance(lm, LanguageModel):
            source = lm._source()
            name = source.name if isinstance(source, InMemory) else source.path.name
            call(c.realrank_job_add_lm, self.job.handle, lm._live(), encode_terminated(name))
        else:
            os.stat(path := option_path("lm", lm))
            self.job.set("lm", os.path.abspath(path))
