"""Ranks the sentences that a grammar-based generator produces for one meaning.

For example::

    with realrank.Ranker.starter() as ranker:
        print(ranker.rank(candidates)[0].string)
"""

from . import _library
from ._candidates import Candidate, CandidateLike, Derivation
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
from ._lists import CandidateList
from ._models import LanguageModel, Model
from ._packed import expand_packed_string, expand_packed_xle
from ._ranker import Ranker
from ._results import Contribution, Explanation, Ranked, Ranking
from ._trees import Tree
from ._warnings import (
    EmptyStringWarning,
    IgnoredKeyWarning,
    MendedFileWarning,
    RankerWarning,
    UnknownEntryWarning,
    UnknownFeatureWarning,
    UnknownStructureWarning,
    UnknownWordWarning,
)

__all__ = [
    "ArgumentError",
    "BadFileError",
    "Candidate",
    "CandidateLike",
    "CandidateList",
    "Contribution",
    "Derivation",
    "EmptyStringWarning",
    "Error",
    "Explanation",
    "FileError",
    "IgnoredKeyWarning",
    "InternalError",
    "LanguageModel",
    "LimitError",
    "MendedFileWarning",
    "MismatchError",
    "Model",
    "ParseError",
    "Ranked",
    "Ranker",
    "RankerWarning",
    "Ranking",
    "Tree",
    "UnknownEntryWarning",
    "UnknownFeatureWarning",
    "UnknownStructureWarning",
    "UnknownWordWarning",
    "expand_packed_string",
    "expand_packed_xle",
]

__version__: str = _library.c.realrank_version().decode()
