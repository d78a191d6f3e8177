"""Consensus against fastChrF on one thread, and how often its linear time changes the winner.

    python3 benches/consensus.py [TXT]

It needs the Python binding, ../shared and fastchrf. TXT is the folder `txt` of
https://github.com/wmt-conference/wmt22-news-systems, and adds BLEU on its submissions.
"""

import lzma
import math
import os
import random
import sys
import time
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any

os.environ["RAYON_NUM_THREADS"] = "1"

import fastchrf
import realrank

Lists = list[list[str]]

HANSARD = Path(__file__).resolve().parents[2] / "shared/data/mt/hansard/train.nbest.xz"
MAX_PAIRED_STRINGS = 2048
RANKER = realrank.Ranker(consensus=True)


def hansard() -> Lists:
    """Each sentence's different translations."""
    lists: dict[str, dict[str, None]] = {}
    with lzma.open(HANSARD, "rt", encoding="utf-8") as lines:
        for sentence, translation, *_ in (line.split("|||") for line in lines):
            lists.setdefault(sentence, {})[translation.strip()] = None
    return [list(strings) for strings in lists.values()]


def varied(strings: list[str], count: int) -> list[str]:
    """Different strings, as if sampled: the head of one, the tail of another, a word left out."""
    chance, found = random.Random(0), dict[str, None]()
    for _ in range(20 * count):
        head, tail = (chance.choice(strings).split() for _ in range(2))
        share = chance.random()
        words = head[: round(share * len(head))] + tail[round(share * len(tail)) :]
        found[" ".join(word for word in words if chance.random() > 0.05)] = None
    return list(found)[:count]


def timed(work: Callable[[], Any]) -> tuple[float, Any]:
    start = time.process_time()
    result = work()
    return time.process_time() - start, result


def race(name: str, lists: Lists, runs: int = 3) -> None:
    ours = theirs = math.inf
    for _ in range(runs):
        seconds, matrices = timed(lambda: fastchrf.pairwise_chrf(lists, lists))
        theirs = min(theirs, seconds)
        seconds, scores = timed(lambda: [RANKER.rank(strings).scores for strings in lists])
        ours = min(ours, seconds)
    gap = max(
        abs(sum(row) / len(row) - score)
        for matrix, own in zip(matrices, scores, strict=True)
        for row, score in zip(matrix, own, strict=True)
    )
    print(
        f"{name}: {1000 * ours / len(lists):.3f} ms a list, fastChrF "
        f"{1000 * theirs / len(lists):.3f}, {theirs / ours:.0f} times as fast; gap {gap:.0e}"
    )


def linear_against_exact(name: str, lists: Lists) -> None:
    # Candidates that are ruled out have no vote, and so only make the list long.
    padding = [realrank.Candidate(str(n), base=-math.inf) for n in range(MAX_PAIRED_STRINGS)]
    losses = []
    for strings in lists:
        exact = RANKER.rank(strings).scores
        padded = [realrank.Candidate(string, base=0.0) for string in strings] + padding
        losses.append(max(exact) - exact[RANKER.rank(padded)[0].index])
    changed = sum(loss > 0 for loss in losses)
    print(f"{name}: linear time changes {changed} of {len(lists)} winners", end=", ")
    print(f"which lose at most {max(losses):.2f} of expected chrF")


def wmt(folder: Path, pair: str) -> None:
    files = sorted(folder.glob(f"system-outputs/*.{pair}.hyp.*"))
    reference = next(folder.glob(f"references/*.{pair}.ref.A.*"))
    items = list(realrank.read_items(files, format="parallel", references=reference))
    lists = [[candidate["string"] for candidate in item["candidates"]] for item in items]
    race(pair, lists)
    linear_against_exact(pair, lists)
    half = len(items) // 2
    for name, tested, ranker in [
        ("consensus", items, RANKER),
        ("trained on the first half", items[half:], realrank.train(items[:half])),
        ("trained on the second half", items[:half], realrank.train(items[half:])),
    ]:
        alone = [[[it == one for it in files]] * len(tested) for one in files]
        bleus = [realrank.evaluate(system, tested)["bleu"] for system in [ranker, *alone]]
        mean = sum(bleus[1:]) / len(files)
        print(f"{pair}, {name}: BLEU {bleus[0]:.2f}; systems {mean:.2f}, best {max(bleus[1:]):.2f}")


def main() -> None:
    warnings.simplefilter("ignore")
    lists = [strings for strings in hansard() if len(strings) >= 10]
    long = [strings for strings in lists if len(strings[0].split()) >= 20]
    race("10 translations", [strings[:10] for strings in lists])
    race("10 unrelated sentences", [[it[0] for it in lists[n : n + 10]] for n in range(80)])
    race("1,000 translations", [varied(long[0], 1000)], runs=1)
    linear_against_exact("2,000 translations", [varied(strings, 2000) for strings in long])
    for folder in sys.argv[1:]:
        wmt(Path(folder), "de-en")
        wmt(Path(folder), "zh-en")


if __name__ == "__main__":
    main()
