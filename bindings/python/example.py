"""Prints the best sentence of each item, and what did most to put it ahead of the runner-up.

Usage: python example.py MODEL ITEMS.jsonl [LM ...]

MODEL is a file, or `starter` for the built-in one.
"""

import json
import sys

import realrank


def main(model: str, items: str, *lms: str) -> None:
    with realrank.Ranker(model, lms) as ranker, open(items, encoding="utf-8") as lines:
        for item in map(json.loads, lines):
            ranking = ranker.rank(item)
            best, runner_up = ranking[0], ranking.runner_up
            print(f"{best.probability:6.1%}  {best.string}")
            if runner_up:
                lead = ranker.explain_difference(item, best.index, runner_up.index)
                print(f"        leads by {lead.score:.3f} over: {runner_up.string}")
                for feature in lead.contributions[:3]:
                    print(f"        {feature.contribution:+.3f}  {feature.name}")


if __name__ == "__main__":
    main(*sys.argv[1:])
