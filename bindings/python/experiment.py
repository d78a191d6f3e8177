"""A whole experiment, from items to the tables of a paper.

Usage: python experiment.py ITEMS

ITEMS has the candidates and the reference for each input, as examples/hiking.jsonl does.
"""

import sys
import warnings

import realrank


def main(path: str) -> None:
    items = realrank.label(path)
    train, test = items[::2], items[1::2]
    # The references of the test items must stay out of the language model.
    lm = realrank.build_lm([item["reference"] for item in train], smoothing="witten-bell")

    print(realrank.cross_validate(items, folds=4).tables["measures"], end="\n\n")

    systems = {
        "n-grams": realrank.Ranker(lm=lm),
        "trees": realrank.train(train),
        "trees and strings": realrank.train(train, with_="strings"),
    }
    # A language model of so few sentences lacks many words, which is no news.
    warnings.simplefilter("ignore", realrank.UnknownWordWarning)
    results = realrank.compare(systems, test)
    print(results, end="\n\n")
    print(results.tables["systems"].to_latex())


if __name__ == "__main__":
    main(*sys.argv[1:])
