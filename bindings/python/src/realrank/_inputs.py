"""Lists and forests on their way to the library, and their rankings on the way back."""

import operator
from array import array
from typing import Any

from ._abi import CInput
from ._c_array import WORD, CandidateArray
from ._columns import columns
from ._errors import ArgumentError
from ._forest import Forest, as_forest, forest_tree, is_template_item
from ._library import Handle, c, encode
from ._lists import ListInContext, in_context, setting_of
from ._results import Ranking

_DOUBLE, _INDEX, _BYTE = array("d", [0]), array(WORD, [0]), array("B", [0])
_MAX_TOP = 2**31


class Input:
    """A `realrank_input`, with all that it points to."""

    __slots__ = ("_candidates", "_forest", "_structs", "struct")

    def __init__(
        self, candidates: list[Any], top: int | None, forest: Forest | None = None
    ) -> None:
        self._candidates, count = candidates, len(candidates)
        self._structs = CandidateArray(count, columns(candidates))
        self.struct = struct = CInput(self._structs.address, count)
        self._forest = forest and forest._live()
        if self._forest:
            struct.forest = self._forest.pointer
        if top is not None:
            if operator.index(top) < 1:
                raise ArgumentError(f"top= takes a number from 1, not {top}")
            struct.top = min(top, _MAX_TOP)
        if isinstance(candidates, ListInContext):
            struct.context = context = encode(candidates.context)
            struct.context_len, struct.tokenized = len(context), candidates.tokenized

    @classmethod
    def of_forest(cls, forest: Any, context: Any, top: int | None) -> "Input":
        return cls(ListInContext([], setting_of(forest), context), top, as_forest(forest))

    @classmethod
    def of_either(cls, given: Any, top: int | None) -> "Input":
        is_item = hasattr(given, "keys") and not hasattr(given, "columns")
        if isinstance(given, Forest) or (
            is_item and ("forest" in given or is_template_item(given))
        ):
            return cls.of_forest(given, None, top)
        return cls(in_context(given, None), top)

    def ranking(self, handle: Handle) -> Ranking:
        """Takes the `realrank_ranking` that the library has made of it."""
        if self._forest:
            for index in range(c.realrank_ranking_count(handle)):
                tree = Handle(c.realrank_tree_free, c.realrank_ranking_tree(handle, index))
                self._candidates.append(forest_tree(tree))
        results = result_arrays(len(self._candidates))
        c.realrank_ranking_values(handle, *[values.buffer_info()[0] for values in results])
        return Ranking(self._candidates, *results)


def result_arrays(count: int) -> tuple["array[float]", "array[float]", "array[int]", "array[int]"]:
    """For the scores, the probabilities, the order and the exactness. Zero means exact."""
    return _DOUBLE * count, _DOUBLE * count, _INDEX * count, _BYTE * count
