"""Warns of the caller's features that the model lacks, so that a misspelling is noticed."""

import warnings
from collections.abc import Callable, Iterable
from itertools import count

_MOST_WARNINGS = 100


class UnknownFeatureWarning(UserWarning):
    """The model has no weight for one of your features, which therefore counts for nothing."""

    name: str
    """The feature's name."""


class FeatureNames:
    """The names that one ranker has met: at most the model's own and those it warned of.

    It takes no lock, because a forked child could inherit one that is held.
    """

    def __init__(self) -> None:
        self._seen: dict[str, object] = {}
        self._warning_numbers = count(1)
        self._is_silent = False

    def check(self, names: Iterable[str], is_known: Callable[[str], bool]) -> None:
        for name in names:
            if self._is_silent:
                return
            if name not in self._seen:
                known, claim = is_known(name), object()
                # Of several threads that meet a name together, one gets its own claim back.
                if self._seen.setdefault(name, claim) is claim and not known:
                    self._warn(name)

    def _warn(self, name: str) -> None:
        message = f"the model has no weight for the feature {name!r}, so it counts for nothing"
        if next(self._warning_numbers) >= _MOST_WARNINGS:
            self._is_silent = True
            message += "; further unknown names are not reported"
        warning = UnknownFeatureWarning(message)
        warning.name = name
        # The line that called the ranker.
        warnings.warn(warning, stacklevel=5)
