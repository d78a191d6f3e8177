"""The ranker."""

import operator
from array import array
from collections.abc import Callable, Iterable
from ctypes import byref, c_double, c_size_t, c_void_p
from pathlib import Path
from typing import Any

from ._c_array import WORD, CandidateArray
from ._candidates import CandidateLike
from ._library import CANDIDATE_SIZE, Handle, StrPath, c, decode, encode, exception
from ._lists import CandidateList, listed
from ._models import LanguageModel, Model
from ._options import Options, open_ranker
from ._resource import Resource
from ._results import Contribution, Explanation, Ranking
from ._warnings import BY_KIND, RankerWarning, UnknownFeatureWarning, warn

_LmLike = LanguageModel | StrPath
_DOUBLE, _INDEX = array("d", [0]), array(WORD, [0])


class Ranker(Resource):
    """Scores candidates with a model, language models or both.

    Any number of threads may use one at once. It pickles as its paths and options, so that worker
    processes map the same files and share their memory.
    """

    def __init__(
        self,
        model: Model | StrPath | None = None,
        lm: _LmLike | Iterable[_LmLike] | None = None,
        *,
        lexicon: StrPath | Iterable[StrPath] | None = None,
        encoding: str | None = None,
        lm_weight: float | None = None,
        tokenized: bool = False,
        per_word: bool = False,
        neural: StrPath | None = None,
        neural_weight: float | None = None,
        neural_best: int | None = None,
        **options: Any,
    ) -> None:
        """Opens the parts that are given as paths. Closing the others does not affect the ranker.

        Args:
            model: The log-linear model: realrank's own file, a .mem file or a list of weights.
                "starter" names the built-in one, unless a file has that name.
            lm: One language model or several: realrank's own files or ARPA files. All that the
                model was trained with must be there.
            lexicon: One file or several with the lexical types for a .mem file or a list of
                weights: a table, TDL files or a grammar's top file.
            encoding: The encoding of such a model and its lexicon, such as "latin1".
            lm_weight: The weight of ln P from each language model that the model was not trained
                with. Such a language model needs it; without a model it is 1.
            tokenized: Split strings at white space only, not as each language model's file says.
            per_word: Divide each score by the number of words and punctuation marks, for
                candidates that differ in content.
            neural: The folder of a Llama-style model, which rescores the best strings.
            neural_weight: The weight of its ln P, in place of the trained weight or 1.
            neural_best: How many distinct strings it sees, in place of the trained number.
                Untrained, it is 12 with a model and all without one.
            options: Any other option that the library has: `some_option=` is the command's
                `--some-option`. A list sets it repeatedly, and None leaves it alone.
        """
        single = {
            "model": model,
            "encoding": encoding,
            "lm_weight": lm_weight,
            "tokenized": bool(tokenized),
            "per_word": bool(per_word),
            "neural": None if neural is None else Path(neural),
            "neural_weight": neural_weight,
            "neural_best": neural_best,
        }
        self._handle, self._options = open_ranker(single, {"lm": lm, "lexicon": lexicon, **options})
        _pass_on_warnings(self._handle)

    @classmethod
    def starter(
        cls,
        *,
        lm: _LmLike | Iterable[_LmLike] | None = None,
        lm_weight: float | None = None,
        tokenized: bool = False,
        per_word: bool = False,
        neural: StrPath | None = None,
        neural_weight: float | None = None,
        neural_best: int | None = None,
        **options: Any,
    ) -> "Ranker":
        """The built-in ranker for English, which needs no files. The options are `Ranker`'s.

        It ranks a list by its derivations if they are the English Resource Grammar's, and any
        other list by its strings.
        """
        return cls(
            None,
            lm,
            starter=True,
            lm_weight=lm_weight,
            tokenized=tokenized,
            per_word=per_word,
            neural=neural,
            neural_weight=neural_weight,
            neural_best=neural_best,
            **options,
        )

    def rank(self, candidates: CandidateList) -> Ranking:
        """Ranks the candidates for one input. What they share is done once."""
        given = listed(candidates)
        structs, count = CandidateArray(given), len(given)
        scores, probabilities, order = _DOUBLE * count, _DOUBLE * count, _INDEX * count
        self._call(
            c.realrank_ranker_rank,
            structs.address,
            count,
            CANDIDATE_SIZE,
            scores.buffer_info()[0],
            probabilities.buffer_info()[0],
            order.buffer_info()[0],
        )
        return Ranking(given, scores, probabilities, order)

    def score(self, candidate: CandidateLike) -> float:
        """One candidate's score: the same as in any list, unless a neural model rescores."""
        structs, score = CandidateArray([candidate]), c_double()
        self._call(c.realrank_ranker_score, structs.address, CANDIDATE_SIZE, byref(score))
        return score.value

    def explain(self, candidates: CandidateList, index: int) -> Explanation:
        """Explains the score that `candidates[index]` has in this list."""
        return self._explain(c.realrank_ranker_explain, candidates, index)

    def explain_difference(self, candidates: CandidateList, index: int, other: int) -> Explanation:
        """Explains why `candidates[index]` is ahead of `candidates[other]`.

        It lists the features in which they differ, each with the first one's value less the
        other's. The score is the gap between them.
        """
        return self._explain(c.realrank_ranker_explain_difference, candidates, index, other)

    def knows_feature(self, name: str) -> bool:
        """Whether the model has a weight for your feature of this name."""
        text = encode(name)
        return bool(c.realrank_ranker_knows_feature(self._live(), text, len(text)))

    def _explain(
        self, function: Callable[..., int], candidates: CandidateList, *indices: int
    ) -> Explanation:
        given = listed(candidates)
        for index in indices:
            if not -len(given) <= index < len(given):
                raise IndexError(f"there is no candidate {index} in a list of {len(given)}")
        structs, explanation = CandidateArray(given), Handle(c.realrank_explanation_free)
        self._call(
            function,
            structs.address,
            len(given),
            CANDIDATE_SIZE,
            *(operator.index(index) % len(given) for index in indices),
            byref(explanation.pointer),
        )
        features = range(c.realrank_explanation_count(explanation))
        contributions = [_contribution(explanation, feature) for feature in features]
        return Explanation(c.realrank_explanation_score(explanation), contributions)

    def _call(self, function: Callable[..., int], *arguments: object) -> None:
        ranker, error = self._live(), c_void_p()
        try:
            if status := function(ranker, *arguments, byref(error)):
                raise exception(status, error)
            _pass_on_warnings(ranker)
        finally:
            # A traceback that someone keeps must not keep the ranker open.
            del ranker

    def __getstate__(self) -> Options:
        self._live()
        self._options.check_picklable()
        return self._options

    def __setstate__(self, options: Options) -> None:
        self._handle, self._options = options.reopen(), options
        _pass_on_warnings(self._handle)


def _pass_on_warnings(ranker: Handle) -> None:
    try:
        while address := c.realrank_ranker_next_warning(ranker):
            warn(_warning(Handle(c.realrank_warning_free, address)))
    finally:
        # A warning may be raised as an exception, whose traceback must not keep the ranker open.
        del ranker


def _warning(handle: Handle) -> RankerWarning:
    category = BY_KIND.get(c.realrank_warning_about(handle), RankerWarning)
    warning = category(c.realrank_warning_message(handle).decode())
    if isinstance(warning, UnknownFeatureWarning):
        length = c_size_t()
        name = c.realrank_warning_feature(handle, byref(length))
        warning.name = decode(name, length.value)
    return warning


def _contribution(explanation: Handle, index: int) -> Contribution:
    length, numbers = c_size_t(), (c_double(), c_double(), c_double())
    name = c.realrank_explanation_feature(explanation, index, byref(length), *map(byref, numbers))
    return Contribution(decode(name, length.value), *(number.value for number in numbers))
