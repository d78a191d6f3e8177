"""Ranks the sentences that a grammar-based generator produces for one meaning.

For example::

    with realrank.Ranker("erg.model", lm="english.lm") as ranker:
        print(ranker.rank(candidates)[0].string)
"""

from . import _library
from ._candidates import Candidate, CandidateLike, CandidateList, Derivation
from ._errors import (
    ArgumentError,
    BadFileError,
    Error,
    FileError,
    InternalError,
    LimitError,
    MismatchError,
    ParseError,
)
from ._feature_names import UnknownFeatureWarning
from ._models import LanguageModel, Model
from ._packed import expand_packed_string, expand_packed_xle
from ._ranker import Ranker
from ._results import Contribution, Explanation, Ranked, Ranking

__all__ = [
    "ArgumentError",
    "BadFileError",
    "Candidate",
    "CandidateLike",
    "CandidateList",
    "Contribution",
    "Derivation",
    "Error",
    "Explanation",
    "FileError",
    "InternalError",
    "LanguageModel",
    "LimitError",
    "MismatchError",
    "Model",
    "ParseError",
    "Ranked",
    "Ranker",
    "Ranking",
    "UnknownFeatureWarning",
    "expand_packed_string",
    "expand_packed_xle",
]

__version__: str = _library.c.realrank_version().decode()
