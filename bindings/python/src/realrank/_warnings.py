"""One warning for each kind that the C library has, and those that have no kind there."""

import inspect
import warnings
from collections.abc import Callable

from ._library import Handle, c, lent_text


class RankerWarning(UserWarning):
    """Something that may be right, but that you should hear. A ranker says each thing once."""


class UnknownFeatureWarning(RankerWarning):
    """The model has no weight for one of your features, which therefore counts for nothing."""

    name: str
    """The feature's name. It is empty after an evaluation, whose message has all such names."""


class UnknownEntryWarning(RankerWarning):
    """The lexicon lacks some lexical entries, which therefore stand for themselves."""


class UnknownWordWarning(RankerWarning):
    """A language model knows too few of the words."""


class UnknownStructureWarning(RankerWarning):
    """The model knows little of the structures."""


class EmptyStringWarning(RankerWarning):
    """Candidates with empty strings were ranked last."""


class MendedFileWarning(RankerWarning):
    """A file had a fault, which was worked round."""


class PartOfForestWarning(RankerWarning):
    """Some of a forest's nodes are in no tree, or a neural model saw only some of its strings."""


class IgnoredKeyWarning(RankerWarning):
    """A candidate has a key that is ignored, and that looks like a slip or belongs to its item."""


class ExperimentWarning(UserWarning):
    """A doubt about the items or options of training, evaluation, labelling or LM building."""


BY_KIND: dict[int, type[UserWarning]] = {
    1: UnknownFeatureWarning,
    2: UnknownEntryWarning,
    3: UnknownWordWarning,
    4: UnknownStructureWarning,
    5: EmptyStringWarning,
    6: MendedFileWarning,
    7: PartOfForestWarning,
    8: ExperimentWarning,
}


def pass_on_warnings(next_warning: Callable[[Handle], int | None], source: Handle) -> None:
    """Those of a ranker or a job."""
    try:
        while address := next_warning(source):
            warn(_converted(Handle(c.realrank_warning_free, address)))
    finally:
        # A warning may be raised as an exception, whose traceback must not keep the source open.
        del source


def _converted(handle: Handle) -> UserWarning:
    category = BY_KIND.get(c.realrank_warning_about(handle), RankerWarning)
    warning = category(c.realrank_warning_message(handle).decode())
    if isinstance(warning, UnknownFeatureWarning):
        warning.name = lent_text(c.realrank_warning_feature, handle) or ""
    return warning


def warn(warning: Warning) -> None:
    """Warns at the line that called into this package."""
    frame, level = inspect.currentframe(), 1
    while frame and frame.f_globals.get("__package__") == __package__:
        frame, level = frame.f_back, level + 1
    warnings.warn(warning, stacklevel=level)
