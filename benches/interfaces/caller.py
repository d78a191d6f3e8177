"""The Python caller of interfaces.py, which describes it."""

import sys
import time
from typing import Any

import realrank


def main(arguments: list[str]) -> None:
    options: dict[str, Any] = dict(zip(arguments[::2], arguments[1::2], strict=True))
    ranker = realrank.Ranker(**options)
    for line in sys.stdin.read().splitlines():
        start = time.perf_counter()
        best = (ranker.rank(line.split("\t")) if "\t" in line else ranker.best(line, 1))[0].string
        print(f"{time.perf_counter() - start:.9f} {best}")


if __name__ == "__main__":
    main(sys.argv[1:])
