"""Checks that two builds of the command give the same scores, with files that either has written.

Usage: python same_scores.py REALRANK [EMULATOR] OTHER_REALRANK
"""

import json
import runpy
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
ITEMS = ROOT / "examples/hiking.jsonl"
TEXT = ROOT / "examples/mt/english.txt"
# Each processor's instructions sum a network's products in their own order.
NEURAL_TOLERANCE = 1e-3


def run(program: list[str], folder: Path, *arguments: str | Path) -> bytes:
    return subprocess.check_output([*program, *map(str, arguments)], cwd=folder)


def scores(program: list[str], folder: Path, options: str) -> list[float]:
    lines = run(program, folder, "rank", "--json", *options.split(), ITEMS).splitlines()
    return [score for line in lines for score in json.loads(line)["scores"]]


def compare(writer: list[str], reader: list[str], folder: Path) -> None:
    run(writer, folder, "lm", "build", TEXT, "-o", "english.lm")
    run(writer, folder, "train", ITEMS, "--lm", "english.lm", "-o", "hiking.model")
    for options, tolerance in [
        ("--model hiking.model --lm english.lm", 0),
        ("--lm english.lm", 0),
        ("--model starter", 0),
        ("--neural ./llama --neural-margin inf", NEURAL_TOLERANCE),
    ]:
        ours, theirs = scores(writer, folder, options), scores(reader, folder, options)
        gap = max(abs(one - other) for one, other in zip(ours, theirs, strict=True))
        print(f"{options}: {len(ours)} scores differ by at most {gap:.1g}")
        assert gap <= tolerance and len(set(ours)) > 20


def main(native: str, *other: str) -> None:
    llama = runpy.run_path(str(ROOT / "bindings/python/tests/uniform_llama.py"))
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "llama").mkdir()
        llama["write"](folder / "llama", seed=1)
        compare([native], [*other], folder)
        compare([*other], [native], folder)


if __name__ == "__main__":
    main(*sys.argv[1:])
