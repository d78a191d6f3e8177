"""Prints the best sentence of each item, and the feature that did most for its score.

Usage: python example.py MODEL ITEMS.jsonl [LM ...]
"""

import json
import sys

import realrank


def main(model: str, items: str, *lms: str) -> None:
    with realrank.Ranker(model, lms) as ranker, open(items, encoding="utf-8") as lines:
        for item in map(json.loads, lines):
            best = ranker.rank(item)[0]
            print(f"{best.probability:6.1%}  {best.string}")
            for feature in ranker.explain(item, best.index).contributions[:1]:
                print(f"        {feature.contribution:+.3f}  {feature.name}")


if __name__ == "__main__":
    main(*sys.argv[1:])
