"""Prints the Python caller's CPU time, in the form that README.md gives."""

import sys
import time
from collections.abc import Callable
from itertools import groupby
from pathlib import Path

import realrank

PASSES = 30
FORMS: dict[str, Callable[[str, str], realrank.CandidateLike]] = {
    "pair": lambda string, derivation: (string, derivation),
    "mapping": lambda string, derivation: {"string": string, "derivation": derivation},
    "candidate": realrank.Candidate,
}


def seconds(work: Callable[[], None]) -> float:
    start = time.thread_time()
    work()
    return time.thread_time() - start


def main(model: str, items: str, form: str = "pair") -> None:
    rows = [line.decode().split("\t") for line in Path(items).read_bytes().splitlines()]
    pairs = [[row[1:3] for row in item] for _, item in groupby(rows, key=lambda row: row[0])]
    lists = [[FORMS[form](*pair) for pair in item] for item in pairs]
    ranker = realrank.Ranker(model)

    def rank() -> None:
        for candidates in lists:
            ranker.rank(candidates)

    def encode() -> None:
        for item in pairs:
            for string, derivation in item:
                string.encode()
                derivation.encode()

    fastest = (min(seconds(work) for _ in range(PASSES)) for work in (rank, encode))
    print(*(f"{taken * 1e6 / len(rows):.4f}" for taken in fastest))


if __name__ == "__main__":
    main(*sys.argv[1:])
