"""Consensus against fastChrF on one thread, and how often its linear time changes the winner.

    python3 benches/consensus.py [TXT]

It needs the Python binding, ../shared, fastchrf and the C caller that benches/bindings/run builds.
TXT is `txt` in https://github.com/wmt-conference/wmt22-news-systems, and adds BLEU on that.
"""

import lzma
import math
import os
import random
import resource
import subprocess
import sys
import tempfile
import time
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any

os.environ["RAYON_NUM_THREADS"] = "1"

import fastchrf

import realrank

Lists = list[list[str]]

ROOT = Path(__file__).resolve().parents[1]
BUILD = Path(os.environ.get("REALRANK_BUILD", ROOT / "target/release"))
CALLERS = {
    "C": ROOT / "target/bench-bindings/caller",
    **{name: ROOT / "bindings" / name / "bench" for name in ["python", "java", "lisp"]},
}
HANSARD = ROOT.parent / "shared/data/mt/hansard/train.nbest.xz"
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


def race(name: str, lists: Lists, runs: int = 3) -> float:
    """Returns fastChrF's seconds a list."""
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
        if score >= 0  # An empty string has a penalty.
    )
    print(
        f"{name}: {1000 * ours / len(lists):.3f} ms a list, fastChrF "
        f"{1000 * theirs / len(lists):.3f}, {theirs / ours:.0f} times as fast; gap {gap:.0e}"
    )
    return theirs / len(lists)


def command_seconds(lists: Lists, folder: Path) -> float:
    """Its CPU time a list, with start-up, reading and writing."""
    items = folder / "lists.lines"
    items.write_text("\n\n".join(map("\n".join, lists * 10)), encoding="utf-8")
    command = [str(BUILD / "realrank"), "rank", str(items), "--consensus", "--best", "--threads=1"]
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run(command, check=True, capture_output=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return (sum(after[:2]) - sum(before[:2])) / (10 * len(lists))


def race_each_interface(name: str, lists: Lists, runs: int = 3) -> None:
    theirs = race(name, lists, runs)
    with tempfile.TemporaryDirectory() as folder:
        model, items = Path(folder, "model"), Path(folder, "items.tsv")
        weights = Path(folder, "weights")
        weights.write_text("1 consensus\n", encoding="utf-8")
        realrank.Ranker(weights).save(model)
        rows = (f"{n}\t{string}\t\t-\t-\n" for n, it in enumerate(lists) for string in it)
        items.write_text("".join(rows), encoding="utf-8")
        ours = {"command": command_seconds(lists, Path(folder))}
        for caller, program in CALLERS.items():
            microseconds = float(subprocess.check_output([program, model, items]).split()[0])
            ours[caller] = microseconds / 1e6 * len(lists[0])
    for caller, seconds in ours.items():
        print(f"  {caller}: {1000 * seconds:.3f} ms, {theirs / seconds:.0f} times as fast")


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


def wmt(folder: Path, pair: str, half: int | None = None) -> None:
    """Also trains on the items before `half` and tests on the rest, and the other way round."""
    files = sorted(folder.glob(f"system-outputs/*.{pair}.hyp.*"))
    reference = next(folder.glob(f"references/*.{pair}.ref.A.*"))
    items = list(realrank.read_items(files, format="parallel", references=reference))
    lists = [[candidate["string"] for candidate in item["candidates"]] for item in items]
    race(pair, lists)
    linear_against_exact(pair, lists)
    runs = [("consensus", items, RANKER)]
    if half:
        runs.append(("trained on the first half", items[half:], realrank.train(items[:half])))
        runs.append(("trained on the second half", items[:half], realrank.train(items[half:])))
    for name, tested, ranker in runs:
        alone = [[[it == one for it in files]] * len(tested) for one in files]
        bleus = [realrank.evaluate(scores, tested)["bleu"] for scores in alone]
        ours, mean = realrank.evaluate(ranker, tested)["bleu"], sum(bleus) / len(bleus)
        print(f"{pair}, {name}: BLEU {ours:.2f}; systems {mean:.2f}, best {max(bleus):.2f}")


def main() -> None:
    warnings.simplefilter("ignore")
    lists = [strings for strings in hansard() if len(strings) >= 10]
    long = [strings for strings in lists if len(strings[0].split()) >= 20]
    race_each_interface("10 translations", [strings[:10] for strings in lists])
    race("10 unrelated sentences", [[it[0] for it in lists[n : n + 10]] for n in range(80)])
    race_each_interface("1,000 translations", [varied(long[0], 1000)], runs=1)
    linear_against_exact("2,000 translations", [varied(strings, 2000) for strings in long])
    for folder in sys.argv[1:]:
        wmt(Path(folder), "de-en")
        wmt(Path(folder), "zh-en", half=936)  # A document ends there.


if __name__ == "__main__":
    main()
