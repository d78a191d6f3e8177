"""What a ranker returns."""

from array import array
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal, NamedTuple, get_args, overload

from ._candidates import STRUCTURE_KINDS, as_mapping
from ._forest import ForestTree
from ._trees import words_of

Exactness = Literal["exact", "estimated", "below_cut", "beam"]
"""Whether a neural model has estimated part of a score, or has not seen the string at all. With
"beam" the score is exact, but a beam search found the string, and may have missed a better one."""

_EXACTNESS: tuple[Exactness, ...] = get_args(Exactness)


@dataclass(frozen=True, slots=True)
class Ranked:
    """One candidate of a `Ranking`."""

    candidate: Any
    """The candidate as it was given."""
    index: int
    """Its place in the input."""
    score: float
    probability: float
    exactness: Exactness = "exact"

    @property
    def string(self) -> str | None:
        """Its sentence, whichever form the candidate has, or else the words of its tree."""
        if isinstance(self.candidate, ForestTree):
            return self.candidate.string
        fields = as_mapping(self.candidate, self.index)
        string: str | None = fields.get("string")
        kinds = [kind for kind in STRUCTURE_KINDS if fields.get(kind) is not None]
        if string is None and kinds == ["tree"]:
            return words_of(fields["tree"])
        return string


@dataclass(repr=False)
class Ranking:
    """A ranked list. Indexing, slicing and iterating give `Ranked` candidates, best first."""

    candidates: list[Any]
    """As they were given. They remember their context, for an explanation."""
    # As the library wrote them: most callers look at only a few.
    _scores: "array[float]"
    _probabilities: "array[float]"
    _order: "array[int]"
    _exactness: "array[int]"

    @cached_property
    def scores(self) -> list[float]:
        """In the input's order. Higher is better."""
        return self._scores.tolist()

    @cached_property
    def probabilities(self) -> list[float]:
        """In the input's order: the softmax of the scores."""
        return self._probabilities.tolist()

    @cached_property
    def order(self) -> list[int]:
        """The candidates' indices, best first. Ties keep the input's order."""
        return self._order.tolist()

    @cached_property
    def exactness(self) -> list[Exactness]:
        """In the input's order."""
        return [_EXACTNESS[code] for code in self._exactness]

    @property
    def runner_up(self) -> Ranked | None:
        """The best candidate with another sentence than the winner's, or else the second."""
        if len(self) < 2:
            return None
        winning_string = self[0].string
        return next((one for one in self if one.string != winning_string), self[1])

    def __repr__(self) -> str:
        return f"<realrank.Ranking {list(self)}>"

    def __len__(self) -> int:
        return len(self._order)

    def __iter__(self) -> Iterator[Ranked]:
        return map(self._ranked, self._order)

    @overload
    def __getitem__(self, place: int) -> Ranked: ...
    @overload
    def __getitem__(self, place: slice) -> list[Ranked]: ...
    def __getitem__(self, place: int | slice) -> Ranked | list[Ranked]:
        if isinstance(place, slice):
            return list(map(self._ranked, self._order[place]))
        return self._ranked(self._order[place])

    def _ranked(self, index: int) -> Ranked:
        score, probability = self._scores[index], self._probabilities[index]
        return Ranked(
            self.candidates[index], index, score, probability, _EXACTNESS[self._exactness[index]]
        )


class Contribution(NamedTuple):
    """One feature's part of a score: its value times its weight."""

    name: str
    value: float
    weight: float
    contribution: float


@dataclass(frozen=True, slots=True)
class Explanation:
    """Why a candidate has its score, or its lead over another."""

    score: float
    contributions: list[Contribution]
    """Largest effect first. They sum to the score, but for rounding."""
