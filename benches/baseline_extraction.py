"""Prints the baseline's CPU seconds from derivations to features: BASELINE LEXICON ITEMS."""

import runpy
import sys
import time


def main() -> None:
    baseline = runpy.run_path(sys.argv[1])
    lexicon = baseline["read_lexicon"](sys.argv[2])
    items = baseline["read_items"](sys.argv[3])
    read_tree, features = baseline["read_tree"], baseline["features"]
    start = time.process_time()
    for item in items:
        for candidate in item["candidates"]:
            features(read_tree(candidate["derivation"], lexicon))
    print(time.process_time() - start)


if __name__ == "__main__":
    main()
