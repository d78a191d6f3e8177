"""One call of a ranker: its time limit, its handle and its warnings."""

import operator
from collections.abc import Callable, Iterator
from ctypes import byref, c_double, c_size_t, c_void_p
from typing import Any

from ._abi import CANDIDATE_SIZE, INPUT_SIZE, CInput
from ._c_array import CandidateArray
from ._columns import columns
from ._forest import ForestTree, trees
from ._inputs import Input, result_arrays
from ._library import Handle, c, create, decode, encode, exception
from ._lists import ListInContext
from ._results import Contribution, Explanation, Ranking
from ._warnings import pass_on_warnings


class Cancellation:
    """Stops the calls and searches that are given it as `cancellation=`."""

    def __init__(self) -> None:
        self._handle = Handle(c.realrank_cancellation_free, c.realrank_cancellation_new())

    def cancel(self) -> None:
        """Makes them raise `CancelledError`, now and later. Any thread may call it."""
        c.realrank_cancellation_cancel(self._handle)


class Call:
    """Its time starts when it is made. It lets go of the ranker at the end of its `with` block, so
    that a traceback that someone keeps does not keep the ranker open.
    """

    __slots__ = ("_ranker",)

    def __init__(
        self, ranker: Handle, timeout: float | None, cancellation: Cancellation | None
    ) -> None:
        self._ranker = ranker
        if timeout is not None:
            self._derive(c.realrank_ranker_with_deadline, float(timeout))
        if cancellation is not None:
            self._derive(c.realrank_ranker_with_cancellation, cancellation._handle)

    def __enter__(self) -> "Call":
        return self

    def __exit__(self, *exception: object) -> None:
        del self._ranker

    def set_context(self, candidates: list[Any]) -> None:
        if isinstance(candidates, ListInContext):
            text = encode(candidates.context)
            self._derive(c.realrank_ranker_in_context, text, len(text))
            if candidates.tokenized:
                self._derive(c.realrank_ranker_for_tokenized)

    def run(self, function: Callable[..., int], *arguments: object) -> None:
        error = c_void_p()
        if status := function(self._ranker, *arguments, byref(error)):
            raise exception(status, error)
        pass_on_warnings(c.realrank_ranker_next_warning, self._ranker)

    def rank(self, given: Input) -> Ranking:
        ranking = Handle(c.realrank_ranking_free)
        sizes = 1, INPUT_SIZE, CANDIDATE_SIZE
        self.run(c.realrank_ranker_rank_many, byref(given.struct), *sizes, byref(ranking.pointer))
        return given.ranking(ranking)

    def rank_exactly(self, candidates: list[Any]) -> Ranking:
        """For a ranker that estimates nothing. It is a tenth faster than `rank` on a usual list."""
        count = len(candidates)
        structs, results = CandidateArray(count, columns(candidates)), result_arrays(count)
        addresses = [values.buffer_info()[0] for values in results[:3]]
        self.set_context(candidates)
        self.run(c.realrank_ranker_rank, structs.address, count, CANDIDATE_SIZE, *addresses)
        return Ranking(candidates, *results)

    def rank_many(self, inputs: list[Input]) -> list[Ranking]:
        structs = (CInput * len(inputs))(*(one.struct for one in inputs))
        addresses = (c_void_p * len(inputs))()
        try:
            self.run(
                c.realrank_ranker_rank_many,
                structs,
                len(inputs),
                INPUT_SIZE,
                CANDIDATE_SIZE,
                addresses,
            )
        finally:
            rankings = [Handle(c.realrank_ranking_free, address) for address in addresses]
        return list(map(Input.ranking, inputs, rankings))

    def search(self, forest: Handle, distinct_strings: bool) -> Iterator[ForestTree]:
        search = Handle(c.realrank_search_free)
        self.run(c.realrank_ranker_search, forest, distinct_strings, byref(search.pointer))
        return _with_warnings(trees(search), self._ranker)

    def explain(
        self, function: Callable[..., int], candidates: list[Any], *indices: int
    ) -> Explanation:
        count = len(candidates)
        for index in indices:
            if not -count <= index < count:
                raise IndexError(f"there is no candidate {index} in a list of {count}")
        structs, explanation = (
            CandidateArray(count, columns(candidates)),
            Handle(c.realrank_explanation_free),
        )
        places = (operator.index(index) % count for index in indices)
        self.set_context(candidates)
        self.run(
            function, structs.address, count, CANDIDATE_SIZE, *places, byref(explanation.pointer)
        )
        features = range(c.realrank_explanation_count(explanation))
        contributions = [_contribution(explanation, feature) for feature in features]
        return Explanation(c.realrank_explanation_score(explanation), contributions)

    def _derive(self, function: Callable[..., int], *arguments: object) -> None:
        self._ranker = create(function, c.realrank_ranker_free, self._ranker, *arguments)


def _with_warnings(offered: Iterator[ForestTree], ranker: Handle) -> Iterator[ForestTree]:
    for tree in offered:
        pass_on_warnings(c.realrank_ranker_next_warning, ranker)
        yield tree


def _contribution(explanation: Handle, index: int) -> Contribution:
    length, numbers = c_size_t(), (c_double(), c_double(), c_double())
    name = c.realrank_explanation_feature(explanation, index, byref(length), *map(byref, numbers))
    return Contribution(decode(name, length.value), *(number.value for number in numbers))
