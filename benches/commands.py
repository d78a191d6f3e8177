"""Times whole commands: training against the Python baseline, growth, and `rank` on two threads.

It needs a release build, ../shared, NumPy and SciPy.
"""

import json
import lzma
import os
import re
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
REALRANK = Path(os.environ.get("REALRANK_BUILD", ROOT / "target/release")) / "realrank"
SHARED = ROOT.parent / "shared"
DATA = SHARED / "data/erg-generation"
PUBLISHED: list[str | Path] = ["--lexicon", DATA / "lexicon.tsv", "--features", "published"]


@dataclass(order=True)
class Cost:
    seconds: float
    megabytes: float
    notes: str


def cost(*command: str | Path, runs: int = 3) -> Cost:
    """The fastest of some runs. GNU time gives the peak memory of the command alone."""

    def once() -> Cost:
        start = time.perf_counter()
        notes = subprocess.run(
            ["time", "--format=%M", *command],
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            text=True,
            check=True,
        ).stderr
        return Cost(time.perf_counter() - start, int(notes.split()[-1]) / 1024, notes)

    return min(once() for _ in range(runs))


def against_baseline(model: Path) -> None:
    train, lexicon = DATA / "train.jsonl.xz", DATA / "lexicon.tsv"
    # The baseline insists on a test file, so it gets the smallest, and only its training counts.
    baseline = [sys.executable, "-B", SHARED / "tools/baseline.py"]
    printed = subprocess.check_output([*map(str, baseline), lexicon, train, DATA / "dev.jsonl.xz"])
    report = json.loads(printed)
    theirs = report["extract_seconds"] + report["fit_seconds"]
    print(f"baseline.py: {theirs:.1f} s for one training, objective {report['objective']}")
    one = cost(REALRANK, "train", train, *PUBLISHED, "--variance", "1", "-o", model)
    print(f"one training: {one.seconds:.2f} s, {theirs / one.seconds:.1f} times as fast")
    grid = cost(REALRANK, "tune", train, *PUBLISHED, "--variance", "0.1,0.3,1,3,10", runs=1)
    print(f"ten folds by five variances: {grid.seconds:.1f} s, {grid.seconds / theirs:.2f} of that")


def copies(folder: Path, count: int) -> Path:
    """The training items several times over. Each copy has words, and so features, of its own."""
    text = lzma.decompress((DATA / "train.jsonl.xz").read_bytes())
    path = folder / f"{count}.jsonl"
    with path.open("wb") as out:
        for copy in range(count):
            out.write(text.replace(b'(\\"', b'(\\"%d' % copy))
    return path


def training_growth(small: Path, large: Path, model: Path) -> None:
    def per_iteration(items: Path) -> tuple[float, float]:
        options = [*PUBLISHED, "--variance", "100", "--tolerance", "0", "-o", model]
        few, many = (
            cost(REALRANK, "train", items, *options, "--max-iterations", limit, runs=2)
            for limit in ("10", "210")
        )
        [iterations] = re.findall(r"after (\d+) iterations", many.notes)
        return (many.seconds - few.seconds) / (int(iterations) - 10), many.megabytes

    (seconds, megabytes), (more_seconds, more_megabytes) = map(per_iteration, (small, large))
    print(
        f"ten times the items: {more_seconds / seconds:.1f} times the {1000 * seconds:.1f} ms an "
        f"iteration, {more_megabytes / megabytes:.1f} times the {megabytes:.0f} MB"
    )


def ranking_threads(small: Path, large: Path, model: Path) -> None:
    def rank(items: Path, threads: str) -> Cost:
        return cost(REALRANK, "rank", items, "--model", model, "--json", "--threads", threads)

    one, two, tenth = rank(large, "1"), rank(large, "2"), rank(small, "2")
    print(
        f"rank on {large.stat().st_size / 1e6:.0f} MB: {one.seconds:.2f} s on one thread, "
        f"{one.seconds / two.seconds:.2f} times as fast on two; {two.megabytes:.0f} MB, "
        f"and {tenth.megabytes:.0f} MB on a tenth of the file"
    )


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        against_baseline(folder / "model")
        small, large = copies(folder, 1), copies(folder, 10)
        ranking_threads(small, large, folder / "model")
        training_growth(small, large, folder / "grown")


if __name__ == "__main__":
    main()
