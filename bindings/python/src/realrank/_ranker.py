"""The ranker."""

import operator
import os
from array import array
from collections.abc import Iterable
from ctypes import byref, c_double, c_size_t, c_void_p
from pathlib import Path
from typing import Any, NamedTuple

from ._c_array import WORD, CandidateArray
from ._candidates import CandidateLike, CandidateList, listed
from ._errors import ArgumentError
from ._feature_names import FeatureNames
from ._library import CANDIDATE_SIZE, Handle, StrPath, c, call, create, decode, encode, encode_path
from ._models import LanguageModel, Model, Origin, for_pickle, reopen
from ._resource import Resource
from ._results import Contribution, Explanation, Ranking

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
        lm_weight: float | None = None,
        tokenized: bool = False,
        neural: StrPath | None = None,
        neural_weight: float | None = None,
        neural_best: int | None = None,
    ) -> None:
        """Opens the parts that are given as paths. Closing the others does not affect the ranker.

        Args:
            model: The log-linear model.
            lm: One language model or several. All that the model was trained with must be there.
            lm_weight: The weight of ln P from each language model that the model was not trained
                with. Such a language model needs it; without a model it is 1.
            tokenized: Split strings at white space only, not as each language model's file says.
            neural: The folder of a Llama-style model, which rescores the best strings.
            neural_weight: The weight of its ln P, in place of the trained weight or 1.
            neural_best: How many distinct strings it sees, in place of the trained number.
                Untrained, it is 12 with a model and all without one.
        """
        if lm is None or isinstance(lm, LanguageModel | str | bytes | os.PathLike):
            lm = [] if lm is None else [lm]
        lms = [one if isinstance(one, LanguageModel) else LanguageModel(one) for one in lm]
        if model is not None and not isinstance(model, Model):
            model = Model(model)
        folder = None if neural is None else Path(neural).absolute()
        self._options = _Options(lm_weight, tokenized, folder, neural_weight, neural_best)
        self._model_origins = [model._origin] if model else []
        self._lm_origins = [one._origin for one in lms]
        self._feature_names = FeatureNames()
        lm_handles = [one._live() for one in lms]
        self._handle = create(
            c.realrank_ranker_new,
            c.realrank_ranker_free,
            model._live() if model else None,
            (c_void_p * len(lms))(*(handle.pointer for handle in lm_handles)),
            len(lms),
            self._options.to_c(),
        )

    def rank(self, candidates: CandidateList) -> Ranking:
        """Ranks the candidates for one input. What they share is done once."""
        given = listed(candidates)
        structs, count = self._to_c(given), len(given)
        scores, probabilities, order = _DOUBLE * count, _DOUBLE * count, _INDEX * count
        call(
            c.realrank_ranker_rank,
            self._live(),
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
        structs, score = self._to_c([candidate]), c_double()
        call(c.realrank_ranker_score, self._live(), structs.address, CANDIDATE_SIZE, byref(score))
        return score.value

    def explain(self, candidates: CandidateList, index: int) -> Explanation:
        """Explains the score that `candidates[index]` has in this list."""
        given = listed(candidates)
        if not -len(given) <= index < len(given):
            raise IndexError(f"there is no candidate {index} in a list of {len(given)}")
        structs = self._to_c(given)
        explanation = create(
            c.realrank_ranker_explain,
            c.realrank_explanation_free,
            self._live(),
            structs.address,
            len(given),
            CANDIDATE_SIZE,
            operator.index(index) % len(given),
        )
        features = range(c.realrank_explanation_count(explanation))
        contributions = [_contribution(explanation, feature) for feature in features]
        return Explanation(c.realrank_explanation_score(explanation), contributions)

    def knows_feature(self, name: str) -> bool:
        """Whether the model has a weight for your feature of this name."""
        text = encode(name)
        return bool(c.realrank_ranker_knows_feature(self._live(), text, len(text)))

    def _to_c(self, candidates: list[Any]) -> CandidateArray:
        structs = CandidateArray(candidates)
        if structs.feature_names:
            self._feature_names.check(structs.feature_names, self.knows_feature)
        return structs

    def __getstate__(self) -> Any:
        self._live()
        models = list(map(for_pickle, self._model_origins))
        return models, list(map(for_pickle, self._lm_origins)), self._options

    def __setstate__(self, state: tuple[list[Origin], list[Origin], "_Options"]) -> None:
        models, lms, options = state
        model = reopen(Model, models[0]) if models else None
        Ranker.__init__(self, model, [reopen(LanguageModel, lm) for lm in lms], **options._asdict())


class _Options(NamedTuple):
    lm_weight: float | None
    tokenized: bool
    neural: Path | None
    neural_weight: float | None
    neural_best: int | None

    def to_c(self) -> Handle:
        options = Handle(c.realrank_options_free, c.realrank_options_new())
        c.realrank_options_set_tokenized(options, bool(self.tokenized))
        if self.lm_weight is not None:
            c.realrank_options_set_lm_weight(options, c_double(self.lm_weight))
        if self.neural is not None:
            call(c.realrank_options_set_neural, options, encode_path(self.neural))
        if self.neural_weight is not None:
            c.realrank_options_set_neural_weight(options, c_double(self.neural_weight))
        if self.neural_best is not None:
            best = c_size_t(self.neural_best)
            if best.value != self.neural_best:
                raise ArgumentError(f"neural_best is {self.neural_best}; give a number of strings")
            c.realrank_options_set_neural_best(options, best)
        return options


def _contribution(explanation: Handle, index: int) -> Contribution:
    length, numbers = c_size_t(), (c_double(), c_double(), c_double())
    name = c.realrank_explanation_feature(explanation, index, byref(length), *map(byref, numbers))
    return Contribution(decode(name, length.value), *(number.value for number in numbers))
