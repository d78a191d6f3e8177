"""Measures the search of forests and templates by a neural model: beam.py

Times are CPU seconds on one thread, without that of opening the model. It needs a release build and
../shared.
"""

import json
import lzma
from typing import Any

from accuracy import DATA, NEURAL, WORK, Arguments, cpu_seconds, realrank, table

ALONE: Arguments = ["--neural", NEURAL]
WITH_STARTER: Arguments = [*ALONE, "--model", "starter"]
IN_FULL: Arguments = ["--neural-best", "1000000", "--neural-margin", "inf"]
MANY_STRINGS = 100

Item = dict[str, Any]


def read(name: str) -> list[Item]:
    with (lzma.open if name.endswith(".xz") else open)(DATA / name, "rt") as lines:
        return [json.loads(line) for line in lines]


def winners(items: list[Item], ranker: Arguments) -> tuple[list[str], float]:
    seconds = []
    for some in ([], items):
        (WORK / "forests.jsonl").write_text("".join(json.dumps(item) + "\n" for item in some))
        start = cpu_seconds()
        best = realrank("rank", WORK / "forests.jsonl", "--best", "--threads=1", *ranker)
        seconds.append(cpu_seconds() - start)
    return best.splitlines(), seconds[1] - seconds[0]


def matches(found: list[str], right: list[str]) -> str:
    return f"{sum(map(str.__eq__, found, right))} of {len(right)}"


def template_of(pairs: list[Item]) -> Item:
    choices = ("|".join(it["string"] for it in pair["candidates"]) for pair in pairs)
    return {"template": " ".join(f"{{{choice}}}" for choice in choices)}


def row(name: str, ranker: Arguments) -> list[object]:
    long, forests = read("templates/long.jsonl"), read("forests/generation.jsonl.xz")
    found, seconds = winners(long, ranker)
    figures = [name, matches(found, [item["reference"] for item in long]), seconds / len(long)]

    forests.sort(key=lambda item: len({it["string"] for it in item["valid"]}) > MANY_STRINGS)
    few = sum(len({it["string"] for it in item["valid"]}) <= MANY_STRINGS for item in forests)
    small, large = forests[:few], forests[few:]
    (found, seconds), (best, in_full) = winners(large, ranker), winners(large, ranker + IN_FULL)
    found, best = found + winners(small, ranker)[0], best + winners(small, ranker + IN_FULL)[0]
    figures += [matches(found, best), in_full / seconds]

    pairs = read("templates/blimp.jsonl.xz")[::20][:100]
    tens = [template_of(pairs[start : start + 10]) for start in range(0, 100, 10)]
    return [*figures, 10 * winners([template_of(pairs)], ranker)[1] / winners(tens, ranker)[1]]


if __name__ == "__main__":
    WORK.mkdir(parents=True, exist_ok=True)
    heading = ["Ranker", "Ten choices right", "Seconds each", "Best of all strings"]
    heading += ["Times as fast as all in full", "100 choices against 10"]
    table(heading, [row("alone", ALONE), row("with the starter", WITH_STARTER)])
