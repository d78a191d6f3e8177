"""Times `rank` with a neural model against an earlier release: cascade.py EARLIER_REALRANK [STEP]

With STEP, only every STEP-th item is ranked. It needs a release build, ../shared and GNU time.
"""

import json
import lzma
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from commands import REALRANK, SHARED, cost

ERG, ERG_2025 = SHARED / "data/erg-generation", SHARED / "data/erg-2025"
NEURAL: list[str | Path] = ["--neural", "HuggingFaceTB/SmolLM2-135M"]

Item = dict[str, Any]
Arguments = list[str | Path]


def read(path: Path) -> list[Item]:
    with lzma.open(path) as lines:
        return [json.loads(line) for line in lines]


def strings_of(item: Item) -> set[str]:
    return {candidate["string"] for candidate in item["candidates"]}


def trained_by(realrank: Path, stem: Path) -> Arguments:
    """The ranker options for a cascade that this release trains."""
    lm, model = stem.with_suffix(".lm"), stem.with_suffix(".model")
    subprocess.check_call([realrank, "lm", "build", SHARED / "data/english/text.txt.xz", "-o", lm])
    items: Arguments = [ERG / "train.jsonl.xz", "--lexicon", ERG / "lexicon.tsv"]
    subprocess.check_call([realrank, "train", *items, "--lm", lm, *NEURAL, "-o", model])
    return ["--model", model, "--lm", lm, *NEURAL]


def starter_of(realrank: Path, folder: Path) -> Arguments:
    """The first release takes its starter with a neural model only as files."""
    subprocess.check_call([realrank, "model", "starter", folder])
    return ["--model", folder / "starter.model", "--lm", folder / "starter.lm", *NEURAL]


def trained_on_2025(realrank: Path, model: Path) -> Arguments:
    """The first release's starter refuses these trees, so it gets a model of its own."""
    items: Arguments = [ERG_2025 / "train.jsonl.xz", "--lexicon", ERG_2025 / "lexicon.tsv"]
    subprocess.check_call([realrank, "train", *items, "--variance", "1", "-o", model])
    return ["--model", model, *NEURAL]


def main(earlier: Path, step: int, work: Path) -> None:
    def row(name: str, items: list[Item], then: Arguments, now: Arguments) -> None:
        path = work / "items.jsonl"
        path.write_text("".join(json.dumps(item) + "\n" for item in items))
        before = cost(earlier, "rank", path, *then, runs=3 if len(items) == 1 else 1)
        after = cost(REALRANK, "rank", path, *now)
        costs = [f"{it.seconds:.2f} s, {it.megabytes:.0f} MB" for it in (before, after)]
        ratio = f"{before.seconds / after.seconds:.1f}"
        print("|", " | ".join([name, str(len(items)), *costs, ratio]), "|", flush=True)

    cascades = trained_by(earlier, work / "earlier"), trained_by(REALRANK, work / "now")
    starter: Arguments = ["--model", "starter", *NEURAL]
    starters = starter_of(earlier, work), starter
    for_2025 = trained_on_2025(earlier, work / "2025.model"), starter
    hiking, today = read(ERG / "test.jsonl.xz")[::step], read(ERG_2025 / "test.jsonl.xz")[::step]
    longest = max(read(ERG / "train.jsonl.xz"), key=lambda item: len(strings_of(item)))
    strings = [{"string": string} for string in sorted(strings_of(longest))]
    first = next(item for item in hiking if len(strings_of(item)) > 5)
    rivals = [{"string": "The dog barks loudly."}, {"string": "The dog loudly barks."}]

    print("| Ranking | Items | Earlier | Now | Times as fast |\n|---|---|---|---|---|")
    row("2007, trained cascade", hiking, *cascades)
    row("2007, the earlier release's cascade", hiking, cascades[0], cascades[0])
    row("2007, starter", hiking, *starters)
    row("2025, starter", today, *for_2025)
    row("2025 without contexts", [{**item, "context": None} for item in today], *for_2025)
    row("one item, starter", [first], *starters)
    row("one item, trained cascade", [first], *cascades)
    row("two strings, neural model alone", [{"candidates": rivals}], NEURAL, NEURAL)
    row(f"{len(strings)} strings, neural model alone", [{"candidates": strings}], NEURAL, NEURAL)


if __name__ == "__main__":
    if len(sys.argv) not in (2, 3):
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as folder:
        main(Path(sys.argv[1]).resolve(), int([*sys.argv, "1"][2]), Path(folder))
