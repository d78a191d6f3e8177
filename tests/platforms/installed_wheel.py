"""Uses the installed package in the ways that depend on the platform, in the current folder."""

import json
import runpy
from concurrent.futures import ThreadPoolExecutor
from importlib.metadata import version
from pathlib import Path

import realrank

ROOT = Path(__file__).resolve().parents[2]
ITEMS = ROOT / "examples/hiking.jsonl"
ORDERS = ["Barks dog the.", "The dog barks.", "Dog the barks."]


def main() -> None:
    assert realrank.__version__ == version("realrank")
    with realrank.Ranker("starter") as starter, ThreadPoolExecutor(4) as pool:
        assert {ranking[0].index for ranking in pool.map(starter.rank, [ORDERS] * 20)} == {1}

    path = Path("Bären 熊.model")
    realrank.train(ITEMS, variance=1).save(path)
    with realrank.Ranker(path) as in_use:
        item = json.loads(ITEMS.read_bytes().splitlines()[0])
        before = in_use.rank(item).scores
        realrank.train(ITEMS, variance=0.01).save(path)
        assert in_use.rank(item).scores == before != realrank.Ranker(path).rank(item).scores

    llama = Path("llama")
    llama.mkdir()
    runpy.run_path(str(ROOT / "bindings/python/tests/uniform_llama.py"))["write"](llama)
    # This model prefers the shorter sentence.
    assert realrank.Ranker(neural=llama).rank(["a long one", "short"])[0].string == "short"
    print("the wheel works")


if __name__ == "__main__":
    main()
