"""What a ranker returns."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple, overload

from ._candidates import fields


@dataclass(frozen=True, slots=True)
class Ranked:
    """One candidate of a `Ranking`."""

    candidate: Any
    """The candidate as it was given."""
    index: int
    """Its place in the input."""
    score: float
    probability: float

    @property
    def string(self) -> str | None:
        """Its sentence, whichever form the candidate has."""
        string: str | None = fields(self.candidate, self.index)[0]
        return string


@dataclass(frozen=True, slots=True)
class Ranking:
    """A ranked list. Indexing, slicing and iterating give `Ranked` candidates, best first."""

    candidates: list[Any]
    """As they were given."""
    scores: list[float]
    """In the input's order. Higher is better."""
    probabilities: list[float]
    """In the input's order: the softmax of the scores."""
    order: list[int]
    """The candidates' indices, best first. Ties keep the input's order."""

    def __len__(self) -> int:
        return len(self.order)

    def __iter__(self) -> Iterator[Ranked]:
        return map(self._ranked, self.order)

    @overload
    def __getitem__(self, place: int) -> Ranked: ...
    @overload
    def __getitem__(self, place: slice) -> list[Ranked]: ...
    def __getitem__(self, place: int | slice) -> Ranked | list[Ranked]:
        if isinstance(place, slice):
            return list(map(self._ranked, self.order[place]))
        return self._ranked(self.order[place])

    def _ranked(self, index: int) -> Ranked:
        return Ranked(self.candidates[index], index, self.scores[index], self.probabilities[index])


class Contribution(NamedTuple):
    """One feature's part of a score: its value times its weight."""

    name: str
    value: float
    weight: float
    contribution: float


@dataclass(frozen=True, slots=True)
class Explanation:
    """Why a candidate has its score."""

    score: float
    contributions: list[Contribution]
    """Largest effect first. They sum to the score, but for rounding."""
