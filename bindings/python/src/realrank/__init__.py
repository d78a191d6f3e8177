"""Ranks the sentences that a grammar-based generator produces for one meaning.

For example::

    with realrank.Ranker.starter() as ranker:
        print(ranker.rank(candidates)[0].string)

    ranker = realrank.train("train.jsonl", lm="english.lm")
    print(realrank.evaluate(ranker, "test.jsonl"))
"""

from . import _library
from ._call import Cancellation
from ._candidates import Candidate, CandidateLike, Derivation
from ._errors import (
    ArgumentError,
    BadFileError,
    CancelledError,
    Error,
    FileError,
    InternalError,
    ItemTypeError,
    LimitError,
    MismatchError,
    ParseError,
    TimedOutError,
)
from ._evaluation import INPUT_ORDER, compare, cross_validate, evaluate
from ._forest import Forest, ForestTree, Subtree
from ._generation import generate_treebank
from ._hub import download
from ._item_sources import ItemsLike
from ._items import Items, label, read_items
from ._job import Progress
from ._lists import CandidateList
from ._lm_building import build_lm
from ._models import LanguageModel, Model
from ._packed import expand_packed_string, expand_packed_xle
from ._ranker import Ranker
from ._results import Contribution, Explanation, Ranked, Ranking
from ._tables import Results, ResultTable
from ._training import train
from ._trees import Tree
from ._warnings import (
    EmptyStringWarning,
    ExperimentWarning,
    IgnoredKeyWarning,
    MendedFileWarning,
    PartOfForestWarning,
    RankerWarning,
    UnknownEntryWarning,
    UnknownFeatureWarning,
    UnknownStructureWarning,
    UnknownWordWarning,
)

__all__ = [
    "ArgumentError",
    "BadFileError",
    "Cancellation",
    "CancelledError",
    "Candidate",
    "CandidateLike",
    "CandidateList",
    "Contribution",
    "Derivation",
    "EmptyStringWarning",
    "Error",
    "ExperimentWarning",
    "Explanation",
    "FileError",
    "Forest",
    "ForestTree",
    "INPUT_ORDER",
    "IgnoredKeyWarning",
    "InternalError",
    "ItemTypeError",
    "Items",
    "ItemsLike",
    "LanguageModel",
    "LimitError",
    "MendedFileWarning",
    "MismatchError",
    "Model",
    "ParseError",
    "PartOfForestWarning",
    "Progress",
    "Ranked",
    "Ranker",
    "RankerWarning",
    "Ranking",
    "ResultTable",
    "Results",
    "Subtree",
    "TimedOutError",
    "Tree",
    "UnknownEntryWarning",
    "UnknownFeatureWarning",
    "UnknownStructureWarning",
    "UnknownWordWarning",
    "build_lm",
    "compare",
    "cross_validate",
    "download",
    "evaluate",
    "expand_packed_string",
    "expand_packed_xle",
    "generate_treebank",
    "label",
    "read_items",
    "train",
]

__version__: str = _library.c.realrank_version().decode()
